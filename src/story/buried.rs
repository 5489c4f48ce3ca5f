//! Finds the entries that brought a change's telling lines without being a copy of it: a pick that is
//! buried in other work, a squashed release, a snapshot, or a merge that brings a reverted change back.

use super::index::{Among, Search};
use super::sources::{Breadth, Sources};
use super::undoing::MOST_COMPARED;
use crate::commits::{Patch, Tally, Witness};
use crate::history::{EntryId, Piece, are_apart};

impl Sources<'_> {
    /// The entries on other lines of history that bring this entry's telling lines.
    pub fn buried_copies(self, id: EntryId) -> Vec<(EntryId, Tally)> {
        let places = self.places_for_copies(id).into_iter();
        let places = places.filter(|_| self.breadth == Breadth::Everywhere);
        let apart = |_: &Patch, mut all: Vec<_>| {
            all.retain(|&other| are_apart(self.facts, id, other));
            all
        };
        places
            .flat_map(|among| self.bringing_its_lines(Search::BuriedCopy, id, &among, apart))
            .collect()
    }

    /// The entries that bring this entry's telling lines back after `revert` took them out.
    pub fn buried_relands(self, id: EntryId, revert: Piece) -> Vec<(EntryId, Tally)> {
        let facts = self.facts;
        let soon_after = |patch: &Patch, mut all: Vec<EntryId>| {
            // A re-land may lose a file or gain some, but it has most of those that it had.
            let has_most = |other| patch.is_mostly_within(other);
            all.retain(|&it| {
                self.landed_patch(it).is_some_and(has_most)
                    && self.may_reland(Piece::whole(it), revert)
            });
            all.sort_by_key(|&it| facts.commit(it));
            all.truncate(MOST_COMPARED);
            all
        };
        let on = |&shelf| {
            let among = self.later(revert.entry, shelf);
            self.bringing_its_lines(Search::BuriedReland, id, &among, soon_after)
        };
        self.shelves_after(revert.entry)
            .iter()
            .flat_map(on)
            .collect()
    }

    /// The entries that leave nearly all telling lines of `id` in the files, each with how many it has.
    /// Reading lines is slow, so `choose` first narrows the entries that changed one of its main files.
    fn bringing_its_lines(
        self,
        search: Search,
        id: EntryId,
        among: &Among,
        choose: impl Fn(&Patch, Vec<EntryId>) -> Vec<EntryId>,
    ) -> Vec<(EntryId, Tally)> {
        let run = || {
            let (changes, patch) = (self.files()?, self.patch(Piece::whole(id))?);
            let files = Witness::files_of(patch).map(|at| patch.files()[at]);
            let candidates =
                Some(choose(patch, self.changers(files, among))).filter(|it| !it.is_empty())?;
            let witness = Witness::of(changes, patch).filter(Witness::is_telling)?;
            let brought = |other| {
                let Tally { found, of } = witness.brought_by(self.landed_patch(other)?)?;
                Some((other, u64::from(found) << 32 | u64::from(of)))
            };
            Some(candidates.into_iter().filter_map(brought).collect())
        };
        let tally = |(other, word): (EntryId, u64)| {
            let (found, of) = ((word >> 32) as u32, word as u32);
            (other, Tally { found, of })
        };
        let found = self.recall(search, id, among, || run().unwrap_or_default());
        found.into_iter().map(tally).collect()
    }
}
