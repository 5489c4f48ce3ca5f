//! `A..B`, `FILE:LINE` and `FILE:A-B`, which are text unless the repository has what they name.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::place::{Place, is_one_ended};
use super::selected::Selected;
use super::terms::{Filter, Query, Test};
use crate::git::{Fetch, Parents, Range, RangeError, Repo};
use crate::history::{EntryRef, History};
use crate::load::with_tag_names;
use crate::model::{ObjectId, Touch};
use crate::text;

/// The revision in which lines are counted, or `None` for the working files.
pub fn revision(history: &History) -> Option<ObjectId> {
    history.scope().chosen.then_some(history.scope().head)
}

/// Makes a filter of each term that names a range or a line here.
pub fn recognise(repo: &Repo, history: &History, query: &mut Query) -> Result<()> {
    for term in &mut query.terms {
        let filter = match term.place.clone() {
            None => continue,
            Some(Place::Range(typed)) => match repo.resolve_range(&with_tag_names(repo, &typed)?) {
                Ok(range) => Filter::Range { typed, range },
                Err(RangeError::Unreadable(error)) => return Err(error),
                Err(error @ RangeError::ThreeDots)
                    if named_ends(&typed).all(|end| repo.commit_named(end).is_ok()) =>
                {
                    return Err(error.into());
                }
                Err(_) => continue,
            },
            Some(Place::Line { path, .. } | Place::Lines { path, .. })
                if !repo.has_file(&path, revision(history)) =>
            {
                continue;
            }
            Some(Place::Line { path, line }) => Filter::Line { path, line },
            Some(Place::Lines { path, lines }) => Filter::Lines { path, lines },
        };
        term.test = Test::Filter(filter);
    }
    Ok(())
}

fn named_ends(typed: &str) -> impl Iterator<Item = &str> {
    let ends = typed.split_once("...").or(typed.split_once(".."));
    let (from, to) = ends.unwrap_or((typed, ""));
    [from, to].into_iter().filter(|end| !end.is_empty())
}

/// What is wrong with a term that was searched as text, though it seems meant as a range.
pub fn mistyped_range(repo: &Repo, query: &Query) -> Option<String> {
    let mut wanted = query.terms.iter().filter(|term| !term.excluded);
    wanted.find_map(|term| {
        let (Test::Word(_), Some(Place::Range(typed))) = (&term.test, &term.place) else {
            return None;
        };
        let is_meant =
            is_one_ended(typed) || named_ends(typed).any(|end| repo.commit_named(end).is_ok());
        let error = is_meant.then(|| repo.resolve_range(typed).err())??;
        Some(format!("{typed} was searched as text: {error}"))
    })
}

pub fn in_range(history: &History, typed: &str, range: &Range) -> Result<Selected> {
    let Some(found) = history.between(&range.excluded, &range.head) else {
        if history.is_loading() {
            return Ok(Selected::new(history, []));
        }
        bail!("no branch or tag has both ends of {typed}; pass it as --rev {typed}");
    };
    let mut selected = Selected::new(history, found.entries);
    if found.merged_later > 0 {
        selected.warning = Some(format!(
            "{typed} also has {} that a later merge landed; --rev {typed} lists them",
            text::counted(found.merged_later, "commit")
        ));
    }
    Ok(selected)
}

pub fn at_line(repo: &Repo, history: &History, path: &str, line: u32) -> Result<Selected> {
    let touch = match repo.blame(path, line, revision(history), Fetch::Never) {
        Err(error) if repo.is_partial_clone() => {
            bail!("{error}; a search fetches nothing, but mergelog show {path}:{line} may")
        }
        blamed => blamed?,
    };
    Ok(touched(history, vec![touch]))
}

/// `None` when it was abandoned.
pub fn at_lines(
    repo: &Repo,
    history: &History,
    path: &str,
    lines: RangeInclusive<u32>,
    abandoned: &dyn Fn() -> bool,
) -> Result<Option<Selected>> {
    // git's walk would only be repeated for the whole history.
    if history.is_loading() {
        return Ok(Some(Selected::new(history, [])));
    }
    let start = |parents| repo.start_line_log(path, lines.clone(), revision(history), parents);
    let (first_parents, all) = (start(Parents::First)?, start(Parents::All)?);
    let mut touches = first_parents.touches(abandoned)?;
    let is_merge = |touch: &Touch| {
        history
            .commit(&touch.commit)
            .is_some_and(|it| it.is_merge())
    };
    if touches.iter().any(is_merge) {
        touches = with_merges_opened(history, touches, all.touches(abandoned)?);
    }
    Ok((!abandoned()).then(|| touched(history, touches)))
}

/// `landings` are the first-parent commits that changed the lines, and `all` those on any parent. Each
/// merge among the first is replaced by the commits that it brought in, which wrote the lines and may
/// be PRs of their own.
fn with_merges_opened(history: &History, landings: Vec<Touch>, all: Vec<Touch>) -> Vec<Touch> {
    let mut brought_in: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for touch in all.into_iter().filter(|touch| touch.line.is_some()) {
        let entry = history
            .commit(&touch.commit)
            .and_then(|it| it.entries().next());
        if let Some(entry) = entry.map(|id| history.entry(id)) {
            let landing = entry.nested_in().unwrap_or(entry).commit();
            let merge = Some(landing.id()).filter(|_| landing.is_merge());
            brought_in.entry(merge).or_default().push(touch);
        }
    }
    let opened = |touch: Touch| {
        brought_in
            .remove(&Some(touch.commit))
            .unwrap_or(vec![touch])
    };
    landings.into_iter().flat_map(opened).collect()
}

fn touched(history: &History, touches: Vec<Touch>) -> Selected {
    let commits = touches.iter().filter_map(|it| history.commit(&it.commit));
    let mut selected = Selected::new(history, commits.flat_map(|it| it.entries()));
    selected.touches = touches;
    selected
}

impl Query {
    pub fn has_line_range(&self) -> bool {
        self.filters()
            .any(|(it, excluded)| !excluded && matches!(it, Filter::Lines { .. }))
    }

    /// The newest of an entry's commits that changed the wanted lines.
    pub fn touch_of(&self, history: &History, entry: EntryRef<'_>) -> Option<&Touch> {
        self.touches.iter().find(|touch| {
            let commit = history.commit(&touch.commit);
            commit.is_some_and(|commit| commit.entries().any(|id| id == entry.id()))
        })
    }
}
