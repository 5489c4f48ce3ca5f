//! The result of the relations stage.

use bytemuck::{Pod, Zeroable};

use super::backports::Backports;
use super::links::Links;
use super::reverts;
use crate::commits::Flag;
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::storage::{Column, FileReader, FileWriter, Miss};

/// An entry with its date, so that sorting some by date reads nothing of the others.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Dated {
    seconds: i64,
    id: EntryId,
}

pub struct Relations {
    backports: Backports,
    reverts: Links,
    /// The status of every row asks for these, so they are stored.
    may_revert: Column<Dated>,
}

impl Relations {
    pub fn derive(facts: &Facts) -> Self {
        let reverts = Links::new(reverts::find(facts));
        Self {
            backports: Backports::new(facts),
            may_revert: may_revert(facts, &reverts),
            reverts,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.reverts.write(file, "reverts");
        file.column("possible reverts", &self.may_revert);
    }

    pub fn read(file: &mut FileReader, facts: &Facts) -> Result<Self, Miss> {
        let count = facts.entries.len();
        let names_entry = move |it: &Dated| it.id.index() < count;
        Ok(Self {
            backports: Backports::new(facts),
            reverts: Links::read(file, "reverts", facts)?,
            may_revert: file.column("possible reverts")?.requiring(names_entry),
        })
    }

    pub fn backports(&self) -> &Backports {
        &self.backports
    }

    /// From each revert to what it took out, and from each re-land to what it put back.
    pub fn reverts(&self) -> &Links {
        &self.reverts
    }

    /// The entries that say or hint that they revert something, in order, each with its date.
    pub fn may_revert(&self) -> impl Iterator<Item = (EntryId, i64)> {
        self.may_revert.all().iter().map(|it| (it.id, it.seconds))
    }
}

fn may_revert(facts: &Facts, reverts: &Links) -> Column<Dated> {
    let hinted = facts.graph.commits().flagged(Flag::MentionsRevert);
    let hinted = hinted.filter_map(|row| facts.entries.owner_of_row(row));
    let stated = reverts.all().iter().map(|link| link.from.entry);
    let mut all: Vec<_> = hinted.chain(stated).collect();
    all.sort_unstable();
    all.dedup();
    let dated = |id| Dated {
        seconds: facts.entries.get(id).seconds,
        id,
    };
    all.into_iter().map(dated).collect()
}
