//! Finds what landed of a merge request that GitLab rebased by itself, as its merge trains do too.
//!
//! The rebase happens on a hidden ref, so the hash that GitLab names never lands. The copy keeps
//! its subject, and is made on the target branch shortly before the merge.

use std::cmp::Reverse;

use crate::commits::{RowId, SyncedPull};
use crate::history::graph::{Graph, Position, TRUNK_NAMES};
use crate::history::releases::{Branch, Branches};

/// A train makes the copy first, and merges once the pipelines of all before it have passed.
pub(super) const LONGEST_TRAIN_SECONDS: i64 = 24 * 60 * 60;
/// The server that commits is not the one that notes the merge.
const CLOCK_SKEW_SECONDS: i64 = 5 * 60;

/// `named` is the commit that GitLab names, if it is here. `None` when that commit has landed
/// itself, or no copy is found. `is_free` refuses a row that is another PR.
pub fn landed_copy(
    graph: &Graph,
    branches: &Branches,
    pull: SyncedPull<'_>,
    named: Option<Position>,
    is_free: impl Fn(RowId) -> bool,
) -> Option<RowId> {
    let name = pull.base_branch();
    let base = branches.iter().find(|branch| branch.name() == name);
    // The default branch may have been renamed since.
    let base = base.or(branches.default().filter(|_| TRUNK_NAMES.contains(&name)));
    let is_on = |branch: Branch<'_>, commit| graph.contains(branch.tip(), commit);
    if named.is_some_and(|commit| base.is_none_or(|base| is_on(base, commit))) {
        return None;
    }
    let may_be_on_base = |commit| match (base, branches.default()) {
        (Some(base), _) => is_on(base, commit),
        // The target branch isn't fetched. A commit with the same subject on the default branch is then
        // the original of this backport, and not what landed of it.
        (None, Some(default)) => !(graph.is_on_viewed_line(commit) && is_on(default, commit)),
        (None, None) => true,
    };
    let own_row = graph.row(graph.commits().row_of(pull));
    let merged = own_row.time().seconds;
    let window = merged - LONGEST_TRAIN_SECONDS..=merged + CLOCK_SKEW_SECONDS;
    let latest_titled = |key: u64| {
        let rows = graph.commits().titled(key);
        let rows = rows.filter(|&row| window.contains(&graph.row(row).time().seconds));
        let found = rows.filter_map(|row| Some((graph.commit_of(row)?, row)));
        let found = found.filter(|&(commit, row)| {
            graph.parent_count(commit) == 1 && is_free(row) && may_be_on_base(commit)
        });
        found.min_by_key(|&(commit, row)| (!graph.is_viewed(commit), Reverse(commit), row))
    };
    // A rebase drops merges and empty commits, so the last subjects may be gone. A squash has the title.
    let tip = named.and_then(|commit| Some(graph.first_row(commit)?.title_key()));
    let subjects = pull.subject_keys().iter().rev().copied();
    let mut keys = subjects.chain(tip).chain([own_row.title_key()]);
    keys.find_map(latest_titled).map(|(_, row)| row)
}
