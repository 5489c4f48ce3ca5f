//! The changes that make up an entry, and which kind of branch it is on.

use crate::commits::Change;
use crate::history::entries::{EntryId, Kind};
use crate::history::facts::Facts;
use crate::history::graph::{Graph, Position};
use crate::history::relations::Extent;

/// A change that could be picked or reverted by itself: a whole entry, or one of its commits.
#[derive(Clone, Copy)]
pub struct Piece {
    pub entry: EntryId,
    /// The commit whose message goes with it.
    pub commit: Position,
    pub change: Change,
    pub extent: Extent,
}

/// `None` when the parent is missing, so that what changed is unknown.
fn change_between(graph: &Graph, first: Position, last: Position) -> Option<Change> {
    let old = match graph.parent_count(first) {
        0 => None,
        _ => Some(graph.tree(graph.parent(first, 0)?)),
    };
    Some(Change {
        old,
        new: graph.tree(last),
    })
}

/// All that an entry changed on the line that it landed on.
pub fn whole_change(facts: &Facts, id: EntryId) -> Option<Change> {
    let last = facts.commit(id);
    let first = facts
        .entries
        .merged(id)
        .first()
        .filter(|_| facts.is_rebased(id));
    change_between(&facts.graph, first.copied().unwrap_or(last), last)
}

/// Whether its commit's diff holds other entries' work too.
fn is_shared(facts: &Facts, id: EntryId) -> bool {
    facts.has_nested(id) || facts.graph.rows(facts.commit(id)).len() > 1
}

/// The commits that it wrote, without any merges.
pub fn written(facts: &Facts, id: EntryId) -> impl Iterator<Item = Position> + Clone {
    let all = facts
        .entries
        .merged(id)
        .iter()
        .copied()
        .chain([facts.commit(id)]);
    all.filter(|&commit| !facts.graph.is_merge(commit))
}

/// The changes that are its own work and no other entry's. A root may be where a shallow clone ends.
pub fn own_changes(facts: &Facts, id: EntryId) -> Vec<Change> {
    if !is_shared(facts, id) {
        return Vec::from_iter(whole_change(facts, id).filter(|it| it.old.is_some()));
    }
    let commits = written(facts, id);
    commits
        .filter_map(|it| change_between(&facts.graph, it, it))
        .collect()
}

pub fn pieces(facts: &Facts, entry: EntryId) -> impl Iterator<Item = Piece> {
    let (graph, commit) = (&facts.graph, facts.commit(entry));
    let written = written(facts, entry);
    let has_nested = facts.has_nested(entry);
    let extent = match written.clone().count() {
        1 if !has_nested => Extent::Whole,
        _ => Extent::Part,
    };
    // A lone commit stands for its merge, and a plain merge of other entries is no change of its own.
    let has_whole = extent == Extent::Part
        && graph.rows(commit).len() == 1
        && !(has_nested && facts.entries.get(entry).kind == Kind::Merge);
    let whole = has_whole.then(|| whole_change(facts, entry)).flatten();
    let whole = whole.map(|change| Piece {
        entry,
        commit,
        change,
        extent: Extent::Whole,
    });
    let piece = move |commit| {
        let change = change_between(graph, commit, commit)?;
        Some(Piece {
            entry,
            commit,
            change,
            extent,
        })
    };
    whole.into_iter().chain(written.filter_map(piece))
}

/// The piece that goes with one commit of an entry. Its extent is not worked out.
pub fn piece_at(facts: &Facts, entry: EntryId, commit: Position) -> Option<Piece> {
    let is_change = !facts.graph.is_merge(commit)
        || (commit == facts.commit(entry) && !is_shared(facts, entry));
    let change = change_between(&facts.graph, commit, commit).filter(|_| is_change)?;
    Some(Piece {
        entry,
        commit,
        change,
        extent: Extent::Part,
    })
}

/// Where an entry landed. An original is sought on the trunk, and its copies on the release lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Trunk,
    Release,
    /// An unmerged branch. It may well hold a stale copy of anything.
    Topic,
}

/// Indexed by `EntryId`.
pub fn sides(facts: &Facts) -> Vec<Side> {
    let Facts { graph, entries, .. } = facts;

    let trunk = facts.branches.default().map(|it| it.tip()).or(graph.head());
    let branches = facts.branches.iter().map(|branch| branch.tip());
    let versions = facts.tags.iter().filter(|tag| !tag.version().is_empty());
    let lines: Vec<_> = branches.chain(versions.map(|tag| tag.commit())).collect();

    let mut of_commits = vec![Side::Topic; graph.len()];
    let mut is_on_a_line = vec![false; graph.len()];
    let tips = trunk.map(|tip| (tip, Side::Trunk)).into_iter();
    for (tip, side) in tips.chain(lines.iter().map(|&tip| (tip, Side::Release))) {
        let mut next = Some(tip);
        while let Some(commit) = next.filter(|it| !is_on_a_line[it.index()]) {
            (of_commits[commit.index()], is_on_a_line[commit.index()]) = (side, true);
            next = graph.parent(commit, 0);
        }
    }
    // Any other commit is on the side of what merged it, and the trunk has the last word.
    for at in (0..graph.len()).rev() {
        let side = of_commits[at];
        for parent in graph.parents(Position::at(at)).map(Position::index) {
            if !is_on_a_line[parent] && (side == Side::Trunk || of_commits[parent] == Side::Topic) {
                of_commits[parent] = side;
            }
        }
    }
    entries
        .iter()
        .map(|(_, entry)| of_commits[entry.commit.index()])
        .collect()
}
