//! What is stored of one entry.

use std::num::NonZeroU32;

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::commits::{Flags, RowId};
use crate::history::graph::Position;
use crate::message::FormatId;
use crate::storage::{Maybe, Span, numbering};

numbering! {
    /// Entries are numbered in list order: newest first, and those of the viewed branch first.
    /// An entry's nested ones follow it, and the entries of one batch commit are consecutive.
    EntryId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Kind {
    Pull,
    /// A merge that names no PR.
    Merge,
    Direct,
}

#[derive(Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Entry {
    pub seconds: i64,
    pub commit: Position,
    pub(super) number: Option<NonZeroU32>,
    /// The entry on the first-parent line that brought it in.
    pub(super) nested_in: Maybe<EntryId>,
    pub row: RowId,
    /// The row with its title: the synced PR's, its own, or its second parent's.
    pub title_row: RowId,
    /// The row with its number and address: its own, the synced PR's, or that of the change under
    /// a Gerrit merge.
    pub number_row: RowId,
    /// The graph positions of the commits that came in with it.
    pub(super) brought_in: Span,
    /// Its place among the PRs of a batch commit.
    pub place: u16,
    /// These two repeat its row's, as amended by a sync, so that a pass over the entries needn't
    /// visit the rows.
    pub flags: Flags,
    pub format: FormatId,
    pub kind: Kind,
    pub(super) padding: [u8; 2],
}

impl Entry {
    #[inline]
    pub fn number(&self) -> Option<u32> {
        self.number.map(NonZeroU32::get)
    }

    #[inline]
    pub fn nested_in(&self) -> Option<EntryId> {
        self.nested_in.get()
    }

    pub fn brought_in(
        &self,
    ) -> impl DoubleEndedIterator<Item = Position> + ExactSizeIterator + use<> {
        self.brought_in.range().map(Position::at)
    }
}
