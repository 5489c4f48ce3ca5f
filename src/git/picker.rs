//! Tries a cherry-pick with git's own merge, since libgit2's finds other renames and other conflicts.
//! git runs in a temporary folder, which takes the objects that it makes and borrows the repository's.

use std::ffi::OsStr;
use std::fs::DirEntry;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::Once;
use std::time::Duration;

use tempfile::TempDir;

use super::program::{self, ProgramError};
use super::repo::Repo;
use super::stream::{Stream, unquoted};
use crate::model::ObjectId;

#[derive(Debug, thiserror::Error)]
pub enum PickError {
    #[error(
        "a pick can't be judged in a partial clone; nothing is fetched for it, so use a full clone"
    )]
    PartialClone,
    #[error("judging a pick needs git 2.40 or later; upgrade git")]
    TooOld,
    #[error("cannot make a temporary folder to try picks in: {0}; check TMPDIR")]
    NoFolder(#[from] std::io::Error),
    #[error(
        "a commit whose parent is not here can't be tried as a pick; fetch more history, or narrow the query"
    )]
    NoParent,
    #[error("cannot try a pick: {0}")]
    Git(#[from] ProgramError),
    #[error("nobody waits for the answer any more")]
    Abandoned,
}

type Lines = Vec<Vec<u8>>;

const FOLDER_PREFIX: &str = "mergelog-picks-";
/// No plan takes this long, so an older folder is in nobody's use.
const LONGEST_USE: Duration = Duration::from_secs(24 * 3600);
/// A variable for `--config-env`, which unlike `-c` takes a key with `=` in it.
const HOLDS_FALSE: &str = "MERGELOG_FALSE";

/// Threads can share one.
pub struct Picker {
    folder: TempDir,
    git_dir: PathBuf,
    common_dir: PathBuf,
    /// Options for git that keep it from starting the user's programs.
    restraints: Vec<String>,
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
        let folder = TempDir::with_prefix(FOLDER_PREFIX)?;
        static SWEPT: Once = Once::new();
        SWEPT.call_once(sweep_old_folders);
        let info = folder.path().join("info");
        std::fs::create_dir(&info)?;
        std::fs::write(info.join("alternates"), own.as_os_str().as_encoded_bytes())?;
        Ok(Picker {
            git_dir: std::path::absolute(self.git.path())?,
            common_dir: std::path::absolute(self.common_dir())?,
            restraints: self.merge_restraints(),
            folder,
        })
    }

    /// A merge driver or a filter may install packages or download files, which selecting a row must
    /// not set off. A file that needs a driver is therefore a conflict, for the real pick to settle.
    fn merge_restraints(&self) -> Vec<String> {
        let settings = self.config.section("merge").into_iter();
        // `true` is the usual way to keep the branch's own version, and does nothing else.
        let drivers =
            settings.filter(|(key, program)| key.ends_with(".driver") && program != "true");
        let keys = drivers.map(|(key, _)| key);
        keys.chain(["merge.renormalize".to_owned()])
            .map(|key| format!("--config-env={key}={HOLDS_FALSE}"))
            .collect()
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
        // A real pick obeys the attributes of the branch, such as `merge=union` for a changelog.
        let attributes = format!("attr.tree={onto}");
        let (base, onto, commit) = (
            format!("--merge-base={base}"),
            onto.to_string(),
            commit.to_string(),
        );
        let arguments = [
            "-c",
            &attributes,
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            &base,
            &onto,
            &commit,
        ];
        let (tree, paths) = self.run(&arguments, abandoned)?;
        let conflicts = paths.map(|paths| paths.iter().map(|it| unquoted(it)).collect());
        Ok(Merged { tree, conflicts })
    }

    /// Like `merge` for each of some picks by itself, but git starts only once. It fails as a whole.
    pub fn merge_each(
        &self,
        picks: &[[ObjectId; 2]],
        onto: ObjectId,
    ) -> Result<Vec<Merged>, PickError> {
        let mut input = tempfile::tempfile_in(self.folder.path())?;
        let line = |[base, commit]: &[ObjectId; 2]| format!("{base} -- {onto} {commit}\n");
        input.write_all(String::from_iter(picks.iter().map(line)).as_bytes())?;
        input.rewind()?;
        let attributes = format!("attr.tree={onto}");
        let arguments = [
            "-c",
            &attributes,
            "merge-tree",
            "--stdin",
            "--name-only",
            "--no-messages",
        ];
        let output = self.start(&arguments, input.into())?.wait_with_output()?;
        let mut fields = output.stdout.split(|&byte| byte == 0);
        // A record is 1 for a clean merge or 0, the tree, the paths in conflict and an empty field.
        let mut next_record = || {
            let (is_clean, tree) = (fields.next()? == b"1", ObjectId::from_hex(fields.next()?)?);
            let paths = fields.by_ref().take_while(|path| !path.is_empty());
            let paths = paths
                .map(|it| String::from_utf8_lossy(it).into_owned())
                .collect();
            Some(Merged {
                tree,
                conflicts: (!is_clean).then_some(paths),
            })
        };
        let all: Option<_> = picks.iter().map(|_| next_record()).collect();
        all.filter(|_| output.status.success())
            .ok_or_else(|| program::failure(&output.stderr).into())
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

    fn start(&self, arguments: &[&str], input: Stdio) -> Result<Child, ProgramError> {
        let folder = self.folder.path();
        // A commit needs a name, and the user may have set none.
        let name = OsStr::new("mergelog");
        let variables = [
            ("GIT_DIR", self.git_dir.as_os_str()),
            ("GIT_COMMON_DIR", self.common_dir.as_os_str()),
            ("GIT_WORK_TREE", folder.as_os_str()),
            ("GIT_OBJECT_DIRECTORY", folder.as_os_str()),
            (HOLDS_FALSE, OsStr::new("false")),
            ("GIT_AUTHOR_NAME", name),
            ("GIT_AUTHOR_EMAIL", name),
            ("GIT_COMMITTER_NAME", name),
            ("GIT_COMMITTER_EMAIL", name),
        ];
        let restraints = self.restraints.iter().map(String::as_str);
        let arguments = Vec::from_iter(restraints.chain(arguments.iter().copied()));
        program::start_in(folder, &variables, &arguments, input)
    }

    /// Returns the id that git prints first. If git then fails, which is how it tells of a conflict,
    /// the lines after it come too.
    fn run(
        &self,
        arguments: &[&str],
        abandoned: &dyn Fn() -> bool,
    ) -> Result<(ObjectId, Option<Lines>), PickError> {
        let git = self.start(arguments, Stdio::null())?;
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

/// A run that is interrupted or quit in the middle of a pick leaves its folder behind.
fn sweep_old_folders() {
    let is_left = |item: &DirEntry| {
        let age = || item.metadata().ok()?.modified().ok()?.elapsed().ok();
        item.file_name()
            .to_string_lossy()
            .starts_with(FOLDER_PREFIX)
            && age() > Some(LONGEST_USE)
    };
    let items = std::fs::read_dir(std::env::temp_dir())
        .into_iter()
        .flatten();
    for folder in items.flatten().filter(is_left).map(|item| item.path()) {
        if let Err(error) = std::fs::remove_dir_all(&folder) {
            log::debug!("leaving {}: {error}", folder.display());
        }
    }
}
