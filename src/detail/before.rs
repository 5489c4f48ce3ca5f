//! A file as it was before the change that one of its lines comes from.

use anyhow::{Context, Result};

use super::blame::{commit_of, is_older};
use crate::git::{BlamedLine, Counterpart, Fetch, FileText, FileVersion, Parents, Repo};
use crate::history::{CommitRef, History, Kind};

/// git takes lines for moved only in a block of some length, so this many on each side are blamed too.
const NEIGHBOURS: u32 = 5;

/// That file, and where the line was in it.
pub fn before(
    repo: &Repo,
    history: &History,
    line: &BlamedLine,
    abandoned: &dyn Fn() -> bool,
) -> Result<(FileText, Counterpart)> {
    let changed = repo.file_text(line.origin.version.clone(), Fetch::Allowed)?;
    let earlier = earlier_version(repo, history, line)?.map(|earlier| {
        let counterpart = changed.counterpart(line.number_in_origin, &earlier);
        (earlier, counterpart)
    });
    let seems_new = !matches!(earlier, Some((_, Counterpart::Line(_))));
    if seems_new && let Some(source) = source_of(repo, &changed, line.number_in_origin, abandoned)?
    {
        let parent = commit_of(history, line).and_then(CommitRef::first_parent);
        // One of a merge's own commits is a part of the change that is being stepped over.
        if parent.is_some_and(|parent| !is_older(history, &source, parent.id())) {
            return before(repo, history, &source, abandoned);
        }
        let file = repo.file_text(source.origin.version.clone(), Fetch::Allowed)?;
        return Ok((file, Counterpart::Line(source.number_in_origin)));
    }
    earlier.context(match history.gap() {
        Some(_) => "No earlier version is here, but this clone's history is cut",
        None => "Nothing came before: that change added the file",
    })
}

/// `None` when the change added the file.
fn earlier_version(repo: &Repo, history: &History, line: &BlamedLine) -> Result<Option<FileText>> {
    let Some(previous) = line.origin.previous.clone() else {
        return Ok(None);
    };
    // A PR is one step, so go to the version before its first commit. An earlier commit of the same PR
    // may have changed the line too.
    let before_pull = || {
        let entry = history.entry(commit_of(history, line)?.entries().next()?);
        let parent = entry.first_commit().first_parent();
        let version = FileVersion {
            commit: Some(parent.filter(|_| entry.kind() == Kind::Pull)?.id()),
            ..previous.clone()
        };
        // The PR may have added or renamed the file.
        repo.file_text(version, Fetch::Allowed).ok()
    };
    match before_pull() {
        None => repo.file_text(previous, Fetch::Allowed).map(Some),
        found => Ok(found),
    }
}

/// Another commit that a line comes from, though this version seems to add it. The line may have
/// been in another file, or a PR may have moved the file and then rewritten most of it.
fn source_of(
    repo: &Repo,
    file: &FileText,
    number: u32,
    abandoned: &dyn Fn() -> bool,
) -> Result<Option<BlamedLine>> {
    let last = (number + NEIGHBOURS).min(file.lines.len() as u32);
    let around = number.saturating_sub(NEIGHBOURS).max(1)..=last;
    let mut blaming = repo.start_blame(
        &file.version,
        &[around],
        Parents::AllAndMoves,
        Fetch::Allowed,
    )?;
    while let Some(lines) = blaming.next_lines(abandoned)? {
        if let Some(line) = lines.into_iter().find(|line| line.number == number) {
            return Ok(Some(line).filter(|it| it.origin.version.commit != file.version.commit));
        }
    }
    Ok(None)
}
