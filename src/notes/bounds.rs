//! What the two ends of a range, and the paths, mean for its notes.

use super::changesets::OtherPackages;
use crate::detail::{Classifier, Fragments};
use crate::git::{Contents, PathWatcher, Pathspecs, Sighting};
use crate::history::{CommitRef, EntryRef, History, Series};
use crate::story::{Revision, State};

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

    pub fn fragments(&self) -> &Fragments<'a> {
        &self.classifier.fragments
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

/// The two ends of a range. Its notes tell what the end has and the start hasn't.
pub struct Ends<'a> {
    start: Option<Revision<'a>>,
    end: Option<Revision<'a>>,
}

impl<'a> Ends<'a> {
    pub fn of(history: &'a History) -> Self {
        let (scope, revision) = (history.scope(), |id| {
            history.commit(id).map(Revision::commit)
        });
        Self {
            // `A^!` excludes every parent of a merge. Only the first is the start, since the second
            // already holds the work that the notes are about.
            start: scope.excluded.first().and_then(revision),
            end: revision(&scope.head),
        }
    }

    pub fn was_shipped(&self, entry: EntryRef<'a>) -> bool {
        (self.start.as_ref()).is_some_and(|start| entry.state_at(start).ships())
    }

    pub fn at_end(&self, entry: EntryRef<'a>) -> State {
        let end = self.end.as_ref();
        end.map_or(State::Has, |end| entry.state_at(end))
    }

    /// The changes from before the range that are new in it all the same, because only the start's
    /// line took them out.
    pub fn regained(&self, history: &'a History) -> Vec<EntryRef<'a>> {
        let ends = self.start.as_ref().zip(self.end.as_ref());
        let mut entries = ends.map_or_else(Vec::new, |(start, end)| history.regained(start, end));
        entries.sort_by_key(|entry| entry.id());
        entries.dedup();
        entries
    }
}
