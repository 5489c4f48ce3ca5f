//! Reads single PRs for as long as a history is on show.

use std::sync::{Mutex, PoisonError};

use rusqlite::Connection;

use super::error::StoreError;
use super::file::StoreFile;
use super::rows;
use crate::forge::records::Pull;

/// Unlike a `Reader` it holds no snapshot, so it never keeps a sync from folding its log.
pub struct Lookup {
    file: StoreFile,
    /// Opened at the first question, since most runs show no description.
    connection: Mutex<Option<Connection>>,
}

impl Lookup {
    pub fn new(file: StoreFile) -> Self {
        let connection = Mutex::default();
        Self { file, connection }
    }

    /// The PR as it is stored now. `None` when it, or the whole store, is gone.
    pub fn pull(&self, number: u32) -> Result<Option<Pull>, StoreError> {
        let opened = self.connection.lock();
        let mut opened = opened.unwrap_or_else(PoisonError::into_inner);
        if opened.is_none() {
            *opened = self.file.open_to_read()?;
        }
        let Some(connection) = &*opened else {
            return Ok(None);
        };
        rows::find_pull(connection, number).map_err(|error| self.file.failed(&error))
    }
}
