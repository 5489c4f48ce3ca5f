//! Links each revert to what it took out, and each re-land to what it put back.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::links::{Extent, Link, LinkKind, Links, Reason};
use super::titles::Titles;
use crate::commits::Flag;
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::{EntryId, Kind};
use crate::history::facts::Facts;
use crate::history::graph::Position;
use crate::history::piece::Piece;
use crate::message::{Claim, title};
use crate::model::Source;

struct Finder<'a> {
    facts: &'a Facts,
    links: Vec<Link>,
    /// Messages whose target is known, so that their titles need no look-up.
    settled: FxHashSet<Position>,
}

pub fn find(facts: &Facts) -> Vec<Link> {
    let mut finder = Finder {
        facts,
        links: Vec::new(),
        settled: FxHashSet::default(),
    };
    finder.stated();
    finder.by_title();
    let mut links = reconciled(finder.links);
    let whole = links.iter().filter(|link| link.is_whole());
    let inner: Vec<_> = whole
        .flat_map(|&link| to_entries_inside(facts, link))
        .collect();
    links.extend(inner);
    // Nothing takes out both a change and its revert: the first is only being explained.
    let all = Links::new(links.clone());
    links.retain(|link| {
        let undoes_target = |other: &Link| {
            let undone = all.from(other.to.entry);
            let is_another = ![link.from.entry, link.to.entry].contains(&other.to.entry);
            is_another && undone.iter().any(|it| it.to.entry == link.to.entry)
        };
        !all.from(link.from.entry).iter().any(undoes_target)
    });
    links.extend(relands(facts, &Links::new(links.clone())));
    links
}

impl Finder<'_> {
    /// Returns whether the revert has the target in its history. On a release branch it often names
    /// the original although it takes out a backport, so the link is kept in any case.
    fn add(&mut self, link: Link) -> bool {
        let (facts, came_before) = (self.facts, self.facts.follows(link.from, link.to));
        let is_same_commit = facts.commit(link.from.entry) == facts.commit(link.to.entry);
        let is_later = || facts.precedes(link.from.entry, link.to.entry);
        self.links
            .extend((came_before || !is_later()).then_some(link));
        came_before || is_same_commit
    }

    /// The revert of a revert may be written on a branch that was cut before both. It then puts the
    /// change back when its PR is merged.
    fn taking_effect(&self, revert: Piece, target: Piece) -> Piece {
        let (facts, whole) = (self.facts, Piece::whole(revert.entry));
        let only_its_merge_follows = facts.entries.get(revert.entry).kind == Kind::Pull
            && !facts.has_nested(revert.entry)
            && facts.title_row(target.entry).undoes_key().is_some()
            && !facts.follows(revert, target)
            && facts.follows(whole, target);
        if only_its_merge_follows {
            whole
        } else {
            revert
        }
    }

    fn stated(&mut self) {
        let facts = self.facts;
        for citation in facts.citations().of_reverted() {
            let is_partial = citation.claim() == Claim::PartlyReverts
                || facts.graph.row(citation.row()).has(Flag::UndoesPartly);
            for target in facts.cited_pieces(&citation) {
                let from = self.taking_effect(facts.citing_piece(&citation), target);
                let link = Link::new(from, LinkKind::Revert, target, Reason::Named);
                if self.add(link.with_extent(Extent::part_if(is_partial))) {
                    self.settled
                        .extend([citation.commit(), facts.commit(citation.entry())]);
                }
            }
        }
    }

    fn by_title(&mut self) {
        let facts = self.facts;
        let mut titles = Titles::new(facts);
        for row in facts.graph.commits().flagged(Flag::Undoes) {
            let Some(revert) = titles
                .landed(row)
                .filter(|it| !self.settled.contains(&it.commit))
            else {
                continue;
            };
            let Some(target) = titles.undone_by(revert, row) else {
                continue;
            };
            let [from, to] = [revert, target].map(|it| match it.is_whole_entry {
                true => Piece::whole(it.entry),
                false => facts.piece(it.entry, it.commit),
            });
            let extent = Extent::part_if(facts.graph.row(row).has(Flag::UndoesPartly));
            self.add(Link::new(from, LinkKind::Revert, to, Reason::Title).with_extent(extent));
        }
    }
}

