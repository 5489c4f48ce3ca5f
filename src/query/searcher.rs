//! Answers one query after another, and remembers what the earlier ones read from git.

use std::sync::{Arc, Weak};

use anyhow::Result;

use super::hit::{Hit, Miss};
use super::near::{NearMisses, near_misses};
use super::plan::{Plan, plan};
use super::scan::Control;
use super::search::{Among, Context, Ranked, search};
use super::selected::Selected;
use super::slow::SlowFilters;
use super::terms::{Filter, Query, Slow, Term};
use super::{follow, located, paths};
use crate::git::Repo;
use crate::history::{EntryId, History};

/// Typing a path reads the history of each folder on the way. This many are kept for going back.
const REMEMBERED_FILTERS: usize = 32;

#[derive(Default)]
pub struct Answer {
    pub hits: Vec<Hit>,
    /// Why the hits may be incomplete.
    pub warning: Option<String>,
    /// The words that every hit has only as a mistyped match.
    pub mistyped: Vec<String>,
    /// What comes closest, when there are no hits.
    pub near_misses: Option<NearMisses>,
    /// Why there are none. Only `Searcher::answer` looks for that.
    pub miss: Option<Miss>,
    /// Set when the hits are a plan's steps.
    pub plan: Option<Plan>,
}

/// What the command line adds to every query.
#[derive(Clone, Debug)]
pub enum Within {
    /// The paths after `--`, which count as one list, so that some can exclude from the others.
    Paths(Vec<String>),
    Followed(String),
}

impl Default for Within {
    fn default() -> Self {
        Self::Paths(Vec::new())
    }
}

#[derive(Default)]
pub struct Searcher {
    within: Within,
    /// The branch that the hits are to be picked onto.
    onto: Option<String>,
    selections: Vec<(Filter, Selected)>,
    /// The entries of a range that reaches outside the list.
    beyond_the_list: Option<Vec<EntryId>>,
    slow_filters: SlowFilters,
    /// What those were read for.
    history: Weak<History>,
}

impl Searcher {
    pub fn new(within: Within) -> Self {
        Self {
            within,
            ..Self::default()
        }
    }

    pub fn onto(self, onto: Option<String>) -> Self {
        Self { onto, ..self }
    }

    pub fn branch_to_pick_onto(&self) -> Option<&str> {
        self.onto.as_deref()
    }

    /// With a branch to pick onto, turns an answer's hits into the steps of a plan.
    pub fn planned(
        &self,
        repo: &Repo,
        history: &History,
        answer: Answer,
        control: Control<'_>,
    ) -> Result<Answer> {
        let Some(branch) = self.onto.as_ref().filter(|_| !answer.hits.is_empty()) else {
            return Ok(answer);
        };
        let (hits, plan) = plan(repo, history, branch, &answer.hits, control)?;
        Ok(Answer {
            hits,
            plan: Some(plan),
            ..answer
        })
    }

    /// Completes a parsed query with what only the repository can tell, ready for `find`.
    pub fn prepare(
        &mut self,
        repo: &Repo,
        history: &Arc<History>,
        mut query: Query,
        abandoned: &(dyn Fn() -> bool + Sync),
    ) -> Result<Query> {
        if !Weak::ptr_eq(&self.history, &Arc::downgrade(history)) {
            self.selections.clear();
            self.slow_filters = SlowFilters::default();
            self.history = Arc::downgrade(history);
        }
        let surplus = self.selections.len().saturating_sub(REMEMBERED_FILTERS);
        self.selections.drain(..surplus);
        located::recognise(repo, history, &mut query)?;
        query.terms.extend(match self.within.clone() {
            Within::Paths(paths) if paths.is_empty() => None,
            Within::Paths(paths) => Some(Term::wanting(Filter::Path(paths))),
            Within::Followed(path) => Some(Term::wanting(Filter::Follow(path))),
        });
        let lacking = self.onto.clone().map(|branch| Term {
            typed: format!("--onto {branch}"),
            ..Term::wanting(Filter::Slow(Slow::Missing(branch)))
        });
        query.terms.extend(lacking);
        let filters = || query.filters().map(|(filter, _)| filter);
        // A range decides which entries the other filters must cover.
        for range in filters().filter(|filter| filter.is_range()) {
            self.select(repo, history, range, abandoned)?;
        }
        let beyond_the_list = self.range_beyond_the_list(history, &query);
        if beyond_the_list != self.beyond_the_list {
            self.selections.retain(|(filter, _)| filter.is_range());
            self.beyond_the_list = beyond_the_list;
        }
        for filter in filters() {
            self.select(repo, history, filter, abandoned)?;
        }
        let wanted = query.filters().filter(|&(_, excluded)| !excluded);
        query.pathspecs = wanted.filter_map(|(it, _)| self.pathspecs(it)).collect();
        let wanted = query.filters().filter(|&(_, excluded)| !excluded);
        let selections = wanted.filter_map(|(it, _)| self.selected(it));
        query.touches = selections.flat_map(|it| it.touches.clone()).collect();
        Ok(query)
    }

