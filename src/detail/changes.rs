//! An entry's diff, for which a partial clone may have to fetch.

use crate::git::{Fetch, Pathspecs, Repo};
use crate::history::{CommitRef, EntryRef};
use crate::model::{Diff, DiffNotice, ObjectId};

/// The entry's changes against its first parent.
pub fn diff(
    repo: &Repo,
    entry: EntryRef<'_>,
    fetch: Fetch,
    before_fetching: impl FnOnce(),
) -> Diff {
    diff_of(
        repo,
        [entry.first_commit(), entry.commit()],
        &[],
        fetch,
        before_fetching,
        &|| false,
    )
}

/// The changes of a run of commits, within `paths` if there are any. Once it is abandoned, only a part.
pub fn diff_of(
    repo: &Repo,
    [oldest, commit]: [CommitRef<'_>; 2],
    paths: &[Pathspecs],
    fetch: Fetch,
    before_fetching: impl FnOnce(),
    abandoned: &dyn Fn() -> bool,
) -> Diff {
    let parent = oldest.first_parent();
    // No tree has the null id, so a parent that can't be read is reported as a missing tree.
    let old_tree =
        (!commit.is_root()).then(|| parent.map_or(ObjectId::default(), |parent| parent.tree()));
    let mut diff = repo.diff(old_tree, commit.tree(), paths, abandoned);
    if !diff.lacks_objects() || !repo.is_partial_clone() || abandoned() {
        return diff;
    }
    let notice = if fetch == Fetch::Never {
        DiffNotice::CanFetch
    } else {
        before_fetching();
        let fetched = repo.fetch_for_diff(parent.map(|parent| parent.id()), commit.id());
        diff = repo.diff(old_tree, commit.tree(), paths, abandoned);
        match fetched {
            Ok(()) => DiffNotice::Fetched,
            Err(error) => DiffNotice::FetchFailed(error.to_string()),
        }
    };
    diff.notices.push(notice);
    diff
}