/// Settles what one entry's messages say about one target. A stated subset of the commits outweighs
/// a title that resembles the PR's, and "partly" anywhere holds for all.
fn reconciled(mut links: Vec<Link>) -> Vec<Link> {
    let pair = |link: &Link| (link.from.entry, link.to.entry);
    links.sort_by_key(pair);
    let mut kept = Vec::new();
    for group in links.chunk_by(|a, b| pair(a) == pair(b)) {
        let is_stated = group.iter().any(|link| link.reason == Reason::Named);
        let is_outweighed =
            |it: &&Link| is_stated && it.reason != Reason::Named && it.to.is_whole();
        let extent = Extent::part_if(group.iter().any(|link| link.extent == Extent::Part));
        let weighed = group.iter().filter(|link| !is_outweighed(link));
        kept.extend(weighed.map(|link| link.with_extent(extent)));
    }
    kept
}

/// A revert of a rollup takes out the PRs that came in with it.
pub fn to_entries_inside(facts: &Facts, link: Link) -> impl Iterator<Item = Link> {
    let commits = facts.entries.get(link.to.entry).brought_in();
    let is_landed = facts.precedes(link.to.entry, link.from.entry);
    commits
        .filter(move |_| is_landed)
        .filter_map(move |commit| {
            let owner = facts.entries.owner(commit)?;
            (facts.commit(owner) == commit).then(|| link.with_ends(link.from, Piece::whole(owner)))
        })
}

/// Links each re-land: "Reland #12", "Restore the changes from #12", or a new pick of its commits,
/// after a revert of #12.
fn relands(facts: &Facts, reverts: &Links) -> Vec<Link> {
    let mut reverted: Vec<EntryId> = reverts.all().iter().map(|link| link.to.entry).collect();
    reverted.sort_unstable();
    reverted.dedup();
    let each = reverted.into_par_iter();
    each.flat_map_iter(|original| relands_of(facts, reverts, original))
        .collect()
}

/// A re-land counts as a revert of the latest revert before it. If that one took out other changes
/// too, the re-land puts back the original alone.
fn relands_of(facts: &Facts, reverts: &Links, original: EntryId) -> Vec<Link> {
    let lands_again = |citation: &Citation| match (citation.claim(), citation.target()) {
        (Claim::Relands, _) => true,
        (Claim::Backports, _) => citation.source() != Source::Branch,
        (Claim::Mentions, CitationTarget::Own { number, .. }) => {
            title::restores(facts.title_row(citation.entry()).title(), number)
        }
        _ => false,
    };
    let mut links = Vec::new();
    for citation in facts.citations_of_entry(original).filter(lands_again) {
        let again = facts.citing_piece(&citation);
        let earlier = reverts.to(original).iter().map(|link| link.from);
        let earlier = earlier.filter(|&revert| facts.follows(again, revert));
        let Some(latest) = earlier.max_by_key(|&revert| facts.work(revert)) else {
            continue;
        };
        let link = |kind, to| Link::new(again, kind, to, Reason::Named);
        let mut taken = reverts.from(latest.entry).iter();
        let is_its_revert = taken.all(|it| it.to.entry == original);
        // A PR with a revert in it is undone as a whole. A plain merge may hold unrelated commits,
        // so there only the reverting commit is.
        let revert = match facts.entries.get(latest.entry).kind {
            Kind::Pull => Piece::whole(latest.entry),
            Kind::Merge | Kind::Direct => latest,
        };
        links.extend(match is_its_revert {
            true => vec![link(LinkKind::Revert, revert)],
            false => Vec::from_iter(
                facts
                    .cited_pieces(&citation)
                    .into_iter()
                    .map(|it| link(LinkKind::Reland, it)),
            ),
        });
    }
    links
}
