//! Finds the reverts that are no news, since users never had what they take out.

use rustc_hash::FxHashMap;

use super::bounds::Ends;
use crate::detail::Group;
use crate::history::{CommitRef, EntryRef};
use crate::message::title::conventional_type;
use crate::model::{RefKind, Source};
use crate::story::State;

/// Whether an entry is a change that came and went within the range, or the revert of such a change.
/// A re-land is the revert of a revert, so where it stands, it is the change itself that is listed.
pub fn is_cancelled<'a>(entry: EntryRef<'a>, ends: &Ends<'a>) -> bool {
    let came_and_went = |it| ends.at_end(it) == State::Reverted && !ends.was_shipped(it);
    let links = entry.reverts();
    let mut targets = links.iter().map(|link| entry.other(link.to.entry));
    ends.at_end(entry) == State::Reverted
        || (!links.is_empty() && targets.all(came_and_went) && only_reverts(entry))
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
