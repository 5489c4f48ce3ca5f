//! What the UI hears and what it asks for. Every reply carries its request's key.

use std::cell::LazyCell;
use std::ops::Range;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;

use super::command::UserCommand;
use super::needle::Needle;
use crate::detail::Description;
use crate::forge::{Progress, Wait};
use crate::git::{BlamedLine, Fetch, FileText, FileVersion, Repo};
use crate::history::{EntryId, EntryKey, History, SeriesId};
use crate::model::ObjectId;
use crate::output::json::Record;
use crate::query::{self, Hit, Match, Query};
use crate::render::blame::Label;
use crate::render::commits::ListedCommit;
use crate::render::{Background, DiffDocument, DiffLayout, Line, Related, Spot, Theme};
use crate::storage::Damage;

pub enum Event {
    Terminal(crossterm::event::Event),
    Background(Background),
    Progress {
        commits_read: usize,
    },
    Loaded(Arc<History>),
    /// The names of the branches, for offering them.
    Branches(Vec<String>),
    /// The paths below the current folder, for the same.
    Files(Vec<String>),
    LoadFailed(String),
    CacheDamaged(Damage),
    Searched(Results),
    Rendered(Page),
    /// More of the list's rows have their marks.
    Marked,
    Coloured {
        diff: Arc<DiffDocument>,
        lines: Vec<(usize, Line)>,
    },
    Blame(BlameNews),
    Notice(Notice),
    Sync(SyncNews),
    /// The process was stopped and goes on, so the screen may hold anything.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix stops a process"))]
    Continued,
    /// A signal's number; a closed terminal counts as a hang-up.
    Terminated(u8),
    Crashed,
    /// No more input is read until this is dropped, so that a program that starts now gets it all.
    InputHeld(Sender<()>),
    ProgramEnded(Launch, Option<Failure>),
}

/// Work for a blame. A reply carries the `serial` of its job.
pub enum BlameJob {
    Open {
        serial: u64,
        wanted: WantedFile,
    },
    Trace {
        serial: u64,
        history: Arc<History>,
        file: Arc<FileText>,
    },
    Colour {
        file: Arc<FileText>,
        lines: Range<usize>,
        theme: Arc<Theme>,
    },
}

pub enum WantedFile {
    AtLine(FileVersion, u32),
    /// As it was before that line's change.
    Before(Arc<History>, BlamedLine),
}

pub enum BlameNews {
    Opened {
        serial: u64,
        file: Result<OpenedFile, String>,
    },
    Traced {
        serial: u64,
        lines: Vec<(BlamedLine, Arc<Label>)>,
    },
    Ended {
        serial: u64,
        problem: Option<String>,
    },
    Coloured {
        file: Arc<FileText>,
        lines: Vec<(usize, Line)>,
    },
}

pub struct OpenedFile {
    pub file: FileText,
    pub line: u32,
    /// The line that was asked for isn't in this version. It went in here later.
    pub lacks_line: bool,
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
    Blame(BlameJob),
    ListFiles(Arc<History>),
    Mark(MarkRequest),
    Open(String),
    Copy(String),
    Reload,
    RebuildCache,
    /// `first` is a PR to read before the rest.
    Sync {
        first: Option<u32>,
    },
    StopSync,
    Launch(Launch),
    /// Shows the terminal as the programs left it, until a key is pressed.
    ShowOutput,
    Pick(Choice),
    Suspend,
    Quit,
}

/// An entry that is handed over.
pub struct Choice {
    pub history: Arc<History>,
    pub entry: EntryId,
    pub why: Option<Match>,
}

impl Choice {
    pub fn with_record<T>(
        &self,
        repo: &Repo,
        take: impl FnOnce(&Record<'_>) -> Result<T>,
    ) -> Result<T> {
        let (objects, entry) = (repo.objects()?, self.history.entry(self.entry));
        let description = LazyCell::new(|| Description::read(&objects, entry));
        take(&Record {
            why: self.why,
            ..Record::new(entry, &|| &description)
        })
    }
}

pub enum Launch {
    /// With the commit that the line is from, unless it is from the work tree.
    Editor(Spot, Option<ObjectId>),
    Command(Arc<UserCommand>, Choice),
}

impl Launch {
    pub fn name(&self) -> &str {
        match self {
            Self::Editor(..) => "The editor",
            Self::Command(command, _) => &command.name,
        }
    }
}

/// Why a program did not do its work.
pub enum Failure {
    NotStarted(String),
    Ended(ExitStatus),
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
    /// The series whose releases the list marks.
    pub series: SeriesId,
    /// Why the query could not be answered, or not in full.
    pub problem: Option<String>,
    /// Why nothing matches, where the repository can tell.
    pub miss: Option<String>,
    /// The words that every hit has only as a mistyped match.
    pub mistyped: Vec<String>,
    /// Set while a slow filter still runs, and more hits may follow.
    pub progress: Option<query::Progress>,
    /// With a branch here, the hits are the steps of a plan.
    pub onto: Option<String>,
    pub conflicts: Vec<query::Conflict>,
}

impl Results {
    pub fn are_near_misses(&self) -> bool {
        self.hits
            .last()
            .is_some_and(|hit| hit.why == Some(Match::NearMiss))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Description,
    Raw,
    Commits,
    /// One of the entry's commits, with its own diff.
    Commit(ObjectId),
    Diff(Fetch),
    Later,
    Why,
}

impl View {
    pub fn has_diff(self) -> bool {
        matches!(self, Self::Diff(_) | Self::Commit(_))
    }
}

/// How the user wants diffs shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DiffChoices {
    pub layout: DiffLayout,
    /// Also those outside the query's paths.
    pub all_files: bool,
}

/// Everything that a page's lines depend on, but for the query's paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageKey {
    /// Counts changes of the history and of the theme.
    pub epoch: u64,
    pub entry: EntryKey,
    /// A digest of the request's preface.
    pub preface: u64,
    pub view: View,
    pub choices: DiffChoices,
    pub width: u16,
}

pub struct PageRequest {
    pub key: PageKey,
    pub history: Arc<History>,
    pub entry: EntryId,
    pub theme: Arc<Theme>,
    pub query: Arc<Query>,
    pub sync_key: Option<String>,
    /// What goes above the description: who wrote the line that was sought, or why a pick conflicts.
    pub preface: Option<String>,
}

/// Asks for the statuses of the rows that are on screen.
#[derive(Clone)]
pub struct MarkRequest {
    pub history: Arc<History>,
    pub entries: Vec<EntryId>,
}

/// Asks for the syntax colours of some rows of a diff.
pub struct ColourRequest {
    pub width: u16,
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
    /// Empty unless it is the list of commits.
    pub commits: Vec<ListedCommit>,
    /// It is a diff that a partial clone could fetch the rest of.
    pub can_fetch: bool,
    /// The rows where `query` is found.
    pub hit_rows: Vec<usize>,
    pub query: Arc<Query>,
}

impl Page {
    /// What `diff:` terms ask for, where the page has a diff.
    pub fn diff_needles(&self) -> impl Iterator<Item = Needle> {
        let texts = self.query.diff_texts().filter(|_| self.diff.is_some());
        texts.map(|text| Needle::Exact(text.to_owned()))
    }
}
