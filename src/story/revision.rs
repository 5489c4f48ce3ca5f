//! A commit that changes are asked about.

use std::sync::{Arc, OnceLock};

use super::sources::{ByFile, Sources};
use crate::history::{Branch, CommitRef, EntryId, Facts, Piece, Position, Remembered, Tag};

pub struct Revision<'a> {
    pub(super) tip: Position,
    ancestors: Ancestors<'a>,
}

/// A revision's entries off the trunk and their sources there, by period and then by file.
pub(super) type OwnFiles = Remembered<i64, Arc<OnceLock<ByFile>>>;

enum Ancestors<'a> {
    /// The graph is asked each time, which suits a few questions.
    Searched,
    OfBranch(Branch<'a>),
    /// Indexed by `Position`, and not zero for an ancestor.
    Listed(Vec<u64>, Box<OwnFiles>),
}

impl<'a> Revision<'a> {
    /// Takes a pass over the graph, and is then quick to ask about many entries.
    pub fn commit(commit: CommitRef<'a>) -> Self {
        let tip = commit.position();
        let ancestors =
            Ancestors::Listed(commit.graph().reach_of([tip].into_iter()), Box::default());
        Self { tip, ancestors }
    }

    pub fn branch(branch: Branch<'a>) -> Self {
        let (tip, ancestors) = (branch.tip(), Ancestors::OfBranch(branch));
        Self { tip, ancestors }
    }

    pub fn tag(tag: Tag<'_>) -> Self {
        Self::position(tag.commit())
    }

    pub(super) fn position(tip: Position) -> Self {
        let ancestors = Ancestors::Searched;
        Self { tip, ancestors }
    }

    /// The files that this revision changed off the trunk. Finding them pays only over many questions,
    /// so a revision that was not made by `Revision::commit` has `None`.
    pub(super) fn own_files(&self) -> Option<&OwnFiles> {
        match &self.ancestors {
            Ancestors::Listed(_, files) => Some(files),
            Ancestors::Searched | Ancestors::OfBranch(_) => None,
        }
    }

    pub(super) fn descends_from(&self, facts: &Facts, commit: Position) -> bool {
        match &self.ancestors {
            Ancestors::Searched => facts.graph.contains(self.tip, commit),
            Ancestors::OfBranch(branch) => branch.has(&facts.graph, commit),
            Ancestors::Listed(reach, _) => reach[commit.index()] != 0,
        }
    }

    /// Whether this revision has both a piece's `commit` and its changes. After a forward merge with
    /// `-s ours`, it has the commit alone.
    pub(super) fn received(&self, sources: Sources<'_>, piece: Piece, commit: Position) -> bool {
        self.descends_from(sources.facts, commit) && !self.has_dropped(sources, piece.entry)
    }

    /// Whether a forward merge took in an entry without its changes. A merge also changes no file when
    /// both lines had made the same change, and only the files tell the two apart.
    pub(super) fn has_dropped(&self, sources: Sources<'_>, id: EntryId) -> bool {
        let was_there = |merge| {
            let (changes, patch) = (sources.files()?, sources.patch(Piece::whole(id))?);
            patch.is_applied_in(changes, sources.facts.graph.tree(merge))
        };
        let merge = sources.facts.empty_merge_of(id, self.tip);
        merge.is_some_and(|it| was_there(it) != Some(true))
    }
}
