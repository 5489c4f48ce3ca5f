//! Plain data shared by every layer: ids, commits and references. No I/O.

use std::fmt;

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::{Deserialize, Serialize};

/// A SHA-1 or SHA-256 object name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    bytes: [u8; 32],
    width: u8,
}

impl ObjectId {
    /// The bytes of a SHA-1 and of a SHA-256 name.
    pub const WIDTHS: [usize; 2] = [20, 32];

    pub fn from_bytes(raw: &[u8]) -> Option<Self> {
        let width = Self::WIDTHS
            .contains(&raw.len())
            .then_some(raw.len() as u8)?;
        let mut bytes = [0; 32];
        bytes[..raw.len()].copy_from_slice(raw);
        Some(Self { bytes, width })
    }

    pub fn from_hex(hex: &[u8]) -> Option<Self> {
        if !matches!(hex.len(), 40 | 64)
            || !hex
                .iter()
                .fold(true, |all, byte| all & byte.is_ascii_hexdigit())
        {
            return None;
        }
        let mut bytes = [0; 32];
        // Branch-free: digits and letters alternate at random, and every commit has several ids.
        let digit = |byte: u8| (byte & 15) + 9 * (byte >> 6);
        for (byte, pair) in bytes.iter_mut().zip(hex.chunks_exact(2)) {
            *byte = digit(pair[0]) << 4 | digit(pair[1]);
        }
        Self::from_bytes(&bytes[..hex.len() / 2])
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.width)]
    }

    pub fn short(&self) -> String {
        format!("{self:.7}")
    }
}

