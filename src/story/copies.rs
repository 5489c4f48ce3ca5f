//! Which changes are copies of each other. To those that messages name, this adds the ones with the
//! same patch, or with the same title over much the same lines.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::index::{Among, Search, Shelf};
use super::sources::{Breadth, Side, Sources};
use crate::commits::{Direction, Patch, Row, count_shared};
use crate::git::EditedLine;
use crate::history::{EntryId, Link, LinkKind, Piece, Position, Reason, are_apart};
use crate::message::title;
use crate::model::DAY;

/// How long after its original a copy is looked for. Few lines get fixes for longer.
pub const LATEST_COPY: i64 = 2 * 365 * DAY;
/// An urgent fix lands on the release branch first, and its PR to the trunk may stay open for months.
pub const EARLIEST_COPY: i64 = 182 * DAY;
/// An adjusted pick keeps at least one in this many of the smaller patch's lines.
const LINES_PER_SHARED: usize = 2;
/// A backport that mentions a PR may have reworked more of it, and keeps one in this many.
const LINES_PER_MENTIONED: usize = 5;
/// Two edits of a changelog share a heading or two.
const FEWEST_UNDER_GENERIC_TITLE: usize = 3;
/// Two commits called "Bump version" can share half their lines, so under such a title only one line
/// in this many may differ.
const LINES_PER_CHANGED_UNDER_GENERIC_TITLE: usize = 3;

impl<'a> Sources<'a> {
    /// The links to an entry from everything that is a copy of it.
    pub fn copies(self, original: EntryId) -> Vec<Link> {
        let mut links = self.relations.backports().to(self.facts, original);
        links.retain(|link| self.bears_out(link));
        if self.breadth == Breadth::Everywhere {
            links.extend(
                self.alike(original)
                    .iter()
                    .filter(|it| it.to.entry == original),
            );
        }
        Link::strongest(links)
    }

