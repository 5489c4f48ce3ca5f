//! The one pass over the commits, newest first, that makes the entries.

use std::num::NonZeroU32;

use super::entry::{Entry, EntryId, Kind};
use super::forward_merges::ReleaseCommits;
use crate::commits::{Flag, RowId};
use crate::history::graph::{Graph, Position};
use crate::history::synced::Joins;
use crate::message::Role;
use crate::model::Platform;
use crate::storage::{Maybe, Span};

/// How many untitled merges inside each other are looked through. The bound keeps the pass linear.
const MOST_UNTITLED: usize = 16;

/// The rows of one commit: one for each of its PRs, or one for its message.
trait Rows: ExactSizeIterator<Item = RowId> + Clone {}
impl<T: ExactSizeIterator<Item = RowId> + Clone> Rows for T {}

pub struct Builder<'a> {
    pub graph: &'a Graph,
    pub joins: &'a Joins,
    pub host: Option<Platform>,
    pub is_loading: bool,
    pub list: Vec<Entry>,
    pub owners: Vec<Maybe<EntryId>>,
    pub row_owners: Vec<Maybe<EntryId>>,
    /// Each commit that is no entry, with the index of the entry that landed it.
    pub landed: Vec<(u32, Position)>,
}

impl Builder<'_> {
    pub fn visit_all(&mut self, mut release_commits: ReleaseCommits) {
        let [viewed, others] = self.graph.viewed_and_others();
        // The entries whose commits are still being passed, innermost last.
        let mut open: Vec<EntryId> = Vec::new();
        for part in [viewed, others] {
            for at in part.rev() {
                let is_passed =
                    |id: &mut EntryId| !self.list[id.index()].brought_in.range().contains(&at);
                while open.pop_if(|id| is_passed(id)).is_some() {}
                let (commit, outer) = (Position::at(at), open.last().copied());
                let merge = outer.map(|it| self.list[it.index()].commit);
                let is_maintained = release_commits.pass(self.graph, commit, merge);
                let rows = self.graph.rows(commit);
                match outer {
                    Some(outer)
                        if !self.stands_alone(commit, rows.clone(), outer, is_maintained) =>
                    {
                        self.land(commit, rows, outer)
                    }
                    // The load has got this far. Stopping keeps the list a true start of the final one.
                    None if rows.len() == 0 => return,
                    _ => {
                        if let Some(merge) = outer.filter(|_| is_maintained) {
                            let flags = &mut self.list[merge.index()].flags;
                            *flags = flags.with(Flag::MergesForward, true);
                        }
                        self.add(commit, rows, outer, &mut open);
                    }
                }
            }
        }
    }

    /// Whether a commit off the first-parent line is an entry of its own, rather than a part of `outer`.
    fn stands_alone(
        &self,
        commit: Position,
        mut rows: impl Rows,
        outer: EntryId,
        is_maintained: bool,
    ) -> bool {
        let Some(id) = rows.clone().next() else {
            return false;
        };
        // A branch that forked far back can lead to a part of the viewed line that the load hasn't
        // reached from above yet.
        if self.is_loading && !self.graph.descends_from_viewed_line(commit) {
            return false;
        }
        let outer = &self.list[outer.index()];
        if self.graph.commits().synced().is_some() {
            if rows.any(|row| self.joins.stands_alone(row)) {
                return true;
            }
            // Only a rebased PR brings in commits without being a merge, and they are all its own.
            if !self.graph.is_merge(outer.commit) {
                return false;
            }
        }
        if is_maintained {
            return true;
        }
        if self.graph.commits().is_plain(id) {
            return false;
        }
        let (row, is_in_plain_merge) = (self.graph.row(id), outer.kind == Kind::Merge);
        match row.format_on(self.host).role() {
            Role::Pull | Role::ChangeMerge => true,
            Role::Squash => is_in_plain_merge || row.has(Flag::ByGitHub),
            Role::Change => {
                let is_what_outer_stands_for = self.graph.parent(outer.commit, 1) == Some(commit);
                row.number().is_some() && (is_in_plain_merge || !is_what_outer_stands_for)
            }
            Role::Commit => false,
        }
    }

    /// Makes a new entry the synced PR that its commit is, if there is one.
    fn join(&mut self, id: EntryId, outer: Option<EntryId>) {
        let graph = self.graph;
        let floor = outer.map_or(0, |outer| self.list[outer.index()].brought_in.range().start);
        let entry = &mut self.list[id.index()];
        let Some(synced) = self.joins.pull_of(entry.row) else {
            return;
        };
        let (row, pull) = (graph.row(synced), graph.commits().synced_pull(synced));
        self.row_owners[synced.index()] = Maybe::new(Some(id));
        entry.kind = Kind::Pull;
        if !row.is_untitled() {
            entry.title_row = synced;
        }
        if entry.number() != row.number() {
            entry.number = row.number().and_then(NonZeroU32::new);
            entry.number_row = synced;
        }
        if entry.format.platform() != row.format().platform() {
            entry.format = row.format();
        }
        if row.has(Flag::AnnouncesBackport) {
            entry.flags = entry.flags.with(Flag::AnnouncesBackport, true);
        }
        if pull.is_some_and(|pull| pull.has_description()) {
            entry.flags = entry.flags.with(Flag::HasNote, row.has(Flag::HasNote));
        }
        if let Some(first) = self.joins.first_of_rebase(graph, entry.commit) {
            entry.brought_in = Span::new(first.index().max(floor)..entry.commit.index());
        }
    }

    fn land(&mut self, commit: Position, rows: impl Rows, owner: EntryId) {
        self.owners[commit.index()] = Maybe::new(Some(owner));
        for row in rows {
            self.row_owners[row.index()] = Maybe::new(Some(owner));
        }
        self.landed.push((owner.index() as u32, commit));
    }

    /// Makes an entry of each of a commit's rows. Those that bring in commits join `open`.
    fn add(
        &mut self,
        commit: Position,
        rows: impl Rows,
        outer: Option<EntryId>,
        open: &mut Vec<EntryId>,
    ) {
        let graph = self.graph;
        let nested_in = outer.map(|it| self.list[it.index()].nested_in().unwrap_or(it));
        let (all, parent_count) = (graph.brought_in(commit), graph.parent_count(commit));
        self.owners[commit.index()] = Maybe::new(Some(EntryId::at(self.list.len())));
        // A batch commit has one parent for each PR, in the message's order.
        let is_batch = rows.len() > 1 && parent_count == rows.len() + 1;
        let mut start = all.start;
        for (place, id) in rows.enumerate() {
            let (row, entry) = (graph.row(id), EntryId::at(self.list.len()));
            let head = || graph.parent(commit, if is_batch { place + 1 } else { 1 });
            let end = match is_batch.then(head).flatten() {
                Some(head) => (head.index() + 1).clamp(start, all.end),
                None => all.end,
            };
            let head_row = || {
                head()
                    .and_then(|head| graph.rows(head).next())
                    .unwrap_or(id)
            };
            let format = row.format_on(self.host);
            let (kind, number_row) = match format.role() {
                Role::Commit if parent_count > 1 => (Kind::Merge, id),
                Role::Commit => (Kind::Direct, id),
                Role::ChangeMerge => (Kind::Pull, head_row()),
                Role::Pull | Role::Squash | Role::Change => (Kind::Pull, id),
            };
            let numbered = if number_row == id {
                row
            } else {
                graph.row(number_row)
            };
            self.row_owners[id.index()] = Maybe::new(Some(entry));
            self.list.push(Entry {
                seconds: row.time().seconds,
                commit,
                number: numbered.pull_number_on(self.host),
                nested_in: Maybe::new(nested_in),
                row: id,
                title_row: if row.is_untitled() {
                    titled_below(graph, head_row())
                } else {
                    id
                },
                number_row,
                brought_in: Span::new(start..end),
                place: place as u16,
                kind,
                format,
                flags: row.flags(),
                padding: Default::default(),
            });
            if graph.commits().synced().is_some() {
                self.join(entry, outer);
            }
            if !self.list[entry.index()].brought_in.is_empty() {
                open.push(entry);
            }
            start = end;
        }
    }
}

/// Security fixes are merged from forks of each other, so an untitled merge may lead to another.
fn titled_below(graph: &Graph, head: RowId) -> RowId {
    let merged = |&row: &RowId| graph.rows(graph.parent(graph.commit_of(row)?, 1)?).next();
    let mut below = std::iter::successors(Some(head), merged).take(MOST_UNTITLED);
    below
        .find(|&row| !graph.row(row).is_untitled())
        .unwrap_or(head)
}
