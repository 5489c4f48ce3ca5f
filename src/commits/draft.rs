//! The segment that a walk is filling, on top of the commits that were known before.

use std::ops::Range;

use super::ids::NodeId;
use super::nodes::Nodes;
use super::records_builder::RecordsBuilder;
use super::segment::{Counts, Segment};
use super::stack::Commits;
use crate::message::{self, PullPattern};
use crate::model::{Commit, ObjectId};

/// Messages that one thread has parsed without holding any lock.
#[derive(Default)]
pub struct Parsed {
    records: RecordsBuilder,
    rows: Vec<(NodeId, Range<usize>)>,
}

impl Parsed {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.records.so_far().text_bytes()
    }

    pub fn add(&mut self, node: NodeId, commit: &Commit, patterns: &[PullPattern]) {
        let start = self.records.so_far().len();
        for pull in message::parse(commit, patterns) {
            self.records.add(commit, &pull);
        }
        self.rows.push((node, start..self.records.so_far().len()));
    }

    /// Adds these messages to all others, and returns how many came before them.
    pub fn append_to(&self, all: &mut RecordsBuilder) -> usize {
        let before = all.so_far().len();
        all.append(self.records.so_far());
        before
    }
}

/// The commits as a graph. Their messages are gathered apart, so that copying those holds up no thread
/// that is reading.
#[derive(Clone)]
pub struct Draft {
    known: Commits,
    start: Counts,
    nodes: Nodes,
    /// Reused for each commit.
    parents: Vec<NodeId>,
}

impl Draft {
    pub fn new(known: Commits, id_width: usize) -> Self {
        Self {
            start: known.counts(),
            known,
            nodes: Nodes::new(id_width),
            parents: Vec::new(),
        }
    }

    /// For a commit that this draft added.
    pub fn id(&self, node: NodeId) -> ObjectId {
        self.nodes.ids().get(node.index() - self.start.nodes)
    }

    /// Numbers a commit, and calls `is_new` if nobody has named it before.
    pub fn name(&mut self, id: &ObjectId, is_new: impl FnOnce(NodeId)) -> NodeId {
        if let Some(at) = self.nodes.ids().find(id) {
            return NodeId::at(self.start.nodes + at);
        }
        self.known.find(id).unwrap_or_else(|| {
            let node = NodeId::at(self.start.nodes + self.nodes.push(id));
            is_new(node);
            node
        })
    }

    /// Records a commit's place in the graph. Its message follows with `adopt`.
    pub fn link(&mut self, node: NodeId, commit: &Commit, mut is_new: impl FnMut(NodeId)) {
        self.parents.clear();
        for parent in &commit.parents {
            // A malformed commit may name a parent of another hash function.
            if parent.as_bytes().len() == self.nodes.ids().width() {
                let parent = self.name(parent, &mut is_new);
                self.parents.push(parent);
            }
        }
        let at = node.index() - self.start.nodes;
        self.nodes.link(at, commit.tree, &self.parents);
    }

    /// Points commits at their messages. Call it after each `Parsed::append_to`, with what that returned.
    pub fn adopt(&mut self, parsed: &Parsed, before: usize) {
        for (node, rows) in &parsed.rows {
            let at = node.index() - self.start.nodes;
            self.nodes
                .set_rows(at, before + rows.start..before + rows.end);
        }
    }

    /// The known commits, with this draft on top unless it is empty.
    pub fn finish(self, records: RecordsBuilder) -> Commits {
        let mut commits = self.known;
        if self.nodes.len() > 0 {
            commits.push(Segment::new(self.start, self.nodes, records.finish()));
        }
        commits
    }
}

/// Commits without a repository, for tests and fuzzers.
#[cfg(any(test, fuzzing))]
pub fn from_memory(all: &[(ObjectId, Commit)]) -> Commits {
    let mut draft = Draft::new(Commits::default(), ObjectId::default().as_bytes().len());
    let mut parsed = Parsed::default();
    for (id, commit) in all {
        let node = draft.name(id, drop);
        draft.link(node, commit, drop);
        parsed.add(node, commit, &[]);
    }
    draft.adopt(&parsed, 0);
    draft.finish(parsed.records)
}
