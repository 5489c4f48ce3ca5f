//! Decides which commits are entries, in what order, and which entry landed every other commit.

use std::cmp::Reverse;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::home::Home;
use super::{Scope, run_of};
use crate::commits::{Column, Flag, NodeId, PersonId, Row, RowId, Sections, Store, Table};
use crate::history::graph::Graph;
use crate::message::Role;
use crate::model::Platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct EntryId(u32);

impl EntryId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The entries of one batch commit are consecutive.
    pub fn plus(self, place: usize) -> Self {
        Self(self.0 + place as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pull,
    /// A merge that names no PR.
    Merge,
    Direct,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub node: NodeId,
    pub kind: Kind,
    pub number: Option<u32>,
    /// The forge that its message format belongs to.
    pub platform: Option<Platform>,
    pub author: PersonId,
    pub seconds: i64,
    /// The entry on the first-parent line that brought it in.
    pub nested_in: Option<EntryId>,
    pub foreign: bool,
    /// In the history of the viewed branch.
    pub on_branch: bool,
    /// It syncs or imports another repository, so its commits cite that one's numbers.
    pub(super) imports: bool,
    pub(super) row: RowId,
    pub(super) title_row: RowId,
    /// The row with its number and address: its own, or the change under a Gerrit merge.
    pub(super) number_row: RowId,
    pub(super) brought_in: Range<u32>,
    pub(super) merged: Range<u32>,
}

impl Entry {
    /// The graph positions of the commits that came in with it.
    pub(super) fn positions(&self) -> Range<usize> {
        self.brought_in.start as usize..self.brought_in.end as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Numbered {
    number: u32,
    pub id: EntryId,
}

pub struct Entries {
    list: Table<Entry>,
    owners: Table<Option<EntryId>>,
    merged: Column<NodeId>,
    by_number: Column<Numbered>,
}

impl Entries {
    pub fn new(store: &Store, graph: &Graph) -> Self {
        let (list, owners) = (
            Table(Column::default()),
            (0..store.len()).map(|_| None).collect(),
        );
        let mut entries = Self {
            list,
            owners,
            merged: Column::default(),
            by_number: Column::default(),
        };
        let mut landed = Vec::new();
        // The entries whose commits are still being passed, innermost last.
        let mut open: Vec<EntryId> = Vec::new();
        let viewed = graph.viewed_count();
        for position in (0..viewed).rev().chain((viewed..graph.order().len()).rev()) {
            let node = graph.order()[position];
            while open
                .pop_if(|id| !entries.get(*id).positions().contains(&position))
                .is_some()
            {}
            match open.last().copied() {
                Some(outer) if !entries.stands_alone(store, node, outer) => {
                    entries.owners.set(node.index(), &Some(outer));
                    landed.push((outer, node));
                }
                // The load has got this far. Stopping keeps the list a true start of the final one.
                None if !store.is_read(node) => break,
                outer => {
                    let first = EntryId(entries.list.len() as u32);
                    let nested_in =
                        outer.map(|outer| entries.get(outer).nested_in.unwrap_or(outer));
                    entries.add(store, graph, node, nested_in, position < viewed);
                    entries.owners.set(node.index(), &Some(first));
                    open.extend(
                        (first.0..entries.list.len() as u32)
                            .map(EntryId)
                            .filter(|&id| !entries.get(id).brought_in.is_empty()),
                    );
                }
            }
        }
        landed.sort_by_key(|&(owner, _)| owner);
        for run in landed.chunk_by(|a, b| a.0 == b.0) {
            let start = entries.merged.len() as u32;
            entries
                .merged
                .to_mut()
                .extend(run.iter().rev().map(|&(_, node)| node));
            entries.change(run[0].0, |entry| {
                entry.merged = start..start + run.len() as u32
            });
        }
        let mut by_number: Vec<_> = entries
            .ids()
            .filter_map(|id| {
                Some(Numbered {
                    number: entries.get(id).number?,
                    id,
                })
            })
            .collect();
        by_number.sort_unstable();
        by_number
            .chunk_by(|a, b| a.number == b.number)
            .filter(|run| run.len() > 1)
            .for_each(|run| entries.share_title(store, run));
        Self {
            by_number: Column::Owned(by_number),
            ..entries
        }
    }

    /// A picked copy of an untitled merge has no second parent to take a title from, but its original has.
    fn share_title(&mut self, store: &Store, run: &[Numbered]) {
        let titled = run
            .iter()
            .map(|known| self.get(known.id))
            .find(|entry| !store.row(entry.title_row).is_untitled());
        for (copy, original) in run
            .iter()
            .filter_map(|known| Some((known.id, titled.as_ref()?)))
        {
            let row = store.row(self.get(copy).title_row);
            if row.is_untitled() && row.folded_branch() == store.row(original.row).folded_branch() {
                self.change(copy, |entry| entry.title_row = original.title_row);
            }
        }
    }

    pub fn sections(&self) -> [&[u8]; 4] {
        [
            self.list.0.bytes(),
            self.owners.0.bytes(),
            self.merged.bytes(),
            self.by_number.bytes(),
        ]
    }

    pub fn from_sections(from: &mut Sections) -> Option<Self> {
        Some(Self {
            list: Table(from.column()?),
            owners: Table(from.column()?),
            merged: from.column()?,
            by_number: from.column()?,
        })
    }

    #[inline]
    pub fn get(&self, id: EntryId) -> Entry {
        self.list.get(id.index())
    }

    pub fn change(&mut self, id: EntryId, change: impl FnOnce(&mut Entry)) {
        let mut entry = self.get(id);
        change(&mut entry);
        self.list.set(id.index(), &entry);
    }

    /// Whether a commit off the first-parent line is a PR of its own, rather than a part of `outer`.
    fn stands_alone(&self, store: &Store, node: NodeId, outer: EntryId) -> bool {
        let Some(row) = store.first_row(node) else {
            return false;
        };
        let outer = &self.get(outer);
        let forwarded = outer.kind == Kind::Merge;
        match row.format().role() {
            Role::Pull | Role::ChangeMerge => true,
            Role::Squash => forwarded || row.has(Flag::ByGitHub),
            Role::Change => {
                row.number().is_some()
                    && (forwarded || store.parents(outer.node).get(1) != Some(&node))
            }
            Role::Commit => false,
        }
    }

    fn add(
        &mut self,
        store: &Store,
        graph: &Graph,
        node: NodeId,
        nested_in: Option<EntryId>,
        on_branch: bool,
    ) {
        let (parents, rows, all) = (store.parents(node), store.rows_of(node), graph.merged(node));
        // A batch commit has one parent for each PR, in the message's order.
        let split = rows.len() > 1 && parents.len() == rows.len() + 1;
        let mut start = all.start;
        for (place, id) in rows.enumerate() {
            let row = store.row(id);
            let head = parents.get(if split { place + 1 } else { 1 }).copied();
            let end = head
                .and_then(|head| graph.position(head))
                .filter(|_| split)
                .map_or(all.end, |end| (end + 1).clamp(start, all.end));
            let head_row = head
                .and_then(|head| store.rows_of(head).next())
                .unwrap_or(id);
            let number_row = if row.format().role() == Role::ChangeMerge {
                head_row
            } else {
                id
            };
            let kind = match row.format().role() {
                Role::Commit if parents.len() > 1 => Kind::Merge,
                Role::Commit => Kind::Direct,
                _ => Kind::Pull,
            };
            self.list.push(&Entry {
                node,
                kind,
                number: store.row(number_row).number(),
                platform: row.format().platform(),
                author: row
                    .login()
                    .unwrap_or_else(|| commits_author(store, row, head)),
                seconds: row.time().seconds,
                nested_in,
                foreign: false,
                on_branch,
                imports: false,
                row: id,
                title_row: if row.is_untitled() { head_row } else { id },
                number_row,
                brought_in: start as u32..end as u32,
                merged: 0..0,
            });
            start = end;
        }
    }

    /// `from acme/topic` names the repository's owner, not the author, when the branch was not in a fork.
    pub fn replace_organisations(&mut self, store: &Store, home: &Home) {
        let is_owner =
            |person: &crate::model::Person| person.email.is_empty() && home.is_owner(&person.name);
        let owners: Vec<_> = store.people().iter().map(is_owner).collect();
        for id in self.ids() {
            let entry = self.get(id);
            if owners[entry.author.index()] {
                let author = commits_author(
                    store,
                    store.row(entry.row),
                    store.parents(entry.node).get(1).copied(),
                );
                self.change(id, |entry| entry.author = author);
            }
        }
    }

    pub fn listed(&self, store: &Store, graph: &Graph, scope: &Scope) -> Vec<EntryId> {
        let excluded = scope
            .excluded
            .and_then(|id| store.ids.find(&id))
            .map(|node| graph.first_to_reach(store, [(0, node)]));
        let in_scope = |entry: &Entry| {
            (scope.all || entry.on_branch)
                && excluded
                    .as_ref()
                    .is_none_or(|reached| reached.by(entry.node).is_none())
        };
        let mut listed: Vec<_> = self.ids().filter(|&id| in_scope(&self.get(id))).collect();
        if scope.all {
            listed
                .sort_by_key(|&id| Reverse(self.get(self.get(id).nested_in.unwrap_or(id)).seconds));
        }
        listed
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = EntryId> + ExactSizeIterator + use<> {
        (0..self.list.len() as u32).map(EntryId)
    }

    #[inline]
    pub fn owner(&self, node: NodeId) -> Option<EntryId> {
        self.owners.get(node.index())
    }

    pub fn merged(&self, id: EntryId) -> &[NodeId] {
        let range = &self.get(id).merged;
        &self.merged[range.start as usize..range.end as usize]
    }

    pub fn same_title(&self, store: &Store, one: EntryId, other: EntryId) -> bool {
        store.row(self.get(one).title_row).title_key
            == store.row(self.get(other).title_row).title_key
    }

    /// PR numbers are not unique: copies, forks and imports repeat them.
    pub fn numbered(&self, number: u32) -> impl Iterator<Item = EntryId> {
        self.by_number[run_of(&self.by_number, &number, |known| known.number)]
            .iter()
            .map(|known| known.id)
    }

    pub fn sharing_numbers(&self) -> impl Iterator<Item = &[Numbered]> {
        self.by_number
            .chunk_by(|a, b| a.number == b.number)
            .filter(|run| run.len() > 1)
    }
}

/// Who wrote the merged commits. Whoever last merged the main line into the branch did not.
fn commits_author(store: &Store, own: Row<'_>, head: Option<NodeId>) -> PersonId {
    let line = std::iter::successors(head, |&node| store.parents(node).first().copied());
    let written = line
        .take(8)
        .find(|&node| store.parents(node).len() < 2)
        .or(head);
    written
        .and_then(|node| store.first_row(node))
        .unwrap_or(own)
        .git_author()
}
