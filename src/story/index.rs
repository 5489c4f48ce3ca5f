//! Finds the entries that changed a file.
//!
//! A branch that never touched a change's files can't hold it. Looking by date and file first settles
//! most questions without reading any contents.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::ops::RangeInclusive;

use rustc_hash::FxHasher;

use super::pieces::whole_change;
use super::sources::{ByFile, Period, Side, Sources};
use crate::commits::{FileMark, Patch};
use crate::history::{EntryId, Piece};
use crate::model::DAY;

/// Entries are indexed a quarter of a year at a time, so that a question reads little outside its dates.
const PERIOD: i64 = 91 * DAY;

/// A set of entries that is indexed by itself.
#[derive(Clone, Copy)]
pub enum Shelf {
    Trunk,
    /// The release lines and unmerged branches, which together are far smaller than the trunk.
    Others,
    /// Those that say or hint that they revert something, on any branch.
    Reverts,
}

/// The searches whose results are kept between runs.
#[derive(Clone, Copy)]
pub enum Search {
    SamePatch,
    BuriedCopy,
    BuriedReland,
}

/// Where to look.
#[derive(Clone)]
pub struct Among {
    pub shelf: Shelf,
    pub dates: RangeInclusive<i64>,
}

impl<'a> Sources<'a> {
    /// The shelves that can hold a descendant of an entry. The trunk is among them only if it has the
    /// entry.
    pub fn shelves_after(self, id: EntryId) -> &'static [Shelf] {
        let (facts, trunk) = (self.facts, self.facts.branches.default());
        let is_merged = || trunk.is_some_and(|it| it.has(&facts.graph, facts.commit(id)));
        match self.side(id) {
            Side::Trunk => &[Shelf::Trunk, Shelf::Others],
            Side::Release | Side::Topic if is_merged() => &[Shelf::Others, Shelf::Trunk],
            Side::Release | Side::Topic => &[Shelf::Others],
        }
    }

    pub fn periods(
        self,
        among: &Among,
    ) -> impl Iterator<Item = (&'a i64, &'a Period)> + Clone + use<'a> {
        let all = self.known.shelves[among.shelf as usize].get_or_init(|| self.shelve(among.shelf));
        let [first, last] =
            [among.dates.start(), among.dates.end()].map(|it| it.div_euclid(PERIOD));
        all.range(first..=last)
    }

    /// The entries that changed one of some files, or one that it may have been moved from or to.
    /// They come in the order of their ids.
    pub fn changers(
        self,
        files: impl Iterator<Item = FileMark> + Clone,
        among: &Among,
    ) -> Vec<EntryId> {
        let mut found = Vec::new();
        for (_, period) in self.periods(among) {
            let by_file = period.by_file.get_or_init(|| match among.shelf {
                Shelf::Trunk | Shelf::Others => self.index(&period.entries),
                Shelf::Reverts => self.index_of_reverts(&period.entries),
            });
            let keys = files.clone().flat_map(FileMark::keys);
            found.extend(keys.filter_map(|key| by_file.get(&key)).flatten());
        }
        found.sort_unstable();
        found.dedup();
        found.retain(|&id| among.dates.contains(&self.seconds(id)));
        found
    }

    /// The pieces of other entries that change the same files as a patch of `id`.
    pub fn with_same_files(
        self,
        id: EntryId,
        patch: &Patch,
        among: &Among,
    ) -> Vec<(Piece, &'a Patch)> {
        // A match changes every one of the files, so looking up one file finds them all. It is a main
        // file, since nearly every entry changes the changelog.
        let probe = patch.main_files().take(1).map(|at| patch.files()[at]);
        let mut entries = self.changers(probe, among);
        entries.retain(|&it| {
            it != id
                && self
                    .landed_patch(it)
                    .is_some_and(|all| patch.is_within(all))
        });
        let pieces = entries.into_iter().flat_map(|it| self.patches(it));
        pieces
            .filter(|(_, other)| patch.has_same_files(other))
            .collect()
    }

    /// Runs a search for entries that resemble `id`, or takes its result from the cache. Each hit comes
    /// with a number whose meaning is up to the search. A saved result holds while the searched periods
    /// keep the same entries, which all but the newest do.
    pub fn recall(
        self,
        search: Search,
        id: EntryId,
        among: &Among,
        run: impl FnOnce() -> Vec<(EntryId, u64)>,
    ) -> Vec<(EntryId, u64)> {
        let periods = self.periods(among).map(|(_, period)| period);
        let Some(changes) = self.files().filter(|_| periods.clone().next().is_some()) else {
            return Vec::new();
        };
        let dates = [*among.dates.start() as u64, *among.dates.end() as u64];
        let digests = periods
            .clone()
            .map(|it| *it.digest.get_or_init(|| self.digest(&it.entries)));
        let subject = [search as u64, self.digest(&[id])]
            .into_iter()
            .chain(dates)
            .chain(digests);
        // Entry ids change when the refs do, so a hit is saved as its period and its place in that.
        let place = |other: EntryId| {
            let mut numbered = (0..).zip(periods.clone());
            numbered.find_map(|(nth, it): (u64, _)| {
                Some(nth << 32 | it.entries.binary_search(&other).ok()? as u64)
            })
        };
        let entry = |place: u64| {
            periods
                .clone()
                .nth((place >> 32) as usize)?
                .entries
                .get(place as u32 as usize)
        };
        let words = changes.recall_search(&Vec::from_iter(subject), || {
            let found = run()
                .into_iter()
                .filter_map(|(other, word)| Some([place(other)?, word]));
            let found = found.flatten().collect();
            let lacks_trees = |&it: &EntryId| {
                whole_change(self.facts, it).is_some_and(|it| changes.lacks_trees(it))
            };
            let has_gaps = |it: &Period| {
                it.by_file.get().is_some()
                    && *it
                        .has_gaps
                        .get_or_init(|| it.entries.iter().any(lacks_trees))
            };
            if lacks_trees(&id) || periods.clone().any(has_gaps) {
                changes.note_lack();
            }
            found
        });
        let pairs = words.chunks_exact(2);
        pairs
            .filter_map(|pair| Some((*entry(pair[0])?, pair[1])))
            .collect()
    }

    /// Tells entries apart by their commits, and by how those were divided among them.
    fn digest(self, entries: &[EntryId]) -> u64 {
        let (facts, mut hasher) = (self.facts, FxHasher::default());
        for &id in entries {
            let entry = facts.entries.get(id);
            hasher.write(facts.graph.id(entry.commit).as_bytes());
            let shape = [
                entry.brought_in().len(),
                facts.entries.merged(id).len(),
                entry.kind as usize,
            ];
            shape.into_iter().for_each(|it| hasher.write_usize(it));
        }
        hasher.finish()
    }

    fn shelve(self, shelf: Shelf) -> BTreeMap<i64, Period> {
        let (facts, graph) = (self.facts, &self.facts.graph);
        let all = || facts.entries.iter().map(|(id, entry)| (id, entry.seconds));
        let mut dated: Vec<_> = match shelf {
            Shelf::Trunk => Vec::from_iter(all().filter(|&(id, _)| self.side(id) == Side::Trunk)),
            // A branch with a root of its own, such as a web site's, is large and holds no copies.
            Shelf::Others => Vec::from_iter(all().filter(|&(id, _)| match self.side(id) {
                Side::Topic => graph.descends_from_viewed_line(facts.commit(id)),
                side => side == Side::Release,
            })),
            Shelf::Reverts => self.relations.may_revert().collect(),
        };
        dated.retain(|&(id, _)| !facts.identity.is_foreign(id));
        let mut periods: BTreeMap<_, Period> = BTreeMap::new();
        for (id, seconds) in dated {
            let period = periods.entry(seconds.div_euclid(PERIOD));
            period.or_default().entries.push(id);
        }
        periods
    }

    pub fn index(self, entries: &[EntryId]) -> ByFile {
        self.read_patches(entries);
        let files = |id| self.landed_patch(id).map_or(&[][..], Patch::files);
        by_file(entries, |id| files(id).iter().copied())
    }

    /// Indexes each revert under just one of its main files. The change that it undoes touched all of
    /// them, so one is enough. Under all its files, a revert that edits the changelog would be a
    /// candidate for nearly every change.
    fn index_of_reverts(self, entries: &[EntryId]) -> ByFile {
        self.read_patches(entries);
        let probe = |patch: &Patch| Some(patch.files()[patch.main_files().next()?]);
        by_file(entries, |id| self.undoing_patches(id).filter_map(probe))
    }

    /// Reads what many entries changed side by side, which is quicker than one at a time.
    pub fn read_patches(self, entries: &[EntryId]) {
        let unread = entries
            .iter()
            .filter(|&&id| self.known.whole_patches.get(id).is_none());
        let unread = unread.filter_map(|&id| Some((id, whole_change(self.facts, id)?)));
        let (ids, changes): (Vec<_>, Vec<_>) = unread.unzip();
        let patches = self.files().into_iter().flat_map(|it| it.patches(&changes));
        for (id, patch) in ids.into_iter().zip(patches) {
            self.known.whole_patches.get_or(id, || patch);
        }
    }
}

fn by_file<Files: Iterator<Item = FileMark>>(
    entries: &[EntryId],
    files: impl Fn(EntryId) -> Files,
) -> ByFile {
    let mut index = ByFile::default();
    for &id in entries {
        for key in files(id).flat_map(FileMark::keys) {
            let changers = index.entry(key).or_default();
            changers.extend((changers.last() != Some(&id)).then_some(id));
        }
    }
    index
}
