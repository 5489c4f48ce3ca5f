//! One repository's cache folder. Readers never wait, and one process at a time writes.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytes::Bytes;
use twox_hash::XxHash3_64;

use super::file::{FileReader, FileWriter, Miss};
use super::prune::{self, DAY, LABEL_FILE};

const LOCK_FILE: &str = "lock";
/// Only the holder of the lock writes, so one name serves, and a killed writer's draft is overwritten.
const DRAFT_FILE: &str = "draft";
/// Small columns are gathered into one write. Larger ones bypass the buffer.
const WRITE_BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    path: PathBuf,
    repository: PathBuf,
}

impl Folder {
    /// `repository` is the git folder that all worktrees share.
    pub fn new(root: &Path, repository: &Path) -> Self {
        let name = XxHash3_64::oneshot(repository.as_os_str().as_encoded_bytes());
        Self {
            root: root.to_owned(),
            path: root.join(format!("{name:016x}")),
            repository: repository.to_owned(),
        }
    }

    pub fn open(&self, name: &str) -> Result<FileReader, Miss> {
        let miss = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => Miss::Absent,
            _ => Miss::Unreadable(error),
        };
        let file = File::open(self.path.join(name)).map_err(miss)?;
        // SAFETY: mergelog replaces a file by renaming and never writes into one. Another program
        // that cut it while it is mapped could crash this one, as it could crash git with a pack.
        let mapped = unsafe { memmap2::Mmap::map(&file) }.map_err(miss)?;
        FileReader::new(Bytes::from_owner(mapped))
    }

    /// Records that a file was useful, which keeps it and its folder from being removed.
    pub fn note_use(&self, name: &str) {
        let touch = |path: &Path| {
            // Windows sets a time only through a handle that may write.
            let file = File::options().read(true).write(cfg!(windows)).open(path)?;
            file.set_modified(SystemTime::now())
        };
        let label = self.path.join(LABEL_FILE);
        let noted = touch(&self.path.join(name)).and_then(|()| {
            if prune::age(&label)? > DAY {
                touch(&label)?;
                prune::prune(&self.root)?;
            }
            Ok(())
        });
        if let Err(error) = noted {
            log::warn!("cache: cannot note the use of {name}: {error}");
        }
    }

    /// Deletes it, and in every other folder of its root the files whose names end so.
    pub fn remove_with(&self, ending: &str) -> io::Result<()> {
        let unless_gone = |outcome: io::Result<()>| match outcome {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        };
        let clear = |folder: &PathBuf| {
            let mut files = prune::children(folder)?;
            files.retain(|file| file.to_string_lossy().ends_with(ending));
            (files.iter()).try_for_each(|file| unless_gone(fs::remove_file(file)))
        };
        unless_gone(fs::remove_dir_all(&self.path))?;
        unless_gone(prune::children(&self.root).and_then(|mut folders| {
            folders.retain(|folder| folder.is_dir());
            (folders.iter()).try_for_each(|folder| unless_gone(clear(folder)))
        }))
    }

    /// Fails at once if another process is writing, since that one leaves a usable cache too.
    pub fn lock(&self) -> io::Result<LockedFolder<'_>> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path)?;
        let lock = create_private(&self.path.join(LOCK_FILE))?;
        lock.try_lock()?;
        let locked = LockedFolder {
            folder: self,
            _lock: lock,
        };
        let label = self.path.join(LABEL_FILE);
        let repository = self.repository.as_os_str().as_encoded_bytes();
        let is_labelled = fs::read(&label).is_ok_and(|found| found == repository);
        if !is_labelled || prune::age(&label)? > DAY {
            locked.replace(LABEL_FILE, |draft| draft.write_all(repository))?;
            prune::prune(&self.root)?;
        }
        Ok(locked)
    }
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}

pub struct LockedFolder<'a> {
    folder: &'a Folder,
    _lock: File,
}

impl LockedFolder<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.folder.path.join(name).exists()
    }

    /// There is no fsync, because the checksums catch a torn write.
    pub fn write(&self, name: &str, file: &FileWriter<'_>) -> io::Result<()> {
        self.replace(name, |draft| {
            file.finish(&mut BufWriter::with_capacity(WRITE_BUFFER_BYTES, draft))
        })
    }

    fn replace(
        &self,
        name: &str,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let (draft, path) = (
            self.folder.path.join(DRAFT_FILE),
            self.folder.path.join(name),
        );
        if let Err(error) = fill(&mut create_private(&draft)?) {
            fs::remove_file(&draft)?;
            return Err(error);
        }
        // Renaming over a file makes ext4 write the new one out first. A reader that comes between
        // these two steps only has a miss.
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => fs::rename(draft, path),
        }
    }

    /// Removes the files with an extension, except those named.
    pub fn keep_only(&self, extension: &str, names: &[String]) -> io::Result<()> {
        let mut files = self.files(extension)?;
        files.retain(|file| !names.iter().any(|name| file.ends_with(name)));
        files.iter().try_for_each(fs::remove_file)
    }

    /// Removes the files with an extension, except those most recently used.
    pub fn keep_newest(&self, extension: &str, count: usize) -> io::Result<()> {
        let mut files = Vec::new();
        for file in self.files(extension)? {
            files.push((Reverse(fs::metadata(&file)?.modified()?), file));
        }
        files.sort();
        let mut old = files.iter().skip(count);
        old.try_for_each(|(_, file)| fs::remove_file(file))
    }

    fn files(&self, extension: &str) -> io::Result<Vec<PathBuf>> {
        let mut files = prune::children(&self.folder.path)?;
        files.retain(|file| prune::has_extension(file, extension));
        Ok(files)
    }
}
