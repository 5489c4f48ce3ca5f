//! Who contains whom.

use std::collections::BinaryHeap;

use bytemuck::Pod;

use super::stage::Graph;
use super::walk::{Descent, Position};
use crate::storage::Maybe;

impl Graph {
    /// Whether `ancestor` is `tip` or in its history.
    pub fn contains(&self, tip: Position, ancestor: Position) -> bool {
        if let Some(known) = self.contains_at_a_glance(tip, ancestor) {
            return known;
        }
        // Only commits between the two are searched, so a bit for each is cheaper than a set.
        let mut seen = vec![0_u64; (tip.index() - ancestor.index()).div_ceil(64)];
        let mut is_new = |commit: Position| {
            let at = commit.index() - ancestor.index();
            let (word, bit) = (&mut seen[at / 64], 1 << (at % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let mut pending = vec![tip];
        while let Some(commit) = pending.pop() {
            let is_beyond = |it: &Descent| ancestor.index() < it.start as usize;
            let commit = match self.descent(commit).is_some_and(is_beyond) {
                true => self.way_out(commit),
                false => commit,
            };
            for parent in self.parents(commit) {
                match self.contains_at_a_glance(parent, ancestor) {
                    Some(true) => return true,
                    None if is_new(parent) => pending.push(parent),
                    _ => {}
                }
            }
        }
        false
    }

    /// For a commit off the viewed branch, the lowest of its descent that has all the same ancestors
    /// outside that descent. A release branch of thousands of commits mostly has just one.
    fn way_out(&self, commit: Position) -> Position {
        let [viewed, _] = self.viewed_and_others();
        self.ways_out.get_or_init(|| self.find_ways_out())[commit.index() - viewed.end]
    }

    fn find_ways_out(&self) -> Vec<Position> {
        let [viewed, others] = self.viewed_and_others();
        let mut ways_out: Vec<Position> = Vec::with_capacity(others.len());
        for commit in others.map(Position::at) {
            let start = self
                .descent(commit)
                .map_or(usize::MAX, |it| viewed.end.max(it.start as usize));
            let way_out = |it: Position| match it.index() >= start {
                true => ways_out[it.index() - viewed.end],
                false => commit,
            };
            let of_parents = self.parents(commit).map(way_out);
            let shared = of_parents.reduce(|one, other| if one == other { one } else { commit });
            ways_out.push(shared.unwrap_or(commit));
        }
        ways_out
    }

    /// `None` when only a search can tell, which is rare outside the branches of merges.
    fn contains_at_a_glance(&self, tip: Position, ancestor: Position) -> Option<bool> {
        if ancestor >= tip {
            return Some(ancestor == tip);
        }
        if ancestor.index() >= self.placed(tip).reached_from as usize {
            return Some(true);
        }
        let by_bases = |tips_base: u32, its_base: u32| {
            // With a higher base, it has a commit of the first-parent line that the tip lacks.
            let is_below = ancestor.index() < tips_base as usize;
            (is_below || its_base > tips_base).then_some(is_below)
        };
        if let Some(known) = by_bases(self.placed(tip).base, self.placed(ancestor).base) {
            return Some(known);
        }
        let descent = self.descent(tip)?;
        if ancestor.index() >= descent.start as usize {
            return by_bases(descent.base, self.descent(ancestor)?.base);
        }
        // Only the highest way out of a descent is known, so a "no" from there proves nothing.
        let Some(exit) = descent.exit.get().filter(|&exit| exit >= ancestor) else {
            return Some(false);
        };
        let runs_down_to = |it: &Descent| (it.start..it.base).contains(&(ancestor.index() as u32));
        (exit == ancestor || self.descent(exit).is_some_and(runs_down_to)).then_some(true)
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

    /// For each position, a bit for each of up to 64 tips that contains it.
    pub fn reach_of(&self, tips: impl Iterator<Item = Position>) -> Vec<u64> {
        let mut reach = vec![0; self.len()];
        for (bit, tip) in tips.enumerate() {
            reach[tip.index()] |= 1 << bit;
        }
        for commit in (0..self.len()).rev() {
            for parent in self.parents(Position::at(commit)) {
                reach[parent.index()] |= reach[commit];
            }
        }
        reach
    }

    /// The commits that `tip` has and none of `earlier` has, newest first.
    pub fn between(
        &self,
        earlier: &[Position],
        tip: Position,
    ) -> impl Iterator<Item = Position> + use<> {
        let bases = earlier.iter().map(|&commit| self.placed(commit).base);
        let floor = bases.max().unwrap_or(0) as usize;
        // A commit's children all come out before it, and of its own items an excluded one is first.
        let earlier = earlier.iter().map(|&commit| (commit, Side::Excluded));
        let mut heap: BinaryHeap<_> = earlier.chain([(tip, Side::Wanted)]).collect();
        let (mut wanted_left, mut last, mut found) = (1, None, Vec::new());
        while wanted_left > 0
            && let Some((commit, side)) = heap.pop()
            && commit.index() >= floor
        {
            wanted_left -= usize::from(side == Side::Wanted);
            if last.replace(commit) == Some(commit) {
                continue;
            }
            found.extend((side == Side::Wanted).then_some(commit));
            for parent in self.parents(commit).filter(|it| it.index() >= floor) {
                wanted_left += usize::from(side == Side::Wanted);
                heap.push((parent, side));
            }
        }
        found.into_iter()
    }

    /// The commit by which `tip`'s line of first parents took in another: that commit itself, or the
    /// merge that brought it. `tip` must contain it.
    pub fn landing(&self, tip: Position, commit: Position) -> Position {
        self.descend_while(tip, |it| self.contains(it, commit))
    }

    /// Whether a commit is `tip` or among its first parents.
    pub fn is_on_line_of(&self, tip: Position, commit: Position) -> bool {
        self.descend_while(tip, |it| it >= commit) == commit
    }

    /// Goes down a line of first parents to the last that passes a test. Those below must all fail it.
    fn descend_while(&self, mut tip: Position, passes: impl Fn(Position) -> bool) -> Position {
        let leaps = self.leaps.get_or_init(|| self.find_leaps());
        loop {
            let leap = Some(leaps[tip.index()]).filter(|&it| it != tip);
            let mut steps = leap.into_iter().chain(self.parent(tip, 0));
            match steps.find(|&it| passes(it)) {
                Some(lower) => tip = lower,
                None => return tip,
            }
        }
    }

    /// For each commit, one further down its line of first parents. The distances follow the skew
    /// binary numbers, so that any commit of a line is a logarithmic number of steps away.
    fn find_leaps(&self) -> Vec<Position> {
        let (mut leaps, mut depths) = (Vec::<Position>::new(), Vec::<u32>::new());
        for commit in (0..self.len()).map(Position::at) {
            let Some(parent) = self.parent(commit, 0) else {
                leaps.push(commit);
                depths.push(0);
                continue;
            };
            let near = leaps[parent.index()];
            let far = leaps[near.index()];
            let [own, near_depth, far_depth] = [parent, near, far].map(|it| depths[it.index()]);
            let are_equal_leaps = own - near_depth == near_depth - far_depth;
            leaps.push(if are_equal_leaps { far } else { parent });
            depths.push(own + 1);
        }
        leaps
    }

    /// The newest commit that is on the first-parent lines of both.
    pub fn fork_point(&self, mut one: Position, mut other: Position) -> Option<Position> {
        while one != other {
            if self.is_on_viewed_line(one) && self.is_on_viewed_line(other) {
                return Some(one.min(other));
            }
            (one, other) = (one.min(other), self.parent(one.max(other), 0)?);
        }
        Some(one)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Wanted,
    Excluded,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::history::sample::Sample;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn ancestry_agrees_with_a_plain_search(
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
                    let is_on_line = graph.line_from(Some(positions[tip])).any(|it| it == positions[other]);
                    prop_assert_eq!(graph.is_on_line_of(positions[tip], positions[other]), is_on_line);
                    if found {
                        let line = graph.line_from(Some(positions[tip]));
                        let first = line.take_while(|&it| graph.contains(it, positions[other])).last();
                        prop_assert_eq!(Some(graph.landing(positions[tip], positions[other])), first);
                    }
                    let new = reached.difference(&ancestors[other]).map(|&it| positions[it]);
                    let mut new: Vec<_> = new.collect();
                    new.sort_by_key(|&it| std::cmp::Reverse(it));
                    let between = graph.between(&[positions[other]], positions[tip]);
                    prop_assert_eq!(between.collect::<Vec<_>>(), new);
                }
            }
        }
    }
}
