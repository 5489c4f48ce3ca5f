//! Which entries of a range belong in its release notes, and with what words.

use rustc_hash::FxHashSet;

use crate::detail::Description;
use crate::git::Objects;
use crate::history::{EntryId, Index, Kind};
use crate::message::Note;
use crate::model::{RefKind, Source};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Include {
    Pulls,
    CommitsToo,
}

pub struct Item {
    pub entry: EntryId,
    pub description: Description,
    /// `None` when the title has to stand in.
    pub note: Option<String>,
    pub action_required: bool,
}

pub fn select(objects: &Objects<'_>, index: &Index, include: Include) -> Vec<Item> {
    let own: Vec<_> = index
        .listed()
        .iter()
        .copied()
        .filter(|&id| !index.entry(id).foreign)
        .collect();
    let has_pulls = own.iter().any(|&id| index.entry(id).kind == Kind::Pull);
    let cancelled = cancelled(index, &own);
    let belongs = |id: &EntryId| {
        !cancelled.contains(id)
            && (index.entry(*id).kind == Kind::Pull || include == Include::CommitsToo || !has_pulls)
    };
    own.into_iter()
        .filter(belongs)
        .filter_map(|id| item(objects, index, id))
        .collect()
}

/// `None` when the note says "none".
fn item(objects: &Objects<'_>, index: &Index, entry: EntryId) -> Option<Item> {
    let description = Description::read(objects, index, entry);
    let notes: Vec<_> = match &description.pull.release_note {
        Note::Absent => index
            .originals(entry)
            .map(|original| {
                Description::read(objects, index, original)
                    .pull
                    .release_note
            })
            .collect(),
        own => vec![own.clone()],
    };
    if !notes.is_empty() && notes.iter().all(|note| *note == Note::Declined) {
        return None;
    }
    let mut texts: Vec<_> = notes.iter().filter_map(Note::text).collect();
    texts.dedup();
    let action_required = notes.iter().any(|note| {
        matches!(
            note,
            Note::Text {
                action_required: true,
                ..
            }
        )
    });
    Some(Item {
        entry,
        description,
        note: (!texts.is_empty()).then(|| texts.join("\n")),
        action_required,
    })
}

/// Changes reverted within the range, with their reverts. Newest first, so that a re-land cancels
/// the revert and the change itself stays.
fn cancelled(index: &Index, range: &[EntryId]) -> FxHashSet<EntryId> {
    let in_range: FxHashSet<_> = range.iter().copied().collect();
    let mut cancelled = FxHashSet::default();
    for &revert in range {
        let links = index.reverted_by(revert);
        if links.is_empty() || cancelled.contains(&revert) {
            continue;
        }
        let undone: Vec<_> = links
            .iter()
            .filter(|link| !link.partial && in_range.contains(&link.to))
            .map(|link| link.to)
            .collect();
        if undone.len() == links.len() && only_reverts(index, revert) {
            cancelled.insert(revert);
        }
        cancelled.extend(undone);
    }
    cancelled
}

/// False for a larger PR in which one commit happens to be a revert.
fn only_reverts(index: &Index, id: EntryId) -> bool {
    let says_so = index.citations_of(id).any(|citation| {
        citation.claim.kind() == RefKind::Reverts && citation.source != Source::Commit
    });
    let commits_do = || {
        index.merged(id).iter().all(|&node| {
            index
                .store
                .first_row(node)
                .is_some_and(|row| row.undoes_key != 0)
        })
    };
    says_so || index.title_row(id).undoes_key != 0 || commits_do()
}
