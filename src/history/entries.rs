//! The stage that decides which commits are entries, in what order, and which entry landed every
//! other commit.

use std::num::NonZeroU32;
use std::ops::Range;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::forward_merges::ReleaseCommits;
use super::graph::{Graph, Position};
use super::releases::Branches;
use super::synced::Joins;
use crate::commits::{Flag, Flags, RowId};
use crate::message::{FormatId, Role};
use crate::model::Platform;
use crate::storage::{Column, FileReader, FileWriter, Lists, Maybe, Miss, Span, numbering};

numbering! {
    /// Entries are numbered in list order: newest first, and those of the viewed branch first.
    /// An entry's nested ones follow it, and the entries of one batch commit are consecutive.
    EntryId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Kind {
    Pull,
    /// A merge that names no PR.
    Merge,
    Direct,
}

#[derive(Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Entry {
    pub seconds: i64,
    pub commit: Position,
    number: Option<NonZeroU32>,
    /// The entry on the first-parent line that brought it in.
    nested_in: Maybe<EntryId>,
    pub row: RowId,
    /// The row with its title: the synced PR's, its own, or its second parent's.
    pub title_row: RowId,
    /// The row with its number and address: its own, the synced PR's, or that of the change under
    /// a Gerrit merge.
    pub number_row: RowId,
    /// The graph positions of the commits that came in with it.
    brought_in: Span,
    /// Its place among the PRs of a batch commit.
    pub place: u16,
    /// These two repeat its row's, as amended by a sync, so that a pass over the entries needn't
    /// visit the rows.
    pub flags: Flags,
    pub format: FormatId,
    pub kind: Kind,
    padding: [u8; 2],
}

impl Entry {
    #[inline]
    pub fn number(&self) -> Option<u32> {
        self.number.map(NonZeroU32::get)
    }

    #[inline]
    pub fn nested_in(&self) -> Option<EntryId> {
        self.nested_in.get()
    }

    pub fn brought_in(
        &self,
    ) -> impl DoubleEndedIterator<Item = Position> + ExactSizeIterator + use<> {
        self.brought_in.range().map(Position::at)
    }
}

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
    joins: Joins,
}

