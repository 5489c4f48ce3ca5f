//! The commits in their order, with their parents and messages.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use super::walk::{Descent, Placed, Position, Walk};
use crate::commits::{Commits, NodeId, Row, RowId};
use crate::model::{ObjectId, Tip, TipKind};
use crate::storage::{Column, FileReader, FileWriter, Lists, Maybe, Miss};

pub const TRUNK_NAMES: &[&str] = &["main", "master", "trunk", "develop"];

pub struct Graph {
    commits: Commits,
    placed: Column<Placed>,
    /// One for each position after the viewed ones.
    descents: Column<Descent>,
    /// A parent that could not be read has no position.
    parents: Lists<Maybe<Position>>,
    /// Indexed by `NodeId`.
    positions: Column<Maybe<Position>>,
    viewed_count: usize,
    /// Reachable commits that could not be read, or are not read yet.
    unread: Vec<NodeId>,
    has_strays: bool,
    /// See `find_leaps`.
    pub(super) leaps: OnceLock<Vec<Position>>,
    /// See `way_out`.
    pub(super) ways_out: OnceLock<Vec<Position>>,
}

impl Graph {
    /// `strays` are commits to take in even if no tip has them.
    pub fn derive(commits: Commits, head: ObjectId, tips: &[Tip], strays: &[ObjectId]) -> Self {
        let mut walk = Walk::new(&commits);
        if let Some(head) = commits.find(&head) {
            walk.descend_viewed(head);
        }
        let viewed_count = walk.placed.len();
        for tip in trunks_first(&commits, tips) {
            walk.descend_other(tip);
        }
        let without_strays = walk.placed.len() + walk.unread.len();
        for stray in strays.iter().filter_map(|stray| commits.find(stray)) {
            walk.descend_other(stray);
        }
        Self {
            has_strays: walk.placed.len() + walk.unread.len() > without_strays,
            placed: walk.placed.into(),
            descents: walk.descents.into(),
            parents: walk.parents,
            positions: walk.positions.into(),
            unread: walk.unread,
            leaps: OnceLock::new(),
            ways_out: OnceLock::new(),
            viewed_count,
            commits,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.column("graph", &self.placed);
        file.column("graph descents", &self.descents);
        self.parents.write(file, "graph parents");
        file.column("graph positions", &self.positions);
        file.value("viewed commits", self.viewed_count);
        file.values("unread commits", &self.unread);
    }

    pub fn read(file: &mut FileReader, commits: Commits) -> Result<Self, Miss> {
        let placed: Column<Placed> = file.column("graph")?;
        let (count, nodes, rows) = (placed.len(), commits.len(), commits.row_count());
        let fits = move |position: &Maybe<Position>| position.fits(count);
        let graph = Self {
            placed: placed.requiring(move |placed| {
                placed.node.index() < nodes && placed.rows.range().end <= rows
            }),
            descents: (file.column("graph descents")?)
                .requiring(move |descent: &Descent| descent.exit.fits(count)),
            parents: Lists::read(file, "graph parents")?.requiring(fits),
            positions: file.column("graph positions")?.requiring(fits),
            viewed_count: file.value("viewed commits")?,
            unread: file.values("unread commits")?,
            has_strays: false,
            leaps: OnceLock::new(),
            ways_out: OnceLock::new(),
            commits,
        };
        if graph.viewed_count > count || graph.unread.iter().any(|node| node.index() >= nodes) {
            return Err(Miss::Malformed("graph"));
        }
        Ok(graph)
    }

    pub fn commits(&self) -> &Commits {
        &self.commits
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    /// The positions of the viewed branch, and those of all other branches and tags.
    pub fn viewed_and_others(&self) -> [Range<usize>; 2] {
        [0..self.viewed_count, self.viewed_count..self.len()]
    }

    /// The viewed commit, unless it could not be read.
    pub fn head(&self) -> Option<Position> {
        self.viewed_count.checked_sub(1).map(Position::at)
    }

    pub fn tree(&self, commit: Position) -> ObjectId {
        self.commits.tree(self.node(commit))
    }

    #[inline(always)]
    pub fn is_viewed(&self, commit: Position) -> bool {
        commit.index() < self.viewed_count
    }

    pub fn unread(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.unread.iter().map(|&node| self.commits.id(node))
    }

    /// Whether it holds commits that no tip reaches. Such a graph is never saved.
    pub fn has_strays(&self) -> bool {
        self.has_strays
    }

    pub fn position(&self, node: NodeId) -> Option<Position> {
        self.positions.get(node.index()).get()
    }

    /// `None` for a row whose commit is not reachable, and for a synced PR's.
    pub fn commit_of(&self, row: RowId) -> Option<Position> {
        if self.commits.synced_pull(row).is_some() {
            return None;
        }
        self.position(self.commits.node_of(row))
    }

    pub fn find(&self, id: &ObjectId) -> Option<Position> {
        self.position(self.commits.find(id)?)
    }

    /// The reachable commits whose hash starts with these digits.
    pub fn starting_with<'a>(&'a self, hex: &'a str) -> impl Iterator<Item = Position> + 'a {
        let nodes = self.commits.starting_with(hex);
        nodes.filter_map(|node| self.position(node))
    }

    #[inline(always)]
    pub(super) fn placed(&self, commit: Position) -> &Placed {
        self.placed.get(commit.index())
    }

    /// `None` for a commit of the viewed branch.
    pub(super) fn descent(&self, commit: Position) -> Option<&Descent> {
        Some(
            self.descents
                .get(commit.index().checked_sub(self.viewed_count)?),
        )
    }

    pub fn node(&self, commit: Position) -> NodeId {
        self.placed(commit).node
    }

    pub fn id(&self, commit: Position) -> ObjectId {
        self.commits.id(self.node(commit))
    }

    /// Empty only during a load, for a commit whose message is still being parsed.
    #[inline(always)]
    pub fn rows(&self, commit: Position) -> impl ExactSizeIterator<Item = RowId> + Clone + use<> {
        self.placed(commit).rows.range().map(RowId::at)
    }

    #[inline(always)]
    pub fn row(&self, id: RowId) -> Row<'_> {
        self.commits.row(id)
    }

    #[inline(always)]
    pub fn first_row(&self, commit: Position) -> Option<Row<'_>> {
        self.rows(commit).next().map(|id| self.row(id))
    }

