//! Compares file contents for the selected entry, so that the pages never wait long for that.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::latest::Latest;
use crate::history::{EntryId, History};
use crate::render::words;
use crate::tui::events::{Events, Notice, PageRequest};

/// A story that is ready this soon is shown whole at once. A first look would only flicker.
const PATIENCE: Duration = Duration::from_millis(40);
/// Fewer answers than this are quicker to work out again than to save.
const FEWEST_TO_SAVE: usize = 64;

struct Job {
    history: Arc<History>,
    entry: EntryId,
    /// Dropping it tells that the job is over.
    _running: Sender<()>,
}

pub struct Stories(Latest<Job>);

impl Stories {
    pub fn start(events: &Events) -> Self {
        let (mut saved, mut has_told) = (0_usize, false);
        Self(Latest::start(events, move |job: Job, running| {
            job.history.entry(job.entry).read_ahead();
            let Some(changes) = job.history.changes().cloned() else {
                return;
            };
            drop(job);
            if changes.has_lacked() && !std::mem::replace(&mut has_told, true) {
                running
                    .events
                    .notify(Notice::Problem(words::LACKS_CONTENTS.to_owned()));
            }
            if saved.abs_diff(changes.compared()) >= FEWEST_TO_SAVE {
                saved = changes.compared();
                changes.save();
            }
        }))
    }

    pub fn begin(&self, request: &PageRequest) -> Pending {
        let (running, ended) = mpsc::channel();
        self.0.replace(Job {
            history: Arc::clone(&request.history),
            entry: request.entry,
            _running: running,
        });
        Pending(ended)
    }
}

pub struct Pending(Receiver<()>);

impl Pending {
    /// Waits for a moment at most.
    pub fn is_ready(&self) -> bool {
        self.0.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout)
    }
}
