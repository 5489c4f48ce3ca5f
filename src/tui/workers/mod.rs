//! The threads that keep loading, searching, git reads and highlighting off the UI thread.

pub mod blames;
mod browser;
mod desktop;
mod latest;
mod loader;
mod pages;
mod searches;
mod stories;
mod syncer;

use std::sync::Arc;

use anyhow::Result;

pub use latest::spawn;
pub use loader::{Load, Loader};
pub use pages::{Pages, colour};
pub use searches::Searches;
pub use stories::mark;

use super::events::{ColourRequest, Event, Events, MarkRequest, PageRequest, SearchRequest};
use crate::git::Repo;
use crate::history::History;
use crate::model::TipKind;
use crate::query;
use crate::render::Dates;
use blames::Blames;
use latest::Latest;
use stories::Stories;
use syncer::Syncer;

pub struct Workers {
    events: Events,
    pub syncer: Syncer,
    pub blames: Blames,
    loads: Latest<Load>,
    searches: Latest<SearchRequest>,
    pages: Latest<PageRequest>,
    colours: Latest<ColourRequest>,
    files: Latest<Arc<History>>,
    marks: Latest<MarkRequest>,
    /// The text of the last search.
    typed: String,
}

impl Workers {
    pub fn start(
        events: &Events,
        repo: Repo,
        loader: Loader,
        mut searches: Searches,
        dates: Dates,
    ) -> Result<Self> {
        let (search_repo, mut pages) = (repo.reopen()?, Pages::new(repo.reopen()?, dates));
        let location = repo.location().clone();
        let syncer = Syncer::new(repo.location().clone(), loader.selection.clone());
        let loads = Latest::start(events, move |load, running| {
            loader.run(&repo, load, running.events);
            running.events.send(Event::Branches(branches(&repo)));
        });
        loads.queue(Load::First);
        let stories = Stories::start(events);
        Ok(Self {
            events: events.clone(),
            syncer,
            blames: Blames::start(events, &location, dates),
            loads,
            searches: Latest::start(events, move |request, running| {
                let abandoned = || running.is_abandoned();
                searches.serve(&search_repo, &request, &abandoned, &|event| {
                    running.events.send(event)
                });
            }),
            pages: Latest::start(events, move |request, running| {
                let (story, send) = (stories.begin(&request), |event| running.events.send(event));
                if !story.is_ready() {
                    pages.serve_first_look(&request, &send);
                }
                while !story.is_ready() {
                    if running.is_abandoned() {
                        return;
                    }
                }
                pages.serve(request, &|| running.is_abandoned(), &send);
            }),
            colours: Latest::start(events, move |request, running| {
                running.events.send(colour(&request, dates));
            }),
            files: Latest::start(events, move |history: Arc<History>, running| {
                let repo = Repo::open(location.clone());
                match repo.and_then(|repo| query::files_here(&repo, &history, &|| false)) {
                    Ok(files) => running.events.send(Event::Files(files)),
                    Err(error) => log::warn!("offering no files: {error:#}"),
                }
            }),
            marks: Latest::start(events, |request, running| {
                mark(&request, &|| running.is_abandoned(), &|it| {
                    running.events.send(it)
                });
            }),
            typed: String::new(),
        })
    }

    /// A new query cancels the running scan. New data for the same query only queues another.
    pub fn search(&mut self, request: SearchRequest) {
        if self.typed == request.typed {
            self.searches.queue(request);
        } else {
            self.typed.clone_from(&request.typed);
            self.searches.replace(request);
        }
    }

    pub fn page(&self, request: PageRequest) {
        self.pages.replace(request);
    }

    pub fn colour(&self, request: ColourRequest) {
        self.colours.replace(request);
    }

    pub fn list_files(&self, history: Arc<History>) {
        self.files.queue(history);
    }

    pub fn mark(&self, request: MarkRequest) {
        self.marks.replace(request);
    }

    pub fn load(&self, load: Load) {
        self.loads.queue(load);
    }

    /// Each gets a thread of its own, because a browser may keep its thread until it is closed.
    pub fn open(&self, url: String) {
        spawn(&self.events, move |events| {
            desktop::open(&url, &|notice| events.notify(notice))
        });
    }

    pub fn copy(&self, text: String) {
        spawn(&self.events, move |events| {
            events.notify(desktop::copy(&text))
        });
    }
}

/// Without `origin/`, which a query doesn't need. Later versions come before earlier ones.
fn branches(repo: &Repo) -> Vec<String> {
    let tips = repo
        .tips()
        .inspect_err(|error| log::warn!("offering no branches: {error:#}"));
    let tips = tips
        .into_iter()
        .flatten()
        .filter(|tip| tip.kind != TipKind::Tag);
    let mut names: Vec<_> = tips
        .map(|tip| {
            tip.name
                .strip_prefix("origin/")
                .unwrap_or(&tip.name)
                .to_owned()
        })
        .collect();
    names.sort_by_cached_key(|name| {
        let numbers = name
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|it| it.parse::<u64>().ok());
        let stem = name
            .split(|c: char| c.is_ascii_digit())
            .next()
            .map(str::to_owned);
        (
            name.contains('/'),
            stem,
            std::cmp::Reverse(Vec::from_iter(numbers)),
            name.clone(),
        )
    });
    names.dedup();
    names
}
