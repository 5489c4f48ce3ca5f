//! Which commit last changed each line. libgit2's blame is up to 100 times slower, and wrong in partial clones.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashSet;

use super::file_text::FileVersion;
use super::optional;
use super::program::{Fetch, ProgramError};
use super::repo::Repo;
use super::stream::{Stream, unquoted};
use crate::model::{ChangedLine, ObjectId, Side, Touch};
use crate::text;

impl Repo {
    /// Those of `blame.ignoreRevsFile` that exist. People set it for all their repositories, and git
    /// then refuses to blame in those that lack the file.
    fn ignore_revs_files(&self) -> impl Iterator<Item = PathBuf> {
        let root = self.git.workdir().unwrap_or(self.git.path());
        let files = self.config.paths("blame.ignoreRevsFile").into_iter();
        files.map(|file| root.join(file)).filter(|file| {
            let exists = file.is_file();
            if !exists {
                log::warn!("going on without blame.ignoreRevsFile {}", file.display());
            }
            exists
        })
    }

    /// The commits that blame passes over.
    pub fn ignored_revisions(&self) -> FxHashSet<ObjectId> {
        let mut ignored = FxHashSet::default();
        for text in self.ignore_revs_files().map(|file| optional::file(&file)) {
            let lines = text.split(|&byte| byte == b'\n');
            let bare = lines.filter_map(|line| line.split(|&byte| byte == b'#').next());
            ignored.extend(bare.filter_map(|hash| ObjectId::from_hex(hash.trim_ascii())));
        }
        ignored
    }

    /// Whether `blame` would find a file at that path.
    pub fn has_file(&self, typed_path: &str, revision: Option<ObjectId>) -> bool {
        let look = || {
            let path = self.path_from_root(typed_path)?;
            let worktree = self.worktree().filter(|_| revision.is_none());
            if worktree.is_some_and(|root| root.join(&path).is_file()) {
                return Ok(true);
            }
            let (objects, revision) = (self.objects()?, revision.or(self.resolve("HEAD")?));
            let Some(commit) = revision.and_then(|id| objects.commit(id)) else {
                return Ok(false);
            };
            let item = self.contents()?.reader().entry_at(commit.tree, &path)?;
            anyhow::Ok(item.is_some_and(|item| !item.is_folder()))
        };
        look().unwrap_or_else(|error| {
            log::debug!("taking {typed_path:?} for no file: {error:#}");
            false
        })
    }

    /// git takes a path from the current folder, which need not be the root.
    pub(super) fn path_for_git(&self, from_root: &str) -> String {
        match self.worktree() {
            Some(root) => root.join(from_root).to_string_lossy().into_owned(),
            None => from_root.to_owned(),
        }
    }

    /// `ranges` are the lines to blame. Without any, it is the whole file.
    pub fn start_blame(
        &self,
        file: &FileVersion,
        ranges: &[RangeInclusive<u32>],
        parents: Parents,
        fetch: Fetch,
    ) -> Result<Blaming> {
        let fixed = [
            "blame",
            "--incremental",
            "--no-textconv",
            "--no-ignore-revs-file",
        ];
        let mut arguments = Vec::from(fixed.map(str::to_owned));
        arguments.extend(parents.argument());
        arguments.extend(
            ranges
                .iter()
                .map(|it| format!("-L{},{}", it.start(), it.end())),
        );
        let ignore = |file: PathBuf| format!("--ignore-revs-file={}", file.display());
        arguments.extend(self.ignore_revs_files().map(ignore));
        arguments.extend(file.commit.map(|id| id.to_string()));
        arguments.extend(["--".to_owned(), self.path_for_git(&file.path)]);
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let failure = format!("cannot blame {}", text::clean_line(&file.path));
        let stream = Stream::start(&self.location, fetch, &arguments);
        Ok(Blaming {
            stream: stream.map_err(|error| explained(&failure, &error))?,
            failure,
            open: None,
        })
    }

    /// With no `revision`, the line is counted in the working file, as an editor shows it.
    pub fn blame(
        &self,
        typed_path: &str,
        line: u32,
        revision: Option<ObjectId>,
        fetch: Fetch,
    ) -> Result<Touch> {
        let file = self.version_of(typed_path, revision)?;
        let mut blaming = self.start_blame(&file, &[line..=line], Parents::All, fetch)?;
        blaming.failure = format!("cannot blame {typed_path}:{line}");
        let Some(blamed) = blaming.rest(&|| false)?.pop() else {
            bail!("{typed_path} has no line {line}; lines count from 1");
        };
        let Some(commit) = blamed.origin.version.commit else {
            bail!(
                "{typed_path}:{line} is not committed yet; pass --rev HEAD for the committed line with that number"
            );
        };
        // The text only helps to find the line in a diff, so a file that is refused does without.
        let text = self.file_text(file, Fetch::Never).ok();
        let text = text.as_ref().and_then(|it| it.line(line)).unwrap_or("");
        Ok(Touch {
            commit,
            line: Some(blamed.as_changed(text)),
        })
    }
}

