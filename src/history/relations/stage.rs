//! The result of the relations stage, and what stands after any chain of reverts.

use std::cmp::Reverse;

use super::backports::Backports;
use super::links::{Extent, Link, Links};
use super::reverts;
use crate::history::entries::{Entries, EntryId};
use crate::history::facts::Facts;
use crate::model::Status;
use crate::storage::{Column, FileReader, FileWriter, Miss};

pub struct Relations {
    backports: Backports,
    reverts: Links,
    /// Indexed by `EntryId`.
    statuses: Column<Status>,
}

impl Relations {
    pub fn derive(facts: &Facts) -> Self {
        let backports = Backports::default();
        let reverts = Links::new(reverts::find(facts, &backports));
        Self {
            statuses: statuses(facts, &reverts).into(),
            backports,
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
        })
    }

    pub fn backports(&self) -> &Backports {
        &self.backports
    }

    /// From each revert to what it took out.
    pub fn reverts(&self) -> &Links {
        &self.reverts
    }

    #[inline]
    pub fn status(&self, id: EntryId) -> Status {
        *self.statuses.get(id.index())
    }
}

/// A revert on a release branch, or one that was never merged, leaves the viewed branch as it is.
pub fn bears_on_viewed_branch(entries: &Entries, revert: &Link) -> bool {
    entries.is_viewed(revert.from) || !entries.is_viewed(revert.to)
}

fn statuses(facts: &Facts, reverts: &Links) -> Vec<Status> {
    let mut statuses = vec![Status::Landed; facts.entries.len()];
    let mut targets: Vec<_> = reverts.all().iter().map(|link| link.to).collect();
    // Going newest first, each revert's own fate is known before it is counted.
    targets.sort_by_key(|&id| Reverse((facts.commit(id), id)));
    targets.dedup();
    for target in targets {
        let counted = reverts.to(target).iter();
        let counted = counted.filter(|link| bears_on_viewed_branch(&facts.entries, link));
        let of_extent = |extent| counted.clone().filter(move |link| link.extent == extent);
        let stands = |link: &Link| statuses[link.from.index()] != Status::Reverted;
        let last_whole = of_extent(Extent::Whole).max_by_key(|link| facts.commit(link.from));
        statuses[target.index()] = if last_whole.is_some_and(stands) {
            Status::Reverted
        } else if of_extent(Extent::Part).any(stands) {
            Status::PartlyReverted
        } else if counted.clone().next().is_some() {
            Status::ReLanded
        } else {
            Status::Landed
        };
    }
    statuses
}
