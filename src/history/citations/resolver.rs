//! Decides what a message's reference points at in this repository.

use super::citation::{Citation, CitationTarget, Message};
use crate::commits::{Row, RowId};
use crate::history::entries::{Entries, EntryId};
use crate::history::graph::Graph;
use crate::history::identity::Identity;
use crate::message::{Bearing, Cited, Claim, Form, Place, advisory_named};
use crate::model::{Platform, RefKind, Source, Space};

/// Whether a number in `space` can be that of a PR on `platform`.
pub fn can_name_pull(space: Space, platform: Platform) -> bool {
    space == Space::Pull || (space == Space::Either && platform.shares_numbers())
}

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub graph: &'a Graph,
    pub entries: &'a Entries,
    pub identity: &'a Identity,
}

impl<'a> Resolver<'a> {
    /// Those of an entry's own message, then of the forge's, then of each commit that it merged.
    pub fn of_entry(self, id: EntryId) -> impl Iterator<Item = Citation> + 'a {
        let (graph, entry) = (self.graph, self.entries.get(id));
        let own = [Some(entry.row), self.entries.synced_row(entry)];
        let own = own.into_iter().flatten().map(|row| (entry.commit, row));
        let rows_of = move |&commit| graph.rows(commit).map(move |row| (commit, row));
        let merged = self.entries.merged(id).iter().flat_map(rows_of);
        let citing = merged.filter(|&(_, row)| !graph.commits().is_plain(row));
        own.chain(citing).flat_map(move |(commit, row)| {
            self.in_message(
                Message {
                    entry: id,
                    commit,
                    row,
                },
                |_| true,
            )
        })
    }

    /// The citations in these rows that are spelled as wanted. A row that no entry has gives none.
    pub fn in_rows(
        self,
        rows: impl Iterator<Item = RowId>,
        is_wanted: impl Fn(Cited<'_>) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = Citation> + 'a {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_unstable();
        rows.dedup();
        let message = move |row| {
            let entry = self.entries.owner_of_row(row)?;
            // A synced PR's row has no commit of its own.
            let commit = self.graph.commit_of(row);
            let commit = commit.unwrap_or_else(|| self.entries.get(entry).commit);
            Some(Message { entry, commit, row })
        };
        let messages = rows.into_iter().filter_map(message);
        messages.flat_map(move |message| self.in_message(message, is_wanted))
    }

    fn in_message(
        self,
        message: Message,
        is_wanted: impl Fn(Cited<'_>) -> bool + 'a,
    ) -> impl Iterator<Item = Citation> + 'a {
        let (id, row) = (message.entry, self.graph.row(message.row));
        let in_title = row.titles_an_issue_on(self.identity.home().host());
        let in_title = in_title.then(|| (Row::TITLE_NUMBER, row.reference(Row::TITLE_NUMBER)));
        let references = row.references().enumerate().chain(in_title);
        references.filter_map(move |(nth, (cited, claim, place))| {
            let (entry, platform) = (self.entries.get(id), self.platform(id));
            let cited = Some(cited.on(platform)).filter(|&it| is_wanted(it))?;
            let (claim, is_merged) = (claim.on(platform), message.commit != entry.commit);
            let source = match (is_merged, place) {
                // A PR that merged some branch into itself says nothing about that branch's issue.
                (true, Place::Branch) => return None,
                (true, _) => Source::Commit,
                (false, Place::Branch) => Source::Branch,
                (false, _) if message.row != entry.row => Source::Forge,
                (false, _) => Source::Message,
            };
            let is_abroad =
                self.identity.is_foreign(id) || (is_merged && self.identity.imports(id));
            let target = self.resolve(id, cited, claim, is_abroad)?;
            let bearing = match row.bearing(nth) {
                Bearing::Cause if claim == Claim::Fixes && self.is_issue(target) => Bearing::None,
                bearing => bearing,
            };
            Some(Citation {
                target,
                bearing,
                nth: nth as u16,
                message,
                claim,
                source,
            })
        })
    }

    /// `Fixes: #12` blames #12 only if that is a PR which landed.
    fn is_issue(&self, target: CitationTarget) -> bool {
        match target {
            CitationTarget::Own { number, space } => {
                space == Space::Issue || self.entries.numbered(number).next().is_none()
            }
            CitationTarget::OtherRepo { space, .. } => space != Space::Pull,
            _ => false,
        }
    }

    /// The forge that an entry's message was written on.
    pub fn platform(&self, id: EntryId) -> Platform {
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
                let is_ours = home.is_tracker_key(cited.name) && !is_abroad;
                return (is_ours || advisory_named(cited.name).is_some())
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
