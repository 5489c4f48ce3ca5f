//! `a | b`. Each way of choosing among a query's alternatives is a search of its own, so every kind
//! of term can be one.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::hit::{Hit, Match};
use super::scan::Control;
use super::searcher::{Answer, Searcher};
use super::terms::{Query, Term};
use crate::git::Repo;
use crate::history::History;

impl Searcher {
    /// Like `find`, for a query that has alternatives.
    pub(super) fn find_either(
        &mut self,
        repo: &Repo,
        history: &Arc<History>,
        query: &Query,
        control: Control<'_>,
    ) -> Result<Answer> {
        // A hit that is shown early must keep its place, but a later alternative's hits may rank above
        // it. So only progress is reported until all alternatives are done.
        let control = Control {
            report: &|_, progress| (control.report)(&[], progress),
            ..control
        };
        let mut answers = Vec::new();
        for choice in choices(query) {
            let choice = self.prepare(repo, history, choice, control.abandoned)?;
            answers.push(self.find(repo, history, &choice, control)?);
        }
        let mut answer = joined(history, answers);
        answer.hits.truncate(control.limit.unwrap_or(usize::MAX));
        Ok(answer)
    }
}

/// One query for each way of choosing among the alternatives. The terms that were not typed, such as
/// the command line's paths, are left out here, and `prepare` adds them again.
fn choices(query: &Query) -> Vec<Query> {
    let mut choices = vec![Query::default()];
    for group in query.groups().filter(|group| !group[0].typed.is_empty()) {
        let with = |start: &Query, term: &Term| {
            let mut longer = start.clone();
            longer.terms.push(term.clone());
            longer
        };
        let longer = choices
            .iter()
            .flat_map(|start| group.iter().map(move |term| with(start, term)));
        choices = longer.collect();
    }
    choices
}

fn joined(history: &History, answers: Vec<Answer>) -> Answer {
    let has_exact_hits = answers
        .iter()
        .any(|it| !it.hits.is_empty() && it.mistyped.is_empty());
    let (mut all, mut lists) = (Answer::default(), Vec::new());
    for mut answer in answers {
        all.warning = all.warning.or(answer.warning);
        if !has_exact_hits {
            all.mistyped.extend(answer.mistyped);
        } else if !answer.mistyped.is_empty() {
            for hit in answer
                .hits
                .iter_mut()
                .filter(|it| it.why == Some(Match::Title))
            {
                hit.why = Some(Match::Similar);
            }
        }
        lists.push(VecDeque::from(answer.hits));
    }
    let rank = |hit: &Hit| {
        let place = history.place_in_list(hit.entry);
        let is_foreign = hit.why.is_some() && history.entry(hit.entry).is_foreign();
        (is_foreign, hit.why, place.unwrap_or(usize::MAX))
    };
    // Taking the best of the first hits each time keeps every list in its own order.
    let mut seen = FxHashSet::default();
    while let Some(best) =
        (lists.iter_mut().filter(|list| !list.is_empty())).min_by_key(|list| rank(&list[0]))
    {
        all.hits
            .extend(best.pop_front().filter(|hit| seen.insert(hit.entry)));
    }
    all
}
