//! Finds what `Revert "title"` takes out.

use rustc_hash::FxHashMap;

use crate::commits::RowId;
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::history::graph::Position;

/// How many earlier messages with one title are looked at. More are a bot's, and tell nothing.
const MOST_LOOKED_AT: usize = 64;

/// A message, and the entry that it belongs to.
#[derive(Clone, Copy)]
pub struct Landed {
    pub entry: EntryId,
    pub commit: Position,
    /// The title is the forge's, so it stands for all the entry's commits.
    pub is_whole_entry: bool,
}

pub struct Titles<'a> {
    facts: &'a Facts,
    /// By title key, each sorted oldest first.
    by_key: FxHashMap<u64, Vec<Landed>>,
}

impl<'a> Titles<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        let by_key = FxHashMap::default();
        Self { facts, by_key }
    }

    pub fn landed(&self, row: RowId) -> Option<Landed> {
        landed(self.facts, row)
    }

    /// The latest earlier entry with the title that `row` undoes. If one before it has that title too,
    /// a revert with the same words must have come between them, or else either could be meant.
    pub fn undone_by(&mut self, revert: Landed, row: RowId) -> Option<Landed> {
        let (facts, row) = (self.facts, self.facts.graph.row(row));
        let mut found = self.before(revert, row.undoes_key()?);
        let latest = found.first()?.entry;
        if let Some(rival) = found.iter().find(|it| it.entry != latest) {
            let is_between = |earlier: &Landed| {
                earlier.entry != revert.entry
                    && facts.precedes(rival.entry, earlier.entry)
                    && facts.precedes(earlier.entry, latest)
            };
            let rival_is_out = self.before(revert, row.title_key()).iter().any(is_between);
            rival_is_out.then_some(())?;
        }
        found.retain(|it| it.entry == latest);
        // An entry's own title wins over those of its commits.
        let is_merged = |it: &Landed| it.commit != facts.commit(latest);
        found
            .into_iter()
            .min_by_key(|it| (!it.is_whole_entry, is_merged(it), it.commit))
    }

    /// The other messages with a title in a revert's history, newest first.
    fn before(&mut self, revert: Landed, key: u64) -> Vec<Landed> {
        let facts = self.facts;
        let all = self.by_key.entry(key).or_insert_with(|| {
            let rows = facts.graph.commits().titled(key);
            let mut all: Vec<_> = rows.filter_map(|row| landed(facts, row)).collect();
            all.sort_unstable_by_key(|it| (facts.commit(it.entry), it.commit));
            all
        });
        let end = all.partition_point(|it| facts.commit(it.entry) <= facts.commit(revert.entry));
        let came_before = |it: &&Landed| {
            it.commit != revert.commit
                && facts.identity.is_foreign(it.entry) == facts.identity.is_foreign(revert.entry)
                && facts.precedes(it.entry, revert.entry)
        };
        let nearest = all[..end].iter().rev().take(MOST_LOOKED_AT);
        nearest.filter(came_before).copied().collect()
    }
}

fn landed(facts: &Facts, row: RowId) -> Option<Landed> {
    let entry = facts.entries.owner_of_row(row)?;
    let is_whole_entry = facts.graph.commits().synced_pull(row).is_some();
    let commit = match is_whole_entry {
        true => facts.commit(entry),
        false => facts.graph.commit_of(row)?,
    };
    Some(Landed {
        entry,
        commit,
        is_whole_entry,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    #[test]
    fn a_rival_with_the_same_title_is_seen_behind_63_namesakes() {
        let is_linked = |namesakes| {
            let mut sample = Sample::default();
            let mut work = sample.land("Tie knots");
            for _ in 0..namesakes {
                work = sample.commit(&[work], "Tie knots");
            }
            sample.merge(work, "Merge pull request #1 from quill/topic\n\nRig");
            sample.land("Revert \"Tie knots\"");
            sample.history().pull(1).unwrap().stated_reverts().count() == 1
        };
        assert!(!is_linked(MOST_LOOKED_AT - 1) && is_linked(MOST_LOOKED_AT));
    }
}
