//! The totals and the list of files that a diff starts with.

use ratatui::style::Style;

use crate::model::{Change, Content, Diff, DiffNotice, FileChange, LineEnding};
use crate::render::line::Line;
use crate::render::look::Look;
use crate::{limits, text};

/// With what changed besides its lines.
pub fn file_name(file: &FileChange) -> String {
    let change = match &file.change {
        Change::Renamed { from } => Some(format!("renamed from {from}")),
        Change::Added => Some("new".to_owned()),
        Change::Deleted => Some("deleted".to_owned()),
        Change::Modified => None,
    };
    let ending = file.new_ending.map(|ending| match ending {
        LineEnding::Lf => "line endings CRLF → LF".to_owned(),
        LineEnding::CrLf => "line endings LF → CRLF".to_owned(),
    });
    let remarks = [change, file.modes.map(mode_change), ending];
    match Vec::from_iter(remarks.into_iter().flatten()).join("; ") {
        remarks if remarks.is_empty() => file.path.clone(),
        remarks => format!("{} ({remarks})", file.path),
    }
}

fn mode_change([old, new]: [u32; 2]) -> String {
    let meaning = match (old, new) {
        (_, 0o100_755) => "now executable",
        (_, 0o120_000) => "now a link",
        (_, 0o160_000) => "now a submodule",
        (0o100_755, _) => "no longer executable",
        _ => "now a plain file",
    };
    format!("mode {old:o} → {new:o}, {meaning}")
}

fn is_mode_only(file: &FileChange) -> bool {
    file.modes.is_some()
        && matches!(
            file.content,
            Content::Text {
                added: 0,
                removed: 0,
                ..
            }
        )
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
        DiffNotice::MayMissRenames => format!(
            "A file that was renamed and edited may show as deleted and added: the limit is {} of each. Use git show -l0 to pair them.",
            text::grouped(limits::DIFF_EDITED_RENAMES)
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
    let counts = |file: &FileChange| match file.content {
        Content::Text { added, removed, .. } if !is_mode_only(file) => Some((added, removed)),
        _ => None,
    };
    let signed = |(added, removed): (usize, usize)| {
        Line::styled(format!("+{added}"), theme.good).with(format!(" -{removed}"), theme.bad)
    };
    let label = |file: &FileChange| match file.content {
        _ if is_mode_only(file) => Line::styled("mode", theme.warning),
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
