//! Reads a store. It never waits for a sync, and never makes a store.

use rusqlite::{Connection, Row};

use super::error::StoreError;
use super::file::StoreFile;
use super::rows;
use super::status::Status;
use crate::forge::records::{Issue, Pull};

/// The store as it was when this was opened, whatever a sync adds later.
///
/// Drop it after use: while it lives, SQLite can't fold its log back into the file.
pub struct Reader {
    file: StoreFile,
    connection: Connection,
    status: Status,
}

impl Reader {
    /// The status alone, cheaply enough for every start. `None` when there is no store.
    pub fn peek(file: &StoreFile) -> Result<Option<Status>, StoreError> {
        if !file.exists()? {
            return Ok(None);
        }
        Status::from_note(file).map(Some).or_else(|error| {
            log::debug!("opening the store, as the note of its status is of no use: {error}");
            Ok(Self::open(file)?.map(|reader| reader.status))
        })
    }

    /// `None` when there is no store.
    pub fn open(file: &StoreFile) -> Result<Option<Self>, StoreError> {
        let Some(connection) = file.open_to_read()? else {
            return Ok(None);
        };
        let status = connection
            .execute_batch("BEGIN")
            .and_then(|()| Status::from_store(&connection))
            .map_err(|error| file.failed(&error))?;
        let file = file.clone();
        Ok(Some(Self {
            file,
            connection,
            status,
        }))
    }

    /// The status of exactly what this reader sees, which may be later than a `peek` before it.
    pub fn status(&self) -> Status {
        self.status
    }

    #[cfg(test)]
    pub fn pull(&self, number: u32) -> Result<Option<Pull>, StoreError> {
        rows::find_pull(&self.connection, number).map_err(|error| self.file.failed(&error))
    }

    #[cfg(test)]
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
