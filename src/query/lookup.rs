//! Answers a query or a `show` target: the search itself, plus the git reads that paths and lines need.

use std::sync::{Arc, Weak};
use std::thread;

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;

use crate::git::{PathWatcher, Repo, Sighting};
use crate::history::{Completeness, EntryId, Index};
use crate::model::{ObjectId, Space};
use crate::query::{self as search, Context, Hit, Match, Query};
use crate::text;

/// Paths whose history is kept while typing.
const REMEMBERED_PATHS: usize = 32;

#[derive(Default)]
pub struct Found {
    pub hits: Vec<Hit>,
    pub warning: Option<String>,
}

/// Which entries changed one path.
struct PathHistory {
    changed: Vec<bool>,
    trees_missing: bool,
}

pub struct Searcher<'a> {
    repo: &'a Repo,
    /// The paths after `--`, of which an entry must have changed one.
    paths: &'a [String],
    histories: FxHashMap<String, PathHistory>,
    histories_of: Weak<Index>,
}

impl<'a> Searcher<'a> {
    pub fn new(repo: &'a Repo, paths: &'a [String]) -> Self {
        Self {
            repo,
            paths,
            histories: FxHashMap::default(),
            histories_of: Weak::new(),
        }
    }

    pub fn find(
        &mut self,
        index: &Arc<Index>,
        query: &Query,
        abandoned: &(dyn Fn() -> bool + Sync),
    ) -> Result<Found> {
        if !Weak::ptr_eq(&self.histories_of, &Arc::downgrade(index))
            || self.histories.len() > REMEMBERED_PATHS
        {
            self.histories.clear();
            self.histories_of = Arc::downgrade(index);
        }
        let mut warning = None;
        for typed in self.paths.iter().map(String::as_str).chain(query.paths()) {
            if !self.histories.contains_key(typed) {
                let Some(history) = path_history(self.repo, index, typed, abandoned)? else {
                    return Ok(Found::default());
                };
                self.histories.insert(typed.to_owned(), history);
            }
            if self.histories[typed].trees_missing {
                warning = Some(format!(
                    "some trees are missing from this repository, so changes to '{typed}' may be missed"
                ));
            }
        }
        let touched = |path: &str, id: EntryId| self.histories[path].changed[id.index()];
        let mut hits = search::search(
            index,
            query,
            &Context {
                candidates: index.listed(),
                touched: &touched,
                abandoned,
            },
        )?;
        hits.retain(|hit| {
            self.paths.is_empty() || self.paths.iter().any(|path| touched(path, hit.entry))
        });
        Ok(Found { hits, warning })
    }
}

