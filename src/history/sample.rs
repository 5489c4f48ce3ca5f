//! A history made in memory, for tests and fuzzers.

use std::path::Path;

use twox_hash::XxHash3_64;

use super::history::History;
use super::listing::Scope;
use super::tables::{Completeness, Inputs, Tables};
use crate::commits::{self, Commits, SyncedBuilder, SyncedRows};
use crate::config::Project;
use crate::forge::store::StoreFile;
use crate::forge::{Issue, IssueState, Pull, Site};
use crate::model::{Commit, DefaultBranch, ObjectId, Person, Platform, Time, Tip, TipKind};

const HOUR: i64 = 3600;

pub struct Sample {
    /// Who writes the next commits.
    pub author: &'static str,
    /// The author's date of the next commits, if it isn't when they are made.
    pub authored: Option<i64>,
    pub project: Project,
    commits: Vec<(ObjectId, Commit)>,
    head: Option<ObjectId>,
    tips: Vec<Tip>,
}

impl Default for Sample {
    fn default() -> Self {
        Self {
            author: "Ada Quill",
            authored: None,
            project: Self::project(),
            commits: Vec::new(),
            head: None,
            tips: Vec::new(),
        }
    }
}

impl Sample {
    /// A commit on no branch yet, an hour after the last.
    pub fn commit(&mut self, parents: &[ObjectId], message: &str) -> ObjectId {
        let nth = self.commits.len();
        let bytes = XxHash3_64::oneshot(&nth.to_le_bytes())
            .to_le_bytes()
            .repeat(3);
        let id = ObjectId::from_bytes(&bytes[..20]).expect("that is the width of SHA-1");
        let time = Time {
            seconds: 1_700_000_000 + HOUR * nth as i64,
            offset_minutes: 0,
        };
        let commit = Commit {
            parents: parents.to_vec(),
            author: Person {
                name: self.author.to_owned(),
                email: format!("{}@example.invalid", self.author.replace(' ', ".")),
            },
            authored: self
                .authored
                .map_or(time, |seconds| Time { seconds, ..time }),
            committed: time,
            message: message.to_owned(),
            ..Commit::default()
        };
        self.commits.push((id, commit));
        id
    }

    /// A commit on the viewed branch.
    pub fn land(&mut self, message: &str) -> ObjectId {
        let id = self.commit(&Vec::from_iter(self.head), message);
        *self.head.insert(id)
    }

    pub fn merge(&mut self, side: ObjectId, message: &str) -> ObjectId {
        let parents: Vec<_> = self.head.into_iter().chain([side]).collect();
        let id = self.commit(&parents, message);
        *self.head.insert(id)
    }

    /// Tags the viewed branch's newest commit.
    pub fn tag(&mut self, name: &str) {
        self.point(name, TipKind::Tag, self.head.unwrap_or_default());
    }

    pub fn branch(&mut self, name: &str, target: ObjectId) {
        self.point(name, TipKind::Branch, target);
    }

    pub fn point(&mut self, name: &str, kind: TipKind, target: ObjectId) {
        let name = name.to_owned();
        self.tips.push(Tip { name, kind, target });
    }

    pub fn commits(&self) -> Commits {
        commits::from_memory(&self.commits)
    }

    pub fn project() -> Project {
        let mut project = Project::default();
        project.site = Site::from_remote("https://github.com/acme/kite");
        project
    }

    /// A store that doesn't exist.
    pub fn store() -> StoreFile {
        let site = Self::project().site.expect("the remote is GitHub's");
        StoreFile::of(&site, Path::new("nowhere"))
    }

    /// What a sync of these PRs and closed issues would give.
    pub fn synced_rows(platform: Platform, pulls: Vec<Pull>, issues: &[u32]) -> Option<SyncedRows> {
        let mut builder = SyncedBuilder::new(platform);
        pulls.into_iter().for_each(|pull| builder.add_pull(pull));
        for &number in issues {
            builder.add_issue(&Issue {
                number,
                title: format!("Tear {number}"),
                state: IssueState::Closed,
                updated_at: 0,
            });
        }
        builder.finish(Self::store())
    }

    pub fn scope(&self) -> Scope {
        Scope {
            name: "main".to_owned(),
            head: self.head.unwrap_or_default(),
            excluded: Vec::new(),
            all: false,
            chosen: false,
            release: None,
        }
    }

    pub fn history(&self) -> History {
        self.history_of(self.commits())
    }

    /// `commits` are its own, perhaps with synced PRs on top.
    pub fn history_of(&self, commits: Commits) -> History {
        let scope = self.scope();
        let inputs = Inputs {
            head: scope.head,
            tips: &self.tips,
            strays: &[],
            default_branch: &DefaultBranch::default(),
            project: &self.project,
            names: &|commits| commits.people().map(|it| it.name.to_owned()).collect(),
            has_package: &|_, _| false,
            completeness: Completeness::Whole,
        };
        History::new(Tables::derive(commits, &inputs), scope)
    }
}
