//! The first stage: ancestry, from parents alone. It orders the commits, and tells what a merge
//! brought in and who contains whom.
//!
//! One depth-first walk, first parent first, numbers the commits oldest first. The commits that a
//! merge brought in are then the run of positions just before its own.

use std::cmp::Reverse;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashSet;

use crate::commits::{Commits, NodeId, Row, RowId};
use crate::model::{ObjectId, Tip, TipKind};
use crate::storage::{Column, FileReader, FileWriter, Lists, Maybe, Miss, Span, numbering};

numbering! {
    /// A reachable commit. Each comes after its parents, and those of the viewed branch come first.
    Position
}

const TRUNK_NAMES: &[&str] = &["main", "master", "trunk", "develop"];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placed {
    node: NodeId,
    rows: Span,
    /// The first position that came in through a parent other than the first.
    merged_from: u32,
    /// One more than the position of its newest ancestor on the viewed line, or zero for none.
    /// Every position below this is an ancestor.
    base: u32,
}

pub struct Graph {
    commits: Commits,
    placed: Column<Placed>,
    /// A parent that could not be read has no position.
    parents: Lists<Maybe<Position>>,
    /// Indexed by `NodeId`.
    positions: Column<Maybe<Position>>,
    viewed_count: usize,
    /// Reachable commits that could not be read, or are not read yet.
    unread: Vec<NodeId>,
    has_strays: bool,
}

