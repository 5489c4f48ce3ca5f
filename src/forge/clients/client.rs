//! What a sync needs of a forge. Each method is one attempt: what to do about a failure is
//! decided once for all forges, in `forge/fetcher.rs` and `forge/pass.rs`.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::forge::error::SyncError;
use crate::forge::net::{Attempt, Fault, Http};
use crate::forge::records::{List, Number, Permission, Record};
use crate::model::ObjectId;

pub trait Client {
    fn http(&self) -> &Http;

    /// `None` for a list that this forge doesn't have.
    fn listing(&self, list: List) -> Option<Listing>;

    /// `None` means that the repository has turned this list off, or keeps it from this token.
    fn page(&mut self, ask: Ask, attempt: &Attempt) -> Result<Option<Page>, Fault>;

    /// Gets past an item that fails even on a page of its own, with whatever can be had of it.
    /// It fails if the server does, since the item is then not to blame.
    fn step_over(&mut self, ask: Ask, cause: &str, attempt: &Attempt) -> Result<Page, Fault>;

    /// Whatever has this number: nothing, one item, or on GitLab one of each kind.
    fn numbered(&mut self, number: Number, attempt: &Attempt) -> Result<Page, Fault>;

    /// The messages of a PR's last commits, oldest first, for a PR that came without them.
    fn commit_messages(&mut self, number: u32, attempt: &Attempt) -> Result<Vec<String>, Fault>;

    /// The web address of the repository that this one is a fork of.
    fn parent(&mut self, attempt: &Attempt) -> Result<Option<String>, Fault>;
}

/// How a forge serves one of its lists.
#[derive(Clone, Copy)]
pub struct Listing {
    pub largest_page: u32,
    /// Whether the item that changed last comes first.
    pub is_by_change: bool,
    /// Whether it leaves out what changed before `Ask::since`.
    pub obeys_since: bool,
}

/// One page of the items that changed at or after `since`.
#[derive(Clone, Copy)]
pub struct Ask<'a> {
    pub list: List,
    pub since: Option<i64>,
    pub cursor: Option<&'a str>,
    /// The most items that it may hold.
    pub size: u32,
}

#[derive(Default)]
pub struct Page {
    pub items: Vec<Item>,
    /// Where to go on, in a form that only this client reads. It must stay valid for days.
    pub next: Option<String>,
    /// How many items the forge counts in the list, if it says.
    pub total: Option<u64>,
    /// The forge's clock when it answered.
    pub clock: Option<i64>,
    /// What the token would need for the items to have all their parts.
    pub lacks: Vec<Permission>,
}

/// One place in a list. A cause has been through `Http::quote`.
pub enum Item {
    Whole(Record),
    Partial { record: Record, cause: String },
    Unread { number: Option<u32>, cause: String },
}

impl Page {
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.items.iter().filter_map(Item::record)
    }
}

impl Item {
    /// Each item is decoded by itself, so that an odd one costs no other.
    pub fn decode<T: DeserializeOwned>(
        json: &Value,
        into_record: fn(T) -> Record,
        http: &Http,
    ) -> Self {
        let number = json["number"].as_u64().or(json["iid"].as_u64());
        let number = number.and_then(|number| u32::try_from(number).ok());
        // Gitea puts a null, or an issue numbered 0, in place of what it fails to load.
        let Some(number) = number.filter(|&number| number != 0) else {
            return Self::missing();
        };
        match T::deserialize(json) {
            Ok(item) => Self::Whole(into_record(item)),
            Err(error) => Self::Unread {
                number: Some(number),
                cause: http.quote(&error.to_string()),
            },
        }
    }

    pub fn missing() -> Self {
        Self::unnamed("the server sent no data")
    }

    pub fn unnamed(cause: &str) -> Self {
        Self::Unread {
            number: None,
            cause: cause.to_owned(),
        }
    }

    /// The same item, given that something went wrong with it.
    pub fn flawed(self, cause: &str) -> Self {
        let cause = cause.to_owned();
        match self {
            Self::Whole(record) | Self::Partial { record, .. } => Self::Partial { record, cause },
            Self::Unread { number, .. } => Self::Unread { number, cause },
        }
    }

    pub fn number(&self) -> Option<u32> {
        match self {
            Self::Whole(record) | Self::Partial { record, .. } => Some(record.number()),
            Self::Unread { number, .. } => *number,
        }
    }

    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::Whole(record) | Self::Partial { record, .. } => Some(record),
            Self::Unread { .. } => None,
        }
    }

    pub fn into_record(self) -> Option<Record> {
        match self {
            Self::Whole(record) | Self::Partial { record, .. } => Some(record),
            Self::Unread { .. } => None,
        }
    }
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
