//! Which entries of a range belong in its release notes, and with what words.

use rustc_hash::FxHashSet;

use crate::detail::Description;
use crate::git::Objects;
use crate::history::{EntryId, EntryRef, Extent, History, Kind};
use crate::message::Note;
use crate::model::{RefKind, Source};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Include {
    Pulls,
    CommitsToo,
}

pub struct Item<'a> {
    pub entry: EntryRef<'a>,
    pub description: Description,
    /// `None` when the title has to stand in.
    pub note: Option<String>,
    pub action_required: bool,
}

pub fn select<'a>(objects: &Objects<'_>, history: &'a History, include: Include) -> Vec<Item<'a>> {
    let listed = history.listed().map(|id| history.entry(id));
    let own: Vec<_> = listed.filter(|entry| !entry.is_foreign()).collect();
    let has_pulls = own.iter().any(|entry| entry.kind() == Kind::Pull);
    let takes_commits = include == Include::CommitsToo || !has_pulls;
    let cancelled = cancelled(&own);
    own.into_iter()
        .filter(|entry| !cancelled.contains(&entry.id()))
        .filter(|entry| entry.kind() == Kind::Pull || takes_commits)
        .filter_map(|entry| item(objects, entry))
        .collect()
}

/// `None` when the note says "none".
fn item<'a>(objects: &Objects<'_>, entry: EntryRef<'a>) -> Option<Item<'a>> {
    let description = Description::read(objects, entry);
    let note_of = |original| Description::read(objects, original).pull.release_note;
    let notes: Vec<_> = match &description.pull.release_note {
        Note::Absent => entry.originals().map(note_of).collect(),
        own => vec![own.clone()],
    };
    if !notes.is_empty() && notes.iter().all(|note| *note == Note::Declined) {
        return None;
    }
    let mut texts: Vec<_> = notes.iter().filter_map(Note::text).collect();
    texts.dedup();
    let is_urgent = |note: &Note| {
        matches!(
            note,
            Note::Text {
                action_required: true,
                ..
            }
        )
    };
    Some(Item {
        entry,
        description,
        note: (!texts.is_empty()).then(|| texts.join("\n")),
        action_required: notes.iter().any(is_urgent),
    })
}

/// Changes reverted within the range, with their reverts. It goes newest first, so that a re-land
/// cancels the revert and the change itself stays.
fn cancelled(range: &[EntryRef<'_>]) -> FxHashSet<EntryId> {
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
            .filter(|to| in_range.contains(to))
            .collect();
        if undone.len() == links.len() && only_reverts(revert) {
            cancelled.insert(revert.id());
        }
        cancelled.extend(undone);
    }
    cancelled
}

/// False for a larger PR in which one commit happens to be a revert.
fn only_reverts(entry: EntryRef<'_>) -> bool {
    let mut citations = entry.citations().iter();
    let says_so = citations
        .any(|cited| cited.claim().kind() == RefKind::Reverts && cited.source() != Source::Commit);
    let mut rows = entry.merged().map(|commit| commit.row());
    says_so
        || entry.title_row().undoes_key().is_some()
        || rows.all(|row| row.is_some_and(|row| row.undoes_key().is_some()))
}
