//! Answers what is typed in the search box.

use std::sync::Arc;

use crate::git::Repo;
use crate::query::{Answer, Query, Searcher};
use crate::text;
use crate::tui::events::{Event, Results, SearchRequest};

pub struct Searches {
    searcher: Searcher,
    limit: Option<usize>,
}

impl Searches {
    pub fn new(paths: Vec<String>, limit: Option<usize>) -> Self {
        Self {
            searcher: Searcher::new(paths),
            limit,
        }
    }

    pub fn serve(
        &mut self,
        repo: &Repo,
        request: &SearchRequest,
        abandoned: &(dyn Fn() -> bool + Sync),
        send: &dyn Fn(Event),
    ) {
        #[cfg(test)]
        assert_ne!(request.typed, crate::testing::CRASHING_QUERY);
        let parsed = Query::parse(&request.typed, jiff::Timestamp::now());
        let query = parsed.as_ref().cloned().unwrap_or_default();
        let answer = parsed.and_then(|query| {
            self.searcher
                .find(repo, &request.history, &query, abandoned)
        });
        let Answer { mut hits, warning } = answer.unwrap_or_else(|error| Answer {
            hits: Vec::new(),
            warning: Some(text::clean_line(&format!("{error:#}"))),
        });
        hits.truncate(self.limit.unwrap_or(usize::MAX));
        if !abandoned() {
            send(Event::Searched(Results {
                serial: request.serial,
                history: Arc::clone(&request.history),
                query: Arc::new(query),
                hits,
                problem: warning,
            }));
        }
    }
}
