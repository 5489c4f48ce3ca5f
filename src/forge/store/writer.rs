//! Adds to a store. Each call is one transaction, so a kill loses at most the page under way.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde_json::json;

use super::coverage::Coverage;
use super::error::StoreError;
use super::file::{Identity, StoreFile};
use super::rows;
use super::status::Status;
use crate::forge::records::{Ending, Issue, Landing, List, Pull, Record};
use crate::text;

/// How many records were new, or differed from the stored ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub pulls: usize,
    pub issues: usize,
}

impl std::ops::AddAssign for Changes {
    fn add_assign(&mut self, other: Self) {
        self.pulls += other.pulls;
        self.issues += other.issues;
    }
}

pub struct Writer {
    file: StoreFile,
    connection: Connection,
    identity: Option<Identity>,
}

impl Writer {
    /// Checks the whole file first, so that no rate limit is spent on a store that is damaged.
    pub fn open(file: &StoreFile) -> Result<Self, StoreError> {
        let connection = file.open_to_write()?;
        let identity = file.identity()?;
        let verdict: String = connection
            .query_row("PRAGMA quick_check(1)", [], |row| row.get(0))
            .map_err(|error| file.failed(&error))?;
        if verdict != "ok" {
            let (path, cause) = (file.path().to_owned(), text::clean_line(&verdict));
            return Err(StoreError::Damaged { path, cause });
        }
        let file = file.clone();
        Ok(Self {
            file,
            connection,
            identity,
        })
    }

    pub fn coverage(&self, list: List) -> Result<Coverage, StoreError> {
        let select = "SELECT mark, gaps FROM coverage WHERE list = ?";
        let found = self.connection.query_row(select, [name_of(list)], |row| {
            let (mark, gaps) = (row.get(0)?, rows::json_in(row, 1)?);
            Ok(Coverage { mark, gaps })
        });
        let found = found.optional().map_err(|error| self.file.failed(&error))?;
        Ok(found.unwrap_or_default())
    }

    /// Has every list read again from its top to its end, by this sync or the next.
    pub fn forget_coverage(&mut self) -> Result<(), StoreError> {
        self.write(|connection| connection.execute("DELETE FROM coverage", []).map(drop))
    }

    /// Stores a page together with the place that it leads to.
    pub fn save_page(
        &mut self,
        records: Vec<Record>,
        list: List,
        coverage: &Coverage,
    ) -> Result<Changes, StoreError> {
        self.write(|connection| {
            let gaps = json!(coverage.gaps).to_string();
            let values = params![name_of(list), coverage.mark, gaps];
            connection.execute("REPLACE INTO coverage VALUES (?,?,?)", values)?;
            put_all(connection, records)
        })
    }

    /// Stores records that were asked for by number, which says nothing about the lists.
    pub fn save(&mut self, records: Vec<Record>) -> Result<Changes, StoreError> {
        self.write(|connection| put_all(connection, records))
    }

    pub fn save_subjects(&mut self, number: u32, messages: Vec<String>) -> Result<(), StoreError> {
        self.write(|connection| {
            let pull = rows::find_pull(connection, number)?.map(|pull| {
                let subjects = Some(messages);
                Record::Pull(Box::new(Pull { subjects, ..pull }))
            });
            put_all(connection, Vec::from_iter(pull)).map(drop)
        })
    }

    /// The merged PRs whose commits were not read, newest first.
    pub fn pulls_without_subjects(&self) -> Result<Vec<Landing>, StoreError> {
        let read = || {
            let mut select = self.connection.prepare(
                "SELECT number, merge_commit, ending FROM pulls
                 WHERE subjects IS NULL AND squash_commit IS NULL AND ending != ?
                 ORDER BY ended_at DESC",
            )?;
            let (mut found, mut selected) = (Vec::new(), select.query([Ending::Closed])?);
            while let Some(row) = selected.next()? {
                let (number, ending) = (row.get(0)?, row.get(2)?);
                found.extend(rows::commit_in(row, 1)?.map(|commit| Landing {
                    number,
                    commit,
                    ending,
                }));
            }
            Ok(found)
        };
        read().map_err(|error| self.file.failed(&error))
    }

