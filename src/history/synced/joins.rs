//! Decides which commit each synced PR is.
//!
//! A number alone proves little, because forks and former homes count from 1 too. A hash alone is
//! not enough either, because a rewritten history loses it. So the order is:
//!
//! 1. the PR's own commit, if that names its number;
//! 2. a merge with its number that resembles it;
//! 3. the PR's own commit, if that names no PR;
//! 4. a commit with `(#n)` in its subject that resembles it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rebase;
use crate::commits::{Row, RowId, Synced, SyncedPull};
use crate::history::graph::{Graph, Position};
use crate::message::Role;
use crate::storage::{Column, FileReader, FileWriter, Maybe, Miss};

/// A maintainer who merges on their own machine may push hours later, and the forge notes the push.
pub(super) const SAME_MERGE_SECONDS: u64 = 24 * 60 * 60;

#[derive(Default)]
pub struct Joins {
    /// For each commit's row, the row of the PR that it is. It is empty when nothing is synced.
    pulls: Column<Maybe<RowId>>,
    /// The rows that got a number which some other message has too. Only deriving asks for them.
    contested: FxHashSet<RowId>,
}

/// A commit's row with the number of a PR whose own commit doesn't have it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Namesake {
    /// The fields are in the order of their weight, and less is better.
    is_stranger: bool,
    is_typed: bool,
    has_other_title: bool,
    seconds_apart: u64,
    commit: Position,
    row: RowId,
}

impl Joins {
    pub fn derive(graph: &Graph) -> Self {
        let Some(synced) = graph.commits().synced() else {
            return Self::default();
        };
        let mut pulls = vec![Maybe::new(None); graph.commits().row_count()];
        let mut join = |row: RowId, pull| {
            let slot = &mut pulls[row.index()];
            let is_free = slot.get().is_none();
            if is_free {
                *slot = Maybe::new(Some(graph.commits().row_of(pull)));
            }
            is_free
        };
        let mut open = Vec::new();
        for pull in synced.pulls() {
            let commit = pull.commit().and_then(|id| graph.find(&id));
            let names_it = |&row: &RowId| {
                let row = graph.row(row);
                row.number() == Some(pull.number()) && names_a_pull(synced, row)
            };
            match commit.and_then(|commit| graph.rows(commit).find(names_it)) {
                Some(row) => _ = join(row, pull),
                None => open.push((pull, commit)),
            }
        }
        let namesakes = best_namesakes(graph, synced, open.iter().map(|&(pull, _)| pull));
        let mut contested = FxHashSet::default();
        // Where one commit landed a stack of PRs, the last to be opened holds the others.
        for &(pull, commit) in open.iter().rev() {
            let namesake = namesakes.get(&pull.number());
            let is_contested = namesake.is_some_and(|found| found.is_stranger);
            let namesake = namesake.filter(|found| !found.is_stranger);
            let merge = namesake.filter(|found| !found.is_typed);
            let unnamed = commit.and_then(|commit| graph.rows(commit).next());
            let unnamed = unnamed.filter(|&row| !names_a_pull(synced, graph.row(row)));
            let choices = [merge.map(|it| it.row), unnamed, namesake.map(|it| it.row)];
            match choices.into_iter().flatten().find(|&row| join(row, pull)) {
                Some(row) if is_contested => _ = contested.insert(row),
                None if commit.is_some() => {
                    log::debug!("synced PR {} landed as another PR", pull.number());
                }
                _ => {}
            }
        }
        Self {
            pulls: pulls.into(),
            contested,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.column("joins", &self.pulls);
    }

    pub fn read(file: &mut FileReader, graph: &Graph) -> Result<Self, Miss> {
        let rows = graph.commits().row_count();
        let pulls = file.column("joins")?;
        Ok(Self {
            pulls: pulls.requiring(move |pull: &Maybe<RowId>| pull.fits(rows)),
            contested: FxHashSet::default(),
        })
    }

    /// The row of the synced PR that a commit's row stands for.
    #[inline]
    pub fn pull_of(&self, row: RowId) -> Option<RowId> {
        if self.pulls.len() == 0 {
            return None;
        }
        self.pulls.get(row.index()).get()
    }

    /// Whether a commit that came in with another entry is to be listed as a PR of its own. It isn't
    /// where that would list a number twice, since it can be found through that entry already.
    pub fn stands_alone(&self, row: RowId) -> bool {
        self.pull_of(row).is_some() && !self.contested.contains(&row)
    }

    /// The oldest commit of the PR that ends at `last`, if it was rebased or fast-forwarded.
    pub fn first_of_rebase(&self, graph: &Graph, last: Position) -> Option<Position> {
        let (synced, row) = (graph.commits().synced()?, graph.rows(last).next()?);
        let pull = graph.commits().synced_pull(self.pull_of(row)?)?;
        let is_free = |row| self.pull_of(row).is_none() && !names_a_pull(synced, graph.row(row));
        // A squash names its PR. Its subject may well be that of the PR's last commit too.
        if names_a_pull(synced, graph.row(row)) {
            return None;
        }
        rebase::first_commit(graph, last, pull.subject_keys(), is_free)
    }
}

/// Whether a message's number is a PR's. People also end a subject with the number of an issue.
fn names_a_pull(synced: &Synced, row: Row<'_>) -> bool {
    let is_an_issues = |number| {
        row.format().role() == Role::Squash
            && (!synced.platform().shares_numbers() || synced.issue(number).is_some())
    };
    let number = row.pull_number_on(Some(synced.platform()));
    number.is_some_and(|number| !is_an_issues(number.get()))
}

/// For each of these PRs, the message with its number that resembles it most.
fn best_namesakes<'a>(
    graph: &Graph,
    synced: &Synced,
    pulls: impl Iterator<Item = SyncedPull<'a>>,
) -> FxHashMap<u32, Namesake> {
    let commits = graph.commits();
    let wanted = pulls.map(|pull| (pull.number(), commits.row_of(pull)));
    let wanted: FxHashMap<_, _> = wanted.collect();
    let mut best = FxHashMap::default();
    for (id, row) in commits.all_rows() {
        if let Some(number) = row.number()
            && let Some(&pull) = wanted.get(&number)
            && names_a_pull(synced, row)
            && let Some(commit) = graph.commit_of(id)
        {
            let pull = graph.row(pull);
            let has_other_title = row.title_key() != pull.title_key();
            let seconds_apart = row.time().seconds.abs_diff(pull.time().seconds);
            let found = Namesake {
                is_stranger: has_other_title
                    && seconds_apart > SAME_MERGE_SECONDS
                    && !is_from_same_branch(graph, row, pull),
                is_typed: row.format().role() != Role::Pull,
                has_other_title,
                seconds_apart,
                commit,
                row: id,
            };
            let earlier = best.entry(number).or_insert(found);
            *earlier = found.min(*earlier);
        }
    }
    best
}

/// A branch such as `patch-1` says nothing without its owner.
fn is_from_same_branch(graph: &Graph, one: Row<'_>, other: Row<'_>) -> bool {
    let login = |row: Row<'_>| Some(graph.commits().person(row.login()?).name);
    let logins = login(one).zip(login(other));
    !one.folded_branch().is_empty()
        && one.folded_branch() == other.folded_branch()
        && logins.is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
}
