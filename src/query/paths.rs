//! Which entries changed a path or a list of them, read from git's trees.

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::files;
use super::selected::Selected;
use crate::git::{PathWatcher, Repo, Sighting};
use crate::history::{EntryId, History};

/// Each thread remembers the trees that it has seen, so more threads repeat more work.
const MOST_THREADS: usize = 4;

/// `None` when it was abandoned.
pub fn read(
    repo: &Repo,
    history: &History,
    entries: Vec<EntryId>,
    typed: &[String],
    abandoned: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Selected>> {
    let (pathspecs, contents) = (repo.pathspecs(typed)?, repo.contents()?);
    let threads = rayon::current_num_threads().min(MOST_THREADS);
    let shares = entries.par_chunks(entries.len().div_ceil(threads).max(1));
    let (sightings, unseen): (Vec<Vec<_>>, Vec<_>) = shares
        .map(|ids| {
            let mut watcher = PathWatcher::new(&contents, &pathspecs);
            let ids = ids.iter().take_while(|_| !abandoned());
            let sightings = ids.filter_map(|&id| Some((id, sight(&mut watcher, history, id)?)));
            (sightings.collect(), watcher.unseen())
        })
        .unzip();
    if abandoned() {
        return Ok(None);
    }
    let sightings = sightings.concat();
    let lacking = sightings
        .iter()
        .filter(|(_, seen)| *seen == Sighting::TreeMissing)
        .count();
    let absent = absent_everywhere(unseen);
    let typed = typed.join(" ");
    let mut warning = None;
    if lacking > 0 {
        if lacking == sightings.len() {
            bail!(
                "cannot filter by '{typed}': this repository lacks its trees; use a clone that has them"
            );
        }
        warning = Some(format!(
            "some trees are missing from this repository, so changes to '{typed}' may be missed"
        ));
    } else if !absent.is_empty() && !history.is_loading() {
        let (paths, scope) = (absent.join("' or '"), &history.scope().name);
        let offer = files::offer(repo, history, absent[0], abandoned);
        let remedy = offer
            .as_deref()
            .unwrap_or("paths are relative to the current folder");
        let complaint = format!("no file or folder '{paths}' in the history of {scope}; {remedy}");
        if absent.len() == pathspecs.included_count() {
            bail!(complaint);
        }
        warning = Some(complaint);
    }
    let changed = sightings
        .into_iter()
        .filter(|&(_, seen)| seen == Sighting::Changed);
    let mut selected = Selected::new(history, changed.map(|(id, _)| id));
    selected.warning = warning;
    Ok(Some(selected))
}

/// `None` when the parent is missing, so that what the entry changed is unknown.
fn sight(watcher: &mut PathWatcher<'_>, history: &History, id: EntryId) -> Option<Sighting> {
    let entry = history.entry(id);
    let commit = entry.commit();
    match entry.first_commit().first_parent() {
        None if !commit.is_root() => None,
        parent => Some(watcher.compare(parent.map(|parent| parent.tree()), commit.tree())),
    }
}

/// The paths that no thread has seen.
fn absent_everywhere(mut unseen: Vec<Vec<&str>>) -> Vec<&str> {
    let mut absent = unseen.pop().unwrap_or_default();
    absent.retain(|path| unseen.iter().all(|others| others.contains(path)));
    absent
}
