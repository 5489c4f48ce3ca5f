//! The UI's state. `update` changes it and returns effects; it does no I/O.

mod acting;
mod actions;
mod blame;
mod blaming;
mod body;
mod earlier;
mod find;
mod input;
mod list;
mod offers;
mod places;
mod queries;
mod search_box;
mod sync;

use std::hash::BuildHasher;
use std::sync::Arc;

use ratatui::layout::Rect;
use rustc_hash::FxBuildHasher;

pub use blame::Blame;
pub use body::{Body, Found};
pub use list::{List, ListRow};
pub use search_box::SearchBox;

use super::events::{
    Effect, Event, Launch, Notice, Page, PageKey, PageRequest, SearchRequest, View,
};
use super::help::Topic;
use super::keys::{Action, Keymap, Mode};
use super::layout::{Areas, Needs, Pane};
use crate::config::{LayoutChoice, Settings};
use crate::git::Fetch;
use crate::history::{EntryId, EntryKey, History, SyncState};
use crate::model::{ChangedLine, ObjectId};
use crate::query::{Conflict, Query};
use crate::render::plan;
use crate::render::words::{Sought, written_by};
use crate::render::{Dates, Theme, words};
use crate::storage::Damage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    First { commits_read: usize },
    Again,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    None,
    Help { first: Topic, scroll: usize },
}

/// A question in the bottom row, which takes the keys until it is answered.
pub enum Prompt {
    /// `from` is the row at the top of the body, or the selected line of a blame, when it was asked.
    Find {
        typed: Box<SearchBox>,
        from: usize,
    },
    Confirm {
        question: String,
        launch: Launch,
    },
}

/// How far `--pick` has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picking {
    Off,
    Open,
    /// `Enter` was pressed, perhaps before the list was ready.
    Chosen,
}

/// Somewhere that `[` and `]` return to.
#[derive(Clone, Default)]
struct Place {
    typed: String,
    entry: Option<EntryKey>,
    reference: usize,
    blame: Option<Blame>,
    view: View,
    position: Option<body::Position>,
}

/// The entry that the body and the references are about: a hit, or the change of a blamed line.
struct Selection<'a> {
    history: &'a Arc<History>,
    entry: EntryId,
    /// `None` in a blame.
    query: Option<&'a Arc<Query>>,
    /// The line that the entry was found by, and the commit to name as having written it.
    line: Option<ChangedLine>,
    writer: Option<ObjectId>,
    /// Set for a step of a plan that is not clean.
    conflict: Option<&'a Conflict>,
}

impl Selection<'_> {
    fn preface(&self) -> Option<String> {
        let written = || {
            let sought = self.query.map_or(Sought::Line, |it| Sought::by(it));
            let commit = self.history.commit(&self.writer?)?;
            written_by(self.history.entry(self.entry), commit, sought)
        };
        let conflict = self.conflict.map(|it| plan::conflict(self.history, it));
        conflict.or_else(written)
    }
}

pub struct App {
    pub keymap: Keymap,
    pub theme: Arc<Theme>,
    pub dates: Dates,
    pub search: SearchBox,
    pub offers: offers::Offers,
    earlier: earlier::Earlier,
    pub list: List,
    /// While there is one, it has the list's pane.
    pub blame: Option<Blame>,
    blame_jobs: blame::BlameJobs,
    pub body: Body,
    pub focus: Pane,
    pub overlay: Overlay,
    pub prompt: Option<Prompt>,
    pub picking: Picking,
    pub load: Load,
    pub sync: sync::Syncing,
    pub notice: Option<Notice>,
    pub zoomed: bool,
    /// The last key moved the selection.
    has_just_moved: bool,
    layout: LayoutChoice,
    screen: Rect,
    /// The newest history. The list shows the one that its results came from.
    history: Option<Arc<History>>,
    epoch: u64,
    search_serial: u64,
    /// The first search for what is typed now. Later ones only repeat it on newer history.
    query_serial: u64,
    /// The text of the last search that was asked for; `None` when another is due.
    searched: Option<String>,
    /// The last page that was asked for.
    requested: Option<(PageKey, Arc<Query>)>,
    back: Vec<Place>,
    forward: Vec<Place>,
    effects: Vec<Effect>,
}

