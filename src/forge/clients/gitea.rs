//! Gitea and Forgejo, through version 1 of their REST API.

use std::ops::RangeInclusive;

use percent_encoding::{CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::client::{Ask, Client, Item, Listing, Moment, Page};
use super::client::{commit_id, owner_and_name, written_time};
use super::rest::{Paths, Rest, Window, written_cursor};
use crate::forge::error::SyncError;
use crate::forge::net::{Attempt, Fault, Http, Variables};
use crate::forge::records::{
    Account, Ending, Issue, IssueState, LIST_ITEMS, List, Number, Pull, Record,
};
use crate::forge::site::Site;
use crate::model::Platform;

const API: &str = "/api/v1/repos/";
/// The most that a server allows by default. One that allows less sends less, and doesn't say so.
const LARGEST_PAGE: u32 = 50;
/// The ids of the accounts that stand for a deleted user and for the server's own workflows.
const GHOST_ID: i64 = -1;
const ACTIONS_ID: i64 = -2;

pub struct Gitea {
    rest: Rest,
    /// The server's largest page lies in this range, which narrows as it answers.
    largest_page: RangeInclusive<u64>,
}

/// A place is a count from the top, so the cursor remembers enough to notice that the list has shifted.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Cursor {
    offset: u64,
    /// The length of the list when the page before was read.
    total: Option<u64>,
}

#[derive(Deserialize)]
struct PullJson {
    number: u32,
    title: String,
    body: Option<String>,
    state: String,
    merged: bool,
    user: Option<User>,
    merged_by: Option<User>,
    labels: Option<Vec<Label>>,
    milestone: Option<Milestone>,
    merge_commit_sha: Option<String>,
    base: Option<Branch>,
    head: Option<Branch>,
    merged_at: Option<Moment>,
    closed_at: Option<Moment>,
    updated_at: Moment,
}

#[derive(Deserialize)]
struct IssueJson {
    number: u32,
    title: String,
    state: String,
    updated_at: Moment,
}

#[derive(Deserialize)]
struct User {
    id: i64,
    login: String,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

#[derive(Deserialize)]
struct Milestone {
    title: String,
}

/// Its `ref` turns into `refs/pull/N/head` once the branch is deleted, but `label` keeps the name.
#[derive(Deserialize)]
struct Branch {
    label: String,
}

#[derive(Deserialize)]
struct PullCommit {
    commit: Commit,
}

#[derive(Deserialize)]
struct Commit {
    message: String,
}

impl Gitea {
    pub fn new(site: &Site, variable: Variables) -> Result<Self, SyncError> {
        let path = site.full_path();
        let (sub_path, owner, name) = owner_and_name(&path)?;
        let base = format!("{sub_path}{API}{owner}/{name}");
        let paths = Paths {
            api: API,
            base: utf8_percent_encode(&base, CONTROLS).to_string(),
            others: Vec::new(),
        };
        Ok(Self {
            rest: Rest::new(site, Platform::Gitea, paths, variable)?,
            largest_page: 1..=LARGEST_PAGE.into(),
        })
    }

    /// Takes note of a page that holds `sent` items where `asked` were wanted, and that doesn't end
    /// the list. Says whether that shows the server's limit, rather than a hole.
    fn learns_limit(&mut self, asked: u64, sent: u64) -> bool {
        let is_cut = sent < asked && self.largest_page.contains(&sent);
        let least = sent.max(*self.largest_page.start());
        let most = *self.largest_page.end();
        self.largest_page = least..=if is_cut { sent } else { most };
        is_cut
    }

    fn decode(&self, list: List, json: &serde_json::Value) -> Item {
        match list {
            List::Pulls | List::ClosedPulls => {
                Item::decode(json, PullJson::into_record, &self.rest.http)
            }
            List::Issues => Item::decode(json, IssueJson::into_record, &self.rest.http),
        }
    }
}

impl Client for Gitea {
    fn http(&self) -> &Http {
        &self.rest.http
    }

    /// PRs have no filter by time, nor for merged ones, and issues no choice of order.
    fn listing(&self, list: List) -> Option<Listing> {
        (list != List::ClosedPulls).then_some(Listing {
            largest_page: LARGEST_PAGE,
            is_by_change: list == List::Pulls,
            obeys_since: list == List::Issues,
        })
    }

