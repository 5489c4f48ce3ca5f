//! Links between changes, searchable from either end.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::history::piece::Piece;
use crate::storage::{Column, FileReader, FileWriter, Miss};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum LinkKind {
    /// The same change on another line of history.
    Copy,
    Revert,
    /// The same change once more, after a revert.
    Reland,
}

/// Why a link is believed. The stronger comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Reason {
    /// A message or a branch's name says so.
    Named,
    /// It kept the other's number and title.
    SameNumber,
    /// A backport mentions the other. It might as well mention what it has to do without, so this
    /// holds only where their lines don't speak against it.
    Mentioned,
    /// It has the same patch or, for a revert, the inverse one.
    Patch,
    /// It has the other's author, date and title, all of which `git cherry-pick` keeps.
    Twin,
    /// Its title repeats the other's, with a mark such as `[1.5]` or `Revert`, or beside a mention.
    Title,
    /// It has the other's title, and many of its lines.
    TitleAndLines,
    /// It leaves the other's telling lines in the files.
    Lines,
}

/// How much of its target a link says that it takes out or copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Extent {
    Whole,
    Part,
}

impl Extent {
    pub fn part_if(is_partial: bool) -> Self {
        if is_partial { Self::Part } else { Self::Whole }
    }
}

/// What `from` does to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Link {
    pub from: Piece,
    pub to: Piece,
    pub kind: LinkKind,
    pub reason: Reason,
    pub extent: Extent,
    padding: u8,
}

impl Link {
    pub fn new(from: Piece, kind: LinkKind, to: Piece, reason: Reason) -> Self {
        Self {
            from,
            to,
            kind,
            extent: Extent::Whole,
            reason,
            padding: 0,
        }
    }

    pub fn is_whole(self) -> bool {
        self.extent == Extent::Whole && self.to.is_whole()
    }

    pub fn with_extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    pub fn with_ends(self, from: Piece, to: Piece) -> Self {
        Self { from, to, ..self }
    }

    /// Sorts links, and keeps the strongest of each kind between two pieces.
    pub fn strongest(mut links: Vec<Self>) -> Vec<Self> {
        links.sort_unstable();
        links.dedup_by_key(|link| (link.from, link.to, link.kind));
        links
    }
}

pub struct Links {
    by_from: Column<Link>,
    by_to: Column<Link>,
}

impl Links {
    pub fn new(links: Vec<Link>) -> Self {
        let links = Link::strongest(links);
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

    pub fn read(file: &mut FileReader, name: &'static str, facts: &Facts) -> Result<Self, Miss> {
        let (entries, commits) = (facts.entries.len(), facts.graph.len());
        let joins_entries =
            move |link: &Link| link.from.fits(entries, commits) && link.to.fits(entries, commits);
        Ok(Self {
            by_from: file.column(name)?.requiring(joins_entries),
            by_to: file.column(name)?.requiring(joins_entries),
        })
    }

    pub fn all(&self) -> &[Link] {
        self.by_from.all()
    }

    pub fn from(&self, id: EntryId) -> &[Link] {
        let key = id.index() as u64;
        self.by_from
            .run(key..key + 1, |link| link.from.entry.index() as u64)
    }

    pub fn to(&self, id: EntryId) -> &[Link] {
        let key = id.index() as u64;
        self.by_to
            .run(key..key + 1, |link| link.to.entry.index() as u64)
    }
}
