//! An entry's status: how it stands on the viewed branch, or else on the branch that it is on.

use super::family::Family;
use super::revision::Revision;
use super::sources::Sources;
use super::standing::{Standing, State};
use crate::history::{EntryId, EntryRef, History};
use crate::model::Status;

impl<'a> Sources<'a> {
    /// The revisions at which an entry's status is judged, called its homes. That is the viewed commit
    /// if it has the entry, and else the tip of the entry's default or release branch. An entry on
    /// neither is judged on every branch that has it.
    fn homes(self, id: EntryId) -> Vec<Revision<'a>> {
        let (facts, entry) = (self.facts, self.entry(id));
        let (graph, commit) = (&facts.graph, facts.commit(id));
        let line = || {
            let trunk = facts.branches.default().filter(|it| it.has(graph, commit));
            trunk.or_else(|| entry.release_branch()).map(|it| it.tip())
        };
        let has_it = |&tip: &_| graph.contains(tip, commit);
        let mut tips = Vec::from_iter(graph.head().filter(|_| entry.is_viewed()).or_else(line));
        if tips.is_empty() {
            tips.extend(facts.branches.all_tips().iter().copied().filter(has_it));
        }
        if tips.is_empty() {
            let last_tag = facts.tags.iter().map(|tag| tag.commit()).rfind(has_it);
            tips.push(last_tag.unwrap_or(commit));
        }
        tips.into_iter().map(Revision::position).collect()
    }
}

impl<'a> Family<'a> {
    /// The best standing among the entry's homes. An unmerged revert is on a branch of its own, which
    /// may be one of them, and must not make the entry count as reverted.
    pub fn at_home(&self) -> Standing<'a> {
        let homes = self.sources.homes(self.entry.id());
        let standings = homes.iter().map(|home| self.at(home));
        standings
            .min_by_key(|it| it.state)
            .expect("an entry is at least at its own commit")
    }

    fn status(&self) -> Status {
        let home = self.at_home();
        match home.state {
            State::Reverted => Status::Reverted,
            State::PartlyReverted => Status::PartlyReverted,
            _ if home.is_relanded() => Status::ReLanded,
            _ => Status::Landed,
        }
    }
}

impl EntryRef<'_> {
    /// It may read files. `known_status` never does.
    pub fn status(self) -> Status {
        let sources = Sources::of(self);
        *sources.known.statuses.get_or(self.id(), || {
            let homes = sources.homes(self.id());
            match homes
                .iter()
                .any(|home| sources.is_plainly_in(self.id(), home))
            {
                true => Status::Landed,
                false => Family::of(self).status(),
            }
        })
    }

    /// `None` until `status` has been asked.
    pub fn known_status(self) -> Option<Status> {
        Sources::of(self).known.statuses.get(self.id()).copied()
    }
}

impl History {
    /// The entries that both revisions descend from, and that stand in `end` but are reverted in `start`.
    pub fn regained<'a>(&'a self, start: &Revision<'_>, end: &Revision<'_>) -> Vec<EntryRef<'a>> {
        let sources = Sources::new(self.tables());
        let facts = sources.facts;
        // Only a revert on the start's own line can make the two differ. One that both have from their
        // shared line acts on both alike.
        let is_starts_own = |&id: &EntryId| {
            let commit = facts.commit(id);
            start.descends_from(facts, commit)
                && !(end.descends_from(facts, commit)
                    && start.descends_from(facts, facts.graph.landing(end.tip, commit)))
        };
        let reverts = sources.relations.may_revert().map(|(id, _)| id);
        let reverts = reverts.filter(is_starts_own);
        let targets = reverts.flat_map(|id| sources.reverted_by(id));
        let targets = targets.map(|link| self.entry(link.to.entry));
        let is_regained = |entry: &EntryRef<'_>| {
            [start, end]
                .iter()
                .all(|it| it.descends_from(facts, facts.commit(entry.id())))
                && entry.state_at(start) == State::Reverted
                && entry.state_at(end).ships()
        };
        // A revert may hit a copy that was merged beside its original, and the original is the news.
        let as_first_made = |entry: EntryRef<'a>| {
            let mut regained = entry.originals();
            regained.retain(is_regained);
            regained.extend((regained.is_empty() && is_regained(&entry)).then_some(entry));
            regained
        };
        targets.flat_map(as_first_made).collect()
    }

    /// Reads what some entries changed side by side, before each of them is asked about.
    pub fn read_patches(&self, entries: &[EntryId]) {
        Sources::new(self.tables()).read_patches(entries);
    }
}
