//! Where a file of an earlier commit is in the work tree today.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::convert::os_string;
use super::program;
use super::repo::Repo;
use crate::model::ObjectId;

impl Repo {
    /// `path` is as git stores it. If no file has it any more, the renames after `commit` are followed.
    pub fn file_today(&self, path: &[u8], commit: Option<ObjectId>) -> Result<Option<PathBuf>> {
        let Some(root) = self.worktree() else {
            return Ok(None);
        };
        let (mut path, mut since) = (path.to_owned(), commit);
        loop {
            let name = PathBuf::from(os_string(&path));
            // A tree's names can hold `..`.
            let is_plain = |part| matches!(part, Component::Normal(_));
            if !name.components().all(is_plain) {
                return Ok(None);
            }
            if root.join(&name).is_file() {
                return Ok(Some(root.join(name)));
            }
            let Some(commit) = since else {
                return Ok(None);
            };
            since = self.first_removal(&root.join(name), commit)?;
            match self.renamed_by(since, &path)? {
                Some(new_path) => path = new_path,
                None => return Ok(None),
            }
        }
    }

    /// The first commit of `HEAD`'s line that `since` lacks and that takes the file's name away.
    fn first_removal(&self, file: &Path, since: ObjectId) -> Result<Option<ObjectId>> {
        let range = format!("{since}..HEAD");
        #[rustfmt::skip]
        let options = [
            "log", "--first-parent", "-m", "--diff-filter=D", "--no-renames", "--no-follow",
            "--no-relative", "--no-patch", "--no-show-signature", "--format=%H", &range, "--",
        ];
        let arguments = [&options.map(OsStr::new)[..], &[file.as_os_str()]].concat();
        let found = program::run(&self.location, &arguments)?;
        let oldest = found.trim_ascii().rsplit(|&byte| byte == b'\n').next();
        Ok(oldest.and_then(ObjectId::from_hex))
    }

    /// The name that a commit gave a file. With no commit, it is the one that is staged.
    fn renamed_by(&self, commit: Option<ObjectId>, path: &[u8]) -> Result<Option<Vec<u8>>> {
        let sides = commit.map(|id| [format!("{id}^"), id.to_string()]);
        let compared = match &sides {
            Some([parent, commit]) => ["diff-tree", parent, commit],
            None => ["diff-index", "--cached", "HEAD"],
        };
        let options = ["-r", "-M", "--diff-filter=R", "--name-status", "-z", "--"];
        let listed = program::run(&self.location, &[&compared[..], &options].concat())?;
        // Each rename is its status, the old path and the new one.
        let fields: Vec<_> = listed.split(|&byte| byte == 0).collect();
        let rename = fields.chunks_exact(3).find(|rename| rename[1] == path);
        Ok(rename.map(|rename| rename[2].to_owned()))
    }
}
