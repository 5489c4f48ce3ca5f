//! Works out the selected entry's story and the rows' marks, so that the screen never waits for files.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::latest::Latest;
use crate::history::{EntryId, History};
use crate::model::Status;
use crate::render::words;
use crate::tui::events::{Event, Events, MarkRequest, Notice, PageRequest};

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
            let Some(changes) = job.history.changes().cloned() else {
                return;
            };
            job.history.entry(job.entry).read_ahead();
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

/// A row without a mark looks the same before and after, so only a mark is worth a new frame.
pub fn mark(request: &MarkRequest, abandoned: &dyn Fn() -> bool, send: &dyn Fn(Event)) {
    for &id in request.entries.iter().take_while(|_| !abandoned()) {
        if request.history.entry(id).status() != Status::Landed {
            send(Event::Marked);
        }
    }
}

pub struct Pending(Receiver<()>);

impl Pending {
    /// Waits for a moment at most.
    pub fn is_ready(&self) -> bool {
        self.0.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout)
    }
}
