//! What happened to a change after it landed, and which releases really have it.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::entry_ref::EntryRef;
use super::relations::{Evidence, Extent, Link, bears_on_viewed_branch};
use super::releases::Tag;
use super::tables::Completeness;
use crate::model::{RefKind, Status};

/// A later entry that took the change out, put it back or copied it.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub by: EntryRef<'a>,
    /// From that entry to the one that it acted on.
    pub link: Link,
    /// Whether that entry carries the change, rather than removing it.
    pub carries: bool,
    /// `Part` when it was reached through a partial revert.
    pub extent: Extent,
}

/// One part of the verdict.
pub enum Finding<'a> {
    Shipped(Tag<'a>),
    Reverted {
        by: EntryRef<'a>,
        extent: Extent,
        evidence: Evidence,
        when: Option<When<'a>>,
    },
    Relanded {
        by: EntryRef<'a>,
    },
    /// It may still be in a tag that is no release.
    Unreleased {
        tagged: Option<Tag<'a>>,
    },
    ReleasesLoading,
    /// The highest version comes first.
    Backported(Vec<Backport<'a>>),
    BackportOf(Vec<EntryRef<'a>>),
    NoRevertFound,
}

/// Where a revert stands among the releases.
#[derive(Clone, Copy)]
pub enum When<'a> {
    /// The change never got into this release.
    Before(Tag<'a>),
    /// An earlier release had the change.
    In(Tag<'a>),
}

pub enum Backport<'a> {
    Shipped(Tag<'a>),
    Reverted(EntryRef<'a>),
    Unreleased(EntryRef<'a>),
}

pub struct Story<'a> {
    entry: EntryRef<'a>,
    events: Vec<Event<'a>>,
}

impl<'a> Story<'a> {
    pub fn of(entry: EntryRef<'a>) -> Self {
        let mut events: Vec<Event<'a>> = Vec::new();
        let mut seen = FxHashSet::default();
        let (mut acted_on, mut carries, mut extent) = (entry, true, Extent::Whole);
        for next in 0.. {
            for link in acted_on
                .reverted_by()
                .iter()
                .copied()
                .chain(acted_on.backport_links())
            {
                if link.from != entry.id() && seen.insert(link.from) {
                    events.push(Event {
                        by: entry.other(link.from),
                        link,
                        carries: carries != (link.kind == RefKind::Reverts),
                        extent: extent.max(link.extent),
                    });
                }
            }
            let Some(event) = events.get(next) else { break };
            (acted_on, carries, extent) = (event.by, event.carries, event.extent);
        }
        events.sort_by_key(|event| event.by.time_order());
        Self { entry, events }
    }

    /// Every revert, re-land and backport that follows from the entry, oldest first.
    pub fn events(&self) -> &[Event<'a>] {
        &self.events
    }

    fn whole(&self, carries: bool) -> impl Iterator<Item = EntryRef<'a>> {
        let events = self.events.iter();
        let events =
            events.filter(move |event| event.carries == carries && event.extent == Extent::Whole);
        events.map(|event| event.by)
    }

    /// The first release of an entry that carries the change, unless that release also has a later revert.
    fn release_carrying(&self, carrier: EntryRef<'a>) -> Option<Tag<'a>> {
        let (facts, tag) = (&self.entry.tables.facts, carrier.first_release()?);
        let spoils = |remover: EntryRef<'_>| {
            facts.precedes(carrier.id(), remover.id())
                && facts.graph.contains(tag.commit(), remover.stored().commit)
        };
        (!self.whole(false).any(spoils)).then_some(tag)
    }

    /// In version order.
    pub fn shipped_in(&self) -> Vec<Tag<'a>> {
        let carriers = [self.entry].into_iter().chain(self.whole(true));
        let mut tags: Vec<_> = carriers
            .filter_map(|carrier| self.release_carrying(carrier))
            .collect();
        tags.sort_by_key(|tag| (tag.version(), tag.id()));
        tags.dedup();
        tags
    }

    /// The latest revert or re-land that counts for the entry's status and fits.
    fn latest_turn(&self, fits: impl Fn(&Event<'a>) -> bool) -> Option<&Event<'a>> {
        let entries = &self.entry.tables.facts.entries;
        self.events.iter().rfind(|event| {
            event.link.kind == RefKind::Reverts
                && bears_on_viewed_branch(entries, &event.link)
                && fits(event)
        })
    }

    /// The one-line answer, in parts.
    pub fn verdict(&self) -> Vec<Finding<'a>> {
        let (entry, status) = (self.entry, self.entry.status());
        let is_loading = entry.tables.completeness == Completeness::Loading;
        let own_release = self.release_carrying(entry);
        let mut findings = Vec::from_iter(own_release.map(Finding::Shipped));

        let removal = self.latest_turn(|event| !event.carries && event.extent == Extent::Whole);
        let removal = removal.or_else(|| self.latest_turn(|event| !event.carries));
        findings.extend(removal.map(|removal| Finding::Reverted {
            by: removal.by,
            extent: removal.extent,
            evidence: removal.link.evidence,
            when: match own_release {
                Some(_) => removal.by.first_release().map(When::In),
                None if status == Status::ReLanded => None,
                None => entry.first_release().map(When::Before),
            },
        }));
        if let Some(reland) = self.latest_turn(|event| event.carries)
            && status == Status::ReLanded
        {
            findings.push(Finding::Relanded { by: reland.by });
            let release = self.release_carrying(reland.by);
            findings.extend(
                release
                    .filter(|&tag| Some(tag) != own_release)
                    .map(Finding::Shipped),
            );
        }
        let is_released = findings
            .iter()
            .any(|finding| matches!(finding, Finding::Shipped(_)));
        if !is_released && status != Status::Reverted {
            findings.push(match is_loading {
                true => Finding::ReleasesLoading,
                false => Finding::Unreleased {
                    tagged: entry.first_tag(),
                },
            });
        }
        let (backports, originals) = (self.backports(), Vec::from_iter(entry.originals()));
        findings.extend((!backports.is_empty()).then_some(Finding::Backported(backports)));
        findings.extend((!originals.is_empty()).then_some(Finding::BackportOf(originals)));
        findings.extend((removal.is_none() && !is_loading).then_some(Finding::NoRevertFound));
        findings
    }

    fn backports(&self) -> Vec<Backport<'a>> {
        let copies = self.events.iter();
        let copies = copies.filter(|event| event.carries && event.link.kind == RefKind::Backports);
        let mut copies: Vec<_> = copies
            .map(|event| (self.release_carrying(event.by), event.by))
            .collect();
        copies.sort_by_key(|(tag, _)| Reverse(tag.map(Tag::version)));
        let describe =
            |(tag, copy): (Option<Tag<'a>>, EntryRef<'a>)| match (tag, copy.first_release()) {
                (Some(tag), _) => Backport::Shipped(tag),
                (None, Some(_)) => Backport::Reverted(copy),
                (None, None) => Backport::Unreleased(copy),
            };
        copies.into_iter().map(describe).collect()
    }
}
