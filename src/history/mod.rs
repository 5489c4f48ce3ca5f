//! The in-memory cache that every command and pane reads: entries, references, chains and releases.
//!
//! It is derived from the store and today's refs, and never changes afterwards.

mod addresses;
mod backports;
mod citations;
mod entries;
mod foreign;
mod graph;
mod home;
mod links;
mod packing;
mod references;
mod releases;
mod reverts;
mod saved;
mod story;
mod version;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use citations::{Aim, Citation};
pub use entries::{Entry, EntryId, Kind};
pub use references::{Outgoing, Target};
pub use releases::TagId;
pub use story::{Event, Finding};

use crate::commits::{Column, NodeId, Record, Row, Store, Table};
use crate::config::Project;
use crate::history::graph::Graph;
use crate::model::{ObjectId, Status, Tip, TipKind};
use crate::text;
use entries::Entries;
use home::Home;
use links::Links;
use releases::Releases;

/// The part of history that is listed.
#[derive(Clone, Debug)]
pub struct Scope {
    pub name: String,
    pub head: ObjectId,
    /// The `A` of `A..B`.
    pub excluded: Option<ObjectId>,
    /// A commit to index even if no branch or tag has it.
    pub extra: Option<ObjectId>,
    pub all: bool,
    /// The user named a revision, and wants nothing from outside it.
    pub chosen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completeness {
    Loading,
    Shallow,
    Whole,
}

/// Names an entry across indexes, where an `EntryId` holds for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryKey {
    commit: ObjectId,
    place: u16,
}

/// What the index needs besides the store.
pub struct Surroundings<'a> {
    pub scope: Scope,
    pub tips: &'a [Tip],
    pub project: Project,
    /// The name to show for each of the store's people.
    pub names: Arc<[String]>,
    pub completeness: Completeness,
}

pub struct Index {
    pub store: Store,
    pub scope: Scope,
    pub completeness: Completeness,
    pub home: Home,
    graph: Graph,
    entries: Entries,
    listed: Vec<EntryId>,
    names: Arc<[String]>,
    folded_names: OnceLock<Vec<String>>,
    citations: Table<Citation>,
    links: Links,
    statuses: Table<Status>,
    /// It holds commits that no branch or tag reaches.
    has_strays: bool,
    pub releases: Releases,
}

impl Index {
    pub fn build(store: Store, surroundings: Surroundings<'_>) -> Self {
        let Surroundings {
            scope,
            tips,
            project,
            names,
            completeness,
        } = surroundings;
        let node = |id: ObjectId| store.ids.find(&id);
        let mut graph = Graph::new(&store, node(scope.head), trunks_first(&store, tips));
        let has_strays = graph.extend(
            &store,
            [scope.excluded, scope.extra]
                .into_iter()
                .flatten()
                .filter_map(node),
        );
        let releases = Releases::new(&store, &graph, tips, &project, None);
        let mut entries = Entries::new(&store, &graph);
        let pace = foreign::Pace::new(&entries);
        let home = Home::learn(&store, &entries, &pace, project);
        entries.replace_organisations(&store, &home);
        foreign::mark(&store, &graph, &home, &pace, completeness, &mut entries);
        let mut index = Self {
            listed: entries.listed(&store, &graph, &scope),
            citations: citations::collect(&store, &entries, &home),
            links: Links::default(),
            statuses: Table(Column::default()),
            has_strays,
            folded_names: OnceLock::new(),
            store,
            scope,
            completeness,
            home,
            graph,
            entries,
            names,
            releases,
        };
        index.links = Links::new(&index);
        index.statuses = reverts::statuses(&index).into_iter().collect();
        index
    }

    /// The entries in scope, in list order.
    pub fn listed(&self) -> &[EntryId] {
        &self.listed
    }

