//! A tag while it is being sorted into a series.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::version::{Maturity, Version};
use crate::history::graph::Position;
use crate::storage::numbering;

numbering! {
    /// The main series is the first, and the packages follow.
    SeriesId
}

impl SeriesId {
    pub fn main() -> Self {
        Self::at(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Role {
    Release,
    PreRelease,
    /// Another name for a tag of the main series.
    Alias,
    /// It is no version.
    Other,
}

pub struct Candidate<'a> {
    pub tag: &'a str,
    pub commit: Position,
    pub seconds: i64,
    pub version: Version,
    pub role: Role,
    pub series: SeriesId,
}

impl<'a> Candidate<'a> {
    pub fn new(tag: &'a str, commit: Position, seconds: i64) -> Self {
        let version = Version::of(tag);
        Self {
            role: match &version {
                Some(version) if version.maturity == Maturity::Final => Role::Release,
                Some(_) => Role::PreRelease,
                None => Role::Other,
            },
            version: version.unwrap_or_default(),
            series: SeriesId::main(),
            tag,
            commit,
            seconds,
        }
    }
}

/// Tagging is done by hand and has slips, so the rules go by what more than half of a series does.
pub fn is_most(count: usize, of: usize) -> bool {
    2 * count > of
}
