//! Finds the commits of PRs that were pushed by hand. The forge has such a PR as closed, and only
//! the commit's message ties the two together.

use crate::commits::{Row, RowId, Synced, SyncedPull};
use crate::forge::Ending;
use crate::history::graph::{Graph, Position};
use crate::message::{Claim, Form};

/// The push closes the PR, and a maintainer may sit on a commit for weeks before it. Further
/// apart, the number is a former tracker's, or the PR served as a report of the bug.
pub(super) const PUSH_SECONDS: u64 = 30 * 24 * 60 * 60;
/// A message that names a repository may mean another one, whose numbers are much the same.
const NAMED_PUSH_SECONDS: u64 = 24 * 60 * 60;

/// A commit that says it closes a closed PR.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Closer {
    /// The fields are in the order of their weight, and less is better. A pick repeats the message.
    is_out_of_view: bool,
    pub has_other_subject: bool,
    seconds_apart: u64,
    pub commit: Position,
    pub row: RowId,
    pub pull: u32,
}

/// The likeliest first.
pub fn closers(graph: &Graph, synced: &Synced) -> Vec<Closer> {
    let mut found = Vec::new();
    for pull in synced.pulls().filter(|it| it.ending() == Ending::Closed) {
        let number = u64::from(pull.number());
        let citing = graph.commits().citing_numbers(number..number + 1);
        found.extend(citing.filter_map(|row| closer(graph, synced, pull, row)));
    }
    found.sort_unstable();
    found
}

fn closer(graph: &Graph, synced: &Synced, pull: SyncedPull<'_>, id: RowId) -> Option<Closer> {
    let (row, own_row) = (graph.row(id), graph.row(graph.commits().row_of(pull)));
    let commit = graph.commit_of(id)?;
    let most_seconds = closings(synced, row, pull.number())
        .map(|repo| match repo {
            "" => PUSH_SECONDS,
            _ => NAMED_PUSH_SECONDS,
        })
        .max()?;
    let has_other_subject =
        row.title_key() != own_row.title_key() && !pull.subject_keys().contains(&row.title_key());
    let seconds_apart = row.time().seconds.abs_diff(own_row.time().seconds);
    (!has_other_subject || seconds_apart <= most_seconds).then(|| Closer {
        is_out_of_view: !graph.is_viewed(commit),
        has_other_subject,
        seconds_apart,
        commit,
        row: id,
        pull: pull.number(),
    })
}

/// Whether a commit's message closes the PR with this number.
pub fn closes(graph: &Graph, synced: &Synced, commit: Position, number: u32) -> bool {
    let row = graph.first_row(commit);
    row.is_some_and(|row| closings(synced, row, number).next().is_some())
}

/// The repository, as it is spelled, in each place where a message closes a PR with this number.
fn closings<'a>(synced: &Synced, row: Row<'a>, number: u32) -> impl Iterator<Item = &'a str> {
    let shares_numbers = synced.platform().shares_numbers();
    row.references().filter_map(move |(cited, claim, _)| {
        let is_a_pull = match cited.form {
            Form::Bang | Form::Pull => true,
            Form::Hash => shares_numbers,
            _ => false,
        };
        (claim == Claim::Fixes && is_a_pull && cited.number == number).then_some(cited.name)
    })
}
