//! Gitea and Forgejo, through version 1 of their REST API.

use percent_encoding::{CONTROLS, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::client::{
    Client, Moment, Page, commit_id, owner_and_name, reaches_before, written_time,
};
use super::rest::Rest;
use crate::forge::error::SyncError;
use crate::forge::net::Variables;
use crate::forge::records::{Account, Issue, IssueState, LIST_ITEMS, List, Number, Pull, Record};
use crate::forge::site::Site;
use crate::forge::watcher::Watcher;
use crate::model::Platform;

/// The most that a server allows by default. One that allows less sends less, and doesn't say so.
const PAGE_SIZE: usize = 50;
/// The ids of the accounts that stand for a deleted user and for the server's own workflows.
const GHOST_ID: i64 = -1;
const ACTIONS_ID: i64 = -2;

pub struct Gitea<'a> {
    rest: Rest<'a>,
}

/// Pages are positions, so the cursor remembers enough to notice that they have shifted.
#[derive(Serialize, Deserialize)]
struct Cursor {
    page: u64,
    /// The length of the list, and of a full page, when the page before was read.
    total: Option<u64>,
    page_size: u64,
}

#[derive(Deserialize)]
struct PullJson {
    number: u32,
    title: String,
    body: Option<String>,
    merged: bool,
    user: Option<User>,
    merged_by: Option<User>,
    labels: Option<Vec<Label>>,
    milestone: Option<Milestone>,
    merge_commit_sha: Option<String>,
    base: Option<Branch>,
    head: Option<Branch>,
    merged_at: Option<Moment>,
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

impl<'a> Gitea<'a> {
    pub fn new(
        site: &Site,
        variable: Variables,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, SyncError> {
        let path = site.full_path();
        let (sub_path, owner, name) = owner_and_name(&path)?;
        let base = format!("{sub_path}/api/v1/repos/{owner}/{name}");
        let bases = (utf8_percent_encode(&base, CONTROLS).to_string(), Vec::new());
        let rest = Rest::new(site, Platform::Gitea, bases, variable, watcher)?;
        Ok(Self { rest })
    }

    fn list<T: DeserializeOwned>(
        &mut self,
        start: &str,
        mut cursor: Cursor,
        into_record: fn(T) -> Record,
    ) -> Result<Option<Page>, SyncError> {
        loop {
            let tail = format!("{start}&limit={PAGE_SIZE}&page={}", cursor.page);
            // Gitea puts a null in place of a PR that it fails to load.
            let Some((items, reply)) = self.rest.get::<Vec<Option<T>>>(&tail)? else {
                return Ok(None);
            };
            let total = reply.number("x-total-count");
            if cursor.step_back_for(total) {
                continue;
            }
            let page_size = cursor.page_size.max(items.len() as u64);
            let is_short_of_total = total.is_none_or(|total| cursor.page * page_size < total);
            let goes_on = !items.is_empty() && reply.links_onward().unwrap_or(is_short_of_total);
            let next = Cursor {
                page: cursor.page + 1,
                total,
                page_size,
            };
            if items.iter().any(Option::is_none) {
                log::warn!("the server could not load an item of {tail}");
            }
            return Ok(Some(Page {
                records: items.into_iter().flatten().map(into_record).collect(),
                next: goes_on.then(|| serde_json::json!(next).to_string()),
                total,
                clock: reply.clock(),
            }));
        }
    }
}

impl Client for Gitea<'_> {
    fn page(
        &mut self,
        list: List,
        since: Option<i64>,
        cursor: Option<&str>,
    ) -> Result<Option<Page>, SyncError> {
        let cursor = match cursor {
            Some(saved) => serde_json::from_str(saved)
                .map_err(|_| self.rest.http.unusable("the saved place is not Gitea's"))?,
            None => Cursor {
                page: 1,
                total: None,
                page_size: 0,
            },
        };
        if list == List::Issues {
            let mut start = "/issues?state=all&type=issues".to_owned();
            if let Some(since) = since {
                start += &format!("&since={}", written_time(since));
            }
            return self.list(&start, cursor, IssueJson::into_record);
        }
        // PRs have no filter by time, and none for merged ones.
        let start = "/pulls?state=closed&sort=recentupdate";
        let page = self.list(start, cursor, PullJson::into_record)?;
        Ok(page.map(|page| Page {
            next: page.next.filter(|_| !reaches_before(&page.records, since)),
            total: page.total.filter(|_| since.is_none()),
            ..page
        }))
    }

    fn numbered(&mut self, number: Number) -> Result<Vec<Record>, SyncError> {
        let number = number.value;
        if let Some((pull, _)) = self.rest.get::<PullJson>(&format!("/pulls/{number}"))? {
            return Ok(vec![pull.into_record()]);
        }
        let issue = self.rest.get::<IssueJson>(&format!("/issues/{number}"))?;
        Ok(Vec::from_iter(issue.map(|(issue, _)| issue.into_record())))
    }

    fn commit_messages(&mut self, number: u32) -> Result<Vec<String>, SyncError> {
        let start = format!("/pulls/{number}/commits?verification=false&files=false");
        let mut newest_first = Vec::new();
        for page in 1.. {
            let tail = format!("{start}&limit={PAGE_SIZE}&page={page}");
            let Some((commits, reply)) = self.rest.get::<Vec<PullCommit>>(&tail)? else {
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
}

impl Cursor {
    /// When items have left the list, unread ones may have moved up into pages already read.
    fn step_back_for(&mut self, total: Option<u64>) -> bool {
        let both = self.total.zip(total);
        let gone = both.map_or(0, |(before, now)| before.saturating_sub(now));
        if gone == 0 || self.page <= 1 {
            return false;
        }
        let pages = gone.div_ceil(self.page_size.max(1));
        self.page = self.page.saturating_sub(pages).max(1);
        self.total = total;
        true
    }
}

impl PullJson {
    fn into_record(self) -> Record {
        let updated_at = self.updated_at.seconds();
        if !self.merged {
            return Record::Unmerged { updated_at };
        }
        let labels = self.labels.unwrap_or_default();
        let merger = self.merged_by.and_then(User::into_account);
        Record::Pull(Box::new(Pull {
            number: self.number,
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
            merged_at: self.merged_at.map(Moment::seconds),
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
