//! One sync, from finding the token to the last stored page.

use super::clients::{self, Item};
use super::error::SyncError;
use super::fetcher::Fetcher;
use super::net::{self, Variables};
use super::notice::{Notice, Subject};
use super::pass::Pass;
use super::records::{Landing, List, Number, Permission, Record};
use super::site::Site;
use super::store::{Changes, StoreFile, Writer};
use super::watcher::{Progress, Stage, Watcher};
use crate::model::{Platform, Space};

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
    /// GitLab and Gitea take a request for each PR's commits, so they are asked only where this holds.
    pub may_be_rebased: &'a dyn Fn(Landing) -> bool,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub changes: Changes,
    pub notices: Vec<Notice>,
}

impl Summary {
    /// Whether PRs or issues are missing that the token may read.
    pub fn has_losses(&self) -> bool {
        self.notices.iter().any(Notice::is_loss)
    }
}

impl Job<'_> {
    /// Blocks until it is done. After an error, all that was read stays in the store.
    pub fn run(&self, mode: &Mode) -> Result<Summary, SyncError> {
        self.run_with(mode, &net::process_variable)
    }

    pub(super) fn run_with(&self, mode: &Mode, variable: Variables) -> Result<Summary, SyncError> {
        let client = clients::connect(self.site, self.platform, variable)?;
        let mut run = Run {
            job: self,
            fetcher: Fetcher::new(client, self.watcher),
            store: Writer::open(self.store)?,
            lacks: Vec::new(),
            summary: Summary::default(),
        };
        match mode {
            Mode::News { first } => {
                if let Some(value) = *first {
                    // The number may be a fork's, so finding nothing is no error. The lists tell
                    // what the token lacks.
                    let space = Space::Pull;
                    match run.read_numbers(&[Number { space, value }]) {
                        Ok(_) | Err(SyncError::Refused { .. }) => {}
                        Err(error) => return Err(error),
                    }
                }
                run.read_everything()?;
            }
            Mode::Full => {
                run.store.forget_coverage()?;
                run.read_everything()?;
            }
            Mode::Numbers(numbers) => {
                let numbers = run.read_numbers(numbers)?;
                if !numbers.is_empty() {
                    let path = self.site.path.clone();
                    return Err(SyncError::NoSuchNumbers { path, numbers });
                }
            }
        }
        let lacks = (run.lacks.iter()).map(|&permission| Notice::Lacks(permission, self.platform));
        run.summary.notices.splice(..0, lacks);
        Ok(run.summary)
    }
}

struct Run<'a> {
    job: &'a Job<'a>,
    fetcher: Fetcher<'a>,
    store: Writer,
    /// What the token has been found to lack.
    lacks: Vec<Permission>,
    summary: Summary,
}

