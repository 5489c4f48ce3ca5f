//! The stage that pairs commits by their keys alone: twins, and titles that undo each other.
//!
//! Each search passes over all rows, and none needs a citation, so it runs beside those stages.
//! The relations stage weighs what it finds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Entries, EntryId, Kind};
use super::graph::{Graph, Position};
use super::releases::Tags;

/// A commit, and the entry that it is or that landed it.
#[derive(Clone, Copy)]
pub struct Landed {
    pub entry: EntryId,
    pub commit: Position,
}

pub struct Lookalikes {
    twins: Vec<Vec<EntryId>>,
    /// Each message whose title undoes another, with that other title's key.
    undoing: Vec<(Landed, u64)>,
    undone: FxHashMap<u64, Vec<Landed>>,
}

impl Lookalikes {
    pub fn derive(graph: &Graph, tags: &Tags, entries: &Entries) -> Self {
        let landed = |row| {
            let (entry, commit) = entries.owner_of_row(row).zip(graph.commit_of(row))?;
            Some(Landed { entry, commit })
        };
        let rows = || graph.commits().all_rows();
        let undoing = rows()
            .filter_map(|(id, row)| row.undoes_key().and_then(|key| Some((landed(id)?, key))));
        let undoing: Vec<_> = undoing.collect();
        let mut undone: FxHashMap<_, _> =
            undoing.iter().map(|&(_, key)| (key, Vec::new())).collect();
        for (id, row) in rows() {
            if let Some(found) = undone.get_mut(&row.title_key()) {
                found.extend(landed(id));
            }
        }
        for found in undone.values_mut() {
            found.sort_unstable_by_key(|&Landed { entry, commit }| {
                (entry, commit != entries.get(entry).commit, commit)
            });
        }
        Self {
            twins: twins(graph, tags, entries),
            undoing,
            undone,
        }
    }

    /// The entries that landed commits with one author, date and title, of which one is off the viewed branch.
    pub fn twins(&self) -> impl Iterator<Item = &[EntryId]> {
        self.twins.iter().map(Vec::as_slice)
    }

    /// Each message whose title undoes another, with the commits that have that other title. Those
    /// are in list order, and an entry's own commit comes before those that it merged.
    pub fn undoing(&self) -> impl Iterator<Item = (Landed, &[Landed])> {
        self.undoing
            .iter()
            .map(|&(message, key)| (message, &*self.undone[&key]))
    }
}

fn twins(graph: &Graph, tags: &Tags, entries: &Entries) -> Vec<Vec<EntryId>> {
    // A stale topic branch holds twins of rebased commits too, but is neither a PR nor released.
    let counts = |&id: &EntryId| {
        let entry = entries.get(id);
        entries.is_viewed(id) || entry.kind == Kind::Pull || tags.first_tag(entry.commit).is_some()
    };
    let is_plain_commit = |commit: Position| graph.parent_count(commit) == 1;
    let [_, others] = graph.viewed_and_others();
    let others = others
        .map(Position::at)
        .filter(|&commit| is_plain_commit(commit));
    let keys = others.filter_map(|commit| Some(graph.first_row(commit)?.twin_key()));
    let keys: FxHashSet<_> = keys.collect();
    let mut twins = Vec::new();
    for (id, row) in graph.commits().all_rows() {
        if keys.contains(&row.twin_key())
            && !row.is_untitled()
            && let Some(commit) = graph
                .commit_of(id)
                .filter(|&commit| is_plain_commit(commit))
            && graph.rows(commit).next() == Some(id)
            && let Some(owner) = entries.owner(commit).filter(counts)
        {
            twins.push((row.twin_key(), owner));
        }
    }
    twins.sort_unstable();
    twins
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|group| group.len() > 1 && group.iter().any(|&(_, id)| !entries.is_viewed(id)))
        .map(|group| group.iter().map(|&(_, id)| id).collect())
        .collect()
}
