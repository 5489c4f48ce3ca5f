//! Which removed line became which added one, and the words in which they differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::limits;
use crate::model::{DiffLine, DiffLineKind};

/// Lines that share less than this many percent are rewritten, and marking their words would
/// light up nearly all of both. A short line with one word replaced still has about half.
const LEAST_LIKENESS: usize = 40;
/// Comparing each removed line with each added one takes quadratic time. This allows it for 50
/// lines that replace 50, and larger blocks are compared line by line.
const COMPARISONS_PER_LINE: usize = 25;

/// For each line, the place of its other version.
pub fn partners(lines: &[DiffLine]) -> Vec<Option<usize>> {
    let mut partners = vec![None; lines.len()];
    for block in blocks(lines) {
        let side = |kind| Vec::from_iter(block.clone().filter(|&at| lines[at].kind == kind));
        let (old, new) = (side(DiffLineKind::Removed), side(DiffLineKind::Added));
        if old.is_empty() || new.is_empty() {
            continue;
        }
        let words = |side: &[usize]| Vec::from_iter(side.iter().map(|&at| sorted(&lines[at].text)));
        for (removed, added) in align(&words(&old), &words(&new)) {
            partners[old[removed]] = Some(new[added]);
            partners[new[added]] = Some(old[removed]);
        }
    }
    partners
}

/// Each run of changed lines, and each other line by itself.
pub fn blocks(lines: &[DiffLine]) -> impl Iterator<Item = Range<usize>> {
    let is_changed =
        |line: &DiffLine| !matches!(line.kind, DiffLineKind::Hunk | DiffLineKind::Context);
    let blocks = lines.chunk_by(move |a, b| is_changed(a) && is_changed(b));
    blocks.scan(0, |end, block| {
        *end += block.len();
        Some(*end - block.len()..*end)
    })
}

/// The pairs, in order on both sides, that are most alike in sum.
fn align(old: &[Vec<&str>], new: &[Vec<&str>]) -> Vec<(usize, usize)> {
    let score =
        |a: usize, b: usize| Some(likeness(&old[a], &new[b])).filter(|&it| it >= LEAST_LIKENESS);
    if old.len() * new.len() > COMPARISONS_PER_LINE * (old.len() + new.len()) {
        let in_step = (0..old.len().min(new.len())).map(|at| (at, at));
        return in_step.filter(|&(a, b)| score(a, b).is_some()).collect();
    }
    // `best[a][b]` is the highest sum for the lines from `a` and from `b` on.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for a in (0..old.len()).rev() {
        for b in (0..new.len()).rev() {
            let paired = score(a, b).map_or(0, |score| score + best[a + 1][b + 1]);
            best[a][b] = paired.max(best[a + 1][b]).max(best[a][b + 1]);
        }
    }
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while a < old.len() && b < new.len() {
        if score(a, b).is_some_and(|score| best[a][b] == score + best[a + 1][b + 1]) {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        } else if best[a][b] == best[a + 1][b] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}

/// Words, runs of spaces, and every other character by itself.
fn tokens(mut line: &str) -> impl Iterator<Item = &str> {
    // Scripts without spaces would otherwise make one word of a sentence.
    let is_letter = |c: char| c == '_' || (c.is_alphanumeric() && c.len_utf8() < 3);
    std::iter::from_fn(move || {
        let first = line.chars().next()?;
        let end = match first {
            _ if is_letter(first) => line.find(|c| !is_letter(c)),
            _ if first.is_whitespace() => line.find(|c: char| !c.is_whitespace()),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, line) = line.split_at(end.unwrap_or(line.len()));
        Some(token)
    })
}

/// Empty for a line that is too long to be marked.
fn sorted(line: &str) -> Vec<&str> {
    if line.len() > limits::HIGHLIGHT_LINE_BYTES {
        return Vec::new();
    }
    let mut words: Vec<_> = tokens(line).filter(|it| !it.trim().is_empty()).collect();
    words.sort_unstable();
    words
}

/// How many percent of their bytes two sorted lists of words share.
fn likeness(old: &[&str], new: &[&str]) -> usize {
    let (mut shared, mut others) = (0, new.iter().peekable());
    for word in old {
        while others.next_if(|&other| other < word).is_some() {}
        shared += others.next_if_eq(&word).map_or(0, |word| word.len());
    }
    let total: usize = old.iter().chain(new).map(|word| word.len()).sum();
    200 * shared / total.max(1)
}

/// The parts of the old line and of the new one that the other lacks.
pub fn changed_words(old: &str, new: &str) -> [Vec<Range<usize>>; 2] {
    let [old_tokens, new_tokens] = [old, new].map(|line| Vec::from_iter(tokens(line)));
    let steps = similar::capture_diff_slices(Algorithm::Myers, &old_tokens, &new_tokens);
    let changes = || steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    [
        in_bytes(old, &old_tokens, changes().map(|step| step.old_range())),
        in_bytes(new, &new_tokens, changes().map(|step| step.new_range())),
    ]
}

/// Changes with only spaces between them become one, which is calmer to read.
fn in_bytes(
    line: &str,
    tokens: &[&str],
    changes: impl Iterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let offset = |token: usize| tokens[..token].iter().map(|it| it.len()).sum();
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for change in changes.filter(|change| !change.is_empty()) {
        let (start, end) = (offset(change.start), offset(change.end));
        match ranges.last_mut() {
            Some(last)
                if line
                    .get(last.end..start)
                    .is_some_and(|gap| gap.trim().is_empty()) =>
            {
                last.end = end
            }
            _ => ranges.push(start..end),
        }
    }
    ranges
}
