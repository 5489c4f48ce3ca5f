//! The earlier changes that a message names as the cause of its bug, or as what it follows up.

use super::citations::Citation;
use super::entries::EntryId;
use super::entry_ref::EntryRef;
use crate::message::{Bearing, Form};

impl EntryRef<'_> {
    /// The entries that it names as its cause or as what it follows up, oldest first. One of a PR's
    /// commits may name another, and that makes the PR no cause of itself.
    pub fn predecessors(self) -> Vec<(Self, Bearing)> {
        let named = self.citations().iter().filter_map(|citation| {
            let earlier = self.named_by(citation).filter(|&it| it != self.id())?;
            Some((self.other(earlier), citation.bearing()))
        });
        once_each(named.collect())
    }

    /// The entries on any branch that name it so, oldest first. The copies of a fix are among them
    /// when they repeat its message.
    pub fn successors(self) -> Vec<(Self, Bearing)> {
        let citations = self.tables.facts.citations_of_entry(self.id());
        let naming = citations
            .filter(|citation| citation.entry() != self.id() && self.named_by(citation).is_some())
            .map(|citation| (self.other(citation.entry()), citation.bearing()));
        once_each(naming.collect())
    }

    /// Whether it names a cause that is no entry here, such as a commit that this clone lacks.
    pub fn names_unknown_cause(self) -> bool {
        let graph = &self.tables.facts.graph;
        let causes = self
            .citations()
            .iter()
            .filter(|it| it.bearing() == Bearing::Cause);
        // A hash that no commit has makes no citation, so only the message itself shows it.
        let has_unknown_hash = |id| {
            let row = graph.row(id);
            row.references().enumerate().any(|(nth, (cited, ..))| {
                let is_cited = causes.clone().any(|it| (it.row(), it.nth()) == (id, nth));
                cited.form == Form::Commit && row.bearing(nth) == Bearing::Cause && !is_cited
            })
        };
        let merged = self.merged().flat_map(|it| graph.rows(it.position()));
        let mut rows = causes.clone().map(Citation::row).chain(merged);
        causes.clone().any(|it| self.named_by(it).is_none()) || rows.any(has_unknown_hash)
    }

    /// "Follow-up: #12" is also written of later work, so an entry that came after is left out.
    fn named_by(self, citation: &Citation) -> Option<EntryId> {
        let facts = &self.tables.facts;
        let has_bearing = citation.bearing() != Bearing::None;
        let named = has_bearing.then(|| facts.cited_entry(citation))??;
        (!facts.precedes(citation.entry(), named)).then_some(named)
    }
}

/// An entry that is named in both ways is a cause.
fn once_each(mut named: Vec<(EntryRef<'_>, Bearing)>) -> Vec<(EntryRef<'_>, Bearing)> {
    named.sort_by_key(|&(entry, bearing)| (entry.time_order(), bearing));
    named.dedup_by_key(|(entry, _)| entry.id());
    named
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    fn numbers(named: Vec<(EntryRef<'_>, Bearing)>) -> Vec<(u32, Bearing)> {
        let numbered = |(entry, bearing): (EntryRef<'_>, _)| (entry.number().unwrap(), bearing);
        named.into_iter().map(numbered).collect()
    }

    #[test]
    fn a_cause_and_its_fix_find_each_other_by_hash_or_number() {
        let mut sample = Sample::default();
        let cause = sample.land("Add the reel (#1)");
        sample.land(&format!(
            "Hold it (#2)\n\nFixes: {cause:.12} (\"Add the reel\")"
        ));
        sample.land("Oil it (#3)\n\nFollow-up to #1 and #2. Regression from #2.");
        sample.land("Paint it (#4)\n\nSee #1.");
        let history = sample.history();
        let pull = |number| history.pull(number).unwrap();
        let (cause, follow_up) = (Bearing::Cause, Bearing::FollowUp);
        assert_eq!(numbers(pull(1).successors()), [(2, cause), (3, follow_up)]);
        assert_eq!(numbers(pull(2).predecessors()), [(1, cause)]);
        assert_eq!(
            numbers(pull(3).predecessors()),
            [(1, follow_up), (2, cause)]
        );
        assert_eq!(numbers(pull(4).predecessors()), []);
    }

    #[test]
    fn later_work_and_issues_are_no_predecessors() {
        let mut sample = Sample::default();
        sample.land("Add the reel (#1)\n\nFollow-up: #2\nFixes: #9");
        sample.land("Oil it (#2)\n\nFixes: #1");
        let history = sample.history();
        let first = history.pull(1).unwrap();
        assert_eq!(numbers(first.predecessors()), []);
        assert_eq!(first.citations()[1].bearing(), Bearing::None);
        assert_eq!(numbers(first.successors()), [(2, Bearing::Cause)]);
        assert_eq!(numbers(history.pull(2).unwrap().successors()), []);
    }
}
