//! One sync, from finding the token to the last stored page.

use std::fmt;

use super::clients::{self, Client};
use super::error::SyncError;
use super::net::{self, Variables};
use super::pass::{Pass, Step};
use super::records::{List, Number, Record};
use super::site::Site;
use super::store::{Changes, Coverage, StoreFile, Writer};
use super::watcher::{Progress, Stage, Watcher};
use crate::model::{ObjectId, Platform, Space};

/// One PR's commits may be unreadable for good. This many in a row mean that the server is down.
const FAILURES_IN_A_ROW: usize = 3;

pub enum Mode {
    /// What changed since the last sync, and what that one left unread. `first` is a PR to read before the rest.
    News { first: Option<u32> },
    /// Everything again.
    Full,
    /// These alone.
    Numbers(Vec<Number>),
}

pub struct Job<'a> {
    pub site: &'a Site,
    pub platform: Platform,
    pub store: &'a StoreFile,
    pub watcher: &'a dyn Watcher,
    /// Whether the PR with this number, which landed as this commit, may have been rebased.
    /// GitLab and Gitea take a request for each PR's commits, so they are asked only about those.
    pub may_be_rebased: &'a dyn Fn(u32, ObjectId) -> bool,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub changes: Changes,
    pub notices: Vec<Notice>,
}

/// Something that was not read, though the sync went on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    TurnedOff(List),
    NotMerged(u32),
    CommitsUnread(u32),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const HIDDEN: &str = "turned off, or need a token that may read them";
        match self {
            Self::TurnedOff(List::Pulls) => write!(f, "the repository's PRs are {HIDDEN}"),
            Self::TurnedOff(List::Issues) => write!(f, "the repository's issues are {HIDDEN}"),
            Self::NotMerged(number) => write!(f, "PR {number} is not merged, so it is not kept"),
            Self::CommitsUnread(number) => write!(
                f,
                "the server failed to list the commits of PR {number}; the next sync asks again"
            ),
        }
    }
}

impl Job<'_> {
    /// Blocks until it is done. After an error, all that was read stays in the store.
    pub fn run(&self, mode: &Mode) -> Result<Summary, SyncError> {
        self.run_with(mode, &net::process_variable)
    }

    pub(super) fn run_with(&self, mode: &Mode, variable: Variables) -> Result<Summary, SyncError> {
        let mut run = Run {
            job: self,
            client: clients::connect(self.site, self.platform, variable, self.watcher)?,
            store: Writer::open(self.store)?,
            summary: Summary::default(),
        };
        match mode {
            Mode::News { first } => {
                if let Some(value) = *first {
                    // The number may be a fork's, so finding nothing is no error.
                    let space = Space::Pull;
                    run.read_numbers(&[Number { space, value }])?;
                }
                let pulls = run.store.coverage(List::Pulls)?;
                let issues = run.store.coverage(List::Issues)?;
                run.read_lists(pulls, issues)?;
            }
            Mode::Full => run.read_lists(Coverage::default(), Coverage::default())?,
            Mode::Numbers(numbers) => {
                let numbers = run.read_numbers(numbers)?;
                if !numbers.is_empty() {
                    let path = self.site.path.clone();
                    return Err(SyncError::NoSuchNumbers { path, numbers });
                }
            }
        }
        Ok(run.summary)
    }
}

struct Run<'a> {
    job: &'a Job<'a>,
    client: Box<dyn Client + 'a>,
    store: Writer,
    summary: Summary,
}

impl Run<'_> {
    /// Takes the lists in turns, so that the newest of both come first.
    fn read_lists(&mut self, pulls: Coverage, issues: Coverage) -> Result<(), SyncError> {
        let mut passes = [
            Pass::new(List::Pulls, pulls),
            Pass::new(List::Issues, issues),
        ];
        let mut count = 0;
        while !passes.iter().all(Pass::is_done) {
            for turn in 0..passes.len() {
                let pass = &mut passes[turn];
                match pass.step(&mut *self.client, &mut self.store, self.job.site.host())? {
                    Some(Step::Read { items, changes }) => {
                        count += items;
                        self.summary.changes += changes;
                    }
                    Some(Step::TurnedOff) => {
                        self.summary.notices.push(Notice::TurnedOff(pass.list))
                    }
                    None => continue,
                }
                let total = passes.iter().try_fold(count, |sum, pass| {
                    Some(sum.saturating_add(pass.items_left()?))
                });
                self.report(Stage::Items, count, total);
            }
        }
        self.store.note_finished_sync()?;
        self.read_commits(|_| true)
    }

    /// Gives the numbers that nothing has.
    fn read_numbers(&mut self, numbers: &[Number]) -> Result<Vec<u32>, SyncError> {
        let mut missing = Vec::new();
        for (count, &number) in (1..).zip(numbers) {
            let records = self.client.numbered(number)?;
            if records.is_empty() {
                missing.push(number.value);
            }
            let is_unmerged = |record: &Record| matches!(record, Record::Unmerged { .. });
            if records.iter().any(is_unmerged) {
                self.summary.notices.push(Notice::NotMerged(number.value));
            }
            self.summary.changes += self.store.save(records)?;
            self.report(Stage::Items, count, Some(numbers.len() as u64));
        }
        self.read_commits(|pull| numbers.iter().any(|number| number.value == pull))?;
        Ok(missing)
    }

    /// It looks at every stored PR each time, because the clone may have fetched its commit since.
    fn read_commits(&mut self, is_chosen: impl Fn(u32) -> bool) -> Result<(), SyncError> {
        let mut wanted = self.store.pulls_without_subjects()?;
        wanted.retain(|&(number, commit)| {
            is_chosen(number) && (self.job.may_be_rebased)(number, commit)
        });
        let mut failures = 0;
        for (count, &(number, _)) in (1..).zip(&wanted) {
            match self.client.commit_messages(number) {
                Ok(messages) => {
                    failures = 0;
                    self.store.save_subjects(number, messages)?;
                }
                Err(error @ SyncError::Failing { .. }) if failures + 1 < FAILURES_IN_A_ROW => {
                    log::warn!("skipping the commits of PR {number}: {error}");
                    failures += 1;
                    self.summary.notices.push(Notice::CommitsUnread(number));
                }
                Err(error) => return Err(error),
            }
            self.report(Stage::Commits, count, Some(wanted.len() as u64));
        }
        Ok(())
    }

    fn report(&self, stage: Stage, count: u64, total: Option<u64>) {
        self.job.watcher.progress(Progress {
            stage,
            count,
            total,
        });
    }
}
