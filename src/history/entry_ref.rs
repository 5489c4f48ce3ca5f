//! A handle for asking about one entry.

use std::cmp::Reverse;

use super::citations::Citation;
use super::commit_ref::CommitRef;
use super::entries::{Entry, EntryId, Kind};
use super::identity::Home;
use super::relations::LinkKind;
use super::tables::Tables;
use crate::commits::{Flag, PersonId, Row};
use crate::message::{Cited, FormatId};
use crate::model::{ObjectId, Platform, RefKind, Time};

/// Names an entry across reloads, where an `EntryId` holds for one `History`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryKey {
    pub commit: ObjectId,
    /// Its place among the PRs of a batch commit.
    pub place: u16,
}

#[derive(Clone, Copy)]
pub struct EntryRef<'a> {
    pub(super) tables: &'a Tables,
    id: EntryId,
}

impl PartialEq for EntryRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> EntryRef<'a> {
    #[inline]
    pub fn new(tables: &'a Tables, id: EntryId) -> Self {
        Self { tables, id }
    }

    pub fn tables(self) -> &'a Tables {
        self.tables
    }

    /// Another entry of the same history.
    pub fn other(self, id: EntryId) -> Self {
        Self { id, ..self }
    }

    #[inline]
    pub(super) fn stored(self) -> &'a Entry {
        self.tables.facts.entries.get(self.id)
    }

    pub fn id(self) -> EntryId {
        self.id
    }

    pub fn key(self) -> EntryKey {
        EntryKey {
            commit: self.commit().id(),
            place: self.stored().place,
        }
    }

    pub fn home(self) -> &'a Home {
        self.tables.facts.identity.home()
    }

    pub fn kind(self) -> Kind {
        self.stored().kind
    }

    pub fn number(self) -> Option<u32> {
        self.stored().number()
    }

    /// The format of its commit's message.
    pub fn format(self) -> FormatId {
        self.row().format_on(self.home().host())
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.stored().flags.has(flag)
    }

    /// The forge that its message was written on.
    pub fn platform(self) -> Platform {
        self.tables.facts.platform(self.id)
    }

    pub fn time(self) -> Time {
        self.row().time()
    }

    /// Empty when neither it nor its commits have one.
    pub fn title(self) -> &'a str {
        self.title_row().title()
    }

    pub fn author(self) -> &'a str {
        self.tables.facts.identity.name(self.author_id())
    }

    #[inline]
    pub fn author_id(self) -> PersonId {
        self.tables.authors.of(self.id)
    }

    /// The author as git alone tells, where the forge's login has taken their place.
    #[inline]
    pub fn replaced_author_id(self) -> Option<PersonId> {
        self.tables.authors.replaced(self.id)
    }

    /// Whether it is another repository's PR.
    #[inline]
    pub fn is_foreign(self) -> bool {
        self.tables.facts.identity.is_foreign(self.id)
    }

    /// Whether it is in the history of the viewed branch.
    pub fn is_viewed(self) -> bool {
        self.tables.facts.entries.is_viewed(self.id)
    }

    /// The entry on the first-parent line that brought it in.
    pub fn nested_in(self) -> Option<Self> {
        Some(self.other(self.stored().nested_in()?))
    }

    /// Its own parsed message.
    #[inline]
    pub fn row(self) -> Row<'a> {
        self.tables.facts.row(self.id)
    }

    /// The message that gives it its title.
    #[inline]
    pub fn title_row(self) -> Row<'a> {
        self.tables.facts.title_row(self.id)
    }

    /// The message that gives it its number and address.
    pub fn number_row(self) -> Row<'a> {
        self.tables.facts.graph.row(self.stored().number_row)
    }

    pub fn commit(self) -> CommitRef<'a> {
        CommitRef::new(&self.tables.facts, self.stored().commit)
    }

    /// The commit whose first parent it changed: its own, or the oldest of a rebased PR.
    pub fn first_commit(self) -> CommitRef<'a> {
        let oldest = self.is_rebased().then(|| self.merged().next());
        oldest.flatten().unwrap_or(self.commit())
    }

    /// Whether it landed as several commits and no merge. Its own commit is the last of them.
    pub fn is_rebased(self) -> bool {
        self.tables.facts.is_rebased(self.id)
    }

    /// The commits that it landed itself, oldest first, without those of its nested entries.
    pub fn merged(self) -> impl DoubleEndedIterator<Item = CommitRef<'a>> {
        let facts = &self.tables.facts;
        let merged = facts.entries.merged(self.id).iter();
        merged.map(|&commit| CommitRef::new(facts, commit))
    }

    /// Every commit that came in with it, newest first.
    pub fn brought_in(self) -> impl ExactSizeIterator<Item = CommitRef<'a>> {
        let commits = self.stored().brought_in().rev();
        commits.map(|commit| CommitRef::new(&self.tables.facts, commit))
    }

    pub fn citations(self) -> &'a [Citation] {
        self.tables.facts.citations().of(self.id)
    }

    /// One of its citations, as the message spells it.
    pub fn spelling(self, citation: &Citation) -> Cited<'a> {
        let row = self.tables.facts.graph.row(citation.row());
        row.reference(citation.nth()).0.on(self.platform())
    }

    /// The message that holds one of its citations.
    pub fn message_of(self, citation: &Citation) -> EntryKey {
        let is_own = citation.row() == self.stored().row;
        EntryKey {
            commit: self.tables.facts.graph.id(citation.commit()),
            place: if is_own { self.stored().place } else { 0 },
        }
    }

    /// The entries whose messages say that they revert it. The `stated_` methods read no files, so the
    /// search can use them. Whether a change stands anywhere is for `story/` to say.
    pub fn stated_reverts(self) -> impl Iterator<Item = Self> {
        let links = self.tables.relations.reverts().to(self.id).iter();
        let links = links.filter(move |it| it.kind == LinkKind::Revert && it.from.entry != self.id);
        links.map(move |link| self.other(link.from.entry))
    }

    /// A picked merge inside a backport PR that names the same original is not a second backport.
    pub fn stated_copies(self) -> impl Iterator<Item = Self> {
        let links = self
            .tables
            .relations
            .backports()
            .to(&self.tables.facts, self.id);
        let mut copies: Vec<_> = links
            .iter()
            .map(|link| self.other(link.from.entry))
            .collect();
        copies.dedup();
        let names_it = move |outer: Self| outer.stated_originals().contains(&self);
        copies
            .into_iter()
            .filter(move |copy| !copy.nested_in().is_some_and(names_it))
    }

    pub fn stated_originals(self) -> Vec<Self> {
        let links = self
            .tables
            .relations
            .backports()
            .from(&self.tables.facts, self.id);
        let mut originals: Vec<_> = links.iter().map(|link| self.other(link.to.entry)).collect();
        originals.dedup();
        originals
    }

    /// The entries that cite it. A claim to revert or backport it is only a mention until it has
    /// been weighed against the graph.
    pub fn cited_by(self) -> Vec<(Self, RefKind)> {
        let citations = self.tables.facts.citations_of_entry(self.id);
        let others = citations.filter(|citation| citation.entry() != self.id);
        let others = others.filter(|citation| !self.other(citation.entry()).is_deployment());
        let claim = |citation: Citation| match citation.claim().kind() {
            RefKind::Reverts | RefKind::Backports => {
                (self.other(citation.entry()), RefKind::Mentions)
            }
            kind => (self.other(citation.entry()), kind),
        };
        others.map(claim).collect()
    }

    /// Whether it is on a branch such as gh-pages, where each commit names what it was built from.
    /// Most such branches grew from a root of their own.
    fn is_deployment(self) -> bool {
        let (graph, commit) = (&self.tables.facts.graph, self.stored().commit);
        let says_so = || {
            self.kind() == Kind::Direct && self.title_row().folded_title().starts_with(b"deploy")
        };
        !self.is_viewed() && (!graph.descends_from_viewed_line(commit) || says_so())
    }

    /// Sorts entries oldest first.
    pub fn time_order(self) -> impl Ord + use<> {
        (self.stored().seconds, Reverse(self.id))
    }
}
