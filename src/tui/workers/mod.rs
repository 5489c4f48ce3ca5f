//! The threads that keep loading, searching, git reads and highlighting off the UI thread.

mod desktop;
mod loader;
mod pages;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;

pub use loader::Loader;
pub use pages::Pages;

use super::events::{DetailRequest, Event, Results, SearchRequest};
use crate::git::Repo;
use crate::query::Query;
use crate::query::lookup::{Found, Searcher};
use crate::render::Dates;
use crate::text;

/// Starts a thread whose panic ends the program, by way of the UI.
pub fn spawn(events: &Sender<Event>, work: impl FnOnce(&Sender<Event>) + Send + 'static) {
    let events = events.clone();
    std::thread::spawn(move || {
        if catch_unwind(AssertUnwindSafe(|| work(&events))).is_err() {
            events.send(Event::Crashed).ok();
        }
    });
}

pub struct Workers {
    events: Sender<Event>,
    searches: Sender<SearchRequest>,
    details: Sender<DetailRequest>,
    reloads: Sender<()>,
    /// The serial of the first request for the query that is typed now. Earlier scans stop.
    current_from: Arc<AtomicU64>,
    typed: String,
}

impl Workers {
    pub fn start(
        events: &Sender<Event>,
        repo: Repo,
        loader: Loader,
        paths: Vec<String>,
        limit: Option<usize>,
        dates: Dates,
    ) -> Result<Self> {
        let (search_repo, detail_repo) = (repo.reopen()?, repo.reopen()?);
        let (reloads, reload_requests) = mpsc::channel();
        spawn(events, move |events| {
            loader.run(&repo, &reload_requests, events)
        });

        let current_from = Arc::new(AtomicU64::new(0));
        let (searches, requests) = mpsc::channel::<SearchRequest>();
        let current = Arc::clone(&current_from);
        spawn(events, move |events| {
            let mut searcher = Searcher::new(&search_repo, &paths);
            while let Some(request) = newest(&requests) {
                let abandoned = || request.serial < current.load(Ordering::Relaxed);
                let mut results = answer(&mut searcher, &request, &abandoned);
                results.hits.truncate(limit.unwrap_or(usize::MAX));
                if !abandoned() {
                    events.send(Event::Searched(results)).ok();
                }
            }
        });

        let (details, requests) = mpsc::channel();
        spawn(events, move |events| {
            let mut pages = Pages::new(detail_repo, dates);
            while let Ok(first) = requests.recv() {
                // A page makes everything before it stale, and of the colour requests only the last matters.
                let (mut wanted, mut colours): (Vec<_>, Vec<_>) = [first]
                    .into_iter()
                    .chain(requests.try_iter())
                    .partition(|request| matches!(request, DetailRequest::Page { .. }));
                wanted
                    .pop()
                    .into_iter()
                    .chain(colours.pop())
                    .for_each(|request| {
                        pages.serve(request, &mut |event| drop(events.send(event)))
                    });
            }
        });
        Ok(Self {
            events: events.clone(),
            searches,
            details,
            reloads,
            current_from,
            typed: String::new(),
        })
    }

    /// A new query cancels the running scan. New data for the same query only queues another.
    pub fn search(&mut self, request: SearchRequest) {
        if self.typed != request.typed {
            self.typed.clone_from(&request.typed);
            self.current_from.store(request.serial, Ordering::Relaxed);
        }
        self.searches.send(request).ok();
    }

    pub fn detail(&self, request: DetailRequest) {
        self.details.send(request).ok();
    }

    pub fn reload(&self) {
        self.reloads.send(()).ok();
    }

    pub fn open(&self, url: String) {
        spawn(&self.events, move |events| {
            desktop::open(&url, &|notice| drop(events.send(Event::Notice(notice))))
        });
    }

    pub fn copy(&self, text: String) {
        spawn(&self.events, move |events| {
            drop(events.send(Event::Notice(desktop::copy(&text))))
        });
    }
}

fn newest<T>(requests: &Receiver<T>) -> Option<T> {
    let first = requests.recv().ok()?;
    Some(requests.try_iter().last().unwrap_or(first))
}

pub fn answer(
    searcher: &mut Searcher<'_>,
    request: &SearchRequest,
    abandoned: &(dyn Fn() -> bool + Sync),
) -> Results {
    #[cfg(test)]
    assert_ne!(request.typed, super::tests::CRASHING_QUERY);
    let parsed = Query::parse(&request.typed, jiff::Timestamp::now());
    let query = parsed.as_ref().cloned().unwrap_or_default();
    let found = parsed.and_then(|query| searcher.find(&request.index, &query, abandoned));
    let Found { hits, warning } = found.unwrap_or_else(|error| Found {
        hits: Vec::new(),
        warning: Some(text::clean_line(&format!("{error:#}"))),
    });
    Results {
        serial: request.serial,
        index: Arc::clone(&request.index),
        query: Arc::new(query),
        hits,
        problem: warning,
    }
}
