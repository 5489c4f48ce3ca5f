//! One resolved reference, as it is stored.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::commits::RowId;
use crate::history::entries::EntryId;
use crate::history::graph::Position;
use crate::message::Claim;
use crate::model::{Source, Space};

/// What a citation points at. The names of repositories and keys stay with the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CitationTarget {
    Own {
        number: u32,
        space: Space,
    },
    OtherRepo {
        number: u32,
        space: Space,
    },
    Key,
    Commit(Position),
    /// A commit that this repository doesn't have.
    AbsentCommit,
    /// A commit that the text places in another repository.
    OtherCommit,
}

/// Which `CitationTarget` a stored citation has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
enum Variant {
    Own,
    OtherRepo,
    Key,
    Commit,
    AbsentCommit,
    OtherCommit,
}

/// One reference in one of an entry's messages.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Citation {
    entry: EntryId,
    /// These three are its `Spot`.
    commit: Position,
    row: RowId,
    nth: u16,
    claim: Claim,
    source: Source,
    /// The target's number, or its position in the graph.
    value: u32,
    variant: Variant,
    space: Space,
    padding: [u8; 2],
}

/// Where a reference stands: its commit, its row, and its place among that row's references.
pub(super) struct Spot {
    pub commit: Position,
    pub row: RowId,
    pub nth: usize,
}

impl Citation {
    #[inline]
    pub(super) fn new(
        entry: EntryId,
        spot: Spot,
        claim: Claim,
        source: Source,
        target: CitationTarget,
    ) -> Self {
        let (variant, value, space) = match target {
            CitationTarget::Own { number, space } => (Variant::Own, number, space),
            CitationTarget::OtherRepo { number, space } => (Variant::OtherRepo, number, space),
            CitationTarget::Key => (Variant::Key, 0, Space::Either),
            CitationTarget::Commit(at) => (Variant::Commit, at.index() as u32, Space::Either),
            CitationTarget::AbsentCommit => (Variant::AbsentCommit, 0, Space::Either),
            CitationTarget::OtherCommit => (Variant::OtherCommit, 0, Space::Either),
        };
        Self {
            entry,
            commit: spot.commit,
            row: spot.row,
            nth: spot.nth as u16,
            claim,
            source,
            value,
            variant,
            space,
            padding: Default::default(),
        }
    }

    /// Whether a stored one points only at things of which there are so many.
    pub(super) fn fits(&self, entries: usize, commits: usize, rows: usize) -> bool {
        self.entry.index() < entries
            && self.commit.index() < commits
            && self.row.index() < rows
            && (self.variant != Variant::Commit || (self.value as usize) < commits)
    }

    pub fn entry(&self) -> EntryId {
        self.entry
    }

    pub fn claim(&self) -> Claim {
        self.claim
    }

    pub fn source(&self) -> Source {
        self.source
    }

    #[inline]
    pub fn target(&self) -> CitationTarget {
        let (number, space) = (self.value, self.space);
        match self.variant {
            Variant::Own => CitationTarget::Own { number, space },
            Variant::OtherRepo => CitationTarget::OtherRepo { number, space },
            Variant::Key => CitationTarget::Key,
            Variant::Commit => CitationTarget::Commit(Position::at(self.value as usize)),
            Variant::AbsentCommit => CitationTarget::AbsentCommit,
            Variant::OtherCommit => CitationTarget::OtherCommit,
        }
    }

    /// Its place among the references of its message.
    pub fn nth(&self) -> usize {
        self.nth.into()
    }

    pub(in crate::history) fn commit(&self) -> Position {
        self.commit
    }

    pub(in crate::history) fn row(&self) -> RowId {
        self.row
    }
}
