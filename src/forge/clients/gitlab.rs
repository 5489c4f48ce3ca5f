//! GitLab, through version 4 of its REST API.

use jiff::SignedDuration;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::client::{Client, Moment, Page, commit_id, written_time};
use super::rest::Rest;
use crate::forge::error::SyncError;
use crate::forge::net::{Reply, Variables};
use crate::forge::records::{Account, Issue, IssueState, LIST_ITEMS, List, Number, Pull, Record};
use crate::forge::site::Site;
use crate::forge::watcher::Watcher;
use crate::model::{Platform, Space};

/// The most that GitLab allows.
const PAGE_SIZE: usize = 100;
/// A project's whole path stands in one segment of the address.
const IN_SEGMENT: &AsciiSet = &CONTROLS.add(b'/').add(b'+');

pub struct GitLab<'a> {
    rest: Rest<'a>,
}

/// A list is walked by time. Page numbers shift as items change, and GitLab refuses high ones.
#[derive(Serialize, Deserialize)]
struct Cursor {
    before: Option<String>,
    /// Above 1 only while whole pages of items share one time, as after an import.
    page: u32,
}

#[derive(Deserialize)]
struct MergeRequest {
    iid: u32,
    title: String,
    description: Option<String>,
    state: String,
    author: Option<User>,
    merge_user: Option<User>,
    /// What servers before 14.7 have in place of `merge_user`.
    merged_by: Option<User>,
    labels: Option<Vec<String>>,
    milestone: Option<Milestone>,
    merge_commit_sha: Option<String>,
    squash_commit_sha: Option<String>,
    sha: Option<String>,
    target_branch: String,
    source_branch: String,
    merged_at: Option<Moment>,
    updated_at: Moment,
}

#[derive(Deserialize)]
struct IssueJson {
    iid: u32,
    title: String,
    state: String,
    updated_at: Moment,
}

#[derive(Deserialize)]
struct User {
    username: String,
}

#[derive(Deserialize)]
struct Milestone {
    title: String,
}

#[derive(Deserialize)]
struct Commit {
    message: String,
}

/// A merge request or an issue, as GitLab sends it.
trait Item: DeserializeOwned {
    fn updated_at(&self) -> Moment;
    fn into_record(self) -> Record;
}

impl<'a> GitLab<'a> {
    pub fn new(
        site: &Site,
        variable: Variables,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, SyncError> {
        let rest = Rest::new(site, Platform::GitLab, bases(site), variable, watcher)?;
        Ok(Self { rest })
    }

    /// GitLab forbids the lists that a project has turned off, where Gitea doesn't find them.
    fn get<T: DeserializeOwned>(&mut self, tail: &str) -> Result<Option<(T, Reply)>, SyncError> {
        match self.rest.get(tail) {
            Err(error @ SyncError::Refused { .. }) if self.rest.is_confirmed() => {
                log::warn!("{error}");
                Ok(None)
            }
            answer => answer,
        }
    }

    fn list<T: Item>(
        &mut self,
        start: &str,
        since: Option<i64>,
        cursor: Cursor,
    ) -> Result<Option<Page>, SyncError> {
        let page = cursor.page;
        let mut tail =
            format!("{start}&order_by=updated_at&sort=desc&per_page={PAGE_SIZE}&page={page}");
        if let Some(since) = since {
            tail += &format!("&updated_after={}", written_time(since));
        }
        if let Some(before) = &cursor.before {
            tail += &format!("&updated_before={before}");
        }
        let Some((items, reply)) = self.get::<Vec<T>>(&tail)? else {
            return Ok(None);
        };
        let goes_on = match reply.header("x-next-page") {
            Some(next) => !next.is_empty(),
            None => reply.links_onward().unwrap_or(items.len() >= PAGE_SIZE),
        };
        let last = items.last().filter(|_| goes_on);
        let next = last.map(|last| cursor.after(last.updated_at()));
        Ok(Some(Page {
            records: items.into_iter().map(T::into_record).collect(),
            next: next.map(|next| serde_json::json!(next).to_string()),
            total: reply.number("x-total"),
            clock: reply.clock(),
        }))
    }

    fn one<T: Item>(&mut self, tail: &str) -> Result<Option<Record>, SyncError> {
        Ok(self.get::<T>(tail)?.map(|(item, _)| item.into_record()))
    }
}

impl Client for GitLab<'_> {
    fn page(
        &mut self,
        list: List,
        since: Option<i64>,
        cursor: Option<&str>,
    ) -> Result<Option<Page>, SyncError> {
        let cursor = match cursor {
            Some(saved) => serde_json::from_str(saved)
                .map_err(|_| self.rest.http.unusable("the saved place is not GitLab's"))?,
            None => Cursor {
                before: None,
                page: 1,
            },
        };
        match list {
            List::Pulls => {
                self.list::<MergeRequest>("/merge_requests?scope=all&state=merged", since, cursor)
            }
            List::Issues => self.list::<IssueJson>("/issues?scope=all&state=all", since, cursor),
        }
    }

