//! GitLab, through version 4 of its REST API.

use jiff::SignedDuration;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::{Ask, Client, Item, Listing, Moment, Page, commit_id, written_time};
use super::rest::{Paths, Rest, Window, written_cursor};
use crate::forge::error::SyncError;
use crate::forge::net::{Attempt, Fault, Http, Variables};
use crate::forge::records::{
    Account, Ending, Issue, IssueState, LIST_ITEMS, List, Number, Permission, Pull, Record,
};
use crate::forge::site::Site;
use crate::model::{Platform, Space};

const API: &str = "/api/v4/projects/";
/// The most that GitLab allows.
const LARGEST_PAGE: u32 = 100;
/// The account that gets a deleted user's work. On GitLab.com, a person had the first name.
const GHOSTS: [&str; 2] = ["ghost", "ghost1"];
/// A project's whole path stands in one segment of the address.
const IN_SEGMENT: &AsciiSet = &CONTROLS.add(b'/').add(b'+');

pub struct GitLab {
    rest: Rest,
}

/// A list is walked by time. Page numbers shift as items change, and GitLab refuses high ones.
#[derive(Default, Serialize, Deserialize)]
struct Cursor {
    before: Option<String>,
    /// Above 0 only while whole pages of items share one time, as after an import, or have none.
    offset: u64,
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
    closed_at: Option<Moment>,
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

impl GitLab {
    pub fn new(site: &Site, variable: Variables) -> Result<Self, SyncError> {
        let rest = Rest::new(site, Platform::GitLab, paths(site), variable)?;
        Ok(Self { rest })
    }

    fn decode(&self, list: List, json: &Value) -> Item {
        match list {
            List::Pulls | List::ClosedPulls => {
                Item::decode(json, MergeRequest::into_record, &self.rest.http)
            }
            List::Issues => Item::decode(json, IssueJson::into_record, &self.rest.http),
        }
    }
}

impl Client for GitLab {
    fn http(&self) -> &Http {
        &self.rest.http
    }

    /// Merge requests of every state are one list, since anonymous requests are scarce.
    fn listing(&self, list: List) -> Option<Listing> {
        (list != List::ClosedPulls).then_some(Listing {
            largest_page: LARGEST_PAGE,
            is_by_change: true,
            obeys_since: true,
        })
    }

    fn page(&mut self, ask: Ask, attempt: &Attempt) -> Result<Option<Page>, Fault> {
        let cursor: Cursor = self.rest.cursor(ask.cursor)?;
        let Window { size, page } = Window::at(cursor.offset, ask.size.into());
        let mut tail = format!(
            "/{}?scope=all&state=all&order_by=updated_at&sort=desc&per_page={size}&page={page}",
            name_of(ask.list)
        );
        if let Some(since) = ask.since {
            tail += &format!("&updated_after={}", written_time(since));
        }
        if let Some(before) = &cursor.before {
            tail += &format!("&updated_before={before}");
        }
        let Some((sent, reply)) = self.rest.list(&tail, attempt)? else {
            return Ok(None);
        };
        let goes_on = match reply.header("x-next-page") {
            Some(next) => !next.is_empty(),
            None => reply.links_onward().unwrap_or(sent.len() as u64 >= size),
        };
        // Confidential issues are left out without a word.
        let is_thinned = ask.list == List::Issues && !self.http().has_token();
        Ok(Some(Page {
            items: sent.iter().map(|it| self.decode(ask.list, it)).collect(),
            next: goes_on.then(|| written_cursor(&cursor.after(&sent, size))),
            total: reply.number("x-total"),
            clock: reply.clock(),
            lacks: Vec::from_iter(is_thinned.then_some(Permission::AnyToken)),
        }))
    }

    fn step_over(&mut self, ask: Ask, cause: &str, attempt: &Attempt) -> Result<Page, Fault> {
        let cursor: Cursor = self.rest.cursor(ask.cursor)?;
        self.rest.step_over(&cursor.after(&[], 1), cause, attempt)
    }