    /// The links from an entry to those that it was copied from. It is also like every other copy of
    /// them, so for each piece only the likeliest source counts.
    pub fn originals(self, copy: EntryId) -> &'a [Link] {
        self.known.originals.get_or(copy, || {
            let mut links = self.relations.backports().from(self.facts, copy).to_vec();
            links.retain(|link| self.bears_out(link));
            if self.side(copy) == Side::Trunk {
                return links;
            }
            if !self.can_compare(copy) {
                return Link::strongest(links);
            }
            let on_trunk = self.with_same_patch(copy, &self.on_trunk_around(copy));
            let mut alike = Link::strongest([self.alike(copy), &on_trunk].concat());
            alike.retain(|link| link.from.entry == copy);
            let is_on_trunk = |link: &Link| self.side(link.to.entry) == Side::Trunk;
            let is_named = |link: &Link| links.iter().any(|it| it.to.entry == link.to.entry);
            if !links.is_empty() || alike.iter().any(is_on_trunk) {
                alike.retain(|link| is_on_trunk(link) || is_named(link));
            }
            // A patch can land, be reverted and land again. A message, or else the date, tells which is meant.
            let likelihood = |link: &&Link| {
                let distance = self.seconds(link.to.entry).abs_diff(self.seconds(copy));
                let rank = (!is_on_trunk(link)).then(|| self.rank(link.to.entry));
                (!is_named(link), rank, link.reason, distance, link.to)
            };
            let groups = alike.chunk_by(|a, b| a.from == b.from);
            let likeliest: Vec<_> = groups
                .filter_map(|it| it.iter().min_by_key(likelihood))
                .collect();
            links.extend(likeliest);
            Link::strongest(links)
        })
    }

    /// What messages say that an entry was copied from, and what that was copied from in turn.
    pub fn stated_originals(self, id: EntryId) -> FxHashSet<EntryId> {
        all_steps_from(vec![id], |copy| {
            let links = self.relations.backports().from(self.facts, copy);
            links.iter().map(|it| it.to.entry)
        })
    }

    /// A mention holds unless the two changes can be read, and have too few lines in common.
    pub fn bears_out(self, link: &Link) -> bool {
        let have_enough = |(one, other): (Vec<_>, Vec<_>)| {
            LINES_PER_MENTIONED * count_shared(&one, &other) >= one.len().min(other.len())
        };
        let lines = |piece: Piece| self.lines(self.landed_patch(piece.entry)?);
        link.reason != Reason::Mentioned
            || lines(link.from).zip(lines(link.to)).is_none_or(have_enough)
    }

    fn lines(self, patch: &Patch) -> Option<Vec<EditedLine>> {
        patch.lines(self.files()?, 0..patch.files().len())
    }

    /// The links that contents show between an entry and others, in either direction. They are sorted.
    /// The trunk is large and has no copies, so only `originals` looks for a patch there.
    pub fn alike(self, id: EntryId) -> &'a [Link] {
        if !self.can_compare(id) {
            return &[];
        }
        self.known.alike.get_or(id, || {
            let mut links = self.with_same_patch(id, &self.off_trunk_around(id));
            let commits = self.facts.entries.merged(id).iter().copied();
            for commit in commits.chain([self.facts.commit(id)]) {
                links.extend(self.adjusted_picks(id, commit));
            }
            Link::strongest(links)
        })
    }

    fn can_compare(self, id: EntryId) -> bool {
        self.files().is_some() && !self.facts.identity.is_foreign(id)
    }

    /// The links between an entry and those on other lines that share a patch with it.
    fn with_same_patch(self, id: EntryId, among: &Among) -> Vec<Link> {
        let same = self.same_patches(id, among).into_iter();
        same.filter(|&[own, other]| !self.may_be_chance(own, other))
            .filter_map(|[own, other]| self.directed(own, other, Reason::Patch))
            .collect()
    }

    /// Whether another entry has the patch of an entry, or of one of its commits.
    pub fn shares_a_patch(self, id: EntryId, other: EntryId) -> bool {
        let is_picked = |(_, own): (_, &Patch)| {
            let is_same = |(_, patch)| {
                let changes = self.files();
                changes.is_some_and(|it| own.matches(it, patch, Direction::Same))
            };
            self.landed_patch(other).is_some_and(|it| own.is_within(it))
                && self.patches(other).any(is_same)
        };
        self.patches(id).any(is_picked)
    }

    /// Each piece of an entry with each piece on another line that has its patch.
    fn same_patches(self, id: EntryId, among: &Among) -> Vec<[Piece; 2]> {
        // A piece is saved as the place of its commit in its entry, counted from one.
        let place = |piece: Piece| {
            let before = |commit| {
                self.facts
                    .written(piece.entry)
                    .take_while(|&it| it != commit)
                    .count()
            };
            piece.commit().map_or(0, |commit| before(commit) as u64 + 1)
        };
        let piece = |entry, place: u64| match place.checked_sub(1) {
            None => Some(Piece::whole(entry)),
            Some(nth) => Some(
                self.facts
                    .piece(entry, self.facts.written(entry).nth(nth as usize)?),
            ),
        };
        let search = || {
            let mut found = Vec::new();
            for ((own, patch), changes) in self.patches(id).zip(self.files().into_iter().cycle()) {
                let mut same = self.with_same_files(id, patch, among);
                same.retain(|(piece, other)| {
                    are_apart(self.facts, id, piece.entry)
                        && patch.matches(changes, other, Direction::Same)
                });
                found.extend(
                    same.iter()
                        .map(|(other, _)| (other.entry, place(own) << 32 | place(*other))),
                );
            }
            found
        };
        let found = self.recall(Search::SamePatch, id, among, search);
        let of_one_piece = found.chunk_by(|a, b| a.1 >> 32 == b.1 >> 32);
        let telling = of_one_piece
            .filter(|it| it.len() <= self.facts.most_copies())
            .flatten();
        let pair = |&(other, places): &(EntryId, u64)| {
            Some([
                piece(id, places >> 32)?,
                piece(other, places & u64::from(u32::MAX))?,
            ])
        };
        telling.filter_map(pair).collect()
    }

    /// Two changes on the trunk are two landings, so its entries look only at the other branches.
    pub fn places_for_copies(self, id: EntryId) -> Vec<Among> {
        let on_trunk = (self.side(id) != Side::Trunk).then(|| self.on_trunk_around(id));
        Vec::from_iter(on_trunk.into_iter().chain([self.off_trunk_around(id)]))
    }

    fn on_trunk_around(self, id: EntryId) -> Among {
        Among {
            shelf: Shelf::Trunk,
            dates: self.dates_around(id, LATEST_COPY, EARLIEST_COPY),
        }
    }

    pub fn off_trunk_around(self, id: EntryId) -> Among {
        let before = match self.side(id) {
            Side::Trunk => EARLIEST_COPY,
            Side::Release | Side::Topic => LATEST_COPY,
        };
        Among {
            shelf: Shelf::Others,
            dates: self.dates_around(id, before, LATEST_COPY),
        }
    }

    /// Of two entries that are alike, the lower is the original. Backports go from the trunk to the
    /// release lines, and from higher versions to lower ones.
    fn rank(self, id: EntryId) -> impl Ord + use<'a> {
        let facts = self.facts;
        let names_none = self.relations.backports().from(facts, id).is_empty();
        let release = facts.first_release(facts.commit(id));
        let version = Reverse(release.map(|tag| tag.version()));
        (self.side(id), names_none, version, self.seconds(id), id)
    }

    /// Of two entries with the same change, whether one would be taken for the copy of the other.
    pub fn ranks_as_copy(self, copy: EntryId, original: EntryId) -> bool {
        self.side(copy) != Side::Trunk && self.rank(original) < self.rank(copy)
    }

    fn directed(self, one: Piece, other: Piece, reason: Reason) -> Option<Link> {
        let (original, copy) = match self.rank(one.entry) < self.rank(other.entry) {
            true => (one, other),
            false => (other, one),
        };
        // A fix that was brought forward names the release branch's commit as its original. That
        // still holds when it is reverted and landed again without a word.
        let names_copy = |id| self.stated_originals(id).contains(&copy.entry);
        let lands_copy_again = || {
            self.seconds(copy.entry) < self.seconds(original.entry)
                && (self.earlier_landings(original.entry).into_iter())
                    .any(|it| it == copy.entry || names_copy(it))
        };
        let dates = self.dates_around(original.entry, EARLIEST_COPY, LATEST_COPY);
        let fits = self.side(copy.entry) != Side::Trunk
            && dates.contains(&self.seconds(copy.entry))
            && !names_copy(original.entry)
            && !lands_copy_again();
        fits.then(|| Link::new(copy, LinkKind::Copy, original, reason))
    }

    /// One line, such as a call or an import, is added in many places. The same patch then needs the
    /// same author or title too.
    fn may_be_chance(self, one: Piece, other: Piece) -> bool {
        let facts = self.facts;
        let is_one_line = |patch: &Patch| {
            patch.files().len() == 1 && self.lines(patch).is_some_and(|it| it.len() == 1)
        };
        let author = |row: Row<'_>| facts.identity.name(row.git_author());
        let differ = |(one, other): (Row<'_>, Row<'_>)| {
            one.title_key() != other.title_key() && author(one) != author(other)
        };
        let row = |piece| facts.graph.first_row(facts.work(piece));
        row(one).zip(row(other)).is_none_or(differ) && self.patch(one).is_some_and(is_one_line)
    }

    /// The links between one of an entry's commits and those with its title and many of its lines.
    fn adjusted_picks(self, id: EntryId, commit: Position) -> Vec<Link> {
        let (facts, graph) = (self.facts, &self.facts.graph);
        let Some(row) = graph.first_row(commit) else {
            return Vec::new();
        };
        let link = |other: Position| {
            let owner = facts
                .entries
                .owner(other)
                .filter(|&it| are_apart(facts, id, it))?;
            let pieces = [facts.piece(id, commit), facts.piece(owner, other)];
            let link = self.directed(pieces[0], pieces[1], Reason::TitleAndLines)?;
            let named = self.relations.backports().from(facts, link.from.entry);
            let is_known = |it: &Link| {
                (it.from, it.to) == (link.from, link.to) && it.reason != Reason::Mentioned
            };
            (!named.iter().any(is_known) && self.share_lines(pieces, row.title())?).then_some(link)
        };
        self.namesakes(commit)
            .into_iter()
            .filter_map(link)
            .collect()
    }

    /// The other commits with a commit's title. They are none if the title is too common to tell a change.
    pub fn namesakes(self, commit: Position) -> Vec<Position> {
        let (graph, most) = (&self.facts.graph, self.facts.most_copies());
        let row = graph.first_row(commit).filter(|row| !row.is_untitled());
        let rows = row
            .into_iter()
            .flat_map(|it| graph.commits().titled(it.title_key()));
        let mut all = Vec::from_iter(rows.filter_map(|it| graph.commit_of(it)).take(most + 1));
        let is_telling = all.len() <= most;
        all.retain(|&it| is_telling && it != commit);
        all
    }

    fn share_lines(self, pieces: [Piece; 2], title: &str) -> Option<bool> {
        let (one, other) = (self.patch(pieces[0])?, self.patch(pieces[1])?);
        one.files().iter().find_map(|&it| other.counterpart(it))?;
        let (one, other) = (self.lines(one)?, self.lines(other)?);
        let (shared, smaller) = (count_shared(&one, &other), one.len().min(other.len()));
        let enough = match title::is_generic(title::without_backport_marks(title)) {
            true => {
                shared >= FEWEST_UNDER_GENERIC_TITLE
                    && LINES_PER_CHANGED_UNDER_GENERIC_TITLE * (smaller - shared) <= smaller
            }
            false => shared > 0 && LINES_PER_SHARED * shared >= smaller,
        };
        // Two upgrades take out the same old version, and may put in different ones.
        let is_another_upgrade = title::is_upgrade(title) && add_only_different_lines(&one, &other);
        Some(enough && !is_another_upgrade)
    }
}

/// The entries that one or more steps lead to.
pub fn all_steps_from<Next: Iterator<Item = EntryId>>(
    mut pending: Vec<EntryId>,
    step: impl Fn(EntryId) -> Next,
) -> FxHashSet<EntryId> {
    let mut reached = FxHashSet::default();
    while let Some(id) = pending.pop() {
        pending.extend(step(id).filter(|&it| reached.insert(it)));
    }
    reached
}

fn add_only_different_lines(one: &[EditedLine], other: &[EditedLine]) -> bool {
    let added =
        |lines: &[EditedLine]| Vec::from_iter(lines.iter().copied().filter(|it| it.is_added()));
    let (one, other) = (added(one), added(other));
    !one.is_empty() && !other.is_empty() && count_shared(&one, &other) == 0
}
