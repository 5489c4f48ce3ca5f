//! Where a change stands on each release line.

use super::entry_ref::EntryRef;
use super::graph::{Graph, Position};
use super::presence::{Family, Presence, Reach};
use super::releases::{Branch, Series, Tag};
use super::story::Story;
use crate::commits::Flag;
use crate::model::{DAY, RefKind};

/// A line with a release this shortly before a change landed was still being kept up.
const SINCE_RELEASE: i64 = 91 * DAY;
/// The newest line before the change gets longer, as does one that still has commits.
const SINCE_RELEASE_IF_TENDED: i64 = 365 * DAY;
/// Of the lines that were cut after a change, this many get a row each. More say the same thing over.
const MOST_HEIRS: usize = 2;

/// How a change came to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// It landed there.
    Landing,
    /// The line was cut from the default branch afterwards.
    Inherited,
    Backport,
    ForwardMerge,
    Reland,
}

pub enum LineName<'a> {
    Branch(Branch<'a>),
    /// A line whose branch is gone, by the release that has the change.
    OfTag(Tag<'a>),
}

pub struct LineRow<'a> {
    pub name: LineName<'a>,
    pub presence: Presence<'a>,
    pub route: Route,
    /// One for each series. It is empty while the line has not released the change.
    pub releases: Vec<Tag<'a>>,
}

/// Each list has the newest line first.
#[derive(Default)]
pub struct LineTable<'a> {
    pub rows: Vec<LineRow<'a>>,
    /// Lines that were cut afterwards and fare as the default branch does, when they are too many for a row each.
    pub heirs: Vec<Branch<'a>>,
    /// Lines that had ended before, and lack it.
    pub ended: Vec<Branch<'a>>,
}

impl<'a> LineTable<'a> {
    pub fn of(family: &Family<'a>) -> Self {
        let entry = family.story().entry();
        let facts = &entry.tables.facts;
        let mut table = Self::default();
        let mut is_newest_older_line = true;
        for branch in facts.branches.iter().filter(|it| !it.is_default()) {
            let row = row(family, branch, &[]);
            let is_heir = row.route == Route::Inherited;
            let is_alive = was_alive(branch, entry, is_newest_older_line && !is_heir);
            is_newest_older_line &= is_heir;
            match row.presence {
                Presence::Missing if !is_alive => table.ended.push(branch),
                _ => table.rows.push(row),
            }
        }
        let own_routes = table
            .rows
            .iter()
            .filter(|row| row.route != Route::Inherited);
        let claimed: Vec<_> = own_routes.flat_map(|row| row.releases.clone()).collect();
        let default = facts.branches.default().map(|it| row(family, it, &claimed));
        table.rows.splice(..0, default);
        table.add_lines_without_branches(family.story());
        table.fold_heirs();
        table
    }

    fn add_lines_without_branches(&mut self, story: &Story<'a>) {
        for carrier in story.carriers() {
            for tag in story.releases_carrying(carrier) {
                if !tag.series().is_main()
                    || self.rows.iter().any(|row| row.releases.contains(&tag))
                {
                    continue;
                }
                let is_older =
                    |row: &LineRow<'_>| !row.line().is_empty() && row.line() < tag.line();
                let place = self
                    .rows
                    .iter()
                    .position(is_older)
                    .unwrap_or(self.rows.len());
                let is_later_route = story.routes(carrier).iter().skip(1).any(|&it| it == tag);
                let route = route_of(story, carrier, is_later_route);
                let presence = Presence::Has(carrier);
                self.rows.insert(
                    place,
                    LineRow {
                        name: LineName::OfTag(tag),
                        presence,
                        route,
                        releases: vec![tag],
                    },
                );
            }
        }
    }

