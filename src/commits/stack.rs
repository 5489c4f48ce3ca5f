//! All known commits, as a stack of segments that reads as one table.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;

use super::ids::{NodeId, prefix_of};
use super::index::By;
use super::nodes::{AllLinks, Nodes};
use super::people::{PersonId, PersonRef};
use super::record::Flag;
use super::row::{Row, RowId};
use super::segment::{Counts, Segment};
use super::synced::{Synced, SyncedPull, SyncedRows};
use crate::model::ObjectId;
use crate::storage::{self, SegmentId};

/// Cheap to clone. It may hold commits that no ref reaches any more.
#[derive(Clone, Default)]
pub struct Commits {
    /// Oldest first. The first is by far the largest, so searching from it is quick.
    segments: Vec<Arc<Segment>>,
    /// With this, the top segment has no commits, and a row for each synced PR.
    synced: Option<Arc<Synced>>,
}

impl Commits {
    pub(super) fn counts(&self) -> Counts {
        let top = self.segments.last();
        top.map_or_else(Counts::default, |top| top.end())
    }

    pub fn len(&self) -> usize {
        self.counts().nodes
    }

    pub fn row_count(&self) -> usize {
        self.counts().rows
    }

    pub fn people_count(&self) -> usize {
        self.counts().people
    }

