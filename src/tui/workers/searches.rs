//! Answers what is typed in the search box.

use std::sync::Arc;

use crate::git::Repo;
use crate::query::{Answer, Control, Query, Searcher, Task, Within};
use crate::render::{self, words};
use crate::text;
use crate::tui::events::{Event, Results, SearchRequest};

pub struct Searches {
    searcher: Searcher,
    limit: Option<usize>,
}

impl Searches {
    pub fn new(within: Within, limit: Option<usize>) -> Self {
        Self {
            searcher: Searcher::new(within),
            limit,
        }
    }

    pub fn onto(self, branch: Option<String>) -> Self {
        Self {
            searcher: self.searcher.onto(branch),
            ..self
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
        let history = &request.history;
        let onto = self.searcher.branch_to_pick_onto().map(text::clean_line);
        let publish = |query: &Arc<Query>, answer: Answer, progress| {
            let miss = answer.miss.map(|miss| render::miss(history, &miss));
            let remark = answer.near_misses.as_ref().map(words::near_misses);
            let caveats = answer
                .plan
                .as_ref()
                .map(|it| render::plan::caveats(history, &answer.hits, it).join(" "));
            let remark = remark.or(caveats.filter(|it| !it.is_empty()));
            let (hits, mistyped) = match answer.near_misses {
                Some(near) => (near.hits, near.mistyped),
                None => (answer.hits, answer.mistyped),
            };
            if !abandoned() {
                send(Event::Searched(Results {
                    serial: request.serial,
                    history: Arc::clone(history),
                    query: Arc::clone(query),
                    hits,
                    series: query.series(repo, history).id(),
                    problem: answer.warning.as_deref().map(text::clean_line).or(remark),
                    miss,
                    mistyped,
                    progress,
                    onto: onto.clone(),
                    conflicts: answer.plan.map_or_else(Vec::new, |it| it.conflicts),
                }));
            }
        };
        let mut query = Arc::default();
        let answer = Query::parse(&request.typed, jiff::Timestamp::now())
            .and_then(|parsed| self.searcher.prepare(repo, history, parsed, abandoned))
            .and_then(|prepared| {
                query = Arc::new(prepared);
                let control = Control {
                    limit: self.limit,
                    abandoned,
                    report: &|hits, progress| {
                        // Hits that are not yet a plan's steps would be taken for them.
                        let are_shown = onto.is_none() || progress.task == Task::Plan;
                        let so_far = Answer {
                            hits: if are_shown { hits.to_vec() } else { Vec::new() },
                            ..Answer::default()
                        };
                        publish(&query, so_far, Some(progress));
                    },
                };
                let answer = self.searcher.answer(repo, history, &query, control)?;
                self.searcher.planned(repo, history, answer, control)
            });
        let answer = answer.unwrap_or_else(|error| Answer {
            warning: Some(format!("{error:#}")),
            ..Answer::default()
        });
        publish(&query, answer, None);
    }
}
