//! Reads files that a repository need not have. Any failure but their absence is logged.

use std::fs::DirEntry;
use std::io::{self, ErrorKind};
use std::path::Path;

pub fn file(path: &Path) -> Vec<u8> {
    or_empty(path, std::fs::read(path))
}

pub fn folder(path: &Path) -> Vec<DirEntry> {
    or_empty(path, std::fs::read_dir(path).and_then(Iterator::collect))
}

pub fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn or_empty<T>(path: &Path, read: io::Result<Vec<T>>) -> Vec<T> {
    read.unwrap_or_else(|error| {
        if !is_absence(&error) {
            log::warn!("going on without {}: {error}", path.display());
        }
        Vec::new()
    })
}
