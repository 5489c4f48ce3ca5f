//! A handle for asking about one commit.

use super::entries::EntryId;
use super::facts::Facts;
use super::graph::{Graph, Position};
use crate::commits::Row;
use crate::model::ObjectId;

#[derive(Clone, Copy)]
pub struct CommitRef<'a> {
    facts: &'a Facts,
    position: Position,
}

impl<'a> CommitRef<'a> {
    pub(super) fn new(facts: &'a Facts, position: Position) -> Self {
        Self { facts, position }
    }

    pub fn position(self) -> Position {
        self.position
    }

    pub fn graph(self) -> &'a Graph {
        &self.facts.graph
    }

    pub fn id(self) -> ObjectId {
        self.facts.graph.id(self.position)
    }

    pub fn tree(self) -> ObjectId {
        self.facts.graph.tree(self.position)
    }

    /// Whether the other commit is this one, or in its history.
    pub fn contains(self, other: Self) -> bool {
        self.facts.graph.contains(self.position, other.position)
    }

    pub fn is_merge(self) -> bool {
        self.facts.graph.is_merge(self.position)
    }

    pub fn is_root(self) -> bool {
        self.facts.graph.parent_count(self.position) == 0
    }

    /// `None` for a root, and for a parent that could not be read.
    pub fn first_parent(self) -> Option<Self> {
        let position = self.facts.graph.parent(self.position, 0)?;
        Some(Self { position, ..self })
    }

    /// The commits from its child up to a descendant, along first parents wherever those lead here.
    pub fn way_to(self, descendant: Self) -> Option<Vec<Self>> {
        let (graph, mut position) = (&self.facts.graph, descendant.position);
        let mut way = Vec::new();
        while position != self.position {
            way.push(Self { position, ..self });
            let mut parents = graph.parents(position);
            position = parents.find(|&parent| graph.contains(parent, self.position))?;
        }
        way.reverse();
        Some(way)
    }

    /// Its parsed message. `None` only during a load.
    pub fn row(self) -> Option<Row<'a>> {
        self.facts.graph.first_row(self.position)
    }

    pub fn author(self) -> &'a str {
        let name = |row: Row<'_>| self.facts.identity.name(row.git_author());
        self.row().map_or("", name)
    }

    /// Its own entries, or else the one that landed it.
    pub fn entries(self) -> impl Iterator<Item = EntryId> {
        self.facts.entries_for(self.position)
    }

    /// Its first entry, if it is one itself.
    pub fn own_entry(self) -> Option<EntryId> {
        let owner = self.facts.entries.owner(self.position);
        owner.filter(|&owner| self.facts.commit(owner) == self.position)
    }
}
