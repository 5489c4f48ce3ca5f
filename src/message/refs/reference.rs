//! One citation in a message, and what the message says of it.

use std::ops::Range;

use bytemuck::{CheckedBitPattern, NoUninit};

use super::cited::{Cited, Form};
use crate::message::markup::Markup;
use crate::model::{Platform, RefKind};

/// What the text says of a target, strongest first. Finer than the `RefKind` that users see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Claim {
    Reverts,
    PartlyReverts,
    Backports,
    Fixes,
    MayFix,
    Includes,
    Relands,
    /// It closes an issue on GitLab only. See `on`.
    Implements,
    Mentions,
}

impl Claim {
    /// What the claim means on a forge. A commit's message does not always tell its forge.
    pub fn on(self, platform: Platform) -> Self {
        match self {
            Self::Implements if platform == Platform::GitLab => Self::Fixes,
            Self::Implements => Self::Mentions,
            _ => self,
        }
    }

    pub fn is_fix(self) -> bool {
        matches!(self, Self::Fixes | Self::MayFix | Self::Implements)
    }

    pub fn kind(self) -> RefKind {
        match self {
            Self::Reverts | Self::PartlyReverts => RefKind::Reverts,
            Self::Backports => RefKind::Backports,
            Self::Fixes => RefKind::Fixes,
            Self::MayFix => RefKind::MayFix,
            Self::Includes => RefKind::Includes,
            Self::Relands | Self::Implements | Self::Mentions => RefKind::Mentions,
        }
    }
}

/// How a text says that an earlier change bears on this one. It stands beside the `Claim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Bearing {
    /// The target brought in the bug that this change fixes.
    Cause,
    /// This change carries on from the target.
    FollowUp,
    None,
}

/// The part of a message in which a reference stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Place {
    Title,
    Body,
    Branch,
}

/// The parts of one PR's message that can cite something.
pub struct Texts<'a> {
    pub platform: Option<Platform>,
    pub title: &'a str,
    pub body: &'a str,
    pub markup: Markup,
    pub trailers: &'a [String],
    pub branch: &'a str,
}

impl Texts<'_> {
    pub(super) fn of(&self, passage: &Passage) -> &str {
        match passage {
            Passage::Title => self.title,
            Passage::Body(range) => &self.body[range.clone()],
            Passage::Trailer(at) => &self.trailers[*at],
            Passage::Branch => self.branch,
        }
    }
}

/// A stretch of a message that is scanned as one text.
#[derive(Clone, Debug)]
pub(super) enum Passage {
    Title,
    Body(Range<usize>),
    Trailer(usize),
    Branch,
}

impl Passage {
    pub fn place(&self) -> Place {
        match self {
            Self::Title => Place::Title,
            Self::Body(_) | Self::Trailer(_) => Place::Body,
            Self::Branch => Place::Branch,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub claim: Claim,
    pub bearing: Bearing,
    pub place: Place,
    pub form: Form,
    pub number: u32,
    pub name: String,
    pub url: String,
    /// Where the citation stands, so that only a reference that is shown pays for its quote.
    pub(super) passage: Passage,
    /// The citation's bytes in that passage.
    pub(super) span: Range<usize>,
}

impl Reference {
    /// One that the forge recorded. No words stand for it, so its passage is empty.
    pub fn closing_link(cited: Cited<'_>) -> Self {
        Self::new(cited, Claim::Fixes, Passage::Body(0..0), 0..0)
    }

    /// For one that stands in another change's words, which this message only quotes.
    pub(super) fn disown(&mut self) {
        (self.claim, self.bearing) = (Claim::Mentions, Bearing::None);
    }

    pub(super) fn new(
        cited: Cited<'_>,
        claim: Claim,
        passage: Passage,
        span: Range<usize>,
    ) -> Self {
        Self {
            claim,
            bearing: Bearing::None,
            place: passage.place(),
            form: cited.form,
            number: cited.number,
            name: cited.plain_name().into_owned(),
            url: cited.url.to_owned(),
            passage,
            span,
        }
    }
}