/// `None` when abandoned.
fn path_history(
    repo: &Repo,
    index: &Index,
    typed: &str,
    abandoned: &(dyn Fn() -> bool + Sync),
) -> Result<Option<PathHistory>> {
    let path = repo.path_from_root(typed)?;
    let watch = |repo: Repo, ids: &[EntryId]| {
        let objects = repo.objects()?;
        let mut watcher = PathWatcher::new(&objects, &path)?;
        let store = &index.store;
        let sightings = ids.iter().take_while(|_| !abandoned()).map(|&id| {
            let node = index.entry(id).node;
            match store.parents(node).first() {
                Some(&parent) if !store.is_linked(parent) => Sighting::Absent,
                parent => {
                    watcher.compare(parent.map(|&parent| store.tree(parent)), store.tree(node))
                }
            }
        });
        anyhow::Ok(sightings.collect::<Vec<_>>())
    };
    let share = index
        .listed()
        .len()
        .div_ceil(
            thread::available_parallelism()
                .map_or(1, usize::from)
                .min(4),
        )
        .max(1);
    let sightings = thread::scope(|scope| {
        let spawn = |ids| {
            repo.reopen()
                .map(|repo| scope.spawn(move || watch(repo, ids)))
        };
        let workers = index
            .listed()
            .chunks(share)
            .map(spawn)
            .collect::<Result<Vec<_>>>()?;
        workers
            .into_iter()
            .map(|worker| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect::<Result<Vec<_>>>()
    })?
    .concat();
    if abandoned() {
        return Ok(None);
    }
    let all_are =
        |sighting| !sightings.is_empty() && sightings.iter().all(|&seen| seen == sighting);
    if all_are(Sighting::TreeMissing) {
        bail!(
            "cannot filter by '{typed}': this repository lacks its trees; use a clone that has them"
        );
    }
    if all_are(Sighting::Absent) && index.completeness != Completeness::Loading {
        bail!(
            "no file or folder '{path}' in the history of {}; paths are relative to the current folder",
            index.scope.name
        );
    }
    let mut changed = vec![false; index.all().len()];
    index
        .listed()
        .iter()
        .zip(&sightings)
        .for_each(|(id, &seen)| changed[id.index()] = seen == Sighting::Changed);
    Ok(Some(PathHistory {
        changed,
        trees_missing: sightings.contains(&Sighting::TreeMissing),
    }))
}

/// What `show` was asked for.
pub enum Subject {
    Commit(ObjectId),
    /// A number or key, and the commit that the same text may also name.
    Cited {
        query: Query,
        commit: Option<ObjectId>,
    },
}

impl Subject {
    pub fn resolve(
        repo: &Repo,
        typed: &str,
        revision: Option<ObjectId>,
        before_fetching: impl FnOnce(),
    ) -> Result<Self> {
        let typed = typed.trim();
        let query = Query::parse(typed, jiff::Timestamp::now()).unwrap_or_default();
        if query.number().is_some() && query.terms.len() == 1 {
            // `1234` abbreviates some commit in any large repository, but nobody means that.
            let commit = if text::is_commit_hash(typed) {
                repo.resolve(typed)?
            } else {
                None
            };
            return Ok(Self::Cited { query, commit });
        }
        // Compilers and grep add a column, or a closing colon.
        let mut parts: Vec<_> = typed.trim_end_matches(':').rsplitn(3, ':').collect();
        if matches!(parts[..], [_, line, _] if line.parse::<u32>().is_ok()) {
            parts.remove(0);
        }
        if let Some((line, path)) = parts
            .split_first()
            .filter(|(_, path)| !path.is_empty() && !typed.contains("://"))
            && let Ok(line) = line.parse()
        {
            let path: Vec<_> = path.iter().rev().copied().collect();
            if repo.is_partial_clone() {
                before_fetching();
            }
            return Ok(Self::Commit(repo.blame(&path.join(":"), line, revision)?));
        }
        let revision = crate::message::cited_in_url(typed).map_or(typed, |cited| cited.name);
        match repo.resolve(revision)? {
            Some(commit) => Ok(Self::Commit(commit)),
            None if crate::message::tracker_key(&revision.to_uppercase()).is_some() => {
                Ok(Self::Cited {
                    query,
                    commit: None,
                })
            }
            None => bail!(
                "unknown revision '{typed}'; give a PR or issue number, a commit, or FILE:LINE"
            ),
        }
    }

    pub fn commit(&self) -> Option<ObjectId> {
        match *self {
            Self::Commit(commit) => Some(commit),
            Self::Cited { commit, .. } => commit,
        }
    }

    pub fn query(&self) -> Option<&Query> {
        if let Self::Cited { query, .. } = self {
            Some(query)
        } else {
            None
        }
    }

    pub fn hits(&self, index: &Index) -> Result<Vec<Hit>> {
        let query = match self {
            Self::Cited { query, .. } => query,
            Self::Commit(commit) => {
                let node = index
                    .store
                    .ids
                    .find(commit)
                    .ok_or_else(|| anyhow!("cannot read commit {commit}; run git fsck"))?;
                return Ok(index
                    .entries_for(node)
                    .into_iter()
                    .map(|entry| Hit { entry, why: None })
                    .collect());
            }
        };
        let top = |candidates: &[EntryId]| {
            let hits = search::search(
                index,
                query,
                &Context {
                    candidates,
                    touched: &|_, _| true,
                    abandoned: &|| false,
                },
            )?;
            anyhow::Ok(hits.into_iter().find(|hit| hit.why < Some(Match::Prefix)))
        };
        let rank = |hit: &Hit| (index.entry(hit.entry).foreign, hit.why);
        // A mere mention here must not hide the PR itself on a release branch.
        Ok(Vec::from_iter(match top(index.listed())? {
            Some(here) if rank(&here) < (false, Some(Match::Mentions)) => Some(here),
            here => here
                .into_iter()
                .chain(top(&index.all().collect::<Vec<_>>())?)
                .min_by_key(rank),
        }))
    }
}

/// What to add to "No match" when the query is a number.
pub fn no_record_hint(index: &Index, query: &Query) -> Option<(&'static str, Option<String>)> {
    let number = query.number()?;
    let repo = Some(&*number.repo).filter(|repo| !index.home.is_own(repo));
    let space = search::space_of(index, number).unwrap_or(Space::Either);
    let hint = "Git may hold no record of the fix: a forge's default merge message leaves out the description.";
    Some((
        hint,
        index.address(index.home.platform, repo, space, number.number),
    ))
}
