//! What every start asks of a store, answered without SQLite where that is safe.
//!
//! Opening SQLite takes half a millisecond, a tenth of a warm start. So a sync ends by leaving a
//! note beside the store. The note counts only while the store's files are as the sync left them.

use std::fs;
use std::io::{self, Write};
use std::time::SystemTime;

use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::file::{LOG_ENDING, NOTE_ENDING, StoreFile};
use super::schema;

/// Differs whenever the stored PRs or issues do, and stays the same over a sync without news.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Revision(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub revision: Revision,
    synced_at: Option<i64>,
}

#[derive(Serialize, Deserialize)]
struct Note {
    store: Look,
    status: Status,
}

/// What shows from outside that a store was changed, replaced or damaged.
#[derive(PartialEq, Serialize, Deserialize)]
struct Look {
    format: i64,
    bytes: u64,
    modified: SystemTime,
}

impl Status {
    /// When a sync last read both lists to their end. `None` means that the store has only a part.
    pub fn last_sync(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.synced_at?).ok()
    }

    pub(super) fn from_store(connection: &Connection) -> rusqlite::Result<Self> {
        connection.query_row("SELECT revision, synced_at FROM status", [], |row| {
            let (revision, synced_at) = (Revision(row.get(0)?), row.get(1)?);
            Ok(Self {
                revision,
                synced_at,
            })
        })
    }

    pub(super) fn from_note(file: &StoreFile) -> io::Result<Self> {
        let note: Note = serde_json::from_slice(&fs::read(file.beside(NOTE_ENDING))?)?;
        // A write goes to the log first and to the store later, so they are looked at in that order.
        if fs::metadata(file.beside(LOG_ENDING))?.len() > 0 || note.store != Look::at(file)? {
            return Err(io::Error::other("the store has changed since"));
        }
        Ok(note.status)
    }

    /// The caller must hold the store's write lock, so that the status and the look belong together.
    pub(super) fn leave_note(self, file: &StoreFile) -> io::Result<()> {
        let note = Note {
            store: Look::at(file)?,
            status: self,
        };
        let folder = file.path().parent().ok_or(io::ErrorKind::NotFound)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&serde_json::to_vec(&note)?)?;
        draft.persist(file.beside(NOTE_ENDING))?;
        Ok(())
    }
}

impl Look {
    fn at(file: &StoreFile) -> io::Result<Self> {
        let metadata = fs::metadata(file.path())?;
        Ok(Self {
            format: schema::VERSION,
            bytes: metadata.len(),
            modified: metadata.modified()?,
        })
    }
}
