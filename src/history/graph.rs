//! Ancestry, from parents alone: order, first-parent lines, what a merge brought in, who contains whom.
//!
//! One depth-first walk, first parent first, numbers the commits oldest first. The commits that a
//! merge brought in are then the run of positions just before its own.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashSet;

use crate::commits::{Column, NodeId, Sections, Store};

const NONE: u32 = u32::MAX;
const ENTERED: u32 = u32::MAX - 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placed {
    position: u32,
    /// The first position that came in through a parent other than the first.
    merged_from: u32,
    /// One more than the position of its newest ancestor on the viewed line; zero for none.
    base: u32,
    /// One on a first-parent line, else zero.
    on_line: u32,
}

pub struct Graph {
    order: Column<NodeId>,
    placed: Column<Placed>,
    /// How many commits the viewed branch has. They come first in `order`.
    viewed: usize,
    /// Reachable commits that could not be read, or are not read yet.
    pub unread: Vec<NodeId>,
}

impl Graph {
    pub fn new(
        store: &Store,
        head: Option<NodeId>,
        other_tips: impl IntoIterator<Item = NodeId>,
    ) -> Self {
        let unplaced = Placed {
            position: NONE,
            merged_from: 0,
            base: 0,
            on_line: 0,
        };
        let mut graph = Self {
            order: Column::Owned(Vec::with_capacity(store.len())),
            placed: Column::Owned(vec![unplaced; store.len()]),
            viewed: 0,
            unread: Vec::new(),
        };
        head.into_iter()
            .for_each(|head| graph.walk(store, head, true));
        graph.viewed = graph.order.len();
        graph.extend(store, other_tips);
        graph
    }

    /// Adds what more tips reach. Returns whether any of it was new.
    pub fn extend(&mut self, store: &Store, tips: impl IntoIterator<Item = NodeId>) -> bool {
        let before = self.order.len();
        tips.into_iter()
            .for_each(|tip| self.walk(store, tip, false));
        self.unread.sort();
        self.unread.dedup();
        self.order.len() > before
    }

    pub fn sections(&self) -> Vec<Cow<'_, [u8]>> {
        let viewed = (self.viewed as u32).to_ne_bytes().to_vec();
        vec![
            self.order.bytes().into(),
            self.placed.bytes().into(),
            viewed.into(),
            bytemuck::cast_slice(&self.unread).into(),
        ]
    }

    pub fn from_sections(from: &mut Sections, store: &Store) -> Option<Self> {
        let (order, placed) = (
            from.column()?,
            from.column().filter(|placed| placed.len() == store.len())?,
        );
        Some(Self {
            order,
            placed,
            viewed: *from.column::<u32>()?.first()? as usize,
            unread: from.column()?.to_vec(),
        })
    }

    fn walk(&mut self, store: &Store, tip: NodeId, viewed: bool) {
        // Each frame is a commit and how many of its parents have been entered.
        let mut stack = Vec::new();
        self.enter(store, tip, true, &mut stack);
        while let Some((node, entered)) = stack.last_mut() {
            let (node, next) = (*node, *entered);
            *entered += 1;
            let parents = store.parents(node);
            if next <= 1 {
                self.placed.to_mut()[node.index()].merged_from = self.order.len() as u32;
            }
            if let Some(&parent) = parents.get(next) {
                self.enter(
                    store,
                    parent,
                    next == 0 && self.is_on_line(node),
                    &mut stack,
                );
                continue;
            }
            let position = self.order.len() as u32;
            let inherited = parents
                .iter()
                .map(|parent| self.placed[parent.index()].base)
                .max()
                .unwrap_or(0);
            let placed = &mut self.placed.to_mut()[node.index()];
            placed.position = position;
            placed.base = if viewed && placed.on_line == 1 {
                position + 1
            } else {
                inherited
            };
            self.order.to_mut().push(node);
            stack.pop();
        }
    }

    fn enter(
        &mut self,
        store: &Store,
        node: NodeId,
        on_line: bool,
        stack: &mut Vec<(NodeId, usize)>,
    ) {
        let placed = &mut self.placed.to_mut()[node.index()];
        if !store.is_linked(node) {
            self.unread.push(node);
        } else if placed.position == NONE {
            (placed.position, placed.on_line) = (ENTERED, on_line.into());
            stack.push((node, 0));
        }
    }

    /// Every reachable commit, each after its parents.
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }

    pub fn viewed_count(&self) -> usize {
        self.viewed
    }

    pub fn position(&self, node: NodeId) -> Option<usize> {
        Some(self.placed[node.index()].position)
            .filter(|&position| position != NONE)
            .map(|position| position as usize)
    }

    /// Whether it is on the first-parent line of the viewed branch, or of another branch or tag.
    fn is_on_line(&self, node: NodeId) -> bool {
        self.placed[node.index()].on_line == 1
    }

    /// The positions of the commits that a merge brought in.
    pub fn merged(&self, node: NodeId) -> Range<usize> {
        let placed = self.placed[node.index()];
        placed.merged_from as usize..placed.position as usize
    }

    /// False for history that grew from a root of its own.
    pub fn descends_from_viewed_line(&self, node: NodeId) -> bool {
        self.placed[node.index()].base > 0
    }

    /// Whether `ancestor` is `tip` or in its history.
    pub fn contains(&self, store: &Store, tip: NodeId, ancestor: NodeId) -> bool {
        let (wanted, from) = (self.placed[ancestor.index()], self.placed[tip.index()]);
        if wanted.position > from.position || from.position == NONE {
            return false;
        }
        if wanted.position < from.base {
            return true;
        }
        if wanted.base == wanted.position + 1 || wanted.base > from.base {
            return false;
        }
        let (mut pending, mut seen) = (vec![tip], FxHashSet::default());
        while let Some(node) = pending.pop() {
            if node == ancestor {
                return true;
            }
            let may_lead_there = |parent: &&NodeId| {
                (wanted.position..ENTERED).contains(&self.placed[parent.index()].position)
            };
            pending.extend(
                store
                    .parents(node)
                    .iter()
                    .filter(may_lead_there)
                    .filter(|&&parent| seen.insert(parent)),
            );
        }
        false
    }

    /// For each commit, the index of the first of `tips` that contains it.
    pub fn first_to_reach(
        &self,
        store: &Store,
        tips: impl IntoIterator<Item = (u32, NodeId)>,
    ) -> Reached {
        let mut first = vec![NONE; self.placed.len()];
        let mut newest = None;
        for (index, tip) in tips {
            first[tip.index()] = first[tip.index()].min(index);
            newest = newest.max(self.position(tip));
        }
        for &node in self.order[..newest.map_or(0, |newest| newest + 1)]
            .iter()
            .rev()
        {
            let index = first[node.index()];
            store
                .parents(node)
                .iter()
                .for_each(|parent| first[parent.index()] = first[parent.index()].min(index));
        }
        Reached(Column::Owned(first))
    }
}

pub struct Reached(pub Column<u32>);

impl Reached {
    pub fn by(&self, node: NodeId) -> Option<usize> {
        Some(self.0[node.index()])
            .filter(|&index| index != NONE)
            .map(|index| index as usize)
    }
}
