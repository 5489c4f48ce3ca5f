//! Finds the commits of a PR that was rebased or fast-forwarded. A forge names only the last.

use crate::commits::RowId;
use crate::history::graph::{Graph, Position};

/// Walks back from `last` while the subjects are the PR's, in order. A rebase drops merges and
/// empty commits, so some may be missing. `None` when the PR is `last` alone.
///
/// `subjects` are title keys, oldest first. `is_free` refuses a commit that is another PR, and
/// `closes_it` vouches for one whose subject was reworded when it was pushed by hand.
pub fn first_commit(
    graph: &Graph,
    last: Position,
    subjects: &[u64],
    is_free: impl Fn(RowId) -> bool,
    closes_it: impl Fn(Position) -> bool,
) -> Option<Position> {
    let place_among = |subjects: &[u64], commit| {
        let row = graph.first_row(commit)?;
        let place = subjects.iter().rposition(|&key| key == row.title_key());
        let place = place.or_else(|| closes_it(commit).then_some(subjects.len()));
        place.filter(|_| graph.parent_count(commit) == 1)
    };
    let (mut first, mut left) = (last, place_among(subjects, last)?);
    while let Some(parent) = parent_in_run(graph, first)
        && graph.rows(parent).all(&is_free)
        && let Some(place) = place_among(&subjects[..left], parent)
    {
        (first, left) = (parent, place);
    }
    (first != last).then_some(first)
}

/// A commit's only parent, if one entry can hold both. An entry's commits are one run of positions,
/// on one side of the viewed branch's end.
pub fn parent_in_run(graph: &Graph, commit: Position) -> Option<Position> {
    graph.parent(commit, 0).filter(|&parent| {
        graph.parent_count(commit) == 1
            && parent.index() + 1 == commit.index()
            && graph.is_viewed(parent) == graph.is_viewed(commit)
    })
}
