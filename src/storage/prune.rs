//! Removes the cache folders that nobody will read again.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A project that is left for a season can afford one cold start.
const UNUSED: Duration = DAY.saturating_mul(90);
/// Holds the path of the repository. Its modification time is the folder's last use, to within a day.
pub(super) const LABEL_FILE: &str = "repository";
/// Before each repository had a folder, its files lay in the root with these extensions.
const FLAT_EXTENSIONS: &[&str] = &["snapshot", "index", "draft"];

pub(super) fn age(path: &Path) -> io::Result<Duration> {
    let modified = fs::metadata(path)?.modified()?;
    // A time in the future is as good as now.
    Ok(modified.elapsed().unwrap_or_default())
}

pub(super) fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?
        .map(|child| Ok(child?.path()))
        .collect()
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub(super) fn prune(root: &Path) -> io::Result<()> {
    for path in children(root)? {
        // Another process may be removing the same things.
        if let Err(error) = remove_if_stale(&path) {
            log::warn!("cache: cannot prune {}: {error}", path.display());
        }
    }
    Ok(())
}

fn remove_if_stale(path: &Path) -> io::Result<()> {
    if FLAT_EXTENSIONS.iter().any(|flat| has_extension(path, flat)) {
        return fs::remove_file(path);
    }
    // Without a label, it is being made right now, or it isn't ours.
    let label = path.join(LABEL_FILE);
    if !label.is_file() {
        return Ok(());
    }
    let repository = path_from_bytes(fs::read(&label)?);
    if age(&label)? > UNUSED || !repository.try_exists()? {
        log::info!("cache: removing that of {}", repository.display());
        fs::remove_dir_all(path)?;
    }
    Ok(())
}

#[cfg(unix)]
fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
