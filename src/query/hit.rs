//! An entry that a query found and why, or why it found none.

use serde::Serialize;

use crate::history::EntryId;
use crate::model::RefKind;

/// Why a query found an entry, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Match {
    Number,
    Commit,
    Fixes,
    MayFix,
    /// No entry has the number, but the changelog gives it to this one.
    Changelog,
    Reverts,
    Backports,
    Includes,
    Mentions,
    Text,
    Batch,
    Prefix,
    Title,
    /// A title, author or branch that has a word only mistyped, where other hits have the word itself.
    #[serde(rename = "title")]
    Similar,
    /// The title of an issue that it fixes.
    Issue,
    Body,
    /// It lacks some of the words, as every entry does.
    NearMiss,
}

impl From<RefKind> for Match {
    fn from(kind: RefKind) -> Self {
        match kind {
            RefKind::Fixes => Self::Fixes,
            RefKind::MayFix => Self::MayFix,
            RefKind::Reverts => Self::Reverts,
            RefKind::Backports => Self::Backports,
            RefKind::Includes => Self::Includes,
            RefKind::Mentions => Self::Mentions,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub entry: EntryId,
    /// `None` when only filters were asked.
    pub why: Option<Match>,
    /// Set for a step of a plan.
    pub pick: Option<Pick>,
}

impl Hit {
    pub fn of(entry: EntryId) -> Self {
        Self {
            entry,
            why: None,
            pick: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    pub role: Role,
    pub fit: Fit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Clean,
    Conflict,
    /// A follow-up to a step that conflicts. It can't be tried until that is settled.
    Waits,
}

/// Why an entry is in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Wanted,
    Prerequisite,
    FollowUp,
}

/// Why a query found nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    /// The number or hash leads to an entry that is not listed.
    Unlisted {
        entry: EntryId,
        why: Match,
        /// A branch or tag that has it. `None` when the viewed one does, before the start of a range.
        found_on: Option<String>,
    },
    /// The other terms have hits, and these terms leave out all of them.
    Removed {
        by: Vec<String>,
        /// The best of those hits.
        top: EntryId,
        count: usize,
    },
    /// One of several terms has no hit even by itself.
    Unmatched(String),
    /// A word is the name of a file, which has this path.
    File(String),
    /// A word has the shape of `FILE:LINE`, and there is no such file.
    NoFile {
        path: String,
        /// The word, with the path of a file that has that name.
        meant: Option<String>,
    },
    /// A word looks like a name from the code.
    Code(String),
}
