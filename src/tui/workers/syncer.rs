//! Runs a sync while browsing goes on, and says when there is something new to show.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::latest::spawn;
use crate::forge::{Mode, Progress, Stage, Summary, SyncError, Wait, Watcher};
use crate::git::{Location, Repo};
use crate::load::Selection;
use crate::sync::Target;
use crate::text;
use crate::tui::events::{Event, Events, Notice, SyncNews};

/// The list is refreshed no more often than this, so that rows don't change under the eye.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// Each refresh parses the whole store. Pausing for this share of the time so far keeps their
/// number to about 35 in an hour's sync.
const PAUSE_DIVISOR: u32 = 4;

pub struct Syncer {
    location: Location,
    selection: Selection,
    should_stop: Arc<AtomicBool>,
}

impl Syncer {
    pub fn new(location: Location, selection: Selection) -> Self {
        Self {
            location,
            selection,
            should_stop: Arc::default(),
        }
    }

    /// `first` is a PR to read before the rest. The last sync must have ended.
    pub fn start(&self, events: &Events, first: Option<u32>) {
        self.should_stop.store(false, Ordering::Relaxed);
        let (location, selection) = (self.location.clone(), self.selection.clone());
        let should_stop = Arc::clone(&self.should_stop);
        spawn(events, move |events| {
            let reporter = Reporter::new(events, &should_stop);
            let outcome = sync(location, &selection, first, &reporter);
            events.send(Event::Sync(SyncNews::Ended(notice_of(outcome))));
        });
    }

    pub fn stop(&self) {
        self.should_stop.store(true, Ordering::Relaxed);
    }
}

fn sync(
    location: Location,
    selection: &Selection,
    first: Option<u32>,
    reporter: &Reporter<'_>,
) -> Result<Summary> {
    let data_folder = selection.data_folder.as_deref();
    ensure!(
        data_folder.is_some(),
        "this history can't be synced: it is the sample, or there is no home folder"
    );
    let repo = Repo::open(location)?;
    let target = Target::of(&repo, selection.rev.as_deref(), data_folder)?;
    target.sync(&repo, &Mode::News { first }, reporter)
}

fn notice_of(outcome: Result<Summary>) -> Notice {
    match outcome {
        Ok(Summary { changes, notices }) => {
            let pulls = text::counted(changes.pulls, "PR");
            let issues = text::counted(changes.issues, "issue");
            let done = format!("Synced: {pulls} and {issues} new or changed");
            match &notices[..] {
                [] => Notice::Done(done),
                [only] => Notice::Problem(format!("{done}, but {only}")),
                [first, ..] => Notice::Problem(format!(
                    "{done}, but {first}. `mergelog sync` tells of the rest"
                )),
            }
        }
        Err(error) if matches!(error.downcast_ref(), Some(SyncError::Stopped)) => {
            Notice::Done("Stopped; the next sync carries on from there".to_owned())
        }
        Err(error) => {
            log::warn!("the sync failed: {error:#}");
            Notice::Problem(text::clean_line(&format!("{error:#}")))
        }
    }
}

fn pause_after(elapsed: Duration) -> Duration {
    SHORTEST_PAUSE.max(elapsed / PAUSE_DIVISOR)
}

/// At the pace so far. `None` while the total is unknown.
fn time_left(progress: Progress, elapsed: Duration) -> Option<Duration> {
    let left = progress.total?.checked_sub(progress.count)?;
    let seconds = elapsed.as_secs_f64() * left as f64 / progress.count as f64;
    Duration::try_from_secs_f64(seconds).ok()
}

struct Reporter<'a> {
    events: &'a Events,
    should_stop: &'a AtomicBool,
    started: Instant,
    /// The stage under way, and when the one before it last reported.
    stage: Cell<(Stage, Instant)>,
    last_report: Cell<Instant>,
    next_refresh: Cell<Instant>,
}

impl<'a> Reporter<'a> {
    fn new(events: &'a Events, should_stop: &'a AtomicBool) -> Self {
        let now = Instant::now();
        Self {
            events,
            should_stop,
            started: now,
            stage: Cell::new((Stage::Items, now)),
            last_report: Cell::new(now),
            next_refresh: Cell::new(now),
        }
    }
}

impl Watcher for Reporter<'_> {
    fn progress(&self, progress: Progress) {
        let now = Instant::now();
        let last_report = self.last_report.replace(now);
        if self.stage.get().0 != progress.stage {
            self.stage.set((progress.stage, last_report));
        }
        let left = time_left(progress, now - self.stage.get().1);
        self.events
            .send(Event::Sync(SyncNews::Read(progress, left)));
        if now >= self.next_refresh.get() {
            self.next_refresh.set(now + pause_after(now - self.started));
            self.events.send(Event::Sync(SyncNews::Stored));
        }
    }

    fn waiting(&self, reason: Wait, length: Duration) {
        let news = SyncNews::Waiting(reason, length);
        self.events.send(Event::Sync(news));
    }

    fn should_stop(&self) -> bool {
        self.should_stop.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refreshes_grow_rarer_but_are_never_closer_than_a_second() {
        let pause = |seconds| pause_after(Duration::from_secs(seconds)).as_millis();
        assert_eq!([0, 4, 5, 400].map(pause), [1000, 1000, 1250, 100_000]);
    }

    #[test]
    fn the_time_left_follows_the_pace_and_needs_a_total() {
        let left = |count, total| {
            let stage = Stage::Items;
            let progress = Progress {
                stage,
                count,
                total,
            };
            time_left(progress, Duration::from_secs(10)).map(|left| left.as_secs())
        };
        assert_eq!(left(100, Some(400)), Some(30));
        assert_eq!(
            [left(100, None), left(0, Some(9)), left(9, Some(8))],
            [None; 3]
        );
    }
}
