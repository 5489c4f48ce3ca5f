//! The questions about one entry that tags and branches answer.

use super::entries::{EntryId, Kind};
use super::entry_ref::EntryRef;
use super::graph::Position;
use super::releases::{Branch, Series, Tag};
use crate::commits::Flag;

impl<'a> EntryRef<'a> {
    /// Those that cover the files it touched, the main series first. Without contents, it is that alone.
    pub fn series(self) -> Vec<Series<'a>> {
        let tags = &self.tables.facts.tags;
        match self.comparer() {
            Some(comparer) => comparer
                .series(self.id())
                .iter()
                .map(|&id| tags.series(id))
                .collect(),
            None => vec![tags.main()],
        }
    }

    pub fn first_tag(self) -> Option<Tag<'a>> {
        self.first_of(|series| self.first_tag_in(series))
    }

    pub fn first_release(self) -> Option<Tag<'a>> {
        self.first_of(|series| self.first_release_in(series))
    }

    /// From the main series if it ships in that, and else the oldest from its packages.
    fn first_of(self, first: impl Fn(Series<'a>) -> Option<Tag<'a>>) -> Option<Tag<'a>> {
        let all = self.series().into_iter().filter_map(first);
        all.min_by_key(|tag| (!tag.series().is_main(), tag.id()))
    }

    /// By ancestry, whatever files it touched.
    pub fn first_tag_in(self, series: Series<'a>) -> Option<Tag<'a>> {
        series.first_tag(&self.tables.facts.graph, self.stored().commit)
    }

    pub fn first_release_in(self, series: Series<'a>) -> Option<Tag<'a>> {
        series.first_release(&self.tables.facts.graph, self.stored().commit)
    }

    /// The commit that a tag or branch needs for having its work. A release's own PR is often tagged
    /// before it is merged, so for a PR that is its head.
    pub(super) fn work(self) -> Position {
        let (facts, commit) = (&self.tables.facts, self.stored().commit);
        let is_plain_pull = self.kind() == Kind::Pull
            && facts.graph.parent_count(commit) == 2
            && !facts.has_nested(self.id());
        let head = facts.graph.parent(commit, 1).filter(|_| is_plain_pull);
        head.filter(|head| facts.graph.brought_in(commit).contains(&head.index()))
            .unwrap_or(commit)
    }

    /// The innermost forward merge that took it in without its changes, as `git merge -s ours` does
    /// to keep a fix on the old line.
    pub(super) fn dropped_by(self) -> Option<Position> {
        let (facts, commit) = (&self.tables.facts, self.stored().commit);
        let outer = self.nested_in().filter(|it| it.has(Flag::MergesForward))?;
        let changes_nothing = |it| {
            facts
                .graph
                .parent(it, 0)
                .is_some_and(|parent| facts.graph.tree(parent) == facts.graph.tree(it))
        };
        let around = (outer.id().index()..self.id().index())
            .rev()
            .map(|at| facts.entries.get(EntryId::at(at)));
        let mut merges = around
            .filter(|it| it.flags.has(Flag::MergesForward))
            .map(|it| it.commit);
        let merge = merges.find(|&it| {
            facts.graph.brought_in(it).contains(&commit.index()) && changes_nothing(it)
        });
        merge.filter(|_| !changes_nothing(commit))
    }

    /// The oldest release branch that contains it, which is the one that it was made on.
    pub fn release_branch(self) -> Option<Branch<'a>> {
        let facts = &self.tables.facts;
        let mut branches = facts.branches.iter().rev().filter(|it| !it.is_default());
        let commit = self.stored().commit;
        branches.find(|it| it.has(&facts.graph, commit) && !it.inherits(&facts.graph, commit))
    }
}