    /// Those that hold commits.
    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        let count = self.segments.len() - usize::from(self.synced.is_some());
        self.segments[..count].iter().map(|segment| &**segment)
    }

    /// Puts the synced PRs on top, after which nothing more can be added.
    pub fn with_synced(mut self, rows: Option<SyncedRows>) -> Self {
        if let Some(SyncedRows { records, synced }) = rows {
            let no_commits = Nodes::new(ObjectId::default().as_bytes().len());
            self.push(Segment::new(self.counts(), no_commits, records));
            self.synced = Some(synced);
        }
        self
    }

    #[inline]
    pub fn synced(&self) -> Option<&Synced> {
        self.synced.as_deref()
    }

    #[inline]
    fn first_synced_row(&self) -> usize {
        self.segments.last().map_or(0, |top| top.start.rows)
    }

    /// `None` for a commit's row.
    #[inline]
    pub fn synced_pull(&self, row: RowId) -> Option<SyncedPull<'_>> {
        let synced = self.synced()?;
        Some(synced.pull_at(row.index().checked_sub(self.first_synced_row())?))
    }

    pub fn row_of(&self, pull: SyncedPull<'_>) -> RowId {
        RowId::at(self.first_synced_row() + pull.at)
    }

    pub fn segment_ids(&self) -> Vec<SegmentId> {
        self.segments().map(|segment| segment.id).collect()
    }

    pub fn push(&mut self, segment: Segment) {
        assert!(self.synced.is_none(), "the synced PRs stay on top");
        self.segments.push(Arc::new(segment));
    }

    /// Joins the small segments on top, when they have grown many.
    pub(super) fn fold(&mut self) {
        let sizes: Vec<_> = self.segments().map(|part| part.nodes.len()).collect();
        if let Some(first) = storage::first_to_fold(&sizes) {
            let parts = self.segments.split_off(first);
            log::info!("cache: folding segments of {:?} commits", &sizes[first..]);
            let rest = parts[1..].iter().map(|part| &**part);
            self.push(Segment::folded(&parts[0], rest));
        }
    }

    /// A segment can't be mended, so one that lacks a commit which has since arrived is dropped,
    /// with all above it.
    pub(super) fn drop_incomplete(&mut self, has_arrived: impl Fn(ObjectId) -> bool) {
        let lacks_arrival = |segment: &Segment| {
            let mut unread = segment.unread.all().iter();
            unread.any(|&at| has_arrived(segment.nodes.ids().get(at as usize)))
        };
        let incomplete = self.segments().position(lacks_arrival);
        if let Some(first) = incomplete {
            log::info!("cache: a commit that was missing has arrived, so some are read again");
            self.segments.truncate(first);
        }
    }

    /// The segment that holds a position of the kind that `start` picks, and the position within it.
    #[inline(always)]
    fn locate(&self, position: usize, start: impl Fn(&Counts) -> usize) -> (&Segment, usize) {
        let mut found = &*self.segments[0];
        for segment in &self.segments[1..] {
            if start(&segment.start) > position {
                break;
            }
            found = segment;
        }
        (found, position - start(&found.start))
    }

    #[inline(always)]
    fn locate_node(&self, node: NodeId) -> (&Segment, usize) {
        self.locate(node.index(), |start| start.nodes)
    }

    pub fn id(&self, node: NodeId) -> ObjectId {
        let (segment, at) = self.locate_node(node);
        segment.nodes.ids().get(at)
    }

    pub fn tree(&self, node: NodeId) -> ObjectId {
        let (segment, at) = self.locate_node(node);
        segment.nodes.tree(at)
    }

    #[inline(always)]
    pub fn parents(&self, node: NodeId) -> &[NodeId] {
        let (segment, at) = self.locate_node(node);
        segment.nodes.parents(at)
    }

    /// The parents and rows of each commit, for a walk over all of them.
    pub fn links(&self) -> Links<'_> {
        let first = self.segments.first().map(|it| it.nodes.all_links());
        Links {
            first: first.unwrap_or_default(),
            commits: self,
        }
    }

    /// One row for most commits, several for a batch, and none for a commit that is not read.
    #[inline(always)]
    pub fn rows(&self, node: NodeId) -> Range<usize> {
        let (segment, at) = self.locate_node(node);
        let rows = segment.nodes.rows(at);
        segment.start.rows + rows.start..segment.start.rows + rows.end
    }

    #[inline(always)]
    pub fn row(&self, id: RowId) -> Row<'_> {
        let (segment, at) = self.locate(id.index(), |start| start.rows);
        segment.records.row(at, segment.start.people)
    }

    /// Whether a row is an ordinary commit that cites nothing.
    #[inline(always)]
    pub fn is_plain(&self, id: RowId) -> bool {
        let (segment, at) = self.locate(id.index(), |start| start.rows);
        segment.records.is_plain(at)
    }

    /// Every commit's rows, in the order of storage. That is much quicker than going by the graph.
    pub fn all_rows(&self) -> impl Iterator<Item = (RowId, Row<'_>)> {
        self.segments().flat_map(|segment| {
            (0..segment.records.len()).map(|at| {
                let row = segment.records.row(at, segment.start.people);
                (RowId::at(segment.start.rows + at), row)
            })
        })
    }

    /// Maps and checks what deriving reads all of, so that an idle thread can do that beforehand.
    pub fn check_records(&self) {
        for segment in &self.segments {
            segment.records.check();
            segment.nodes.ids().check();
        }
    }

    pub fn node_of(&self, row: RowId) -> NodeId {
        let (segment, at) = self.locate(row.index(), |start| start.rows);
        NodeId::at(segment.start.nodes + segment.nodes.of_row(at))
    }

    pub fn person(&self, id: PersonId) -> PersonRef<'_> {
        let (segment, at) = self.locate(id.index(), |start| start.people);
        segment.records.person(at)
    }

    /// In the order of their ids.
    pub fn people(&self) -> impl Iterator<Item = PersonRef<'_>> {
        (0..self.people_count()).map(|at| self.person(PersonId::at(at)))
    }

    pub fn find(&self, id: &ObjectId) -> Option<NodeId> {
        self.segments().find_map(|segment| {
            let at = segment.nodes.ids().find(id)?;
            Some(NodeId::at(segment.start.nodes + at))
        })
    }

    /// Every commit whose id starts with seven or more hex digits.
    pub fn starting_with<'a>(&'a self, hex: &'a str) -> impl Iterator<Item = NodeId> + 'a {
        self.segments().flat_map(move |segment| {
            let found = segment.nodes.ids().starting_with(hex);
            found.map(|at| NodeId::at(segment.start.nodes + at))
        })
    }

    /// Calls `found` with each row whose folded text holds `needle` at a place that `accept` takes.
    pub fn scan(
        &self,
        needle: &[u8],
        accept: impl Fn(&[u8], usize) -> bool,
        mut found: impl FnMut(RowId),
    ) {
        let needle = Finder::new(needle);
        for segment in &self.segments {
            let found = |at| found(RowId::at(segment.start.rows + at));
            segment.records.scan(&needle, &accept, found);
        }
    }

    /// The rows whose text holds `number` as a word of its own.
    pub fn holding_number(&self, number: u32) -> impl Iterator<Item = RowId> {
        self.rows_by(By::LoneNumber, number)
    }

    pub fn in_batch_with(&self, number: u32) -> impl Iterator<Item = RowId> {
        self.rows_by(By::BatchNumber, number)
    }

    /// The rows that may cite a number in the range, once for each time that they do.
    pub fn citing_numbers(&self, numbers: Range<u64>) -> impl Iterator<Item = RowId> {
        self.rows_within(By::CitedNumber, numbers)
    }

    /// The rows that cite a hash which starts as a commit's does.
    pub fn citing_commit(&self, node: NodeId) -> impl Iterator<Item = RowId> {
        self.rows_by(By::CitedHash, self.prefix(node))
    }

    /// The same as `prefix_of_hex` gives for its hash.
    pub fn prefix(&self, node: NodeId) -> u32 {
        prefix_of(self.id(node).as_bytes())
    }

    /// For one of the flags that are indexed.
    pub fn flagged(&self, flag: Flag) -> impl Iterator<Item = RowId> {
        debug_assert!(Flag::RARE.iter().any(|&rare| rare as u8 == flag as u8));
        self.rows_by(By::RareFlag, flag as u32)
    }

    /// The rows with a `Row::title_key`.
    pub fn titled(&self, key: u64) -> impl Iterator<Item = RowId> + Clone {
        let rows = self.rows_by(By::TitleKey, key as u32);
        rows.filter(move |&id| self.row(id).title_key() == key)
    }

    /// The rows with the same author, author's date and title as one, which is among them if it has a title.
    pub fn twins_of(&self, row: RowId) -> impl Iterator<Item = RowId> {
        let key = self.row(row).twin_key();
        let rows = self.rows_by(By::TwinKey, key as u32);
        rows.filter(move |&id| self.row(id).twin_key() == key)
    }

    fn rows_by(&self, by: By, key: u32) -> impl Iterator<Item = RowId> + Clone + use<'_> {
        self.rows_within(by, key.into()..u64::from(key) + 1)
    }

    fn rows_within(&self, by: By, keys: Range<u64>) -> impl Iterator<Item = RowId> + Clone {
        self.segments.iter().flat_map(move |segment| {
            let rows = segment.records.indexes().rows(by, keys.clone());
            rows.map(|at| RowId::at(segment.start.rows + at))
        })
    }
}

/// Nearly all commits are in the first segment, which this has checked at once.
#[derive(Clone, Copy)]
pub struct Links<'a> {
    first: AllLinks<'a>,
    commits: &'a Commits,
}

impl<'a> Links<'a> {
    #[inline(always)]
    pub fn of(self, node: NodeId) -> (&'a [NodeId], Range<usize>) {
        let later = || (self.commits.parents(node), self.commits.rows(node));
        self.first.get(node.index()).unwrap_or_else(later)
    }
}
