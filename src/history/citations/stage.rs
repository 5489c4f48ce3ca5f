//! Every entry's citations, with the indexes that lead back from their targets.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::citation::{Citation, CitationTarget};
use super::resolver::Resolver;
use crate::history::entries::{Entries, EntryId};
use crate::history::graph::Graph;
use crate::history::identity::Identity;
use crate::storage::{Column, FileReader, FileWriter, Lists, Miss};

/// A line of an index into the citations.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Keyed {
    key: u32,
    citation: u32,
}

pub struct Citations {
    /// A list for each entry.
    by_entry: Lists<Citation>,
    /// Those of this repository's numbers, by number.
    by_number: Column<Keyed>,
    /// Those of commits, by the entry that landed the commit.
    by_commits_entry: Column<Keyed>,
}

impl Citations {
    pub fn derive(graph: &Graph, entries: &Entries, identity: &Identity) -> Self {
        let resolver = Resolver {
            graph,
            entries,
            identity,
        };
        let (half, count) = (entries.len() / 2, entries.len());
        let (mut by_entry, second_half) =
            rayon::join(|| resolver.lists(0..half), || resolver.lists(half..count));
        by_entry.append(&second_half);
        let number = |target| match target {
            CitationTarget::Own { number, .. } => Some(number),
            _ => None,
        };
        let commits_entry = |target| match target {
            CitationTarget::Commit(commit) => Some(entries.owner(commit)?.index() as u32),
            _ => None,
        };
        let (by_number, by_commits_entry) = rayon::join(
            || index(&by_entry, number),
            || index(&by_entry, commits_entry),
        );
        Self {
            by_entry,
            by_number,
            by_commits_entry,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.by_entry.write(file, "citations");
        file.column("citations by number", &self.by_number);
        file.column("citations by commit", &self.by_commits_entry);
    }

    pub fn read(file: &mut FileReader, graph: &Graph, entries: &Entries) -> Result<Self, Miss> {
        let (entries, commits, rows) = (entries.len(), graph.len(), graph.commits().row_count());
        let is_sound = move |citation: &Citation| citation.fits(entries, commits, rows);
        let by_entry = Lists::read(file, "citations")?.requiring(is_sound);
        let count = by_entry.items().len();
        let names_citation = move |keyed: &Keyed| (keyed.citation as usize) < count;
        Ok(Self {
            by_entry,
            by_number: file
                .column("citations by number")?
                .requiring(names_citation),
            by_commits_entry: file
                .column("citations by commit")?
                .requiring(names_citation),
        })
    }

    /// Sorted by entry.
    pub fn all(&self) -> &[Citation] {
        self.by_entry.items().all()
    }

    #[inline]
    pub fn of(&self, id: EntryId) -> &[Citation] {
        self.by_entry.get(id.index())
    }

    /// The citations of this repository's numbers in a range.
    pub fn of_numbers(&self, numbers: Range<u64>) -> impl Iterator<Item = &Citation> {
        self.keyed(&self.by_number, numbers)
    }

    /// The citations of any commit that an entry is, or landed.
    pub fn of_commits_in(&self, id: EntryId) -> impl Iterator<Item = &Citation> {
        let key = id.index() as u64;
        self.keyed(&self.by_commits_entry, key..key + 1)
    }

    fn keyed<'a>(
        &'a self,
        index: &'a Column<Keyed>,
        keys: Range<u64>,
    ) -> impl Iterator<Item = &'a Citation> {
        let run = index.run(keys, |keyed| keyed.key.into()).iter();
        run.map(|keyed| self.by_entry.items().get(keyed.citation as usize))
    }
}

fn index(
    citations: &Lists<Citation>,
    key: impl Fn(CitationTarget) -> Option<u32>,
) -> Column<Keyed> {
    let keyed = (0..)
        .zip(citations.items().all())
        .filter_map(|(at, citation)| {
            Some(Keyed {
                key: key(citation.target())?,
                citation: at,
            })
        });
    let mut keyed: Vec<_> = keyed.collect();
    radsort::sort_by_key(&mut keyed, |keyed| keyed.key);
    keyed.into()
}
