//! The commits that one walk found, or several such runs folded into one. A segment never changes.

use bytemuck::{Pod, Zeroable};

use super::nodes::Nodes;
use super::records::Records;
use super::records_builder::RecordsBuilder;
use crate::storage::{Column, FileReader, FileWriter, Miss, SegmentId};

/// How much the older segments hold, which is where this one's positions start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Counts {
    pub nodes: usize,
    pub rows: usize,
    pub people: usize,
}

pub struct Segment {
    pub(super) id: SegmentId,
    pub(super) start: Counts,
    pub(super) nodes: Nodes,
    pub(super) records: Records,
    /// The commits that were named as parents or tips, and could not be read.
    pub(super) unread: Column<u32>,
}

impl Segment {
    pub(super) fn new(start: Counts, nodes: Nodes, records: Records) -> Self {
        let unread = (0..nodes.len()).filter(|&at| nodes.rows(at).is_empty());
        Self {
            id: SegmentId::new(),
            start,
            unread: unread.map(|at| at as u32).collect(),
            nodes,
            records,
        }
    }

    /// Commits and rows keep their positions, because the parts are joined in order.
    pub(super) fn folded<'a>(first: &'a Self, rest: impl Iterator<Item = &'a Self>) -> Self {
        let mut nodes = Nodes::new(first.nodes.ids().width());
        let mut records = RecordsBuilder::default();
        for part in std::iter::once(first).chain(rest) {
            nodes.append(&part.nodes);
            records.append(&part.records);
        }
        Self::new(first.start, nodes, records.finish())
    }

    pub(super) fn end(&self) -> Counts {
        Counts {
            nodes: self.start.nodes + self.nodes.len(),
            rows: self.start.rows + self.records.len(),
            people: self.start.people + self.records.people_count(),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.value("segment", self.id);
        file.value("start", self.start);
        self.records.write(file);
        self.nodes.write(file);
        file.column("unread", &self.unread);
    }

    pub fn read(file: &mut FileReader, start: Counts) -> Result<Self, Miss> {
        let id = file.value("segment")?;
        if file.value::<Counts>("start")? != start {
            return Err(Miss::Malformed("start"));
        }
        let records = Records::read(file)?;
        Ok(Self {
            id,
            start,
            nodes: Nodes::read(file, start.nodes, records.len())?,
            unread: file.column("unread")?,
            records,
        })
    }
}