/// Which parents of a merge are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parents {
    First,
    All,
    /// All, but only as far as the history of this commit. Older lines are put down to where it stops.
    AllUntil(ObjectId),
}

impl Parents {
    pub(super) fn argument(self) -> Option<String> {
        match self {
            Self::First => Some("--first-parent".to_owned()),
            Self::All => None,
            Self::AllUntil(commit) => Some(format!("^{commit}")),
        }
    }
}

/// The change that some lines come from.
#[derive(Debug)]
pub struct Origin {
    /// The file as that change left it.
    pub version: FileVersion,
    /// `None` when the change added the file.
    pub previous: Option<FileVersion>,
}

#[derive(Clone, Debug)]
pub struct BlamedLine {
    pub number: u32,
    pub origin: Arc<Origin>,
    pub number_in_origin: u32,
}

impl BlamedLine {
    /// The line as its origin's diff has it.
    pub fn as_changed(&self, text: &str) -> ChangedLine {
        ChangedLine {
            path: text::clean_line(&self.origin.version.path),
            side: Side::New,
            number: self.number_in_origin,
            text: text.to_owned(),
        }
    }
}

/// A blame that is running. It tells of the newest changes first.
pub struct Blaming {
    stream: Stream,
    /// What an error starts with.
    failure: String,
    open: Option<Record>,
}

/// One run of lines in `git blame --incremental`. A `filename` line ends it.
struct Record {
    commit: ObjectId,
    first_in_origin: u32,
    first: u32,
    count: u32,
    previous: Option<FileVersion>,
}

impl Record {
    fn starting_with(line: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(line).ok()?.split(' ');
        let commit = ObjectId::from_hex(words.next()?.as_bytes())?;
        let mut number = || words.next()?.parse().ok();
        Some(Self {
            commit,
            first_in_origin: number()?,
            first: number()?,
            count: number()?,
            previous: None,
        })
    }

    fn into_lines(self, path: String) -> impl Iterator<Item = BlamedLine> {
        // git gives the working file's changes an id of zeros.
        let commit = Some(self.commit).filter(|id| id.as_bytes().iter().any(|&byte| byte != 0));
        let origin = Arc::new(Origin {
            version: FileVersion { path, commit },
            previous: self.previous,
        });
        (0..self.count).map(move |nth| BlamedLine {
            number: self.first + nth,
            origin: Arc::clone(&origin),
            number_in_origin: self.first_in_origin + nth,
        })
    }
}

impl Blaming {
    /// Waits for more lines. `None` at the end, and when it is abandoned.
    pub fn next_lines(&mut self, abandoned: &dyn Fn() -> bool) -> Result<Option<Vec<BlamedLine>>> {
        let output = self.stream.next_lines(abandoned);
        let Some(output) = output.map_err(|error| explained(&self.failure, &error))? else {
            return Ok(None);
        };
        let mut blamed = Vec::new();
        for line in output {
            match (self.open.take(), line.strip_prefix(b"filename ")) {
                (None, _) => self.open = Record::starting_with(&line),
                (Some(record), Some(path)) => blamed.extend(record.into_lines(unquoted(path))),
                (Some(mut record), None) => {
                    record.previous = record.previous.or_else(|| previous_in(&line));
                    self.open = Some(record);
                }
            }
        }
        Ok(Some(blamed))
    }

    pub fn rest(mut self, abandoned: &dyn Fn() -> bool) -> Result<Vec<BlamedLine>> {
        let mut all = Vec::new();
        while let Some(lines) = self.next_lines(abandoned)? {
            all.extend(lines);
        }
        Ok(all)
    }
}

/// From `previous COMMIT PATH`.
fn previous_in(line: &[u8]) -> Option<FileVersion> {
    let mut parts = line
        .strip_prefix(b"previous ")?
        .splitn(2, |&byte| byte == b' ');
    Some(FileVersion {
        commit: Some(ObjectId::from_hex(parts.next()?)?),
        path: unquoted(parts.next()?),
    })
}

pub(super) fn explained(failure: &str, error: &ProgramError) -> anyhow::Error {
    anyhow!("{failure}: {error}{}", remedy(error))
}

fn remedy(error: &ProgramError) -> &'static str {
    match error {
        ProgramError::NotInstalled | ProgramError::TooOld(_) | ProgramError::CannotStart(_) => "",
        // git exits with the same code for every cause, so only its words tell them apart.
        ProgramError::Failed(words)
            if [
                "Cannot read blob",
                "bad file",
                "promisor remote",
                "unable to read",
            ]
            .iter()
            .any(|sign| words.contains(sign)) =>
        {
            "; this repository lacks the file's contents"
        }
        ProgramError::Failed(words) if words.contains("invalid object name") => {
            "; each line of blame.ignoreRevsFile must be a full hash or a comment"
        }
        ProgramError::Failed(_) => {
            "; check the path, which is relative to the current folder, and the line number"
        }
    }
}
