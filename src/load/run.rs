//! One load, from the refs to a `History` that can be saved.

use std::sync::Arc;

use anyhow::Result;

use super::cache::{Cache, CacheUse, Refs, When};
use super::plan::Plan;
use super::synced;
use crate::commits::{self, Changes, Commits};
use crate::git::{Objects, Peeled, Repo};
use crate::history::{Completeness, History, Inputs, SyncState, Tables};
use crate::model::Tip;
use crate::stopwatch::timed;
use crate::story;

/// A look at a load that is still running.
pub struct Progress<'a> {
    pub commits_read: usize,
    /// Derives a history from what has been read so far.
    pub so_far: &'a dyn Fn() -> History,
}

pub struct Loaded {
    pub history: Arc<History>,
    /// `None` when the cache is off or up to date.
    stale_cache: Option<Cache>,
    unreadable_tips: Vec<usize>,
    /// No commit came from the cache.
    was_cold: bool,
}

impl Loaded {
    /// A full or read-only disk only makes the next start a slower one.
    pub fn save(&self, when: When) {
        let Some(cache) = &self.stale_cache else {
            return;
        };
        let when = if self.was_cold { When::Now } else { when };
        let save = || cache.save(self.history.tables(), &self.unreadable_tips, when);
        if let Err(error) = timed("saving", save) {
            log::warn!("cache: cannot save it: {error}");
        }
    }
}

/// This and any use of the result may unwind with `Damage`. The caller then runs it again with
/// `CacheUse::rebuilding`.
pub fn run(
    repo: &Repo,
    plan: &Plan,
    usage: &CacheUse,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<Loaded> {
    let refs = timed("refs", || read_refs(repo, plan))?;
    let (objects, strays) = (repo.objects()?, plan.strays());
    let cache = Cache::new(usage, repo, plan, &refs);
    let memo = cache.as_ref().map(|cache| cache.memo(usage));
    let changes = Arc::new(Changes::new(repo.contents()?, memo.unwrap_or_default()));
    let readable = cache.as_ref().filter(|_| matches!(usage, CacheUse::On(_)));
    let synced = timed("opening the synced data", || synced::at_hand(plan, usage));
    let open = |cache: &Cache| {
        let synced = synced.as_ref()?;
        let tables = timed("opening the cache", || {
            cache.tables(&refs, &strays, &objects, synced.rows.clone())
        });
        Some(tables?.with_sync_state(synced.state.clone()))
    };
    if let Some(tables) = readable.and_then(open) {
        story::attach(&tables, changes);
        return Ok(Loaded {
            history: Arc::new(History::new(tables, plan.scope.clone())),
            stale_cache: None,
            unreadable_tips: Vec::new(),
            was_cold: false,
        });
    }

    let known = readable.map(Cache::commits).unwrap_or_default();
    let was_cold = known.len() == 0;
    let (tips, unreadable_tips) = peel(&refs.tips, &known, &objects);
    let mailmap = &refs.mailmap;
    let derive = |commits: Commits, completeness, sync_state| {
        let inputs = Inputs {
            head: refs.head,
            tips: &tips,
            strays: &strays,
            default_branch: &refs.default_branch,
            project: refs.project,
            names: &|commits| mailmap.names(commits.people().map(|it| (it.name, it.email))),
            has_package: &|tree, name| story::has_package(&changes, tree, name),
            completeness,
        };
        let tables = Tables::derive(commits, &inputs).with_sync_state(sync_state);
        // A history that is still loading must be quick, and can't tell what a change lacks.
        if completeness != Completeness::Loading {
            story::attach(&tables, Arc::clone(&changes));
        }
        History::new(tables, plan.scope.clone())
    };
    let so_far = |commits| derive(commits, Completeness::Loading, SyncState::default());
    let other_tips = tips
        .iter()
        .map(|tip| tip.target)
        .chain(strays.iter().copied());
    let commits = timed("commits", || {
        let patterns = &plan.project.pull_patterns;
        commits::read_new(
            repo,
            known,
            patterns,
            refs.head,
            other_tips,
            &mut |progress| {
                watch(Progress {
                    commits_read: progress.commits_read,
                    so_far: &|| so_far((progress.so_far)()),
                });
            },
        )
    })?;
    let synced = synced.unwrap_or_else(|| {
        // Parsing a large store takes a second, in which git's answers can already be shown.
        watch(Progress {
            commits_read: commits.len(),
            so_far: &|| so_far(commits.clone()),
        });
        synced::parse(repo, &objects, plan, usage)
    });
    let commits = commits.with_synced(synced.rows);
    let history = derive(commits, refs.completeness, synced.state);
    Ok(Loaded {
        unreadable_tips,
        was_cold,
        history: Arc::new(history),
        stale_cache: cache,
    })
}

fn read_refs<'a>(repo: &Repo, plan: &'a Plan) -> Result<Refs<'a>> {
    Ok(Refs {
        head: plan.scope.head,
        tips: repo.tips()?,
        default_branch: repo.default_branch(),
        project: &plan.project,
        mailmap: repo.mailmap(),
        completeness: match repo.is_shallow() {
            true => Completeness::Shallow,
            false => Completeness::Whole,
        },
    })
}

