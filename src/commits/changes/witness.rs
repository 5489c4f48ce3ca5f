//! Looks for a change's telling lines in another commit's files.
//!
//! This works one way only. Lines that are there show that the change is, but absent lines prove
//! nothing, since code gets rewritten.

use std::cell::LazyCell;
use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::outline::Change;
use super::patch::{Patch, count_shared};
use super::source::{Changes, Question};
use crate::git::{ChangedFile, EditedLine, TreeItem};
use crate::model::ObjectId;

/// A change needs this many telling lines to be recognised by them. Fewer can be there by chance, as
/// when two fixes add the same check.
const FEWEST_LINES: usize = 4;
/// A pick may have had to rework one line in this many.
const LINES_PER_ABSENT: usize = 10;
/// A revert may leave one line in this many, such as a helper that others have come to use.
const LINES_PER_LEFTOVER: usize = 4;
/// A candidate is first tested on this many files, those with the most telling lines. A real pick adds
/// lines to at least one of them.
const FILES_WATCHED: usize = 3;
/// Each file is read at each commit that is asked about, and a larger change is no single fix.
const MOST_FILES: usize = 200;

/// How many of a change's telling lines were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub found: u32,
    pub of: u32,
}

impl Tally {
    pub fn is_nearly_all(self) -> bool {
        LINES_PER_ABSENT * (self.of - self.found) as usize <= self.of as usize
    }

    /// Whether the lines found are too many to be leftovers, or to be there by chance.
    pub fn is_a_real_part(self) -> bool {
        let found = self.found as usize;
        found >= FEWEST_LINES && LINES_PER_LEFTOVER * found > self.of as usize
    }
}

/// The telling lines of one change.
pub struct Witness<'a> {
    changes: &'a Changes,
    patch: &'a Patch,
    /// Each main file's place with its lines, sorted. The file with the most comes first.
    files: Vec<(usize, Vec<EditedLine>)>,
}

impl<'a> Witness<'a> {
    /// `None` for a change without a telling line, or with a main file that can't be read.
    pub fn of(changes: &'a Changes, patch: &'a Patch) -> Option<Self> {
        let edits = Self::files_of(patch).map(|at| Some((at, patch.edit(changes, at)?)));
        let edits: Vec<_> = edits.collect::<Option<_>>()?;
        // A line that moved from one of its files to another was there before.
        let all = edits.iter().flat_map(|(_, lines)| lines.iter());
        let removed: FxHashSet<_> = all.filter(|it| !it.is_added()).collect();
        let is_new = |line: &&EditedLine| line.is_telling() && !removed.contains(&line.inverse());
        let telling = |&(at, lines): &(usize, &[EditedLine])| {
            let mut lines: Vec<_> = lines.iter().filter(is_new).map(|it| it.plain()).collect();
            lines.dedup();
            (!lines.is_empty()).then_some((at, lines))
        };
        let mut files: Vec<_> = edits.iter().filter_map(telling).collect();
        files.sort_by_key(|(_, lines)| Reverse(lines.len()));
        let witness = Self {
            changes,
            patch,
            files,
        };
        (witness.count() > 0).then_some(witness)
    }

    /// Whether its lines are too many to be somewhere by chance.
    pub fn is_telling(&self) -> bool {
        self.count() >= FEWEST_LINES
    }

    /// The indexes of the files whose lines count. This reads no contents.
    pub fn files_of(patch: &Patch) -> impl Iterator<Item = usize> + Clone {
        let is_small = patch.main_files().count() <= MOST_FILES;
        patch.main_files().filter(move |_| is_small)
    }

    fn count(&self) -> usize {
        self.files.iter().map(|(_, lines)| lines.len()).sum()
    }

