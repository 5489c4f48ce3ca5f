//! The lines of one file's diff, as far as the limits allow.

use anyhow::Result;
use git2::{Delta, FileMode, Patch};

use super::pairs::{Pair, stored_path};
use crate::git::convert::os_string;
use crate::git::repo::Repo;
use crate::model::{Content, DiffLine, DiffLineKind, LineEnding};
use crate::{limits, text};

/// What is left of the limits on one diff.
pub struct Budget {
    lines: usize,
    bytes: usize,
    pub has_refused: bool,
}

impl Budget {
    pub fn of(lines: usize, bytes: usize) -> Self {
        Self {
            lines,
            bytes,
            has_refused: false,
        }
    }

    /// It is asked only when there is more, so a diff that just fits is not cut.
    pub fn allows_more(&mut self) -> bool {
        self.has_refused = self.lines == 0 || self.bytes == 0;
        !self.has_refused
    }
}

impl Repo {
    pub(super) fn content(
        &self,
        changes: &git2::Diff<'_>,
        pair: &Pair<'_>,
        budget: &mut Budget,
    ) -> Result<(Content, Endings)> {
        if pair.status != Delta::Renamed {
            return content_of(Patch::from_diff(changes, pair.at)?, budget);
        }
        let sides = [&pair.old, &pair.new];
        // A submodule has no blob, and is paired only with the same commit.
        if pair.new.mode() == FileMode::Commit {
            return content_of(
                Some(Patch::from_buffers(b"", None, b"", None, None)?),
                budget,
            );
        }
        let [old, new] = sides.map(|file| self.git.find_blob(file.id()));
        let (old, new) = (old?, new?);
        // The paths choose the attributes, such as `binary`.
        let [old_path, new_path] = sides.map(|file| os_string(stored_path(file)));
        let (old_path, new_path) = (Some(old_path.as_ref()), Some(new_path.as_ref()));
        content_of(
            Some(Patch::from_blobs(&old, old_path, &new, new_path, None)?),
            budget,
        )
    }
}

/// The endings that a file's removed lines have, and those of its added lines.
#[derive(Default)]
pub struct Endings {
    removed: Vec<LineEnding>,
    added: Vec<LineEnding>,
}

impl Endings {
    fn note(&mut self, kind: DiffLineKind, ending: Option<LineEnding>) {
        let known = match kind {
            DiffLineKind::Removed => &mut self.removed,
            DiffLineKind::Added => &mut self.added,
            _ => return,
        };
        let new = ending.filter(|it| !known.contains(it));
        known.extend(new);
    }

    /// Two lines may then differ in nothing but their endings.
    fn differ(&self) -> bool {
        let differs = |old| self.added.iter().any(|new| new != old);
        self.removed.iter().any(differs)
    }

    pub fn converted_to(&self) -> Option<LineEnding> {
        match (&self.removed[..], &self.added[..]) {
            ([old], [new]) if old != new => Some(*new),
            _ => None,
        }
    }
}

fn ending_of(line: &[u8]) -> Option<LineEnding> {
    match line {
        [.., b'\r', b'\n'] => Some(LineEnding::CrLf),
        [.., b'\n'] => Some(LineEnding::Lf),
        _ => None,
    }
}

fn content_of(patch: Option<Patch<'_>>, budget: &mut Budget) -> Result<(Content, Endings)> {
    let Some(patch) = patch.filter(|patch| !patch.delta().flags().is_binary()) else {
        return Ok((Content::Binary, Endings::default()));
    };
    let (_, added, removed) = patch.line_stats()?;
    let (mut lines, mut endings, mut with_cr) = (Vec::new(), Endings::default(), Vec::new());
    for hunk in 0..patch.num_hunks() {
        let (header, count) = patch.hunk(hunk)?;
        lines.extend(
            budget
                .allows_more()
                .then(|| diff_line(DiffLineKind::Hunk, header.header())),
        );
        for line in 0..count {
            if !budget.allows_more() {
                break;
            }
            let line = patch.line_in_hunk(hunk, line)?;
            let kind = match line.origin() {
                '+' => DiffLineKind::Added,
                '-' => DiffLineKind::Removed,
                ' ' => DiffLineKind::Context,
                _ => DiffLineKind::Remark,
            };
            let numbers = [line.old_lineno(), line.new_lineno()]
                .map(|it| it.filter(|_| kind != DiffLineKind::Remark));
            let ending = ending_of(line.content());
            endings.note(kind, ending);
            with_cr.extend((ending == Some(LineEnding::CrLf)).then_some(lines.len()));
            let line = DiffLine {
                numbers,
                ..diff_line(kind, line.content())
            };
            (budget.lines, budget.bytes) = (
                budget.lines - 1,
                budget.bytes.saturating_sub(line.text.len()),
            );
            lines.push(line);
        }
    }
    for at in with_cr.into_iter().filter(|_| endings.differ()) {
        lines[at].text.push('␍');
    }
    let text = Content::Text {
        added,
        removed,
        lines,
    };
    Ok((text, endings))
}

fn diff_line(kind: DiffLineKind, bytes: &[u8]) -> DiffLine {
    DiffLine {
        kind,
        numbers: [None; 2],
        text: line_text(bytes),
    }
}

/// A line of a file, safe to show.
pub fn line_text(bytes: &[u8]) -> String {
    // The line's ending is not shown, so it does not count against the limit.
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let kept = String::from_utf8_lossy(&bytes[..bytes.len().min(limits::DIFF_LINE_BYTES)]);
    let mut text = text::clean(kept.trim_matches(['\n', '\r'])).into_owned();
    if bytes.len() > limits::DIFF_LINE_BYTES {
        text.push_str("… [line cut]");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_only_past_the_limit_whatever_its_ending() {
        let longest = "a".repeat(limits::DIFF_LINE_BYTES);
        let shown = |line: String| diff_line(DiffLineKind::Added, line.as_bytes()).text;
        for ending in ["", "\n", "\r\n"] {
            assert_eq!(shown(format!("{longest}{ending}")), longest);
            assert_eq!(
                shown(format!("{longest}b{ending}")),
                format!("{longest}… [line cut]")
            );
        }
    }
}
