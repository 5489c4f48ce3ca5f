//! Where a repository is.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum Location {
    /// The current folder and git's environment variables decide.
    CurrentFolder,
    Exactly(PathBuf),
}
