//! The cache files of one repository. Any doubt about one is a miss.

mod file;
mod prune;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use twox_hash::XxHash3_64;

pub use file::Checksum;
#[cfg(any(test, fuzzing))]
pub use file::{Header, decode, decode_unchecked, encode};

use crate::storage::column::Sections;

const STORE_EXTENSION: &str = "snapshot";
const INDEX_EXTENSION: &str = "index";
const DRAFT_EXTENSION: &str = "draft";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Which file, and what it must have been made from.
#[derive(Clone, Copy)]
pub enum Part {
    /// The parsed commits. `rewrites` digests whatever changes a commit's parents.
    Store { rewrites: u64 },
    /// What was derived from one store for one state of the refs.
    Index { store: Checksum, refs: u64 },
}

pub struct Snapshot {
    folder: PathBuf,
    repository: String,
}

impl Snapshot {
    /// `repository` is the git folder that worktrees share.
    pub fn new(folder: &Path, repository: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            repository: repository.to_string_lossy().into_owned(),
        }
    }

    fn locate(&self, part: Part) -> (PathBuf, file::Header<'_>) {
        let (extension, key) = match part {
            Part::Store { rewrites } => (STORE_EXTENSION, [rewrites, 0]),
            Part::Index { store, refs } => (INDEX_EXTENSION, [store.0, refs]),
        };
        let name = format!(
            "{:016x}.{extension}",
            XxHash3_64::oneshot(self.repository.as_bytes())
        );
        (
            self.folder.join(name),
            file::Header {
                repository: &self.repository,
                key,
            },
        )
    }

    pub fn read(&self, part: Part) -> Option<(Sections, Checksum)> {
        let (path, header) = self.locate(part);
        let file = File::open(&path).ok()?;
        // SAFETY: mergelog replaces a file by renaming and never writes into one, so the mapping stays as it is.
        let mapped = unsafe { memmap2::MmapOptions::new().populate().map(&file) }.ok()?;
        let content = file::decode(&Bytes::from_owner(mapped), &header)?;
        // The modification time records the last use, for pruning.
        if prune::age(&path).is_some_and(|age| age > DAY)
            && file.set_modified(SystemTime::now()).is_ok()
        {
            prune::prune(&self.folder);
        }
        Some(content)
    }

    pub fn write(&self, part: Part, sections: &[Cow<'_, [u8]>]) -> io::Result<Checksum> {
        let (path, header) = self.locate(part);
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        prune::prune(&self.folder);
        // A temporary file is readable by its owner alone. No fsync: the checksum catches a torn write.
        let draft = tempfile::Builder::new()
            .suffix(&format!(".{DRAFT_EXTENSION}"))
            .tempfile_in(&self.folder)?;
        let checksum = file::encode(
            sections,
            &header,
            &mut BufWriter::with_capacity(1 << 18, draft.as_file()),
        )?;
        draft.persist(path)?;
        Ok(checksum)
    }
}
