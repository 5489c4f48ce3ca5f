//! Why the store can't be used.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;
use thiserror::Error;

use crate::text;

#[derive(Debug, Error)]
pub enum StoreError {
    #[error(
        "the synced data in '{}' is from a newer mergelog (format {version}) and was left untouched; upgrade mergelog to use it",
        .path.display()
    )]
    Newer { path: PathBuf, version: i64 },
    #[error(
        "the synced data in '{}' is damaged ({cause}); run `mergelog sync --forget`, then `mergelog sync`",
        .path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "cannot use the synced data in '{}' ({cause}); check its permissions and the free space, or set XDG_DATA_HOME",
        .path.display()
    )]
    Inaccessible { path: PathBuf, cause: String },
    #[error("another program has locked the synced data in '{}'; try again when it has ended", .path.display())]
    Locked { path: PathBuf },
    #[error("'{}' was deleted during the sync; run `mergelog sync` to start again", .path.display())]
    Deleted { path: PathBuf },
}

impl StoreError {
    pub(super) fn from_io(path: &Path, error: &std::io::Error) -> Self {
        let (path, cause) = (path.to_owned(), error.to_string());
        Self::Inaccessible { path, cause }
    }

    pub(super) fn from_sqlite(path: &Path, error: &rusqlite::Error) -> Self {
        let (path, cause) = (path.to_owned(), text::clean_line(&error.to_string()));
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked { path },
            // The statements are fixed, so a missing table or a value of the wrong type is damage too.
            Some(
                ErrorCode::DatabaseCorrupt
                | ErrorCode::NotADatabase
                | ErrorCode::ConstraintViolation
                | ErrorCode::Unknown,
            )
            | None => Self::Damaged { path, cause },
            Some(_) => Self::Inaccessible { path, cause },
        }
    }
}