    fn fold_heirs(&mut self) {
        let fate = |row: &LineRow<'_>| match row.presence {
            Presence::Reverted { by, .. } => (false, Some(by.id())),
            presence => (matches!(presence, Presence::Has(_)), None),
        };
        let defaults = self.rows.first().map(fate);
        let heir = |row: &LineRow<'a>| match (&row.name, row.route) {
            (&LineName::Branch(branch), Route::Inherited) if Some(fate(row)) == defaults => {
                Some(branch)
            }
            _ => None,
        };
        let heirs: Vec<_> = self.rows.iter().filter_map(heir).collect();
        if heirs.len() > MOST_HEIRS {
            self.rows.retain(|row| heir(row).is_none());
            self.heirs = heirs;
        }
    }
}

impl<'a> LineRow<'a> {
    /// Empty where the name tells no version.
    pub fn line(&self) -> &'a [u64] {
        match self.name {
            LineName::Branch(branch) => branch.line(),
            LineName::OfTag(tag) => tag.line(),
        }
    }
}

fn is_named_for(branch: Branch<'_>, release: Tag<'_>) -> bool {
    !branch.line().is_empty() && release.version().starts_with(branch.line())
}

/// Whether a commit is among a branch's first parents.
fn is_on_line(graph: &Graph, branch: Branch<'_>, commit: Position) -> bool {
    graph.fork_point(branch.tip(), commit) == Some(commit)
}

/// Old branches get a commit now and then for their tooling alone, so releases tell more.
fn was_alive(branch: Branch<'_>, entry: EntryRef<'_>, is_newest: bool) -> bool {
    let facts = &entry.tables.facts;
    let age_of = |commit| {
        let row = facts.graph.first_row(commit);
        entry
            .time()
            .seconds
            .saturating_sub(row.map_or(0, |row| row.time().seconds))
    };
    let mut releases = facts.tags.main().releases();
    let last = releases.rfind(|&tag| is_named_for(branch, tag));
    // A branch that is named for one release ends with it.
    if let Some(last) = last.filter(|last| branch.line().len() > last.line().len()) {
        return age_of(last.commit()) <= 0;
    }
    let age = age_of(last.map_or(branch.tip(), Tag::commit));
    let is_tended = is_newest || age_of(branch.tip()) <= SINCE_RELEASE;
    age <= if is_tended {
        SINCE_RELEASE_IF_TENDED
    } else {
        SINCE_RELEASE
    }
}

/// `claimed` are the releases that other lines made of the change by routes of their own.
fn row<'a>(family: &Family<'a>, branch: Branch<'a>, claimed: &[Tag<'a>]) -> LineRow<'a> {
    let (presence, story) = family.presence(&Reach::branch(branch));
    let (mut route, mut releases) = (Route::Landing, Vec::new());
    if let Presence::Has(carrier) | Presence::Reverted { carrier, .. } = presence {
        let graph = &carrier.tables.facts.graph;
        let is_heir = branch.inherits(graph, carrier.stored().commit)
            || (!branch.is_default() && is_from_trunk(carrier));
        route = match is_heir {
            true => Route::Inherited,
            false => route_of(story, carrier, was_merged_forward(carrier, branch)),
        };
        let candidates = story.releases_carrying(carrier);
        for &series in story.series() {
            let of_series = candidates
                .iter()
                .copied()
                .filter(|tag| tag.series() == series);
            // In git-flow, a release branch's tag is on the merge that ends it.
            let is_its_own =
                |tag: &Tag<'_>| branch.is_default() && is_on_line(graph, branch, tag.commit());
            let mut unclaimed = of_series.filter(|tag| !claimed.contains(tag) || is_its_own(tag));
            releases.extend(match branch.is_default() {
                true => unclaimed.find(|&tag| is_after_landing(carrier, tag)),
                false => release_of_line(story, carrier, branch, series, unclaimed),
            });
        }
    }
    LineRow {
        name: LineName::Branch(branch),
        presence,
        route,
        releases,
    }
}

