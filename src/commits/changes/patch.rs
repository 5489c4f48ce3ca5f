//! One change's files and lines, and how they compare with another's. A file is read only when a
//! comparison gets as far as that file.

use std::cmp::Ordering;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::outline::{Change, FileMark, Outline, marked};
use super::source::{Changes, Question};
use crate::git::{ChangedFile, EditedLine};
use crate::model::ObjectId;

/// A change to more files is an import or a sweep, whose lines take too long to read. It is still
/// compared file by file.
const MOST_FILES_READ: usize = 1_000;
/// Among more files than this, one is found through an index. Two sweeps would else take quadratic time.
const MOST_FILES_SCANNED: usize = 16;

/// Which patch is looked for: a change's own, or the one that takes it back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Same,
    Inverse,
}

/// The lines of one file, once they were asked for. They are `None` where they can't be read.
type Edit = OnceLock<Option<Vec<EditedLine>>>;

pub struct Patch {
    pub change: Change,
    files: Vec<FileMark>,
    /// These two are in the order of `files`.
    edits: OnceLock<Box<[Edit]>>,
    listed: OnceLock<Option<Vec<ChangedFile>>>,
    /// The place of the first file with each of the `FileMark::keys`. Few patches need it.
    first_by_key: OnceLock<FxHashMap<u32, usize>>,
}

impl Changes {
    /// `None` for a change to no file, and for one whose trees can't be read.
    pub fn patches(&self, changes: &[Change]) -> impl Iterator<Item = Option<Patch>> {
        let outlines = self.outlines(changes).into_iter().zip(changes);
        outlines.map(|(outline, &change)| {
            let Outline { files, listed, .. } = outline?;
            Some(Patch {
                change,
                files,
                edits: OnceLock::new(),
                first_by_key: OnceLock::new(),
                listed: listed.map_or_else(OnceLock::new, |it| Some(it).into()),
            })
        })
    }

    pub fn patch(&self, change: Change) -> Option<Patch> {
        self.patches(&[change]).next().flatten()
    }
}

impl Patch {
    pub fn files(&self) -> &[FileMark] {
        &self.files
    }

    /// The places of the files that make the change: all but the supporting ones, unless it has no others.
    pub fn main_files(&self) -> impl Iterator<Item = usize> + Clone {
        let only_supports = self.files.iter().all(|it| it.is_supporting());
        (0..self.files.len()).filter(move |&at| only_supports || !self.files[at].is_supporting())
    }

    pub(super) fn listed(&self, changes: &Changes, at: usize) -> Option<&ChangedFile> {
        let list = || {
            let files = marked(changes.files(self.change)?);
            Some(files.into_iter().map(|(_, file)| file).collect())
        };
        self.listed.get_or_init(list).as_ref()?.get(at)
    }

    /// `None` when the file can't be read.
    pub fn edit(&self, changes: &Changes, at: usize) -> Option<&[EditedLine]> {
        let unread = || vec![OnceLock::new(); self.files.len()].into();
        let read = || {
            let words = changes.recall(Question::Edit, bytemuck::bytes_of(&self.files[at]), || {
                let file = self.listed(changes, at)?;
                Some(bytemuck::cast_slice(&changes.read(|it| it.edit(file))?).to_vec())
            });
            Some(bytemuck::cast_slice(&words?).to_vec())
        };
        let edit = self.edits.get_or_init(unread)[at].get_or_init(read);
        edit.as_deref().or_else(|| {
            changes.note_lack();
            None
        })
    }

    /// The lines of some of its files together, sorted. `None` if one can't be read, or they are too many.
    pub fn lines(
        &self,
        changes: &Changes,
        files: impl Iterator<Item = usize> + Clone,
    ) -> Option<Vec<EditedLine>> {
        if files.clone().nth(MOST_FILES_READ).is_some() {
            return None;
        }
        let mut lines = Vec::new();
        for at in files {
            lines.extend(self.edit(changes, at)?.iter().map(|line| line.plain()));
        }
        lines.sort_unstable();
        Some(lines)
    }

    /// The place of the file that another change's file may be: the one at its path, or else one
    /// that it may have been moved from or to.
    pub fn counterpart(&self, file: FileMark) -> Option<usize> {
        let at_path = self.files.binary_search_by_key(&file.path, |it| it.path);
        at_path.ok().or_else(|| self.moved_counterpart(file))
    }

    fn moved_counterpart(&self, file: FileMark) -> Option<usize> {
        if self.files.len() <= MOST_FILES_SCANNED {
            return self.files.iter().position(|it| it.may_be(file));
        }
        let first_by_key = self.first_by_key.get_or_init(|| {
            let last_first = self.files.iter().enumerate().rev();
            let keyed = last_first.flat_map(|(at, it)| it.keys().map(move |key| (key, at)));
            keyed.collect()
        });
        let places = file
            .keys()
            .filter_map(|key| first_by_key.get(&key).copied());
        places.filter(|&at| self.files[at].may_be(file)).min()
    }

    /// Whether the other change edits the same files in the same way, or else in the opposite way.
    pub fn matches(&self, changes: &Changes, other: &Self, direction: Direction) -> bool {
        let is_same_edit = |(ours, theirs): (usize, usize)| {
            let (one, another) = (self.files[ours], other.files[theirs]);
            let versions = match direction {
                Direction::Same => [another.old, another.new],
                Direction::Inverse => [another.new, another.old],
            };
            if [one.old, one.new] == versions {
                return true;
            }
            // To create or delete a file is not to fill or empty it.
            [one.old, one.new].map(|it| it == 0) == versions.map(|it| it == 0)
                && (self.edit(changes, ours).zip(other.edit(changes, theirs)))
                    .is_some_and(|(one, another)| are_same_lines(one, another, direction))
        };
        let pairs_of = |supporting: bool| {
            let files = self.files.iter().enumerate();
            let files = files.filter(move |(_, it)| it.is_supporting() == supporting);
            files.filter_map(|(at, &it)| Some((at, other.counterpart(it)?)))
        };
        // Changelogs and tests are the longest files, so they are read only if all others match.
        let pairs = || pairs_of(false).chain(pairs_of(true));
        self.has_same_files(other)
            && pairs().all(is_same_edit)
            && pairs().all(|(ours, theirs)| self.is_one_file(changes, ours, other, theirs))
    }

