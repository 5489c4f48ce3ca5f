//! Where a store lies, and how it is opened, made and deleted.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use twox_hash::XxHash3_64;

use super::error::StoreError;
use super::schema;
use crate::forge::site::Site;
use crate::text;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'/');
/// File systems allow 255 bytes, which must also hold a hash and SQLite's endings.
const NAME_BYTES: usize = 200;
/// A writer waits this long for another's page. With a write-ahead log, a reader meets a lock only
/// for the moment in which the file is made, or its log is recovered after a crash.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

/// The files beside a store: SQLite's write-ahead log, and the note of its status.
pub const LOG_ENDING: &str = "-wal";
pub const NOTE_ENDING: &str = "-status";

/// The place of one repository's store, which may not exist yet.
#[derive(Clone, Debug)]
pub struct StoreFile {
    path: PathBuf,
}

/// Tells a file from another that later takes its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Identity(u64);

impl Identity {
    /// No other file gets its number while it is open.
    #[cfg(unix)]
    fn of(file: &fs::Metadata) -> Self {
        Self(std::os::unix::fs::MetadataExt::ino(file))
    }

    /// Windows lets nobody delete a file that SQLite has open.
    #[cfg(not(unix))]
    fn of(_: &fs::Metadata) -> Self {
        Self(0)
    }
}

impl StoreFile {
    /// Clones share it whatever their remote's scheme or letter case. Changing this name would lose users' data.
    pub fn of(site: &Site, data_folder: &Path) -> Self {
        let address = format!("{}{}", site.host(), site.full_path()).to_lowercase();
        let escaped = utf8_percent_encode(&address, ESCAPED).to_string();
        let mut name = escaped.replace('/', "+");
        if name.len() > NAME_BYTES {
            let hash = XxHash3_64::oneshot(name.as_bytes());
            name = format!("{}-{hash:016x}", text::prefix(&name, NAME_BYTES));
        }
        Self {
            path: data_folder.join(format!("{name}.sqlite")),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Deletes the store, even a damaged one, and says whether there was one.
    pub fn forget(&self) -> Result<bool, StoreError> {
        let existed = self.exists()?;
        let access = OpenFlags::SQLITE_OPEN_READ_ONLY;
        if existed && let Err(newer @ StoreError::Newer { .. }) = self.open(access) {
            return Err(newer);
        }
        for ending in ["", LOG_ENDING, NOTE_ENDING, "-shm", "-journal"] {
            let path = self.beside(ending);
            match fs::remove_file(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(StoreError::from_io(&path, &error));
                }
                _ => {}
            }
        }
        Ok(existed)
    }

    pub(super) fn beside(&self, ending: &str) -> PathBuf {
        let mut path = self.path.clone().into_os_string();
        path.push(ending);
        path.into()
    }

    pub(super) fn exists(&self) -> Result<bool, StoreError> {
        Ok(self.identity()?.is_some())
    }

    /// It must not open the file: closing it again would drop the locks of a sync in this process.
    pub(super) fn identity(&self) -> Result<Option<Identity>, StoreError> {
        match fs::metadata(&self.path) {
            Ok(file) => Ok(Some(Identity::of(&file))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(StoreError::from_io(&self.path, &error)),
        }
    }

    pub(super) fn failed(&self, error: &rusqlite::Error) -> StoreError {
        StoreError::from_sqlite(&self.path, error)
    }

    /// It shows today's format. `None` when there is no store, or a first sync is just making it.
    pub(super) fn open_to_read(&self) -> Result<Option<Connection>, StoreError> {
        if !self.exists()? {
            return Ok(None);
        }
        match self.open(OpenFlags::SQLITE_OPEN_READ_ONLY)? {
            (_, 0) => Ok(None),
            (connection, schema::VERSION) => Ok(Some(connection)),
            (older, _) => match self.open_to_write() {
                Err(error @ StoreError::Inaccessible { .. }) => {
                    log::warn!("reading the store in its older format: {error}");
                    schema::read_as_current(&older).map_err(|error| self.failed(&error))?;
                    Ok(Some(older))
                }
                upgraded => upgraded.map(Some),
            },
        }
    }

    /// Makes the store if there is none, and brings it to today's format.
    pub(super) fn open_to_write(&self) -> Result<Connection, StoreError> {
        self.create()
            .map_err(|error| StoreError::from_io(&self.path, &error))?;
        let (mut connection, version) = self.open(OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if version < schema::VERSION {
            schema::migrate(&mut connection).map_err(|error| self.failed(&error))?;
        }
        self.use_write_ahead_log(&connection)?;
        Ok(connection)
    }

    /// Gives the file's format version too.
    fn open(&self, access: OpenFlags) -> Result<(Connection, i64), StoreError> {
        let connect = || {
            let flags = access | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(&self.path, flags)?;
            connection.busy_timeout(LOCK_PATIENCE)?;
            // Tidying up on closing would lock readers out, and would change a newer version's file.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            let version = schema::version_of(&connection)?;
            Ok((connection, version))
        };
        let (connection, version) = connect().map_err(|error| self.failed(&error))?;
        if version > schema::VERSION {
            let path = self.path.clone();
            return Err(StoreError::Newer { path, version });
        }
        Ok((connection, version))
    }

    /// SQLite doesn't wait for this lock itself, and two first syncs can want it at once.
    fn use_write_ahead_log(&self, connection: &Connection) -> Result<(), StoreError> {
        const STEP: Duration = Duration::from_millis(10);
        let mut waited = Duration::ZERO;
        loop {
            // A power cut may then lose the last pages, but each only together with its cursor.
            let set =
                connection.execute_batch("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL");
            match set.map_err(|error| self.failed(&error)) {
                Err(StoreError::Locked { .. }) if waited < LOCK_PATIENCE => {
                    std::thread::sleep(STEP);
                    waited += STEP;
                }
                outcome => return outcome,
            }
        }
    }

    /// SQLite would make it readable by all. Its side files take this file's permissions.
    fn create(&self) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        let mut file = fs::File::options();
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            folder.mode(0o700);
            file.mode(0o600);
        }
        if let Some(parent) = self.path.parent() {
            folder.recursive(true).create(parent)?;
        }
        match file.write(true).create_new(true).open(&self.path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    }
}
