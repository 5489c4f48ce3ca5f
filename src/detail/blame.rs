//! The change that each line of a file comes from.
//!
//! A blame along first parents stops at each PR, and is quicker than a whole one. Only a merge that
//! doesn't answer for its lines by itself is blamed again, through its other parents.

use std::ops::RangeInclusive;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::git::{BlamedLine, Blaming, Fetch, FileText, Parents, Repo};
use crate::history::{CommitRef, History, Kind};
use crate::model::ObjectId;

/// Each look into a merge starts git again. Past this many, and where most changes come by such
/// merges, one whole blame is quicker.
const MANY_MERGES: usize = 16;
/// So many looks run side by side.
const LOOKS_AT_ONCE: usize = 8;
/// More ranges could overflow a command line, and blaming the whole file gives the same answer.
const MOST_RANGES: usize = 500;

/// git needs no history, so this can run while that loads.
pub fn start(repo: &Repo, file: &FileText) -> Result<Blaming> {
    repo.start_blame(&file.version, &[], Parents::First, Fetch::Allowed)
}

/// Hands over each line once, as soon as its change is known.
pub fn trace(
    repo: &Repo,
    history: &History,
    file: &FileText,
    mut blaming: Blaming,
    abandoned: &dyn Fn() -> bool,
    found: &mut dyn FnMut(Vec<BlamedLine>),
) -> Result<()> {
    let mut unknown: FxHashSet<_> = (1..=file.lines.len() as u32).collect();
    let mut tell = |mut lines: Vec<BlamedLine>| {
        lines.retain(|line| unknown.remove(&line.number));
        found(lines);
    };
    let (ignored, mut opened, mut unopened) = (repo.ignored_revisions(), 0, 0);
    while let Some(lines) = blaming.next_lines(abandoned)? {
        let (mut merges, mut plain) = (Vec::new(), Vec::new());
        for lines in lines.chunk_by(|a, b| a.origin.version == b.origin.version) {
            match commit_of(history, &lines[0]).and_then(|it| way_into(history, it, &ignored)) {
                Some(parents) => merges.push((lines, parents)),
                None => plain.push(lines),
            }
        }
        tell(plain.concat());
        (opened, unopened) = (opened + merges.len(), unopened + plain.len());
        if opened > MANY_MERGES.max(unopened) {
            drop(blaming);
            let mut whole = repo.start_blame(&file.version, &[], Parents::All, Fetch::Allowed)?;
            while let Some(lines) = whole.next_lines(abandoned)? {
                tell(lines);
            }
            break;
        }
        for merges in merges.chunks(LOOKS_AT_ONCE) {
            let looks = merges
                .iter()
                .map(|&(lines, parents)| look_into(repo, lines, parents));
            for (look, &(lines, parents)) in Vec::from_iter(looks).into_iter().zip(merges) {
                let mut inner = look?.rest(abandoned)?;
                if let Parents::AllUntil(stop) = parents {
                    inner.retain(|line| !is_older(history, line, stop));
                }
                tell(renumbered(inner, lines));
            }
        }
    }
    Ok(())
}

pub(super) fn commit_of<'a>(history: &'a History, line: &BlamedLine) -> Option<CommitRef<'a>> {
    history.commit(&line.origin.version.commit?)
}

/// Whether a line's change is in the history of a commit.
fn is_older(history: &History, line: &BlamedLine, than: ObjectId) -> bool {
    let commits = history.commit(&than).zip(commit_of(history, line));
    commits.is_some_and(|(tip, change)| tip.contains(change))
}

/// Which parents to follow when blaming a merge's lines again. `None` where the commit is itself the
/// answer, as a single PR's merge is.
fn way_into(
    history: &History,
    commit: CommitRef<'_>,
    ignored: &FxHashSet<ObjectId>,
) -> Option<Parents> {
    let first_parent = commit.first_parent().filter(|_| commit.is_merge())?;
    let entry = history.entry(commit.entries().next()?);
    let has_ignored =
        !ignored.is_empty() && entry.brought_in().any(|it| ignored.contains(&it.id()));
    if has_ignored {
        return Some(Parents::All);
    }
    // Other PRs may be inside it, or of its batch.
    let has_others = entry.brought_in().len() > entry.merged().count();
    // Stop at the merge's first parent. Going further would take as long as a whole blame, and change
    // few lines.
    (entry.kind() != Kind::Pull || has_others).then_some(Parents::AllUntil(first_parent.id()))
}

/// Takes lines that one merge landed.
fn look_into(repo: &Repo, lines: &[BlamedLine], parents: Parents) -> Result<Blaming> {
    let runs = lines.chunk_by(|a, b| a.number_in_origin + 1 == b.number_in_origin);
    let span = |run: &[BlamedLine]| run[0].number_in_origin..=run[run.len() - 1].number_in_origin;
    let mut ranges: Vec<RangeInclusive<u32>> = runs.map(span).collect();
    if ranges.len() > MOST_RANGES {
        ranges.clear();
    }
    repo.start_blame(&lines[0].origin.version, &ranges, parents, Fetch::Allowed)
}

/// `inner` has the numbers that `outer`'s lines had at their merge. A line that it lacks stays the merge's.
fn renumbered(inner: Vec<BlamedLine>, outer: &[BlamedLine]) -> Vec<BlamedLine> {
    let inner: FxHashMap<_, _> = inner.into_iter().map(|line| (line.number, line)).collect();
    let from_inner = |line: &BlamedLine| BlamedLine {
        number: line.number,
        ..inner.get(&line.number_in_origin).unwrap_or(line).clone()
    };
    outer.iter().map(from_inner).collect()
}
