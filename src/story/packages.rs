//! Which series a change ships in, by the files that it touched.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pieces;
use super::sources::Sources;
use crate::commits::Changes;
use crate::history::{CommitRef, EntryId, EntryRef, History, Piece, Series, SeriesId, Tag, leaf};
use crate::message::fragment;
use crate::model::{DAY, ObjectId};

/// Folders whose subfolders are packages even without a manifest that says so.
#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "packages", "crates", "libs", "lib", "modules", "plugins", "apps", "charts", "services", "components",
    "tools", "sdk", "pkgs", "gems", "extensions", "providers", "helm",
];
/// A package without a tag for this long before a change has been folded into the project.
const LONGEST_SLEEP: i64 = 2 * 365 * DAY;

/// Innermost first.
fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end])
}

fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |byte: u8| {
        if byte == b'_' {
            b'-'
        } else {
            byte.to_ascii_lowercase()
        }
    };
    one.bytes().map(plain).eq(other.bytes().map(plain))
}

/// Whether a folder is a package's, going by the settings or by the name of its tags.
fn names_folder(series: Series<'_>, folder: &str) -> bool {
    if let Some(configured) = series.configured_folder() {
        return configured == folder;
    }
    let (parent, own) = folder.rsplit_once('/').unwrap_or(("", folder));
    let is_in_usual_place = parent.is_empty() || CONTAINERS.contains(&leaf(parent));
    // The tag of a Go module holds its whole path.
    let is_path = series.name().contains('/') && !series.name().starts_with('@');
    let has_its_name = || {
        is_same_name(leaf(series.name()), own)
            || is_same_name(series.name(), &format!("{}-{own}", leaf(parent)))
    };
    is_same_name(series.name(), folder) || (is_in_usual_place && !is_path && has_its_name())
}

/// Whether a tree has a folder with a manifest where a package of some name would usually be.
pub fn has_package(changes: &Changes, tree: ObjectId, name: &str) -> bool {
    let inside = CONTAINERS.iter().map(|it| format!("{it}/{}", leaf(name)));
    let mut folders = inside.chain([name.to_owned()]);
    folders.any(|folder| !changes.packages_in(tree, &folder).is_empty())
}

impl<'a> EntryRef<'a> {
    /// Those that cover the files it touched. The main series comes first, and stands in when the
    /// files can't be read.
    pub fn series(self) -> Vec<Series<'a>> {
        let (sources, tags) = (Sources::of(self), &self.tables().facts().tags);
        if tags.packages().len() == 0 {
            return vec![tags.main()];
        }
        let covering = || {
            sources
                .covering(self.id())
                .unwrap_or(vec![SeriesId::main()])
        };
        let ids = sources.known.series.get_or(self.id(), covering);
        ids.iter().map(|&id| tags.series(id)).collect()
    }

    pub fn first_tag(self) -> Option<Tag<'a>> {
        self.first_of(|series| self.first_tag_in(series))
    }

    pub fn first_release(self) -> Option<Tag<'a>> {
        self.first_of(|series| self.first_release_in(series))
    }

    /// From the main series if it ships in that, and else the oldest from its packages.
    fn first_of(self, first: impl Fn(Series<'a>) -> Option<Tag<'a>>) -> Option<Tag<'a>> {
        let all = self.series().into_iter().filter_map(first);
        all.min_by_key(|tag| (!tag.series().is_main(), tag.id()))
    }

    /// A release that has one of its commits, but not the entry. The branch that it merged was then
    /// released by itself.
    pub fn release_ahead(self, commit: CommitRef<'_>) -> Option<Tag<'a>> {
        let facts = self.tables().facts();
        let first =
            self.first_of(|series| series.first_release(&facts.graph, commit.position()))?;
        (!facts
            .graph
            .contains(first.commit(), facts.work(Piece::whole(self.id()))))
        .then_some(first)
    }
}

impl History {
    /// The package that a path from the root lies in at the viewed commit.
    pub fn package_at(&self, path: &str) -> Option<Series<'_>> {
        let (sources, facts) = (Sources::new(self.tables()), self.tables().facts());
        let head = facts
            .graph
            .head()
            .filter(|_| facts.tags.packages().len() > 0)?;
        let mut folders = [path].into_iter().chain(folders_around(path));
        folders.find_map(|folder| sources.owner(facts.graph.tree(head), folder))
    }
}

