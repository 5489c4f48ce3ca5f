//! Paths as the user types them.

use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, anyhow};

use super::convert::real_path;
use super::location::Location;
use super::repo::Repo;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Root,
    CurrentFolder,
}

/// A path from the repository's root, without `.` or `..`.
#[derive(Default)]
pub struct Place {
    pub path: String,
    /// How much of the path's start names the current folder, and so was not typed.
    pub inherited_bytes: usize,
}

impl Place {
    /// `None` when `..` leads out of the root.
    pub fn new(folder: &str, typed: &str) -> Option<Self> {
        let mut parts: Vec<_> = folder
            .split(is_separator)
            .filter(|part| !part.is_empty())
            .collect();
        let mut inherited = parts.len();
        for part in typed.split(is_separator) {
            match part {
                "" | "." => {}
                ".." => {
                    parts.pop()?;
                    inherited = inherited.min(parts.len());
                }
                name => parts.push(name),
            }
        }
        let path = parts.join("/");
        let with_slashes: usize = parts[..inherited].iter().map(|part| part.len() + 1).sum();
        Some(Self {
            inherited_bytes: with_slashes.min(path.len()),
            path,
        })
    }

    pub fn typed_part(&self) -> &str {
        &self.path[self.inherited_bytes..]
    }
}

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

    /// Where a file of a tree is in the work tree, if it is still there. A tree's names can hold `..`.
    pub fn working_file(&self, from_root: &str) -> Option<PathBuf> {
        let file = self.worktree()?.join(Place::new("", from_root)?.path);
        file.is_file().then_some(file)
    }

    /// A path as typed in the current folder, made relative to the repository's root.
    pub fn path_from_root(&self, typed: &str) -> Result<String> {
        let place = match typed.strip_prefix(":/") {
            Some(from_root) => self.place_of(from_root, Start::Root)?,
            None => self.place_of(typed, Start::CurrentFolder)?,
        };
        Ok(place.path)
    }

    pub(super) fn place_of(&self, typed: &str, start: Start) -> Result<Place> {
        let root = self.worktree();
        let inside = |path: &Path| {
            let path = real_path(path);
            Some(
                path.strip_prefix(root.as_ref()?)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let place = if start == Start::Root {
            Place::new("", typed)
        } else if Path::new(typed).is_absolute() {
            inside(Path::new(typed)).and_then(|path| Place::new("", &path))
        } else {
            Place::new(&inside(Path::new(".")).unwrap_or_default(), typed)
        };
        place.ok_or_else(|| {
            anyhow!("path '{typed}' is outside the repository; give a file or folder inside it")
        })
    }
}
