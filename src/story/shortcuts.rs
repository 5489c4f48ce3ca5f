//! Spares a question about every entry the search for copies, wherever that can't change the answer.
//! Each shortcut must give what `Family::at` would.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::copies::{EARLIEST_COPY, LATEST_COPY, all_steps_from};
use super::family::Family;
use super::revision::Revision;
use super::sources::{Breadth, Side, Sources};
use super::standing::State;
use super::turn::{Cover, Thread};
use crate::history::{EntryId, EntryRef, Piece, are_apart};
use crate::threads;

/// A thread looks for the sources of this many entries at a time.
const RUN: usize = 16;

impl<'a> EntryRef<'a> {
    /// The state that `Family::at` gives. For most entries, it needs no search for copies.
    pub fn state_at(self, revision: &Revision<'_>) -> State {
        let sources = Sources::of(self);
        if sources.is_plainly_in(self.id(), revision) {
            State::Has
        } else if sources.is_too_new_for(self.id(), revision) {
            State::Missing
        } else if revision.own_files().is_none() {
            Family::of(self).at(revision).state
        } else {
            let named = self.named_family();
            match named.may_miss_a_copy(revision) || named.may_miss_a_revert(revision) {
                true => Family::of(self).at(revision).state,
                false => named.at(revision).state,
            }
        }
    }

    /// Whether `state_at` gives a state with any of the change. Where messages already show it there,
    /// and no revert can have taken all of it out, this spares the search for copies.
    pub fn is_in(self, revision: &Revision<'_>) -> bool {
        let (sources, id) = (Sources::of(self), self.id());
        let is_named_there = || {
            let named = self.named_family();
            named.has_a_file_without_revert(revision)
                && named.at(revision).state.has_any()
                && !named.may_miss_a_revert(revision)
        };
        sources.is_plainly_in(id, revision)
            || (!sources.is_too_new_for(id, revision)
                && (is_named_there() || self.state_at(revision).has_any()))
    }

    fn named_family(self) -> Family<'a> {
        let (sources, breadth) = (Sources::of(self), Breadth::Nowhere);
        Family::from(Sources { breadth, ..sources }, self.id())
    }
}

impl Family<'_> {
    /// For a family that was found by messages alone: whether a search of the files could add anything
    /// that bears on a revision. That takes a commit of the revision's own which resembles a member.
    fn may_miss_a_copy(&self, revision: &Revision<'_>) -> bool {
        let sources = self.sources;
        let may_miss_in = |thread: &Thread| {
            let is_known = |id| {
                let mut turns = thread.turns.iter();
                turns.any(|it| it.piece == Piece::whole(id) && it.cover == Cover::All)
            };
            let entries = FxHashSet::from_iter(thread.turns.iter().map(|it| it.piece.entry));
            // A change that began off the trunk can have copies on it too.
            sources.side(thread.root) != Side::Trunk
                || (entries.into_iter()).any(|id| sources.has_lookalike(id, revision, is_known))
        };
        self.threads().any(may_miss_in)
    }

    /// Whether a revision has a revert of all of some other line's change that resembles this one.
    fn may_miss_a_revert(&self, revision: &Revision<'_>) -> bool {
        let (sources, facts, id) = (self.sources, self.sources.facts, self.entry.id());
        let is_known = |other| {
            let mut turns = self.threads().flat_map(|it| &it.turns);
            turns.any(|it| it.piece.entry == other)
        };
        let reverts = sources.possible_reverts(id).iter();
        let reverts = reverts.filter(|&&it| revision.descends_from(facts, facts.commit(it)));
        let links = reverts.flat_map(|&it| sources.relations.reverts().from(it));
        let mut undone = links.map(|link| link.to.entry);
        // A single commit of a large merge is no copy of the whole merge.
        let holds_it = |other| {
            let patches = sources.landed_patch(id).zip(sources.landed_patch(other));
            patches.is_some_and(|(own, other)| own.is_mostly_within(other))
        };
        undone.any(|it| holds_it(it) && are_apart(facts, id, it) && !is_known(it))
    }

    /// Whether one of its main files is changed by no revert that a revision may have. A revert on
    /// another line counts too, since the revision may have picked it.
    fn has_a_file_without_revert(&self, revision: &Revision<'_>) -> bool {
        let (sources, facts, id) = (self.sources, self.sources.facts, self.entry.id());
        let turns = self.threads().flat_map(|it| &it.turns);
        let known = turns.filter(|it| !it.carries);
        let known = known.map(|it| sources.patch(it.piece));
        let possible = sources.possible_reverts(id).iter();
        let possible = possible.filter(|&&it| revision.descends_from(facts, facts.commit(it)));
        let possible = possible.flat_map(|&it| sources.undoing_patches(it).map(Some));
        let reverts: Option<Vec<_>> = known.chain(possible).collect();
        let Some((patch, reverts)) = sources.landed_patch(id).zip(reverts) else {
            return false;
        };
        let mut files = patch.main_files().map(|at| patch.files()[at]);
        files.any(|file| reverts.iter().all(|it| it.counterpart(file).is_none()))
    }
}