impl<'a> Sources<'a> {
    /// Every series that could cover an entry, whatever files it touched.
    pub fn series_alive_at(self, id: EntryId) -> impl Iterator<Item = Series<'a>> {
        let packages = self.facts.tags.packages();
        let alive = packages.filter(move |&it| !self.follows_main(it) && self.is_awake(it, id));
        [self.facts.tags.main()].into_iter().chain(alive)
    }

    /// One tag doesn't show that a package has left the project's releases for a course of its own.
    fn follows_main(self, series: Series<'_>) -> bool {
        let is_tagged_once = !series.is_main() && series.releases().nth(1).is_none();
        let is_the_users_word = series.configured_folder().is_some();
        series.follows_main()
            || (is_tagged_once && !is_the_users_word && !self.facts.tags.main_is_guessed())
    }

    fn packages_in(self, tree: ObjectId, folder: &str) -> Vec<Option<Arc<str>>> {
        let trees = self.trees();
        trees.map_or_else(Vec::new, |it| it.packages_in(tree, folder))
    }

    fn covering(self, id: EntryId) -> Option<Vec<SeriesId>> {
        let change = pieces::whole_change(self.facts, id)?;
        let mut files = self.trees()?.files(change)?;
        // A fragment at the root is about the package that the change is to.
        files.retain(|file| !fragment::may_be_fragment(&file.path));
        let mut owners = FxHashMap::default();
        let mut found = Vec::new();
        for file in &files {
            let folders = folders_around(&file.path);
            let root = self.facts.tags.main_is_guessed().then_some("");
            let mut owner = |folder| {
                *owners.entry(folder).or_insert_with(|| {
                    self.owner(change.new, folder)
                        .filter(|&it| self.is_awake(it, id))
                        .map(Series::id)
                })
            };
            found.push(
                folders
                    .chain(root)
                    .find_map(&mut owner)
                    .unwrap_or(SeriesId::main()),
            );
        }
        let asked = self
            .news(id)
            .into_iter()
            .flat_map(|it| it.fragment.packages);
        found.extend(asked.filter_map(|name| self.package_named(&name)));
        self.settle_followers(id, &mut found);
        found.sort_unstable();
        found.dedup();
        (!found.is_empty()).then_some(found)
    }

    /// Such a package's change ships in the main series, and in its own only if that comes first.
    fn settle_followers(self, id: EntryId, found: &mut Vec<SeriesId>) {
        let (facts, commit) = (self.facts, self.facts.commit(id));
        let follows = |&series: &SeriesId| self.follows_main(facts.tags.series(series));
        if found.iter().any(follows) {
            found.push(SeriesId::main());
        }
        let in_main = facts.first_release(commit);
        let comes_first = |&series: &SeriesId| {
            let own = facts
                .tags
                .series(series)
                .first_release(&facts.graph, commit);
            own.is_some_and(|own| in_main.is_none_or(|main| own.id() < main.id()))
        };
        found.retain(|series| !follows(series) || comes_first(series));
    }

    /// For a name as a manifest has it. Tags often leave out an npm package's scope.
    fn package_named(self, name: &str) -> Option<SeriesId> {
        let tags = &self.facts.tags;
        let is_named = |series: &Series<'_>| {
            let is_unscoped = name.starts_with('@') && is_same_name(series.name(), leaf(name));
            series.configured_folder().is_none()
                && (is_unscoped || is_same_name(series.name(), name))
        };
        tags.packages()
            .chain([tags.main()])
            .find(is_named)
            .map(Series::id)
    }

    /// The package that a folder of a tree is.
    fn owner(self, tree: ObjectId, folder: &str) -> Option<Series<'a>> {
        let tags = &self.facts.tags;
        let names = self.packages_in(tree, folder);
        let by_manifest = names
            .iter()
            .flatten()
            .find_map(|name| self.package_named(name));
        // A main series with a name has a folder too, which may lie inside a package's.
        let mut all = tags.packages().chain([tags.main()]);
        let by_name = || {
            let named = all.find(|&series| !folder.is_empty() && names_folder(series, folder));
            named.filter(|&series| !(names.is_empty() && self.needs_manifest(series, folder)))
        };
        by_manifest.map(|id| tags.series(id)).or_else(by_name)
    }

    /// A folder that was tagged as a Go module is a part of the main module while it has no `go.mod`.
    fn needs_manifest(self, series: Series<'_>, folder: &str) -> bool {
        let last = series.tags().next_back();
        let last = last.filter(|tag| tag.name().starts_with(&format!("{folder}/v")));
        let tree = last.map(|tag| self.facts.graph.tree(tag.commit()));
        series.configured_folder().is_none()
            && tree.is_some_and(|tree| !self.packages_in(tree, folder).is_empty())
    }

    fn is_awake(self, series: Series<'_>, change: EntryId) -> bool {
        let last = series
            .tags()
            .next_back()
            .and_then(|tag| self.facts.graph.first_row(tag.commit()));
        last.is_some_and(|row| {
            self.seconds(change).saturating_sub(row.time().seconds) <= LONGEST_SLEEP
        })
    }
}
