//! Answers one query after another, and remembers what the earlier ones read from git.

use std::sync::{Arc, Weak};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::hit::Hit;
use super::parse::Query;
use super::paths::PathHistory;
use super::search::{Among, Context, search};
use crate::git::Repo;
use crate::history::{EntryId, History};

/// Typing a path reads the history of each folder on the way. This many are kept for going back.
const REMEMBERED_PATHS: usize = 32;

#[derive(Default)]
pub struct Answer {
    pub hits: Vec<Hit>,
    /// Why the hits may be incomplete.
    pub warning: Option<String>,
}

pub struct Searcher {
    /// The paths after `--`, which count as one list, so that some can exclude from the others.
    paths: Vec<String>,
    path_histories: FxHashMap<Vec<String>, PathHistory>,
    /// What those were read for.
    history: Weak<History>,
}

impl Searcher {
    pub fn new(paths: Vec<String>) -> Self {
        Self {
            paths,
            path_histories: FxHashMap::default(),
            history: Weak::new(),
        }
    }

    /// An abandoned search returns no hits.
    pub fn find(
        &mut self,
        repo: &Repo,
        history: &Arc<History>,
        query: &Query,
        abandoned: &(dyn Fn() -> bool + Sync),
    ) -> Result<Answer> {
        let is_same_history = Weak::ptr_eq(&self.history, &Arc::downgrade(history));
        if !is_same_history || self.path_histories.len() > REMEMBERED_PATHS {
            self.path_histories.clear();
            self.history = Arc::downgrade(history);
        }
        let mut warning = None;
        let filters = query.paths().map(|path| vec![path.to_owned()]);
        let lists = std::iter::once(self.paths.clone()).chain(filters);
        for typed in lists.filter(|list| !list.is_empty()) {
            if !self.path_histories.contains_key(&typed) {
                let Some(read) = PathHistory::read(repo, history, &typed, abandoned)? else {
                    return Ok(Answer::default());
                };
                self.path_histories.insert(typed.clone(), read);
            }
            warning = self.path_histories[&typed].warning.clone().or(warning);
        }
        let of_filters: FxHashMap<_, _> = query
            .paths()
            .map(|path| (path, &self.path_histories[&vec![path.to_owned()]]))
            .collect();
        let touched = |path: &str, id: EntryId| of_filters[path].was_changed_by(id);
        let context = Context {
            among: Among::Listed,
            touched: &touched,
            abandoned,
        };
        let mut hits = search(history, query, &context)?;
        if let Some(listed_paths) = self.path_histories.get(&self.paths) {
            hits.retain(|hit| listed_paths.was_changed_by(hit.entry));
        }
        Ok(Answer { hits, warning })
    }
}
