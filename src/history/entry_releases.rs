//! The questions about one entry that ancestry alone answers.

use super::entry_ref::EntryRef;
use super::releases::{Branch, Series, Tag};

impl<'a> EntryRef<'a> {
    /// By ancestry, whatever files it touched.
    pub fn first_tag_in(self, series: Series<'a>) -> Option<Tag<'a>> {
        series.first_tag(&self.tables.facts.graph, self.stored().commit)
    }

    pub fn first_release_in(self, series: Series<'a>) -> Option<Tag<'a>> {
        series.first_release(&self.tables.facts.graph, self.stored().commit)
    }

    pub fn first_main_release(self) -> Option<Tag<'a>> {
        self.tables.facts.first_release(self.stored().commit)
    }

    /// The oldest release branch that contains it, which is the one that it was made on.
    pub fn release_branch(self) -> Option<Branch<'a>> {
        let facts = &self.tables.facts;
        let mut branches = facts.branches.iter().rev().filter(|it| !it.is_default());
        let commit = self.stored().commit;
        branches.find(|it| it.has(&facts.graph, commit) && !it.inherits(&facts.graph, commit))
    }
}
