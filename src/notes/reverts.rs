//! Finds the changes that came and went within a range.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::detail::Group;
use crate::history::{CommitRef, EntryId, EntryRef, Extent};
use crate::message::title::conventional_type;
use crate::model::{RefKind, Source};

/// Changes reverted within the range, with their reverts. It goes newest first, so that a re-land
/// cancels the revert and the change itself stays.
pub fn cancelled<'a>(
    range: &[EntryRef<'a>],
    was_shipped: impl Fn(EntryRef<'a>) -> bool,
) -> FxHashSet<EntryId> {
    let in_range: FxHashSet<_> = range.iter().map(|entry| entry.id()).collect();
    let mut cancelled = FxHashSet::default();
    for &revert in range {
        let links = revert.reverts();
        if links.is_empty() || cancelled.contains(&revert.id()) {
            continue;
        }
        let whole = links.iter().filter(|link| link.extent == Extent::Whole);
        let undone: Vec<_> = whole
            .map(|link| link.to)
            .filter(|to| in_range.contains(to) && !was_shipped(revert.other(*to)))
            .collect();
        if undone.len() == links.len() && only_reverts(revert) {
            cancelled.insert(revert.id());
        }
        cancelled.extend(undone);
    }
    cancelled
}

/// The commits of one merge, newest first, without those that it both makes and reverts.
pub fn lasting<'a>(newest_first: &[CommitRef<'a>]) -> Vec<CommitRef<'a>> {
    let mut pending: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    let mut kept: Vec<_> = newest_first.iter().copied().map(Some).collect();
    for (at, commit) in newest_first.iter().enumerate() {
        let Some(row) = commit.row() else { continue };
        if let Some(revert) = pending.get_mut(&row.title_key()).and_then(Vec::pop) {
            (kept[at], kept[revert]) = (None, None);
        } else if let Some(undone) = row.undoes_key() {
            pending.entry(undone).or_default().push(at);
        }
    }
    kept.into_iter().flatten().collect()
}

/// False for a larger PR in which one commit happens to be a revert, and for a fix that reverts on its way.
fn only_reverts(entry: EntryRef<'_>) -> bool {
    let has_own_aim = conventional_type(entry.title()).is_some_and(|(word, _)| {
        matches!(Group::of_type(word), Some(Group::Fixes | Group::Features))
    });
    if has_own_aim && entry.title_row().undoes_key().is_none() {
        return false;
    }
    let mut citations = entry.citations().iter();
    let says_so = citations
        .any(|cited| cited.claim().kind() == RefKind::Reverts && cited.source() != Source::Commit);
    let mut rows = entry.merged().map(|commit| commit.row());
    says_so
        || entry.title_row().undoes_key().is_some()
        || rows.all(|row| row.is_some_and(|row| row.undoes_key().is_some()))
}
