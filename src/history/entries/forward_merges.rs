//! Tells the commits that were made on a release branch, and so stay entries when it is merged forward.

use crate::commits::Flag;
use crate::history::graph::{Graph, Position};
use crate::history::releases::Branches;

/// Indexed by `Position`. A branch that still exists tells its commits, and for one that is gone
/// the title of the merge does.
pub struct ReleaseCommits(Vec<bool>);

impl ReleaseCommits {
    pub fn new(graph: &Graph, branches: &Branches) -> Self {
        Self(branches.own_commits(graph))
    }

    /// Takes the commits newest first, and returns whether one is a release branch's.
    /// `is_outermost` says that no merge brought it in.
    pub fn pass(&mut self, graph: &Graph, commit: Position, is_outermost: bool) -> bool {
        let is_own = self.0[commit.index()];
        // What a topic branch merges is brought in by that branch's PR, whatever it was called.
        if (is_own || is_outermost)
            && graph.is_merge(commit)
            && graph
                .first_row(commit)
                .is_some_and(|row| row.has(Flag::MergesForward))
        {
            let brought_in = graph.brought_in(commit);
            let line = graph.line_from(graph.parent(commit, 1));
            for merged in line.take_while(|it| brought_in.contains(&it.index())) {
                self.0[merged.index()] = true;
            }
        }
        is_own
    }
}
