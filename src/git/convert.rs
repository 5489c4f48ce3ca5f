//! Small conversions between what git and libgit2 hand out and the model.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::ObjectId;
use crate::text;

/// A path that does not exist stays as it is. On Windows, std would put `\\?\` before it, which
/// neither git nor most editors understand.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|error| {
        log::debug!("cannot resolve {}: {error}", path.display());
        path.to_owned()
    })
}

/// A name from a tree, as the file system has it. Git for Windows stores names in UTF-8.
pub fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_owned());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

pub fn lossy_line(bytes: &[u8]) -> String {
    text::clean_line(&encoding_rs::UTF_8.decode_without_bom_handling(bytes).0)
}

/// Both types hold the same two widths, so neither this nor `from_oid` fails in practice.
pub fn to_oid(id: ObjectId) -> Option<git2::Oid> {
    git2::Oid::from_bytes(id.as_bytes()).ok()
}

pub fn from_oid(oid: git2::Oid) -> ObjectId {
    ObjectId::from_bytes(oid.as_bytes()).unwrap_or_default()
}
