//! What a sync needs of a forge.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};

use crate::forge::error::SyncError;
use crate::forge::records::{List, Number, Record};
use crate::model::ObjectId;

pub trait Client {
    /// One page of the items that changed at or after `since`, newest first. It may hold older
    /// ones too. `None` means that the repository has turned this list off.
    fn page(
        &mut self,
        list: List,
        since: Option<i64>,
        cursor: Option<&str>,
    ) -> Result<Option<Page>, SyncError>;

    /// Whatever has this number: nothing, one item, or on GitLab one of each kind.
    fn numbered(&mut self, number: Number) -> Result<Vec<Record>, SyncError>;

    /// The messages of a PR's last commits, oldest first, for a PR that came without them.
    fn commit_messages(&mut self, number: u32) -> Result<Vec<String>, SyncError>;
}

pub struct Page {
    pub records: Vec<Record>,
    /// Where to go on, in a form that only this client reads. It must stay valid for days.
    pub next: Option<String>,
    /// On a first page: how many items this page and the later ones hold, if that is known.
    pub total: Option<u64>,
    /// The forge's clock when it answered.
    pub clock: Option<i64>,
}

/// A time in the forges' JSON.
#[derive(Clone, Copy)]
pub struct Moment(pub Timestamp);

impl Moment {
    pub fn seconds(self) -> i64 {
        self.0.as_second()
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = String::deserialize(deserializer)?;
        written.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// A time as the forges take it. It is in UTC, so it has no `+` to escape in an address.
pub fn written_time(seconds: i64) -> String {
    Timestamp::from_second(seconds)
        .unwrap_or_default()
        .to_string()
}

pub fn commit_id(hex: Option<&str>) -> Option<ObjectId> {
    ObjectId::from_hex(hex?.as_bytes())
}

/// For a list without a filter by time, which is read until it reaches older items.
pub fn reaches_before(records: &[Record], since: Option<i64>) -> bool {
    let last = records.last().zip(since);
    last.is_some_and(|(record, since)| record.updated_at() < since)
}

/// Splits a repository's path into the server's sub-path, the owner and the name.
pub fn owner_and_name(path: &str) -> Result<(&str, &str, &str), SyncError> {
    let mut from_end = path.rsplitn(3, '/');
    match (from_end.next(), from_end.next(), from_end.next()) {
        (Some(name), Some(owner), Some(sub_path)) => Ok((sub_path, owner, name)),
        _ => Err(SyncError::NoRepositoryName(
            path.trim_start_matches('/').to_owned(),
        )),
    }
}
