//! Tells the commits that were made on a release branch, and so stay entries when it is merged forward.

use std::mem::replace;

use crate::commits::Flag;
use crate::history::graph::{Graph, Position};
use crate::history::releases::Branches;
use crate::model::{Tip, TipKind};

/// More commits than this with one author, date and title were made by a script.
const MOST_TWINS: usize = 64;

/// A branch that still exists tells its commits. For one that is gone, the title of the merge does,
/// or a tag on it. Both lists are indexed by `Position`.
pub struct ReleaseCommits {
    own: Vec<bool>,
    /// Whether a tag's line of first parents has it before that meets the viewed line.
    tagged: Vec<bool>,
}

impl ReleaseCommits {
    pub fn new(graph: &Graph, branches: &Branches, tips: &[Tip]) -> Self {
        let mut tagged = vec![false; graph.len()];
        for tag in tips.iter().filter(|tip| tip.kind == TipKind::Tag) {
            for commit in graph.line_from(graph.find(&tag.target)) {
                if graph.is_on_viewed_line(commit) || replace(&mut tagged[commit.index()], true) {
                    break;
                }
            }
        }
        let own = branches.own_commits(graph);
        Self { own, tagged }
    }

    /// Takes the commits newest first, each with the merge that brought it in, and returns whether one
    /// is a release branch's.
    pub fn pass(&mut self, graph: &Graph, commit: Position, merge: Option<Position>) -> bool {
        let is_own = self.own[commit.index()]
            || (self.tagged[commit.index()] && merge.is_some_and(|it| repeats(graph, commit, it)));
        // What a topic branch merges is brought in by that branch's PR, whatever it was called.
        if (is_own || merge.is_none())
            && graph.is_merge(commit)
            && graph
                .first_row(commit)
                .is_some_and(|row| row.has(Flag::MergesForward))
        {
            let brought_in = graph.brought_in(commit);
            let line = graph.line_from(graph.parent(commit, 1));
            for merged in line.take_while(|it| brought_in.contains(&it.index())) {
                self.own[merged.index()] = true;
            }
        }
        is_own
    }
}

/// Whether a commit is a pick of one that a merge's target had already. A branch that is tagged with
/// such picks was made for a patch release. One that is tagged with only its own work is a plain PR.
fn repeats(graph: &Graph, commit: Position, merge: Position) -> bool {
    let Some((row, target)) = graph.rows(commit).next().zip(graph.parent(merge, 0)) else {
        return false;
    };
    let twins = graph.commits().twins_of(row).take(MOST_TWINS);
    let mut twins = twins.filter_map(|twin| graph.commit_of(twin));
    twins.any(|twin| graph.contains(target, twin) && !graph.contains(commit, twin))
}
