//! Whether a backport holds a PR's change, or only a part of it.

use std::cmp::Ordering;

use super::comparer::Comparer;
use super::pieces;
use crate::history::citations::CitationTarget;
use crate::history::entries::{EntryId, Kind};
use crate::history::graph::Position;
use crate::history::relations::{Extent, Link, are_apart};

/// A backport often leaves out a changelog or a test, but that is under one in this many of the lines.
const LINES_PER_LEFT_OUT: usize = 4;
/// A longer run of commits is a whole branch, whose diff is slow to read. Its commits are counted instead.
const MOST_COMMITS_WEIGHED: usize = 20;

impl Comparer<'_> {
    /// How much of a PR with several commits a copy holds, together with the other copies on its line.
    /// `all` are the links to that PR.
    pub(super) fn extent(self, link: &Link, all: &[Link]) -> Extent {
        let (facts, original) = (self.facts, link.to);
        let written = pieces::written(facts, original);
        let count = written.clone().count();
        let on_its_line = all
            .iter()
            .filter(|it| !are_apart(facts, it.from, link.from));
        let copies: Vec<_> = on_its_line.map(|it| it.from).collect();
        if link.extent == Extent::Part
            || count <= 1
            || copies.iter().any(|&copy| self.names_whole(copy, original))
        {
            return link.extent;
        }
        // The commits of a plain merge need not belong together, so each of them counts.
        let is_one_change = facts.entries.get(original).kind == Kind::Pull;
        let extent_of = |left_out: usize, all: usize| match left_out == 0
            || (is_one_change && LINES_PER_LEFT_OUT * left_out < all)
        {
            true => Extent::Whole,
            false => Extent::Part,
        };
        // A pick that had to be reworked shares few lines, so the commit that it was made from counts too.
        let picked =
            written.filter(|&commit| copies.iter().any(|&copy| self.has_picked(copy, commit)));
        if count > MOST_COMMITS_WEIGHED {
            return extent_of(count - picked.count(), count);
        }
        let picked =
            picked.map(|commit| pieces::piece_at(facts, original, commit).map(|it| it.change));
        let changes = picked.chain(copies.iter().map(|&copy| pieces::whole_change(facts, copy)));
        let copied: Option<Vec<_>> = changes.map(|change| self.changes.lines(change?)).collect();
        let lines = pieces::whole_change(facts, original).and_then(|it| self.changes.lines(it));
        let Some((lines, copied)) = lines.zip(copied) else {
            return Extent::Whole;
        };
        let mut copied = copied.concat();
        copied.sort_unstable();
        extent_of(lines.len() - count_shared(&lines, &copied), lines.len())
    }

    /// By the PR's number, merge or title, and not by one of its commits.
    fn names_whole(self, copy: EntryId, original: EntryId) -> bool {
        let facts = self.facts;
        let names_it = facts
            .citations()
            .of(copy)
            .iter()
            .any(|citation| match citation.target() {
                CitationTarget::Commit(commit) => {
                    commit == facts.commit(original) && facts.graph.is_merge(commit)
                }
                _ => facts.cited_entry(citation) == Some(original),
            });
        names_it || facts.entries.have_same_title(&facts.graph, copy, original)
    }

    /// Whether a copy names a commit, or has one with its title.
    fn has_picked(self, copy: EntryId, commit: Position) -> bool {
        let facts = self.facts;
        let title = |commit| facts.graph.first_row(commit).map(|row| row.title_key());
        facts
            .citations()
            .of(copy)
            .iter()
            .any(|it| it.target() == CitationTarget::Commit(commit))
            || pieces::written(facts, copy).any(|own| title(own) == title(commit))
    }
}

/// Both are sorted.
pub fn count_shared(mut one: &[u64], mut other: &[u64]) -> usize {
    let mut shared = 0;
    while let (Some(left), Some(right)) = (one.first(), other.first()) {
        let order = left.cmp(right);
        shared += usize::from(order == Ordering::Equal);
        one = &one[usize::from(order.is_le())..];
        other = &other[usize::from(order.is_ge())..];
    }
    shared
}