impl Run<'_> {
    fn read_everything(&mut self) -> Result<(), SyncError> {
        let passes = self.read_lists(&[List::Pulls, List::Issues], Stage::Items)?;
        if passes.iter().all(Pass::is_withheld) {
            return Err(self.fetcher.refusal_of_everything());
        }
        // In most projects few of these ever landed, so they come last.
        self.read_lists(&[List::ClosedPulls], Stage::ClosedPulls)?;
        let is_stuck = |notice: &Notice| matches!(notice, Notice::Stuck(_));
        if !self.summary.notices.iter().any(is_stuck) {
            self.store.note_finished_sync()?;
        }
        if !self.store.has_merged_pulls()? {
            let parent = self.fetcher.parent();
            self.tell(parent.and_then(|parent| Notice::of_fork(self.job.site, &parent)));
        }
        self.read_commits(|_| true)
    }

    fn read_lists(&mut self, lists: &[List], stage: Stage) -> Result<Vec<Pass>, SyncError> {
        let mut passes = Vec::new();
        for &list in lists {
            if let Some(listing) = self.fetcher.listing(list) {
                let mut pass = Pass::new(list, listing, self.store.coverage(list)?);
                pass.note_lacks(&self.lacks, &mut self.store)?;
                passes.push(pass);
            }
        }
        let count = self.take_turns(&mut passes, stage, 0)?;
        // Only now is it known what this token may read that an earlier one couldn't.
        for pass in &mut passes {
            pass.catch_up(&self.lacks);
        }
        self.take_turns(&mut passes, stage, count)?;
        Ok(passes)
    }

    /// Takes the lists in turns, so that the newest of both come first. Adds their items to `count`.
    fn take_turns(
        &mut self,
        passes: &mut [Pass],
        stage: Stage,
        mut count: u64,
    ) -> Result<u64, SyncError> {
        while !passes.iter().all(Pass::is_done) {
            for turn in 0..passes.len() {
                let Some(step) = passes[turn].step(&mut self.fetcher, &mut self.store)? else {
                    continue;
                };
                for pass in passes.iter_mut() {
                    pass.note_lacks(&step.lacks, &mut self.store)?;
                }
                count += step.items;
                self.summary.changes += step.changes;
                self.note_lacks(step.lacks);
                self.tell(step.notices);
                let total = passes.iter().try_fold(count, |sum, pass| {
                    Some(sum.saturating_add(pass.items_left()?))
                });
                self.report(stage, count, total);
            }
        }
        Ok(count)
    }

    /// Gives the numbers that nothing has.
    fn read_numbers(&mut self, numbers: &[Number]) -> Result<Vec<u32>, SyncError> {
        let mut missing = Vec::new();
        for (count, &number) in (1..).zip(numbers) {
            let found = (self.fetcher).one(|client, attempt| client.numbered(number, attempt))?;
            let items = match found {
                Ok(page) => {
                    self.note_lacks(page.lacks);
                    page.items
                }
                Err(cause) => vec![Item::unnamed(&cause)],
            };
            if items.is_empty() {
                missing.push(number.value);
            }
            for item in &items {
                self.tell(match item {
                    Item::Whole(Record::Open { number, .. }) => Some(Notice::StillOpen(*number)),
                    _ => Notice::of_item(item, Subject::Asked(number.value)),
                });
            }
            let records = items.into_iter().filter_map(Item::into_record);
            self.summary.changes += self.store.save(records.collect())?;
            self.report(Stage::Items, count, Some(numbers.len() as u64));
        }
        self.read_commits(|pull| numbers.iter().any(|number| number.value == pull))?;
        Ok(missing)
    }

    /// It looks at every stored PR each time, because the clone may have fetched its commit since.
    fn read_commits(&mut self, is_chosen: impl Fn(u32) -> bool) -> Result<(), SyncError> {
        if self.lacks.contains(&Permission::Contents) {
            return Ok(());
        }
        let mut wanted = self.store.pulls_without_subjects()?;
        wanted.retain(|&pull| is_chosen(pull.number) && (self.job.may_be_rebased)(pull));
        for (count, &Landing { number, .. }) in (1..).zip(&wanted) {
            match (self.fetcher).one(|client, attempt| client.commit_messages(number, attempt)) {
                Ok(Ok(messages)) => self.store.save_subjects(number, messages)?,
                Ok(Err(cause)) => {
                    let subject = Subject::Listed(List::Pulls, number);
                    self.tell([Notice::Partial { subject, cause }]);
                }
                Err(SyncError::Refused { .. }) => {
                    self.note_lacks([Permission::Contents]);
                    break;
                }
                Err(error) => return Err(error),
            }
            self.report(Stage::Commits, count, Some(wanted.len() as u64));
        }
        Ok(())
    }

    fn note_lacks(&mut self, lacks: impl IntoIterator<Item = Permission>) {
        for permission in lacks {
            if !self.lacks.contains(&permission) {
                self.lacks.push(permission);
            }
        }
    }

    /// Pages can overlap, so an item may be met twice.
    fn tell(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            if !self.summary.notices.contains(&notice) {
                log::warn!("{notice}");
                self.summary.notices.push(notice);
            }
        }
    }

    fn report(&self, stage: Stage, count: u64, total: Option<u64>) {
        self.job.watcher.progress(Progress {
            stage,
            count,
            total,
        });
    }
}
