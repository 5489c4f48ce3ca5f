//! What became of an entry's lines, in words.

use ratatui::style::Style;

use super::line::Line;
use super::look::Look;
use super::words;
use crate::detail::{Changer, Later, LaterError};
use crate::history::{EntryRef, History};
use crate::model::Status;
use crate::text;

/// The rest of an entry's files are only counted, so that the entries stay easy to compare.
const NAMED_FILES: usize = 3;

pub fn later(history: &History, entry: EntryRef<'_>, later: &Later, look: Look<'_>) -> Vec<Line> {
    let (theme, kept) = (look.theme, later.kept_lines());
    let style = match kept {
        _ if kept == later.added => theme.good,
        0 => theme.bad,
        _ => theme.warning,
    };
    let mut lines =
        Line::styled(summary(later, &history.scope().name), style.bold()).wrap(look.width);
    if entry.status() == Status::ReLanded {
        let remark =
            "It was re-landed. The lines that came back belong to the entry that did that.";
        lines.extend(Line::styled(remark, theme.quiet).wrap(look.width));
    }
    let count_width = text::grouped(later.added).len();
    let count = |lines| format!("  {:>count_width$}  ", text::grouped(lines));
    if !later.changed_by.is_empty() {
        lines.extend([
            Line::default(),
            Line::styled("Changed or removed by", theme.heading),
        ]);
    }
    for changer in &later.changed_by {
        let entry = history.entry(changer.entry);
        let row = Line::styled(count(changer.lines), theme.bad)
            .with(words::name(entry), theme.number)
            .with(format!("  {}", words::title(entry)), Style::new());
        let indent = " ".repeat(count(0).len());
        let details = Line::styled(indent + &details(entry, changer, look), theme.quiet);
        lines.extend([row.cut(look.width), details.cut(look.width)]);
    }
    if kept > 0 {
        lines.extend([
            Line::default(),
            Line::styled("Untouched, starting at", theme.heading),
        ]);
    }
    for file in &later.kept {
        let place = format!("{}:{}", file.path, file.first_line);
        let row = Line::styled(count(file.lines), theme.good).with(place, Style::new());
        lines.extend(row.wrap(look.width));
    }
    lines
}

fn summary(later: &Later, revision: &str) -> String {
    let (added, kept) = (text::counted(later.added, "line"), later.kept_lines());
    match (later.added, kept) {
        (0, _) => "It added no lines of text.".to_owned(),
        (1, 1) => format!("The line that it added is untouched at {revision}."),
        (1, _) => "The line that it added was later changed or removed.".to_owned(),
        (_, 0) => format!("None of the {added} that it added is untouched at {revision}."),
        (all, _) if all == kept => {
            format!("All {added} that it added are untouched at {revision}.")
        }
        (_, 1) => format!("1 of the {added} that it added is untouched at {revision}."),
        _ => format!(
            "{} of the {added} that it added are untouched at {revision}.",
            text::grouped(kept)
        ),
    }
}

fn details(entry: EntryRef<'_>, changer: &Changer, look: Look<'_>) -> String {
    let (named, others) = changer.paths.split_at(changer.paths.len().min(NAMED_FILES));
    let more = match others.len() {
        0 => String::new(),
        count => format!(" and {}", text::counted(count, "other file")),
    };
    let release = entry.own_release().map_or("unreleased", |tag| tag.name());
    format!(
        "{}  {release}  {}{more}",
        look.dates.show(entry.time()),
        named.join(", ")
    )
}

pub fn later_problem(entry: EntryRef<'_>, error: &LaterError) -> String {
    let name = words::name(entry);
    text::clean_line(&format!("cannot tell what became of {name}: {error}"))
}

pub fn later_progress(done: usize, all: usize) -> String {
    let all = text::counted(all, "later commit");
    format!("Following its lines: {} of {all}", text::grouped(done))
}