    /// Every entry: those of the viewed branch, then those of other branches and tags.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = EntryId> + ExactSizeIterator + use<> {
        self.entries.ids()
    }

    #[inline]
    pub fn entry(&self, id: EntryId) -> Entry {
        self.entries.get(id)
    }

    #[inline]
    pub fn row(&self, id: EntryId) -> Row<'_> {
        self.store.row(self.entries.get(id).row)
    }

    /// The row that gives an entry its title: its own, or its second parent's.
    #[inline]
    pub fn title_row(&self, id: EntryId) -> Row<'_> {
        self.store.row(self.entries.get(id).title_row)
    }

    pub fn title(&self, id: EntryId) -> &str {
        Some(self.title_row(id).title())
            .filter(|title| !title.is_empty())
            .unwrap_or("(no title)")
    }

    pub fn author(&self, id: EntryId) -> &str {
        &self.names[self.entries.get(id).author.index()]
    }

    /// Indexed by `PersonId`.
    pub fn folded_names(&self) -> &[String] {
        self.folded_names
            .get_or_init(|| self.names.iter().map(|name| text::fold(name)).collect())
    }

    pub fn git_author(&self, node: NodeId) -> &str {
        self.store
            .first_row(node)
            .map_or("", |row| &self.names[row.git_author().index()])
    }

    pub fn commit(&self, id: EntryId) -> ObjectId {
        self.store.ids.get(self.entries.get(id).node)
    }

    pub fn status(&self, id: EntryId) -> Status {
        self.statuses.get(id.index())
    }

    /// The commits that an entry landed itself, oldest first; not those of entries nested in it.
    pub fn merged(&self, id: EntryId) -> &[NodeId] {
        self.entries.merged(id)
    }

    /// Every commit that came in with an entry, newest first.
    pub fn brought_in(&self, id: EntryId) -> impl ExactSizeIterator<Item = NodeId> {
        self.graph.order()[self.entries.get(id).positions()]
            .iter()
            .rev()
            .copied()
    }

    /// The entry that is, or that landed, a commit. For a batch commit, its first entry.
    #[inline]
    pub fn owner(&self, node: NodeId) -> Option<EntryId> {
        self.entries.owner(node)
    }

    /// Like `owner`, but tells the PRs of a batch commit apart.
    #[inline]
    pub fn owner_of_record(&self, record: &Record) -> Option<EntryId> {
        Some(self.owner(record.node)?.plus(record.place_in_commit.into()))
    }

    /// The entries of a commit, or else the one that landed it.
    pub fn entries_for(&self, node: NodeId) -> Vec<EntryId> {
        let Some(owner) = self.owner(node) else {
            return Vec::new();
        };
        let count = if self.entries.get(owner).node == node {
            self.store.rows_of(node).len()
        } else {
            1
        };
        (0..count).map(|place| owner.plus(place)).collect()
    }

    /// The reachable commits whose hash starts so.
    pub fn commits_starting_with<'a>(&'a self, hex: &'a str) -> impl Iterator<Item = NodeId> + 'a {
        self.store
            .ids
            .starting_with(hex)
            .filter(|&node| self.owner(node).is_some())
    }

    pub fn key(&self, id: EntryId) -> EntryKey {
        EntryKey {
            commit: self.commit(id),
            place: self.row(id).place_in_commit,
        }
    }

    pub fn find(&self, key: EntryKey) -> Option<EntryId> {
        self.entries_for(self.store.ids.find(&key.commit)?)
            .get(usize::from(key.place))
            .copied()
    }

    /// Whether `earlier` is in the history of `later`.
    fn precedes(&self, earlier: EntryId, later: EntryId) -> bool {
        self.graph.contains(
            &self.store,
            self.entries.get(later).node,
            self.entries.get(earlier).node,
        )
    }

    /// What the user should know about history that is not there.
    pub fn warning(&self) -> Option<String> {
        match (self.completeness, self.graph.unread.iter().map(|&node| self.store.ids.get(node)).min()) {
            (Completeness::Loading, _) | (Completeness::Whole, None) => None,
            (_, Some(id)) => Some(format!(
                "cannot read {} (such as {}), so history is incomplete; run git fsck",
                text::counted(self.graph.unread.len(), "commit"),
                id.short()
            )),
            (Completeness::Shallow, None) => {
                Some("shallow clone: history is cut and releases may be incomplete; run git fetch --unshallow".to_owned())
            }
        }
    }
}

/// The order in which other tips claim their first-parent lines. Newest first, so that a merge
/// is met before the branch that it merged; topic branches last, as they may have merged anything.
fn trunks_first(store: &Store, tips: &[Tip]) -> Vec<NodeId> {
    let rank = |tip: &Tip| match tip.kind {
        TipKind::Branch
            if matches!(
                tip.name.rsplit('/').next(),
                Some("main" | "master" | "trunk" | "develop")
            ) =>
        {
            0
        }
        TipKind::Tag => 1,
        TipKind::Branch => 2,
    };
    let place = |tip: &Tip| {
        let node = store.ids.find(&tip.target)?;
        Some((
            rank(tip),
            std::cmp::Reverse(store.first_row(node).map(|row| row.time().seconds)),
            tip.target,
            node,
        ))
    };
    let mut tips: Vec<_> = tips.iter().filter_map(place).collect();
    tips.sort();
    tips.into_iter().map(|(.., node)| node).collect()
}

/// The run of `items`, which are sorted by `key`, that has the key `wanted`.
fn run_of<T, K: Ord>(items: &[T], wanted: &K, key: impl Fn(&T) -> K) -> Range<usize> {
    let start = items.partition_point(|item| key(item) < *wanted);
    start
        ..start
            + items[start..]
                .iter()
                .take_while(|item| key(item) == *wanted)
                .count()
}
