//! The little that is kept of a change's files. It needs trees only.

use bytemuck::{Pod, Zeroable};
use twox_hash::XxHash3_64;

use super::{news, supporting};
use crate::git::{ChangedFile, TreeItem};
use crate::message::{Claim, fragment};
use crate::model::ObjectId;

/// The trees before and after. A root commit has none before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: Option<ObjectId>,
    pub new: ObjectId,
}

/// One changed file, as short hashes. They only choose what is worth reading and comparing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct FileMark {
    pub path: u32,
    /// Its lowest bit says whether it is a supporting file.
    name: u32,
    /// The version before and the one after. Zero stands for none.
    pub old: u32,
    pub new: u32,
}

impl FileMark {
    fn of(file: &ChangedFile) -> Self {
        let hash = |bytes: &[u8]| XxHash3_64::oneshot(bytes) as u32;
        let version = |item: Option<TreeItem>| {
            let hash = |item: TreeItem| hash(item.id.as_bytes()) ^ item.kind as u32;
            item.map_or(0, |item| hash(item).max(1))
        };
        let name = file.path.rsplit('/').next().unwrap_or(&file.path);
        Self {
            path: hash(file.path.as_bytes()),
            name: hash(name.as_bytes()) << 1 | u32::from(supporting::is_supporting(&file.path)),
            old: version(file.old),
            new: version(file.new),
        }
    }

    /// See `supporting.rs`.
    pub fn is_supporting(self) -> bool {
        self.name & 1 == 1
    }

    /// The same file on another branch shares one of these: its name without the folder, or, if it
    /// was renamed, the version that the change started from.
    pub fn keys(self) -> impl Iterator<Item = u32> + Clone {
        [self.name >> 1]
            .into_iter()
            .chain(Some(self.old).filter(|&it| it != 0))
    }

    pub fn may_be(self, other: Self) -> bool {
        self.name >> 1 == other.name >> 1 || (self.old == other.old && self.old != 0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Sorted by `path`.
    pub files: Vec<FileMark>,
    /// The same in full, if they were just read. They are not saved.
    pub(super) listed: Option<Vec<ChangedFile>>,
    pub adds_news: bool,
    /// The numbers in the names of the news fragments that it adds.
    pub issues: Vec<(u32, Claim)>,
}

/// The bit of a stored issue that says that the fragment calls itself a fix.
const IS_FIX: u64 = 1 << 32;

/// A longer list takes much memory, and is seldom needed again.
const MOST_FILES_KEPT: usize = 32;

/// In the order of `Outline::files`.
pub(super) fn marked(files: Vec<ChangedFile>) -> Vec<(FileMark, ChangedFile)> {
    let mut marked: Vec<_> = files
        .into_iter()
        .map(|it| (FileMark::of(&it), it))
        .collect();
    marked.sort_by_key(|(mark, _)| mark.path);
    marked
}

impl Outline {
    /// `None` when no file changed.
    pub(super) fn of(files: Vec<ChangedFile>) -> Option<Self> {
        let added = news::added(&files);
        let named = added
            .iter()
            .filter_map(|file| fragment::read(&file.path, ""));
        let issues = named.flat_map(|named| {
            let claim = named.claim();
            named.issues.into_iter().map(move |issue| (issue, claim))
        });
        let (adds_news, issues) = (!added.is_empty(), issues.collect());
        let (marks, listed): (Vec<_>, Vec<_>) = marked(files).into_iter().unzip();
        (!marks.is_empty()).then(|| Self {
            listed: Some(listed).filter(|it| it.len() <= MOST_FILES_KEPT),
            files: marks,
            adds_news,
            issues,
        })
    }

    pub(super) fn to_words(&self) -> Vec<u64> {
        let issues = self.issues.iter().map(|&(issue, claim)| match claim {
            Claim::Fixes => u64::from(issue) | IS_FIX,
            _ => issue.into(),
        });
        let head = (self.issues.len() as u64) << 1 | u64::from(self.adds_news);
        let files = self
            .files
            .iter()
            .map(|&it| bytemuck::cast::<_, [u64; 2]>(it));
        [head]
            .into_iter()
            .chain(issues)
            .chain(files.flatten())
            .collect()
    }

    pub(super) fn from_words(words: &[u64]) -> Option<Self> {
        let (&head, rest) = words.split_first()?;
        let (issues, files) = rest.split_at_checked((head >> 1) as usize)?;
        let issue = |&word: &u64| match word & IS_FIX {
            0 => (word as u32, Claim::MayFix),
            _ => (word as u32, Claim::Fixes),
        };
        Some(Self {
            files: bytemuck::try_cast_slice(files).ok()?.to_vec(),
            listed: None,
            adds_news: head & 1 == 1,
            issues: issues.iter().map(issue).collect(),
        })
    }
}
