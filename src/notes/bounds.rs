//! What the two ends of a range mean for its notes.

use crate::history::{CommitRef, EntryRef, Family, History, Reach, Series};

/// The series that the notes keep to: that of a release, or of the package whose tag bounds a range.
pub fn series_of(history: &History) -> Option<Series<'_>> {
    let scope = history.scope();
    let series = |name: &str| {
        let name = name.trim().trim_start_matches("refs/tags/");
        Some(history.tags().find(|tag| tag.name() == name)?.series())
    };
    if let Some(release) = &scope.release {
        return series(release);
    }
    let (start, end) = scope.name.split_once("..")?;
    series(end)
        .or_else(|| series(start))
        .filter(|it| !it.is_main())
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
