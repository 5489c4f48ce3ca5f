//! Follows the lines that one change added through the changes after it.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use super::changes::ChangedFile;
use super::lines::is_binary;
use super::reader::{ContentError, ContentReader};
use crate::model::ObjectId;

/// Comparing each old line of a reformatted stretch with each new one stops at this many pairs.
const MOST_COMPARISONS: usize = 1_000_000;
/// The unchanged lines that are compared on each side of a change. Where lines repeat, a diff slides
/// its hunks along them, and it chooses their place by the indentation around.
const MARGIN_LINES: usize = 20;

/// What it means when a change rewrites a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewrite {
    EndsIt,
    /// The change only formats code, so the line lives on in what replaces it.
    KeepsIt,
}

/// Lines that a diff replaces, and their replacements. Lines count from zero.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

/// Once it is abandoned, its answers are incomplete.
pub struct Survivors<'a> {
    reader: ContentReader<'a>,
    abandoned: &'a dyn Fn() -> bool,
    /// For each file, where the lines are now, in order. No list is empty.
    lines: BTreeMap<String, Vec<usize>>,
}

impl<'a> Survivors<'a> {
    /// Starts with the lines that `git diff --numstat` counts as added.
    pub fn added_by(
        mut reader: ContentReader<'a>,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
        abandoned: &'a dyn Fn() -> bool,
    ) -> Result<Self, ContentError> {
        let (files, mut lines) = (reader.changed_files(old_tree, new_tree)?, BTreeMap::new());
        let files = reader.with_renames(files, abandoned)?;
        for (_, file) in files.into_iter().take_while(|_| !abandoned()) {
            if file.new.is_none() || file.old.map(|it| it.id) == file.new.map(|it| it.id) {
                continue;
            }
            let (new, old) = (reader.version(file.new)?, reader.version(file.old)?);
            if is_binary(&old) || is_binary(&new) || reader.is_marked_binary(&file.path) {
                continue;
            }
            let added: Vec<_> = hunks(&old, &new)?
                .into_iter()
                .flat_map(|it| it.new)
                .collect();
            if !added.is_empty() {
                lines.insert(file.path, added);
            }
        }
        Ok(Self {
            reader,
            abandoned,
            lines,
        })
    }

