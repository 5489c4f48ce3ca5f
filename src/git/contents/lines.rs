//! The lines that one version of a file has and the other lacks, whatever their whitespace.
//!
//! Counting lines needs no diff, and so cannot depend on where a diff would put its hunks.

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

/// git calls a file binary when it has a zero byte this near its start.
pub const SNIFFED_BYTES: usize = 8000;

/// Texts are compared this many bytes at a time, which is far quicker than by line or by byte.
const BLOCK: usize = 256;
/// This much text seldom stands twice in a file.
const LANDMARK_BYTES: usize = 96;
/// A guess that spares a table of lines most of its growing.
const BYTES_PER_LINE: usize = 32;
/// A line up to this long is hashed without an allocation.
const USUAL_LINE_BYTES: usize = 128;
/// Only so much of a line is searched for. With more, `memmem` takes longer to prepare than to search.
const SEARCHED_BYTES: usize = 32;

/// The hash of a line without its whitespace.
pub type LineHash = u64;
pub const BLANK: LineHash = 0;

/// Each list is sorted, and repeats a line as often as the change does.
#[derive(Default)]
pub struct LineChanges {
    pub removed: Vec<LineHash>,
    pub added: Vec<LineHash>,
}

impl LineChanges {
    /// Takes the result of `gains`. A line that only changed its whitespace is in neither list.
    pub fn counted(exact: &[(&[u8], isize)]) -> Self {
        let mut gains: FxHashMap<LineHash, isize> = FxHashMap::default();
        for &(line, gain) in exact {
            *gains.entry(hash(line)).or_default() += gain;
        }
        let mut changes = Self::default();
        for (line, gain) in gains {
            let side = if gain < 0 {
                &mut changes.removed
            } else {
                &mut changes.added
            };
            side.extend(std::iter::repeat_n(line, gain.unsigned_abs()));
        }
        changes.sorted()
    }

    /// The lines that git's diff marks, which tell one reordering from another.
    pub fn diffed(old: &[u8], new: &[u8]) -> Result<Self, git2::Error> {
        let mut options = git2::DiffOptions::new();
        options
            .context_lines(0)
            .indent_heuristic(true)
            .force_text(true);
        let mut changes = Self::default();
        let (old, new) = without_shared_ends(old, new);
        let mut patch = git2::Patch::from_buffers(old, None, new, None, Some(&mut options))?;
        patch.print(&mut |_, _, line| {
            match line.origin() {
                '-' => changes.removed.push(hash(line.content())),
                '+' => changes.added.push(hash(line.content())),
                _ => {}
            }
            true
        })?;
        Ok(changes.sorted())
    }

    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }

    fn sorted(mut self) -> Self {
        self.removed.sort_unstable();
        self.added.sort_unstable();
        self
    }
}

/// The lines whose number differs between two versions, each with how many more the new one has.
/// Most lines are the same to the byte, and these cancel before any is stripped of its whitespace.
pub fn gains<'a>(old: &'a [u8], new: &'a [u8]) -> Vec<(&'a [u8], isize)> {
    let mut gains: FxHashMap<&[u8], isize> = FxHashMap::default();
    let mut pending = vec![(old, new)];
    while let Some((old, new)) = pending.pop() {
        let (old, new) = without_shared_ends(old, new);
        if let Some(halves) = halved(old, new) {
            pending.extend(halves);
            continue;
        }
        gains.reserve(old.len().max(new.len()) / BYTES_PER_LINE);
        for (text, step) in [(old, -1), (new, 1)] {
            for line in lines(text) {
                *gains.entry(line).or_default() += step;
            }
        }
    }
    gains.into_iter().filter(|&(_, gain)| gain != 0).collect()
}

/// Cuts two long texts at a line in the middle that both have, so that what lies between two edits
/// becomes a shared end. Any cut between lines leaves the counts as they are.
fn halved<'a>(old: &'a [u8], new: &'a [u8]) -> Option<[(&'a [u8], &'a [u8]); 2]> {
    let middle = Some(old.len() / 2).filter(|&it| it > BLOCK)?;
    let newline = middle + memchr::memchr(b'\n', &old[middle..middle + BLOCK])?;
    let landmark = old.get(newline..newline + LANDMARK_BYTES)?;
    let (old, new) = (
        old.split_at(newline + 1),
        new.split_at(memchr::memmem::find(new, landmark)? + 1),
    );
    Some([(old.0, new.0), (old.1, new.1)])
}

pub fn is_binary(data: &[u8]) -> bool {
    data[..data.len().min(SNIFFED_BYTES)].contains(&0)
}

pub fn hash(line: &[u8]) -> LineHash {
    let line = line.trim_ascii();
    let hash_in = |stripped: &mut [u8]| {
        let mut kept = 0;
        // A filter would branch on each byte, and spaces are too irregular for that to be quick.
        for &byte in line {
            stripped[kept] = byte;
            kept += usize::from(!byte.is_ascii_whitespace());
        }
        XxHash3_64::oneshot(&stripped[..kept])
    };
    match line.len() {
        0 => BLANK,
        1..=USUAL_LINE_BYTES => hash_in(&mut [0; USUAL_LINE_BYTES]),
        length => hash_in(&mut vec![0; length]),
    }
}

/// Whether a text has a line, whatever whitespace is around it there. `line` has none at its ends.
pub fn has_line(text: &[u8], line: &[u8]) -> bool {
    let is_limit = |byte: &&u8| **byte == b'\n' || !byte.is_ascii_whitespace();
    let ends_line = |limit: Option<&u8>| limit.is_none_or(|&byte| byte == b'\n');
    let start = &line[..line.len().min(SEARCHED_BYTES)];
    memchr::memmem::find_iter(text, start).any(|at| {
        let (before, rest) = text.split_at(at);
        ends_line(before.iter().rfind(is_limit))
            && (rest.strip_prefix(line)).is_some_and(|it| ends_line(it.iter().find(is_limit)))
    })
}

pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text).map_or(text.len(), |newline| newline + 1);
        text.split_off(..end).filter(|line| !line.is_empty())
    })
}

/// Drops the whole lines that both start with and both end with, which are most of a file.
pub fn without_shared_ends<'a>(old: &'a [u8], new: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let shared = shared_length(old.chunks(BLOCK), new.chunks(BLOCK), <[u8]>::iter);
    let start = memchr::memrchr(b'\n', &old[..shared]).map_or(0, |newline| newline + 1);
    let (old, new) = (&old[start..], &new[start..]);
    let shared = shared_length(old.rchunks(BLOCK), new.rchunks(BLOCK), |it| it.iter().rev());
    // The newline in front of the first shared line must be shared too, so that only whole lines match.
    let newline = memchr::memchr(b'\n', &old[old.len() - shared..]);
    let end = newline.map_or(0, |newline| shared - newline - 1);
    (&old[..old.len() - end], &new[..new.len() - end])
}

/// How many bytes two runs of blocks share before they differ. `bytes` goes through a block in the
/// same direction as the runs do.
fn shared_length<'a, Blocks: Iterator<Item = &'a [u8]>, Bytes: Iterator<Item = &'a u8>>(
    old: Blocks,
    new: Blocks,
    bytes: impl Fn(&'a [u8]) -> Bytes,
) -> usize {
    let mut length = 0;
    for (old, new) in old.zip(new) {
        if old != new {
            let pairs = bytes(old).zip(bytes(new));
            return length + pairs.take_while(|(old, new)| old == new).count();
        }
        length += old.len();
    }
    length
}
