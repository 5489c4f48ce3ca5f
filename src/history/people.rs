//! Questions about who wrote an entry, and who wrote before a range.

use super::commit_ref::CommitRef;
use super::entry_ref::EntryRef;
use super::graph::Position;
use super::history::History;
use crate::message::is_bot;

impl EntryRef<'_> {
    /// A bot that copies a person's change to another branch did not write it.
    pub fn is_by_bot(self) -> bool {
        self.has_bot_as_author()
            && self
                .stated_originals()
                .into_iter()
                .all(Self::has_bot_as_author)
    }

    fn has_bot_as_author(self) -> bool {
        let email = self.tables.commits().person(self.author_id()).email;
        self.forge_says_bot() || is_bot(self.author(), email)
    }
}

impl History {
    /// The commits that the start of the range has, or an earlier release on another line.
    pub fn commits_before_range(&self) -> Vec<CommitRef<'_>> {
        let (facts, scope) = (&self.tables().facts, self.scope());
        let graph = &facts.graph;
        let seconds = |commit| Some(graph.first_row(commit)?.time().seconds);
        let end = graph.find(&scope.head).and_then(seconds);
        let releases = self.tags().filter(|tag| !tag.version().is_empty());
        let elsewhere = releases.map(|tag| tag.commit());
        let elsewhere = elsewhere.filter(|&tip| !graph.is_viewed(tip) && seconds(tip) < end);
        let starts = scope.excluded.iter().filter_map(|id| graph.find(id));
        let in_start = graph.first_to_reach(starts.map(|tip| (tip, tip)));
        let released = graph.first_to_reach(elsewhere.map(|tip| (tip, tip)));
        let is_earlier = |commit: &Position| {
            in_start[commit.index()].get().is_some()
                || (released[commit.index()].get().is_some() && !graph.is_viewed(*commit))
        };
        let commits = (0..graph.len()).map(Position::at).filter(is_earlier);
        commits.map(|at| CommitRef::new(facts, at)).collect()
    }
}
