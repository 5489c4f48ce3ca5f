//! Finds the entries that copy another entry onto a different line of history.

use std::cmp::Reverse;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::links::{Evidence, Link};
use crate::commits::Flag;
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::history::lookalikes::Lookalikes;
use crate::message::Claim;
use crate::model::{RefKind, Source};

/// Shorter titles, such as "Fix typo", are too common to identify a change.
const TELLING_TITLE_BYTES: usize = 16;

pub fn find(facts: &Facts, lookalikes: &Lookalikes) -> Vec<Link> {
    let finder = Finder { facts };
    let (mut links, twins) = rayon::join(
        || Vec::from_iter(finder.stated().chain(finder.same_number())),
        || Vec::from_iter(finder.same_commits(lookalikes)),
    );
    // Weaker evidence is only for copies that the stronger left without an original.
    let linked: FxHashSet<_> = links.iter().map(|link| link.from).collect();
    let is_unlinked = |copy: EntryId| !linked.contains(&copy);
    links.extend(finder.mentioned(is_unlinked));
    links.extend(twins.into_iter().filter(|link| is_unlinked(link.from)));
    links
}

struct Finder<'a> {
    facts: &'a Facts,
}

impl Finder<'_> {
    /// `None` unless both are this repository's, and on different lines.
    fn link(&self, copy: EntryId, original: EntryId, evidence: Evidence) -> Option<Link> {
        let facts = self.facts;
        let is_foreign = facts.identity.is_foreign(copy) || facts.identity.is_foreign(original);
        // A copy of something in its own history is a second landing, not a backport.
        let is_apart = || !facts.precedes(original, copy) && !facts.precedes(copy, original);
        (!is_foreign && is_apart()).then(|| Link::new(copy, RefKind::Backports, original, evidence))
    }

    fn stated(&self) -> impl Iterator<Item = Link> {
        let citations = self.facts.citations.all().iter();
        citations
            .filter(|citation| citation.claim() == Claim::Backports)
            .filter_map(|citation| {
                self.link(
                    citation.entry(),
                    self.facts.cited_entry(citation)?,
                    Evidence::Stated,
                )
            })
    }

    /// A picked merge or squash keeps its message, number and all.
    fn same_number(&self) -> Vec<Link> {
        let (facts, mut links) = (self.facts, Vec::new());
        for run in facts.entries.sharing_numbers() {
            let ids = run.iter().map(|known| known.id);
            let own = ids.filter(|&id| !facts.identity.is_foreign(id));
            let Some(original) = facts.original_among(own.clone()) else {
                continue;
            };
            let copies =
                own.filter(|&copy| facts.entries.have_same_title(&facts.graph, copy, original));
            links.extend(copies.filter_map(|copy| self.link(copy, original, Evidence::Stated)));
        }
        links
    }

    /// A PR that calls itself a backport, or repeats another's title, and merely names that other PR.
    fn mentioned(&self, is_unlinked: impl Fn(EntryId) -> bool) -> impl Iterator<Item = Link> {
        let citations = self.facts.citations.all().iter();
        citations
            .filter(move |citation| {
                citation.claim() == Claim::Mentions && is_unlinked(citation.entry())
            })
            .filter_map(|citation| {
                self.link(
                    citation.entry(),
                    self.mentioned_original(citation)?,
                    Evidence::Inferred,
                )
            })
    }

    fn mentioned_original(&self, citation: &Citation) -> Option<EntryId> {
        let (facts, copy) = (self.facts, citation.entry());
        let is_plain_mention = citation.source() != Source::Branch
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
    fn same_commits(&self, lookalikes: &Lookalikes) -> impl Iterator<Item = Link> {
        lookalikes.twins().flat_map(move |group| {
            let original = self.original_among_twins(group);
            group
                .iter()
                .filter_map(move |&copy| self.link(copy, original?, Evidence::Inferred))
        })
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