    #[inline(always)]
    pub fn parent_count(&self, commit: Position) -> usize {
        self.parents.range(commit.index()).len()
    }

    #[inline(always)]
    pub fn is_merge(&self, commit: Position) -> bool {
        self.parent_count(commit) > 1
    }

    /// Parents count from zero. A false one that isn't below its child is left out, here and in
    /// `parents`, so that no cache file can send a walk in circles.
    #[inline(always)]
    pub fn parent(&self, commit: Position, nth: usize) -> Option<Position> {
        let parent = self.parents.get(commit.index()).get(nth)?.get();
        parent.filter(|&it| it < commit)
    }

    #[inline(always)]
    pub fn parents(&self, commit: Position) -> impl Iterator<Item = Position> {
        let parents = self.parents.get(commit.index()).iter();
        parents.filter_map(move |parent| parent.get().filter(|&it| it < commit))
    }

    /// A commit, if there is one, and then each first parent.
    #[inline]
    pub fn line_from(&self, tip: Option<Position>) -> impl Iterator<Item = Position> {
        std::iter::successors(tip, |&commit| self.parent(commit, 0))
    }

    /// The positions of the commits that a merge brought in.
    #[inline(always)]
    pub fn brought_in(&self, commit: Position) -> Range<usize> {
        self.placed(commit).merged_from as usize..commit.index()
    }

    pub fn is_on_viewed_line(&self, commit: Position) -> bool {
        self.placed(commit).base as usize == commit.index() + 1
    }

    /// False for history that grew from a root of its own.
    pub fn descends_from_viewed_line(&self, commit: Position) -> bool {
        self.placed(commit).base > 0
    }
}

/// The order in which other tips claim their first-parent lines. It is newest first, so that a merge
/// is met before the branch that it merged. Topic branches come last, as they may have merged anything.
fn trunks_first(commits: &Commits, tips: &[Tip]) -> Vec<NodeId> {
    let rank = |tip: &Tip| match (tip.kind, tip.name.rsplit('/').next()) {
        (TipKind::Tag, _) => 1,
        (_, Some(name)) if TRUNK_NAMES.contains(&name) => 0,
        _ => 2,
    };
    let place = |tip: &Tip| {
        let node = commits.find(&tip.target)?;
        let row = commits.rows(node).next();
        let seconds = row.map(|row| commits.row(RowId::at(row)).time().seconds);
        Some((rank(tip), Reverse(seconds), tip.target, node))
    };
    let mut tips: Vec<_> = tips.iter().filter_map(place).collect();
    tips.sort();
    tips.into_iter().map(|(.., node)| node).collect()
}
