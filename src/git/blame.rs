//! Which commit last changed a line. libgit2's blame is up to 100 times slower, and wrong in partial clones.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashSet;

use super::optional;
use super::program::{self, Fetch, ProgramError};
use super::repo::Repo;
use crate::model::ObjectId;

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

    /// With no `revision`, the line is counted in the working file, as an editor shows it.
    pub fn blame(
        &self,
        typed_path: &str,
        line: u32,
        revision: Option<ObjectId>,
        fetch: Fetch,
    ) -> Result<ObjectId> {
        let from_root = self.path_from_root(typed_path)?;
        let in_worktree = self.worktree().map(|root| root.join(&from_root));
        let edited = in_worktree.as_ref().is_some_and(|file| file.exists());
        let revision = revision
            .map(|id| id.to_string())
            .or((!edited).then(|| "HEAD".to_owned()));
        let path = in_worktree.map_or(from_root, |file| file.to_string_lossy().into_owned());
        let range = format!("-L{line},{line}");
        let mut arguments = vec![
            "blame",
            "--porcelain",
            "--no-textconv",
            "--no-ignore-revs-file",
            &range,
        ];
        let ignore = |file: PathBuf| format!("--ignore-revs-file={}", file.display());
        let ignored: Vec<_> = self.ignore_revs_files().map(ignore).collect();
        arguments.extend(ignored.iter().map(String::as_str));
        arguments.extend(revision.as_deref());
        arguments.extend(["--", &path]);
        let output = program::run_with(&self.location, fetch, &arguments).map_err(|error| {
            anyhow!(
                "cannot blame {typed_path}:{line}: {error}{}",
                remedy(&error)
            )
        })?;
        let id = output
            .split(|&byte| byte == b' ')
            .next()
            .and_then(ObjectId::from_hex);
        match id {
            Some(id) if id.as_bytes().iter().any(|&byte| byte != 0) => Ok(id),
            Some(_) => bail!(
                "{typed_path}:{line} is not committed yet; pass --rev HEAD for the committed line with that number"
            ),
            None => bail!("{typed_path} has no line {line}; lines count from 1"),
        }
    }
}

fn remedy(error: &ProgramError) -> &'static str {
    match error {
        ProgramError::NotInstalled | ProgramError::CannotStart(_) => "",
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
