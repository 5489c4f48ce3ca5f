//! A handle for asking about one entry.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::citations::Citation;
use super::commit_ref::CommitRef;
use super::contents::{Comparer, News};
use super::entries::{Entry, EntryId, Kind};
use super::identity::Home;
use super::relations::{Evidence, Link};
use super::tables::Tables;
use crate::commits::{Flag, PersonId, Row};
use crate::message::{Cited, FormatId};
use crate::model::{ObjectId, Platform, RefKind, Status, Time};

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
    depth: Depth,
}

/// What the answers about an entry rest on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Messages and ancestry. These answers are quick enough for every row and keypress.
    Messages,
    Contents,
}

impl PartialEq for EntryRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> EntryRef<'a> {
    #[inline]
    pub(super) fn new(tables: &'a Tables, id: EntryId) -> Self {
        let depth = Depth::Messages;
        Self { tables, id, depth }
    }

    /// From here on, answers about it and the entries that it leads to also rest on files and patches.
    /// The first of them can take a second.
    pub fn with_contents(self) -> Self {
        let depth = Depth::Contents;
        Self { depth, ..self }
    }

    /// For the questions that take patches.
    fn patch_comparer(self) -> Option<Comparer<'a>> {
        self.comparer().filter(|comparer| comparer.has_files())
    }

    /// Whether `with_contents` could still change its answers.
    pub fn awaits_contents(self) -> bool {
        self.depth == Depth::Messages && self.tables.comparer().is_some()
    }

    pub(super) fn comparer(self) -> Option<Comparer<'a>> {
        self.tables
            .comparer()
            .filter(|_| self.depth == Depth::Contents)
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

    pub fn status(self) -> Status {
        match self.patch_comparer() {
            Some(comparer) => comparer.status(self.id),
            None => self.tables.relations.status(self.id),
        }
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

    /// The news fragments that it adds. Without contents, there are none.
    pub fn news(self) -> Vec<News> {
        self.comparer().map_or_else(Vec::new, |it| it.news(self.id))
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

    /// The links to what it reverts, in whole or in part.
    pub fn reverts(self) -> Cow<'a, [Link]> {
        match self.patch_comparer() {
            Some(comparer) => comparer.reverts(self.id).into(),
            None => self.tables.relations.reverts().from(self.id).into(),
        }
    }

    /// The links from what reverts it, on any branch.
    pub fn reverted_by(self) -> Cow<'a, [Link]> {
        match self.patch_comparer() {
            Some(comparer) => comparer.reverted_by(self.id).to_vec().into(),
            None => self.tables.relations.reverts().to(self.id).into(),
        }
    }

    fn links_to_originals(self) -> impl Iterator<Item = Link> {
        let Tables {
            facts, relations, ..
        } = self.tables;
        let links = match self.patch_comparer() {
            Some(comparer) => comparer.originals(self.id),
            None => relations.backports().from(facts, self.id),
        };
        (0..links.len()).map(move |at| links[at])
    }

    fn links_from_copies(self) -> Vec<Link> {
        let Tables {
            facts, relations, ..
        } = self.tables;
        match self.patch_comparer() {
            Some(comparer) => comparer.copies(self.id).to_vec(),
            None => relations.backports().to(facts, self.id),
        }
    }

    pub(super) fn copies_on_topics(self) -> Vec<Self> {
        let copies = self
            .patch_comparer()
            .into_iter()
            .flat_map(|it| it.copies_on_topics(self.id));
        copies.map(|id| self.other(id)).collect()
    }

    /// The links to what it reverts or is a backport of.
    pub fn acts_on(self) -> impl Iterator<Item = Link> {
        self.reverts()
            .into_owned()
            .into_iter()
            .chain(self.links_to_originals())
    }

    /// The entries that it is a backport of.
    pub fn originals(self) -> impl Iterator<Item = Self> {
        self.links_to_originals()
            .map(move |link| self.other(link.to))
    }

    /// A picked merge inside a backport PR that names the same original is not a second backport.
    pub(super) fn backport_links(self) -> impl Iterator<Item = Link> {
        self.links_from_copies().into_iter().filter(move |link| {
            let outer = self.other(link.from).nested_in();
            !outer.is_some_and(|outer| outer.originals().any(|original| original == self))
        })
    }

    /// Each copy on another branch or tag, oldest first.
    pub fn backports(self) -> Vec<Self> {
        let copies = self.backport_links().map(|link| self.other(link.from));
        let mut copies: Vec<_> = copies.collect();
        copies.sort_by_key(|copy| copy.time_order());
        copies
    }

    /// The strongest link from each entry that refers to it, oldest first.
    pub fn backlinks(self) -> Vec<Link> {
        let citations = self.tables.facts.citations_of_entry(self.id);
        let cited = citations
            .filter(|citation| citation.entry() != self.id)
            .filter(|citation| !self.other(citation.entry()).is_deployment())
            .map(|citation| {
                // Claims of these two kinds were weighed against the graph. Those that held are added below.
                let kind = match citation.claim().kind() {
                    RefKind::Reverts | RefKind::Backports => RefKind::Mentions,
                    kind => kind,
                };
                Link::new(citation.entry(), kind, self.id, Evidence::Stated)
            });
        let reverts = self.reverted_by();
        let weighed = reverts.iter().copied().chain(self.links_from_copies());
        let mut links: Vec<_> = cited.chain(weighed).collect();
        links.sort_unstable();
        links.dedup_by_key(|link| link.from);
        links.sort_by_key(|link| self.other(link.from).time_order());
        links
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
