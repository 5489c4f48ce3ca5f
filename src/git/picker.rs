//! Tries a cherry-pick with git's own merge, since libgit2's finds other renames and other conflicts.
//! The objects that it makes go to a temporary folder, which borrows the repository's.

use std::ffi::OsStr;
use std::path::PathBuf;

use tempfile::TempDir;

use super::location::Location;
use super::program::{self, ProgramError};
use super::repo::Repo;
use super::stream::{Stream, unquoted};
use crate::model::ObjectId;

#[derive(Debug, thiserror::Error)]
pub enum PickError {
    #[error(
        "a pick can't be judged in a partial clone, and nothing is fetched for it; use a full clone"
    )]
    PartialClone,
    #[error("judging a pick needs git 2.40 or later; upgrade git")]
    TooOld,
    #[error("cannot make a temporary folder to try picks in: {0}; check TMPDIR")]
    NoFolder(#[from] std::io::Error),
    #[error("a commit whose parent is not here can't be tried as a pick")]
    NoParent,
    #[error("cannot try a pick: {0}")]
    Git(#[from] ProgramError),
    #[error("nobody waits for the answer any more")]
    Abandoned,
}

type Lines = Vec<Vec<u8>>;

/// Threads can share one.
pub struct Picker {
    location: Location,
    objects: TempDir,
    /// The current folder from the root. git's paths start there.
    folder: String,
}

pub struct Merged {
    /// It is gone with the `Picker`.
    pub tree: ObjectId,
    /// Paths from the root, not yet safe to show. A conflict over a moved folder may have none.
    pub conflicts: Option<Vec<String>>,
}

impl Repo {
    pub fn picker(&self) -> Result<Picker, PickError> {
        if self.is_partial_clone() {
            return Err(PickError::PartialClone);
        }
        let chosen = std::env::var_os("GIT_OBJECT_DIRECTORY").map(PathBuf::from);
        let own = std::path::absolute(chosen.unwrap_or_else(|| self.common_dir().join("objects")))?;
        let objects = TempDir::with_prefix("mergelog-picks-")?;
        let info = objects.path().join("info");
        std::fs::create_dir(&info)?;
        std::fs::write(info.join("alternates"), own.as_os_str().as_encoded_bytes())?;
        Ok(Picker {
            location: self.location.clone(),
            folder: self.path_from_root(".").unwrap_or_default(),
            objects,
        })
    }
}

impl Picker {
    /// Applies what changed from `base` to `commit` to the commit `onto`.
    pub fn merge(
        &self,
        [base, commit]: [ObjectId; 2],
        onto: ObjectId,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Merged, PickError> {
        let (base, onto, commit) = (
            format!("--merge-base={base}"),
            onto.to_string(),
            commit.to_string(),
        );
        let arguments = [
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            &base,
            &onto,
            &commit,
        ];
        let (tree, paths) = self.run(&arguments, abandoned)?;
        let from_root = |path: &Vec<u8>| joined(&self.folder, &unquoted(path));
        let conflicts = paths.map(|paths| paths.iter().map(from_root).collect());
        Ok(Merged { tree, conflicts })
    }

    /// A commit of a merge's tree, for the next pick to go onto.
    pub fn commit(&self, tree: ObjectId, parent: ObjectId) -> Result<ObjectId, PickError> {
        let (tree, parent) = (tree.to_string(), parent.to_string());
        let arguments = [
            "commit-tree",
            "--no-gpg-sign",
            "-m",
            "Pick",
            "-p",
            &parent,
            &tree,
        ];
        Ok(self.run(&arguments, &|| false)?.0)
    }

    /// Returns the id that git prints first. If git then fails, which is how it tells of a conflict,
    /// the lines after it come too.
    fn run(
        &self,
        arguments: &[&str],
        abandoned: &dyn Fn() -> bool,
    ) -> Result<(ObjectId, Option<Lines>), PickError> {
        // A commit needs a name, and the user may have set none.
        let name = OsStr::new("mergelog");
        let variables = [
            ("GIT_OBJECT_DIRECTORY", self.objects.path().as_os_str()),
            ("GIT_AUTHOR_NAME", name),
            ("GIT_AUTHOR_EMAIL", name),
            ("GIT_COMMITTER_NAME", name),
            ("GIT_COMMITTER_EMAIL", name),
        ];
        let git = program::start_with(&self.location, &variables, arguments)?;
        let (mut stream, mut lines) = (Stream::of(git), Vec::new());
        let failure = loop {
            match stream.next_lines(abandoned) {
                Ok(Some(more)) => lines.extend(more),
                Ok(None) if abandoned() => return Err(PickError::Abandoned),
                Ok(None) => break None,
                Err(error) => break Some(error),
            }
        };
        let id = lines.first().and_then(|line| ObjectId::from_hex(line));
        match (id, failure) {
            (Some(id), failure) => Ok((id, failure.map(|_| lines.split_off(1)))),
            (None, Some(ProgramError::TooOld(_))) => Err(PickError::TooOld),
            (None, Some(ProgramError::Failed(words))) if words.contains("usage: ") => {
                Err(PickError::TooOld)
            }
            (None, Some(error)) => Err(error.into()),
            (None, None) => Err(ProgramError::Failed("git printed no result".to_owned()).into()),
        }
    }
}

fn joined(folder: &str, path: &str) -> String {
    let mut steps = Vec::new();
    for step in folder.split('/').chain(path.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
