//! Decides what a message's reference points at in this repository.

use std::ops::Range;

use super::citation::{Citation, CitationTarget, Spot};
use crate::commits::{Row, RowId};
use crate::history::entries::{Entries, EntryId};
use crate::history::graph::{Graph, Position};
use crate::history::identity::Identity;
use crate::message::{Cited, Claim, Form, Place};
use crate::model::{Platform, RefKind, Source, Space};
use crate::storage::Lists;

/// Whether a number in `space` can be that of a PR on `platform`.
pub fn can_name_pull(space: Space, platform: Platform) -> bool {
    space == Space::Pull || (space == Space::Either && platform.shares_numbers())
}

pub struct Resolver<'a> {
    pub graph: &'a Graph,
    pub entries: &'a Entries,
    pub identity: &'a Identity,
}

impl Resolver<'_> {
    /// The citations of each entry in a range.
    pub fn lists(&self, ids: Range<usize>) -> Lists<Citation> {
        let mut lists = Lists::with_capacity(self.entries.len(), self.graph.len());
        for id in ids.map(EntryId::at) {
            lists.push_with(|found| {
                let entry = self.entries.get(id);
                self.collect(id, entry.commit, entry.row, found);
                if let Some(row) = self.entries.synced_row(entry) {
                    self.collect(id, entry.commit, row, found);
                }
                for &commit in self.entries.merged(id) {
                    for row in self
                        .graph
                        .rows(commit)
                        .filter(|&row| !self.graph.commits().is_plain(row))
                    {
                        self.collect(id, commit, row, found);
                    }
                }
            });
        }
        lists
    }

    /// Adds the citations of one message, which is the entry's own, the forge's or a merged commit's.
    #[inline]
    fn collect(&self, id: EntryId, commit: Position, row: RowId, found: &mut Vec<Citation>) {
        let message = self.graph.row(row);
        let in_title = message.titles_an_issue_on(self.identity.home().host());
        let in_title = in_title.then(|| (Row::TITLE_NUMBER, message.reference(Row::TITLE_NUMBER)));
        for (nth, (cited, claim, place)) in message.references().enumerate().chain(in_title) {
            let (cited, claim) = (cited.on(self.platform(id)), claim.on(self.platform(id)));
            let is_merged = commit != self.entries.get(id).commit;
            let source = match (is_merged, place) {
                // A PR that merged some branch into itself says nothing about that branch's issue.
                (true, Place::Branch) => continue,
                (true, _) => Source::Commit,
                (false, Place::Branch) => Source::Branch,
                (false, _) if row != self.entries.get(id).row => Source::Forge,
                (false, _) => Source::Message,
            };
            let is_abroad =
                self.identity.is_foreign(id) || (is_merged && self.identity.imports(id));
            if let Some(target) = self.resolve(id, cited, claim, is_abroad) {
                let spot = Spot { commit, row, nth };
                found.push(Citation::new(id, spot, claim, source, target));
            }
        }
    }

    fn platform(&self, id: EntryId) -> Platform {
        let named = self.entries.get(id).format.platform();
        named.unwrap_or_else(|| self.identity.home().platform())
    }

    /// `None` when it is no reference here. A message `is_abroad` when it was written in another repository.
    fn resolve(
        &self,
        id: EntryId,
        cited: Cited<'_>,
        claim: Claim,
        is_abroad: bool,
    ) -> Option<CitationTarget> {
        let (entry, home) = (self.entries.get(id), self.identity.home());
        let platform = self.platform(id);
        let space = match cited.form {
            Form::Key => {
                return (home.is_tracker_key(cited.name) && !is_abroad)
                    .then_some(CitationTarget::Key);
            }
            Form::Commit => return self.resolve_hash(id, cited, claim),
            Form::Bang if !platform.reads_bang() && !home.site_platform().reads_bang() => {
                return None;
            }
            Form::Bang | Form::Pull => Space::Pull,
            Form::Hash if platform.shares_numbers() => Space::Either,
            Form::Hash | Form::Issue => Space::Issue,
        };
        let (number, is_bare) = (cited.number, cited.name.is_empty());
        if home.is_elsewhere(cited) {
            return Some(CitationTarget::OtherRepo { number, space });
        }
        let is_own = home.is_own(cited.name) && !(is_abroad && is_bare);
        let names_entrys_repo = is_bare || is_own != self.identity.is_foreign(id);
        if entry.number() == Some(number) && can_name_pull(space, platform) && names_entrys_repo {
            return None;
        }
        Some(if is_own {
            CitationTarget::Own { number, space }
        } else {
            CitationTarget::OtherRepo { number, space }
        })
    }

    fn resolve_hash(&self, id: EntryId, cited: Cited<'_>, claim: Claim) -> Option<CitationTarget> {
        let acts_on_it = matches!(claim.kind(), RefKind::Reverts | RefKind::Backports);
        let repo = cited.commit_repo();
        if self.identity.home().is_another(&repo) {
            // Packages are pinned in the same way: `reel@1f0c9ab`, `example.org/reel@1f0c9ab`.
            let has_owner = repo
                .split_once('/')
                .is_some_and(|(owner, _)| !owner.contains('.'));
            return (has_owner || acts_on_it).then_some(CitationTarget::OtherCommit);
        }
        let owner = |commit| self.entries.owner(commit);
        let mut found = self
            .graph
            .starting_with(cited.name)
            .filter(|&commit| owner(commit).is_some());
        match (found.next(), found.next()) {
            (Some(commit), None) => {
                (owner(commit) != Some(id)).then_some(CitationTarget::Commit(commit))
            }
            // Any other hex string is as likely a checksum or another project's commit.
            _ => acts_on_it.then_some(CitationTarget::AbsentCommit),
        }
    }
}
