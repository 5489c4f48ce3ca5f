//! The in-memory cache that every command and pane reads. Its answers never change.

use std::ops::Range;

use super::citations::Citations;
use super::commit_ref::CommitRef;
use super::entries::EntryId;
use super::entry_ref::{EntryKey, EntryRef};
use super::identity::Home;
use super::listing::{Listing, Scope};
use super::releases::{Series, SeriesId, Tag, TagId};
use super::tables::{Completeness, Tables};
use crate::commits::{Commits, PersonId, RowId};
use crate::model::{ObjectId, Space};

/// History that is not there, which the user should know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Unreadable { count: usize, example: ObjectId },
    Shallow,
}

pub struct History {
    tables: Tables,
    scope: Scope,
    listing: Listing,
}

impl History {
    pub fn new(tables: Tables, scope: Scope) -> Self {
        let scope = scope.completed(&tables.facts);
        Self {
            listing: Listing::new(&tables.facts, &scope),
            tables,
            scope,
        }
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn home(&self) -> &Home {
        self.tables.facts.identity.home()
    }

    pub fn is_loading(&self) -> bool {
        self.tables.is_loading()
    }

    pub fn gap(&self) -> Option<Gap> {
        let count = self.tables.unread().len();
        match (self.tables.completeness, self.tables.unread().min()) {
            (Completeness::Loading, _) | (Completeness::Whole, None) => None,
            (_, Some(example)) => Some(Gap::Unreadable { count, example }),
            (Completeness::Shallow, None) => Some(Gap::Shallow),
        }
    }

    #[inline]
    pub fn entry(&self, id: EntryId) -> EntryRef<'_> {
        EntryRef::new(&self.tables, id)
    }

    /// Every entry: those of the viewed branch, then those of other branches and tags.
    pub fn all(&self) -> impl ExactSizeIterator<Item = EntryId> + use<> {
        (0..self.tables.facts.entries.len()).map(EntryId::at)
    }

    /// The entries in scope, in list order.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = EntryId> + ExactSizeIterator {
        self.listing.iter()
    }

    pub fn place_in_list(&self, id: EntryId) -> Option<usize> {
        self.listing.place(id)
    }

    pub fn find(&self, key: EntryKey) -> Option<EntryId> {
        self.commit(&key.commit)?.entries().nth(key.place.into())
    }

    pub fn commit(&self, id: &ObjectId) -> Option<CommitRef<'_>> {
        let facts = &self.tables.facts;
        Some(CommitRef::new(facts, facts.graph.find(id)?))
    }

    /// The reachable commits whose hash starts with these digits.
    pub fn commits_starting_with<'a>(
        &'a self,
        hex: &'a str,
    ) -> impl Iterator<Item = CommitRef<'a>> {
        let facts = &self.tables.facts;
        let found = facts.graph.starting_with(hex);
        found.map(|commit| CommitRef::new(facts, commit))
    }

    /// This repository's PR with a number. Of several, it is the one that the others were copied from.
    pub fn pull(&self, number: u32) -> Option<EntryRef<'_>> {
        Some(self.entry(self.tables.facts.pull_numbered(number, Space::Pull)?))
    }

    /// Every entry with a number in the range, foreign ones too.
    pub fn numbered(&self, numbers: Range<u64>) -> impl Iterator<Item = EntryRef<'_>> {
        let found = self.tables.facts.entries.numbered_within(numbers).iter();
        found.map(|numbered| self.entry(numbered.id))
    }

    pub fn citations(&self) -> Citations<'_> {
        self.tables.facts.citations()
    }

    pub fn tag(&self, id: TagId) -> Tag<'_> {
        self.tables.facts.tags.get(id)
    }

    /// Oldest first.
    pub fn tags(&self) -> impl Iterator<Item = Tag<'_>> {
        self.tables.facts.tags.iter()
    }

    pub fn series(&self, id: SeriesId) -> Series<'_> {
        self.tables.facts.tags.series(id)
    }

    pub fn main_series(&self) -> Series<'_> {
        self.tables.facts.tags.main()
    }

    /// The parsed messages, for searching their text. `owner_of_row` leads back from them.
    pub fn messages(&self) -> &Commits {
        self.tables.commits()
    }

    #[inline]
    pub fn owner_of_row(&self, row: RowId) -> Option<EntryId> {
        self.tables.facts.entries.owner_of_row(row)
    }

    pub fn folded_name(&self, person: PersonId) -> &[u8] {
        self.tables.facts.identity.folded_name(person)
    }
}