    fn numbered(&mut self, number: Number, attempt: &Attempt) -> Result<Page, Fault> {
        let mut page = Page::default();
        for (list, space) in [(List::Pulls, Space::Pull), (List::Issues, Space::Issue)] {
            let tail = format!("/{}/{}", name_of(list), number.value);
            if [space, Space::Either].contains(&number.space)
                && let Some((json, _)) = self.rest.get_if_allowed(&tail, attempt)?
            {
                page.items.push(self.decode(list, &json));
            }
        }
        Ok(page)
    }

    fn commit_messages(&mut self, number: u32, attempt: &Attempt) -> Result<Vec<String>, Fault> {
        let tail = format!("/merge_requests/{number}/commits?per_page={LIST_ITEMS}");
        let newest_first = self.rest.get::<Vec<Commit>>(&tail, attempt)?;
        let commits = newest_first.map(|(commits, _)| commits).unwrap_or_default();
        Ok(commits
            .into_iter()
            .rev()
            .map(|commit| commit.message)
            .collect())
    }

    fn parent(&mut self, attempt: &Attempt) -> Result<Option<String>, Fault> {
        self.rest.parent(attempt)
    }
}

fn name_of(list: List) -> &'static str {
    match list {
        List::Pulls | List::ClosedPulls => "merge_requests",
        List::Issues => "issues",
    }
}

impl Cursor {
    /// The place after a page that was asked for with this size.
    fn after(self, page: &[Value], size: u64) -> Self {
        let time = |item: &Value| Moment::deserialize(&item["updated_at"]).ok();
        // GitLab keeps microseconds but shows milliseconds, so the bound is rounded up.
        let bound = |last: Moment| last.0.checked_add(SignedDuration::from_millis(1)).ok();
        let before = page.iter().rev().find_map(time).and_then(bound);
        match before.map(|before| before.to_string()) {
            before @ Some(_) if before != self.before => Self { before, offset: 0 },
            _ => Self {
                offset: self.offset.saturating_add(size),
                ..self
            },
        }
    }
}

impl MergeRequest {
    fn into_record(self) -> Record {
        let (number, updated_at) = (self.iid, self.updated_at.seconds());
        let squash_commit = commit_id(self.squash_commit_sha.as_deref());
        let made = commit_id(self.merge_commit_sha.as_deref()).or(squash_commit);
        let (ending, merge_commit) = match &*self.state {
            "merged" if made.is_some() => (Ending::Merged, made),
            "merged" => (Ending::FastForwarded, commit_id(self.sha.as_deref())),
            "closed" => (Ending::Closed, None),
            _ => return Record::Open { number, updated_at },
        };
        let merger = self.merge_user.or(self.merged_by);
        Record::Pull(Box::new(Pull {
            number,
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
            number: self.iid,
            title: self.title,
            state: IssueState::from_word(&self.state),
            updated_at: self.updated_at.seconds(),
        })
    }
}

impl User {
    /// GitLab marks its bots only by their names.
    fn into_account(self) -> Option<Account> {
        let login = self.username;
        let words: Vec<_> = login.split('_').collect();
        let is_bot = matches!(
            words[..],
            ["project" | "group", _, "bot", ..] | ["service", "account", ..]
        );
        (!GHOSTS.contains(&&*login)).then_some(Account { login, is_bot })
    }
}

/// The project's likeliest path in the API, and the others. Groups nest, so any leading part of
/// the web address could be the server's sub-path instead.
fn paths(site: &Site) -> Paths {
    let path = site.full_path();
    let base_at = |slash: usize| {
        let project = utf8_percent_encode(&path[slash + 1..], IN_SEGMENT);
        format!("{}{API}{project}", &path[..slash])
    };
    let likeliest = path.len() - site.path.len() - 1;
    let slashes = path.match_indices('/').map(|(at, _)| at);
    let others = slashes.filter(|&at| at != likeliest && path[at + 1..].contains('/'));
    Paths {
        api: API,
        base: base_at(likeliest),
        others: others.map(base_at).collect(),
    }
}
