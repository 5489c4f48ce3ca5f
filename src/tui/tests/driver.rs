//! Drives the UI, with its workers' jobs done in line so that every run is the same.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use crossterm::event::{Event as Input, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::config::Settings;
use crate::demo::Demo;
use crate::git::fixture::Fixture;
use crate::git::{Location, Repo};
use crate::history::History;
use crate::load::{self, CacheUse, Plan, Selection};
use crate::render::{Dates, Depth, Theme, words};
use crate::text;
use crate::tui::app::App;
use crate::tui::events::{Effect, Event, Launch};
use crate::tui::key::Key;
use crate::tui::keys::Keymap;
use crate::tui::view;
use crate::tui::workers::{Pages, Searches, blames, colour, mark};

pub struct Demonstration {
    location: Location,
    /// Dropping it deletes the repository.
    _folder: Box<dyn Any>,
    pub loaded: Arc<History>,
}

impl Demonstration {
    pub fn new() -> Self {
        let demo = Demo::create().unwrap();
        Self::at(
            Location::Exactly(demo.path().to_owned()),
            &Selection::default(),
            Box::new(demo),
        )
    }

    /// For what the demo's history lacks.
    pub fn of(fixture: Fixture) -> Self {
        fixture.git(&[
            "remote",
            "add",
            "origin",
            "https://github.com/acme/kite.git",
        ]);
        // With somewhere to keep synced data, a sync is offered.
        let selection = Selection {
            data_folder: Some(fixture.path().join(".git/data")),
            ..Selection::default()
        };
        Self::at(
            fixture.open().location().clone(),
            &selection,
            Box::new(fixture),
        )
    }

    fn at(location: Location, selection: &Selection, folder: Box<dyn Any>) -> Self {
        let repo = Repo::open(location.clone()).unwrap();
        let plan = Plan::new(&repo, selection).unwrap();
        let loaded = load::run(&repo, &plan, &CacheUse::Off, &mut |_| {}).unwrap();
        Self {
            location,
            _folder: folder,
            loaded: loaded.history,
        }
    }

    pub fn repo(&self) -> Repo {
        Repo::open(self.location.clone()).unwrap()
    }
}

pub struct Driver {
    pub app: App,
    pub size: Rect,
    pub repo: Repo,
    pages: Pages,
    /// What went to the browser or the clipboard.
    pub handed_over: Vec<String>,
    pub onto: Option<String>,
}

impl Driver {
    pub fn loading(history: &Demonstration, width: u16, height: u16, config: &str) -> Self {
        let settings = Settings::parse(config, "config").unwrap();
        let (size, dates) = (
            Rect::new(0, 0, width, height),
            Dates {
                style: settings.date,
                now: "2026-06-01T00:00Z".parse().unwrap(),
            },
        );
        let app = App::new(
            &settings,
            Keymap::new(&settings).unwrap(),
            Theme::new(None, Depth::None),
            dates,
            "",
            size,
        );
        Self {
            app,
            size,
            repo: history.repo(),
            pages: Pages::new(history.repo(), dates),
            handed_over: Vec::new(),
            onto: None,
        }
    }

    pub fn start(history: &Demonstration, width: u16, height: u16, config: &str) -> Self {
        let mut driver = Self::loading(history, width, height, config);
        driver.send(Event::Loaded(Arc::clone(&history.loaded)));
        driver
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        if let Event::Terminal(Input::Resize(width, height)) = event {
            self.size = Rect::new(0, 0, width, height);
        }
        let events = RefCell::new(VecDeque::from([event]));
        let send = |event| events.borrow_mut().push_back(event);
        let next = || events.borrow_mut().pop_front();
        while let Some(event) = next() {
            for effect in self.app.update(event) {
                match effect {
                    Effect::Sync { first } => self.handed_over.push(format!("sync {first:?}")),
                    Effect::StopSync => self.handed_over.push("stop".to_owned()),
                    Effect::Search(request) => {
                        Searches::new(Default::default(), None)
                            .onto(self.onto.clone())
                            .serve(&self.repo, &request, &|| false, &send);
                    }
                    Effect::Render(request) => self.pages.serve(request, &|| false, &send),
                    Effect::Mark(request) => mark(&request, &|| false, &send),
                    Effect::Colour(request) => send(colour(&request, self.app.dates)),
                    Effect::Blame(job) => {
                        blames::serve(self.repo.location(), job, self.app.dates, &|| false, &send)
                    }
                    Effect::ListFiles(history) => send(Event::Files(
                        crate::query::files_here(&self.repo, &history, &|| false).unwrap(),
                    )),
                    Effect::Open(text) | Effect::Copy(text) => self.handed_over.push(text),
                    Effect::Launch(Launch::Editor(spot, _)) => self.handed_over.push(format!(
                        "edit {}:{}",
                        String::from_utf8_lossy(&spot.path),
                        spot.number
                    )),
                    Effect::Launch(launch) => self.handed_over.push(launch.name().to_owned()),
                    Effect::Pick(choice) => self
                        .handed_over
                        .push(words::name(choice.history.entry(choice.entry))),
                    Effect::ShowOutput
                    | Effect::Reload
                    | Effect::RebuildCache
                    | Effect::Suspend
                    | Effect::Quit => {}
                }
            }
        }
        self
    }

    pub fn keys(&mut self, names: &str) -> &mut Self {
        names.split(' ').for_each(|name| {
            _ = self.send(Event::Terminal(Input::Key(
                Key::parse(name).unwrap().event(),
            )))
        });
        self
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Terminal(Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })))
    }

    pub fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.size);
        view::draw(&self.app, &mut buffer);
        buffer
    }

    pub fn screen(&self) -> String {
        let row = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            for (column, cell) in cells.iter().enumerate() {
                line.push_str(if text::width(&line) <= column {
                    cell.symbol()
                } else {
                    ""
                });
            }
            line.trim_end().to_owned() + "\n"
        };
        self.buffer()
            .content
            .chunks(self.size.width.into())
            .map(row)
            .collect()
    }

    pub fn selected(&self) -> String {
        words::name(
            self.app
                .list
                .results
                .as_ref()
                .unwrap()
                .history
                .entry(self.app.list.selected_entry().unwrap()),
        )
    }
}
