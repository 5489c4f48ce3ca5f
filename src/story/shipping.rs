//! The releases that first had a change.

use super::family::Family;
use super::revision::Revision;
use super::sources::Sources;
use crate::history::{EntryRef, Piece, Position, Series, Tag, TagId};
use crate::model::Status;

impl<'a> Sources<'a> {
    /// In version order.
    pub fn releases(self, series: Series<'a>) -> &'a [TagId] {
        self.known.releases[series.id().index()].get_or_init(|| {
            let mut releases: Vec<_> = series.releases().collect();
            releases.sort_by_key(|tag| (tag.version(), tag.id()));
            releases.into_iter().map(Tag::id).collect()
        })
    }

    /// Splits the releases of a tag's series, in version order, just before that tag.
    fn around(self, tag: Tag<'a>) -> (&'a [TagId], &'a [TagId]) {
        let (all, tags) = (self.releases(tag.series()), &self.facts.tags);
        all.split_at(
            all.partition_point(|&it| (tags.get(it).version(), it) < (tag.version(), tag.id())),
        )
    }
}

impl<'a> Family<'a> {
    pub(super) fn ships_in(&self, tag: Tag<'_>) -> bool {
        self.at(&Revision::tag(tag)).ships()
    }

    /// The lowest release, from `first` on, that contains `commit` and in which the change still
    /// stands. If a line reverted the change before releasing it, this is a later line's release.
    pub(super) fn first_shipping(&self, first: Tag<'a>, commit: Position) -> Option<Tag<'a>> {
        let facts = self.sources.facts;
        let mut releases = self
            .sources
            .around(first)
            .1
            .iter()
            .map(|&it| facts.tags.get(it));
        releases.find(|&tag| facts.graph.contains(tag.commit(), commit) && self.ships_in(tag))
    }

    /// The first release of each line that the change came to by a route of its own. Lines that were
    /// cut later are left out. The main series comes first, and each is in version order.
    pub fn shipped_in(&self) -> Vec<Tag<'a>> {
        let tags = self.shipped.get_or_init(|| self.first_releases()).iter();
        tags.map(|&it| self.sources.facts.tags.get(it)).collect()
    }

    fn first_releases(&self) -> Vec<TagId> {
        let (sources, facts) = (self.sources, self.sources.facts);
        let mut routes = Vec::new();
        for series in self.entry.series() {
            for thread in self.threads() {
                for turn in thread.turns.iter().filter(|turn| turn.carries) {
                    let adds_to = |tag: &Tag<'_>| !self.repeats(thread, turn, &Revision::tag(*tag));
                    let firsts = series.routes(&facts.graph, turn.commit).into_iter();
                    routes.extend(firsts.filter(adds_to).map(|tag| (tag, turn.commit)));
                }
            }
        }
        routes.sort_by_key(|&(tag, commit)| (tag.id(), commit));
        routes.dedup_by_key(|(tag, _)| *tag);
        let shipping = routes
            .into_iter()
            .filter_map(|(tag, commit)| self.first_shipping(tag, commit));
        let is_first_of_line = |&tag: &Tag<'a>| {
            let before = sources.around(tag).0.iter().map(|&it| facts.tags.get(it));
            let before = before.rev().find(|it| it.commit() != tag.commit());
            // Some projects tag 2.1.0 on the very branch that 2.0.9 came from.
            let leads_to_it = |it: Tag<'_>| {
                it.line() == tag.line() || facts.graph.is_on_line_of(tag.commit(), it.commit())
            };
            !before.is_some_and(|it| leads_to_it(it) && self.ships_in(it))
        };
        let mut tags: Vec<_> = shipping.filter(is_first_of_line).collect();
        tags.sort_by_key(|tag| (tag.series().id(), tag.version(), tag.id()));
        tags.dedup();
        tags.into_iter().map(Tag::id).collect()
    }
}

impl<'a> EntryRef<'a> {
    /// The release to name beside it in a row. It is `first_release`, unless the change came out sooner.
    pub fn own_release(self) -> Option<Tag<'a>> {
        self.release_inside().or_else(|| self.first_release())
    }

    /// The same in the main series alone, which seldom needs to read which packages it touched.
    pub fn own_main_release(self) -> Option<Tag<'a>> {
        self.release_inside().or_else(|| self.first_main_release())
    }

    /// A release that was tagged on the branch that it merged, and so has the change without the merge.
    fn release_inside(self) -> Option<Tag<'a>> {
        let facts = Sources::of(self).facts;
        let merge = facts.commit(self.id());
        let commits = facts.written(self.id()).filter(|&it| it != merge);
        let firsts = commits.filter_map(|it| facts.first_release(it));
        let is_inside = |tag: &Tag<'_>| !facts.graph.contains(tag.commit(), merge);
        let mut inside: Vec<_> = firsts.filter(is_inside).collect();
        inside.sort_by_key(|tag| tag.id());
        inside.dedup();
        inside.into_iter().find(|&tag| {
            self.series().contains(&tag.series()) && self.state_at(&Revision::tag(tag)).ships()
        })
    }

    /// Whether no line has released it. A change that was reverted before its release waits for none.
    pub fn is_unreleased(self) -> bool {
        let is_out = |tag| self.state_at(&Revision::tag(tag)).ships();
        let is_out_in = |series| self.first_release_in(series).is_some_and(is_out);
        // Telling which packages it touched means reading its files. That is needless if every package
        // has released it.
        let is_out_in_all = Sources::of(self).series_alive_at(self.id()).all(is_out_in);
        !is_out_in_all
            && !self.series().into_iter().any(is_out_in)
            && self.status() != Status::Reverted
            && Family::of(self).shipped_in().is_empty()
    }

    /// Whether `shipped_in` has one of some tags of one series.
    pub fn first_shipped_in(self, tags: &[Tag<'a>]) -> bool {
        let (sources, id) = (Sources::of(self), self.id());
        let facts = sources.facts;
        // Most entries are long before a release or long after it, and need no search for copies.
        let is_older = |tag: &Tag<'a>| {
            let commits = facts.written(id).chain([facts.work(Piece::whole(id))]);
            let mut routes = commits.flat_map(|it| tag.series().routes(&facts.graph, it));
            sources.is_plainly_in(id, &Revision::tag(*tag))
                && !facts.has_nested(id)
                && sources.originals(id).is_empty()
                && sources.earlier_landings(id).is_empty()
                && routes
                    .all(|route| route != *tag && sources.is_plainly_in(id, &Revision::tag(route)))
        };
        let is_far =
            |tag: &Tag<'a>| is_older(tag) || sources.is_too_new_for(id, &Revision::tag(*tag));
        let mut releases = tags.iter().filter(|tag| tag.is_release());
        !releases.all(is_far)
            && Family::of(self)
                .shipped_in()
                .iter()
                .any(|it| tags.contains(it))
    }
}