    fn numbered(&mut self, number: Number) -> Result<Vec<Record>, SyncError> {
        let mut found = Vec::new();
        if number.space != Space::Issue {
            found.extend(self.one::<MergeRequest>(&format!("/merge_requests/{}", number.value))?);
        }
        if number.space != Space::Pull {
            found.extend(self.one::<IssueJson>(&format!("/issues/{}", number.value))?);
        }
        Ok(found)
    }

    fn commit_messages(&mut self, number: u32) -> Result<Vec<String>, SyncError> {
        let tail = format!("/merge_requests/{number}/commits?per_page={LIST_ITEMS}");
        let newest_first = self.rest.get::<Vec<Commit>>(&tail)?;
        let commits = newest_first.map(|(commits, _)| commits).unwrap_or_default();
        Ok(commits
            .into_iter()
            .rev()
            .map(|commit| commit.message)
            .collect())
    }
}

impl Cursor {
    fn after(&self, last: Moment) -> Self {
        // GitLab keeps microseconds but shows milliseconds, so the bound is rounded up.
        let bound = last.0.checked_add(SignedDuration::from_millis(1));
        let before = Some(bound.unwrap_or(last.0).to_string());
        let page = if before == self.before {
            self.page + 1
        } else {
            1
        };
        Self { before, page }
    }
}

impl Item for MergeRequest {
    fn updated_at(&self) -> Moment {
        self.updated_at
    }

    fn into_record(self) -> Record {
        let updated_at = self.updated_at.seconds();
        if self.state != "merged" {
            return Record::Unmerged { updated_at };
        }
        let squash_commit = commit_id(self.squash_commit_sha.as_deref());
        // A fast-forward makes no commit, so what landed is the branch's own tip.
        let merge_commit = commit_id(self.merge_commit_sha.as_deref())
            .or(squash_commit)
            .or(commit_id(self.sha.as_deref()));
        let merger = self.merge_user.or(self.merged_by);
        Record::Pull(Box::new(Pull {
            number: self.iid,
            title: self.title,
            description: self.description.unwrap_or_default(),
            author: self.author.and_then(User::into_account),
            merged_by: merger.and_then(User::into_account).map(|user| user.login),
            labels: self.labels.unwrap_or_default(),
            milestone: self.milestone.map(|milestone| milestone.title),
            merge_commit,
            squash_commit,
            base_branch: self.target_branch,
            head_branch: self.source_branch,
            merged_at: self.merged_at.map(Moment::seconds),
            updated_at,
            closes: Vec::new(),
            subjects: None,
        }))
    }
}

impl Item for IssueJson {
    fn updated_at(&self) -> Moment {
        self.updated_at
    }

    fn into_record(self) -> Record {
        Record::Issue(Issue {
            number: self.iid,
            title: self.title,
            state: IssueState::from_word(&self.state),
            updated_at: self.updated_at.seconds(),
        })
    }
}

impl User {
    /// GitLab gives a deleted user's work to `ghost`, and marks its bots only by their names.
    fn into_account(self) -> Option<Account> {
        let login = self.username;
        let words: Vec<_> = login.split('_').collect();
        let is_bot = matches!(
            words[..],
            ["project" | "group", _, "bot", ..] | ["service", "account", ..]
        );
        (login != "ghost").then_some(Account { login, is_bot })
    }
}

/// The project's likeliest path in the API, and the others. Groups nest, so any leading part of
/// the web address could be the server's sub-path instead.
fn bases(site: &Site) -> (String, Vec<String>) {
    let path = site.full_path();
    let base_at = |slash: usize| {
        let project = utf8_percent_encode(&path[slash + 1..], IN_SEGMENT);
        format!("{}/api/v4/projects/{project}", &path[..slash])
    };
    let likeliest = path.len() - site.path.len() - 1;
    let slashes = path.match_indices('/').map(|(at, _)| at);
    let others = slashes.filter(|&at| at != likeliest && path[at + 1..].contains('/'));
    (base_at(likeliest), others.map(base_at).collect())
}
