//! The stage that resolves every reference of every entry against this repository.

use std::ops::Range;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::entries::{Entries, EntryId};
use super::graph::{Graph, Position};
use super::identity::Identity;
use crate::commits::{Row, RowId};
use crate::message::{Cited, Claim, Form, Place};
use crate::model::{Platform, RefKind, Source, Space};
use crate::storage::{Column, FileReader, FileWriter, Lists, Miss};

/// What a citation points at. The names of repositories and keys stay with the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CitationTarget {
    Own {
        number: u32,
        space: Space,
    },
    OtherRepo {
        number: u32,
        space: Space,
    },
    Key,
    Commit(Position),
    /// A commit that this repository doesn't have.
    AbsentCommit,
    /// A commit that the text places in another repository.
    OtherCommit,
}

/// Which `CitationTarget` a stored citation has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
enum Variant {
    Own,
    OtherRepo,
    Key,
    Commit,
    AbsentCommit,
    OtherCommit,
}

/// One reference in one of an entry's messages.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Citation {
    entry: EntryId,
    /// The message that holds it: its commit, its row, and the place among that row's references.
    commit: Position,
    row: RowId,
    nth: u16,
    claim: Claim,
    source: Source,
    /// The target's number, or its position in the graph.
    value: u32,
    variant: Variant,
    space: Space,
    padding: [u8; 2],
}

impl Citation {
    pub fn entry(&self) -> EntryId {
        self.entry
    }

    pub fn claim(&self) -> Claim {
        self.claim
    }

    pub fn source(&self) -> Source {
        self.source
    }

    #[inline]
    pub fn target(&self) -> CitationTarget {
        let (number, space) = (self.value, self.space);
        match self.variant {
            Variant::Own => CitationTarget::Own { number, space },
            Variant::OtherRepo => CitationTarget::OtherRepo { number, space },
            Variant::Key => CitationTarget::Key,
            Variant::Commit => CitationTarget::Commit(Position::at(self.value as usize)),
            Variant::AbsentCommit => CitationTarget::AbsentCommit,
            Variant::OtherCommit => CitationTarget::OtherCommit,
        }
    }

    /// Its place among the references of its message.
    pub fn nth(&self) -> usize {
        self.nth.into()
    }

    pub(super) fn commit(&self) -> Position {
        self.commit
    }

    pub(super) fn row(&self) -> RowId {
        self.row
    }
}

/// A line of an index into the citations.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Keyed {
    key: u32,
    citation: u32,
}

pub struct Citations {
    /// A list for each entry.
    by_entry: Lists<Citation>,
    /// Those of this repository's numbers, by number.
    by_number: Column<Keyed>,
    /// Those of commits, by the entry that landed the commit.
    by_commits_entry: Column<Keyed>,
}

