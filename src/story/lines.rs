//! How a change stands on each release line.

use serde::Serialize;

use super::family::Family;
use super::revision::Revision;
use super::sources::Sources;
use super::standing::{Standing, State};
use crate::commits::Flag;
use crate::history::{Branch, EntryId, Position, Series, Tag, TagId};

/// How a change came to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    Landed,
    /// The line was cut from the default branch afterwards.
    Inherited,
    Backport,
    ForwardMerge,
    Reland,
}

#[derive(Clone, Copy)]
pub enum LineName<'a> {
    Branch(Branch<'a>),
    /// A line whose branch is gone, by the release that has the change.
    OfTag(Tag<'a>),
}

pub struct LineRow<'a> {
    pub name: LineName<'a>,
    pub standing: Standing<'a>,
    /// `None` where nothing brought it.
    pub route: Option<Route>,
    /// The line's first release with the change, for each series. It is empty until there is one.
    pub releases: Vec<Tag<'a>>,
    /// The line is missing a fix, and also every cause that the fix states.
    pub is_unaffected: bool,
}

impl<'a> LineRow<'a> {
    /// Empty where the name tells no version.
    pub fn line(&self) -> &'a [u64] {
        match self.name {
            LineName::Branch(branch) => branch.line(),
            LineName::OfTag(tag) => tag.line(),
        }
    }

    pub fn branch(&self) -> Option<Branch<'a>> {
        match self.name {
            LineName::Branch(branch) => Some(branch),
            LineName::OfTag(_) => None,
        }
    }
}

impl<'a> Family<'a> {
    /// The default branch, and then each release line, newest first.
    pub fn lines(&self) -> Vec<LineRow<'a>> {
        let (shipped, series) = (self.shipped_in(), self.entry.series());
        let branches = self.sources.facts.branches.iter();
        let mut rows: Vec<_> = branches.map(|it| self.row(it, &series, &shipped)).collect();
        self.mark_unaffected(&mut rows);
        for &tag in shipped.iter().filter(|tag| tag.series().is_main()) {
            let is_its_row = |row: &LineRow<'_>| {
                let mut lines = row.releases.iter().map(|it| (it.series(), it.line()));
                row.line() == tag.line() || lines.any(|it| it == (tag.series(), tag.line()))
            };
            if !rows.iter().any(is_its_row) {
                let is_older =
                    |row: &LineRow<'_>| !row.line().is_empty() && row.line() < tag.line();
                let place = rows.iter().position(is_older).unwrap_or(rows.len());
                rows.insert(place, self.row_without_branch(tag));
            }
        }
        rows
    }

    fn mark_unaffected(&self, rows: &mut [LineRow<'a>]) {
        let causes = self.causes();
        for row in rows {
            let lacking = row
                .branch()
                .filter(|_| row.standing.state == State::Missing);
            row.is_unaffected = lacking.is_some_and(|it| causes.rule_out(&Revision::branch(it)));
        }
    }

    /// The default branch and the release branches that have all or a part of it.
    pub fn branches(&self) -> impl Iterator<Item = Branch<'a>> {
        let all = self.sources.facts.branches.iter();
        all.filter(|&it| self.at(&Revision::branch(it)).state.has_any())
    }

    fn row(&self, branch: Branch<'a>, series: &[Series<'a>], shipped: &[Tag<'a>]) -> LineRow<'a> {
        let (sources, standing) = (self.sources, self.at(&Revision::branch(branch)));
        let route = standing.carrier.map(|turn| {
            let (id, commit) = (turn.piece.entry, turn.commit);
            let is_heir =
                || branch.inherits(&sources.facts.graph, commit) || sources.is_from_trunk(id);
            match !branch.is_default() && is_heir() {
                true => Route::Inherited,
                false => route(&standing, sources.was_merged_forward(id, branch)),
            }
        });
        let since = standing
            .since
            .filter(|_| standing.state != State::PartlyCopied && route.is_some());
        let release = |&series: &Series<'a>| match sources.releases_of(branch, series) {
            _ if branch.is_default() => self.release_from_trunk(branch, series, since?),
            [] => {
                let mut own = shipped.iter().copied().filter(|tag| tag.series() == series);
                let is_heir = route == Some(Route::Inherited) && series.is_main();
                let inherited = since.and_then(|it| self.release_from_trunk(branch, series, it));
                let found = own.find(|&tag| sources.is_on(branch, tag));
                since.filter(|_| !sources.is_next_line(branch, series))?;
                found.or(inherited.filter(|_| is_heir))
            }
            named => {
                let mut named = since
                    .into_iter()
                    .flat_map(|_| named)
                    .map(|&it| sources.facts.tags.get(it));
                named.find(|&tag| self.ships_in(tag))
            }
        };
        LineRow {
            name: LineName::Branch(branch),
            releases: series.iter().filter_map(release).collect(),
            is_unaffected: false,
            standing,
            route,
        }
    }

    /// The first release in which a branch shipped a commit. It counts from the merge that brought the
    /// commit to the branch: a fix that was merged forward is in 1.0.1 too, but that is the older
    /// line's release. The exception is a tag inside the merged PR itself, as when a release's own PR
    /// is tagged.
    fn release_from_trunk(
        &self,
        branch: Branch<'a>,
        series: Series<'a>,
        commit: Position,
    ) -> Option<Tag<'a>> {
        let (graph, entries) = (&self.sources.facts.graph, &self.sources.facts.entries);
        let first = series.first_release(graph, commit)?;
        let landing = graph.landing(branch.tip(), commit);
        let is_in_its_pull =
            [commit, first.commit()].map(|it| entries.owner(it)) == [entries.owner(landing); 2];
        let commit = if is_in_its_pull { commit } else { landing };
        self.first_shipping(series.first_release(graph, commit)?, commit)
    }

    fn row_without_branch(&self, first: Tag<'a>) -> LineRow<'a> {
        let facts = self.sources.facts;
        let line = self.sources.releases_starting_with(first.line());
        let mut line = line.iter().map(|&it| facts.tags.get(it));
        let last = line.rfind(|it| facts.graph.contains(it.commit(), first.commit()));
        let standing = self.at(&Revision::tag(last.unwrap_or(first)));
        let route = standing.carrier.map(|turn| {
            let routes = first.series().routes(&facts.graph, turn.commit);
            route(&standing, routes.iter().skip(1).any(|&it| it == first))
        });
        LineRow {
            name: LineName::OfTag(first),
            releases: vec![first],
            is_unaffected: false,
            standing,
            route,
        }
    }
}