    /// Asks git, unless the filter needs nothing from it or its answer is known.
    fn select(
        &mut self,
        repo: &Repo,
        history: &History,
        filter: &Filter,
        abandoned: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let covered = || {
            let beyond = self.beyond_the_list.iter().flatten().copied();
            let unlisted = beyond.filter(|&id| history.place_in_list(id).is_none());
            history.listed().chain(unlisted).collect()
        };
        let selected = match filter {
            _ if self.selected(filter).is_some() => None,
            Filter::Path(typed) => paths::read(repo, history, covered(), typed, abandoned)?,
            Filter::Follow(typed) => follow::read(repo, history, covered(), typed, abandoned)?,
            Filter::Range { typed, range } => Some(located::in_range(history, typed, range)?),
            Filter::Line { path, line } => Some(located::at_line(repo, history, path, *line)?),
            Filter::Lines { path, lines } => {
                located::at_lines(repo, history, path, lines.clone(), abandoned)?
            }
            _ => None,
        };
        self.selections
            .extend(selected.map(|selected| (filter.clone(), selected)));
        Ok(())
    }

    fn selected(&self, filter: &Filter) -> Option<&Selected> {
        let known = self.selections.iter().find(|(known, _)| known == filter);
        known.map(|(_, selected)| selected)
    }

    fn pathspecs(&self, filter: &Filter) -> Option<Vec<String>> {
        let literal = |path| format!(":(top,literal){path}");
        match filter {
            Filter::Path(typed) => Some(typed.clone()),
            Filter::Follow(_) => Some(self.selected(filter)?.files.iter().map(literal).collect()),
            _ => None,
        }
    }

    /// Takes the query that was prepared last. The answer to an abandoned search means nothing.
    pub fn find(
        &mut self,
        repo: &Repo,
        history: &History,
        query: &Query,
        control: Control<'_>,
    ) -> Result<Answer> {
        if (control.abandoned)() {
            return Ok(Answer::default());
        }
        let mut selections = query.filters().filter_map(|(it, _)| self.selected(it));
        let mut warning = selections.find_map(|selected| selected.warning.clone());
        let context = Context {
            among: self
                .beyond_the_list
                .as_deref()
                .map_or(Among::Listed, Among::These),
            selected: &|filter| self.selected(filter),
            abandoned: control.abandoned,
        };
        let Ranked { mut hits, mistyped } = search(history, query, &context)?;
        let mut near_misses = match hits.is_empty() && !history.is_loading() {
            true => near_misses(history, query, &context)?,
            false => None,
        };
        if query.slow_terms().next().is_some() {
            // A scan of a history that is still growing would only delay that of the whole.
            if history.is_loading() {
                return Ok(Answer::default());
            }
            let slow = &mut self.slow_filters;
            let doubt = slow.narrow(repo, history, query, &mut hits, control)?;
            warning = doubt.or(warning);
        }
        if hits.is_empty() {
            warning = located::mistyped_range(repo, query).or(warning);
        }
        let limit = control.limit.unwrap_or(usize::MAX);
        hits.truncate(limit);
        if let Some(near) = &mut near_misses {
            near.hits.truncate(limit);
        }
        Ok(Answer {
            hits,
            warning,
            mistyped,
            near_misses,
            miss: None,
            plan: None,
        })
    }

    /// A range may end on another branch. Its entries are shown then, unless `--rev` forbids that.
    fn range_beyond_the_list(&self, history: &History, query: &Query) -> Option<Vec<EntryId>> {
        let is_range = |&(filter, excluded): &(&Filter, bool)| !excluded && filter.is_range();
        let range = self.selected(query.filters().find(is_range)?.0)?;
        let mut entries: Vec<_> = history.all().filter(|&id| range.has(id)).collect();
        if history.scope().chosen
            || entries
                .iter()
                .all(|&id| history.place_in_list(id).is_some())
        {
            return None;
        }
        // What another branch has of its own is newer than what it shares with this one.
        entries.sort_by_key(|&id| history.entry(id).is_viewed());
        Some(entries)
    }
}