impl App {
    pub fn new(
        settings: &Settings,
        keymap: Keymap,
        theme: Theme,
        dates: Dates,
        query: &str,
        screen: Rect,
    ) -> Self {
        Self {
            keymap,
            theme: Arc::new(theme),
            dates,
            search: SearchBox::new(query),
            offers: offers::Offers::default(),
            earlier: earlier::Earlier::default(),
            list: List::default(),
            blame: None,
            blame_jobs: blame::BlameJobs::default(),
            body: Body::default(),
            focus: Pane::Search,
            overlay: Overlay::None,
            prompt: None,
            picking: Picking::Off,
            load: Load::First { commits_read: 0 },
            sync: sync::Syncing::default(),
            notice: None,
            zoomed: false,
            has_just_moved: false,
            layout: settings.layout,
            screen,
            history: None,
            epoch: 0,
            search_serial: 0,
            query_serial: 0,
            searched: None,
            requested: None,
            back: Vec::new(),
            forward: Vec::new(),
            effects: Vec::new(),
        }
    }

    pub fn areas(&self) -> Areas {
        // An empty list has a message to show.
        let hits = Some(self.list.rows_wanted(self.screen.height.into()))
            .filter(|&count| count > 0 && self.blame.is_none())
            .unwrap_or(usize::MAX);
        Areas::new(
            self.screen,
            Needs {
                choice: self.layout,
                focus: self.focus,
                zoomed: self.zoomed,
                diff: self.body.view.has_diff(),
                blame: self.blame.is_some(),
                no_match: self.blame.is_none() && self.list.has_no_match(),
                hits,
                references: self.body.references().len(),
                lines: self.body.release_lines().len(),
            },
        )
    }

    pub fn mode(&self) -> Mode {
        if self.focus == Pane::Search && self.overlay == Overlay::None {
            Mode::Typing
        } else {
            Mode::Browsing
        }
    }

    pub fn sync_key(&self) -> Option<String> {
        self.keymap.keys(Action::Sync, Mode::Browsing).next()
    }

