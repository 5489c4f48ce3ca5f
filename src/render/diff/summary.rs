//! The totals and the list of files that a diff starts with.

use ratatui::style::Style;

use crate::model::{Change, Content, Diff, DiffNotice, FileChange};
use crate::render::line::Line;
use crate::render::look::Look;
use crate::{limits, text};

pub fn file_name(file: &FileChange) -> String {
    match &file.change {
        Change::Renamed { from } => format!("{} (renamed from {from})", file.path),
        Change::Added => format!("{} (new)", file.path),
        Change::Deleted => format!("{} (deleted)", file.path),
        Change::Modified => file.path.clone(),
    }
}

fn sentence(notice: &DiffNotice) -> String {
    match notice {
        DiffNotice::LacksTrees => {
            "The changed files are unknown: this repository lacks the commit's trees.".to_owned()
        }
        DiffNotice::LacksFiles => {
            "This repository lacks the contents of some files, so their lines are not shown."
                .to_owned()
        }
        DiffNotice::Cut => format!(
            "Diff cut: the limit is {}, {} or {} MiB. Use git show for all of it.",
            text::counted(limits::DIFF_LINES, "line"),
            text::counted(limits::DIFF_FILES, "file"),
            limits::DIFF_BYTES >> 20
        ),
        DiffNotice::CanFetch => {
            "This is a partial clone. Ask for the diff again to let git fetch what it lacks."
                .to_owned()
        }
        DiffNotice::Fetched => "git fetched what this partial clone lacked.".to_owned(),
        DiffNotice::FetchFailed(error) => format!("git could not fetch them: {error}"),
    }
}

pub fn summary(diff: &Diff, look: Look<'_>) -> Vec<Line> {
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
        let verb = if diff.hidden > 0 { "shown" } else { "changed" };
        let mut total = Line::styled(
            format!("{} {verb}  ", text::counted(diff.files.len(), "file")),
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
    if diff.hidden > 0 {
        let hidden = text::counted(diff.hidden, "file");
        let notice = format!("{hidden} hidden, outside the query's paths");
        lines.extend(Line::styled(notice, theme.warning).wrap(look.width));
    }
    lines.extend(
        diff.notices
            .iter()
            .flat_map(|notice| Line::styled(sentence(notice), theme.warning).wrap(look.width)),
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
