//! A story's one-line answer, in parts.

use std::cmp::Reverse;

use super::entry_ref::EntryRef;
use super::presence::Reach;
use super::relations::{Evidence, Extent, bears_on_status};
use super::releases::Tag;
use super::story::{Event, Story};
use super::tables::Completeness;
use crate::model::{RefKind, Status};

pub enum Finding<'a> {
    /// One tag for each series and each forward merge.
    Shipped(Vec<Tag<'a>>),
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
    /// File contents have yet to be looked at.
    Comparing,
    /// There are more reverts, re-lands and backports than were followed.
    Cut,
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
    Partial(EntryRef<'a>),
}

impl<'a> Story<'a> {
    /// The latest revert or re-land that counts for the entry's status and fits.
    fn latest_turn(&self, fits: impl Fn(&Event<'a>) -> bool) -> Option<&Event<'a>> {
        let facts = &self.entry().tables.facts;
        self.events().iter().rfind(|event| {
            event.link.kind == RefKind::Reverts
                && !event.is_of_copy
                && bears_on_status(facts, &event.link)
                && fits(event)
        })
    }

    pub fn verdict(&self) -> Vec<Finding<'a>> {
        let (entry, status) = (self.entry(), self.entry().status());
        let is_loading = entry.tables.completeness == Completeness::Loading;
        let own_releases = self.releases_carrying(entry);
        let shipped = |tags: Vec<_>| (!tags.is_empty()).then_some(Finding::Shipped(tags));
        let mut findings = Vec::from_iter(shipped(own_releases.clone()));

        let first_release = |entry| self.routes(entry).first().copied();
        let removal = self.latest_turn(|event| !event.carries && event.extent == Extent::Whole);
        let removal = removal.or_else(|| self.latest_turn(|event| !event.carries));
        findings.extend(removal.map(|removal| Finding::Reverted {
            by: removal.by,
            extent: removal.extent,
            evidence: removal.link.evidence,
            when: match own_releases.first() {
                Some(_) => first_release(removal.by).map(When::In),
                None if status == Status::ReLanded => None,
                None => first_release(entry).map(When::Before),
            },
        }));
        if let Some(reland) = self.latest_turn(|event| event.carries)
            && status == Status::ReLanded
        {
            findings.push(Finding::Relanded { by: reland.by });
            let mut releases = self.releases_carrying(reland.by);
            releases.retain(|tag| !own_releases.contains(tag));
            findings.extend(shipped(releases));
        }
        let is_released = findings.iter().any(|it| matches!(it, Finding::Shipped(_)));
        if !is_released && status != Status::Reverted {
            findings.push(match is_loading {
                true => Finding::ReleasesLoading,
                false => Finding::Unreleased {
                    tagged: entry.first_tag().filter(|&tag| !entry.is_dropped_in(tag)),
                },
            });
        }
        let (backports, originals) = (self.backports(), Vec::from_iter(entry.originals()));
        findings.extend((!backports.is_empty()).then_some(Finding::Backported(backports)));
        findings.extend((!originals.is_empty()).then_some(Finding::BackportOf(originals)));
        if entry.awaits_contents() {
            findings.push(Finding::Comparing);
        } else if removal.is_none() && !is_loading {
            findings.push(Finding::NoRevertFound);
        }
        findings.extend(self.is_cut().then_some(Finding::Cut));
        findings
    }

    fn backports(&self) -> Vec<Backport<'a>> {
        let copies = self.events().iter();
        let copies = copies.filter(|event| event.carries && event.link.kind == RefKind::Backports);
        // A topic branch that has picked it under its own number is no line of the project's.
        let is_on_a_topic = |copy: EntryRef<'a>| {
            let mut branches = copy.tables.facts.branches.iter();
            copy.number()
                .is_some_and(|it| self.entry().number() == Some(it))
                && self.routes(copy).is_empty()
                && !branches.any(|branch| Reach::branch(branch).contains(copy))
        };
        let copies = copies.filter(|copy| !is_on_a_topic(copy.by));
        let describe = |copy: &Event<'a>| match self.releases_carrying(copy.by).first() {
            _ if copy.extent == Extent::Part => Backport::Partial(copy.by),
            Some(&tag) => Backport::Shipped(tag),
            None if self.routes(copy.by).is_empty() && copy.by.status() != Status::Reverted => {
                Backport::Unreleased(copy.by)
            }
            None => Backport::Reverted(copy.by),
        };
        let mut copies: Vec<_> = copies.map(describe).collect();
        copies.sort_by_key(|copy| match copy {
            Backport::Shipped(tag) => Reverse(Some(tag.version())),
            _ => Reverse(None),
        });
        copies
    }
}
