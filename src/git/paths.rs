//! Paths as the user types them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::convert::real_path;
use super::location::Location;
use super::repo::Repo;

impl Repo {
    /// As for git, there is no work tree when started inside the git folder.
    pub(super) fn worktree(&self) -> Option<PathBuf> {
        let is_inside_git_folder =
            || real_path(Path::new(".")).starts_with(real_path(self.git.path()));
        self.git
            .workdir()
            .filter(|_| matches!(self.location, Location::CurrentFolder) && !is_inside_git_folder())
            .map(real_path)
    }

    /// A path as typed in the current folder, made relative to the repository's root.
    pub fn path_from_root(&self, typed: &str) -> Result<String> {
        let root = self.worktree();
        let inside = |path: &Path| {
            Some(
                real_path(path)
                    .strip_prefix(root.as_ref()?)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let outside = || {
            anyhow::anyhow!(
                "path '{typed}' is outside the repository; give a file or folder inside it"
            )
        };
        let joined = match typed.strip_prefix(":/") {
            Some(from_root) => from_root.to_owned(),
            None if Path::new(typed).is_absolute() => {
                inside(Path::new(typed)).ok_or_else(outside)?
            }
            None => format!("{}/{typed}", inside(Path::new(".")).unwrap_or_default()),
        };
        let mut parts = Vec::new();
        for part in joined
            .split(std::path::is_separator)
            .filter(|part| !matches!(*part, "" | "."))
        {
            if part == ".." {
                parts.pop().ok_or_else(outside)?;
            } else {
                parts.push(part);
            }
        }
        Ok(parts.join("/"))
    }
}
