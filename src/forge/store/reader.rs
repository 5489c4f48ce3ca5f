//! Reads a store. It never waits for a sync, and never makes a store.

use jiff::Timestamp;
use rusqlite::{Connection, Row};

use super::error::StoreError;
use super::file::StoreFile;
use super::{rows, schema};
use crate::forge::records::{Issue, Pull};

/// Differs whenever the stored PRs or issues do, and stays the same over a sync without news.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(pub i64);

/// The store as it was when this was opened, whatever a sync adds later.
///
/// Drop it after use: while it lives, SQLite can't fold its log back into the file.
pub struct Reader {
    file: StoreFile,
    connection: Connection,
    revision: Revision,
    last_sync: Option<Timestamp>,
}

#[cfg_attr(
    not(test),
    allow(dead_code, reason = "entries don't use the synced data yet")
)]
impl Reader {
    /// `None` when there is no store. It reads one row, so it is cheap enough for every start.
    pub fn open(file: &StoreFile) -> Result<Option<Self>, StoreError> {
        if !file.exists()? {
            return Ok(None);
        }
        let connection = match file.open_to_read()? {
            // A first sync is making it at this moment.
            (_, 0) => return Ok(None),
            (connection, schema::VERSION) => connection,
            _ => file.open_to_write()?,
        };
        let read_status = || {
            connection.execute_batch("BEGIN")?;
            connection.query_row("SELECT revision, synced_at FROM status", [], |row| {
                Ok((row.get(0)?, row.get::<_, Option<i64>>(1)?))
            })
        };
        let (revision, synced_at) = read_status().map_err(|error| file.failed(&error))?;
        Ok(Some(Self {
            file: file.clone(),
            connection,
            revision: Revision(revision),
            last_sync: synced_at.and_then(|seconds| Timestamp::from_second(seconds).ok()),
        }))
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// When a sync last read both lists to their end. `None` means that the store has only a part.
    pub fn last_sync(&self) -> Option<Timestamp> {
        self.last_sync
    }

    pub fn pull(&self, number: u32) -> Result<Option<Pull>, StoreError> {
        rows::find_pull(&self.connection, number).map_err(|error| self.file.failed(&error))
    }

    pub fn issue(&self, number: u32) -> Result<Option<Issue>, StoreError> {
        rows::find_issue(&self.connection, number).map_err(|error| self.file.failed(&error))
    }

    /// Hands over one PR at a time, by rising number.
    pub fn each_pull(&self, visit: impl FnMut(Pull)) -> Result<(), StoreError> {
        self.each(rows::SELECT_PULLS, rows::pull_from, visit)
    }

    /// Hands over one issue at a time, by rising number.
    pub fn each_issue(&self, visit: impl FnMut(Issue)) -> Result<(), StoreError> {
        self.each(rows::SELECT_ISSUES, rows::issue_from, visit)
    }

    /// How many PRs and how many issues it holds.
    pub fn counts(&self) -> Result<(u32, u32), StoreError> {
        let select = "SELECT (SELECT count(*) FROM pulls), (SELECT count(*) FROM issues)";
        self.connection
            .query_row(select, [], |row| Ok((row.get(0)?, row.get(1)?)))
            .map_err(|error| self.file.failed(&error))
    }

    fn each<T>(
        &self,
        select: &str,
        from_row: fn(&Row) -> rusqlite::Result<T>,
        mut visit: impl FnMut(T),
    ) -> Result<(), StoreError> {
        let mut walk = || {
            let mut select = self
                .connection
                .prepare(&format!("{select} ORDER BY number"))?;
            for item in select.query_map([], from_row)? {
                visit(item?);
            }
            Ok(())
        };
        walk().map_err(|error| self.file.failed(&error))
    }
}
