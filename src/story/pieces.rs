//! The patches that make up an entry, and which kind of branch it is on.

use super::sources::{Side, Sources};
use crate::commits::{Change, Patch};
use crate::history::{EntryId, Facts, Graph, Kind, Piece, Position};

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

fn is_in_batch(facts: &Facts, id: EntryId) -> bool {
    facts.graph.rows(facts.commit(id)).len() > 1
}

/// The changes that an entry made itself, without those of the entries nested in it. A root commit
/// gives none, since it may be where a shallow clone ends and would seem to add every file.
pub fn own_changes(facts: &Facts, id: EntryId) -> Vec<Change> {
    if !facts.has_nested(id) && !is_in_batch(facts, id) {
        return Vec::from_iter(whole_change(facts, id).filter(|it| it.old.is_some()));
    }
    let commits = facts.written(id);
    commits
        .filter_map(|it| change_between(&facts.graph, it, it))
        .collect()
}

impl<'a> Sources<'a> {
    /// All that an entry's commit changed, which may hold other entries' work too.
    pub fn landed_patch(self, id: EntryId) -> Option<&'a Patch> {
        let read = || self.files()?.patch(whole_change(self.facts, id)?);
        self.known.whole_patches.get_or(id, read).as_ref()
    }

    /// What could be picked or reverted by itself: the whole entry, and each of its commits.
    pub fn patches(self, id: EntryId) -> impl Iterator<Item = (Piece, &'a Patch)> {
        let whole = self.is_one_patch(id).then(|| self.landed_patch(id));
        let whole = whole.flatten().map(|patch| (Piece::whole(id), patch));
        let commits = self.commit_patches(id).iter();
        (whole.into_iter()).chain(commits.map(|(piece, patch)| (*piece, patch)))
    }

    pub fn patch(self, piece: Piece) -> Option<&'a Patch> {
        if piece.is_whole() && self.is_one_patch(piece.entry) {
            return self.landed_patch(piece.entry);
        }
        let commits = self.commit_patches(piece.entry);
        let at = commits.binary_search_by_key(&piece, |(it, _)| *it).ok()?;
        Some(&commits[at].1)
    }

    /// Whether an entry's diff against its first parent is one change. That of a batch commit, or of a
    /// plain merge that brings in other entries, is several.
    fn is_one_patch(self, id: EntryId) -> bool {
        let facts = self.facts;
        let only_brings_in = facts.has_nested(id) && facts.entries.get(id).kind == Kind::Merge;
        !only_brings_in && !is_in_batch(facts, id)
    }

    fn commit_patches(self, id: EntryId) -> &'a [(Piece, Patch)] {
        let facts = self.facts;
        if facts.entries.merged(id).is_empty() {
            return &[];
        }
        self.known.commit_patches.get_or(id, || {
            let change = |commit| {
                let piece = Some(facts.piece(id, commit));
                let piece = piece.filter(|it| !it.is_whole() || !self.is_one_patch(id))?;
                Some((piece, change_between(&facts.graph, commit, commit)?))
            };
            let (pieces, changes): (Vec<_>, Vec<_>) = facts.written(id).filter_map(change).unzip();
            let patches = self.files().into_iter().flat_map(|it| it.patches(&changes));
            let pairs = pieces.into_iter().zip(patches);
            pairs
                .filter_map(|(piece, patch)| Some((piece, patch?)))
                .collect()
        })
    }

    pub fn side(self, id: EntryId) -> Side {
        self.known.sides.get_or_init(|| sides(self.facts))[id.index()]
    }
}

/// Indexed by `EntryId`.
fn sides(facts: &Facts) -> Vec<Side> {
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
    // A commit on no first-parent line belongs to the branch that merged it. If several did, the trunk
    // wins.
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
