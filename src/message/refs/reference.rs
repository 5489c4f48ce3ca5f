//! One citation in a message, and what the message says of it.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::cited::{Cited, Form};
use crate::model::RefKind;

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
    Mentions,
}

impl Claim {
    /// In declaration order, so that a stored `claim as u8` indexes it.
    pub const ALL: [Self; 8] = [
        Self::Reverts,
        Self::PartlyReverts,
        Self::Backports,
        Self::Fixes,
        Self::MayFix,
        Self::Includes,
        Self::Relands,
        Self::Mentions,
    ];

    pub fn kind(self) -> RefKind {
        match self {
            Self::Reverts | Self::PartlyReverts => RefKind::Reverts,
            Self::Backports => RefKind::Backports,
            Self::Fixes => RefKind::Fixes,
            Self::MayFix => RefKind::MayFix,
            Self::Includes => RefKind::Includes,
            Self::Relands | Self::Mentions => RefKind::Mentions,
        }
    }
}

/// The part of a message in which a reference stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Place {
    Title,
    Body,
    Branch,
}

impl Place {
    pub const ALL: [Self; 3] = [Self::Title, Self::Body, Self::Branch];
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub claim: Claim,
    pub place: Place,
    pub form: Form,
    pub number: u32,
    pub name: String,
    pub url: String,
    /// The words around the citation.
    pub quote: String,
}

impl Reference {
    pub(super) fn new(cited: Cited<'_>, claim: Claim, place: Place, quote: String) -> Self {
        let (name, url) = (cited.name.to_owned(), cited.url.to_owned());
        Self {
            claim,
            place,
            form: cited.form,
            number: cited.number,
            name,
            url,
            quote,
        }
    }
}
