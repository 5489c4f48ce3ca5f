//! One resolved reference.

use crate::commits::RowId;
use crate::history::entries::EntryId;
use crate::history::graph::Position;
use crate::message::{Bearing, Claim};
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

/// One reference in one of an entry's messages.
#[derive(Clone, Copy, Debug)]
pub struct Citation {
    pub(super) message: Message,
    pub(super) nth: u16,
    pub(super) claim: Claim,
    pub(super) bearing: Bearing,
    pub(super) source: Source,
    pub(super) target: CitationTarget,
}

/// An entry's own message, the forge's, or that of a commit which it merged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Message {
    pub entry: EntryId,
    pub commit: Position,
    pub row: RowId,
}

impl Citation {
    pub fn entry(&self) -> EntryId {
        self.message.entry
    }

    pub fn claim(&self) -> Claim {
        self.claim
    }

    pub fn bearing(&self) -> Bearing {
        self.bearing
    }

    pub fn source(&self) -> Source {
        self.source
    }

    pub fn target(&self) -> CitationTarget {
        self.target
    }

    /// Its place among the references of its message.
    pub fn nth(&self) -> usize {
        self.nth.into()
    }

    pub(in crate::history) fn commit(&self) -> Position {
        self.message.commit
    }

    pub(in crate::history) fn row(&self) -> RowId {
        self.message.row
    }
}
