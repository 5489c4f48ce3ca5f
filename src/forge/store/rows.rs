//! Records to rows and back. Text is cleaned again when it is read, since a file can be altered.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, Type, ValueRef};
use rusqlite::{Connection, Error, OptionalExtension, Result, Row, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::forge::records::{Account, Ending, Issue, IssueState, Pull};
use crate::model::ObjectId;

pub const SELECT_PULLS: &str = "SELECT number, title, author, author_is_bot, merged_by, labels,
    milestone, merge_commit, squash_commit, base_branch, head_branch, ended_at, updated_at,
    closes, subjects, description, ending FROM pulls";
pub const SELECT_ISSUES: &str = "SELECT number, title, is_closed, updated_at FROM issues";

impl Ending {
    fn stored_word(self) -> &'static str {
        match self {
            Self::Merged => "merged",
            Self::FastForwarded => "fast-forwarded",
            Self::Closed => "closed",
        }
    }
}

impl ToSql for Ending {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(self.stored_word().into())
    }
}

impl FromSql for Ending {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let word = value.as_str()?;
        let mut endings = [Self::Merged, Self::FastForwarded, Self::Closed].into_iter();
        (endings.find(|ending| ending.stored_word() == word)).ok_or(FromSqlError::InvalidType)
    }
}

/// Reads a row of `SELECT_PULLS`.
pub fn pull_from(row: &Row) -> Result<Pull> {
    let (login, is_bot): (Option<String>, bool) = (row.get(2)?, row.get(3)?);
    let pull = Pull {
        number: row.get(0)?,
        title: row.get(1)?,
        author: login.map(|login| Account { login, is_bot }),
        merged_by: row.get(4)?,
        labels: json_in(row, 5)?,
        milestone: row.get(6)?,
        merge_commit: commit_in(row, 7)?,
        squash_commit: commit_in(row, 8)?,
        base_branch: row.get(9)?,
        head_branch: row.get(10)?,
        ending: row.get(16)?,
        ended_at: row.get(11)?,
        updated_at: row.get(12)?,
        closes: json_in(row, 13)?,
        subjects: json_in(row, 14)?,
        description: row.get(15)?,
    };
    Ok(pull.cleaned())
}

/// Reads a row of `SELECT_ISSUES`.
pub fn issue_from(row: &Row) -> Result<Issue> {
    let is_closed = row.get(2)?;
    let issue = Issue {
        number: row.get(0)?,
        title: row.get(1)?,
        state: if is_closed {
            IssueState::Closed
        } else {
            IssueState::Open
        },
        updated_at: row.get(3)?,
    };
    Ok(issue.cleaned())
}

pub fn find_pull(connection: &Connection, number: u32) -> Result<Option<Pull>> {
    let mut select = connection.prepare_cached(&format!("{SELECT_PULLS} WHERE number = ?"))?;
    select.query_row([number], pull_from).optional()
}

pub fn find_issue(connection: &Connection, number: u32) -> Result<Option<Issue>> {
    let mut select = connection.prepare_cached(&format!("{SELECT_ISSUES} WHERE number = ?"))?;
    select.query_row([number], issue_from).optional()
}

pub fn put_pull(connection: &Connection, pull: &Pull) -> Result<()> {
    let mut replace = connection
        .prepare_cached("REPLACE INTO pulls VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)")?;
    replace.execute(params![
        pull.number,
        pull.title,
        pull.author.as_ref().map(|author| &author.login),
        pull.author.as_ref().is_some_and(|author| author.is_bot),
        pull.merged_by,
        json!(pull.labels).to_string(),
        pull.milestone,
        pull.merge_commit.map(|id| id.to_string()),
        pull.squash_commit.map(|id| id.to_string()),
        pull.base_branch,
        pull.head_branch,
        pull.ended_at,
        pull.updated_at,
        json!(pull.closes).to_string(),
        pull.subjects.as_ref().map(|list| json!(list).to_string()),
        pull.description,
        pull.ending,
    ])?;
    Ok(())
}

pub fn put_issue(connection: &Connection, issue: &Issue) -> Result<()> {
    let mut replace = connection.prepare_cached("REPLACE INTO issues VALUES (?,?,?,?)")?;
    let is_closed = issue.state == IssueState::Closed;
    replace.execute(params![
        issue.number,
        issue.title,
        is_closed,
        issue.updated_at
    ])?;
    Ok(())
}

/// SQL's null reads as JSON's.
pub fn json_in<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    let written = row.get_ref(column)?.as_str_or_null()?;
    serde_json::from_str(written.unwrap_or("null"))
        .map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

pub fn commit_in(row: &Row, column: usize) -> Result<Option<ObjectId>> {
    let Some(hex) = row.get_ref(column)?.as_str_or_null()? else {
        return Ok(None);
    };
    let malformed = || Error::FromSqlConversionFailure(column, Type::Text, "not a hash".into());
    ObjectId::from_hex(hex.as_bytes())
        .map(Some)
        .ok_or_else(malformed)
}