/// The tips that lead to commits, pointing at those, and the places of the tips that can't be read.
fn peel(tips: &[Tip], known: &Commits, objects: &Objects<'_>) -> (Vec<Tip>, Vec<usize>) {
    let (mut peeled, mut unreadable) = (Vec::new(), Vec::new());
    for (place, tip) in tips.iter().enumerate() {
        let is_known = known
            .find(&tip.target)
            .is_some_and(|node| !known.rows(node).is_empty());
        let target = match is_known {
            true => Peeled::Commit(tip.target),
            false => objects.peel(tip.target),
        };
        match target {
            Peeled::Commit(target) => peeled.push(Tip {
                target,
                ..tip.clone()
            }),
            Peeled::Other => {}
            Peeled::Unreadable => unreadable.push(place),
        }
    }
    (peeled, unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::{Location, ScratchRepo};
    use crate::load::Selection;
    use crate::model::Person;

    /// Branches that fork far back reach the main line from the side, before the walk has got there.
    #[test]
    fn a_load_in_progress_lists_a_true_start_of_the_final_list() {
        let folder = tempfile::tempdir().unwrap();
        let scratch = ScratchRepo::create(folder.path(), "https://example.invalid/a/b").unwrap();
        let person = Person {
            name: "Ada Quill".into(),
            email: "ada@example.invalid".into(),
        };
        let commit = |parents: &[_], seconds: usize, message: &str| {
            let files = Default::default();
            scratch
                .commit(parents, &files, &person, seconds as i64, message)
                .unwrap()
        };
        let mut line = vec![commit(&[], 0, "Start")];
        for number in 1..500_usize {
            let work = commit(&[line[number.saturating_sub(20)]], 2 * number, "Work");
            let message = format!("Change (#{number})");
            line.push(commit(&[line[number - 1], work], 2 * number + 1, &message));
        }
        scratch.point("refs/heads/main", line[499]).unwrap();
        line.reverse();

        let repo = Repo::open(Location::Exactly(folder.path().to_owned())).unwrap();
        let mut counts = Vec::new();
        let mut check = |history: &History| {
            let listed = history.listed().map(|id| history.entry(id).commit().id());
            let listed: Vec<_> = listed.collect();
            assert!(line.starts_with(&listed));
            counts.push(listed.len());
        };
        let plan = Plan::new(&repo, &Selection::default()).unwrap();
        let mut watch = |progress: Progress<'_>| check(&(progress.so_far)());
        let loaded = run(&repo, &plan, &CacheUse::Off, &mut watch).unwrap();
        check(&loaded.history);
        assert!((40..line.len()).contains(&counts[0]), "{counts:?}");
        assert_eq!(counts.last(), Some(&line.len()));
    }
}
