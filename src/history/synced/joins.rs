//! Decides which commit each synced PR is.
//!
//! A number alone proves little, because forks and former homes count from 1 too. A hash alone is
//! not enough either, because a rewritten history loses it. So the order is:
//!
//! 1. the PR's own commit, if that names its number;
//! 2. a merge with its number that resembles it;
//! 3. the PR's own commit, if that names no PR;
//! 4. a commit with `(#n)` in its subject that resembles it;
//! 5. the copy that GitLab landed in place of its commit, which then doesn't count in step 3;
//! 6. for a PR without a commit here, one that closes it or names it in a trailer.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{copies, pushed, rebase};
use crate::commits::{Row, RowId, Synced, SyncedPull};
use crate::forge::Ending;
use crate::history::graph::{Graph, Position};
use crate::history::releases::Branches;
use crate::message::Role;
use crate::model::Platform;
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
    pub fn derive(graph: &Graph, branches: &Branches) -> Self {
        let Some(synced) = graph.commits().synced() else {
            return Self::default();
        };
        let mut joins = Self {
            pulls: vec![Maybe::new(None); graph.commits().row_count()].into(),
            contested: FxHashSet::default(),
        };
        let mut open = Vec::new();
        for pull in synced.pulls() {
            let commit = pull.commit().and_then(|id| graph.find(&id));
            let names_it = |&row: &RowId| {
                let row = graph.row(row);
                row.number() == Some(pull.number()) && names_a_pull(synced, row)
            };
            match commit.and_then(|commit| graph.rows(commit).find(names_it)) {
                Some(row) => _ = joins.join(graph, row, pull),
                None => open.push((pull, commit)),
            }
        }
        let may_have_a_copy = |pull, commit| {
            synced.platform() == Platform::GitLab
                && copies::landed_copy(graph, branches, pull, commit, |_| true).is_some()
        };
        let namesakes = best_namesakes(graph, synced, open.iter().map(|&(pull, _)| pull));
        let (mut copied, mut waiting) = (Vec::new(), FxHashSet::default());
        // Where one commit landed a stack of PRs, the last to be opened holds the others.
        for &(pull, commit) in open.iter().rev() {
            let is_copied = pull.ending() != Ending::Closed && may_have_a_copy(pull, commit);
            let namesake = namesakes.get(&pull.number());
            let is_contested = namesake.is_some_and(|found| found.is_stranger);
            let namesake = namesake.filter(|found| !found.is_stranger);
            let merge = namesake.filter(|found| !found.is_typed);
            let unnamed = unnamed_row(graph, synced, commit).filter(|_| !is_copied);
            let choices = [merge.map(|it| it.row), unnamed, namesake.map(|it| it.row)];
            match (choices.into_iter().flatten()).find(|&row| joins.join(graph, row, pull)) {
                Some(row) if is_contested => _ = joins.contested.insert(row),
                None if is_copied => copied.push((pull, commit)),
                None if commit.is_none() => _ = waiting.insert(pull.number()),
                None => log::debug!("synced PR {} landed as another PR", pull.number()),
                _ => {}
            }
        }
        // In a train, the last to be merged has the last copy, even where the subjects are the same.
        let merged_at = |pull| graph.row(graph.commits().row_of(pull)).time().seconds;
        copied.sort_by_key(|&(pull, _)| Reverse(merged_at(pull)));
        for (pull, commit) in copied {
            let is_free = |row| joins.is_free(graph, synced, row);
            let copy = copies::landed_copy(graph, branches, pull, commit, is_free);
            if let Some(row) = copy.or_else(|| unnamed_row(graph, synced, commit)) {
                joins.join(graph, row, pull);
            }
        }
        joins.join_pushed(graph, synced, waiting);
        joins
    }

    /// Says whether the row was still no PR.
    fn join(&mut self, graph: &Graph, row: RowId, pull: SyncedPull<'_>) -> bool {
        let slot = &mut self.pulls.to_mut()[row.index()];
        let was_free = slot.get().is_none();
        if was_free {
            *slot = Maybe::new(Some(graph.commits().row_of(pull)));
        }
        was_free
    }

    fn is_free(&self, graph: &Graph, synced: &Synced, row: RowId) -> bool {
        self.pull_of(row).is_none() && !names_a_pull(synced, graph.row(row))
    }

    /// `waiting` are the numbers of the PRs that have no commit yet.
    fn join_pushed(&mut self, graph: &Graph, synced: &Synced, mut waiting: FxHashSet<u32>) {
        let closers = pushed::closers(graph, synced, &waiting);
        if closers.is_empty() {
            return;
        }
        let is_in_a_pull = self.commits_in_pulls(graph, synced);
        for closer in closers {
            // A PR that takes the place of another closes it too, and doesn't thereby become it.
            let supersedes = closer.has_other_subject && is_in_a_pull[closer.commit.index()];
            let is_free = !supersedes && self.is_free(graph, synced, closer.row);
            if is_free
                && waiting.remove(&closer.pull)
                && let Some(pull) = synced.pull(closer.pull)
            {
                let last = self.last_to_close(graph, synced, closer.commit, pull);
                self.join(graph, last.unwrap_or(closer.row), pull);
            }
        }
    }

    /// The row of the last of the commits right after `commit` that close the same PR.
    fn last_to_close(
        &self,
        graph: &Graph,
        synced: &Synced,
        commit: Position,
        pull: SyncedPull<'_>,
    ) -> Option<RowId> {
        let later = (commit.index() + 1..graph.len()).map(Position::at);
        let run = later.map_while(|next| {
            let row = graph.rows(next).next()?;
            let goes_on = rebase::parent_in_run(graph, next).is_some()
                && self.is_free(graph, synced, row)
                && pushed::closes(graph, synced, next, pull);
            goes_on.then_some(row)
        });
        run.last()
    }

    /// For each `Position`, whether it came in with a PR that is known so far.
    fn commits_in_pulls(&self, graph: &Graph, synced: &Synced) -> Vec<bool> {
        let (mut is_inside, mut floor) = (vec![false; graph.len()], graph.len());
        for commit in (0..graph.len()).rev().map(Position::at) {
            is_inside[commit.index()] = commit.index() >= floor;
            if !graph
                .rows(commit)
                .all(|row| self.is_free(graph, synced, row))
            {
                let first = self.first_of_rebase(graph, commit).map(Position::index);
                floor = floor.min(first.unwrap_or(graph.brought_in(commit).start));
            }
        }
        is_inside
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

    /// The oldest commit of the PR that ends at `last`, if it was rebased, fast-forwarded or pushed.
    pub fn first_of_rebase(&self, graph: &Graph, last: Position) -> Option<Position> {
        let (synced, row) = (graph.commits().synced()?, graph.rows(last).next()?);
        let pull = graph.commits().synced_pull(self.pull_of(row)?)?;
        let is_free = |row| self.is_free(graph, synced, row);
        // A squash names its PR. Its subject may well be that of the PR's last commit too.
        if names_a_pull(synced, graph.row(row)) {
            return None;
        }
        let closes_it = |commit| pushed::closes(graph, synced, commit, pull);
        rebase::first_commit(graph, last, pull.subject_keys(), is_free, closes_it)
    }
}

