//! Finds the changes with a given patch: first by side and date, then by paths, then by patch id.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::pieces::{self, Piece, Side};
use crate::commits::Changes;
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::history::relations::MOST_TWINS;
use crate::model::DAY;

/// Entries are indexed a quarter of a year at a time, so that a question reads little outside its dates.
const PERIOD: i64 = 91 * DAY;

/// The pieces that change the same paths. Their files are read only when one is asked for.
#[derive(Default)]
struct SamePaths {
    pieces: Vec<Piece>,
    by_patch: OnceLock<FxHashMap<u64, Vec<Piece>>>,
}

/// The pieces of some entries, by their patches.
#[derive(Default)]
pub struct PatchIndex {
    entries: Vec<EntryId>,
    by_paths: OnceLock<FxHashMap<u64, SamePaths>>,
}

/// Which patch is looked for: the piece's own, or the one that takes it back.
#[derive(Clone, Copy)]
pub enum Direction {
    Same,
    Inverse,
}

impl PatchIndex {
    pub fn of(entries: Vec<EntryId>) -> Self {
        Self {
            entries,
            ..Self::default()
        }
    }

    pub fn find(
        &self,
        facts: &Facts,
        changes: &Changes,
        piece: Piece,
        direction: Direction,
    ) -> &[Piece] {
        self.try_find(facts, changes, piece, direction)
            .unwrap_or_default()
    }

    fn try_find(
        &self,
        facts: &Facts,
        changes: &Changes,
        piece: Piece,
        direction: Direction,
    ) -> Option<&[Piece]> {
        // In a clone without files, that spares reading every tree for nothing.
        if self.by_paths.get().is_none() {
            self.entries.first()?;
            changes.patch(piece.change)?;
        }
        let paths = changes.outline(piece.change)?.paths;
        let group = self
            .by_paths
            .get_or_init(|| self.index(facts, changes))
            .get(&paths)?;
        let ids = changes.patch(piece.change)?;
        let wanted = match direction {
            Direction::Same => ids.forward,
            Direction::Inverse => ids.inverse,
        };
        Some(
            group
                .by_patch
                .get_or_init(|| group.index(changes))
                .get(&wanted)?,
        )
    }

    fn index(&self, facts: &Facts, changes: &Changes) -> FxHashMap<u64, SamePaths> {
        let all = self
            .entries
            .iter()
            .flat_map(|&id| pieces::pieces(facts, id));
        let all: Vec<_> = all.collect();
        let outlines = changes.outlines(&Vec::from_iter(all.iter().map(|it| it.change)));
        let mut by_paths: FxHashMap<_, SamePaths> = FxHashMap::default();
        for (piece, outline) in all.into_iter().zip(outlines) {
            if let Some(outline) = outline {
                by_paths
                    .entry(outline.paths)
                    .or_default()
                    .pieces
                    .push(piece);
            }
        }
        by_paths
    }
}

impl SamePaths {
    /// A patch that very many have is flipped by a script, and tells nothing.
    fn index(&self, changes: &Changes) -> FxHashMap<u64, Vec<Piece>> {
        let patches = changes.patches(&Vec::from_iter(self.pieces.iter().map(|it| it.change)));
        let mut by_patch: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (&piece, ids) in self.pieces.iter().zip(patches) {
            if let Some(ids) = ids {
                by_patch.entry(ids.forward).or_default().push(piece);
            }
        }
        by_patch.retain(|_, pieces| pieces.len() <= MOST_TWINS);
        by_patch
    }
}

/// Every entry of this repository's own, by side and period.
pub struct Patches {
    sides: Vec<Side>,
    periods: BTreeMap<(u8, i64), PatchIndex>,
}

impl Patches {
    pub fn new(facts: &Facts) -> Self {
        let sides = pieces::sides(facts);
        let mut periods: BTreeMap<_, PatchIndex> = BTreeMap::new();
        for (id, entry) in facts
            .entries
            .iter()
            .filter(|&(id, _)| !facts.identity.is_foreign(id))
        {
            let key = (sides[id.index()] as u8, entry.seconds.div_euclid(PERIOD));
            periods.entry(key).or_default().entries.push(id);
        }
        Self { sides, periods }
    }

    pub fn side(&self, id: EntryId) -> Side {
        self.sides[id.index()]
    }

    /// The indexes that cover some dates, oldest first. They hold a little more on either side.
    pub fn within(
        &self,
        side: Side,
        seconds: RangeInclusive<i64>,
    ) -> impl DoubleEndedIterator<Item = &PatchIndex> {
        let key = |seconds: &i64| (side as u8, seconds.div_euclid(PERIOD));
        let periods = self
            .periods
            .range(key(seconds.start())..=key(seconds.end()));
        periods.map(|(_, index)| index)
    }
}
