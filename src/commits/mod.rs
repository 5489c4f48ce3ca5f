//! Everything that a commit's id determines: its parents, its tree and its parsed message.
//!
//! Nothing here depends on today's refs, so a fetch or a force-push invalidates none of it.

mod chunk;
mod ids;
mod sections;
pub mod walk;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

pub use crate::storage::column::{Column, Packed, Sections, Table};
pub use chunk::{ChunkBuilder, Flag, Record, Row};

use crate::model::{Commit, ObjectId, Person};
use crate::storage::column::Span;
use chunk::Chunk;
use ids::Ids;

/// A commit, numbered in the order of discovery. Results never depend on that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PersonId(u32);

impl PersonId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RowId {
    chunk: u32,
    row: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    parents: Span,
    first_row: RowId,
    /// Zero until the commit has been read and parsed.
    rows: u32,
}

#[derive(Clone, Default)]
struct People {
    list: Arc<Vec<Person>>,
    /// Filled on first use: a warm start with no new commits needs none.
    numbers: FxHashMap<Person, PersonId>,
}

impl People {
    fn number(&mut self, person: &Person) -> PersonId {
        if self.numbers.is_empty() {
            self.numbers = self.list.iter().cloned().zip((0..).map(PersonId)).collect();
        }
        if let Some(&known) = self.numbers.get(person) {
            return known;
        }
        let id = PersonId(self.list.len() as u32);
        Arc::make_mut(&mut self.list).push(person.clone());
        self.numbers.insert(person.clone(), id);
        id
    }
}

#[derive(Clone, Default)]
pub struct Store {
    pub ids: Ids,
    trees: Column<u8>,
    nodes: Column<Node>,
    parents: Column<NodeId>,
    people: People,
    chunks: Vec<Arc<Chunk>>,
}

impl Store {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    pub fn people(&self) -> &[Person] {
        &self.people.list
    }

    #[inline]
    pub fn is_read(&self, node: NodeId) -> bool {
        self.nodes[node.index()].rows > 0
    }

    /// During a load, a commit's parents are known a little before its message is parsed.
    #[inline]
    pub fn is_linked(&self, node: NodeId) -> bool {
        self.is_read(node) || self.nodes[node.index()].parents.len > 0
    }

    pub fn unread(&self) -> impl Iterator<Item = NodeId> {
        (0..)
            .zip(self.nodes.iter())
            .filter(|(_, node)| node.rows == 0)
            .map(|(index, _)| NodeId(index))
    }

    #[inline]
    pub fn parents(&self, node: NodeId) -> &[NodeId] {
        self.nodes[node.index()].parents.of(&self.parents)
    }

    pub fn tree(&self, node: NodeId) -> ObjectId {
        let start = node.index() * self.ids.width;
        ObjectId::from_bytes(&self.trees[start..start + self.ids.width]).unwrap_or_default()
    }

    /// One row for most commits, several for a batch, none for an unread commit.
    #[inline]
    pub fn rows_of(
        &self,
        node: NodeId,
    ) -> impl DoubleEndedIterator<Item = RowId> + ExactSizeIterator + use<> {
        let Node {
            first_row, rows, ..
        } = self.nodes[node.index()];
        (first_row.row..first_row.row + rows).map(move |row| RowId { row, ..first_row })
    }

    #[inline]
    pub fn row(&self, id: RowId) -> Row<'_> {
        Row::new(&self.chunks[id.chunk as usize], id.row as usize)
    }

    #[inline]
    pub fn first_row(&self, node: NodeId) -> Option<Row<'_>> {
        self.rows_of(node).next().map(|id| self.row(id))
    }

    /// Calls `found` with each record whose folded text holds `needle` at a place that `accept` takes.
    pub fn scan(
        &self,
        needle: &[u8],
        accept: impl Fn(&[u8], usize) -> bool,
        mut found: impl FnMut(&Record),
    ) {
        let needle = Finder::new(needle);
        self.chunks
            .iter()
            .for_each(|chunk| chunk.scan(&needle, &accept, &mut found));
    }

    /// The records whose text holds `number` as a word of its own.
    pub fn holding_number(&self, number: u32) -> impl Iterator<Item = &Record> {
        self.chunks.iter().flat_map(move |chunk| {
            chunk
                .numbers
                .iter()
                .filter(move |&&[found, _]| found == number)
                .filter_map(|&[_, row]| chunk.records.get(row as usize))
        })
    }

    pub fn in_batch_with(&self, number: u32) -> impl Iterator<Item = Row<'_>> {
        let chunks = self
            .chunks
            .iter()
            .filter(move |chunk| chunk.batches.contains(&number));
        chunks
            .flat_map(|chunk| (0..chunk.records.len()).map(|row| Row::new(chunk, row)))
            .filter(move |row| row.batch().contains(&number))
    }

    pub fn node_for(&mut self, id: &ObjectId) -> NodeId {
        self.ids.find(id).unwrap_or_else(|| {
            self.nodes.to_mut().push(Node::zeroed());
            self.trees.to_mut().extend(id.as_bytes().iter().map(|_| 0));
            self.ids.push(id)
        })
    }

    /// Records a commit's place in the graph. Its message follows with `adopt`.
    pub fn link(&mut self, node: NodeId, commit: &Commit) {
        let width = self.ids.width;
        let fits = |id: &&ObjectId| id.as_bytes().len() == width;
        let parents: Vec<_> = commit
            .parents
            .iter()
            .filter(fits)
            .map(|id| self.node_for(id))
            .collect();
        self.nodes.to_mut()[node.index()].parents = Span::push(&mut self.parents, parents);
        if fits(&&commit.tree) {
            self.trees.to_mut()[node.index() * width..][..width]
                .copy_from_slice(commit.tree.as_bytes());
        }
    }

    pub fn adopt(&mut self, builder: ChunkBuilder) {
        let ChunkBuilder { mut chunk, people } = builder;
        let people: Vec<_> = people
            .list
            .iter()
            .map(|person| self.people.number(person))
            .collect();
        for (row, record) in (0..).zip(chunk.records.to_mut()) {
            (record.git_author, record.login) = (
                people[record.git_author.index()],
                people[record.login.index()],
            );
            let node = &mut self.nodes.to_mut()[record.node.index()];
            if node.rows == 0 {
                node.first_row = RowId {
                    chunk: self.chunks.len() as u32,
                    row,
                };
            }
            node.rows += 1;
        }
        chunk.search.to_mut().shrink_to_fit();
        chunk.records.to_mut().shrink_to_fit();
        self.chunks.push(Arc::new(chunk));
    }
}
