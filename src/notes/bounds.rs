//! What the two ends of a range, and the paths, mean for its notes.

use super::changesets::OtherPackages;
use crate::detail::Classifier;
use crate::git::{Contents, PathWatcher, Pathspecs, Sighting};
use crate::history::{CommitRef, EntryRef, Family, History, Reach, Series};

/// The part of the repository that the notes keep to.
pub struct Bounds<'a> {
    /// That of a release, or of the package whose tag bounds a range.
    pub(super) series: Option<Series<'a>>,
    pub(super) other_packages: OtherPackages,
    pub(super) classifier: Classifier<'a>,
    paths: Option<(Contents, Vec<Pathspecs>)>,
}

impl<'a> Bounds<'a> {
    pub fn new(history: &'a History, paths: Option<(Contents, Vec<Pathspecs>)>) -> Self {
        // Paths may well name a package's folder, which the main series doesn't cover.
        let tagged = tagged_series(history).filter(|it| !it.is_main() || paths.is_none());
        let is_release = history.scope().release.is_some();
        let package = tagged.filter(|it| is_release || !it.name().is_empty());
        let other_packages = package.map(|own| OtherPackages::beside(own, history));
        Self {
            series: tagged.filter(|it| is_release || !it.is_main()),
            other_packages: other_packages.unwrap_or_default(),
            classifier: Classifier::new(history),
            paths,
        }
    }

    /// Whether a commit changed the user's paths. It counts as such when that can't be told.
    pub(super) fn cover(&self, commit: CommitRef<'_>) -> bool {
        let Some((contents, lists)) = &self.paths else {
            return true;
        };
        let before = commit.first_parent().map(CommitRef::tree);
        lists.iter().any(|pathspecs| {
            PathWatcher::new(contents, pathspecs).compare(before, commit.tree())
                != Sighting::Unchanged
        })
    }
}

fn tagged_series(history: &History) -> Option<Series<'_>> {
    let scope = history.scope();
    let series = |name: &str| {
        let name = name.trim().trim_start_matches("refs/tags/");
        Some(history.tags().find(|tag| tag.name() == name)?.series())
    };
    if let Some(release) = &scope.release {
        return series(release);
    }
    let (start, end) = scope.name.split_once("..")?;
    series(end).or_else(|| series(start))
}

/// The commits that a range starts after.
pub struct Start<'a>(Vec<(CommitRef<'a>, Reach<'a>)>);

impl<'a> Start<'a> {
    pub fn of(history: &'a History) -> Self {
        let commits = history
            .scope()
            .excluded
            .iter()
            .filter_map(|id| history.commit(id));
        Self(commits.map(|it| (it, Reach::commit(it))).collect())
    }

    /// Whether it has the same change under another hash.
    pub fn has(&self, entry: EntryRef<'a>) -> bool {
        // What lands again on top of the start is news, and knowing so spares comparing patches.
        let mut apart = self
            .0
            .iter()
            .filter(|(start, _)| !entry.commit().contains(*start));
        apart.any(|(_, reach)| Family::of(entry).is_in(reach))
    }
}
