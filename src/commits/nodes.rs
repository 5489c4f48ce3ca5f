//! The commits of one segment as a graph: ids, trees, parents, and where their messages are.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::ids::{Ids, NodeId};
use crate::model::ObjectId;
use crate::storage::{Column, FileReader, FileWriter, Miss, Span};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    parents: Span,
    /// Among the segment's records. Empty until the commit has been read and parsed.
    rows: Span,
}

/// A commit's position here counts from the start of the segment, but its parents may be in any.
#[derive(Clone)]
pub struct Nodes {
    ids: Ids,
    trees: Column<u8>,
    nodes: Column<Node>,
    parents: Column<NodeId>,
    /// For each record, the position here of its commit.
    of_rows: Column<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct AllLinks<'a> {
    nodes: &'a [Node],
    parents: &'a [NodeId],
}

impl<'a> AllLinks<'a> {
    /// A commit's parents and rows.
    #[inline(always)]
    pub fn get(self, at: usize) -> Option<(&'a [NodeId], Range<usize>)> {
        let node = self.nodes.get(at)?;
        Some((self.parents.get(node.parents.range())?, node.rows.range()))
    }
}

impl Nodes {
    pub fn new(id_width: usize) -> Self {
        Self {
            ids: Ids::new(id_width),
            trees: Column::default(),
            nodes: Column::default(),
            parents: Column::default(),
            of_rows: Column::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    fn tree_bytes(&self, at: usize) -> Range<usize> {
        at * self.ids.width()..(at + 1) * self.ids.width()
    }

    pub fn tree(&self, at: usize) -> ObjectId {
        ObjectId::from_bytes(self.trees.slice(self.tree_bytes(at)))
            .expect("the width is that of an id")
    }

    #[inline(always)]
    pub fn parents(&self, at: usize) -> &[NodeId] {
        self.parents.slice(self.nodes.get(at).parents.range())
    }

    #[inline(always)]
    pub fn rows(&self, at: usize) -> Range<usize> {
        self.nodes.get(at).rows.range()
    }

    pub fn all_links(&self) -> AllLinks<'_> {
        let (nodes, parents) = (self.nodes.all(), self.parents.all());
        AllLinks { nodes, parents }
    }

    /// Adds a commit that is known only by name so far.
    pub fn push(&mut self, id: &ObjectId) -> usize {
        let trees_end = self.trees.len() + self.ids.width();
        self.trees.to_mut().resize(trees_end, 0);
        self.nodes.to_mut().push(Node::zeroed());
        self.ids.push(id)
    }

    /// A malformed commit may name a tree of another width, which then stays the null id.
    pub fn link(&mut self, at: usize, tree: ObjectId, parents: &[NodeId]) {
        let (start, tree_bytes) = (self.parents.len(), self.tree_bytes(at));
        self.parents.to_mut().extend_from_slice(parents);
        self.nodes.to_mut()[at].parents = Span::new(start..self.parents.len());
        if tree.as_bytes().len() == tree_bytes.len() {
            self.trees.to_mut()[tree_bytes].copy_from_slice(tree.as_bytes());
        }
    }

    pub fn of_row(&self, row: usize) -> usize {
        *self.of_rows.get(row) as usize
    }

    /// For the next records, in their order.
    pub fn set_rows(&mut self, at: usize, rows: Range<usize>) {
        self.of_rows.to_mut().resize(rows.end, at as u32);
        self.nodes.to_mut()[at].rows = Span::new(rows);
    }

    /// Takes in the next segment.
    pub fn append(&mut self, other: &Self) {
        let (nodes_before, rows_before) = (self.len() as u32, self.of_rows.len());
        let of_rows = other.of_rows.all().iter().map(|at| nodes_before + at);
        self.of_rows.to_mut().extend(of_rows);
        for at in 0..other.len() {
            self.ids.push(&other.ids.get(at));
        }
        let parents_before = self.parents.len();
        let shifted = other.nodes.all().iter().map(|node| Node {
            parents: node.parents.shifted(parents_before),
            rows: node.rows.shifted(rows_before),
        });
        self.nodes.to_mut().extend(shifted);
        self.trees.to_mut().extend_from_slice(other.trees.all());
        self.parents.to_mut().extend_from_slice(other.parents.all());
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.ids.write(file);
        file.column("trees", &self.trees);
        file.column("nodes", &self.nodes);
        file.column("parents", &self.parents);
        file.column("commits of rows", &self.of_rows);
    }

    /// `first` is the number of commits in older segments, and `rows` that of this one's records.
    pub fn read(file: &mut FileReader, first: usize, rows: usize) -> Result<Self, Miss> {
        let (ids, trees) = (Ids::read(file)?, file.column("trees")?);
        let nodes: Column<Node> = file.column("nodes")?;
        if nodes.len() != ids.len() {
            return Err(Miss::Malformed("nodes"));
        }
        let (count, end) = (nodes.len(), first + nodes.len());
        let parents: Column<NodeId> = file.column("parents")?;
        Ok(Self {
            ids,
            trees,
            nodes: nodes.requiring(move |node| node.rows.range().end <= rows),
            parents: parents.requiring(move |parent| parent.index() < end),
            of_rows: file
                .column("commits of rows")?
                .requiring(move |&at: &u32| (at as usize) < count),
        })
    }
}
