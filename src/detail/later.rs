//! What became of the lines that an entry added.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::git::{ContentError, Repo, Rewrite, Survivors};
use crate::history::{CommitRef, EntryId, EntryRef, History};
use crate::model::ObjectId;
use crate::text;

pub struct Later {
    pub added: usize,
    /// Where the untouched lines are at the viewed revision.
    pub kept: Vec<Kept>,
    /// Oldest first.
    pub changed_by: Vec<Changer>,
}

pub struct Kept {
    pub path: String,
    /// It counts from one.
    pub first_line: usize,
    pub lines: usize,
}

/// An entry that changed or removed some of the lines.
pub struct Changer {
    pub entry: EntryId,
    pub lines: usize,
    pub paths: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LaterError {
    #[error("it is not in the history of {0}; pass --rev with a branch or tag that has it")]
    Elsewhere(String),
    #[error(
        "this partial clone lacks the files' contents, and nothing is fetched for this; use a full clone"
    )]
    NotFetched,
    #[error("{0}; use a clone that has the files' contents")]
    Missing(ContentError),
    #[error("a file or change on the way is too large to compare; use git blame")]
    TooLarge,
    #[error("its parent cannot be read; run git fsck")]
    NoParent,
    #[error("nobody waits for the answer any more")]
    Abandoned,
    #[error(transparent)]
    Unreadable(#[from] anyhow::Error),
}

impl Later {
    /// Before each step, `report` is told how many of the later commits are done, and how many there are.
    pub fn read(
        repo: &Repo,
        history: &History,
        entry: EntryRef<'_>,
        abandoned: &dyn Fn() -> bool,
        report: &dyn Fn(usize, usize),
    ) -> Result<Self, LaterError> {
        let (commit, parent) = (entry.commit(), entry.first_commit().first_parent());
        let head = history.commit(&history.scope().head);
        let Some(descendants) = head.and_then(|head| commit.way_to(head)) else {
            return Err(LaterError::Elsewhere(history.scope().name.clone()));
        };
        if parent.is_none() && !commit.is_root() {
            return Err(LaterError::NoParent);
        }
        let explain = |error| match error {
            ContentError::TooLarge => LaterError::TooLarge,
            ContentError::Missing(_) if repo.is_partial_clone() => LaterError::NotFetched,
            missing => LaterError::Missing(missing),
        };
        report(0, descendants.len());
        let (contents, ignored) = (repo.contents()?, repo.ignored_revisions());
        let (old_tree, mut tree) = (parent.map(CommitRef::tree), commit.tree());
        let mut survivors =
            Survivors::added_by(contents.reader(), old_tree, tree, abandoned).map_err(explain)?;
        let added = survivors.files().map(|(_, lines)| lines.len()).sum();
        let mut charges = Charges::default();
        for (done, &next) in descendants.iter().enumerate() {
            if abandoned() || survivors.files().next().is_none() {
                break;
            }
            report(done, descendants.len());
            let rewrite =
                rewrite_by(history, next, tree, &ignored, &mut survivors).map_err(explain)?;
            let losses = survivors.step(tree, next.tree(), rewrite);
            for (path, lines) in losses.map_err(explain)? {
                charges.add(next.entries().next().unwrap_or(entry.id()), &path, lines);
            }
            tree = next.tree();
        }
        if abandoned() {
            return Err(LaterError::Abandoned);
        }
        let kept = survivors.files().map(|(path, lines)| Kept {
            path: text::clean_line(path),
            first_line: lines[0] + 1,
            lines: lines.len(),
        });
        Ok(Self {
            added,
            kept: kept.collect(),
            changed_by: charges.changers,
        })
    }

    pub fn kept_lines(&self) -> usize {
        self.kept.iter().map(|file| file.lines).sum()
    }
}

/// The lost lines, gathered by the entry that ended them.
#[derive(Default)]
struct Charges {
    changers: Vec<Changer>,
    places: FxHashMap<EntryId, usize>,
    named: FxHashSet<(EntryId, String)>,
}

impl Charges {
    fn add(&mut self, entry: EntryId, path: &str, lines: usize) {
        let place = *self.places.entry(entry).or_insert(self.changers.len());
        if place == self.changers.len() {
            self.changers.push(Changer {
                entry,
                lines: 0,
                paths: Vec::new(),
            });
        }
        let (changer, path) = (&mut self.changers[place], text::clean_line(path));
        changer.lines += lines;
        if self.named.insert((entry, path.clone())) {
            changer.paths.push(path);
        }
    }
}

/// A merge is passed over only if blame would ignore all that it did to the followed files.
fn rewrite_by(
    history: &History,
    commit: CommitRef<'_>,
    old_tree: ObjectId,
    ignored: &FxHashSet<ObjectId>,
    survivors: &mut Survivors<'_>,
) -> Result<Rewrite, ContentError> {
    if ignored.is_empty() {
        return Ok(Rewrite::EndsIt);
    }
    let is_ignored = |commit: &CommitRef<'_>| ignored.contains(&commit.id());
    if is_ignored(&commit) {
        return Ok(Rewrite::KeepsIt);
    }
    let merged = commit.own_entry().filter(|_| commit.is_merge());
    let merged = merged
        .into_iter()
        .flat_map(|id| history.entry(id).brought_in());
    let work: Vec<_> = merged.filter(|commit| !commit.is_merge()).collect();
    if !work.iter().any(is_ignored) {
        return Ok(Rewrite::EndsIt);
    }
    let paths = survivors.changed_paths(old_tree, commit.tree())?;
    let mut rewrite = Rewrite::EndsIt;
    for step in work {
        let touches = match step.first_parent() {
            Some(parent) => survivors.any_differs(&paths, parent.tree(), step.tree())?,
            None => true,
        };
        match (touches, is_ignored(&step)) {
            (true, true) => rewrite = Rewrite::KeepsIt,
            (true, false) => return Ok(Rewrite::EndsIt),
            (false, _) => {}
        }
    }
    Ok(rewrite)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::git::fixture::Fixture;
    use crate::load::{self, CacheUse, Plan, Selection};

    #[test]
    fn once_abandoned_it_takes_no_further_step_and_gives_no_partial_answer() {
        let fixture = Fixture::new();
        let knots = ["reef\n", "bend\n", "hitch\n", "splice\n", "loop\n"];
        for gone in 0..knots.len() {
            fixture.write("knots", knots[gone..].concat());
            fixture.commit(&format!("Sort the knots (#{})", gone + 1));
        }
        let repo = fixture.open();
        let plan = Plan::new(&repo, &Selection::default()).unwrap();
        let loaded = load::run(&repo, &plan, &CacheUse::Off, &mut |_| {});
        let history = loaded.unwrap().history;
        let abandoned_at = |step: usize| {
            let steps = RefCell::new(Vec::new());
            let abandoned = || steps.borrow().contains(&step);
            let report = |done, _| steps.borrow_mut().push(done);
            let entry = history.pull(1).unwrap();
            let kept = match Later::read(&repo, &history, entry, &abandoned, &report) {
                Err(LaterError::Abandoned) => None,
                later => Some(later.unwrap().kept_lines()),
            };
            (steps.into_inner().pop().unwrap(), kept)
        };
        assert_eq!(
            [0, 1, 3, 4].map(abandoned_at),
            [(0, None), (1, None), (3, None), (3, Some(1))]
        );
    }
}
