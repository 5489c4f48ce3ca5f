//! The fixed-size part of one parsed message.

use std::num::NonZeroU32;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use crate::message::{Bearing, Claim, ClosingWords, Form, FormatId, Place};
use crate::storage::Maybe;

/// A yes-or-no fact about a message.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Flag {
    ByGitHub,
    HasNote,
    NamesRepo,
    /// It cites more than bare numbers and commits: a repository, a key, or something in its branch's name.
    CitesByName,
    AnnouncesBackport,
    /// The message says that it brings in another repository's history.
    Syncs,
    /// Its title undoes another.
    Undoes,
    UndoesPartly,
    /// It calls itself a partial backport.
    CopiesPartly,
    /// Its title speaks of reverting, in any wording.
    MentionsRevert,
    /// It merges a release branch, or a release's tag.
    MergesForward,
    /// One of its references says what it reverts.
    CitesReverted,
    /// Its batch has more PRs than are indexed.
    CutsBatch,
    /// A footer, a note or a change that it lists says that users must act.
    Breaks,
    FixesAdvisory,
}

impl Flag {
    /// Few messages have these, and each load asks for all that do, so they are indexed.
    pub(super) const RARE: [Self; 4] = [
        Self::CitesReverted,
        Self::Syncs,
        Self::Undoes,
        Self::MentionsRevert,
    ];
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flags(u16);

impl Flags {
    pub(super) fn of(facts: &[(Flag, bool)]) -> Self {
        let bit = |&(flag, is_set): &(Flag, bool)| u16::from(is_set) << flag as u8;
        Self(facts.iter().map(bit).sum())
    }

    pub fn with(self, flag: Flag, is_set: bool) -> Self {
        Self(self.0 & !(1 << flag as u8) | u16::from(is_set) << flag as u8)
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 >> flag as u8 & 1 == 1
    }
}

/// One PR or ordinary commit. `Row` explains the fields.
#[derive(Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub(super) struct Record {
    pub seconds: i64,
    pub number: Option<NonZeroU32>,
    /// Where the title and the branch end in the record's search text.
    pub title_end: u16,
    pub branch_end: u16,
    pub offset_minutes: i16,
    pub flags: Flags,
    pub format: FormatId,
    pub closing_words: ClosingWords,
    pub padding: [u8; 2],
}

/// What a record is matched with others by.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Keys {
    pub title: u64,
    /// Zero when the title undoes nothing.
    pub undoes: u64,
    pub twin: u64,
}

/// Who wrote a record, as places among the people of the same segment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Byline {
    pub git_author: u32,
    pub login: Maybe<u32>,
}

/// One reference of a message. Its name and address are texts of their own.
#[derive(Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub(super) struct StoredReference {
    pub number: u32,
    pub claim: Claim,
    pub form: Form,
    pub place: Place,
    pub bearing: Bearing,
}

/// Who committed a record's commit, as a place among the people of the same segment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Committer {
    pub row: u32,
    pub person: u32,
}
