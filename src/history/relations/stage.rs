//! The result of the relations stage, and what stands after any chain of reverts.

use std::cmp::Reverse;

use super::backports::Backports;
use super::links::{Extent, Link, Links};
use super::reverts;
use crate::history::entries::{Entries, EntryId, Kind};
use crate::history::facts::Facts;
use crate::history::graph::Position;
use crate::history::remembered::Remembered;
use crate::model::Status;
use crate::storage::{Column, FileReader, FileWriter, Miss};

pub struct Relations {
    backports: Backports,
    reverts: Links,
    /// Indexed by `EntryId`.
    statuses: Column<Status>,
    standing: Remembered<(EntryId, Position), bool>,
}

impl Relations {
    pub fn derive(facts: &Facts) -> Self {
        let backports = Backports::default();
        let reverts = Links::new(reverts::find(facts, &backports));
        Self {
            statuses: statuses(facts, &reverts).into(),
            backports,
            standing: Remembered::default(),
            reverts,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.reverts.write(file, "reverts");
        file.column("statuses", &self.statuses);
    }

    pub fn read(file: &mut FileReader, entries: &Entries) -> Result<Self, Miss> {
        Ok(Self {
            backports: Backports::default(),
            reverts: Links::read(file, "reverts", entries.len())?,
            statuses: file.column("statuses")?,
            standing: Remembered::default(),
        })
    }

    pub fn backports(&self) -> &Backports {
        &self.backports
    }

    /// From each revert to what it took out.
    pub fn reverts(&self) -> &Links {
        &self.reverts
    }

    /// Whether an entry is left standing by those of its whole reverts that a commit contains.
    pub fn stands_in(&self, facts: &Facts, id: EntryId, tip: Position) -> bool {
        let last_revert = |id| {
            let whole = self
                .reverts
                .to(id)
                .iter()
                .filter(|link| link.extent == Extent::Whole);
            let contained = whole.filter(|link| {
                facts.graph.contains(tip, facts.commit(link.from))
                    && !facts.is_dropped_in(link.from, tip)
            });
            contained
                .map(|link| link.from)
                .max_by_key(|&revert| facts.commit(revert))
        };
        let needs = |(id, _)| Vec::from_iter(last_revert(id).map(|revert| (revert, tip)));
        let stands =
            |(id, _)| last_revert(id).is_none_or(|revert| !self.stands_in(facts, revert, tip));
        self.standing.get_or_settle((id, tip), needs, stands)
    }

    #[inline]
    pub fn status(&self, id: EntryId) -> Status {
        *self.statuses.get(id.index())
    }
}

/// A revert on a release branch leaves the viewed branch as it is, unless it is merged forward with
/// its changes. One that was never merged leaves any branch so.
pub fn bears_on_status(facts: &Facts, revert: &Link) -> bool {
    let Facts {
        graph,
        entries,
        branches,
        ..
    } = facts;
    if entries.is_viewed(revert.from) || entries.is_viewed(revert.to) {
        return entries.is_viewed(revert.from) && !facts.is_dropped_in_view(revert.from);
    }
    let (own, target) = (facts.commit(revert.from), facts.commit(revert.to));
    let goes_without = |&tip: &Position| graph.contains(tip, target) && !graph.contains(tip, own);
    entries.get(revert.from).kind == Kind::Pull
        || facts.first_tag(own).is_some()
        || branches.iter().any(|it| graph.contains(it.tip(), own))
        || !branches.all_tips().iter().any(goes_without)
}

fn statuses(facts: &Facts, reverts: &Links) -> Vec<Status> {
    let mut statuses = vec![Status::Landed; facts.entries.len()];
    let mut targets: Vec<_> = reverts.all().iter().map(|link| link.to).collect();
    // Going newest first, each revert's own fate is known before it is counted.
    targets.sort_by_key(|&id| Reverse((facts.commit(id), id)));
    targets.dedup();
    for target in targets {
        statuses[target.index()] =
            status_after(facts, reverts.to(target), |id| statuses[id.index()]);
    }
    statuses
}

/// What is left of an entry after its reverts, given what became of each of those.
pub fn status_after(facts: &Facts, reverts: &[Link], status: impl Fn(EntryId) -> Status) -> Status {
    let counted = reverts.iter().filter(|link| bears_on_status(facts, link));
    let of_extent = |extent| counted.clone().filter(move |link| link.extent == extent);
    let stands = |link: &Link| status(link.from) != Status::Reverted;
    let last_whole = of_extent(Extent::Whole).max_by_key(|link| facts.commit(link.from));
    if last_whole.is_some_and(stands) {
        Status::Reverted
    } else if of_extent(Extent::Part).any(stands) {
        Status::PartlyReverted
    } else if counted.clone().next().is_some() {
        Status::ReLanded
    } else {
        Status::Landed
    }
}
