//! An entry that a query found, and why.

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
}
