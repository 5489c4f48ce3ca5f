//! Removes snapshots that nobody will read again.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use super::{DAY, DRAFT_EXTENSION, INDEX_EXTENSION, STORE_EXTENSION, file};

const UNUSED_DAYS: u32 = 90;
/// A draft this old belongs to a process that was killed.
const ABANDONED: Duration = Duration::from_secs(60 * 60);

pub fn age(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

pub fn prune(folder: &Path) {
    for path in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
    {
        let age = age(&path).unwrap_or_default();
        let is_gone = || {
            File::open(&path)
                .ok()
                .and_then(file::repository_of)
                .is_some_and(|repository| !Path::new(&repository).exists())
        };
        let stale = match path.extension().and_then(|extension| extension.to_str()) {
            Some(STORE_EXTENSION | INDEX_EXTENSION) => age > DAY * UNUSED_DAYS || is_gone(),
            Some(DRAFT_EXTENSION) => age > ABANDONED,
            _ => false,
        };
        if stale {
            // Another instance may have been faster.
            fs::remove_file(&path).ok();
        }
    }
}
