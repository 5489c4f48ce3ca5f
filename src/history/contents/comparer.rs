//! What every question about contents starts from.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::patches::{Direction, PatchIndex, Patches};
use super::pieces::{Piece, Side};
use crate::commits::Changes;
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::history::relations::{Link, Relations};
use crate::history::releases::SeriesId;
use crate::history::remembered::Remembered;
use crate::message::Claim;
use crate::model::Status;

/// The answers so far. They never change, so they last as long as the history.
#[derive(Default)]
pub struct Comparisons {
    changes: Option<Arc<Changes>>,
    patches: OnceLock<Patches>,
    has_files: OnceLock<bool>,
    pub(super) keeps_news: OnceLock<bool>,
    pub(super) reverts: OnceLock<PatchIndex>,
    pub(super) news_by_issue: OnceLock<FxHashMap<u32, Vec<(EntryId, Claim)>>>,
    pub(super) series: Remembered<EntryId, Arc<[SeriesId]>>,
    pub(super) originals: Remembered<EntryId, Arc<[Link]>>,
    pub(super) copies: Remembered<EntryId, Arc<[Link]>>,
    pub(super) undone: Remembered<EntryId, Arc<[Piece]>>,
    pub(super) relanding: Remembered<EntryId, Option<Link>>,
    pub(super) reverted_by: Remembered<EntryId, Arc<[Link]>>,
    pub(super) statuses: Remembered<EntryId, Status>,
}

impl Comparisons {
    pub fn new(changes: Arc<Changes>) -> Self {
        Self {
            changes: Some(changes),
            ..Self::default()
        }
    }

    pub fn changes(&self) -> Option<&Arc<Changes>> {
        self.changes.as_ref()
    }

    /// `None` for a history that has no repository to read, or is still loading.
    pub fn comparer<'a>(
        &'a self,
        facts: &'a Facts,
        relations: &'a Relations,
    ) -> Option<Comparer<'a>> {
        Some(Comparer {
            facts,
            relations,
            changes: self.changes.as_deref()?,
            known: self,
        })
    }
}

/// The other files of this folder each add their questions to it.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub(super) facts: &'a Facts,
    pub(super) relations: &'a Relations,
    pub(super) changes: &'a Changes,
    pub(super) known: &'a Comparisons,
}

impl<'a> Comparer<'a> {
    pub(super) fn patches(self) -> &'a Patches {
        self.known.patches.get_or_init(|| Patches::new(self.facts))
    }

    /// False where not even the viewed commit has its files, so that no patch is worth a try.
    pub fn has_files(self) -> bool {
        let graph = &self.facts.graph;
        let look = || {
            graph
                .head()
                .is_some_and(|head| self.changes.has_files(graph.tree(head)))
        };
        *self.known.has_files.get_or_init(look)
    }

    pub(super) fn side(self, id: EntryId) -> Side {
        self.patches().side(id)
    }

    pub(super) fn seconds(self, id: EntryId) -> i64 {
        self.facts.entries.get(id).seconds
    }

    /// The dates from `before` seconds before an entry until `after` seconds after it.
    pub(super) fn dates_around(self, id: EntryId, before: i64, after: i64) -> RangeInclusive<i64> {
        self.seconds(id).saturating_sub(before)..=self.seconds(id).saturating_add(after)
    }

    /// The pieces of other entries that match one, oldest period first. Periods are read as they are reached.
    pub(super) fn matching(
        self,
        piece: Piece,
        direction: Direction,
        side: Side,
        dates: RangeInclusive<i64>,
    ) -> impl DoubleEndedIterator<Item = Piece> {
        let periods = self.patches().within(side, dates.clone());
        let found =
            periods.flat_map(move |index| index.find(self.facts, self.changes, piece, direction));
        let fits =
            move |it: &Piece| it.entry != piece.entry && dates.contains(&self.seconds(it.entry));
        found.copied().filter(fits)
    }
}