    fn page(&mut self, ask: Ask, attempt: &Attempt) -> Result<Option<Page>, Fault> {
        let start = match (ask.list, ask.since.map(written_time)) {
            (List::Pulls | List::ClosedPulls, _) => {
                "/pulls?state=closed&sort=recentupdate".to_owned()
            }
            (List::Issues, None) => "/issues?state=all&type=issues".to_owned(),
            (List::Issues, Some(since)) => format!("/issues?state=all&type=issues&since={since}"),
        };
        let mut cursor: Cursor = self.rest.cursor(ask.cursor)?;
        loop {
            let largest = u64::from(ask.size).min(*self.largest_page.end());
            let Window { mut size, page } = Window::at(cursor.offset, largest);
            let tail = format!("{start}&limit={size}&page={page}");
            let Some((sent, reply)) = self.rest.list(&tail, attempt)? else {
                return Ok(None);
            };
            let total = reply.number("x-total-count").or(cursor.total);
            let count = sent.len() as u64;
            if count > size {
                return Err(self.http().unusable("it ignores a page's size").into());
            }
            if cursor.step_back_for(total, largest) {
                continue;
            }
            let left = total.map(|total| total.saturating_sub(cursor.offset));
            if left != Some(count) && self.learns_limit(size, count) {
                size = count;
                // The server counted the pages before this one in its own size too.
                if cursor.offset > 0 {
                    continue;
                }
            }
            let mut items: Vec<_> = sent.iter().map(|it| self.decode(ask.list, it)).collect();
            items.extend((count..size.min(left.unwrap_or(0))).map(|_| Item::missing()));
            let goes_on = match left {
                Some(left) => left > size,
                None => reply.links_onward().unwrap_or(count > 0),
            };
            let offset = cursor.offset.saturating_add(size);
            return Ok(Some(Page {
                items,
                next: goes_on.then(|| written_cursor(&Cursor { offset, total })),
                total,
                clock: reply.clock(),
                lacks: Vec::new(),
            }));
        }
    }

    fn step_over(&mut self, ask: Ask, cause: &str, attempt: &Attempt) -> Result<Page, Fault> {
        let mut cursor: Cursor = self.rest.cursor(ask.cursor)?;
        cursor.offset = cursor.offset.saturating_add(1);
        self.rest.step_over(&cursor, cause, attempt)
    }

    fn numbered(&mut self, number: Number, attempt: &Attempt) -> Result<Page, Fault> {
        let mut page = Page::default();
        // The issues answer for a PR too, so they come last.
        for (list, name) in [(List::Pulls, "pulls"), (List::Issues, "issues")] {
            let tail = format!("/{name}/{}", number.value);
            if let Some((json, _)) = self.rest.get(&tail, attempt)? {
                page.items.push(self.decode(list, &json));
                break;
            }
        }
        Ok(page)
    }

    fn commit_messages(&mut self, number: u32, attempt: &Attempt) -> Result<Vec<String>, Fault> {
        let start = format!("/pulls/{number}/commits?verification=false&files=false");
        let mut newest_first = Vec::new();
        for page in 1.. {
            let tail = format!("{start}&limit={LARGEST_PAGE}&page={page}");
            let Some((commits, reply)) = self.rest.get::<Vec<PullCommit>>(&tail, attempt)? else {
                break;
            };
            let is_empty = commits.is_empty();
            newest_first.extend(commits.into_iter().map(|item| item.commit.message));
            let total = reply.number("x-total-count").unwrap_or(0);
            if is_empty || newest_first.len() as u64 >= total.min(LIST_ITEMS as u64) {
                break;
            }
        }
        newest_first.reverse();
        Ok(newest_first)
    }

    fn parent(&mut self, attempt: &Attempt) -> Result<Option<String>, Fault> {
        self.rest.parent(attempt)
    }
}

impl Cursor {
    /// When items have left the list, unread ones may have moved up into pages already read.
    fn step_back_for(&mut self, total: Option<u64>, page_size: u64) -> bool {
        let both = self.total.zip(total);
        let gone = both.map_or(0, |(before, now)| before.saturating_sub(now));
        if gone == 0 || self.offset == 0 {
            return false;
        }
        self.offset = self.offset.saturating_sub(gone) / page_size * page_size;
        self.total = total;
        true
    }
}

impl PullJson {
    fn into_record(self) -> Record {
        let (number, updated_at) = (self.number, self.updated_at.seconds());
        let ending = match &*self.state {
            _ if self.merged => Ending::Merged,
            "closed" => Ending::Closed,
            _ => return Record::Open { number, updated_at },
        };
        let labels = self.labels.unwrap_or_default();
        let merger = self.merged_by.and_then(User::into_account);
        Record::Pull(Box::new(Pull {
            number,
            title: self.title,
            description: self.body.unwrap_or_default(),
            author: self.user.and_then(User::into_account),
            merged_by: merger.map(|account| account.login),
            labels: labels.into_iter().map(|label| label.name).collect(),
            milestone: self.milestone.map(|milestone| milestone.title),
            merge_commit: commit_id(self.merge_commit_sha.as_deref()),
            squash_commit: None,
            base_branch: self.base.map(|branch| branch.label).unwrap_or_default(),
            head_branch: self.head.map(|branch| branch.label).unwrap_or_default(),
            ending,
            ended_at: self.merged_at.or(self.closed_at).map(Moment::seconds),
            updated_at,
            closes: Vec::new(),
            subjects: None,
        }))
    }
}

impl IssueJson {
    fn into_record(self) -> Record {
        Record::Issue(Issue {
            number: self.number,
            title: self.title,
            state: IssueState::from_word(&self.state),
            updated_at: self.updated_at.seconds(),
        })
    }
}

impl User {
    fn into_account(self) -> Option<Account> {
        (self.id != GHOST_ID).then_some(Account {
            is_bot: self.id == ACTIONS_ID,
            login: self.login,
        })
    }
}
