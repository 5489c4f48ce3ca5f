//! What happened to a change after it landed, and which releases really have it.

use rustc_hash::FxHashSet;

use super::entry_ref::EntryRef;
use super::graph::Position;
use super::relations::{Extent, Link};
use super::releases::{Series, Tag};
use crate::limits;
use crate::model::RefKind;

/// A later entry that took the change out, put it back or copied it.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub by: EntryRef<'a>,
    /// From that entry to the one that it acted on.
    pub link: Link,
    /// Whether that entry carries the change, rather than removing it.
    pub carries: bool,
    /// `Part` when it was reached through a partial revert or a partial copy.
    pub extent: Extent,
    /// It was reached through a backport, and so is about another line.
    pub is_of_copy: bool,
}

pub struct Story<'a> {
    entry: EntryRef<'a>,
    series: Vec<Series<'a>>,
    events: Vec<Event<'a>>,
    /// It has more than `limits::STORY_EVENTS`.
    is_cut: bool,
}

impl<'a> Story<'a> {
    pub fn of(entry: EntryRef<'a>) -> Self {
        Self::in_series(entry, entry.series())
    }

    /// As if the entry shipped in these, whatever files it touched.
    pub fn in_series(entry: EntryRef<'a>, series: Vec<Series<'a>>) -> Self {
        let mut events: Vec<Event<'a>> = Vec::new();
        let mut seen = FxHashSet::default();
        let (mut acted_on, mut carries, mut extent, mut is_of_copy) =
            (entry, true, Extent::Whole, false);
        for next in 0..=limits::STORY_EVENTS {
            let reverts = acted_on.reverted_by();
            for link in reverts.iter().copied().chain(acted_on.backport_links()) {
                if link.from != entry.id() && seen.insert(link.from) {
                    events.push(Event {
                        by: entry.other(link.from),
                        link,
                        carries: carries != (link.kind == RefKind::Reverts),
                        extent: extent.max(link.extent),
                        is_of_copy: is_of_copy || link.kind == RefKind::Backports,
                    });
                }
            }
            let Some(event) = events.get(next) else { break };
            (acted_on, carries, extent, is_of_copy) =
                (event.by, event.carries, event.extent, event.is_of_copy);
        }
        let is_cut = events.len() > limits::STORY_EVENTS;
        events.truncate(limits::STORY_EVENTS);
        events.sort_by_key(|event| event.by.time_order());
        Self {
            entry,
            series,
            events,
            is_cut,
        }
    }

    pub fn entry(&self) -> EntryRef<'a> {
        self.entry
    }

    pub(super) fn series(&self) -> &[Series<'a>] {
        &self.series
    }

    /// Every revert, re-land and backport that follows from the entry, oldest first.
    pub fn events(&self) -> &[Event<'a>] {
        &self.events
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    fn whole(&self, carries: bool) -> impl DoubleEndedIterator<Item = EntryRef<'a>> {
        let events = self.events.iter();
        let events =
            events.filter(move |event| event.carries == carries && event.extent == Extent::Whole);
        events.map(|event| event.by)
    }

    /// The entry itself, and then each backport and re-land.
    pub(super) fn carriers(&self) -> impl DoubleEndedIterator<Item = EntryRef<'a>> {
        [self.entry].into_iter().chain(self.whole(true))
    }

    /// The revert that takes a carrier out again within the history of a commit.
    pub(super) fn remover(&self, carrier: EntryRef<'a>, tip: Position) -> Option<EntryRef<'a>> {
        let facts = &self.entry.tables.facts;
        // In a story that is cut, the carrier that counts may be one that was left out.
        if self.is_cut
            && self
                .entry
                .tables
                .relations
                .stands_in(facts, carrier.id(), tip)
        {
            return None;
        }
        let takes_it_out = |remover: &EntryRef<'_>| {
            facts.precedes(carrier.id(), remover.id()) && remover.is_in(tip)
        };
        let direct = carrier.reverted_by();
        let direct = direct.iter().filter(|link| link.extent == Extent::Whole);
        let mut removers = direct
            .map(|link| carrier.other(link.from))
            .chain(self.whole(false));
        removers.find(takes_it_out)
    }

    /// The first releases that contain an entry: one for each series and each forward merge.
    pub(super) fn routes(&self, entry: EntryRef<'a>) -> Vec<Tag<'a>> {
        let (graph, commit) = (&entry.tables.facts.graph, entry.work());
        let routes = self
            .series
            .iter()
            .flat_map(|series| series.routes(graph, commit));
        routes.filter(|tag| !entry.is_dropped_in(*tag)).collect()
    }

    /// Those routes of an entry that carries the change which have no later revert too. Where a
    /// line took it out before its release, a higher one that kept it stands in.
    pub(super) fn releases_carrying(&self, carrier: EntryRef<'a>) -> Vec<Tag<'a>> {
        let has_it = |tag: &Tag<'a>| self.remover(carrier, tag.commit()).is_none();
        let trunk = carrier.tables.facts.branches.default();
        let (mut kept, mut lost_on_a_line) = (Vec::new(), Vec::new());
        for tag in self.routes(carrier) {
            match self.remover(carrier, tag.commit()) {
                None => kept.push(tag),
                // Every higher line has a revert that the default branch has.
                Some(remover) if trunk.is_some_and(|it| remover.is_in(it.tip())) => {}
                Some(_) => lost_on_a_line.push(tag),
            }
        }
        for lost in lost_on_a_line {
            let is_higher =
                |tag: &Tag<'a>| tag.series() == lost.series() && tag.version() > lost.version();
            if !kept.iter().any(is_higher) {
                let mut higher = lost.series().releases().filter(is_higher);
                kept.extend(higher.find(|tag| carrier.is_in(tag.commit()) && has_it(tag)));
            }
        }
        kept
    }

    /// The main series comes first, and each is in version order.
    pub fn shipped_in(&self) -> Vec<Tag<'a>> {
        let tags = self
            .carriers()
            .flat_map(|carrier| self.releases_carrying(carrier));
        let mut tags: Vec<_> = tags.collect();
        tags.sort_by_key(|tag| (tag.series().id(), tag.version(), tag.id()));
        tags.dedup();
        tags
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    #[test]
    fn a_story_follows_a_hundred_events_and_says_when_there_are_more() {
        let followed = |turns| {
            let mut sample = Sample::default();
            sample.land("Tie knots (#1)");
            for number in 1..=turns {
                sample.land(&format!("Turn (#{})\n\nReverts #{number}", number + 1));
            }
            let history = sample.history();
            let story = Story::of(history.pull(1).unwrap());
            (story.events().len(), story.is_cut())
        };
        assert_eq!([100, 101].map(followed), [(100, false), (100, true)]);
    }
}
