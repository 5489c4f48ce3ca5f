//! A diff as lines. Colours come later, for the stretch that is looked at, so size never delays the first view.

use std::ops::Range;

use ratatui::style::Style;

use super::code::Painter;
use super::{Line, Look, UNLIMITED};
use crate::model::{Change, Content, Diff, DiffLine, DiffLineKind, FileChange};
use crate::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DiffParts {
    Files,
    FilesAndPatch,
}

/// Where a line of the diff went in the document.
struct Origin {
    row: usize,
    file: usize,
    line: usize,
}

pub struct DiffDocument {
    diff: Diff,
    origins: Vec<Origin>,
    pub file_rows: Vec<usize>,
    pub hunk_rows: Vec<usize>,
}

impl DiffDocument {
    pub fn new(diff: Diff, parts: DiffParts, look: Look<'_>) -> (Self, Vec<Line>) {
        let mut lines = summary(&diff, look);
        let (mut origins, mut file_rows, mut hunk_rows) = (Vec::new(), Vec::new(), Vec::new());
        for (file, change) in diff
            .files
            .iter()
            .enumerate()
            .filter(|_| parts == DiffParts::FilesAndPatch)
        {
            let Content::Text { lines: changed, .. } = &change.content else {
                continue;
            };
            if changed.is_empty() {
                continue;
            }
            lines.push(Line::default());
            file_rows.push(lines.len());
            lines.extend(
                Line::styled("━━ ", look.theme.accent)
                    .with(file_name(change), look.theme.heading)
                    .wrap(look.width),
            );
            for (line, changed) in changed.iter().enumerate() {
                hunk_rows.extend((changed.kind == DiffLineKind::Hunk).then_some(lines.len()));
                origins.push(Origin {
                    row: lines.len(),
                    file,
                    line,
                });
                lines.extend(rows(changed, None, look));
            }
        }
        (
            Self {
                diff,
                origins,
                file_rows,
                hunk_rows,
            },
            lines,
        )
    }

    /// Syntax-coloured replacements for the lines that start in `wanted`, each with its row.
    pub fn coloured(&self, wanted: Range<usize>, look: Look<'_>) -> Vec<(usize, Line)> {
        let from = self
            .origins
            .partition_point(|origin| origin.row < wanted.start);
        let mut coloured = Vec::new();
        // The old and the new side each need a parser of their own.
        let mut sides: Option<[Option<Painter>; 2]> = None;
        for origin in self.origins[from..]
            .iter()
            .take_while(|origin| origin.row < wanted.end)
        {
            let file = &self.diff.files[origin.file];
            let Content::Text { lines, .. } = &file.content else {
                continue;
            };
            let line = &lines[origin.line];
            let [old, new] =
                sides.get_or_insert_with(|| [(); 2].map(|()| Painter::for_file(look, &file.path)));
            let code = shown_text(line, look);
            let paint = |side: &mut Option<Painter>, base| side.as_mut()?.paint(&code, base);
            let painted = match line.kind {
                DiffLineKind::Added => paint(new, look.theme.added),
                DiffLineKind::Removed => paint(old, look.theme.removed),
                DiffLineKind::Context => paint(old, Style::new()).and(paint(new, Style::new())),
                DiffLineKind::Hunk | DiffLineKind::Remark => {
                    sides = None;
                    None
                }
            };
            coloured.extend(
                painted
                    .into_iter()
                    .flat_map(|painted| (origin.row..).zip(rows(line, Some(painted), look))),
            );
        }
        coloured
    }
}

/// Unwrapped output keeps its tabs, as git's does.
fn shown_text<'a>(line: &'a DiffLine, look: Look<'_>) -> std::borrow::Cow<'a, str> {
    if look.width == UNLIMITED {
        (&*line.text).into()
    } else {
        text::expand_tabs(&line.text)
    }
}

fn rows(line: &DiffLine, painted: Option<Line>, look: Look<'_>) -> Vec<Line> {
    let theme = look.theme;
    let (sign, style) = match line.kind {
        DiffLineKind::Hunk => {
            return Line::styled(shown_text(line, look), theme.accent).wrap(look.width);
        }
        DiffLineKind::Remark => return Line::styled(&*line.text, theme.quiet).wrap(look.width),
        DiffLineKind::Added => ("+", theme.good.patch(theme.added)),
        DiffLineKind::Removed => ("-", theme.bad.patch(theme.removed)),
        DiffLineKind::Context => (" ", Style::new()),
    };
    let code = painted.unwrap_or_else(|| Line::styled(shown_text(line, look), style));
    let signed = |(at, part): (usize, Line)| {
        let mut row = Line::styled(if at == 0 { sign } else { "↪" }, style.bold());
        row.append(part);
        row
    };
    code.wrap(look.width.saturating_sub(1))
        .into_iter()
        .enumerate()
        .map(signed)
        .collect()
}

fn file_name(file: &FileChange) -> String {
    match &file.change {
        Change::Renamed { from } => format!("{} (renamed from {from})", file.path),
        Change::Added => format!("{} (new)", file.path),
        Change::Deleted => format!("{} (deleted)", file.path),
        Change::Modified => file.path.clone(),
    }
}

fn summary(diff: &Diff, look: Look<'_>) -> Vec<Line> {
    let theme = look.theme;
    let counts = |file: &FileChange| {
        if let Content::Text { added, removed, .. } = file.content {
            Some((added, removed))
        } else {
            None
        }
    };
    let signed = |(added, removed): (usize, usize)| {
        Line::styled(format!("+{added}"), theme.good).with(format!(" -{removed}"), theme.bad)
    };
    let label = |file: &FileChange| match file.content {
        Content::Text { added, removed, .. } => signed((added, removed)),
        Content::Binary => Line::styled("binary", theme.quiet),
        Content::TooLarge => Line::styled("too large", theme.warning),
        Content::Missing => Line::default(),
    };
    let mut lines = Vec::new();
    if !diff.files.is_empty() || diff.notices.is_empty() {
        let mut total = Line::styled(
            format!("{} changed  ", text::counted(diff.files.len(), "file")),
            theme.heading,
        );
        total.append(
            diff.files
                .iter()
                .filter_map(counts)
                .reduce(|a, b| (a.0 + b.0, a.1 + b.1))
                .map(signed)
                .unwrap_or_default(),
        );
        lines.extend(total.wrap(look.width));
    }
    lines.extend(
        diff.notices
            .iter()
            .flat_map(|notice| Line::styled(notice, theme.warning).wrap(look.width)),
    );
    let label_width = diff
        .files
        .iter()
        .map(|file| label(file).width())
        .max()
        .unwrap_or(0);
    for file in &diff.files {
        let mut line = label(file);
        line.pad_to(if label_width > 0 { label_width + 2 } else { 0 });
        lines.extend(line.with(file_name(file), Style::new()).wrap(look.width));
    }
    lines
}
