//! Which entries changed a path, read from git's trees.

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::git::{PathWatcher, Repo, Sighting};
use crate::history::{EntryId, History};

/// Each thread remembers the trees that it has seen, so more threads repeat more work.
const MOST_THREADS: usize = 4;

pub struct PathHistory {
    /// Indexed by `EntryId`.
    changed: Vec<bool>,
    pub lacks_trees: bool,
}

impl PathHistory {
    /// Covers the listed entries. `None` when it was abandoned.
    pub fn read(
        repo: &Repo,
        history: &History,
        typed: &str,
        abandoned: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Self>> {
        let path = repo.path_from_root(typed)?;
        let listed: Vec<_> = history.listed().collect();
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let shares = listed.chunks(listed.len().div_ceil(threads).max(1));
        let shares = shares
            .map(|ids| Ok((repo.reopen()?, ids)))
            .collect::<Result<Vec<_>>>()?;
        let sightings = shares.into_par_iter().map(|(repo, ids)| {
            let objects = repo.objects()?;
            let mut watcher = PathWatcher::new(&objects, &path)?;
            let ids = ids.iter().take_while(|_| !abandoned());
            Ok(ids.map(|&id| sight(&mut watcher, history, id)).collect())
        });
        let sightings = sightings.collect::<Result<Vec<Vec<_>>>>()?.concat();
        if abandoned() {
            return Ok(None);
        }
        let all_are =
            |sighting| !sightings.is_empty() && sightings.iter().all(|&seen| seen == sighting);
        if all_are(Sighting::TreeMissing) {
            bail!(
                "cannot filter by '{typed}': this repository lacks its trees; use a clone that has them"
            );
        }
        if all_are(Sighting::Absent) && !history.is_loading() {
            let scope = &history.scope().name;
            bail!(
                "no file or folder '{path}' in the history of {scope}; paths are relative to the current folder"
            );
        }
        let mut changed = vec![false; history.all().len()];
        for (id, &seen) in listed.iter().zip(&sightings) {
            changed[id.index()] = seen == Sighting::Changed;
        }
        Ok(Some(Self {
            changed,
            lacks_trees: sightings.contains(&Sighting::TreeMissing),
        }))
    }

    pub fn was_changed_by(&self, id: EntryId) -> bool {
        self.changed[id.index()]
    }
}

fn sight(watcher: &mut PathWatcher<'_>, history: &History, id: EntryId) -> Sighting {
    let commit = history.entry(id).commit();
    match commit.first_parent() {
        None if !commit.is_root() => Sighting::Absent,
        parent => watcher.compare(parent.map(|parent| parent.tree()), commit.tree()),
    }
}
