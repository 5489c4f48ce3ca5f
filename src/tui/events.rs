//! What the UI hears and what it asks for. Every reply carries its request's key.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use crate::forge::{Progress, Wait};
use crate::git::Fetch;
use crate::history::{EntryId, EntryKey, History};
use crate::query::{self, Hit, Query};
use crate::render::{Background, DiffDocument, Line, Related, Theme};
use crate::storage::Damage;

pub enum Event {
    Terminal(crossterm::event::Event),
    Background(Background),
    Progress {
        commits_read: usize,
    },
    Loaded(Arc<History>),
    LoadFailed(String),
    CacheDamaged(Damage),
    Searched(Results),
    Rendered(Page),
    Coloured {
        key: PageKey,
        lines: Vec<(usize, Line)>,
    },
    Notice(Notice),
    Sync(SyncNews),
    /// The process was stopped and goes on, so the screen may hold anything.
    Continued,
    /// A signal's number; a closed terminal counts as a hang-up.
    Terminated(u8),
    Crashed,
}

pub enum SyncNews {
    /// With the time that is left, if it can be told.
    Read(Progress, Option<Duration>),
    Waiting(Wait, Duration),
    /// It is time to show what has arrived.
    Stored,
    Ended(Notice),
}

/// The way to the event loop, from any thread.
#[derive(Clone)]
pub struct Events(Sender<Event>);

impl Events {
    pub fn channel() -> (Self, Receiver<Event>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    /// Sending fails only once the loop has ended, and then nobody is left to tell.
    pub fn send(&self, event: Event) {
        drop(self.0.send(event));
    }

    pub fn notify(&self, notice: Notice) {
        self.send(Event::Notice(notice));
    }
}

pub enum Effect {
    Search(SearchRequest),
    Render(PageRequest),
    Colour(ColourRequest),
    Open(String),
    Copy(String),
    Reload,
    RebuildCache,
    /// `first` is a PR to read before the rest.
    Sync {
        first: Option<u32>,
    },
    StopSync,
    Suspend,
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    Problem(String),
}

pub struct SearchRequest {
    pub serial: u64,
    pub history: Arc<History>,
    pub typed: String,
}

pub struct Results {
    pub serial: u64,
    pub history: Arc<History>,
    pub query: Arc<Query>,
    pub hits: Vec<Hit>,
    /// Why the query could not be answered, or not in full.
    pub problem: Option<String>,
    /// Set while a slow filter still runs, and more hits may follow.
    pub progress: Option<query::Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Description,
    Raw,
    Commits,
    Diff(Fetch),
    Later,
}

/// Everything that a page's lines depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageKey {
    /// Counts changes of the history and of the theme.
    pub epoch: u64,
    pub entry: EntryKey,
    pub view: View,
    pub width: u16,
}

pub struct PageRequest {
    pub key: PageKey,
    pub history: Arc<History>,
    pub entry: EntryId,
    pub theme: Arc<Theme>,
    pub query: Arc<Query>,
    pub sync_key: Option<String>,
}

/// Asks for the syntax colours of some rows of a diff.
pub struct ColourRequest {
    pub key: PageKey,
    pub diff: Arc<DiffDocument>,
    pub theme: Arc<Theme>,
    pub rows: Range<usize>,
}

#[derive(Clone)]
pub struct Page {
    pub key: PageKey,
    pub history: Arc<History>,
    pub entry: EntryId,
    pub lines: Arc<Vec<Line>>,
    pub related: Arc<Vec<Related>>,
    pub diff: Option<Arc<DiffDocument>>,
    /// It is a diff that a partial clone could fetch the rest of.
    pub can_fetch: bool,
    /// The rows where `query` is found.
    pub hit_rows: Vec<usize>,
    pub query: Arc<Query>,
}

impl Page {
    pub fn file_rows(&self) -> &[usize] {
        self.diff.as_ref().map_or(&[], |diff| &diff.file_rows)
    }

    pub fn hunk_rows(&self) -> &[usize] {
        self.diff.as_ref().map_or(&[], |diff| &diff.hunk_rows)
    }
}
