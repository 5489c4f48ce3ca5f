//! The entries that last wrote the lines which an entry changes. They are leads, and no causes:
//! blame names the true cause of a bug less than half of the time.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::blame::commit_of;
use super::changes::diff;
use crate::git::{Fetch, FileVersion, Parents, Repo};
use crate::history::{EntryId, EntryRef, History};
use crate::model::{Change, DiffLineKind, FileChange};
use crate::story::{Family, State};

/// Each file takes a blame, and a change to more than this is no narrow fix.
const MOST_FILES: usize = 20;
/// More could overflow a command line.
const MOST_RANGES: usize = 500;

pub struct Lead {
    pub entry: EntryId,
    pub lines: usize,
}

/// Those with the most lines come first. There are none for a change that states its cause, or
/// that no line is missing. Nothing is fetched, and a file that can't be blamed gives no lead.
pub fn leads(
    repo: &Repo,
    history: &History,
    family: &Family<'_>,
    abandoned: &dyn Fn() -> bool,
) -> Vec<Lead> {
    let mut lines = family.lines().into_iter();
    if family.causes().entries().len() > 0 || !lines.any(|it| it.standing.state == State::Missing) {
        return Vec::new();
    }
    let entry = family.entry();
    let files = diff(repo, entry, Fetch::Never, || {}).files;
    if files.len() > MOST_FILES {
        return Vec::new();
    }
    let mut counts = FxHashMap::default();
    for file in files.iter().take_while(|_| !abandoned()) {
        let removed = file
            .lines()
            .iter()
            .filter(|line| line.kind == DiffLineKind::Removed);
        let lines: Vec<_> = removed.filter_map(|line| line.numbers[0]).collect();
        let Some(before) = version_before(entry, file) else {
            continue;
        };
        match writers(repo, history, &before, &lines, Parents::All, abandoned) {
            Ok(writers) => writers
                .into_iter()
                .for_each(|id| *counts.entry(id).or_default() += 1),
            Err(error) => log::warn!("going on without a file's leads: {error:#}"),
        }
    }
    let leads = counts
        .into_iter()
        .map(|(entry, lines)| Lead { entry, lines });
    let mut leads: Vec<_> = leads.collect();
    leads.sort_by_key(|lead| Reverse((lead.lines, history.entry(lead.entry).time_order())));
    leads
}

/// `None` for a root commit.
pub(super) fn version_before(entry: EntryRef<'_>, file: &FileChange) -> Option<FileVersion> {
    Some(FileVersion {
        path: match &file.change {
            Change::Renamed { from } => from.clone(),
            _ => file.path.clone(),
        },
        commit: Some(entry.first_commit().first_parent()?.id()),
    })
}

/// The entry that last wrote each of some lines, which are in order.
pub(super) fn writers(
    repo: &Repo,
    history: &History,
    file: &FileVersion,
    lines: &[u32],
    parents: Parents,
    abandoned: &dyn Fn() -> bool,
) -> Result<Vec<EntryId>> {
    let runs = lines.chunk_by(|a, b| a + 1 == *b).take(MOST_RANGES);
    let ranges: Vec<RangeInclusive<u32>> = runs.map(|run| run[0]..=run[run.len() - 1]).collect();
    if ranges.is_empty() {
        return Ok(Vec::new());
    }
    let blaming = repo.start_blame(file, &ranges, parents, Fetch::Never)?;
    let lines = blaming.rest(abandoned)?.into_iter();
    Ok(Vec::from_iter(lines.filter_map(|line| {
        commit_of(history, &line)?.entries().next()
    })))
}
