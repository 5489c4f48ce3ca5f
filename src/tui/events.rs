//! What the UI hears and what it asks for. Every reply carries its request's key.

use std::ops::Range;
use std::sync::Arc;

use crate::detail::Related;
use crate::git::Fetch;
use crate::history::{EntryId, EntryKey, Index};
use crate::query::{Hit, Query};
use crate::render::{Background, Line, Theme};

pub enum Event {
    Terminal(crossterm::event::Event),
    Background(Background),
    Progress {
        commits_read: usize,
    },
    Indexed(Arc<Index>),
    LoadFailed(String),
    Searched(Results),
    Rendered(Page),
    Coloured {
        key: PageKey,
        lines: Vec<(usize, Line)>,
    },
    Notice(Notice),
    /// The process was stopped and goes on, so the screen may hold anything.
    Continued,
    /// A signal's number; a closed terminal counts as a hang-up.
    Terminated(u8),
    Crashed,
}

pub enum Effect {
    Search(SearchRequest),
    Detail(DetailRequest),
    Open(String),
    Copy(String),
    Reload,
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
    pub index: Arc<Index>,
    pub typed: String,
}

pub struct Results {
    pub serial: u64,
    pub index: Arc<Index>,
    pub query: Arc<Query>,
    pub hits: Vec<Hit>,
    /// Why the query could not be answered, or not in full.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Description,
    Raw,
    Commits,
    Diff(Fetch),
}

/// Everything that a page's lines depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageKey {
    /// Counts changes of the index and of the theme.
    pub epoch: u64,
    pub entry: EntryKey,
    pub view: View,
    pub width: u16,
}

pub enum DetailRequest {
    Page {
        key: PageKey,
        index: Arc<Index>,
        entry: EntryId,
        theme: Arc<Theme>,
        query: Arc<Query>,
    },
    /// Syntax colours for some rows of the last page.
    Colour { key: PageKey, rows: Range<usize> },
}

#[derive(Clone)]
pub struct Page {
    pub key: PageKey,
    pub index: Arc<Index>,
    pub entry: EntryId,
    pub lines: Arc<Vec<Line>>,
    pub related: Arc<Vec<Related>>,
    pub file_rows: Vec<usize>,
    pub hunk_rows: Vec<usize>,
    /// It is a diff that a partial clone could fetch the rest of.
    pub can_fetch: bool,
    /// The rows where `query` is found.
    pub hit_rows: Vec<usize>,
    pub query: Arc<Query>,
}
