//! `A..B` and `FILE:LINE`, which are text unless the repository has what they name.

use anyhow::{Result, bail};

use super::place::Place;
use super::selected::Selected;
use super::terms::{Filter, Query, Test};
use crate::git::{Fetch, Range, RangeError, Repo};
use crate::history::History;
use crate::model::ObjectId;
use crate::text;

/// The revision in which lines are counted, or `None` for the working files.
fn revision(history: &History) -> Option<ObjectId> {
    history.scope().chosen.then_some(history.scope().head)
}

/// Makes a filter of each term that names a range or a line here.
pub fn recognise(repo: &Repo, history: &History, query: &mut Query) -> Result<()> {
    for term in &mut query.terms {
        let filter = match term.place.clone() {
            None => continue,
            Some(Place::Range(typed)) => match repo.resolve_range(&typed) {
                Ok(range) => Filter::Range { typed, range },
                Err(RangeError::Unreadable(error)) => return Err(error),
                Err(_) => continue,
            },
            Some(Place::Line { path, .. }) if !repo.has_file(&path, revision(history)) => continue,
            Some(Place::Line { path, line }) => Filter::Line { path, line },
        };
        term.test = Test::Filter(filter);
    }
    Ok(())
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
    let id = match repo.blame(path, line, revision(history), Fetch::Never) {
        Err(error) if repo.is_partial_clone() => {
            bail!("{error}; a search fetches nothing, but mergelog show {path}:{line} may")
        }
        blamed => blamed?,
    };
    let entries = history.commit(&id).into_iter().flat_map(|it| it.entries());
    Ok(Selected::new(history, entries))
}