    /// Whether another change has enough in common with one of its main files to hold a copy of a part
    /// of it: a telling line, or half of the smaller edit.
    pub fn overlaps(&self, changes: &Changes, other: &Self) -> bool {
        let overlaps = |ours: usize| {
            let Some(theirs) = other.counterpart(self.files[ours]) else {
                return false;
            };
            let edits = self.edit(changes, ours).zip(other.edit(changes, theirs));
            edits.is_none_or(|(one, another)| {
                let telling = Vec::from_iter(one.iter().copied().filter(|it| it.is_telling()));
                count_shared(&telling, another) > 0
                    || 2 * count_shared(one, another) >= one.len().min(another.len())
            })
        };
        self.main_files().nth(MOST_FILES_READ).is_some() || self.main_files().any(overlaps)
    }

    /// Whether another change takes back any line of its main files.
    pub fn loses_a_line_to(&self, changes: &Changes, other: &Self) -> bool {
        let loses_one = |at: usize| {
            let theirs = other.lines(changes, other.counterpart(self.files[at]).into_iter())?;
            let mut ours = self.edit(changes, at)?.iter();
            Some(ours.any(|line| theirs.binary_search(&line.plain().inverse()).is_ok()))
        };
        self.main_files().any(|at| loses_one(at) == Some(true))
    }

    /// Whether a tree has all that this change did to its main files, at the same paths. Few lines are
    /// alike by chance, so this is only for a tree that descends from the change.
    pub fn is_applied_in(&self, changes: &Changes, tree: ObjectId) -> Option<bool> {
        let look = || {
            for at in self.main_files() {
                let (file, edit) = (self.listed(changes, at)?, self.edit(changes, at)?);
                if !changes.read(|it| it.has_edit(tree, file, edit))? {
                    return Some(vec![0]);
                }
            }
            Some(vec![1])
        };
        let trees = [self.change.old.unwrap_or_default(), self.change.new, tree];
        let subject = trees.each_ref().map(ObjectId::as_bytes).concat();
        Some(changes.recall(Question::IsApplied, &subject, look)? == [1])
    }

    /// Whether another change may change every file that this one does. This reads nothing.
    pub fn is_within(&self, other: &Self) -> bool {
        self.files.len() <= other.files.len()
            && self.files.iter().all(|&it| other.counterpart(it).is_some())
    }

    /// The same for more than half of its main files.
    pub fn is_mostly_within(&self, other: &Self) -> bool {
        let shared = self
            .main_files()
            .filter_map(|at| other.counterpart(self.files[at]));
        2 * shared.count() > self.main_files().count()
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        self.files.len() == other.files.len() && self.is_within(other)
    }

    /// Whether one of the two starts from a version of a file that the other ends at.
    pub fn adjoins(&self, other: &Self) -> bool {
        self.files.iter().any(|&ours| {
            let theirs = other.counterpart(ours).map(|at| other.files[at]);
            theirs.is_some_and(|theirs| ours.old == theirs.new || ours.new == theirs.old)
        })
    }

    /// Two paths are one file that was moved only if neither branch has both. Otherwise they are
    /// namesakes, such as the manifests of two packages.
    pub(super) fn is_one_file(
        &self,
        changes: &Changes,
        ours: usize,
        other: &Self,
        theirs: usize,
    ) -> bool {
        let paths = [self.files[ours].path, other.files[theirs].path];
        let lacks = |holder: &Self, file: &ChangedFile| {
            let found = changes.read(|it| it.entry_at(holder.change.new, &file.path))?;
            Some(found.is_none())
        };
        let look = || {
            let is_moved = lacks(self, other.listed(changes, theirs)?)?
                && lacks(other, self.listed(changes, ours)?)?;
            Some(vec![is_moved.into()])
        };
        let trees = [self, other].map(|it| it.change.new);
        paths[0] == paths[1] || {
            let subject = [
                trees[0].as_bytes(),
                trees[1].as_bytes(),
                bytemuck::bytes_of(&paths),
            ];
            changes.recall(Question::IsMoved, &subject.concat(), look) == Some(vec![1])
        }
    }
}

fn are_same_lines(one: &[EditedLine], other: &[EditedLine], direction: Direction) -> bool {
    let ours = one.iter().map(|line| line.plain());
    one.len() == other.len()
        && match direction {
            Direction::Same => ours.eq(other.iter().map(|line| line.plain())),
            Direction::Inverse => {
                let mut inverse: Vec<_> = other.iter().map(|line| line.inverse()).collect();
                inverse.sort_unstable();
                ours.eq(inverse)
            }
        }
}

/// Both are sorted.
pub fn count_shared(mut one: &[EditedLine], mut other: &[EditedLine]) -> usize {
    let mut shared = 0;
    while let (Some(left), Some(right)) = (one.first(), other.first()) {
        let order = left.plain().cmp(&right.plain());
        shared += usize::from(order == Ordering::Equal);
        one = &one[usize::from(order.is_le())..];
        other = &other[usize::from(order.is_ge())..];
    }
    shared
}
