//! Links each revert to what it took out.

use rustc_hash::FxHashSet;

use super::backports::Backports;
use super::links::{Evidence, Extent, Link, Links};
use super::titles::Titles;
use crate::commits::Flag;
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::history::graph::Position;
use crate::message::{Claim, title};
use crate::model::{RefKind, Source};

/// What one piece of evidence says that a revert takes out of its target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taken {
    Everything,
    /// The message says "partly".
    SomePart,
    Commit(Position),
}

#[derive(Clone, Copy)]
struct Clue {
    revert: EntryId,
    target: EntryId,
    taken: Taken,
    evidence: Evidence,
}

struct Finder<'a> {
    facts: &'a Facts,
    backports: &'a Backports,
    clues: Vec<Clue>,
    /// Messages whose target is known, so that their titles need no look-up.
    settled: FxHashSet<Position>,
}

pub fn find(facts: &Facts, backports: &Backports) -> Vec<Link> {
    let mut finder = Finder {
        facts,
        backports,
        clues: Vec::new(),
        settled: FxHashSet::default(),
    };
    finder.stated();
    finder.by_title();
    let mut links = weigh(facts, finder.clues);
    // Nothing takes out both a change and its revert: the first is only being explained.
    let all = Links::new(links.clone());
    links.retain(|link| {
        let undoes_target =
            |other: &Link| all.from(other.to).iter().any(|undone| undone.to == link.to);
        !all.from(link.from).iter().any(undoes_target)
    });
    links.extend(relands(facts, &Links::new(links.clone())));
    links
}

impl Finder<'_> {
    /// Returns whether the clue held.
    fn add(&mut self, clue: Clue) -> bool {
        let facts = self.facts;
        if facts.commit(clue.revert) == facts.commit(clue.target) {
            return true;
        }
        let came_before =
            |&target: &EntryId| target != clue.revert && facts.precedes(target, clue.revert);
        // On a release branch, a revert often names the original although it takes out the backport.
        let copy = || {
            self.backports
                .to(facts, clue.target)
                .iter()
                .map(|link| link.from)
                .find(came_before)
        };
        let Some(target) = Some(clue.target).filter(came_before).or_else(copy) else {
            return false;
        };
        let taken = match clue.taken {
            Taken::Commit(commit) if target != clue.target => self.twin_in(target, commit),
            taken => taken,
        };
        self.clues.push(Clue {
            target,
            taken,
            ..clue
        });
        true
    }

    /// What of a backport stands for one commit of its original.
    fn twin_in(&self, copy: EntryId, commit: Position) -> Taken {
        let key = |commit| {
            self.facts
                .graph
                .first_row(commit)
                .map(|row| row.title_key())
        };
        let merged = self.facts.entries.merged(copy);
        match merged.iter().find(|&&twin| key(twin) == key(commit)) {
            Some(&twin) => Taken::Commit(twin),
            None if merged.len() > 1 => Taken::SomePart,
            None => Taken::Everything,
        }
    }

    fn taken_with(&self, target: EntryId, commit: Position) -> Taken {
        if self.facts.commit(target) == commit && !self.facts.is_rebased(target) {
            Taken::Everything
        } else {
            Taken::Commit(commit)
        }
    }

    fn stated(&mut self) {
        let facts = self.facts;
        for citation in facts.citations().of_reverted() {
            if self.add_cited(&citation) {
                self.settled
                    .extend([citation.commit(), facts.commit(citation.entry())]);
            }
        }
    }

    /// Returns whether any clue held.
    fn add_cited(&mut self, citation: &Citation) -> bool {
        let facts = self.facts;
        let targets: Vec<_> = match citation.target() {
            CitationTarget::Commit(commit) => facts
                .entries_for(commit)
                .map(|target| (target, self.taken_with(target, commit)))
                .collect(),
            _ => Vec::from_iter(facts.cited_entry(citation).zip(Some(Taken::Everything))),
        };
        let is_partial = citation.claim() == Claim::PartlyReverts
            || facts.graph.row(citation.row()).has(Flag::UndoesPartly);
        let mut held = false;
        for (target, taken) in targets {
            held |= self.add(Clue {
                revert: citation.entry(),
                target,
                taken: if is_partial { Taken::SomePart } else { taken },
                evidence: Evidence::Stated,
            });
        }
        held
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
            self.add(Clue {
                revert: revert.entry,
                target: target.entry,
                taken: match target.is_whole_entry {
                    _ if facts.graph.row(row).has(Flag::UndoesPartly) => Taken::SomePart,
                    true => Taken::Everything,
                    false => self.taken_with(target.entry, target.commit),
                },
                evidence: Evidence::Inferred,
            });
        }
    }
}

