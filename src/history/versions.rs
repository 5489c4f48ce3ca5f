//! Questions about a version as a person or a changelog spells it.

use super::entry_ref::EntryRef;
use super::history::History;
use super::releases::Tag;

impl History {
    /// The main series' tag for a bare version, or else a package's.
    pub fn tag_for_version(&self, typed: &str) -> Option<Tag<'_>> {
        let tags = self.tables().facts.tags.for_version(typed);
        tags.into_iter().next()
    }
}

impl EntryRef<'_> {
    /// Whether a tag's history has it, and that of the release before does not.
    pub fn is_new_in(self, tag: Tag<'_>) -> bool {
        let graph = &self.tables.facts.graph;
        let has_it = |tag: Tag<'_>| graph.contains(tag.commit(), self.stored().commit);
        has_it(tag) && !tag.previous_release(graph).is_some_and(has_it)
    }
}
