//! All entries, and the ways to look one up.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::builder::Builder;
use super::entry::{Entry, EntryId};
use super::forward_merges::ReleaseCommits;
use crate::commits::{Flag, RowId};
use crate::history::graph::{Graph, Position};
use crate::history::releases::Branches;
use crate::history::synced::Joins;
use crate::model::{Platform, Tip};
use crate::storage::{Column, FileReader, FileWriter, Lists, Maybe, Miss};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Numbered {
    pub number: u32,
    pub id: EntryId,
}

pub struct Entries {
    list: Column<Entry>,
    viewed_count: usize,
    /// Indexed by `Position`: the entry that is, or that landed, a commit.
    owners: Column<Maybe<EntryId>>,
    /// The same by `RowId`, which tells the PRs of a batch commit apart.
    row_owners: Column<Maybe<EntryId>>,
    merged: Lists<Position>,
    by_number: Column<Numbered>,
    /// Every lookup asks about these few, and should not read all entries to find them.
    forward_merges: Column<Position>,
    joins: Joins,
}

impl Entries {
    pub fn derive(
        graph: &Graph,
        branches: &Branches,
        tips: &[Tip],
        host: Option<Platform>,
        is_loading: bool,
    ) -> Self {
        let joins = Joins::derive(graph, branches);
        let mut builder = Builder {
            graph,
            joins: &joins,
            host,
            is_loading,
            list: Vec::with_capacity(graph.len()),
            owners: vec![Maybe::new(None); graph.len()],
            row_owners: vec![Maybe::new(None); graph.commits().row_count()],
            landed: Vec::with_capacity(graph.len()),
        };
        builder.visit_all(ReleaseCommits::new(graph, branches, tips));
        let Builder {
            mut list,
            owners,
            row_owners,
            mut landed,
            ..
        } = builder;
        landed.reverse();
        let (by_number, merged) =
            rayon::join(|| by_number(&list), || Lists::grouped(list.len(), &landed));
        let runs = by_number.chunk_by(|a, b| a.number == b.number);
        for run in runs.filter(|run| run.len() > 1) {
            share_title(graph, &mut list, run);
        }
        let forward_merges = list.iter().filter(|it| it.flags.has(Flag::MergesForward));
        Self {
            forward_merges: Vec::from_iter(forward_merges.map(|it| it.commit)).into(),
            viewed_count: list.partition_point(|entry| graph.is_viewed(entry.commit)),
            merged,
            list: list.into(),
            owners: owners.into(),
            row_owners: row_owners.into(),
            by_number: by_number.into(),
            joins,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.column("entries", &self.list);
        file.value("viewed entries", self.viewed_count);
        file.column("owners", &self.owners);
        file.column("row owners", &self.row_owners);
        self.merged.write(file, "merged commits");
        file.column("entries by number", &self.by_number);
        file.column("forward merges", &self.forward_merges);
        self.joins.write(file);
    }

    pub fn read(file: &mut FileReader, graph: &Graph) -> Result<Self, Miss> {
        let list: Column<Entry> = file.column("entries")?;
        let (count, commits, rows) = (list.len(), graph.len(), graph.commits().row_count());
        let viewed_count = file.value("viewed entries")?;
        if viewed_count > count {
            return Err(Miss::Malformed("viewed entries"));
        }
        let is_sound = move |entry: &Entry| {
            let last_row = entry.row.max(entry.title_row).max(entry.number_row);
            entry.commit.index() < commits
                && entry.brought_in.range().end <= commits
                && entry.nested_in.fits(count)
                && last_row.index() < rows
        };
        let names_entry = move |owner: &Maybe<EntryId>| owner.fits(count);
        Ok(Self {
            list: list.requiring(is_sound),
            viewed_count,
            owners: file.column("owners")?.requiring(names_entry),
            row_owners: file.column("row owners")?.requiring(names_entry),
            merged: Lists::read(file, "merged commits")?
                .requiring(move |commit: &Position| commit.index() < commits),
            by_number: file
                .column("entries by number")?
                .requiring(move |numbered: &Numbered| numbered.id.index() < count),
            forward_merges: file
                .column("forward merges")?
                .requiring(move |commit: &Position| commit.index() < commits),
            joins: Joins::read(file, graph)?,
        })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// How many entries the viewed branch has.
    pub fn viewed_count(&self) -> usize {
        self.viewed_count
    }

    #[inline]
    pub fn is_viewed(&self, id: EntryId) -> bool {
        id.index() < self.viewed_count
    }

    #[inline]
    pub fn get(&self, id: EntryId) -> &Entry {
        self.list.get(id.index())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (EntryId, &Entry)> {
        let entries = self.list.all().iter().enumerate();
        entries.map(|(at, entry)| (EntryId::at(at), entry))
    }

    pub fn forward_merges(&self) -> &[Position] {
        self.forward_merges.all()
    }

    /// For a batch commit, this is its first entry.
    #[inline]
    pub fn owner(&self, commit: Position) -> Option<EntryId> {
        self.owners.get(commit.index()).get()
    }

    #[inline]
    pub fn owner_of_row(&self, row: RowId) -> Option<EntryId> {
        self.row_owners.get(row.index()).get()
    }

    /// The row of the synced PR that an entry is.
    #[inline]
    pub fn synced_row(&self, entry: &Entry) -> Option<RowId> {
        self.joins.pull_of(entry.row)
    }

    /// The commits that an entry landed itself, oldest first, without those of its nested entries.
    #[inline]
    pub fn merged(&self, id: EntryId) -> &[Position] {
        self.merged.get(id.index())
    }

    /// PR numbers are not unique: copies, forks and imports repeat them.
    pub fn numbered(&self, number: u32) -> impl Iterator<Item = EntryId> {
        let number = u64::from(number);
        let run = self.numbered_within(number..number + 1);
        run.iter().map(|numbered| numbered.id)
    }

    pub fn numbered_within(&self, numbers: Range<u64>) -> &[Numbered] {
        self.by_number.run(numbers, |known| known.number.into())
    }

    pub fn have_same_title(&self, graph: &Graph, one: EntryId, other: EntryId) -> bool {
        let key = |id| graph.row(self.get(id).title_row).title_key();
        // A copy keeps git's title, where the original may have the forge's.
        let in_git = |id| {
            let row = graph.row(self.get(id).row);
            (!row.is_untitled()).then(|| row.title_key())
        };
        key(one) == key(other) || in_git(one).is_some_and(|key| Some(key) == in_git(other))
    }
}

fn by_number(list: &[Entry]) -> Vec<Numbered> {
    let numbered = list.iter().enumerate().filter_map(|(at, entry)| {
        let (number, id) = (entry.number()?, EntryId::at(at));
        Some(Numbered { number, id })
    });
    let mut all = Vec::with_capacity(list.len());
    all.extend(numbered);
    radsort::sort_by_key(&mut all, |known| known.number);
    all
}

/// A picked copy of an untitled merge has no second parent to take a title from, but its original has.
fn share_title(graph: &Graph, list: &mut [Entry], same_number: &[Numbered]) {
    let mut entries = same_number.iter().map(|known| list[known.id.index()]);
    let Some(titled) = entries.find(|entry| !graph.row(entry.title_row).is_untitled()) else {
        return;
    };
    for known in same_number {
        let entry = &mut list[known.id.index()];
        let row = graph.row(entry.title_row);
        if row.is_untitled() && row.folded_branch() == graph.row(titled.row).folded_branch() {
            entry.title_row = titled.title_row;
        }
    }
}
