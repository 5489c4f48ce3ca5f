//! The commits that a forward merge took in without their changes, as `git merge -s ours` does to
//! keep a fix on the old line. Ancestry then says that the newer line has them, and is wrong.

use rustc_hash::FxHashMap;

use super::entries::Entries;
use super::graph::{Graph, Position};

/// For each such commit, the merges that dropped it.
pub struct Dropped(FxHashMap<Position, Vec<Position>>);

impl Dropped {
    pub fn find(graph: &Graph, entries: &Entries) -> Self {
        let mut by_commit: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &merge in entries.forward_merges() {
            if changes_nothing(graph, merge) {
                // `Graph::brought_in` would depend on the viewed branch.
                let taken_in = graph.between(graph.parent(merge, 0).as_slice(), merge);
                for commit in taken_in.filter(|&commit| !changes_nothing(graph, commit)) {
                    by_commit.entry(commit).or_default().push(merge);
                }
            }
        }
        Self(by_commit)
    }

    /// The merge that dropped a commit on the way by which it first came to `tip`. That way decides: git
    /// brings no change a second time, and a line that has it loses nothing by an empty merge.
    pub fn on_way_to(
        &self,
        graph: &Graph,
        commit: Position,
        mut tip: Position,
    ) -> Option<Position> {
        let merges = self.0.get(&commit).map_or(&[][..], Vec::as_slice);
        let has_it = |&it: &Position| graph.contains(it, commit);
        while merges.iter().any(|&merge| graph.contains(tip, merge)) {
            let landing = graph.landing(tip, commit);
            match graph.parents(landing).find(has_it) {
                _ if merges.contains(&landing) => return Some(landing),
                Some(merged) => tip = merged,
                None => break,
            }
        }
        None
    }
}

fn changes_nothing(graph: &Graph, commit: Position) -> bool {
    let parent = graph.parent(commit, 0);
    parent.is_some_and(|parent| graph.tree(parent) == graph.tree(commit))
}
