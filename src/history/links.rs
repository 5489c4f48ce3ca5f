//! References between entries, both ways.

use std::sync::OnceLock;

use super::citations::{Aim, Citation};
use super::{EntryId, Index, backports, reverts, run_of};
use crate::model::{RefKind, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub from: EntryId,
    pub to: EntryId,
    pub kind: RefKind,
    /// No message says so; titles, dates or nesting do.
    pub inferred: bool,
    /// A revert of only some of the target.
    pub partial: bool,
}

/// One kind of link, searchable from either end.
#[derive(Default)]
pub struct Edges {
    by_from: Vec<Link>,
    by_to: Vec<Link>,
}

impl Edges {
    /// Keeps the strongest link between each pair.
    pub fn new(mut links: Vec<Link>) -> Self {
        links.sort_by_key(|link| (link.from, link.to, link.kind, link.partial, link.inferred));
        links.dedup_by_key(|link| (link.from, link.to));
        let mut by_to = links.clone();
        by_to.sort_by_key(|link| link.to);
        Self {
            by_from: links,
            by_to,
        }
    }

    pub fn all(&self) -> &[Link] {
        &self.by_from
    }

    pub fn from(&self, id: EntryId) -> &[Link] {
        &self.by_from[run_of(&self.by_from, &id, |link| link.from)]
    }

    pub fn to(&self, id: EntryId) -> &[Link] {
        &self.by_to[run_of(&self.by_to, &id, |link| link.to)]
    }
}

#[derive(Default)]
pub struct Links {
    pub backports: Edges,
    pub reverts: Edges,
    /// Links of every kind. A plain list never needs them.
    every: OnceLock<Edges>,
}

impl Links {
    pub fn new(index: &Index) -> Self {
        let backports = Edges::new(backports::find(index));
        let reverts = Edges::new(reverts::find(index, &backports));
        Self::of(backports, reverts)
    }

    pub fn of(backports: Edges, reverts: Edges) -> Self {
        Self {
            backports,
            reverts,
            every: OnceLock::new(),
        }
    }
}

impl Index {
    /// Incoming references, oldest first.
    pub fn backlinks(&self, id: EntryId) -> Vec<Link> {
        let every = self.links.every.get_or_init(|| {
            let cited = self.citations.iter().filter_map(|citation| {
                let to = self
                    .cited_entry(&citation)
                    .filter(|&to| to != citation.entry)?;
                Some(Link {
                    from: citation.entry,
                    to,
                    kind: citation.claim.kind(),
                    inferred: false,
                    partial: false,
                })
            });
            // Reverts and backports have been weighed against the graph, and those that held are in their own tables.
            let cited = cited.map(|link| Link {
                kind: if link.kind <= RefKind::Backports {
                    RefKind::Mentions
                } else {
                    link.kind
                },
                ..link
            });
            Edges::new(
                cited
                    .chain(
                        self.links
                            .reverts
                            .all()
                            .iter()
                            .chain(self.links.backports.all())
                            .copied(),
                    )
                    .collect(),
            )
        });
        let mut links = every.to(id).to_vec();
        links.sort_by_key(|link| (self.entry(link.from).seconds, std::cmp::Reverse(link.from)));
        links
    }

    /// The entries that this one is a backport of.
    pub fn originals(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        self.links.backports.from(id).iter().map(|link| link.to)
    }

    /// The entries that this one reverts, in whole or in part.
    pub fn reverted_by(&self, id: EntryId) -> &[Link] {
        self.links.reverts.from(id)
    }

    pub fn reverts_of(&self, id: EntryId) -> &[Link] {
        self.links.reverts.to(id)
    }

    /// The revert or backport link from one entry to another.
    pub fn link_between(&self, from: EntryId, to: EntryId) -> Option<&Link> {
        self.reverted_by(from)
            .iter()
            .chain(self.links.backports.from(from))
            .find(|link| link.to == to)
    }

    pub fn cited_entry(&self, citation: &Citation) -> Option<EntryId> {
        match citation.aim {
            Aim::Own { number, space } => self.pull_numbered(number, space),
            Aim::Commit(node) => self.owner(node?),
            Aim::OtherRepo { .. } | Aim::Key => None,
        }
    }

    /// This repository's PR with a number. Of several, the real merge rather than a copy, and the earliest.
    pub fn pull_numbered(&self, number: u32, space: Space) -> Option<EntryId> {
        let candidates = self
            .entries
            .numbered(number)
            .filter(|&id| !self.entry(id).foreign && self.answers_to(id, space));
        candidates.min_by_key(|&id| self.originality(id))
    }

    /// Lowest for the entry that the others with its number were copied from.
    pub(super) fn originality(&self, id: EntryId) -> impl Ord + use<> {
        let entry = self.entry(id);
        (
            entry.platform != Some(self.home.platform),
            self.store.parents(entry.node).len() < 2,
            entry.seconds,
            !entry.on_branch,
            std::cmp::Reverse(id),
        )
    }
}
