//! Which changes revert which. To those that messages name, this adds the ones with the inverse patch.
//!
//! A patch alone makes no revert. People also switch a setting back, or return to a development
//! version. So one of the two must speak of reverting: the later is then a revert, or else a re-land.

use std::cmp::Reverse;

use super::index::{Among, Shelf};
use super::revision::Revision;
use super::sources::{Side, Sources};
use crate::commits::{Direction, Flag, Patch};
use crate::history::{EntryId, Kind, Link, LinkKind, Piece, Reason, are_apart, to_entries_inside};
use crate::model::DAY;

/// How long after a change its revert is looked for, and after that its re-land. Later, the lines
/// around it have mostly changed.
const LATEST_TURN: i64 = 2 * 365 * DAY;
/// A merge's date can be a little before those of the commits that it follows.
const CLOCK_SKEW: i64 = DAY;
/// A revert and a re-land come soon, so only this many of the nearest changes to the same files are read.
pub const MOST_COMPARED: usize = 12;

impl<'a> Sources<'a> {
    /// The links to an entry from the other entries that revert it or land it again.
    pub fn reverts_of(self, id: EntryId) -> &'a [Link] {
        self.known.reverts.get_or(id, || {
            let mut links = self.relations.reverts().to(id).to_vec();
            links.retain(|link| link.from.entry != id);
            let rollup = self.facts.entries.get(id).nested_in();
            let rollup = rollup.filter(|&it| self.facts.entries.get(it).kind == Kind::Pull);
            let both = [id].into_iter().chain(rollup);
            for &revert in both.flat_map(|it| self.possible_reverts(it)) {
                links.extend(self.undone_by(revert).iter().filter(|it| it.to.entry == id));
            }
            if links.is_empty() {
                links.extend(self.silent_relands(id));
            }
            Link::strongest(links)
        })
    }

    /// The links from an entry to the other entries that it reverts or lands again.
    pub fn reverted_by(self, id: EntryId) -> &'a [Link] {
        self.known.reverted.get_or(id, || {
            let mut links = self.relations.reverts().from(id).to_vec();
            links.retain(|link| link.to.entry != id);
            links.extend(self.undone_by(id));
            // It may be a re-land that doesn't say so, which only the revert's own search can tell.
            let mut reverts = self.reverts_near(id, &self.earlier(id, Shelf::Reverts));
            reverts.retain(|&revert| self.takes_back(id, revert));
            let after_reverts = reverts.into_iter().flat_map(|it| self.reverts_of(it));
            links.extend(after_reverts.filter(|it| it.from.entry == id));
            Link::strongest(links)
        })
    }

    /// Whether an entry, or one of its commits, has the inverse of another's patch.
    fn takes_back(self, id: EntryId, other: EntryId) -> bool {
        let Some((changes, undone)) = self.files().zip(self.patch(Piece::whole(other))) else {
            return false;
        };
        let is_inverse = |(_, patch)| undone.matches(changes, patch, Direction::Inverse);
        self.landed_patch(id).is_some_and(|it| undone.is_within(it))
            && self.patches(id).any(is_inverse)
    }

    /// Whether a revision has a revert of a change on another line that may be a copy of an entry,
    /// going by its files or by its message.
    pub fn may_be_reverted_under_another_name(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let facts = self.facts;
        let may_mean_it = |&revert: &EntryId| {
            let stated = self.relations.reverts().from(revert);
            let mut links = stated.iter().chain(self.undone_by(revert));
            revision.descends_from(facts, facts.commit(revert))
                && (links.any(|it| are_apart(facts, id, it.to.entry))
                    || !facts.precedes(id, revert))
        };
        // The revert of a batch of picks changes more files than any one of them.
        let mut copies = facts.citations_of_entry(id).map(|it| it.entry());
        let is_reverted_here = |copy| {
            let mut reverts = self.relations.reverts().to(copy).iter();
            reverts.any(|it| revision.descends_from(facts, facts.work(it.from)))
                && self.stated_originals(copy).contains(&id)
        };
        self.possible_reverts(id).iter().any(may_mean_it) || copies.any(is_reverted_here)
    }

    /// The changes that an entry lands again with their very patch.
    pub fn earlier_landings(self, id: EntryId) -> Vec<EntryId> {
        let direct = self.reverted_by(id).iter();
        let further = direct.clone().flat_map(|it| self.reverted_by(it.to.entry));
        let is_same = |other: &EntryId| {
            let patches = self
                .patch(Piece::whole(id))
                .zip(self.patch(Piece::whole(*other)));
            (patches.zip(self.files()))
                .is_some_and(|((own, other), it)| own.matches(it, other, Direction::Same))
        };
        let undone = direct.chain(further).map(|link| link.to.entry);
        undone.filter(is_same).collect()
    }

    pub fn later(self, id: EntryId, shelf: Shelf) -> Among {
        let dates = self.dates_around(id, CLOCK_SKEW, LATEST_TURN);
        Among { shelf, dates }
    }

    fn earlier(self, id: EntryId, shelf: Shelf) -> Among {
        let dates = self.dates_around(id, LATEST_TURN, CLOCK_SKEW);
        Among { shelf, dates }
    }

    /// The other entries on a shelf of reverts that may undo one, going by a file of theirs.
    fn reverts_near(self, id: EntryId, among: &Among) -> Vec<EntryId> {
        if self.periods(among).next().is_none() {
            return Vec::new();
        }
        let Some(files) = self.landed_patch(id).map(Patch::files) else {
            return Vec::new();
        };
        let mut near = self.changers(files.iter().copied(), among);
        near.retain(|&it| it != id);
        near
    }

    /// The later reverts that change only files of an entry's, as a whole or in one commit.
    pub fn possible_reverts(self, id: EntryId) -> &'a [EntryId] {
        self.known.possible_reverts.get_or(id, || {
            let is_within = |it: &Patch| self.landed_patch(id).is_some_and(|all| it.is_within(all));
            let mut reverts = self.reverts_near(id, &self.later(id, Shelf::Reverts));
            reverts.retain(|&revert| self.undoing_patches(revert).any(is_within));
            reverts
        })
    }

    /// The patches of an entry that may be reverts. A large merge may have one among hundreds of commits.
    pub fn undoing_patches(self, id: EntryId) -> impl Iterator<Item = &'a Patch> {
        let pieces = self.known.undoing_pieces.get_or(id, || {
            let stated = self.relations.reverts().from(id);
            let may_undo = |&piece: &Piece| {
                let is_stated = |link: &Link| link.from.is_whole() || link.from == piece;
                piece.is_whole() || self.speaks_of_reverting(piece) || stated.iter().any(is_stated)
            };
            Vec::from_iter(self.patches(id).map(|(it, _)| it).filter(may_undo))
        });
        pieces.iter().filter_map(move |&piece| self.patch(piece))
    }

    /// The first of some pieces that exactly takes back a patch. They come nearest first.
    fn first_inverse(self, patch: &Patch, pieces: Vec<(Piece, &Patch)>) -> Option<Piece> {
        let (changes, numbered) = (self.files()?, pieces.into_iter().enumerate());
        let mut likely =
            numbered.filter(|(nth, (_, other))| *nth < MOST_COMPARED || patch.adjoins(other));
        let found =
            likely.find(|(_, (_, other))| patch.matches(changes, other, Direction::Inverse));
        found.map(|(_, (piece, _))| piece)
    }

    fn has_unnamed_target(self, id: EntryId) -> bool {
        *self.known.is_unclear.get_or(id, || {
            let mut commits = self.facts.written(id);
            self.is_unclear_revert(Piece::whole(id))
                || commits.any(|commit| self.is_unclear_revert(self.facts.piece(id, commit)))
        })
    }

    fn speaks_of_reverting(self, piece: Piece) -> bool {
        let own_row = self.facts.graph.first_row(self.facts.work(piece));
        let mut rows = own_row
            .into_iter()
            .chain([self.facts.title_row(piece.entry)]);
        rows.any(|row| row.has(Flag::MentionsRevert))
    }

    /// Whether a piece speaks of reverting, and no message tells what it takes out of its history.
    fn is_unclear_revert(self, piece: Piece) -> bool {
        let explains = |link: &Link| {
            (piece.is_whole() || link.from == piece) && self.facts.follows(link.from, link.to)
        };
        let stated = self.relations.reverts().from(piece.entry);
        self.speaks_of_reverting(piece) && !stated.iter().any(explains)
    }

    /// For each piece that is an unclear revert, the link to the latest change that it exactly takes back.
    fn undone_by(self, revert: EntryId) -> &'a [Link] {
        if !self.has_unnamed_target(revert) {
            return &[];
        }
        let (facts, stated) = (self.facts, self.relations.reverts().from(revert));
        let link = |(piece, patch)| {
            let latest_on = |shelf| {
                let mut pieces = self.with_same_files(revert, patch, &self.earlier(revert, shelf));
                let is_named = |other| stated.iter().any(|it| it.to.entry == other);
                // A plain merge that brings one change forward has its patch too, and is later.
                let only_forwards = |other| {
                    facts.entries.get(other).kind == Kind::Merge
                        && facts.written(other).next().is_none()
                };
                pieces.retain(|&(it, _)| {
                    !is_named(it.entry) && !only_forwards(it.entry) && facts.follows(piece, it)
                });
                pieces.sort_by_key(|&(it, _)| Reverse((facts.work(it), it.is_whole())));
                self.first_inverse(patch, pieces)
            };
            let shelves = match self.side(revert) {
                Side::Trunk => [Shelf::Trunk, Shelf::Others],
                Side::Release | Side::Topic => [Shelf::Others, Shelf::Trunk],
            };
            let target = shelves.into_iter().find_map(latest_on)?;
            Some(Link::new(piece, LinkKind::Revert, target, Reason::Patch))
        };
        self.known.undone.get_or(revert, || {
            let unclear = self
                .patches(revert)
                .filter(|&(it, _)| self.is_unclear_revert(it));
            let mut links: Vec<_> = unclear.filter_map(link).collect();
            let whole = links.iter().filter(|it| it.is_whole());
            let inside = Vec::from_iter(whole.flat_map(|&it| to_entries_inside(facts, it)));
            links.extend(inside);
            links
        })
    }

    /// For a revert, the first later change that exactly takes it back, on the trunk and off it.
    fn silent_relands(self, revert: EntryId) -> Vec<Link> {
        let (facts, whole) = (self.facts, Piece::whole(revert));
        let stated = self.relations.reverts().from(revert);
        if stated.iter().all(|it| it.to.entry == revert) && self.undone_by(revert).is_empty() {
            return Vec::new();
        }
        let first_on = |&shelf| {
            let patch = self.patch(whole)?;
            let mut pieces = self.with_same_files(revert, patch, &self.later(revert, shelf));
            pieces.retain(|&(it, _)| self.may_reland(it, whole));
            pieces.sort_by_key(|&(it, _)| (facts.work(it), !it.is_whole()));
            let again = self.first_inverse(patch, pieces)?;
            Some(Link::new(again, LinkKind::Revert, whole, Reason::Patch))
        };
        self.shelves_after(revert)
            .iter()
            .filter_map(first_on)
            .collect()
    }

    /// A re-land that is still on a topic branch has landed nowhere.
    pub fn may_reland(self, again: Piece, revert: Piece) -> bool {
        let is_topic = |piece: Piece| self.side(piece.entry) == Side::Topic;
        self.facts.follows(again, revert) && (is_topic(revert) || !is_topic(again))
    }
}
