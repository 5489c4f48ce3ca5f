//! For each commit, the releases of one series that it is new in.
//!
//! A fix that is merged forward is new in 1.0.1, in 1.1.1 and in 1.2.0, though each contains the
//! one before. A change on the main line is new only in the next release.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::history::graph::{Graph, Position};
use crate::storage::Lists;

/// A major and a minor version.
const LINE_NUMBERS: usize = 2;

pub struct Release<'a, Id> {
    pub id: Id,
    pub commit: Position,
    pub version: &'a [u64],
}

pub fn line_of(version: &[u64]) -> &[u64] {
    &version[..version.len().min(LINE_NUMBERS)]
}

/// `Id` orders the releases by age. The result is indexed by `Position`.
pub fn derive<Id>(graph: &Graph, mut releases: Vec<Release<'_, Id>>) -> Lists<Id>
where
    Id: Ord + NoUninit + CheckedBitPattern + Send + Sync,
{
    let mut by_age: Vec<_> = releases.iter().map(|it| (it.id, it.commit)).collect();
    by_age.sort_unstable();
    releases.sort_by_key(|release| (release.version, release.id));
    let mut members = Vec::new();
    let mut add = |release: &Release<'_, Id>, earlier: &[Position]| {
        let new = graph.between(earlier, release.commit);
        members.extend(new.map(|commit| (commit.index() as u32, release.id)));
    };
    let mut line_before: &[Release<'_, Id>] = &[];
    for line in releases.chunk_by(|a, b| line_of(a.version) == line_of(b.version)) {
        let first = &line[0];
        // Where 1.0.1 and then 1.1.0 are tagged on one branch, a fix in 1.0.1 is not new in 1.1.0.
        // So all that lies below the point where the two parted is left out. A fix on a branch of
        // 1.0's own lies above it.
        let last_of_line = line_before.iter().rfind(|older| older.id < first.id);
        let last_of_all = by_age[..by_age.partition_point(|&(id, _)| id < first.id)].last();
        let older = last_of_line.map(|older| older.commit).into_iter();
        let older = older.chain(last_of_all.map(|&(_, commit)| commit));
        let forks = older.filter_map(|older| graph.fork_point(older, first.commit));
        let earlier = forks.chain(line_before.first().map(|older| older.commit));
        add(first, &earlier.collect::<Vec<_>>());
        for pair in line.windows(2) {
            add(&pair[1], &[pair[0].commit]);
        }
        line_before = line;
    }
    Lists::grouped(graph.len(), &members)
}
