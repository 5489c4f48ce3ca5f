//! Finds the entries that copy another entry onto a different line of history.

use std::cmp::Reverse;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::links::{Evidence, Link};
use crate::commits::Flag;
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::{EntryId, Kind};
use crate::history::facts::Facts;
use crate::history::graph::Position;
use crate::message::Claim;
use crate::model::{RefKind, Source};

/// Shorter titles, such as "Fix typo", are too common to identify a change.
const TELLING_TITLE_BYTES: usize = 16;

pub fn find(facts: &Facts) -> Vec<Link> {
    let mut finder = Finder {
        facts,
        links: Vec::new(),
    };
    finder.stated();
    finder.same_number();
    // Weaker evidence is only for copies that the stronger left without an original.
    let linked = finder.links.iter().map(|link| link.from).collect();
    finder.mentioned(&linked);
    finder.same_commits(&linked);
    finder.links
}

struct Finder<'a> {
    facts: &'a Facts,
    links: Vec<Link>,
}

impl Finder<'_> {
    fn link(&mut self, copy: EntryId, original: EntryId, evidence: Evidence) {
        let facts = self.facts;
        let last = self.links.last();
        let is_repeat = last.is_some_and(|last| (last.from, last.to) == (copy, original));
        let is_foreign = facts.identity.is_foreign(copy) || facts.identity.is_foreign(original);
        // A copy of something in its own history is a second landing, not a backport.
        let is_apart = || !facts.precedes(original, copy) && !facts.precedes(copy, original);
        if !is_repeat && !is_foreign && is_apart() {
            let link = Link::new(copy, RefKind::Backports, original, evidence);
            self.links.push(link);
        }
    }

    fn stated(&mut self) {
        for citation in self.facts.citations.all() {
            if citation.claim() == Claim::Backports
                && let Some(original) = self.facts.cited_entry(citation)
            {
                self.link(citation.entry(), original, Evidence::Stated);
            }
        }
    }

    /// A picked merge or squash keeps its message, number and all.
    fn same_number(&mut self) {
        let facts = self.facts;
        for run in facts.entries.sharing_numbers() {
            let ids = run.iter().map(|known| known.id);
            let own = ids.filter(|&id| !facts.identity.is_foreign(id));
            let Some(original) = facts.original_among(own.clone()) else {
                continue;
            };
            for copy in own.filter(|&id| id != original) {
                if facts.entries.have_same_title(&facts.graph, copy, original) {
                    self.link(copy, original, Evidence::Stated);
                }
            }
        }
    }

    /// A PR that calls itself a backport, or repeats another's title, and merely names that other PR.
    fn mentioned(&mut self, linked: &FxHashSet<EntryId>) {
        for citation in self.facts.citations.all() {
            if let Some(original) = self.mentioned_original(citation)
                && !linked.contains(&citation.entry())
            {
                self.link(citation.entry(), original, Evidence::Inferred);
            }
        }
    }

    fn mentioned_original(&self, citation: &Citation) -> Option<EntryId> {
        let (facts, copy) = (self.facts, citation.entry());
        let is_plain_mention = citation.claim() == Claim::Mentions
            && citation.source() != Source::Branch
            && matches!(citation.target(), CitationTarget::Own { .. });
        if !is_plain_mention {
            return None;
        }
        let is_announced = facts.entries.get(copy).flags.has(Flag::AnnouncesBackport);
        // All that an entry on the viewed line can cite is in its own history, or unmerged.
        let is_on_viewed_line =
            facts.entries.is_viewed(copy) && facts.entries.get(copy).nested_in().is_none();
        if is_on_viewed_line && !is_announced {
            return None;
        }
        let original = facts.cited_entry(citation)?;
        let (ours, theirs) = (facts.title_row(copy), facts.title_row(original));
        let repeats_title = theirs.folded_title().len() >= TELLING_TITLE_BYTES
            && memmem::find(ours.folded_title(), theirs.folded_title()).is_some();
        let says_so = is_announced && citation.source() == Source::Message;
        ((says_so || repeats_title) && ours.undoes_key() == theirs.undoes_key()).then_some(original)
    }

    /// A pick without `-x` names nothing, but keeps its commit's author, date and title.
    fn same_commits(&mut self, linked: &FxHashSet<EntryId>) {
        for group in self.twin_groups() {
            let Some(original) = self.original_among_twins(&group) else {
                continue;
            };
            for copy in group {
                if copy != original && !linked.contains(&copy) {
                    self.link(copy, original, Evidence::Inferred);
                }
            }
        }
    }

    /// The entries that landed twin commits, where at least one twin is off the viewed branch.
    fn twin_groups(&self) -> Vec<Vec<EntryId>> {
        let Facts {
            graph,
            entries,
            tags,
            ..
        } = self.facts;
        // A stale topic branch holds twins of rebased commits too, but is neither a PR nor released.
        let counts = |&id: &EntryId| {
            let entry = entries.get(id);
            entries.is_viewed(id)
                || entry.kind == Kind::Pull
                || tags.first_tag(entry.commit).is_some()
        };
        let is_plain_commit = |commit: Position| graph.parent_count(commit) == 1;
        let [_, others] = graph.viewed_and_others();
        let others = others
            .map(Position::at)
            .filter(|&commit| is_plain_commit(commit));
        let keys = others.filter_map(|commit| Some(graph.first_row(commit)?.twin_key()));
        let keys: FxHashSet<_> = keys.collect();
        if keys.is_empty() {
            return Vec::new();
        }
        let mut twins = Vec::new();
        for (id, row) in graph.commits().all_rows() {
            if keys.contains(&row.twin_key())
                && !row.is_untitled()
                && let Some(commit) = graph
                    .commit_of(id)
                    .filter(|&commit| is_plain_commit(commit))
                && graph.rows(commit).next() == Some(id)
                && let Some(owner) = entries.owner(commit).filter(counts)
            {
                twins.push((row.twin_key(), owner));
            }
        }
        twins.sort_unstable();
        twins
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|group| group.len() > 1 && group.iter().any(|&(_, id)| !entries.is_viewed(id)))
            .map(|group| group.iter().map(|&(_, id)| id).collect())
            .collect()
    }

    /// Backports go to older versions. Where releases don't tell, the first to land is the original.
    fn original_among_twins(&self, group: &[EntryId]) -> Option<EntryId> {
        let facts = self.facts;
        let candidates = group.iter().copied();
        let candidates = candidates.filter(|&id| !facts.row(id).has(Flag::AnnouncesBackport));
        let version = |id| Some(facts.tags.first_release(facts.commit(id))?.version());
        let are_all_released = candidates.clone().all(|id| version(id).is_some());
        candidates.min_by_key(|&id| {
            let version = version(id).filter(|_| are_all_released);
            (Reverse(version), facts.entries.get(id).seconds, id)
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::history::sample::Sample;

    #[test]
    fn a_repeated_title_tells_from_sixteen_letters() {
        let is_linked = |title: &str| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.land(&format!("{title} (#1)"));
            let copy = sample.commit(&[start], &format!("Old: {title} (#2)\n\nSee #1"));
            sample.branch("old", copy);
            sample.history().pull(2).unwrap().originals().count() == 1
        };
        assert!(!is_linked("Tie a fine knot") && is_linked("Tie a tight knot"));
    }
}