fn route(standing: &Standing<'_>, is_merged_forward: bool) -> Route {
    match standing.carrier.and_then(|turn| turn.link) {
        _ if standing.is_relanded() => Route::Reland,
        _ if is_merged_forward => Route::ForwardMerge,
        Some(_) if standing.carrier.is_some_and(|turn| turn.reverts > 0) => Route::Reland,
        Some(_) => Route::Backport,
        None => Route::Landed,
    }
}

impl<'a> Sources<'a> {
    /// The releases that a branch is named for, in version order.
    pub fn releases_of(self, branch: Branch<'_>, series: Series<'_>) -> &'a [TagId] {
        let find = || self.releases_starting_with(branch.line()).to_vec();
        match series.is_main() && !branch.line().is_empty() {
            true => self.known.releases_of_branches[branch.index()].get_or_init(find),
            false => &[],
        }
    }

    fn releases_starting_with(self, line: &[u64]) -> &'a [TagId] {
        let (tags, all) = (&self.facts.tags, self.releases(self.facts.tags.main()));
        let from_line = &all[all.partition_point(|&it| tags.get(it).version() < line)..];
        &from_line[..from_line.partition_point(|&it| tags.get(it).version().starts_with(line))]
    }

    /// Whether a tag is on a branch, or one step off it, as where releasing makes a commit of its own.
    fn is_on(self, branch: Branch<'_>, tag: Tag<'_>) -> bool {
        let (graph, trunk) = (&self.facts.graph, self.facts.branches.default());
        let is_on_trunk = trunk.is_some_and(|it| it.has(graph, tag.commit()));
        let parent = graph.parent(tag.commit(), 0).filter(|_| !is_on_trunk);
        let mut commits = [tag.commit()].into_iter().chain(parent);
        commits.any(|it| branch.has(graph, it))
    }

    /// Whether a branch is for a version that is yet to come. A branch `release-1.30` in a library at
    /// version 0.30 is not: it has the number of the product that the library is made for.
    fn is_next_line(self, branch: Branch<'_>, series: Series<'a>) -> bool {
        let latest = self.releases(series).last().filter(|_| series.is_main());
        let (line, latest) = (
            branch.line(),
            latest.map(|&it| self.facts.tags.get(it).version()),
        );
        let starts_major = line.get(1).is_none_or(|&minor| minor == 0);
        latest
            .is_some_and(|latest| latest < line && (latest.first() == line.first() || starts_major))
    }

    /// Whether a commit is among a branch's first parents.
    fn is_on_line(self, branch: Branch<'_>, commit: Position) -> bool {
        let graph = &self.facts.graph;
        branch.has(graph, commit) && graph.is_on_line_of(branch.tip(), commit)
    }

    /// Whether an entry landed on the default branch. The point where a release branch was cut can't
    /// tell that, since the branch may merge the default branch again before its first release.
    fn is_from_trunk(self, id: EntryId) -> bool {
        let outer = self
            .entry(id)
            .nested_in()
            .filter(|it| !it.has(Flag::MergesForward));
        let mut commits = [id].into_iter().chain(outer.map(|it| it.id()));
        let trunk = self.facts.branches.default();
        trunk.is_some_and(|trunk| commits.any(|it| self.is_on_line(trunk, self.facts.commit(it))))
    }

    /// Whether an entry was made on an older line than a branch that has it.
    fn was_merged_forward(self, id: EntryId, branch: Branch<'_>) -> bool {
        let (entry, commit) = (self.entry(id), self.facts.commit(id));
        let is_from_elsewhere = || match entry.release_branch() {
            Some(own) => own.name() != branch.name(),
            None => entry
                .nested_in()
                .is_some_and(|it| it.has(Flag::MergesForward)),
        };
        !self.is_on_line(branch, commit) && !self.is_from_trunk(id) && is_from_elsewhere()
    }
}
