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
    /// The paths after `--`, of which an entry must have changed one.
    paths: Vec<String>,
    path_histories: FxHashMap<String, PathHistory>,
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
        for typed in self.paths.iter().map(String::as_str).chain(query.paths()) {
            if !self.path_histories.contains_key(typed) {
                let Some(read) = PathHistory::read(repo, history, typed, abandoned)? else {
                    return Ok(Answer::default());
                };
                self.path_histories.insert(typed.to_owned(), read);
            }
            if self.path_histories[typed].lacks_trees {
                warning = Some(format!(
                    "some trees are missing from this repository, so changes to '{typed}' may be missed"
                ));
            }
        }
        let touched = |path: &str, id: EntryId| self.path_histories[path].was_changed_by(id);
        let context = Context {
            among: Among::Listed,
            touched: &touched,
            abandoned,
        };
        let mut hits = search(history, query, &context)?;
        if !self.paths.is_empty() {
            hits.retain(|hit| self.paths.iter().any(|path| touched(path, hit.entry)));
        }
        Ok(Answer { hits, warning })
    }
}
