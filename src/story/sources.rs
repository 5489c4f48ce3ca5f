//! What every question about a story starts from, and the answers so far.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::turn::Thread;
use crate::commits::{Changes, Patch};
use crate::history::{
    EntryId, EntryRef, Facts, History, Link, PerEntry, Piece, Relations, Remembered, SeriesId,
    Tables, TagId,
};
use crate::message::Claim;
use crate::model::Status;

/// Where an entry landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Trunk,
    Release,
    /// An unmerged branch. It may well hold a stale copy of anything.
    Topic,
}

/// Entries by the `FileMark::keys` of their files.
pub type ByFile = FxHashMap<u32, Vec<EntryId>>;

/// The entries of one quarter of a year, with an index from each file's `FileMark::keys` to those that
/// changed it.
#[derive(Default)]
pub struct Period {
    pub entries: Vec<EntryId>,
    pub by_file: OnceLock<ByFile>,
    /// Whether some entry's trees are missing.
    pub has_gaps: OnceLock<bool>,
    /// Equal for periods with the same entries.
    pub digest: OnceLock<u64>,
}

/// The answers so far. They never change, so they last as long as the history.
pub struct Known {
    changes: Option<Arc<Changes>>,
    has_files: OnceLock<bool>,
    pub keeps_news: OnceLock<bool>,
    pub news_by_issue: OnceLock<FxHashMap<u32, Vec<(EntryId, Claim)>>>,
    /// Indexed by `EntryId`.
    pub sides: OnceLock<Vec<Side>>,
    /// One for each `Shelf`.
    pub shelves: [OnceLock<BTreeMap<i64, Period>>; 3],
    /// For each series, its releases in version order.
    pub releases: Vec<OnceLock<Vec<TagId>>>,
    /// For each branch, the releases that it is named for.
    pub releases_of_branches: Vec<OnceLock<Vec<TagId>>>,
    pub series: PerEntry<Vec<SeriesId>>,
    pub whole_patches: PerEntry<Option<Patch>>,
    pub commit_patches: PerEntry<Vec<(Piece, Patch)>>,
    pub alike: PerEntry<Vec<Link>>,
    pub originals: PerEntry<Vec<Link>>,
    pub undone: PerEntry<Vec<Link>>,
    pub reverts: PerEntry<Vec<Link>>,
    pub reverted: PerEntry<Vec<Link>>,
    pub possible_reverts: PerEntry<Vec<EntryId>>,
    pub undoing_pieces: PerEntry<Vec<Piece>>,
    pub is_unclear: PerEntry<bool>,
    /// One for each `Breadth`.
    pub threads: [PerEntry<Thread>; 2],
    /// For an entry, the last link in its chain of reverts of reverts, and whether the chain's length
    /// is odd.
    pub chain_ends: Remembered<EntryId, Option<(Link, bool)>>,
    pub statuses: PerEntry<Status>,
}

impl Known {
    fn new(facts: &Facts, changes: Option<Arc<Changes>>) -> Self {
        let count = facts.entries.len();
        Self {
            changes,
            has_files: OnceLock::new(),
            keeps_news: OnceLock::new(),
            news_by_issue: OnceLock::new(),
            sides: OnceLock::new(),
            shelves: Default::default(),
            releases: vec![OnceLock::new(); 1 + facts.tags.packages().len()],
            releases_of_branches: vec![OnceLock::new(); facts.branches.iter().count()],
            series: PerEntry::new(count),
            whole_patches: PerEntry::new(count),
            commit_patches: PerEntry::new(count),
            alike: PerEntry::new(count),
            originals: PerEntry::new(count),
            undone: PerEntry::new(count),
            reverts: PerEntry::new(count),
            reverted: PerEntry::new(count),
            possible_reverts: PerEntry::new(count),
            undoing_pieces: PerEntry::new(count),
            is_unclear: PerEntry::new(count),
            threads: [count; 2].map(PerEntry::new),
            chain_ends: Remembered::default(),
            statuses: PerEntry::new(count),
        }
    }
}

/// Gives a history the repository's files. Without them, its stories rest on messages and ancestry.
pub fn attach(tables: &Tables, changes: Arc<Changes>) {
    tables.companion(|| Known::new(tables.facts(), Some(changes)));
}

/// Where to look for the copies that no message names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    Everywhere,
    /// For a revision whose own commits do not resemble the change, and so can hold none.
    Nowhere,
}

/// A history together with the answers that were worked out for it. Each file of this folder adds its
/// own methods to this type.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub tables: &'a Tables,
    pub facts: &'a Facts,
    pub relations: &'a Relations,
    pub known: &'a Known,
    pub breadth: Breadth,
}

impl<'a> Sources<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            breadth: Breadth::Everywhere,
            facts: tables.facts(),
            relations: tables.relations(),
            known: tables.companion(|| Known::new(tables.facts(), None)),
        }
    }

    pub fn of(entry: EntryRef<'a>) -> Self {
        Self::new(entry.tables())
    }

    pub fn entry(self, id: EntryId) -> EntryRef<'a> {
        EntryRef::new(self.tables, id)
    }

    /// `None` for a history that has no repository to read, or is still loading.
    pub fn trees(self) -> Option<&'a Changes> {
        self.known.changes.as_deref()
    }

    /// `None` also in a clone without file contents, where no patch is worth a try.
    pub fn files(self) -> Option<&'a Changes> {
        let (graph, changes) = (&self.facts.graph, self.trees()?);
        let look = || {
            graph
                .head()
                .is_some_and(|it| changes.has_files(graph.tree(it)))
        };
        self.known.has_files.get_or_init(look).then_some(changes)
    }

    pub fn seconds(self, id: EntryId) -> i64 {
        self.facts.entries.get(id).seconds
    }

    /// The dates from `before` seconds before an entry until `after` seconds after it.
    pub fn dates_around(self, id: EntryId, before: i64, after: i64) -> RangeInclusive<i64> {
        self.seconds(id).saturating_sub(before)..=self.seconds(id).saturating_add(after)
    }
}

impl History {
    /// Reads the files and lines that commits changed. `None` while the history is loading.
    pub fn changes(&self) -> Option<&Arc<Changes>> {
        Sources::new(self.tables()).known.changes.as_ref()
    }
}