impl Citations {
    pub fn derive(graph: &Graph, entries: &Entries, identity: &Identity) -> Self {
        let resolver = Resolver {
            graph,
            entries,
            identity,
        };
        let (half, count) = (entries.len() / 2, entries.len());
        let (mut by_entry, second_half) =
            rayon::join(|| resolver.lists(0..half), || resolver.lists(half..count));
        by_entry.append(&second_half);
        let number = |target| match target {
            CitationTarget::Own { number, .. } => Some(number),
            _ => None,
        };
        let commits_entry = |target| match target {
            CitationTarget::Commit(commit) => Some(entries.owner(commit)?.index() as u32),
            _ => None,
        };
        let (by_number, by_commits_entry) = rayon::join(
            || index(&by_entry, number),
            || index(&by_entry, commits_entry),
        );
        Self {
            by_entry,
            by_number,
            by_commits_entry,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.by_entry.write(file, "citations");
        file.column("citations by number", &self.by_number);
        file.column("citations by commit", &self.by_commits_entry);
    }

    pub fn read(file: &mut FileReader, graph: &Graph, entries: &Entries) -> Result<Self, Miss> {
        let (entries, commits, rows) = (entries.len(), graph.len(), graph.commits().row_count());
        let is_sound = move |citation: &Citation| {
            citation.entry.index() < entries
                && citation.commit.index() < commits
                && citation.row.index() < rows
                && (citation.variant != Variant::Commit || (citation.value as usize) < commits)
        };
        let by_entry = Lists::read(file, "citations")?.requiring(is_sound);
        let count = by_entry.items().len();
        let names_citation = move |keyed: &Keyed| (keyed.citation as usize) < count;
        Ok(Self {
            by_entry,
            by_number: file
                .column("citations by number")?
                .requiring(names_citation),
            by_commits_entry: file
                .column("citations by commit")?
                .requiring(names_citation),
        })
    }

    /// Sorted by entry.
    pub fn all(&self) -> &[Citation] {
        self.by_entry.items().all()
    }

    #[inline]
    pub fn of(&self, id: EntryId) -> &[Citation] {
        self.by_entry.get(id.index())
    }

    /// The citations of this repository's numbers in a range.
    pub fn of_numbers(&self, numbers: Range<u64>) -> impl Iterator<Item = &Citation> {
        self.keyed(&self.by_number, numbers)
    }

    /// The citations of any commit that an entry is, or landed.
    pub fn of_commits_in(&self, id: EntryId) -> impl Iterator<Item = &Citation> {
        let key = id.index() as u64;
        self.keyed(&self.by_commits_entry, key..key + 1)
    }

    fn keyed<'a>(
        &'a self,
        index: &'a Column<Keyed>,
        keys: Range<u64>,
    ) -> impl Iterator<Item = &'a Citation> {
        let run = index.run(keys, |keyed| keyed.key.into()).iter();
        run.map(|keyed| self.by_entry.items().get(keyed.citation as usize))
    }
}

fn index(
    citations: &Lists<Citation>,
    key: impl Fn(CitationTarget) -> Option<u32>,
) -> Column<Keyed> {
    let keyed = (0..)
        .zip(citations.items().all())
        .filter_map(|(at, citation)| {
            Some(Keyed {
                key: key(citation.target())?,
                citation: at,
            })
        });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_unstable_by_key(|keyed| u64::from(keyed.key) << 32 | u64::from(keyed.citation));
    keyed.into()
}

/// Whether a number in `space` can be that of a PR on `platform`.
pub fn can_name_pull(space: Space, platform: Platform) -> bool {
    space == Space::Pull || (space == Space::Either && platform.shares_numbers())
}

struct Resolver<'a> {
    graph: &'a Graph,
    entries: &'a Entries,
    identity: &'a Identity,
}

impl Resolver<'_> {
    /// The citations of each entry in a range.
    fn lists(&self, ids: Range<usize>) -> Lists<Citation> {
        let mut lists = Lists::with_capacity(self.entries.len(), self.graph.len());
        for id in ids.map(EntryId::at) {
            lists.push_with(|found| {
                let entry = self.entries.get(id);
                self.collect(id, entry.commit, entry.row, found);
                if let Some(row) = self.entries.synced_row(entry) {
                    self.collect(id, entry.commit, row, found);
                }
                for &commit in self.entries.merged(id) {
                    for row in self.graph.rows(commit) {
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
            let (variant, value, space) = match self.resolve(id, cited, claim, is_abroad) {
                Some(CitationTarget::Own { number, space }) => (Variant::Own, number, space),
                Some(CitationTarget::OtherRepo { number, space }) => {
                    (Variant::OtherRepo, number, space)
                }
                Some(CitationTarget::Key) => (Variant::Key, 0, Space::Either),
                Some(CitationTarget::Commit(at)) => {
                    (Variant::Commit, at.index() as u32, Space::Either)
                }
                Some(CitationTarget::AbsentCommit) => (Variant::AbsentCommit, 0, Space::Either),
                Some(CitationTarget::OtherCommit) => (Variant::OtherCommit, 0, Space::Either),
                None => continue,
            };
            found.push(Citation {
                entry: id,
                commit,
                row,
                nth: nth as u16,
                claim,
                source,
                value,
                variant,
                space,
                padding: Default::default(),
            });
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
