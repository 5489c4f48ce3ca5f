//! Chooses one entry for each change, where a range holds several copies of it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::history::{EntryId, EntryRef};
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
    copies.sort_by_key(|(entry, originals)| match originals.len() {
        0 => Preference::Original,
        1 if entry.nested_in().is_none() => Preference::OuterCopy,
        1 => Preference::NestedCopy,
        _ => Preference::Batch,
    });
    let mut noted = FxHashSet::default();
    let mut chosen = FxHashMap::default();
    for (entry, mut originals) in copies {
        let is_original = originals.is_empty();
        originals.retain(|original| noted.insert(original.id()));
        if is_original || !originals.is_empty() {
            noted.insert(entry.id());
            chosen.insert(entry.id(), originals);
        }
    }
    chosen
}

/// Follows a copy of a copy back to where the change was first made.
fn first_originals(copy: EntryRef<'_>) -> Vec<EntryRef<'_>> {
    let mut seen = FxHashSet::from_iter([copy.id()]);
    let mut pending = copy.originals();
    let mut first = Vec::new();
    while let Some(entry) = pending.pop() {
        if seen.insert(entry.id()) {
            let before = pending.len();
            pending.extend(
                entry
                    .originals()
                    .into_iter()
                    .filter(|it| !seen.contains(&it.id())),
            );
            if pending.len() == before {
                first.push(entry);
            }
        }
    }
    first.sort_by_key(|entry| entry.time_order());
    first
}
