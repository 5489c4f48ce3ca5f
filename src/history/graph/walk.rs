//! The depth-first walk that gives each commit its position.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::commits::{Commits, Links, NodeId};
use crate::storage::{Lists, Maybe, Span, numbering};

numbering! {
    /// A reachable commit. Each comes after its parents, and those of the viewed branch come first.
    Position
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placed {
    pub node: NodeId,
    pub rows: Span,
    /// The first position that the walk reached through this commit. Every position from there up to
    /// the commit is an ancestor.
    pub reached_from: u32,
    /// The first position that came in through a parent other than the first.
    pub merged_from: u32,
    /// One more than the position of its newest ancestor on the viewed line, or zero for none.
    /// Every position below this is an ancestor.
    pub base: u32,
}

/// Where a commit off the viewed branch stands in the descent from the tip that first reached it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Descent {
    /// The first position of that descent.
    pub start: u32,
    /// Every position from `start` up to this one, which is left out, is an ancestor.
    pub base: u32,
    /// Its highest ancestor below `start`.
    pub exit: Maybe<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    /// The first-parent line of the tip that is being descended from.
    First,
    Other,
}

/// A commit whose parents are being entered. There are as many of these as the line is long.
struct Frame {
    node: NodeId,
    entered: u32,
    reached_from: u32,
    merged_from: u32,
    line: Line,
}

pub struct Walk<'a> {
    links: Links<'a>,
    is_entered: Vec<bool>,
    stack: Vec<Frame>,
    /// Where the current descent began. It is `None` while that is the viewed branch's.
    start: Option<u32>,
    pub placed: Vec<Placed>,
    pub descents: Vec<Descent>,
    pub parents: Lists<Maybe<Position>>,
    pub positions: Vec<Maybe<Position>>,
    pub unread: Vec<NodeId>,
}

impl<'a> Walk<'a> {
    pub fn new(commits: &'a Commits) -> Self {
        Self {
            links: commits.links(),
            is_entered: vec![false; commits.len()],
            stack: Vec::with_capacity(commits.len()),
            placed: Vec::with_capacity(commits.len()),
            parents: Lists::with_capacity(commits.len(), 2 * commits.len()),
            positions: vec![Maybe::new(None); commits.len()],
            unread: Vec::new(),
            descents: Vec::new(),
            start: None,
        }
    }

    /// This comes before any other tip.
    pub fn descend_viewed(&mut self, head: NodeId) {
        self.descend(head);
    }

    pub fn descend_other(&mut self, tip: NodeId) {
        self.start = Some(self.placed.len() as u32);
        self.descend(tip);
    }

    fn descend(&mut self, tip: NodeId) {
        self.enter(tip, Line::First);
        while let Some(frame) = self.stack.last_mut() {
            let (nth, (parents, rows)) = (frame.entered as usize, self.links.of(frame.node));
            frame.entered += 1;
            if nth == 1 {
                frame.merged_from = self.placed.len() as u32;
            }
            match parents.get(nth) {
                Some(&parent) => self.enter(parent, Line::Other),
                None => self.leave(parents, rows),
            }
        }
    }

    /// Enters a commit and its whole line of first parents, as far as that is new.
    #[inline(always)]
    fn enter(&mut self, mut node: NodeId, line: Line) {
        while !std::mem::replace(&mut self.is_entered[node.index()], true) {
            // During a load, a commit's parents are known a little before its message is parsed.
            let (parents, rows) = self.links.of(node);
            if parents.is_empty() && rows.is_empty() {
                return self.unread.push(node);
            }
            self.stack.push(Frame {
                node,
                entered: 1,
                reached_from: self.placed.len() as u32,
                merged_from: 0,
                line,
            });
            let Some(&first) = parents.first() else {
                return;
            };
            node = first;
        }
    }

    /// For the commit that is placed next.
    fn descent(&self, start: u32, line: Line, parents: impl Iterator<Item = Position>) -> Descent {
        let viewed_count = self.placed.len() - self.descents.len();
        let (mut base, mut exit) = (start, None);
        for parent in parents {
            if parent.index() < start as usize {
                exit = exit.max(Some(parent));
            } else {
                let parents_own = self.descents[parent.index() - viewed_count];
                base = base.max(parents_own.base);
                exit = exit.max(parents_own.exit.get());
            }
        }
        if line == Line::First {
            base = self.placed.len() as u32 + 1;
        }
        Descent {
            start,
            base,
            exit: Maybe::new(exit),
        }
    }

    fn leave(&mut self, parents: &[NodeId], rows: Range<usize>) {
        let Some(frame) = self.stack.pop() else {
            return;
        };
        let position = self.placed.len();
        let mut base = 0;
        self.parents.push_with(|all| {
            for parent in parents {
                let parent = self.positions[parent.index()];
                all.push(parent);
                base = base.max(parent.get().map_or(0, |it| self.placed[it.index()].base));
            }
        });
        match self.start {
            None if frame.line == Line::First => base = position as u32 + 1,
            None => {}
            Some(start) => {
                let parents = self.parents.get(position).iter();
                let descent = self.descent(start, frame.line, parents.filter_map(|it| it.get()));
                self.descents.push(descent);
            }
        }
        self.placed.push(Placed {
            node: frame.node,
            rows: Span::new(rows),
            reached_from: frame.reached_from,
            merged_from: frame.merged_from,
            base,
        });
        self.positions[frame.node.index()] = Maybe::new(Some(Position::at(position)));
    }
}
