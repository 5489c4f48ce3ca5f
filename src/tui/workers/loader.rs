//! Loads the history, publishing what there is along the way, and again on request.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::git::Repo;
use crate::load::{self, CacheUse, Plan, Progress, Selection};
use crate::storage::catch_damage;
use crate::text;
use crate::tui::events::{Event, Events};

/// Partial histories come no more often than this, which is about as fast as a count can be read.
const INTERVAL: Duration = Duration::from_millis(80);
/// After making one, the load runs this many times as long undisturbed.
const REST_FACTOR: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Load {
    First,
    Again,
    AfterDamage,
}

pub struct Loader {
    pub plan: Plan,
    pub selection: Selection,
    pub cache: CacheUse,
}

impl Loader {
    pub fn run(&self, repo: &Repo, load: Load, events: &Events) {
        let outcome = catch_damage(|| self.try_run(repo, load, events)).unwrap_or_else(|damage| {
            log::warn!("cache miss: it is damaged, so the load starts over: {damage}");
            self.try_run(repo, Load::AfterDamage, events)
        });
        if let Err(error) = outcome {
            events.send(Event::LoadFailed(text::clean_line(&format!("{error:#}"))));
        }
    }

    fn try_run(&self, repo: &Repo, load: Load, events: &Events) -> Result<()> {
        let cache = match load {
            Load::AfterDamage => self.cache.rebuilding(),
            Load::First | Load::Again => self.cache.clone(),
        };
        let mut due = Instant::now();
        // On a reload, the old history stays on the screen until the new one is whole.
        let mut watch = |progress: Progress<'_>| {
            if load != Load::Again && Instant::now() >= due {
                due = publish(&progress, events);
            }
        };
        let loaded = if load == Load::First {
            load::run(repo, &self.plan, &cache, &mut watch)?
        } else {
            // It is opened anew, since a fetch may have moved the shallow boundary or added replace refs.
            let repo = Repo::open(repo.location().clone())?;
            load::run(
                &repo,
                &Plan::new(&repo, &self.selection)?,
                &cache,
                &mut watch,
            )?
        };
        events.send(Event::Loaded(Arc::clone(&loaded.history)));
        loaded.save(load::When::Now);
        Ok(())
    }
}

/// Returns when the next look is due.
fn publish(progress: &Progress<'_>, events: &Events) -> Instant {
    let started = Instant::now();
    events.send(Event::Progress {
        commits_read: progress.commits_read,
    });
    let history = (progress.so_far)();
    if history.listed().len() > 0 {
        events.send(Event::Loaded(Arc::new(history)));
    }
    Instant::now() + INTERVAL.max(REST_FACTOR * started.elapsed())
}
