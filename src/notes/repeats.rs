//! Chooses one entry for each change, where a range holds several copies of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drafts::is_draft;
use super::item::Item;
use crate::history::{EntryId, EntryRef, LinkKind, Position};
use crate::message::title::without_backport_marks;

/// Who stands for a change when several could.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    Original,
    /// The backport PR, and not the picked merge inside it.
    OuterCopy,
    NestedCopy,
    /// Its nested entries tell its changes apart better than it does.
    Batch,
}

/// The entries that stand for a change, each with the originals that it stands for.
pub fn without_repeats<'a>(range: &[EntryRef<'a>]) -> FxHashMap<EntryId, Vec<EntryRef<'a>>> {
    let in_range: FxHashSet<_> = range.iter().map(|entry| entry.id()).collect();
    let repeats_outer = |entry: EntryRef<'_>| {
        entry.nested_in().is_some_and(|outer| {
            in_range.contains(&outer.id())
                && without_backport_marks(outer.title()) == without_backport_marks(entry.title())
        })
    };
    let mut copies: Vec<(_, Vec<_>)> = range
        .iter()
        .filter(|&&entry| !repeats_outer(entry))
        .map(|&entry| (entry, first_originals(entry)))
        .collect();
    copies.sort_by_cached_key(|(entry, originals)| {
        let preference = match originals.len() {
            0 => Preference::Original,
            1 if entry.nested_in().is_none() => Preference::OuterCopy,
            1 => Preference::NestedCopy,
            _ => Preference::Batch,
        };
        let is_part = originals.iter().any(|it| it.part.is_some());
        (preference, is_part, is_part && is_draft(entry.title()))
    });
    // For each change, the parts of it that have a line. `None` is all of it.
    let mut noted: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    let mut chosen = FxHashMap::default();
    for (entry, mut originals) in copies {
        let is_original = originals.is_empty();
        originals.retain(|original| {
            let parts = noted.entry(original.entry.id()).or_default();
            let adds_nothing =
                parts.contains(&None) || (!parts.is_empty() && is_draft(entry.title()));
            !adds_nothing && parts.insert(original.part)
        });
        if is_original || !originals.is_empty() {
            noted.entry(entry.id()).or_default().insert(None);
            chosen.insert(entry.id(), originals.iter().map(|it| it.entry).collect());
        }
    }
    chosen
}

/// The items that only say what another says of the same originals, as the picks of a PR's commits
/// do when each takes that PR's note.
pub fn echoes(items: &[Item<'_>]) -> FxHashSet<EntryId> {
    let (mut told, mut echoes) = (FxHashSet::default(), FxHashSet::default());
    for item in items.iter().rev().filter(|it| !it.lines.is_empty()) {
        let mut is_echo = true;
        for line in &item.lines {
            let originals = Vec::from_iter(line.originals.iter().map(|it| it.id()));
            is_echo &= !originals.is_empty()
                && !told.insert((originals, line.words.text(), &line.warnings));
        }
        echoes.extend(is_echo.then(|| item.entry.id()));
    }
    echoes
}

/// An entry that a copy was made from.
#[derive(Clone, Copy)]
struct Original<'a> {
    entry: EntryRef<'a>,
    /// The commit that was picked, where that is not the whole change.
    part: Option<Position>,
}

/// The entries that a copy was made from. If it picked one commit of a PR, it still stands for only
/// that commit when the PR is itself a copy.
fn originals_of(copy: Original<'_>) -> Vec<Original<'_>> {
    let links = copy.entry.acts_on().into_iter();
    let links = links.filter(|link| link.kind != LinkKind::Revert);
    let pieces: FxHashMap<_, _> = links.map(|link| (link.to.entry, link.to)).collect();
    let part_of = |entry: EntryRef<'_>| {
        let linked = pieces.get(&entry.id()).and_then(|it| it.commit());
        linked.or_else(|| namesake_in(entry, copy.entry))
    };
    let originals = copy.entry.originals().into_iter();
    originals
        .map(|entry| Original {
            entry,
            part: copy.part.or(part_of(entry)),
        })
        .collect()
}

/// The commit of `original` that a one-commit copy picked, going by its title. A PR is often titled
/// after one of its commits, so a pick of that commit would otherwise pass for a copy of the whole PR.
fn namesake_in(original: EntryRef<'_>, copy: EntryRef<'_>) -> Option<Position> {
    let size = |entry: EntryRef<'_>| entry.merged().filter(|it| !it.is_merge()).count();
    if size(copy) > 1 || size(original) < 2 {
        return None;
    }
    let mut commits = original.merged();
    let namesake = commits.find(|it| it.row().is_some_and(|row| row.title() == copy.title()));
    namesake.map(|commit| commit.position())
}

/// Follows a copy of a copy back to where the change was first made.
fn first_originals(entry: EntryRef<'_>) -> Vec<Original<'_>> {
    let mut seen = FxHashSet::from_iter([entry.id()]);
    let mut pending = originals_of(Original { entry, part: None });
    let mut first = Vec::new();
    while let Some(original) = pending.pop() {
        if seen.insert(original.entry.id()) {
            let before = pending.len();
            let earlier = originals_of(original).into_iter();
            pending.extend(earlier.filter(|it| !seen.contains(&it.entry.id())));
            if pending.len() == before {
                first.push(original);
            }
        }
    }
    first.sort_by_key(|it| it.entry.time_order());
    first
}
