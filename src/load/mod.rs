//! Builds the index: read the snapshot, walk what it lacks, derive, save.

mod plan;
mod walk;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use plan::{Plan, Selection};

use crate::git::Repo;
use crate::index::{Completeness, Index, Surroundings};
use crate::snapshot::Snapshot;
use crate::store::Store;

/// Fewer new commits than this are quicker to read again than the snapshot is to write.
const WORTH_SAVING: usize = 16;
/// Every update adds a chunk and keeps rewritten commits. Past this many small ones, start afresh.
const MAX_UPDATES: usize = 256;

/// A look at a load that is still running.
pub struct Progress<'a> {
    pub commits_read: usize,
    /// Builds an index of what has been read so far.
    pub index_so_far: &'a dyn Fn() -> Index,
}

pub struct Loaded {
    pub index: Arc<Index>,
    unsaved: Option<Snapshot>,
}

impl Loaded {
    /// A full or read-only disk only makes the next start a cold one.
    pub fn save(&self) {
        if let Some(snapshot) = &self.unsaved {
            snapshot.write(&self.index.store).ok();
        }
    }
}

pub fn run(repo: &Repo, plan: &Plan, cache_folder: Option<&Path>, watch: &mut dyn FnMut(Progress<'_>)) -> Result<Loaded> {
    let snapshot = cache_folder.map(|folder| Snapshot::new(folder, &repo.common_dir(), repo.rewrites_digest()));
    let is_compact = |store: &Store| store.chunk_count() <= MAX_UPDATES + store.len() / (walk::LARGEST_BATCH / 2);
    let store = snapshot.as_ref().and_then(Snapshot::read).filter(is_compact).unwrap_or_default();
    let was_empty = store.len() == 0;

    let objects = repo.objects()?;
    let mut tips = repo.tips()?;
    tips.retain_mut(|tip| {
        store.ids.find(&tip.target).is_some() || objects.peel(tip.target).map(|commit| tip.target = commit).is_some()
    });
    let build = |store: Store, completeness| {
        let names = repo.display_names(store.people());
        Index::build(
            store,
            Surroundings { scope: plan.scope.clone(), tips: &tips, project: plan.project.clone(), names, completeness },
        )
    };
    let others = tips.iter().map(|tip| tip.target).chain(plan.scope.excluded).chain(plan.scope.extra);
    let (store, newly_read) = walk::read_all(repo, store, plan.scope.head, others, &mut |commits_read, so_far| {
        watch(Progress { commits_read, index_so_far: &|| build(so_far(), Completeness::Loading) });
    })?;
    let index = build(store, if repo.is_shallow() { Completeness::Shallow } else { Completeness::Whole });
    Ok(Loaded { index: Arc::new(index), unsaved: snapshot.filter(|_| was_empty || newly_read >= WORTH_SAVING) })
}