    /// Each file that still has some, with their places. Its name is not yet safe to show.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[usize])> {
        self.lines.iter().map(|(path, lines)| (&**path, &**lines))
    }

    /// Moves on to the next tree. Returns how many lines each file lost on the way.
    pub fn step(
        &mut self,
        old_tree: ObjectId,
        new_tree: ObjectId,
        rewrite: Rewrite,
    ) -> Result<Vec<(String, usize)>, ContentError> {
        let mut losses = Vec::new();
        for (old_path, file) in self.changes(old_tree, new_tree)? {
            if (self.abandoned)() {
                break;
            }
            let Some(before) = self.lines.remove(&old_path) else {
                continue;
            };
            let after = match file.new {
                None => Vec::new(),
                Some(new) if file.old.is_some_and(|old| old.id == new.id) => before.clone(),
                Some(_) => {
                    let new = self.reader.version(file.new)?;
                    carry_over(&before, &self.reader.version(file.old)?, &new, rewrite)?
                }
            };
            if after.len() < before.len() {
                losses.push((old_path, before.len() - after.len()));
            }
            if !after.is_empty() {
                self.lines.insert(file.path, after);
            }
        }
        Ok(losses)
    }

    /// The followed files that differ between two trees, under their old and new names.
    pub fn changed_paths(
        &mut self,
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<Vec<String>, ContentError> {
        let changes = self.changes(old_tree, new_tree)?.into_iter();
        let followed = changes.filter(|(old_path, _)| self.lines.contains_key(old_path));
        let mut paths: Vec<_> = followed.flat_map(|(old, file)| [old, file.path]).collect();
        paths.dedup();
        Ok(paths)
    }

    pub fn any_differs(
        &mut self,
        paths: &[String],
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<bool, ContentError> {
        for path in paths {
            if self.reader.entry_at(old_tree, path)? != self.reader.entry_at(new_tree, path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The changes to the followed files, each with its old path.
    fn changes(
        &mut self,
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<Vec<(String, ChangedFile)>, ContentError> {
        let (lines, mut files) = (&self.lines, Vec::new());
        let holds_one = |folder: &str| {
            let start = format!("{folder}/");
            let next = lines.range::<String, _>(&start..).next();
            next.is_some_and(|(path, _)| path.starts_with(&start))
        };
        let keep = |file: ChangedFile| {
            files.extend(lines.contains_key(&file.path).then_some(file));
            ControlFlow::Continue(())
        };
        self.reader
            .visit_changes(Some(old_tree), Some(new_tree), "", holds_one, keep)?;
        // A deleted file may have moved to anywhere.
        if files.iter().any(|file| file.new.is_none()) {
            files = self.reader.changed_files(Some(old_tree), new_tree)?;
        }
        self.reader.with_renames(files, self.abandoned)
    }
}

fn hunks(old: &[u8], new: &[u8]) -> Result<Vec<Hunk>, ContentError> {
    let diff = || -> Result<_, git2::Error> {
        let mut options = git2::DiffOptions::new();
        options
            .context_lines(0)
            .indent_heuristic(true)
            .force_text(true);
        let patch = git2::Patch::from_buffers(old, None, new, None, Some(&mut options))?;
        // A header counts from one, and an empty side names the line before it.
        let lines = |start: u32, count: u32| {
            let first = start.saturating_sub(u32::from(count > 0)) as usize;
            first..first + count as usize
        };
        let hunk = |nth| {
            let (header, _) = patch.hunk(nth)?;
            Ok(Hunk {
                old: lines(header.old_start(), header.old_lines()),
                new: lines(header.new_start(), header.new_lines()),
            })
        };
        (0..patch.num_hunks()).map(hunk).collect()
    };
    // Comparing two buffers can only run out of memory.
    diff().map_err(|error| {
        log::warn!("cannot compare two versions of a file: {error}");
        ContentError::TooLarge
    })
}

/// Where those of the old version's lines that survive are in the new one.
fn carry_over(
    lines: &[usize],
    old: &[u8],
    new: &[u8],
    rewrite: Rewrite,
) -> Result<Vec<usize>, ContentError> {
    // libgit2 hashes all that it is given, so most of the work is saved by leaving out what is the same.
    let (start, end_bytes) = shared_ends(old, new);
    let count_lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    let first = count_lines(&old[..start]);
    let [old, new] = [old, new].map(|text| &text[start..text.len() - end_bytes]);
    let [old_lines, new_lines] = [old, new]
        .map(|text| count_lines(text) + usize::from(text.last().is_some_and(|&it| it != b'\n')));
    let (above, rest) = lines.split_at(lines.partition_point(|&line| line < first));
    let (within, below) = rest.split_at(rest.partition_point(|&line| line < first + old_lines));
    let mut places = above.to_vec();
    if !within.is_empty() {
        let within = Vec::from_iter(within.iter().map(|line| line - first));
        let carried = carry_through_diff(&within, old, new, rewrite)?;
        places.extend(carried.iter().map(|line| line + first));
    }
    places.extend(below.iter().map(|line| line - old_lines + new_lines));
    Ok(places)
}

/// How many bytes of whole lines both versions start with and end with, less a margin.
fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    // Comparing blocks is many times as quick as comparing bytes.
    const BLOCK: usize = 64;
    fn shared<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
        BLOCK * pairs.take_while(|(one, other)| one == other).count()
    }
    let start = shared(old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)));
    let [old_rest, new_rest] = [old, new].map(|text| text[start..].rchunks_exact(BLOCK));
    let end = &old[old.len() - shared(old_rest.zip(new_rest))..];
    let break_above = memchr::memrchr_iter(b'\n', &old[..start]).nth(MARGIN_LINES);
    let break_below = memchr::memchr_iter(b'\n', end).nth(MARGIN_LINES);
    (
        break_above.map_or(0, |at| at + 1),
        break_below.map_or(0, |at| end.len() - (at + 1)),
    )
}

fn carry_through_diff(
    lines: &[usize],
    old: &[u8],
    new: &[u8],
    rewrite: Rewrite,
) -> Result<Vec<usize>, ContentError> {
    let hunks = hunks(old, new)?;
    let texts = (rewrite == Rewrite::KeepsIt).then(|| [old, new].map(bare_lines));
    let place_of = |&line: &usize| {
        let started = hunks.partition_point(|hunk| hunk.old.start <= line);
        match hunks[..started].last() {
            None => Some(line),
            Some(hunk) if line >= hunk.old.end => Some(hunk.new.end + line - hunk.old.end),
            Some(hunk) => successor(line, hunk, texts.as_ref()?),
        }
    };
    let mut places: Vec<_> = lines.iter().filter_map(place_of).collect();
    places.sort_unstable();
    Ok(places)
}

/// Each line's letters and digits, which a formatter leaves alone.
fn bare_lines(text: &[u8]) -> Vec<String> {
    let bare = |line| String::from_utf8_lossy(line).replace(|c: char| !c.is_alphanumeric(), "");
    text.split(|&byte| byte == b'\n').map(bare).collect()
}

/// The nearest line that a formatter may have made of this one: the same, a part, or several joined.
fn successor(line: usize, hunk: &Hunk, [old, new]: &[Vec<String>; 2]) -> Option<usize> {
    let opposite = hunk
        .new
        .clone()
        .take(line - hunk.old.start + 1)
        .next_back()?;
    if hunk.old.len() * hunk.new.len() > MOST_COMPARISONS {
        return Some(opposite);
    }
    let before = &old[line];
    let is_akin = |&place: &usize| {
        let after = &new[place];
        after == before
            || (!after.is_empty() && (before.starts_with(after) || after.contains(before)))
    };
    let akin = hunk.new.clone().filter(is_akin);
    let nearest = akin.min_by_key(|&place| (new[place] != *before, place.abs_diff(opposite)));
    nearest.or(Some(opposite))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn carried(lines: &[usize], old: &str, new: &str, rewrite: Rewrite) -> Vec<usize> {
        carry_over(lines, old.as_bytes(), new.as_bytes(), rewrite).unwrap()
    }

    #[test]
    fn a_formatter_keeps_the_lines_that_it_splits_and_joins() {
        let (old, new) = (
            "tie(a,b)\npull(\n  'c')\n",
            "tie(\n  a, b\n)\npull(\"c\")\n",
        );
        assert_eq!(carried(&[0, 1, 2], old, new, Rewrite::KeepsIt), [0, 3, 3]);
        assert!(carried(&[0, 1, 2], old, new, Rewrite::EndsIt).is_empty());
        assert_eq!(carried(&[0, 1], "a\nb\n", "a\n", Rewrite::KeepsIt), [0]);
    }

    #[test]
    fn past_the_limit_a_reformatted_line_stays_where_it_is() {
        let side = MOST_COMPARISONS.isqrt();
        for (count, wanted) in [(side, side - 1), (side + 1, 0)] {
            let old: String = (0..count).map(|nth| format!("a{nth}z\n")).collect();
            let new: String = (0..count).rev().map(|nth| format!(" a{nth}z\n")).collect();
            assert_eq!(carried(&[0], &old, &new, Rewrite::KeepsIt), [wanted]);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn leaving_out_the_same_ends_moves_no_line(
            counts in [0..60_usize, 0..60],
            changed in ["([a-d]\n){0,4}", "([e-h]\n){0,4}"],
            last in "z?",
        ) {
            let [above, below] = [("tie", counts[0]), ("ease", counts[1])]
                .map(|(word, count)| String::from_iter((0..count).map(|nth| format!("{word}({nth});\n"))));
            let [old, new] = changed.map(|middle| [&*above, &middle, &below, &last].concat());
            let (old_bytes, new_bytes) = (old.as_bytes(), new.as_bytes());
            let all = Vec::from_iter(0..old.lines().count());
            for lines in all.chunks(7).chain([&all[..]]) {
                prop_assert_eq!(
                    carried(lines, &old, &new, Rewrite::EndsIt),
                    carry_through_diff(lines, old_bytes, new_bytes, Rewrite::EndsIt).unwrap()
                );
            }
        }

        #[test]
        fn a_surviving_line_reads_the_same(old in "([a-d]\n){0,12}", new in "([a-d]\n){0,12}") {
            let mut survivors = 0;
            for (line, text) in old.lines().enumerate() {
                for place in carried(&[line], &old, &new, Rewrite::EndsIt) {
                    prop_assert_eq!(new.lines().nth(place), Some(text));
                    survivors += 1;
                }
            }
            let hunks = hunks(old.as_bytes(), new.as_bytes()).unwrap();
            let removed: usize = hunks.iter().map(|hunk| hunk.old.len()).sum();
            prop_assert_eq!(survivors + removed, old.lines().count());
        }
    }
}