    /// Whether another change adds some of the lines, and leaves nearly all of them in its files.
    pub fn brought_by(&self, other: &Patch) -> Option<Tally> {
        let adds_some = |(at, lines): &(usize, Vec<EditedLine>)| {
            let theirs = other.counterpart(self.patch.files()[*at]);
            let edit = theirs.and_then(|theirs| other.edit(self.changes, theirs));
            edit.is_some_and(|edit| count_shared(lines, edit) > 0)
        };
        let adds_some = self.files.iter().take(FILES_WATCHED).any(adds_some);
        // Most changes that bring any bring them all, which needs no look at their trees.
        let adds_all = |(at, lines): &(usize, Vec<EditedLine>)| {
            let file = self.patch.files()[*at];
            let theirs = other
                .counterpart(file)
                .filter(|&it| other.files()[it].path == file.path);
            let edit = theirs.and_then(|theirs| other.edit(self.changes, theirs));
            edit.is_some_and(|edit| count_shared(lines, edit) == lines.len())
        };
        match adds_some && !self.is_mostly_missed_by(other) {
            true if self.files.iter().all(adds_all) => {
                let of = self.count() as u32;
                Some(Tally { found: of, of })
            }
            true => self
                .tally(other.change.new, Some(other))
                .filter(|it| it.is_nearly_all()),
            false => None,
        }
    }

    /// Whether another change misses the larger part of this one. A change that mostly removes code has
    /// no telling lines in the files where it does so. If the other leaves those files alone it is no
    /// pick, even though it adds the same few lines elsewhere.
    fn is_mostly_missed_by(&self, other: &Patch) -> bool {
        let is_unseen = |&at: &usize| {
            self.files.iter().all(|file| file.0 != at)
                && other.counterpart(self.patch.files()[at]).is_none()
        };
        let unseen = Self::files_of(self.patch).filter(is_unseen);
        let lines = unseen.filter_map(|at| self.patch.edit(self.changes, at));
        lines.map(<[_]>::len).sum::<usize>() > self.count()
    }

    /// How many of the lines a tree holds.
    pub fn found_in(&self, tree: ObjectId) -> Option<Tally> {
        self.tally(tree, None)
    }

    /// Where a file may have moved to in another tree: the files there with the same name, at paths
    /// that the change's own tree doesn't have.
    fn moved_to(&self, file: &ChangedFile, others: &[ChangedFile]) -> Option<Vec<TreeItem>> {
        let name = file.path.rsplit('/').next();
        let mut items = Vec::new();
        for other in others
            .iter()
            .filter(|it| it.path.rsplit('/').next() == name)
        {
            let ours = self
                .changes
                .read(|it| it.entry_at(self.patch.change.new, &other.path))?;
            items.extend(other.new.filter(|_| ours.is_none()));
        }
        Some(items)
    }

    /// Counts the telling lines in a tree. `last` is the change that produced that tree, if it is
    /// known, and helps to find a file that has another path there.
    fn tally(&self, tree: ObjectId, last: Option<&Patch>) -> Option<Tally> {
        let (changes, change, of) = (self.changes, self.patch.change, self.count());
        let all_files = LazyCell::new(|| {
            changes.files(Change {
                old: None,
                new: tree,
            })
        });
        let found_in_file = |(at, lines): &(usize, Vec<EditedLine>)| {
            let moved = last.and_then(|last| {
                let theirs = last.counterpart(self.patch.files()[*at])?;
                let is_it = self.patch.is_one_file(changes, *at, last, theirs);
                is_it.then(|| last.listed(changes, theirs))?
            });
            let own = self.patch.listed(changes, *at)?;
            let mut items =
                Vec::from_iter(changes.read(|it| it.entry_at(tree, &moved.unwrap_or(own).path))?);
            if items.is_empty() && last.is_some() {
                items = self.moved_to(own, all_files.as_ref()?)?;
            }
            let mut found = 0;
            for item in items.into_iter().filter(|&item| Some(item) != own.old) {
                found = found.max(changes.read(|it| it.count_lines_in(item, lines))?);
            }
            Some(found)
        };
        let look = || {
            let mut absent = 0;
            for file in &self.files {
                absent += file.1.len() - found_in_file(file)?;
                // Most candidates for a pick fail at their first file.
                if last.is_some() && LINES_PER_ABSENT * absent > of {
                    return Some(Vec::new());
                }
            }
            Some(vec![(of - absent) as u64])
        };
        let before_last = last.and_then(|it| it.change.old);
        let trees = [change.old, Some(change.new), before_last, Some(tree)];
        let trees = trees.map(Option::unwrap_or_default);
        let subject = trees.each_ref().map(ObjectId::as_bytes).concat();
        let found = *changes.recall(Question::Witness, &subject, look)?.first()?;
        Some(Tally {
            found: found as u32,
            of: of as u32,
        })
    }
}
