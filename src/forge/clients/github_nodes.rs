//! The shape of GitHub's answers to `github.graphql`.

use serde::Deserialize;
use serde_json::Value;

use super::client::{Moment, commit_id};
use crate::forge::records::{Account, ClosingLink, Ending, Issue, IssueState, Pull, Record};

#[derive(Deserialize)]
pub struct Repository {
    pub list: Option<ItemList>,
    #[serde(default)]
    pub item: Value,
    pub parent: Option<Parent>,
}

#[derive(Deserialize)]
pub struct Parent {
    pub url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemList {
    pub total_count: u64,
    pub page_info: PageInfo,
    pub nodes: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "__typename")]
pub enum Node {
    PullRequest(Box<PullNode>),
    Issue(IssueNode),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IssueNode {
    number: u32,
    title: String,
    state: String,
    updated_at: Moment,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullNode {
    number: u32,
    title: String,
    body: String,
    merged: bool,
    merged_at: Option<Moment>,
    closed_at: Option<Moment>,
    updated_at: Moment,
    base_ref_name: String,
    head_ref_name: String,
    repository: RepositoryName,
    author: Option<Actor>,
    merged_by: Option<Actor>,
    merge_commit: Option<MergeCommit>,
    milestone: Option<Milestone>,
    labels: Option<Nodes<Label>>,
    closing_issues_references: Option<Nodes<LinkedIssue>>,
    commits: Option<Nodes<PullCommit>>,
}

#[derive(Deserialize)]
struct Nodes<T> {
    nodes: Option<Vec<Option<T>>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct RepositoryName {
    name_with_owner: String,
}

#[derive(Deserialize)]
struct Actor {
    #[serde(rename = "__typename")]
    kind: String,
    login: String,
}

#[derive(Deserialize)]
struct MergeCommit {
    oid: String,
}

#[derive(Deserialize)]
struct Milestone {
    title: String,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

#[derive(Deserialize)]
struct LinkedIssue {
    number: u32,
    repository: RepositoryName,
}

#[derive(Deserialize)]
struct PullCommit {
    commit: Commit,
}

#[derive(Deserialize)]
struct Commit {
    message: String,
}

impl PageInfo {
    pub fn next(self) -> Result<Option<String>, &'static str> {
        match self.end_cursor {
            _ if !self.has_next_page => Ok(None),
            None => Err("the next page has no cursor"),
            cursor => Ok(cursor),
        }
    }
}

impl Node {
    pub fn into_record(self) -> Record {
        match self {
            Self::PullRequest(pull) if pull.merged || pull.closed_at.is_some() => {
                Record::Pull(Box::new(pull.into_pull()))
            }
            Self::PullRequest(pull) => Record::Open {
                number: pull.number,
                updated_at: pull.updated_at.seconds(),
            },
            Self::Issue(issue) => Record::Issue(Issue {
                number: issue.number,
                title: issue.title,
                state: IssueState::from_word(&issue.state),
                updated_at: issue.updated_at.seconds(),
            }),
        }
    }
}

impl PullNode {
    fn into_pull(self) -> Pull {
        // The PR's own repository has today's name, which the remote may not have.
        let closes = present(self.closing_issues_references).map(|issue| ClosingLink {
            repo: (issue.repository != self.repository).then_some(issue.repository.name_with_owner),
            number: issue.number,
        });
        // Commits that were refused come as nulls, and a part of them would pass for all.
        let commits = self.commits.and_then(|commits| commits.nodes);
        let messages = commits.and_then(|nodes| {
            let message = |node: Option<PullCommit>| Some(node?.commit.message);
            nodes.into_iter().map(message).collect()
        });
        Pull {
            number: self.number,
            title: self.title,
            description: self.body,
            author: self.author.map(|actor| Account {
                is_bot: actor.kind == "Bot",
                login: actor.login,
            }),
            merged_by: self.merged_by.map(|actor| actor.login),
            labels: present(self.labels).map(|label| label.name).collect(),
            milestone: self.milestone.map(|milestone| milestone.title),
            merge_commit: self
                .merge_commit
                .and_then(|commit| commit_id(Some(&commit.oid))),
            squash_commit: None,
            base_branch: self.base_ref_name,
            head_branch: self.head_ref_name,
            ending: match self.merged {
                true => Ending::Merged,
                false => Ending::Closed,
            },
            ended_at: self.merged_at.or(self.closed_at).map(Moment::seconds),
            updated_at: self.updated_at.seconds(),
            closes: closes.collect(),
            subjects: messages,
        }
    }
}

/// The schema lets a connection, its list and each of its nodes be null.
fn present<T>(connection: Option<Nodes<T>>) -> impl Iterator<Item = T> {
    let nodes = connection.and_then(|connection| connection.nodes);
    nodes.unwrap_or_default().into_iter().flatten()
}