/// The row of a PR's own commit, unless that names a PR.
fn unnamed_row(graph: &Graph, synced: &Synced, commit: Option<Position>) -> Option<RowId> {
    let row = graph.rows(commit?).next()?;
    (!names_a_pull(synced, graph.row(row))).then_some(row)
}

/// Whether a message's number is a PR's. People also end a subject with the number of an issue.
fn names_a_pull(synced: &Synced, row: Row<'_>) -> bool {
    let is_an_issues = |number| {
        row.format().role() == Role::Squash
            && (!synced.platform().shares_numbers() || synced.issue(number).is_some())
    };
    let number = row.pull_number_on(Some(synced.platform()));
    // The forge knows better which commits make up such a PR.
    !row.format().may_repeat() && number.is_some_and(|number| !is_an_issues(number.get()))
}

/// For each of these PRs, the message with its number that resembles it most.
fn best_namesakes<'a>(
    graph: &Graph,
    synced: &Synced,
    pulls: impl Iterator<Item = SyncedPull<'a>>,
) -> FxHashMap<u32, Namesake> {
    let commits = graph.commits();
    let wanted = pulls.map(|pull| (pull.number(), pull));
    let wanted: FxHashMap<_, _> = wanted.collect();
    let mut best = FxHashMap::default();
    for (id, row) in commits.all_rows() {
        if let Some(number) = row.number()
            && let Some(&pull) = wanted.get(&number)
            && names_a_pull(synced, row)
            && let Some(commit) = graph.commit_of(id)
        {
            let most_seconds = match pull.ending() {
                Ending::Closed => pushed::PUSH_SECONDS,
                _ => SAME_MERGE_SECONDS,
            };
            let pull = graph.row(commits.row_of(pull));
            let has_other_title = row.title_key() != pull.title_key();
            let seconds_apart = row.time().seconds.abs_diff(pull.time().seconds);
            let found = Namesake {
                is_stranger: has_other_title
                    && seconds_apart > most_seconds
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