    pub fn has_merged_pulls(&self) -> Result<bool, StoreError> {
        let select = "SELECT EXISTS (SELECT * FROM pulls WHERE ending != ?)";
        self.connection
            .query_row(select, [Ending::Closed], |row| row.get(0))
            .map_err(|error| self.file.failed(&error))
    }

    pub fn note_finished_sync(&mut self) -> Result<(), StoreError> {
        let now = Timestamp::now().as_second();
        self.write(|connection| connection.execute("UPDATE status SET synced_at = ?", [now]))?;
        Ok(())
    }

    fn write<T>(
        &mut self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        // After `--forget`, another sync may have made a new store in the same place.
        if self.identity.is_none() || self.file.identity()? != self.identity {
            let path = self.file.path().to_owned();
            return Err(StoreError::Deleted { path });
        }
        let behavior = TransactionBehavior::Immediate;
        let outcome = self.connection.transaction_with_behavior(behavior);
        let outcome = outcome.and_then(|transaction| {
            let value = change(&transaction)?;
            transaction.commit().map(|()| value)
        });
        outcome.map_err(|error| self.file.failed(&error))
    }
}

impl Drop for Writer {
    /// Empties the log and notes the status, which both make later starts quicker. It waits for nobody.
    fn drop(&mut self) {
        let impatient = self.connection.busy_timeout(Duration::ZERO);
        let fold = |()| {
            self.connection
                .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        };
        if let Err(error) = impatient.and_then(fold) {
            log::warn!("the store's log stays until the next sync: {error}");
        }
        let file = self.file.clone();
        match self.write(|connection| Ok(Status::from_store(connection)?.leave_note(&file))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => log::warn!("cannot note the store's status: {error}"),
            Err(error) => log::debug!("the store's status was not noted: {error}"),
        }
    }
}

fn name_of(list: List) -> &'static str {
    match list {
        List::Pulls => "pulls",
        List::Issues => "issues",
        List::ClosedPulls => "closed pulls",
    }
}

fn put_all(connection: &Connection, records: Vec<Record>) -> rusqlite::Result<Changes> {
    let mut changes = Changes::default();
    for record in records {
        match record {
            Record::Pull(pull) => changes.pulls += usize::from(update_pull(connection, *pull)?),
            Record::Issue(issue) => changes.issues += usize::from(update_issue(connection, issue)?),
            Record::Open { .. } => {}
        }
    }
    if changes != Changes::default() {
        connection.execute("UPDATE status SET revision = random()", [])?;
    }
    Ok(changes)
}

/// Says whether more than its time changed, since a new comment moves that too.
fn update_pull(connection: &Connection, pull: Pull) -> rusqlite::Result<bool> {
    let mut pull = pull.cleaned();
    let Some(mut stored) = rows::find_pull(connection, pull.number)? else {
        return rows::put_pull(connection, &pull).map(|()| true);
    };
    // Another sync has stored a later state since this one was read.
    if stored.updated_at > pull.updated_at {
        return Ok(false);
    }
    // None of these changes after a merge, and some lists or tokens leave them out.
    if stored.ending != Ending::Closed {
        pull.subjects = pull.subjects.or_else(|| stored.subjects.clone());
        pull.merged_by = pull.merged_by.or_else(|| stored.merged_by.clone());
        pull.merge_commit = pull.merge_commit.or(stored.merge_commit);
    }
    // A weaker token sees fewer links, and no later sync comes back to a PR that hasn't changed.
    let is_known = |link| stored.closes.contains(link);
    if stored.updated_at == pull.updated_at && pull.closes.iter().all(is_known) {
        pull.closes.clone_from(&stored.closes);
    }
    if pull != stored {
        rows::put_pull(connection, &pull)?;
    }
    stored.updated_at = pull.updated_at;
    Ok(pull != stored)
}

/// Like `update_pull`.
fn update_issue(connection: &Connection, issue: Issue) -> rusqlite::Result<bool> {
    let issue = issue.cleaned();
    let Some(mut stored) = rows::find_issue(connection, issue.number)? else {
        return rows::put_issue(connection, &issue).map(|()| true);
    };
    if stored.updated_at > issue.updated_at {
        return Ok(false);
    }
    if issue != stored {
        rows::put_issue(connection, &issue)?;
    }
    stored.updated_at = issue.updated_at;
    Ok(issue != stored)
}