impl Graph {
    /// `strays` are commits to take in even if no tip has them.
    pub fn derive(commits: Commits, head: ObjectId, tips: &[Tip], strays: &[ObjectId]) -> Self {
        let mut walk = Walk::new(&commits);
        if let Some(head) = commits.find(&head) {
            walk.descend(head, Line::Viewed);
        }
        let viewed_count = walk.placed.len();
        for tip in trunks_first(&commits, tips) {
            walk.descend(tip, Line::Other);
        }
        let without_strays = walk.placed.len() + walk.unread.len();
        for stray in strays.iter().filter_map(|stray| commits.find(stray)) {
            walk.descend(stray, Line::Other);
        }
        Self {
            has_strays: walk.placed.len() + walk.unread.len() > without_strays,
            placed: walk.placed.into(),
            parents: walk.parents,
            positions: walk.positions.into(),
            unread: walk.unread,
            viewed_count,
            commits,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.column("graph", &self.placed);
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
            parents: Lists::read(file, "graph parents")?.requiring(fits),
            positions: file.column("graph positions")?.requiring(fits),
            viewed_count: file.value("viewed commits")?,
            unread: file.values("unread commits")?,
            has_strays: false,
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

    /// `None` for a row whose commit is not reachable.
    pub fn commit_of(&self, row: RowId) -> Option<Position> {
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
    fn placed(&self, commit: Position) -> &Placed {
        self.placed.get(commit.index())
    }

    pub fn node(&self, commit: Position) -> NodeId {
        self.placed(commit).node
    }

    pub fn id(&self, commit: Position) -> ObjectId {
        self.commits.id(self.node(commit))
    }

    /// Empty only during a load, for a commit whose message is still being parsed.
    #[inline(always)]
    pub fn rows(&self, commit: Position) -> impl ExactSizeIterator<Item = RowId> + use<> {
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

    /// Parents count from zero.
    #[inline(always)]
    pub fn parent(&self, commit: Position, nth: usize) -> Option<Position> {
        self.parents.get(commit.index()).get(nth)?.get()
    }

    #[inline(always)]
    pub fn parents(&self, commit: Position) -> impl Iterator<Item = Position> {
        let parents = self.parents.get(commit.index()).iter();
        parents.filter_map(|parent| parent.get())
    }

    /// The positions of the commits that a merge brought in.
    #[inline(always)]
    pub fn brought_in(&self, commit: Position) -> Range<usize> {
        self.placed(commit).merged_from as usize..commit.index()
    }

    /// False for history that grew from a root of its own.
    pub fn descends_from_viewed_line(&self, commit: Position) -> bool {
        self.placed(commit).base > 0
    }

    /// Whether `ancestor` is `tip` or in its history.
    pub fn contains(&self, tip: Position, ancestor: Position) -> bool {
        if ancestor > tip {
            return false;
        }
        let (tips_base, its_base) = (self.placed(tip).base, self.placed(ancestor).base);
        if ancestor.index() < tips_base as usize {
            return true;
        }
        // The tip lacks a commit of the viewed line that the other one is, or has.
        if its_base > tips_base {
            return false;
        }
        let (mut pending, mut seen) = (vec![tip], FxHashSet::default());
        while let Some(commit) = pending.pop() {
            if commit == ancestor {
                return true;
            }
            let parents = self.parents(commit).filter(|&parent| parent >= ancestor);
            pending.extend(parents.filter(|&parent| seen.insert(parent)));
        }
        false
    }

    /// For each position, the least label among the tips that contain it.
    pub fn first_to_reach<T: Pod + Ord>(
        &self,
        tips: impl IntoIterator<Item = (T, Position)>,
    ) -> Vec<Maybe<T>> {
        let mut first = vec![Maybe::new(None); self.len()];
        let mut end = 0;
        for (label, tip) in tips {
            first[tip.index()] = first[tip.index()].least(Maybe::new(Some(label)));
            end = end.max(tip.index() + 1);
        }
        for commit in (0..end).rev() {
            let label = first[commit];
            for parent in self.parents(Position::at(commit)) {
                first[parent.index()] = first[parent.index()].least(label);
            }
        }
        first
    }
}

/// The order in which other tips claim their first-parent lines. It is newest first, so that a merge
/// is met before the branch that it merged. Topic branches come last, as they may have merged anything.
fn trunks_first(commits: &Commits, tips: &[Tip]) -> Vec<NodeId> {
    let rank = |tip: &Tip| match (tip.kind, tip.name.rsplit('/').next()) {
        (TipKind::Branch, Some(name)) if TRUNK_NAMES.contains(&name) => 0,
        (TipKind::Tag, _) => 1,
        (TipKind::Branch, _) => 2,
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    /// The first-parent line of the viewed branch.
    Viewed,
    Other,
}

/// A commit whose parents are being entered. There are as many of these as the line is long.
struct Frame {
    node: NodeId,
    entered: u32,
    merged_from: u32,
    line: Line,
}

struct Walk<'a> {
    commits: &'a Commits,
    is_entered: Vec<bool>,
    stack: Vec<Frame>,
    placed: Vec<Placed>,
    parents: Lists<Maybe<Position>>,
    positions: Vec<Maybe<Position>>,
    unread: Vec<NodeId>,
}

impl<'a> Walk<'a> {
    fn new(commits: &'a Commits) -> Self {
        Self {
            commits,
            is_entered: vec![false; commits.len()],
            stack: Vec::with_capacity(commits.len()),
            placed: Vec::with_capacity(commits.len()),
            parents: Lists::with_capacity(commits.len(), 2 * commits.len()),
            positions: vec![Maybe::new(None); commits.len()],
            unread: Vec::new(),
        }
    }

    fn descend(&mut self, tip: NodeId, line: Line) {
        self.enter(tip, line);
        while let Some(frame) = self.stack.last_mut() {
            let (nth, parents) = (frame.entered as usize, self.commits.parents(frame.node));
            frame.entered += 1;
            if nth <= 1 {
                frame.merged_from = self.placed.len() as u32;
            }
            let line = if nth == 0 { frame.line } else { Line::Other };
            match parents.get(nth) {
                Some(&parent) => self.enter(parent, line),
                None => self.leave(parents),
            }
        }
    }

    fn enter(&mut self, node: NodeId, line: Line) {
        if std::mem::replace(&mut self.is_entered[node.index()], true) {
            return;
        }
        // During a load, a commit's parents are known a little before its message is parsed.
        let parents = self.commits.parents(node);
        if parents.is_empty() && self.commits.rows(node).is_empty() {
            return self.unread.push(node);
        }
        self.stack.push(Frame {
            node,
            entered: 0,
            merged_from: 0,
            line,
        });
    }

    fn leave(&mut self, parents: &[NodeId]) {
        let Some(frame) = self.stack.pop() else {
            return;
        };
        let position = self.placed.len();
        let parents = parents.iter().map(|parent| self.positions[parent.index()]);
        let bases = parents.clone().filter_map(Maybe::get);
        let bases = bases.map(|parent| self.placed[parent.index()].base);
        let base = match frame.line {
            Line::Viewed => position as u32 + 1,
            Line::Other => bases.max().unwrap_or(0),
        };
        self.parents.push_with(|all| all.extend(parents));
        self.placed.push(Placed {
            node: frame.node,
            rows: Span::new(self.commits.rows(frame.node)),
            merged_from: frame.merged_from,
            base,
        });
        self.positions[frame.node.index()] = Maybe::new(Some(Position::at(position)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::history::sample::Sample;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn contains_agrees_with_a_plain_search(
            choices in prop::collection::vec(prop::collection::vec(any::<Index>(), 0..4), 1..40),
            head: Index,
        ) {
            let mut sample = Sample::default();
            let (mut ids, mut ancestors) = (Vec::new(), Vec::<FxHashSet<usize>>::new());
            for (nth, choice) in choices.iter().enumerate() {
                let parents: Vec<_> = choice.iter().take(nth).map(|at| at.index(nth)).collect();
                let inherited = parents.iter().flat_map(|&parent| ancestors[parent].clone());
                ancestors.push(inherited.chain([nth]).collect());
                let parents: Vec<_> = parents.iter().map(|&parent| ids[parent]).collect();
                ids.push(sample.commit(&parents, "Tie a knot"));
            }
            let graph = Graph::derive(sample.commits(), *head.get(&ids), &[], &ids);
            let positions: Vec<_> = ids.iter().map(|id| graph.find(id).unwrap()).collect();
            for (tip, reached) in ancestors.iter().enumerate() {
                for other in 0..ids.len() {
                    let found = graph.contains(positions[tip], positions[other]);
                    prop_assert_eq!(found, reached.contains(&other), "{} in {}", other, tip);
                }
            }
        }
    }
}
