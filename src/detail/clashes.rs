//! The entries behind a pick's conflict. On either side, those are the entries that last wrote the
//! conflicting lines and that the other side lacks. Blame can't see a deletion, so some may be left
//! out.

use std::cmp::Reverse;

use anyhow::Result;

use super::changes::diff;
use super::leads::{version_before, writers};
use crate::git::{Counterpart, Fetch, FileVersion, Parents, Repo};
use crate::history::{CommitRef, EntryId, EntryRef, History};
use crate::model::{DiffLine, FileChange};

/// Each file takes a blame, and a pick with more conflicts has no short cure.
const MOST_FILES: usize = 10;
/// Finding a line in the branch's file compares the two files.
const MOST_LINES_FOLLOWED: usize = 40;

#[derive(Clone, Copy)]
pub enum Side {
    /// The history that the entry was written on.
    Source,
    Branch,
}

/// Newest first. A file that can't be blamed gives none.
pub fn clashes(
    repo: &Repo,
    history: &History,
    (entry, paths): (EntryRef<'_>, &[String]),
    (onto, side): (CommitRef<'_>, Side),
    abandoned: &dyn Fn() -> bool,
) -> Vec<EntryId> {
    let Some(parent) = entry.first_commit().first_parent() else {
        return Vec::new();
    };
    let other = match side {
        Side::Source => onto,
        Side::Branch => parent,
    };
    let files = conflicting(diff(repo, entry, Fetch::Never, || {}).files, paths);
    let in_file = |file: &FileChange| {
        let (mut version, mut lines) = (version_before(entry, file)?, lines_at_changes(file));
        let mut find = || {
            if let Side::Branch = side {
                (version, lines) = on_branch(repo, version.clone(), &lines, onto)?;
            }
            writers(
                repo,
                history,
                &version,
                &lines,
                Parents::AllUntil(other.id()),
                abandoned,
            )
        };
        find()
            .inspect_err(|error| log::debug!("no entries for a conflict: {error:#}"))
            .ok()
    };
    let files = files.iter().take(MOST_FILES).take_while(|_| !abandoned());
    let mut found: Vec<_> = files.filter_map(in_file).flatten().collect();
    found.sort_by_key(|&id| Reverse((history.entry(id).commit().position(), id)));
    found.dedup();
    found.retain(|&id| !other.contains(history.entry(id).commit()));
    found
}

/// A conflict in a file that one side moved may go by the other path. Where its name changed too,
/// nothing tells which file it is, and all are kept.
fn conflicting(mut files: Vec<FileChange>, paths: &[String]) -> Vec<FileChange> {
    let have_same_name =
        |one: &str, other: &str| one.rsplit('/').next() == other.rsplit('/').next();
    let is_moved = |path: &&String| files.iter().all(|file| file.path != **path);
    let moved = Vec::from_iter(paths.iter().filter(is_moved));
    let has_namesake = |path: &&String| files.iter().any(|it| have_same_name(&it.path, path));
    if moved.iter().all(has_namesake) {
        files.retain(|file| {
            paths.contains(&file.path) || moved.iter().any(|it| have_same_name(&file.path, it))
        });
    }
    files
}

/// By their old numbers. A change to the line beside a changed one conflicts too.
fn lines_at_changes(file: &FileChange) -> Vec<u32> {
    let lines = file.lines();
    let is_near = |&at: &usize| {
        let around = &lines[at.saturating_sub(1)..lines.len().min(at + 2)];
        around.iter().any(DiffLine::is_change)
    };
    let near = (0..lines.len()).filter(is_near);
    near.filter_map(|at| lines[at].numbers[0]).collect()
}

fn on_branch(
    repo: &Repo,
    source: FileVersion,
    lines: &[u32],
    onto: CommitRef<'_>,
) -> Result<(FileVersion, Vec<u32>)> {
    let version = FileVersion {
        commit: Some(onto.id()),
        ..source.clone()
    };
    let theirs = repo.file_text(version, Fetch::Never)?;
    let source = repo.file_text(source, Fetch::Never)?;
    let place = |&line: &u32| {
        let (Counterpart::Line(at) | Counterpart::Gap(at)) = source.counterpart(line, &theirs);
        at
    };
    let mut places: Vec<_> = lines.iter().take(MOST_LINES_FOLLOWED).map(place).collect();
    places.sort_unstable();
    places.dedup();
    Ok((theirs.version, places))
}
