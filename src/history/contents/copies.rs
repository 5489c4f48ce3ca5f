//! Backports that name nothing: the same patch, or the same title over much the same lines.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::comparer::Comparer;
use super::extent::count_shared;
use super::patches::Direction;
use super::pieces::{self, Piece, Side};
use crate::commits::Row;
use crate::history::entries::EntryId;
use crate::history::graph::Position;
use crate::history::relations::{Evidence, Extent, Link, MOST_TWINS, are_apart};
use crate::message::title;
use crate::model::{DAY, RefKind};

/// How long after its original a copy is looked for. Few lines get fixes for longer.
const LATEST_COPY: i64 = 2 * 365 * DAY;
/// An urgent fix lands on the release branch first, and its PR to the trunk may stay open for months.
const EARLIEST_COPY: i64 = 182 * DAY;
/// An adjusted pick keeps at least one in this many of the smaller patch's lines.
const LINES_PER_SHARED: usize = 2;
/// A backport that mentions a PR may have reworked more of it, and keeps one in this many.
const LINES_PER_HINTED: usize = 5;
/// Two edits of a changelog share a heading or two.
const FEWEST_UNDER_GENERIC_TITLE: usize = 3;

impl Comparer<'_> {
    /// The links from an entry to those that it is a backport of, by messages or by contents.
    pub fn originals(self, copy: EntryId) -> Arc<[Link]> {
        self.known.originals.get_or(copy, || {
            let mut links = self.relations.backports().from(self.facts, copy).to_vec();
            links.retain(|link| self.bears_out(link));
            if self.side(copy) == Side::Release && !self.facts.identity.is_foreign(copy) {
                for piece in pieces::pieces(self.facts, copy) {
                    let found = self.original_of(piece, &links);
                    let new = found.filter(|&found| links.iter().all(|link| link.to != found));
                    links.extend(
                        new.map(|to| Link::new(copy, RefKind::Backports, to, Evidence::Inferred)),
                    );
                }
            }
            links.into()
        })
    }

    /// The links to an entry from its backports. Whatever could be one is asked for its originals.
    pub fn copies(self, original: EntryId) -> Arc<[Link]> {
        self.known.copies.get_or(original, || {
            let mut links = self.relations.backports().to(self.facts, original);
            links.retain(|link| self.bears_out(link));
            let dates = self.dates_around(original, EARLIEST_COPY, LATEST_COPY);
            let pieces = pieces::pieces(self.facts, original);
            let alike = pieces.flat_map(|piece| self.alike(piece, Side::Release, dates.clone()));
            let mut alike: Vec<_> = alike
                .filter(|&it| links.iter().all(|link| link.from != it))
                .collect();
            alike.sort_unstable();
            alike.dedup();
            let link = |copy| {
                self.originals(copy)
                    .iter()
                    .find(|it| it.to == original)
                    .copied()
            };
            links.extend(alike.into_iter().filter_map(link));
            let weighed = links
                .iter()
                .map(|link| link.with_extent(self.extent(link, &links)));
            weighed.collect()
        })
    }

    /// The entries on unmerged branches that have the patch of a whole entry.
    pub fn copies_on_topics(self, id: EntryId) -> Vec<EntryId> {
        let dates = self.dates_around(id, LATEST_COPY, LATEST_COPY);
        let sides: &[Side] = match self.side(id) {
            Side::Topic => &[Side::Trunk, Side::Release, Side::Topic],
            _ => &[Side::Topic],
        };
        let whole = pieces::pieces(self.facts, id).filter(|it| it.extent == Extent::Whole);
        let on_each_side = |piece| sides.iter().map(move |&side| (piece, side));
        let pairs = whole.flat_map(on_each_side);
        pairs
            .flat_map(|(piece, side)| self.alike(piece, side, dates.clone()))
            .collect()
    }

    /// A hint holds unless the two changes can be read, and have too few lines in common.
    fn bears_out(self, link: &Link) -> bool {
        let lines = |id| self.changes.lines(pieces::whole_change(self.facts, id)?);
        let have_enough = |(one, other): (Vec<u64>, Vec<u64>)| {
            let (shared, smaller) = (count_shared(&one, &other), one.len().min(other.len()));
            LINES_PER_HINTED * shared >= smaller
        };
        link.evidence != Evidence::Hinted
            || lines(link.from).zip(lines(link.to)).is_none_or(have_enough)
    }

    /// Of the entries like a piece, the one that the others were copied from. `known` are the originals so far.
    fn original_of(self, piece: Piece, known: &[Link]) -> Option<EntryId> {
        let (facts, copy) = (self.facts, piece.entry);
        let dates = self.dates_around(copy, LATEST_COPY, EARLIEST_COPY);
        // A fix that was brought forward names the release branch's commit as its original.
        let is_its_copy = |other| {
            let links = self.relations.backports().from(facts, other);
            links.iter().any(|link| link.to == copy)
        };
        let mut on_trunk = self.alike(piece, Side::Trunk, dates.clone());
        if !on_trunk.is_empty() {
            on_trunk.retain(|&other| !is_its_copy(other));
            // A patch can land, be reverted and land again. A message, or else the date, tells which is meant.
            let is_known = |other| known.iter().any(|link| link.to == other);
            let distance = |other| self.seconds(other).abs_diff(self.seconds(copy));
            return on_trunk
                .into_iter()
                .min_by_key(|&it| (!is_known(it), distance(it), it));
        }
        // Among release lines alone, backports go to older versions.
        let version = |id| {
            facts
                .first_release(facts.commit(id))
                .map(|tag| tag.version())
        };
        let mut group = self.alike(piece, Side::Release, dates);
        group.retain(|&other| known.is_empty() && !is_its_copy(other));
        let comes_before = |&other: &EntryId| match version(other).zip(version(copy)) {
            Some((theirs, ours)) if theirs != ours => theirs > ours,
            _ => (self.seconds(other), other) < (self.seconds(copy), copy),
        };
        let earlier = group.into_iter().filter(comes_before);
        earlier.min_by_key(|&it| (Reverse(version(it)), self.seconds(it), it))
    }

    /// The entries on another line of history that have a piece's patch, or its title and lines.
    fn alike(self, piece: Piece, side: Side, dates: RangeInclusive<i64>) -> Vec<EntryId> {
        let facts = self.facts;
        let is_apart = |other: &Piece| are_apart(facts, piece.entry, other.entry);
        let same = self.matching(piece, Direction::Same, side, dates.clone());
        let same = same.filter(|other| is_apart(other) && self.is_no_chance(piece, *other));
        let mut found: Vec<_> = same.map(|other| other.entry).collect();
        for other in self.namesakes(piece) {
            if self.side(other.entry) == side
                && dates.contains(&self.seconds(other.entry))
                && !found.contains(&other.entry)
                && is_apart(&other)
                && self.share_lines(piece, other)
            {
                found.push(other.entry);
            }
        }
        found
    }

    /// One line, such as a call or an import, is added in many places. The same patch then needs the
    /// same author or title too.
    fn is_no_chance(self, one: Piece, other: Piece) -> bool {
        let (facts, graph) = (self.facts, &self.facts.graph);
        let is_alike = |(one, other): (Row<'_>, Row<'_>)| {
            let author = |row: Row<'_>| facts.identity.name(row.git_author());
            one.title_key() == other.title_key() || author(one) == author(other)
        };
        self.changes
            .patch(one.change)
            .is_some_and(|ids| ids.changed_lines != 1)
            || graph
                .first_row(one.commit)
                .zip(graph.first_row(other.commit))
                .is_some_and(is_alike)
    }

    /// The pieces of other entries with the same title. A title that very many have tells nothing.
    fn namesakes(self, piece: Piece) -> Vec<Piece> {
        let (facts, commits) = (self.facts, self.facts.graph.commits());
        let titled = facts
            .graph
            .first_row(piece.commit)
            .filter(|row| !row.is_untitled());
        let rows = titled
            .into_iter()
            .flat_map(|row| commits.titled(row.title_key()));
        let others = rows.filter_map(|row| facts.graph.commit_of(row));
        let others: Vec<Position> = others.take(MOST_TWINS + 1).collect();
        let piece_at = |&commit: &Position| {
            let owner = facts
                .entries
                .owner(commit)
                .filter(|&it| it != piece.entry)?;
            pieces::piece_at(facts, owner, commit)
        };
        match others.len() {
            ..=MOST_TWINS => others.iter().filter_map(piece_at).collect(),
            _ => Vec::new(),
        }
    }

    fn share_lines(self, one: Piece, other: Piece) -> bool {
        let lines = self
            .changes
            .lines(one.change)
            .zip(self.changes.lines(other.change));
        let title = self
            .facts
            .graph
            .first_row(one.commit)
            .map_or("", Row::title);
        let fewest = match title::is_generic(title::without_backport_marks(title)) {
            true => FEWEST_UNDER_GENERIC_TITLE,
            false => 1,
        };
        lines.is_some_and(|(one, other)| {
            let shared = count_shared(&one, &other);
            // Two upgrades take out the same old version, and may put in different ones.
            let is_another_upgrade =
                title::is_upgrade(title) && add_only_different_lines(&one, &other);
            shared >= fewest
                && LINES_PER_SHARED * shared >= one.len().min(other.len())
                && !is_another_upgrade
        })
    }
}

/// An added line has its lowest bit set; see `ContentReader::changed_lines`.
fn add_only_different_lines(one: &[u64], other: &[u64]) -> bool {
    let added = |lines: &[u64]| Vec::from_iter(lines.iter().copied().filter(|line| line & 1 == 1));
    let (one, other) = (added(one), added(other));
    !one.is_empty() && !other.is_empty() && count_shared(&one, &other) == 0
}
