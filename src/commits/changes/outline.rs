//! The little that is kept of a change's files. It needs trees only.

use std::hash::Hasher;

use twox_hash::XxHash3_64;

use super::news;
use crate::git::ChangedFile;
use crate::message::{Claim, fragment};
use crate::model::ObjectId;

/// The trees before and after. A root commit has none before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: Option<ObjectId>,
    pub new: ObjectId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Equal for changes to the same paths, which equal patches are.
    pub paths: u64,
    pub adds_news: bool,
    /// The numbers in the names of the news fragments that it adds.
    pub issues: Vec<(u32, Claim)>,
}

/// The bit of a stored issue that says that the fragment calls itself a fix.
const IS_FIX: u64 = 1 << 32;

impl Outline {
    /// `None` when no file changed.
    pub(super) fn of(files: &[ChangedFile]) -> Option<Self> {
        let mut paths = XxHash3_64::new();
        for file in files {
            paths.write(file.path.as_bytes());
            paths.write_u8(0);
        }
        let added = news::added(files);
        let named = added
            .iter()
            .filter_map(|file| fragment::read(&file.path, ""));
        let issues = named.flat_map(|named| {
            let claim = named.claim();
            named.issues.into_iter().map(move |issue| (issue, claim))
        });
        (!files.is_empty()).then(|| Self {
            paths: paths.finish(),
            adds_news: !added.is_empty(),
            issues: issues.collect(),
        })
    }

    pub(super) fn to_words(&self) -> Vec<u64> {
        let issues = self.issues.iter().map(|&(issue, claim)| match claim {
            Claim::Fixes => u64::from(issue) | IS_FIX,
            _ => issue.into(),
        });
        [self.paths, self.adds_news.into()]
            .into_iter()
            .chain(issues)
            .collect()
    }

    pub(super) fn from_words(words: &[u64]) -> Option<Self> {
        let (&[paths, adds_news], issues) = words.split_first_chunk()?;
        let issue = |&word: &u64| match word & IS_FIX {
            0 => (word as u32, Claim::MayFix),
            _ => (word as u32, Claim::Fixes),
        };
        Some(Self {
            paths,
            adds_news: adds_news != 0,
            issues: issues.iter().map(issue).collect(),
        })
    }
}
