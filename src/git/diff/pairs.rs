//! Pairs each changed file with its earlier version, across renames.

use anyhow::Result;
use git2::{Delta, DiffFile, FileMode};

use crate::git::contents::{ChangedFile, ItemKind, Rename, Shortfall, TreeItem};
use crate::git::convert::from_oid;
use crate::git::pathspec::{Pathspec, Pathspecs};
use crate::git::repo::Repo;
use crate::limits;

/// One file's two versions.
pub struct Pair<'a> {
    pub old: DiffFile<'a>,
    pub new: DiffFile<'a>,
    pub status: Delta,
    /// Its place in libgit2's diff. That of a rename is the place of its addition.
    pub at: usize,
}

impl Repo {
    /// libgit2 can find renames too, but it compares each deleted file with each added one, and cannot be stopped.
    pub(super) fn pairs<'a>(
        &self,
        changes: &'a git2::Diff<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<(Vec<Pair<'a>>, Option<Shortfall>)> {
        let (mut pairs, mut files) = (Vec::new(), Vec::new());
        for (at, delta) in changes.deltas().enumerate() {
            let (old, new, status) = (delta.old_file(), delta.new_file(), delta.status());
            files.push(ChangedFile {
                path: String::from_utf8_lossy(stored_path(&new)).into_owned(),
                old: old.exists().then(|| item(&old)),
                new: new.exists().then(|| item(&new)),
            });
            pairs.push(Some(Pair {
                old,
                new,
                status,
                at,
            }));
        }
        let (contents, most_pairs) = (self.contents()?, limits::DIFF_EDITED_RENAMES.pow(2));
        let (renames, shortfall) = contents.reader().renames(&files, most_pairs, abandoned);
        for Rename { from, to } in renames {
            if let (Some(deleted), Some(added)) = (pairs[from].take(), &mut pairs[to]) {
                (added.old, added.status) = (deleted.old, Delta::Renamed);
            }
        }
        Ok((pairs.into_iter().flatten().collect(), shortfall))
    }
}

pub fn stored_path<'a>(file: &DiffFile<'a>) -> &'a [u8] {
    file.path_bytes().unwrap_or_default()
}

fn item(file: &DiffFile<'_>) -> TreeItem {
    let kind = match file.mode() {
        FileMode::Commit => ItemKind::Submodule,
        FileMode::Link => ItemKind::Link,
        FileMode::BlobExecutable => ItemKind::Executable,
        _ => ItemKind::File,
    };
    let id = from_oid(file.id());
    TreeItem { id, kind }
}

/// A renamed file counts under either name.
pub fn is_wanted(pair: &Pair<'_>, paths: &[Pathspecs]) -> bool {
    let is_taken = |file: &DiffFile<'_>| {
        let (path, item) = (String::from_utf8_lossy(stored_path(file)), item(file));
        let any_of = |list: &[Pathspec]| list.iter().any(|it| it.matches(&path, item));
        paths
            .iter()
            .any(|it| any_of(&it.included) && !any_of(&it.excluded))
    };
    paths.is_empty() || is_taken(&pair.old) || is_taken(&pair.new)
}

pub fn changed_modes(pair: &Pair<'_>) -> Option<[u32; 2]> {
    let files = [&pair.old, &pair.new];
    let [old, new] = files.map(|file| file.exists().then(|| u32::from(file.mode())));
    Some([old?, new?]).filter(|_| old != new)
}