impl Sources<'_> {
    /// Whether a revision descends from an entry that nothing reverts.
    pub fn is_plainly_in(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let whole = Piece::whole(id);
        revision.received(self, whole, self.facts.work(whole)) && !self.is_disputed(id, revision)
    }

    /// Whether a revert may bear on an entry: one of the entry itself, of what messages say that it
    /// was copied from, or of a copy that a merge has brought beside it.
    pub fn is_disputed(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let (facts, trunk) = (self.facts, self.facts.branches.default());
        let original_is_reverted = || {
            let mut originals = self.stated_originals(id).into_iter();
            originals.any(|it| !self.reverts_of(it).is_empty())
        };
        let is_in_trunk = trunk.is_some_and(|it| facts.graph.contains(it.tip(), facts.commit(id)));
        !self.reverts_of(id).is_empty()
            || (!is_in_trunk && original_is_reverted())
            || self.may_be_reverted_under_another_name(id, revision)
    }

    /// Whether one of a revision's entries off the trunk, or what that was copied from, resembles a
    /// change enough to be a copy of it. `is_known` tells the entries that need no look.
    fn has_lookalike(
        self,
        id: EntryId,
        revision: &Revision<'_>,
        is_known: impl Fn(EntryId) -> bool,
    ) -> bool {
        let (Some(own_files), Some(changes), Some(patch)) =
            (revision.own_files(), self.files(), self.landed_patch(id))
        else {
            // Its commits may still have patches, though they cancel out.
            return true;
        };
        let (facts, mut changers) = (self.facts, Vec::new());
        let mut among = self.off_trunk_around(id);
        // A copy of a copy may come as late again.
        among.dates = *among.dates.start()..=among.dates.end().saturating_add(LATEST_COPY);
        for (&nth, period) in self.periods(&among) {
            let by_file = own_files.get_or(nth, Arc::default);
            let by_file = by_file.get_or_init(|| {
                let mut own = period.entries.clone();
                own.retain(|&it| {
                    revision.descends_from(self.facts, self.facts.work(Piece::whole(it)))
                });
                self.index(&self.with_sources_off_trunk(own))
            });
            let keys = patch.main_files().flat_map(|at| patch.files()[at].keys());
            changers.extend(keys.filter_map(|key| by_file.get(&key)).flatten());
        }
        changers.sort_unstable();
        changers.dedup();
        let overlaps = |other| patch.overlaps(changes, other);
        let mut unknown = changers.into_iter().filter(|&it| !is_known(it));
        // An adjusted pick may have nothing but its title and its tests in common with the original.
        let commits = facts
            .entries
            .merged(id)
            .iter()
            .copied()
            .chain([facts.commit(id)]);
        let namesakes = commits.flat_map(|it| self.namesakes(it));
        let namesakes = namesakes.filter(|&it| revision.descends_from(facts, it));
        let mut titled = namesakes.filter_map(|it| facts.entries.owner(it));
        titled.any(|it| self.side(it) != Side::Trunk && !is_known(it))
            || unknown.any(|it| {
                self.landed_patch(it).is_some_and(overlaps) || self.shares_a_patch(id, it)
            })
    }

    /// Adds the entries off the trunk that some were copied from, at any depth. A change may pass
    /// through one release line to the next, and no longer resemble its original when it arrives.
    fn with_sources_off_trunk(self, mut entries: Vec<EntryId>) -> Vec<EntryId> {
        threads::in_runs(&mut entries, RUN, |run| {
            run.iter().for_each(|&it| _ = self.alike(it));
        });
        let sources = all_steps_from(entries.clone(), |copy| {
            let stated = self.relations.backports().from(self.facts, copy).iter();
            let alike = self
                .alike(copy)
                .iter()
                .filter(move |it| it.from.entry == copy);
            let sources = stated.chain(alike).map(|link| link.to.entry);
            sources.filter(move |&it| self.side(it) != Side::Trunk)
        });
        entries.extend(sources);
        // Neighbours are quickest to read together.
        entries.sort_unstable();
        entries.dedup();
        entries
    }

    /// Whether an entry was written so long after a revision that only a message could put it there.
    pub fn is_too_new_for(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let (facts, backports) = (self.facts, self.relations.backports());
        let made = facts
            .graph
            .first_row(revision.tip)
            .map(|row| row.time().seconds);
        made.is_some_and(|made| made.saturating_add(EARLIEST_COPY) < self.seconds(id))
            && self.side(id) == Side::Trunk
            && !facts.has_nested(id)
            && !facts
                .written(id)
                .any(|it| revision.descends_from(facts, it))
            && backports.from(facts, id).is_empty()
            && backports.to(facts, id).is_empty()
            && self.earlier_landings(id).is_empty()
    }
}
