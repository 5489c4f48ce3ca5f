//! A file as it was before the change that one of its lines comes from.

use anyhow::{Context, Result};

use super::blame::commit_of;
use super::changes::diff_of;
use super::moves::source_of;
use crate::git::{BlamedLine, Counterpart, Fetch, FileText, FileVersion, Repo};
use crate::history::{CommitRef, History, Kind};

/// That file, and where the line was in it. If the change moved the line, it may be another file.
pub fn before(
    repo: &Repo,
    history: &History,
    line: &BlamedLine,
    abandoned: &dyn Fn() -> bool,
) -> Result<(FileText, Counterpart)> {
    let changed = repo.file_text(line.origin.version.clone(), Fetch::Allowed)?;
    let change = commits_of_change(history, line);
    let parent = change.and_then(|[first, _]| first.first_parent());
    let text_before = |path: &str| {
        let version = FileVersion {
            path: path.to_owned(),
            commit: Some(parent.context("the change has no parent")?.id()),
        };
        repo.file_text(version, Fetch::Allowed)
    };
    // A PR may have added or renamed the file before the commit that blame names.
    let earlier = line.origin.previous.as_ref().map(|previous| {
        text_before(&previous.path).or_else(|_| repo.file_text(previous.clone(), Fetch::Allowed))
    });
    let earlier = earlier.transpose()?.map(|earlier| {
        let counterpart = changed.counterpart(line.number_in_origin, &earlier);
        (earlier, counterpart)
    });
    let seems_new = !matches!(earlier, Some((_, Counterpart::Line(_))));
    if let Some(change) = change.filter(|_| seems_new && parent.is_some()) {
        let diff = diff_of(repo, change, &[], Fetch::Allowed, || {}, abandoned);
        if let Some((path, number)) = source_of(&changed, line.number_in_origin, &diff, abandoned) {
            return Ok((text_before(path)?, Counterpart::Line(number)));
        }
    }
    earlier.context(match history.gap() {
        Some(_) => "No earlier version is here, but this clone's history is cut",
        None => "Nothing came before: that change added the file",
    })
}

/// The first and last commit of a line's change, or `None` if it is not committed. A PR is one
/// change, because an earlier commit of the same PR may have changed the line too.
fn commits_of_change<'a>(history: &'a History, line: &BlamedLine) -> Option<[CommitRef<'a>; 2]> {
    let commit = commit_of(history, line)?;
    let entry = commit.entries().next().map(|id| history.entry(id));
    let pull = entry.filter(|entry| entry.kind() == Kind::Pull);
    Some(pull.map_or([commit; 2], |it| [it.first_commit(), it.commit()]))
}
