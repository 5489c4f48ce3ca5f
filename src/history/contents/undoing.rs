//! Reverts whose messages leave the target unclear, and re-lands that say nothing, by inverse patches.
//!
//! A patch alone makes no revert. People also switch a setting back, or return to a development version.

use std::sync::Arc;

use super::comparer::Comparer;
use super::patches::{Direction, PatchIndex};
use super::pieces::{self, Piece, Side};
use crate::commits::Flag;
use crate::history::entries::EntryId;
use crate::history::relations::{Evidence, Extent, Link, status_after};
use crate::model::{DAY, RefKind, Status};

/// How long after a change its revert is looked for, and after that its re-land. Later, the lines
/// around it have mostly changed.
const LATEST_TURN: i64 = 2 * 365 * DAY;
/// A merge's date can be a little before those of the commits that it follows.
const CLOCK_SKEW: i64 = DAY;

impl Comparer<'_> {
    /// The links to what an entry reverts, by messages or by contents.
    pub fn reverts(self, id: EntryId) -> Vec<Link> {
        let mut links = self.relations.reverts().from(id).to_vec();
        for target in self.undone_by(id).iter() {
            links.extend(
                self.reverted_by(target.entry)
                    .iter()
                    .filter(|link| link.from == id),
            );
        }
        let relands = self
            .reverts_matching(id)
            .filter_map(|revert| self.relanding(revert));
        links.extend(relands.filter(|link| link.from == id));
        links.sort_unstable();
        links.dedup_by_key(|link| link.to);
        links
    }

    /// The links from what reverts an entry, by messages or by contents.
    pub fn reverted_by(self, id: EntryId) -> Arc<[Link]> {
        self.known.reverted_by.get_or(id, || {
            let mut links = self.relations.reverts().to(id).to_vec();
            links.extend(self.patched_out(id));
            if links.is_empty() {
                links.extend(self.relanding(id));
            }
            links.sort_unstable();
            links.dedup_by_key(|link| link.from);
            links.into()
        })
    }

    pub fn status(self, id: EntryId) -> Status {
        let reverts = |id| self.reverted_by(id).iter().map(|link| link.from).collect();
        let status = |id| status_after(self.facts, &self.reverted_by(id), |it| self.status(it));
        self.known.statuses.get_or_settle(id, reverts, status)
    }

    /// The entries that speak of reverting and whose patch is the inverse of one of this one's.
    fn reverts_matching(self, id: EntryId) -> impl Iterator<Item = EntryId> {
        let facts = self.facts;
        let index = self.known.reverts.get_or_init(|| {
            let rows = facts.graph.commits().flagged(Flag::MentionsRevert);
            let stated = self.relations.reverts().all().iter().map(|link| link.from);
            let mut all: Vec<_> = rows
                .filter_map(|row| facts.entries.owner_of_row(row))
                .chain(stated)
                .collect();
            all.sort_unstable();
            all.dedup();
            PatchIndex::of(all)
        });
        let find = move |piece| index.find(facts, self.changes, piece, Direction::Inverse);
        let found = pieces::pieces(facts, id).flat_map(find);
        found
            .map(|piece| piece.entry)
            .filter(move |&other| other != id)
    }

    /// For each piece of a revert whose message names no target, the latest change that it exactly takes back.
    fn undone_by(self, revert: EntryId) -> Arc<[Piece]> {
        let (facts, stated) = (self.facts, self.relations.reverts().from(revert));
        let is_titled_so = facts.title_row(revert).has(Flag::MentionsRevert);
        let is_open = |piece: &Piece| {
            let row = facts.graph.first_row(piece.commit);
            let says_so = is_titled_so || row.is_some_and(|row| row.has(Flag::MentionsRevert));
            // Of several commits, only some may name their targets.
            says_so && (stated.is_empty() || piece.extent == Extent::Part)
        };
        let target_of = |piece| {
            let dates = self.dates_around(revert, LATEST_TURN, CLOCK_SKEW);
            let latest_on = |side| {
                let found = self.matching(piece, Direction::Inverse, side, dates.clone());
                let earlier = found.filter(|it| self.came_before(it.entry, revert));
                earlier.max_by_key(|it| (facts.commit(it.entry), it.extent == Extent::Whole))
            };
            latest_on(self.side(revert)).or_else(|| latest_on(Side::Trunk))
        };
        self.known.undone.get_or(revert, || {
            let targets = pieces::pieces(facts, revert)
                .filter(is_open)
                .filter_map(target_of);
            targets
                .filter(|it| stated.iter().all(|link| link.to != it.entry))
                .collect()
        })
    }

    /// The links from the reverts that patches alone tie to an entry. Those of single commits add up.
    fn patched_out(self, id: EntryId) -> Vec<Link> {
        let facts = self.facts;
        let mut reverts: Vec<_> = self.reverts_matching(id).collect();
        reverts.sort_unstable_by_key(|&revert| (facts.commit(revert), revert));
        reverts.dedup();
        let (mut links, mut taken) = (Vec::new(), Vec::<(EntryId, Piece)>::new());
        for revert in reverts {
            let count = taken.len();
            taken.extend(
                self.undone_by(revert)
                    .iter()
                    .filter(|it| it.entry == id)
                    .map(|&it| (revert, it)),
            );
            let so_far = taken.iter().filter(|&&(by, _)| facts.precedes(by, revert));
            let is_out = |commit| {
                so_far
                    .clone()
                    .any(|(_, it)| it.commit == commit || it.extent == Extent::Whole)
            };
            let extent = match pieces::written(facts, id).all(is_out) {
                true => Extent::Whole,
                false => Extent::Part,
            };
            let link = Link::new(revert, RefKind::Reverts, id, Evidence::Inferred);
            links.extend((taken.len() > count).then(|| link.with_extent(extent)));
        }
        links
    }

    /// The PRs of one batch commit have no order, and a circle of reverts must not arise.
    fn came_before(self, earlier: EntryId, later: EntryId) -> bool {
        self.facts.commit(earlier) != self.facts.commit(later)
            && self.facts.precedes(earlier, later)
    }

    /// For a revert that no message undoes, the first later entry that exactly takes it back.
    fn relanding(self, revert: EntryId) -> Option<Link> {
        let (facts, stated) = (self.facts, self.relations.reverts());
        let is_revert = !stated.from(revert).is_empty() || !self.undone_by(revert).is_empty();
        if !is_revert || !stated.to(revert).is_empty() {
            return None;
        }
        self.known.relanding.get_or(revert, || {
            let whole = pieces::pieces(facts, revert).find(|it| it.extent == Extent::Whole)?;
            let dates = self.dates_around(revert, CLOCK_SKEW, LATEST_TURN);
            let found = self.matching(whole, Direction::Inverse, self.side(revert), dates);
            let later = found.filter(|it| self.came_before(revert, it.entry));
            let again = later.min_by_key(|it| facts.commit(it.entry))?.entry;
            Some(Link::new(
                again,
                RefKind::Reverts,
                revert,
                Evidence::Inferred,
            ))
        })
    }
}
