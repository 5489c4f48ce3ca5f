//! The state of a sync that runs while browsing goes on.

use indicatif::HumanDuration;

use crate::forge::{Stage, Wait};
use crate::text;
use crate::tui::events::{Effect, Notice, Results, SyncNews};

#[derive(Default)]
pub struct Syncing {
    /// What it is doing, in words. `None` when no sync is running.
    pub activity: Option<String>,
}

impl Syncing {
    /// Starts a sync, or stops the one that is running.
    pub fn toggle(&mut self, first: Option<u32>) -> Effect {
        let (activity, effect) = match self.activity {
            None => ("syncing…", Effect::Sync { first }),
            Some(_) => ("stopping…", Effect::StopSync),
        };
        self.activity = Some(activity.to_owned());
        effect
    }

    /// Returns what to do about it, and what to tell.
    pub fn hear(&mut self, news: SyncNews) -> (Option<Effect>, Option<Notice>) {
        let activity = match news {
            SyncNews::Stored => return (Some(Effect::Reload), None),
            SyncNews::Ended(notice) => {
                self.activity = None;
                return (Some(Effect::Reload), Some(notice));
            }
            SyncNews::Waiting(Wait::Retry, _) => "sync: trying again".to_owned(),
            SyncNews::Waiting(Wait::RateLimit, length) => {
                format!("sync: rate limit, {:#}", HumanDuration(length))
            }
            SyncNews::Read(progress, left) => {
                let what = match progress.stage {
                    Stage::Items => "syncing",
                    Stage::ClosedPulls => "syncing closed PRs",
                    Stage::Commits => "syncing rebases",
                };
                let count = |count: u64| text::grouped(count as usize);
                let total = progress.total.map(|total| format!("/{}", count(total)));
                let left = left.map(|left| format!(", {:#} left", HumanDuration(left)));
                let [total, left] = [total, left].map(Option::unwrap_or_default);
                format!("{what} {}{total}{left}", count(progress.count))
            }
        };
        self.activity = Some(activity);
        (None, None)
    }
}

/// The PR that the user is looking at, or else the number that found nothing.
pub fn most_wanted(results: &Results, selected: usize) -> Option<u32> {
    let Some(hit) = results.hits.get(selected) else {
        let number = results.query.number()?;
        return Some(number.number).filter(|_| results.history.home().is_own(&number.repo));
    };
    let entry = results.history.entry(hit.entry);
    entry.number().filter(|_| !entry.is_foreign())
}