impl Default for ObjectId {
    fn default() -> Self {
        Self {
            bytes: [0; 32],
            width: 20,
        }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        let mut hex = [0; 64];
        for (pair, &byte) in hex.chunks_exact_mut(2).zip(self.as_bytes()) {
            pair.copy_from_slice(&[byte >> 4, byte & 15].map(|it| DIGITS[usize::from(it)]));
        }
        f.pad(str::from_utf8(&hex[..2 * self.as_bytes().len()]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// In seconds, as git's dates are.
pub const DAY: i64 = 86_400;

/// A git identity, or a forge login (which has no email).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Person {
    pub name: String,
    pub email: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    pub seconds: i64,
    pub offset_minutes: i16,
}

impl Time {
    /// The moment in the committer's own zone. Dates that no calendar holds become the epoch.
    pub fn zoned(self) -> jiff::ZonedDateTime {
        let offset = jiff::tz::Offset::from_seconds(i32::from(self.offset_minutes) * 60);
        let moment = jiff::Timestamp::from_second(self.seconds.max(0)).unwrap_or_default();
        moment.to_zoned_datetime(offset.unwrap_or(jiff::tz::Offset::UTC).to_time_zone())
    }
}

/// A decoded commit. Its text is already safe for a terminal.
#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    pub author: Person,
    /// `None` when it is the author, or GitHub.
    pub committer: Option<Person>,
    pub authored: Time,
    pub committed: Time,
    /// GitHub wrote this commit itself, so a `(#n)` in its subject is certainly a PR.
    pub by_github: bool,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TipKind {
    Branch,
    /// Its name starts with its remote's.
    RemoteBranch,
    Tag,
}

/// What a repository tells of its default branch. The names are without a remote's.
#[derive(Clone, Debug, Default, Hash)]
pub struct DefaultBranch {
    /// Where the remote's `HEAD` points. Only `git clone` and `git remote set-head` record that.
    pub of_remote: Option<String>,
    pub checked_out: Option<String>,
}

/// A branch or tag, under its short name.
#[derive(Clone, Debug, Hash)]
pub struct Tip {
    pub name: String,
    pub kind: TipKind,
    pub target: ObjectId,
}

/// The software that hosts pull requests. It decides number spaces, labels and links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Platform {
    GitHub,
    GitLab,
    Gitea,
    BitbucketCloud,
    BitbucketServer,
    Azure,
    Gerrit,
    Phabricator,
}

impl Platform {
    /// Whether issues and PRs draw from one sequence, so that `#12` can name a PR.
    pub fn shares_numbers(self) -> bool {
        matches!(self, Self::GitHub | Self::Gitea)
    }

    pub fn reads_bang(self) -> bool {
        matches!(self, Self::GitLab | Self::Azure | Self::Gitea)
    }

    pub fn sigil(self, space: Space) -> &'static str {
        match (self, space) {
            (Self::GitLab | Self::Azure, Space::Pull) => "!",
            (Self::Phabricator, Space::Pull) => "D",
            (Self::Phabricator, _) => "T",
            _ => "#",
        }
    }
}

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Space {
    /// `#12` where that may be an issue or a PR.
    Either,
    Issue,
    Pull,
}

/// What a text says about its target, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum RefKind {
    Reverts,
    Backports,
    Fixes,
    MayFix,
    Includes,
    Mentions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Source {
    Message,
    /// The synced title or description, or the forge's own closing link.
    Forge,
    Commit,
    Branch,
    /// The name or the text of a news fragment that it added.
    Fragment,
    Inferred,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Status {
    /// No revert was found, which is all that git can tell.
    #[default]
    Landed,
    PartlyReverted,
    Reverted,
    ReLanded,
}

/// One file of a diff.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: String,
    /// The old path and the new one as git stores them, which is not safe to show.
    pub stored_paths: [Vec<u8>; 2],
    pub change: Change,
    pub content: Content,
    /// The old mode and the new one, where they differ.
    pub modes: Option<[u32; 2]>,
    /// What the line endings became, where every changed line has another than before.
    pub new_ending: Option<LineEnding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnding {
    Lf,
    CrLf,
}

impl FileChange {
    /// Empty unless it is text.
    pub fn lines(&self) -> &[DiffLine] {
        match &self.content {
            Content::Text { lines, .. } => lines,
            Content::Binary | Content::TooLarge | Content::Missing => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Deleted,
    Modified,
    Renamed { from: String },
}

#[derive(Clone, Debug)]
pub enum Content {
    Text {
        added: usize,
        removed: usize,
        lines: Vec<DiffLine>,
    },
    Binary,
    TooLarge,
    /// The repository does not hold the file's blob.
    Missing,
}

#[derive(Clone, Debug)]
pub struct DiffLine {
    pub kind: DiffLineKind,
    /// In the old file and in the new one.
    pub numbers: [Option<u32>; 2],
    pub text: String,
}

impl DiffLine {
    pub fn is_change(&self) -> bool {
        matches!(self.kind, DiffLineKind::Added | DiffLineKind::Removed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffLineKind {
    Hunk,
    Context,
    Added,
    Removed,
    /// git's "No newline at end of file".
    Remark,
}

/// The file before a change, or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

/// A line to look for in a diff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedLine {
    /// From the root, after the change.
    pub path: String,
    pub side: Side,
    pub number: u32,
    pub text: String,
}

/// A commit that changed some lines that were asked about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Touch {
    pub commit: ObjectId,
    /// One of them. git doesn't tell it for a merge.
    pub line: Option<ChangedLine>,
}

#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub files: Vec<FileChange>,
    /// How many more files changed, outside the paths that were asked for.
    pub hidden: usize,
    pub notices: Vec<DiffNotice>,
}

/// What the reader of a diff should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiffNotice {
    LacksTrees,
    LacksFiles,
    Cut,
    /// Too many files were added and deleted to compare them all.
    MayMissRenames,
    /// It is a partial clone, so git could fetch what is lacking.
    CanFetch,
    Fetched,
    /// With git's own words.
    FetchFailed(String),
}

impl Diff {
    pub fn lacks_objects(&self) -> bool {
        let lacks = |it: &DiffNotice| matches!(it, DiffNotice::LacksTrees | DiffNotice::LacksFiles);
        self.notices.iter().any(lacks)
    }
}

/// What `git notes` has attached to a commit.
pub struct GitNote {
    /// The name of its ref, unless that is the usual one.
    pub topic: Option<String>,
    pub text: String,
}