    /// Whether the list answers what the search box says, over all of history.
    pub fn is_settled(&self) -> bool {
        self.list.results.as_ref().is_some_and(|results| {
            results.serial == self.search_serial
                && results.progress.is_none()
                && !results.history.is_loading()
        })
    }

    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let typed = self.search.text().to_owned();
        match event {
            Event::Terminal(event) => self.on_input(event),
            Event::Background(background) => {
                self.theme = Arc::new(Theme::new(Some(background), self.theme.depth));
                self.epoch += 1;
                self.blame.iter_mut().for_each(Blame::ask_for_colours_again);
            }
            Event::Progress { commits_read } if self.load != Load::Again => {
                self.load = Load::First { commits_read }
            }
            Event::Loaded(history) => self.on_history(history),
            Event::Branches(branches) => self.offers.set_branches(branches),
            Event::Files(files) => self.offers.set_files(files),
            Event::LoadFailed(problem) => {
                (self.load, self.notice) = (Load::Done, Some(Notice::Problem(problem)))
            }
            Event::CacheDamaged(damage) => self.on_damage(&damage),
            // These were found in a history that has been given up.
            Event::Searched(_) if self.history.is_none() => {}
            Event::Searched(results) => {
                let is_new_history = self
                    .list
                    .results
                    .as_ref()
                    .is_none_or(|shown| !Arc::ptr_eq(&shown.history, &results.history));
                self.epoch += u64::from(is_new_history);
                let is_latest = results.serial == self.search_serial && results.progress.is_none();
                self.list.show(results, is_latest);
            }
            Event::Rendered(page) => self.on_page(page),
            Event::Coloured { diff, lines } => self.body.recolour(&diff, lines),
            Event::Blame(news) => self.on_blame_news(news),
            Event::Notice(notice) => self.notice = Some(notice),
            Event::Sync(news) => {
                let (effect, notice) = self.sync.hear(news);
                self.effects.extend(effect);
                self.notice = notice.or(self.notice.take());
            }
            Event::ProgramEnded(launch, failure) => self.on_program_end(&launch, failure),
            Event::Progress { .. }
            | Event::Marked
            | Event::InputHeld(_)
            | Event::Continued
            | Event::Terminated(_)
            | Event::Crashed => {}
        }
        if self.search.text() != typed {
            self.query_serial = self.search_serial + 1;
        }
        self.tend_blame();
        self.refresh_offers();
        self.request_search();
        self.request_page();
        self.pick_when_sure();
        self.settle_blame();
        let areas = self.areas();
        self.list
            .keep_selection_visible(areas.inside(Pane::List).height.into());
        let marks = self
            .list
            .marks_wanted(areas.inside(Pane::List).height.into());
        self.effects.extend(marks.map(Effect::Mark));
        let colour = self.body.settle(
            &self.theme,
            areas.body_text().height.into(),
            areas.inside(Pane::References).height.into(),
        );
        self.effects.extend(colour.map(Effect::Colour));
        std::mem::take(&mut self.effects)
    }

    fn on_history(&mut self, history: Arc<History>) {
        if !history.is_loading() {
            let reloaded = (self.load == Load::Again).then(|| Notice::Done("Reloaded".to_owned()));
            let unusable = match history.sync_state() {
                SyncState::Unusable(problem) => Some(crate::text::clean_line(problem)),
                _ => None,
            };
            // The reloads of a sync must not hide how it ended.
            let gap = history.gap().filter(|_| self.load != Load::Done);
            self.notice = unusable
                .or(gap.map(words::gap_warning))
                .map(Notice::Problem)
                .or(reloaded)
                .or(self.notice.take());
            if self
                .blame
                .as_ref()
                .is_some_and(|it| it.tracing != blame::Tracing::Due)
            {
                self.refresh_blame();
            }
            self.load = Load::Done;
        }
        self.offers.forget();
        (self.history, self.searched) = (Some(history), None);
    }

    /// Lets go of all that was read from the cache. Several threads may report the same damage.
    fn on_damage(&mut self, damage: &Damage) {
        if self.history.take().is_some() {
            log::warn!("cache miss: it is damaged, so it is rebuilt: {damage}");
            self.list.results = None;
            self.load = Load::First { commits_read: 0 };
            self.effects.push(Effect::RebuildCache);
        }
    }

    fn on_page(&mut self, page: Page) {
        if self
            .requested
            .as_ref()
            .is_some_and(|(key, _)| *key == page.key)
        {
            self.body.show(page, self.areas().body_text().height.into());
        }
    }

    fn request_search(&mut self) {
        let typed = self.search.text();
        if let Some(history) = self
            .history
            .clone()
            .filter(|_| self.searched.as_deref() != Some(typed))
        {
            self.search_serial += 1;
            self.searched = Some(typed.to_owned());
            self.effects.push(Effect::Search(SearchRequest {
                serial: self.search_serial,
                history,
                typed: typed.to_owned(),
            }));
        }
    }

    fn selection(&self) -> Option<Selection<'_>> {
        if let Some(blame) = &self.blame {
            let (history, label) = (self.history.as_ref()?, blame.label(blame.cursor)?);
            return Some(Selection {
                history,
                entry: history.find(label.entry?)?,
                query: None,
                line: Some(blame.selected()?.as_changed(blame.selected_text())),
                writer: label.writer,
                conflict: None,
            });
        }
        let (results, entry) = self.list.results.as_ref().zip(self.list.selected_entry())?;
        let history = &results.history;
        let touch = results.query.touch_of(history, history.entry(entry));
        Some(Selection {
            history,
            entry,
            query: Some(&results.query),
            line: touch.and_then(|touch| touch.line.clone()),
            writer: touch.map(|touch| touch.commit),
            conflict: results.conflicts.iter().find(|it| it.entry == entry),
        })
    }

    fn request_page(&mut self) {
        let Some(selection) = self.selection() else {
            (self.body.page, self.requested) = (None, None);
            return;
        };
        let preface = selection.preface();
        let Selection { entry, line, .. } = selection;
        let (history, query) = (
            Arc::clone(selection.history),
            selection.query.cloned().unwrap_or_default(),
        );
        let entry_key = history.entry(entry).key();
        let asked = self.requested.as_ref();
        if asked.is_some_and(|(key, _)| key.entry != entry_key) {
            self.body.view = match self.body.view {
                // Only asking for a diff may start a download. Moving on does not.
                View::Diff(_) => View::Diff(Fetch::Never),
                View::Commit(_) => View::Commits,
                view => view,
            };
        }
        let hidden_width = self
            .requested
            .as_ref()
            .map_or(self.screen.width, |(key, _)| key.width);
        let width = Some(self.areas().body_text().width)
            .filter(|&width| width > 0)
            .unwrap_or(hidden_width);
        let preface = preface.filter(|_| self.body.view == View::Description);
        let key = PageKey {
            epoch: self.epoch,
            entry: entry_key,
            preface: FxBuildHasher.hash_one(&preface),
            view: self.body.view,
            choices: self.body.choices,
            width,
        };
        self.body.aim_at(line, key);
        if self
            .requested
            .as_ref()
            .is_none_or(|asked| asked.0 != key || asked.1 != query)
        {
            self.requested = Some((key, Arc::clone(&query)));
            self.effects.push(Effect::Render(PageRequest {
                key,
                history,
                entry,
                theme: Arc::clone(&self.theme),
                query,
                sync_key: self.sync_key(),
                preface,
            }));
        }
    }
}
