//! The links to and from an entry as users see them: one for each other entry.

use rustc_hash::FxHashSet;

use super::family::Family;
use super::news::News;
use super::sources::{Side, Sources};
use super::turn::{Evidence, Turn};
use crate::history::{self, EntryId, EntryRef, Link, LinkKind, Reason, Reference};
use crate::model::RefKind;

/// An entry's outgoing references: what its messages cite, the issues of its news fragments, and last
/// the reverts and backports that were found by patch or title.
pub fn references(from: EntryRef<'_>) -> Vec<Reference<'_>> {
    references_with(from, from.news())
}

/// The same with other fragments than it wrote, such as those that a release had of them.
pub fn references_with(from: EntryRef<'_>, news: Vec<News>) -> Vec<Reference<'_>> {
    let mut found = history::cited_references(from);
    let mut in_news = FxHashSet::default();
    for News { path, fragment } in news {
        let issues = fragment.issues.iter().filter(|&&it| in_news.insert(it));
        found.extend(issues.map(|&it| Reference::in_fragment(from, it, fragment.claim(), &path)));
    }
    let said = found.iter().map(|known| (known.kind, known.target.clone()));
    let mut said: FxHashSet<_> = said.collect();
    let acted_on = from.acts_on().into_iter().map(|link| {
        let kind = match link.kind {
            LinkKind::Revert => RefKind::Reverts,
            LinkKind::Copy | LinkKind::Reland => RefKind::Backports,
        };
        Reference::inferred(from, kind, from.other(link.to.entry))
    });
    found.extend(acted_on.filter(|it| said.insert((it.kind, it.target.clone()))));
    found
}

impl Sources<'_> {
    /// Whether users should see a link. A copy on an unmerged branch that only its contents reveal is
    /// hidden, because every squashed or rebased PR leaves such a copy on its topic branch.
    pub fn is_worth_telling(self, link: &Link) -> bool {
        let is_by_contents = matches!(
            link.reason,
            Reason::Patch | Reason::TitleAndLines | Reason::Lines
        );
        link.kind == LinkKind::Revert
            || !is_by_contents
            || self.side(link.from.entry) != Side::Topic
    }
}

/// Keeps one link for each entry that `end` gives. A link to a whole entry wins over one to a single
/// commit, and then the stronger reason wins.
fn one_each(mut links: Vec<Link>, end: fn(&Link) -> EntryId) -> Vec<Link> {
    links.sort_by_key(|link| (end(link), !link.to.is_whole(), link.reason));
    links.dedup_by_key(|link| end(link));
    links
}

impl<'a> EntryRef<'a> {
    /// Does the slow part of telling its story, so that the answers come at once afterwards.
    pub fn read_ahead(self) {
        Family::of(self).verdict();
        self.status();
        references(self);
        self.backlinks();
    }

    /// The links to what it reverts, in whole or in part.
    pub fn reverts(self) -> Vec<Link> {
        let mut links = Sources::of(self).reverted_by(self.id()).to_vec();
        links.retain(|link| link.kind == LinkKind::Revert);
        one_each(links, |link| link.to.entry)
    }

    fn links_to_originals(self) -> Vec<Link> {
        let sources = Sources::of(self);
        let mut links = sources.originals(self.id()).to_vec();
        links.retain(|link| sources.is_worth_telling(link));
        one_each(links, |link| link.to.entry)
    }

    /// The links to what it reverts or is a backport of.
    pub fn acts_on(self) -> Vec<Link> {
        [self.reverts(), self.links_to_originals()].concat()
    }

    /// The entries that it is a backport of.
    pub fn originals(self) -> Vec<Self> {
        let links = self.links_to_originals().into_iter();
        links.map(|link| self.other(link.to.entry)).collect()
    }

    /// Whether `backports` has any. It looks at messages first, which mostly answer without reading a
    /// file.
    pub fn is_backported(self) -> bool {
        let sources = Sources::of(self);
        let stated = sources.relations.backports().to(sources.facts, self.id());
        // `backports` may leave out a copy that is inside another entry, or on an unmerged branch.
        let is_plain = |link: &&Link| {
            let copy = link.from.entry;
            self.other(copy).nested_in().is_none() && sources.side(copy) != Side::Topic
        };
        let mut plain = stated.iter().filter(is_plain);
        let may_have_copies = || {
            !stated.is_empty()
                || !sources.alike(self.id()).is_empty()
                || !sources.buried_copies(self.id()).is_empty()
        };
        plain.any(|link| sources.bears_out(link))
            || (may_have_copies() && !self.backports().is_empty())
    }

    /// Each copy on another branch or tag, oldest first.
    pub fn backports(self) -> Vec<(Self, Evidence)> {
        let (sources, id) = (Sources::of(self), self.id());
        let names_it = |copy| sources.originals(copy).iter().any(|it| it.to.entry == id);
        // Shared lines don't show which of two changes is the copy. A backport shares them with its
        // original and with every other backport of that, so it has no such copies of its own.
        let is_buried_copy = |link: &Link| {
            link.reason == Reason::Lines
                && sources.ranks_as_copy(link.from.entry, id)
                && self.originals().is_empty()
        };
        let is_backport = |link: &Link| {
            // A picked merge inside a backport PR that names the same original is not a second backport.
            let outer = self.other(link.from.entry).nested_in();
            link.kind == LinkKind::Copy
                && link.to.entry == id
                && sources.is_worth_telling(link)
                && (is_buried_copy(link) || names_it(link.from.entry))
                && !outer.is_some_and(|outer| names_it(outer.id()))
        };
        let links = sources.thread(id).turns.iter().filter_map(|turn| turn.link);
        let mut copies: Vec<_> = (links.filter(is_backport))
            .map(|link| (self.other(link.from.entry), link.reason.into()))
            .collect();
        copies.sort_by_key(|&(copy, evidence)| (copy.time_order(), evidence));
        copies.dedup_by_key(|&mut (copy, _)| copy);
        copies
    }

    /// The strongest claim of each entry that refers to it, oldest first.
    pub fn backlinks(self) -> Vec<(Self, RefKind)> {
        let (sources, id) = (Sources::of(self), self.id());
        let mut links = self.cited_by();
        links.extend(
            self.backports()
                .into_iter()
                .map(|(copy, _)| (copy, RefKind::Backports)),
        );
        // A revert on top of it may name its original, or be a pick of another line's revert.
        let reverts_it = |turn: &&Turn| {
            let names_it = |link: Link| link.kind == LinkKind::Revert && link.to.entry == id;
            turn.link.is_some_and(names_it)
                || (!turn.carries
                    && turn.reverts == 1
                    && sources.facts.precedes(id, turn.piece.entry))
        };
        let reverts = Family::of(self).events().into_iter().filter(reverts_it);
        links.extend(reverts.map(|it| (self.other(it.piece.entry), RefKind::Reverts)));
        links.sort_by_key(|&(entry, kind)| (entry.time_order(), kind));
        links.dedup_by_key(|&mut (entry, _)| entry);
        links
    }
}
