//! Links between entries, searchable from either end.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::history::entries::EntryId;
use crate::model::RefKind;
use crate::storage::{Column, FileReader, FileWriter, Miss};

/// The stronger comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Evidence {
    Stated,
    /// No message says so. Titles, dates or nesting do.
    Inferred,
    /// A backport merely mentions it, as it might mention what it has to do without.
    Hinted,
}

/// How much of its target a revert takes out, or a backport copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Extent {
    Whole,
    Part,
}

/// What the entry `from` does to the entry `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Link {
    pub from: EntryId,
    pub to: EntryId,
    pub kind: RefKind,
    pub extent: Extent,
    pub evidence: Evidence,
    padding: u8,
}

impl Link {
    pub fn new(from: EntryId, kind: RefKind, to: EntryId, evidence: Evidence) -> Self {
        Self {
            from,
            to,
            kind,
            extent: Extent::Whole,
            evidence,
            padding: 0,
        }
    }

    pub fn with_extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }
}

pub struct Links {
    by_from: Column<Link>,
    by_to: Column<Link>,
}

impl Links {
    /// Keeps the strongest link between each pair.
    pub fn new(mut links: Vec<Link>) -> Self {
        links.sort_unstable();
        links.dedup_by_key(|link| (link.from, link.to));
        let mut by_to = links.clone();
        by_to.sort_by_key(|link| link.to);
        Self {
            by_from: links.into(),
            by_to: by_to.into(),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>, name: &'static str) {
        file.column(name, &self.by_from);
        file.column(name, &self.by_to);
    }

    pub fn read(file: &mut FileReader, name: &'static str, entries: usize) -> Result<Self, Miss> {
        let joins_entries = move |link: &Link| link.from.max(link.to).index() < entries;
        Ok(Self {
            by_from: file.column(name)?.requiring(joins_entries),
            by_to: file.column(name)?.requiring(joins_entries),
        })
    }

    pub fn all(&self) -> &[Link] {
        self.by_from.all()
    }

    pub fn from(&self, id: EntryId) -> &[Link] {
        let key = id.index();
        self.by_from.run(key..key + 1, |link| link.from.index())
    }

    pub fn to(&self, id: EntryId) -> &[Link] {
        let key = id.index();
        self.by_to.run(key..key + 1, |link| link.to.index())
    }
}