/// Turns clues into links. Reverts of single commits add up, until every commit is out.
fn weigh(facts: &Facts, mut clues: Vec<Clue>) -> Vec<Link> {
    clues.sort_by_key(|clue| (clue.target, facts.commit(clue.revert), clue.revert));
    let mut links = Vec::new();
    for of_target in clues.chunk_by(|a, b| a.target == b.target) {
        let target = of_target[0].target;
        for of_revert in of_target.chunk_by(|a, b| a.revert == b.revert) {
            let revert = of_revert[0].revert;
            let strongest = of_revert.iter().map(|clue| clue.evidence).min();
            let evidence = strongest.unwrap_or(Evidence::Inferred);
            // A stated subset of the commits outweighs a title that resembles the PR's.
            let names_all =
                |clue: &Clue| clue.taken == Taken::Everything && clue.evidence == evidence;
            let names_all = of_revert.iter().any(names_all);
            let says_partly = of_revert.iter().any(|clue| clue.taken == Taken::SomePart);
            let is_whole =
                !says_partly && (names_all || is_every_commit_out(facts, of_target, revert));
            let extent = if is_whole {
                Extent::Whole
            } else {
                Extent::Part
            };
            links.push(Link::new(revert, RefKind::Reverts, target, evidence).with_extent(extent));
            if is_whole && names_all {
                let link = |inner| Link::new(revert, RefKind::Reverts, inner, Evidence::Inferred);
                links.extend(entries_inside(facts, target).map(link));
            }
        }
    }
    links
}

/// Whether the reverts up to `revert` have taken out each commit of the target of these clues.
fn is_every_commit_out(facts: &Facts, of_target: &[Clue], revert: EntryId) -> bool {
    let target = of_target[0].target;
    let last_of_rebase = facts.is_rebased(target).then(|| facts.commit(target));
    let mut written = (facts.entries.merged(target).iter())
        .chain(&last_of_rebase)
        .filter(|&&commit| !facts.graph.is_merge(commit))
        .peekable();
    let is_out = |&commit: &Position| {
        let takes_it = |clue: &Clue| {
            clue.taken == Taken::Commit(commit) && facts.precedes(clue.revert, revert)
        };
        of_target.iter().any(takes_it)
    };
    written.peek().is_some() && written.all(is_out)
}

/// The PRs that came in with an entry, such as a rollup's members.
fn entries_inside(facts: &Facts, id: EntryId) -> impl Iterator<Item = EntryId> {
    facts.entries.get(id).brought_in().filter_map(|commit| {
        let owner = facts.entries.owner(commit);
        owner.filter(|&owner| facts.commit(owner) == commit)
    })
}

/// "Reland #12", "Restore the changes from #12", or a new pick of its commits, undoes the latest revert of #12.
fn relands(facts: &Facts, reverts: &Links) -> Vec<Link> {
    let lands_again = |citation: &Citation| match (citation.claim(), citation.target()) {
        (Claim::Relands, _) => true,
        (Claim::Backports, _) => citation.source() != Source::Branch,
        (Claim::Mentions, CitationTarget::Own { number, .. }) => {
            title::restores(facts.title_row(citation.entry()).title(), number)
        }
        _ => false,
    };
    let undo = |original, again| {
        let earlier = reverts.to(original).iter().map(|link| link.from);
        let earlier = earlier.filter(|&revert| {
            facts.commit(revert) != facts.commit(again) && facts.precedes(revert, again)
        });
        let latest = earlier.max_by_key(|&revert| facts.commit(revert))?;
        Some(Link::new(
            again,
            RefKind::Reverts,
            latest,
            Evidence::Inferred,
        ))
    };
    let mut reverted: Vec<_> = reverts.all().iter().map(|link| link.to).collect();
    reverted.sort_unstable();
    reverted.dedup();
    let relands_of = |original| {
        let again = facts.citations_of_entry(original).filter(lands_again);
        again.filter_map(move |citation| undo(original, citation.entry()))
    };
    reverted.into_iter().flat_map(relands_of).collect()
}