impl Entries {
    pub fn derive(
        graph: &Graph,
        branches: &Branches,
        host: Option<Platform>,
        is_loading: bool,
    ) -> Self {
        let joins = Joins::derive(graph);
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
        builder.visit_all(ReleaseCommits::new(graph, branches));
        let Builder {
            mut list,
            owners,
            row_owners,
            mut landed,
            ..
        } = builder;
        landed.reverse();
        let by_number = by_number(&list);
        let runs = by_number.chunk_by(|a, b| a.number == b.number);
        for run in runs.filter(|run| run.len() > 1) {
            share_title(graph, &mut list, run);
        }
        Self {
            viewed_count: list.partition_point(|entry| graph.is_viewed(entry.commit)),
            merged: Lists::grouped(list.len(), &landed),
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
    all.sort_unstable_by_key(|known| u64::from(known.number) << 32 | known.id.index() as u64);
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

struct Builder<'a> {
    graph: &'a Graph,
    joins: &'a Joins,
    host: Option<Platform>,
    is_loading: bool,
    list: Vec<Entry>,
    owners: Vec<Maybe<EntryId>>,
    row_owners: Vec<Maybe<EntryId>>,
    /// Each commit that is no entry, with the index of the entry that landed it.
    landed: Vec<(u32, Position)>,
}

impl Builder<'_> {
    fn visit_all(&mut self, mut release_commits: ReleaseCommits) {
        let [viewed, others] = self.graph.viewed_and_others();
        // The entries whose commits are still being passed, innermost last.
        let mut open: Vec<EntryId> = Vec::new();
        for at in viewed.rev().chain(others.rev()) {
            let commit = Position::at(at);

            let is_passed =
                |id: &mut EntryId| !self.list[id.index()].brought_in.range().contains(&at);
            while open.pop_if(|id| is_passed(id)).is_some() {}
            let is_maintained = release_commits.pass(self.graph, commit, open.is_empty());
            match open.last().copied() {
                Some(outer) if !self.stands_alone(commit, outer, is_maintained) => {
                    self.land(commit, outer)
                }
                // The load has got this far. Stopping keeps the list a true start of the final one.
                None if self.graph.rows(commit).len() == 0 => break,
                outer => {
                    if let Some(merge) = outer.filter(|_| is_maintained) {
                        let flags = &mut self.list[merge.index()].flags;
                        *flags = flags.with(Flag::MergesForward, true);
                    }
                    let first = self.list.len();
                    let landing =
                        |outer: EntryId| self.list[outer.index()].nested_in().unwrap_or(outer);
                    self.add(commit, outer.map(landing));
                    if self.graph.commits().synced().is_some() {
                        (first..self.list.len()).for_each(|at| self.join(EntryId::at(at), outer));
                    }
                    let added = (first..self.list.len()).map(EntryId::at);
                    open.extend(added.filter(|id| !self.list[id.index()].brought_in.is_empty()));
                }
            }
        }
    }

    /// Whether a commit off the first-parent line is an entry of its own, rather than a part of `outer`.
    fn stands_alone(&self, commit: Position, outer: EntryId, is_maintained: bool) -> bool {
        let Some(row) = self.graph.first_row(commit) else {
            return false;
        };
        // A branch that forked far back can lead to a part of the viewed line that the load hasn't
        // reached from above yet.
        if self.is_loading && !self.graph.descends_from_viewed_line(commit) {
            return false;
        }
        let outer = &self.list[outer.index()];
        if self.graph.commits().synced().is_some() {
            let is_pull = |row| self.joins.stands_alone(row);
            if self.graph.rows(commit).any(is_pull) {
                return true;
            }
            // Only a rebased PR brings in commits without being a merge, and they are all its own.
            if !self.graph.is_merge(outer.commit) {
                return false;
            }
        }
        if is_maintained {
            return true;
        }
        let is_in_plain_merge = outer.kind == Kind::Merge;
        match row.format_on(self.host).role() {
            Role::Pull | Role::ChangeMerge => true,
            Role::Squash => is_in_plain_merge || row.has(Flag::ByGitHub),
            Role::Change => {
                let is_what_outer_stands_for = self.graph.parent(outer.commit, 1) == Some(commit);
                row.number().is_some() && (is_in_plain_merge || !is_what_outer_stands_for)
            }
            Role::Commit => false,
        }
    }

    /// Makes a new entry the synced PR that its commit is, if there is one.
    fn join(&mut self, id: EntryId, outer: Option<EntryId>) {
        let graph = self.graph;
        let floor = outer.map_or(0, |outer| self.list[outer.index()].brought_in.range().start);
        let entry = &mut self.list[id.index()];
        let Some(synced) = self.joins.pull_of(entry.row) else {
            return;
        };
        let (row, pull) = (graph.row(synced), graph.commits().synced_pull(synced));
        self.row_owners[synced.index()] = Maybe::new(Some(id));
        entry.kind = Kind::Pull;
        if !row.is_untitled() {
            entry.title_row = synced;
        }
        if entry.number() != row.number() {
            entry.number = row.number().and_then(NonZeroU32::new);
            entry.number_row = synced;
        }
        if entry.format.platform() != row.format().platform() {
            entry.format = row.format();
        }
        if row.has(Flag::AnnouncesBackport) {
            entry.flags = entry.flags.with(Flag::AnnouncesBackport, true);
        }
        if pull.is_some_and(|pull| pull.has_description()) {
            entry.flags = entry.flags.with(Flag::HasNote, row.has(Flag::HasNote));
        }
        if let Some(first) = self.joins.first_of_rebase(graph, entry.commit) {
            entry.brought_in = Span::new(first.index().max(floor)..entry.commit.index());
        }
    }

    fn land(&mut self, commit: Position, owner: EntryId) {
        self.owners[commit.index()] = Maybe::new(Some(owner));
        for row in self.graph.rows(commit) {
            self.row_owners[row.index()] = Maybe::new(Some(owner));
        }
        self.landed.push((owner.index() as u32, commit));
    }

    fn add(&mut self, commit: Position, nested_in: Option<EntryId>) {
        let graph = self.graph;
        let (rows, all) = (graph.rows(commit), graph.brought_in(commit));
        self.owners[commit.index()] = Maybe::new(Some(EntryId::at(self.list.len())));
        // A batch commit has one parent for each PR, in the message's order.
        let is_batch = rows.len() > 1 && graph.parent_count(commit) == rows.len() + 1;
        let mut start = all.start;
        for (place, id) in rows.enumerate() {
            let row = graph.row(id);
            let head = graph.parent(commit, if is_batch { place + 1 } else { 1 });
            let end = match head {
                Some(head) if is_batch => (head.index() + 1).clamp(start, all.end),
                _ => all.end,
            };
            let head_row = || head.and_then(|head| graph.rows(head).next()).unwrap_or(id);
            let (kind, number_row) = match row.format_on(self.host).role() {
                Role::Commit if graph.is_merge(commit) => (Kind::Merge, id),
                Role::Commit => (Kind::Direct, id),
                Role::ChangeMerge => (Kind::Pull, head_row()),
                Role::Pull | Role::Squash | Role::Change => (Kind::Pull, id),
            };
            self.row_owners[id.index()] = Maybe::new(Some(EntryId::at(self.list.len())));
            self.list.push(Entry {
                seconds: row.time().seconds,
                commit,
                number: graph.row(number_row).pull_number_on(self.host),
                nested_in: Maybe::new(nested_in),
                row: id,
                title_row: if row.is_untitled() { head_row() } else { id },
                number_row,
                brought_in: Span::new(start..end),
                place: place as u16,
                kind,
                format: row.format_on(self.host),
                flags: row.flags(),
                padding: Default::default(),
            });
            start = end;
        }
    }
}
