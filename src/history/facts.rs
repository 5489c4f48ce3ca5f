//! The stages before entries are related to each other, and the questions that take several of them.

use std::cmp::Reverse;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::citations::{Citation, CitationTarget, Citations, Resolved, Resolver, can_name_pull};
use super::dropped::Dropped;
use super::entries::{Entries, EntryId};
use super::graph::{Graph, Position};
use super::identity::Identity;
use super::releases::{Branches, Tag, Tags};
use crate::commits::Row;
use crate::model::{Platform, Space};

/// Besides its copy on each line, this many commits may have one change's title or patch.
const SPARE_COPIES: usize = 64;

pub struct Facts {
    pub graph: Graph,
    pub tags: Tags,
    pub branches: Branches,
    pub entries: Entries,
    pub identity: Identity,
    resolved: Resolved,
    dropped: OnceLock<Dropped>,
    most_copies: OnceLock<usize>,
}

impl Facts {
    pub fn new(
        graph: Graph,
        tags: Tags,
        branches: Branches,
        entries: Entries,
        identity: Identity,
    ) -> Self {
        Self {
            resolved: Resolved::new(&entries),
            dropped: OnceLock::new(),
            most_copies: OnceLock::new(),
            graph,
            tags,
            branches,
            entries,
            identity,
        }
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver {
            graph: &self.graph,
            entries: &self.entries,
            identity: &self.identity,
        }
    }

    pub fn citations(&self) -> Citations<'_> {
        Citations::new(self.resolver(), &self.resolved)
    }

    /// The forward merge that brought an entry towards `tip`, if that merge changed no file.
    pub fn empty_merge_of(&self, id: EntryId, tip: Position) -> Option<Position> {
        let find = || Dropped::find(&self.graph, &self.entries);
        let dropped = self.dropped.get_or_init(find);
        dropped.on_way_to(&self.graph, self.commit(id), tip)
    }

    /// More commits than this with one title or one patch were made by a script, and tell nothing.
    pub fn most_copies(&self) -> usize {
        *self.most_copies.get_or_init(|| {
            let lines: FxHashSet<_> = self.tags.main().releases().map(Tag::line).collect();
            SPARE_COPIES + self.branches.all_tips().len() + lines.len()
        })
    }

    #[inline]
    pub fn commit(&self, id: EntryId) -> Position {
        self.entries.get(id).commit
    }

    #[inline]
    pub fn row(&self, id: EntryId) -> Row<'_> {
        self.graph.row(self.entries.get(id).row)
    }

    #[inline]
    pub fn title_row(&self, id: EntryId) -> Row<'_> {
        self.graph.row(self.entries.get(id).title_row)
    }

    /// Whether it landed as several commits and no merge. Its own commit is then only the last part.
    pub fn is_rebased(&self, id: EntryId) -> bool {
        !self.graph.is_merge(self.commit(id)) && !self.entries.merged(id).is_empty()
    }

    /// Whether it brought in other entries, as a rollup and a forward merge do.
    pub fn has_nested(&self, id: EntryId) -> bool {
        self.entries.get(id).brought_in().len() > self.entries.merged(id).len()
    }

    /// In the main series, whatever files the commit touched.
    pub fn first_tag(&self, commit: Position) -> Option<Tag<'_>> {
        self.tags.main().first_tag(&self.graph, commit)
    }

    pub fn first_release(&self, commit: Position) -> Option<Tag<'_>> {
        self.tags.main().first_release(&self.graph, commit)
    }

    pub fn platform(&self, id: EntryId) -> Platform {
        self.resolver().platform(id)
    }

    /// Whether `earlier` is `later` or in its history.
    pub fn precedes(&self, earlier: EntryId, later: EntryId) -> bool {
        self.graph
            .contains(self.commit(later), self.commit(earlier))
    }

    /// The entries of a commit, or else the one that landed it.
    pub fn entries_for(&self, commit: Position) -> impl Iterator<Item = EntryId> {
        let rows = self.graph.rows(commit);
        rows.filter_map(|row| self.entries.owner_of_row(row))
    }

    pub fn cited_entry(&self, citation: &Citation) -> Option<EntryId> {
        match citation.target() {
            CitationTarget::Own { number, space } => self.pull_numbered(number, space),
            CitationTarget::Commit(commit) => self.entries.owner(commit),
            CitationTarget::OtherRepo { .. }
            | CitationTarget::Key
            | CitationTarget::AbsentCommit
            | CitationTarget::OtherCommit => None,
        }
    }

    /// The citations that lead to an entry, by its number or by one of its commits.
    pub fn citations_of_entry(&self, id: EntryId) -> impl Iterator<Item = Citation> {
        let number = self.entries.get(id).number().map(u64::from);
        let by_number = self
            .citations()
            .of_numbers(number.map_or(0..0, |number| number..number + 1));
        let all = by_number.chain(self.citations().of_commits_in(id));
        all.filter(move |citation| self.cited_entry(citation) == Some(id))
    }

    /// This repository's PR with a number. Of several, it is the one that the others were copied from.
    pub fn pull_numbered(&self, number: u32, space: Space) -> Option<EntryId> {
        let is_meant = |&id: &EntryId| {
            !self.identity.is_foreign(id) && can_name_pull(space, self.platform(id))
        };
        self.original_among(self.entries.numbered(number).filter(is_meant))
    }

    /// Of entries with one number: the synced PR, that of the forge in use, a real merge, and the
    /// earliest.
    pub fn original_among(&self, same_number: impl Iterator<Item = EntryId>) -> Option<EntryId> {
        same_number.min_by_key(|&id| {
            let entry = self.entries.get(id);
            (
                self.entries.synced_row(entry).is_none(),
                entry.format.platform() != Some(self.identity.home().platform()),
                !self.graph.is_merge(entry.commit),
                entry.seconds,
                !self.entries.is_viewed(id),
                Reverse(id),
            )
        })
    }
}
