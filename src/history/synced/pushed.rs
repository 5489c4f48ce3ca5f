//! Finds the commits of PRs that were pushed by hand. The forge has such a PR as closed, and only
//! the commit's message ties the two together: it closes the PR, or names it in a trailer.

use rustc_hash::FxHashSet;

use crate::commits::{Row, RowId, Synced, SyncedPull};
use crate::forge::Ending;
use crate::history::graph::{Graph, Position};
use crate::message::{Claim, Form};

/// The push closes the PR, and a maintainer may sit on a commit for weeks before it. Further
/// apart, the number is a former tracker's, or the PR served as a report of the bug.
pub(super) const PUSH_SECONDS: u64 = 30 * 24 * 60 * 60;
/// A message that names a repository may mean another one, whose numbers are much the same.
const NAMED_PUSH_SECONDS: u64 = 24 * 60 * 60;

/// A commit that says it closes a PR.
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

/// Those of the PRs with these numbers, the likeliest first.
pub fn closers(graph: &Graph, synced: &Synced, numbers: &FxHashSet<u32>) -> Vec<Closer> {
    if numbers.is_empty() {
        return Vec::new();
    }
    let commits = graph.commits();
    let citing = numbers.iter().flat_map(|&number| {
        let only = u64::from(number)..u64::from(number) + 1;
        commits.citing_numbers(only).map(move |row| (number, row))
    });
    let naming = (commits.all_rows()).filter_map(|(id, row)| Some((in_trailer(row)?, id)));
    let mut found: Vec<_> = citing
        .chain(naming.filter(|(number, _)| numbers.contains(number)))
        .filter_map(|(number, row)| closer(graph, synced, synced.pull(number)?, row))
        .collect();
    found.sort_unstable();
    found
}

fn closer(graph: &Graph, synced: &Synced, pull: SyncedPull<'_>, id: RowId) -> Option<Closer> {
    let (row, own_row) = (graph.row(id), graph.row(graph.commits().row_of(pull)));
    let commit = graph.commit_of(id)?;
    let most_seconds = closings(synced, row, pull)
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

/// Whether a commit's message closes a PR.
pub fn closes(graph: &Graph, synced: &Synced, commit: Position, pull: SyncedPull<'_>) -> bool {
    let row = graph.first_row(commit);
    row.is_some_and(|row| closings(synced, row, pull).next().is_some())
}

/// The repository, as it is spelled, in each place where a message closes a PR with that one's number.
fn closings<'a>(
    synced: &Synced,
    row: Row<'a>,
    pull: SyncedPull<'_>,
) -> impl Iterator<Item = &'a str> {
    let (number, shares_numbers) = (pull.number(), synced.platform().shares_numbers());
    let own = in_trailer(row).filter(|&own| !shares_numbers || synced.issue(own).is_none());
    // To "fix" a merged PR is to follow it up, and a commit that names its own PR replaces any other.
    let is_by_words = pull.ending() == Ending::Closed && own.is_none();
    let by_words = row.references().filter_map(move |(cited, claim, _)| {
        let is_a_pull = match cited.form {
            Form::Bang | Form::Pull => true,
            Form::Hash => shares_numbers,
            _ => false,
        };
        (is_by_words && claim == Claim::Fixes && is_a_pull && cited.number == number)
            .then_some(cited.name)
    });
    by_words.chain((own == Some(number)).then(|| row.repo()))
}

/// The number in a line that each commit of a PR may have.
fn in_trailer(row: Row<'_>) -> Option<u32> {
    row.number().filter(|_| row.format().may_repeat())
}
