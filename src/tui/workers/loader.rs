//! Loads the history, publishing what there is along the way, and again on request.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::git::Repo;
use crate::load::{self, Plan, Progress, Selection};
use crate::text;
use crate::tui::events::Event;

/// Partial indexes come no more often than this, and take at most a fifth of the time.
const INTERVAL: Duration = Duration::from_millis(80);

pub struct Loader {
    pub plan: Plan,
    pub selection: Selection,
    pub cache_folder: Option<PathBuf>,
}

impl Loader {
    pub fn run(&self, repo: &Repo, reloads: &Receiver<()>, events: &Sender<Event>) {
        let report = |outcome: Result<()>| {
            outcome.unwrap_or_else(|error| {
                drop(events.send(Event::LoadFailed(text::clean_line(&format!("{error:#}")))))
            })
        };
        let mut due = Instant::now();
        report(self.load(repo, &self.plan, events, &mut |progress| {
            let now = Instant::now();
            if now >= due {
                events
                    .send(Event::Progress {
                        commits_read: progress.commits_read,
                    })
                    .ok();
                let index = (progress.index_so_far)();
                // Another thread's batch can come first, without the newest commit in it.
                if !index.listed().is_empty() {
                    events.send(Event::Indexed(Arc::new(index))).ok();
                    due = Instant::now() + INTERVAL.max(4 * now.elapsed());
                }
            }
        }));
        for () in reloads {
            // Opened anew, since a fetch may have moved the shallow boundary or added replace refs.
            report(Repo::open(repo.location().clone()).and_then(|repo| {
                self.load(
                    &repo,
                    &Plan::new(&repo, &self.selection)?,
                    events,
                    &mut |_| {},
                )
            }));
        }
    }

    fn load(
        &self,
        repo: &Repo,
        plan: &Plan,
        events: &Sender<Event>,
        watch: &mut dyn FnMut(Progress<'_>),
    ) -> Result<()> {
        let loaded = load::run(repo, plan, self.cache_folder.as_deref(), watch)?;
        events.send(Event::Indexed(Arc::clone(&loaded.index))).ok();
        loaded.save();
        Ok(())
    }
}
