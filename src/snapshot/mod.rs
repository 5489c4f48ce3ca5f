//! The cache file of one repository. Any doubt about it is a miss, and a failed write is no error.

mod file;
mod prune;

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use twox_hash::XxHash3_64;

#[cfg(any(test, fuzzing))]
pub use file::decode_unchecked;

use crate::store::Store;

const EXTENSION: &str = "snapshot";
const DRAFT_EXTENSION: &str = "draft";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Snapshot {
    folder: PathBuf,
    header: file::Header,
}

impl Snapshot {
    /// `repository` is the git folder that worktrees share. `rewrites` digests whatever changes a commit's parents.
    pub fn new(folder: &Path, repository: &Path, rewrites: u64) -> Self {
        let repository = repository.to_string_lossy().into_owned();
        Self { folder: folder.to_owned(), header: file::Header { repository, rewrites } }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{:016x}.{EXTENSION}", XxHash3_64::oneshot(self.header.repository.as_bytes())))
    }

    pub fn read(&self) -> Option<Store> {
        let file = File::open(self.path()).ok()?;
        // SAFETY: mergelog replaces a snapshot by renaming and never writes into one, so the mapping stays as it is.
        let mapped = unsafe { memmap2::MmapOptions::new().populate().map(&file) }.ok()?;
        let store = file::decode(&Bytes::from_owner(mapped), &self.header)?;
        // The modification time records the last use, for pruning.
        if prune::age(&self.path()).is_some_and(|age| age > DAY) && file.set_modified(SystemTime::now()).is_ok() {
            prune::prune(&self.folder);
        }
        Some(store)
    }

    pub fn write(&self, store: &Store) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        prune::prune(&self.folder);
        // A temporary file is readable by its owner alone. No fsync: the checksum catches a torn write.
        let draft = tempfile::Builder::new().suffix(&format!(".{DRAFT_EXTENSION}")).tempfile_in(&self.folder)?;
        file::encode(store, &self.header, &mut BufWriter::new(draft.as_file()))?;
        draft.persist(self.path())?;
        Ok(())
    }
}
