//! The lines that one version of a file has and the other lacks, whatever their whitespace.
//!
//! Counting lines needs no diff, and so cannot depend on where a diff would put its hunks.

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

/// git calls a file binary when it has a zero byte this near its start.
pub const SNIFFED_BYTES: usize = 8000;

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
    /// A line that only moved, or only changed its whitespace, is in neither list.
    pub fn counted(old: &[u8], new: &[u8]) -> Self {
        let (old, new) = without_shared_ends(old, new);
        // Most lines are the same to the byte, and these cancel before any is stripped.
        let mut exact: FxHashMap<&[u8], isize> = FxHashMap::default();
        for (text, step) in [(old, -1), (new, 1)] {
            for line in lines(text) {
                *exact.entry(line).or_default() += step;
            }
        }
        let mut gains: FxHashMap<LineHash, isize> = FxHashMap::default();
        for (line, gain) in exact.into_iter().filter(|&(_, gain)| gain != 0) {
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

pub fn is_binary(data: &[u8]) -> bool {
    data[..data.len().min(SNIFFED_BYTES)].contains(&0)
}

pub fn hash(line: &[u8]) -> LineHash {
    let mut stripped = line.trim_ascii().to_vec();
    stripped.retain(|byte| !byte.is_ascii_whitespace());
    if stripped.is_empty() {
        BLANK
    } else {
        XxHash3_64::oneshot(&stripped)
    }
}

pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text).map_or(text.len(), |newline| newline + 1);
        text.split_off(..end).filter(|line| !line.is_empty())
    })
}

/// Drops the whole lines that both start with and both end with, which are most of a file.
pub fn without_shared_ends<'a>(mut old: &'a [u8], mut new: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    while let Some(newline) = memchr::memchr(b'\n', old)
        && let Some(rest) = new.strip_prefix(&old[..=newline])
    {
        (old, new) = (&old[newline + 1..], rest);
    }
    // The newline in front of the last line is compared too, so that only whole lines match.
    while let Some((_, before_end)) = old.split_last()
        && let Some(newline) = memchr::memrchr(b'\n', before_end)
        && let Some(rest) = new.strip_suffix(&old[newline..])
    {
        (old, new) = (&old[..=newline], &new[..=rest.len()]);
    }
    (old, new)
}
