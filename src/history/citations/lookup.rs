//! The citations of an entry, and those of a number or a commit.
//!
//! A question is about a few of them, and the segments index what each message cites. So they are
//! resolved when they are asked for, which spares every start a pass over all messages.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::citation::{Citation, CitationTarget};
use super::resolver::Resolver;
use crate::commits::{Flag, RowId, prefix_of_hex};
use crate::history::entries::{Entries, EntryId};
use crate::message::{Cited, Form};
use crate::model::RefKind;

/// Room is made for this many entries at a time, so that a start costs nothing for the rest.
const PAGE: usize = 256;

type Page = Box<[OnceLock<Box<[Citation]>>]>;

/// The citations of the entries that were asked about.
pub struct Resolved(Vec<OnceLock<Page>>);

impl Resolved {
    pub fn new(entries: &Entries) -> Self {
        Self(vec![OnceLock::new(); entries.len().div_ceil(PAGE)])
    }
}

/// Only `of` gives them in an order that means something.
#[derive(Clone, Copy)]
pub struct Citations<'a> {
    resolver: Resolver<'a>,
    resolved: &'a Resolved,
}

impl<'a> Citations<'a> {
    pub fn new(resolver: Resolver<'a>, resolved: &'a Resolved) -> Self {
        Self { resolver, resolved }
    }

    pub fn of(self, id: EntryId) -> &'a [Citation] {
        let page =
            self.resolved.0[id.index() / PAGE].get_or_init(|| vec![OnceLock::new(); PAGE].into());
        page[id.index() % PAGE].get_or_init(|| self.resolver.of_entry(id).collect())
    }

    /// Entry by entry. None of them is kept.
    pub fn all(self) -> impl Iterator<Item = Citation> + 'a {
        let ids = (0..self.resolver.entries.len()).map(EntryId::at);
        ids.flat_map(move |id| self.resolver.of_entry(id))
    }

    /// Those of the numbers in a range, in this repository or another.
    pub fn of_numbers(self, numbers: Range<u64>) -> impl Iterator<Item = Citation> + 'a {
        let Range { start, end } = numbers;
        let rows = self.resolver.graph.commits().citing_numbers(numbers);
        self.resolver.in_rows(rows, move |cited| {
            (start..end).contains(&cited.number.into())
        })
    }

    /// Those of any commit that an entry is, or landed.
    pub fn of_commits_in(self, id: EntryId) -> impl Iterator<Item = Citation> + 'a {
        let Resolver { graph, entries, .. } = self.resolver;
        let commits = entries.merged(id).iter().chain([&entries.get(id).commit]);
        let nodes = commits.map(|&commit| graph.node(commit));
        let (mut rows, mut prefixes) = (Vec::new(), FxHashSet::default());
        for node in nodes {
            for row in graph.commits().citing_commit(node) {
                rows.push(row);
                prefixes.insert(graph.commits().prefix(node));
            }
        }
        // A message may cite a thousand commits, and be asked about for each of them.
        let is_wanted = |cited: Cited<'_>| {
            cited.form == Form::Commit
                && prefix_of_hex(cited.name).is_some_and(|it| prefixes.contains(&it))
        };
        let found: Vec<_> = self.resolver.in_rows(rows.into_iter(), is_wanted).collect();
        let found = found.into_iter();
        found.filter(move |citation| {
            matches!(citation.target(), CitationTarget::Commit(it) if entries.owner(it) == Some(id))
        })
    }

    /// Those of a tracker's keys that start with some text.
    pub fn of_keys(self, start: &'a str) -> impl Iterator<Item = Citation> + 'a {
        let commits = self.resolver.graph.commits();
        let rows = (0..commits.row_count()).map(RowId::at);
        let rows = rows.filter(|&id| commits.row(id).has(Flag::CitesByName));
        self.resolver.in_rows(rows, move |cited| {
            cited.form == Form::Key && cited.name.starts_with(start)
        })
    }

    /// Those that say what an entry reverts.
    pub fn of_reverted(self) -> impl Iterator<Item = Citation> + 'a {
        let rows = self.resolver.graph.commits().flagged(Flag::CitesReverted);
        let found = self.resolver.in_rows(rows, |_| true);
        found.filter(|citation| citation.claim().kind() == RefKind::Reverts)
    }
}