fn route_of(story: &Story<'_>, carrier: EntryRef<'_>, is_merged_forward: bool) -> Route {
    let event = story.events().iter().find(|event| event.by == carrier);
    match event.map(|event| event.link.kind) {
        Some(RefKind::Reverts) => Route::Reland,
        _ if is_merged_forward => Route::ForwardMerge,
        _ if carrier.originals().next().is_some() => Route::Backport,
        _ => Route::Landing,
    }
}

/// A release branch may merge the default branch again after it was cut, until its first release.
fn is_from_trunk(carrier: EntryRef<'_>) -> bool {
    let facts = &carrier.tables.facts;
    let outer = carrier
        .nested_in()
        .filter(|it| !it.has(Flag::MergesForward));
    let commit = outer.unwrap_or(carrier).stored().commit;
    let default = facts.branches.default();
    default.is_some_and(|trunk| is_on_line(&facts.graph, trunk, commit))
}

/// Whether the change was made on an older line than a branch that has it.
fn was_merged_forward(carrier: EntryRef<'_>, branch: Branch<'_>) -> bool {
    let facts = &carrier.tables.facts;
    let commit = carrier.stored().commit;
    let mut older = facts
        .branches
        .iter()
        .skip_while(|it| it.name() != branch.name())
        .skip(1);
    let graph = &facts.graph;
    !is_from_trunk(carrier)
        && older.any(|it| it.has(graph, commit) && !it.inherits(graph, commit))
        && !is_on_line(graph, branch, commit)
}

/// A release from before the forward merge that brought a change is an older line's.
fn is_after_landing(carrier: EntryRef<'_>, tag: Tag<'_>) -> bool {
    let merge = carrier
        .nested_in()
        .filter(|outer| outer.has(Flag::MergesForward));
    let graph = &carrier.tables.facts.graph;
    merge.is_none_or(|merge| graph.contains(tag.commit(), merge.stored().commit))
}

fn release_of_line<'a>(
    story: &Story<'a>,
    carrier: EntryRef<'a>,
    branch: Branch<'a>,
    series: Series<'a>,
    mut routes: impl Iterator<Item = Tag<'a>>,
) -> Option<Tag<'a>> {
    let graph = &carrier.tables.facts.graph;
    let is_of_line = |&tag: &Tag<'_>| series.is_main() && is_named_for(branch, tag);
    let Some(first) = series.releases().find(is_of_line) else {
        // The name doesn't tell its releases, so they are those on the branch or one step off it.
        let trunk = carrier.tables.facts.branches.default();
        let is_on_it = |tag: &Tag<'_>| {
            let is_on_trunk = trunk.is_some_and(|it| it.has(graph, tag.commit()));
            let parent = graph.parent(tag.commit(), 0).filter(|_| !is_on_trunk);
            let mut commits = [tag.commit()].into_iter().chain(parent);
            commits.any(|it| branch.has(graph, it))
        };
        if series.is_main() && is_next_line(branch, series) {
            return None;
        }
        let routes: Vec<_> = routes.collect();
        let inherited = routes
            .first()
            .filter(|_| series.is_main() && branch.inherits(graph, carrier.stored().commit));
        return routes
            .iter()
            .find(|&tag| is_on_it(tag))
            .or(inherited)
            .copied();
    };
    let is_inherited = graph.contains(first.commit(), carrier.stored().commit)
        && story.remover(carrier, first.commit()).is_none();
    routes.find(is_of_line).or(is_inherited.then_some(first))
}

/// Whether a branch is for a version that is yet to come. A branch `release-1.30` in a library at
/// version 0.30 is not: it has the number of the product that the library is made for.
fn is_next_line(branch: Branch<'_>, series: Series<'_>) -> bool {
    let (line, latest) = (branch.line(), series.releases().map(Tag::version).max());
    let starts_major = line.get(1).is_none_or(|&minor| minor == 0);
    latest.is_some_and(|latest| latest < line && (latest.first() == line.first() || starts_major))
}
