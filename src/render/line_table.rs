//! The table that ends a story: a row for each release line.

use std::sync::Arc;

use ratatui::style::Style;

use super::line::Line;
use super::theme::Theme;
use super::{addresses, words};
use crate::detail::Trial;
use crate::history::{Branch, EntryId, EntryRef};
use crate::model::ObjectId;
use crate::story::{Evidence, Family, LineRow, LineTable, Route, State};
use crate::text;

/// A longer list of releases or lines names this many, and counts the rest.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tone {
    Released,
    Waiting,
    Missing,
    Unaffected,
    Reverted,
    Folded,
}

#[derive(Clone, Debug)]
pub struct TableRow {
    line: String,
    /// The name of the entry that carries the change there.
    carrier: String,
    outcome: String,
    remark: String,
    tone: Tone,
    /// Those of the first three columns, over the whole table.
    widths: [usize; 3],
    pub url: Option<String>,
    pub entry: Option<EntryId>,
    /// A query for the row's line, where it leads to no other entry.
    pub query: String,
    /// The tip of a line that is missing the change, until a pick onto it has been tried.
    pub untried: Option<ObjectId>,
}

/// Empty when there is only one line, since the verdict then says it all.
pub fn rows(family: &Family<'_>) -> Vec<TableRow> {
    let (entry, table) = (family.entry(), LineTable::of(family));
    let mut rows: Vec<_> = table
        .rows
        .iter()
        .map(|row| TableRow::of(row, entry))
        .collect();
    if let Some(newest) = table.heirs.first() {
        let row = TableRow::folded(
            "later",
            format!("the same in {}", listed(&table.heirs)),
            format!("in:{}", newest.name()),
        );
        rows.insert(rows.len().min(1), row);
    }
    // Lines that had ended get a row only if the change was backported somewhere. They are named one by
    // one and not as a range, since a line between two of them may have the change.
    let went_back = table
        .rows
        .iter()
        .any(|row| row.route == Some(Route::Backport));
    if let Some(newest) = table.ended.first().filter(|_| went_back) {
        let names = some_of(table.ended.iter().map(|it| it.name()));
        rows.push(TableRow::folded(
            "older",
            format!("missing from {names}"),
            format!("missing:{}", newest.name()),
        ));
    }
    if rows.len() < 2 {
        return Vec::new();
    }
    let widest = |cell: fn(&TableRow) -> &str| {
        rows.iter()
            .map(|row| text::width(cell(row)))
            .max()
            .unwrap_or(0)
    };
    let widths = [
        widest(|row| &row.line),
        widest(|row| &row.carrier),
        widest(|row| {
            if row.tone == Tone::Released {
                &row.outcome
            } else {
                ""
            }
        }),
    ];
    rows.iter_mut().for_each(|row| row.widths = widths);
    rows
}

fn listed(branches: &[Branch<'_>]) -> String {
    match branches {
        [first, .., last] if branches.len() > 2 => {
            format!("{} … {} ({})", first.name(), last.name(), branches.len())
        }
        _ => Vec::from_iter(branches.iter().map(|it| it.name())).join(", "),
    }
}

/// The first few of some names, and how many more there are.
pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(MOST_NAMED + 1);
    let shown: Vec<_> = names.take(MOST_NAMED + usize::from(more == 0)).collect();
    match more {
        0 => shown.join(", "),
        _ => format!("{} and {} more", shown.join(", "), more + 1),
    }
}

impl TableRow {
    fn of(row: &LineRow<'_>, shown: EntryRef<'_>) -> Self {
        let (line, standing) = (words::line_name(row.name).into_owned(), &row.standing);
        let releases = some_of(row.releases.iter().map(|tag| tag.name()));
        let carrier = standing.carrier.map(|turn| shown.other(turn.piece.entry));
        let by = standing.by().map(|id| shown.other(id));
        let reverted = format!("reverted by {}", by.map(words::name).unwrap_or_default());
        let route = match row.route {
            Some(Route::Backport) => "backport",
            Some(Route::ForwardMerge) => "merged forward",
            Some(Route::Reland) => "re-landed",
            Some(Route::Landed | Route::Inherited) | None => "",
        };
        let (tone, outcome, remark) = match standing.state {
            State::Missing if row.is_unaffected => {
                (Tone::Unaffected, "not affected".to_owned(), String::new())
            }
            State::Missing => (Tone::Missing, "missing".to_owned(), String::new()),
            State::PartlyCopied => (Tone::Missing, "only in part".to_owned(), String::new()),
            State::Reverted if releases.is_empty() => (Tone::Reverted, reverted, String::new()),
            State::Reverted => (Tone::Reverted, reverted, format!("after {releases}")),
            State::PartlyReverted if releases.is_empty() => {
                (Tone::Missing, format!("partly {reverted}"), String::new())
            }
            State::PartlyReverted => (Tone::Released, releases, format!("partly {reverted}")),
            State::Has if releases.is_empty() => {
                (Tone::Waiting, "not released yet".to_owned(), String::new())
            }
            State::Has => (Tone::Released, releases, route.to_owned()),
        };
        let doubt = match standing.evidence {
            Some(Evidence::Title) => "(by title)",
            Some(Evidence::Files) => "(by files)",
            _ => "",
        };
        let remark = format!("{remark} {doubt}").trim().to_owned();
        let leads_to = by.filter(|&by| by != shown);
        let wanting = row
            .branch()
            .filter(|_| standing.state == State::Missing && !row.is_unaffected);
        Self {
            untried: wanting.map(|it| shown.commit().graph().id(it.tip())),
            query: match (row.releases.first(), carrier) {
                (Some(tag), _) => format!("release:{}", tag.name()),
                (None, Some(_)) => format!("in:{line}"),
                (None, None) if row.is_unaffected => format!("affects:{line}"),
                (None, None) => format!("missing:{line}"),
            },
            carrier: carrier.map(words::name).unwrap_or_default(),
            url: carrier.and_then(addresses::entry_page),
            entry: leads_to.map(EntryRef::id),
            widths: [0; 3],
            line,
            outcome,
            remark,
            tone,
        }
    }

    fn folded(line: &str, outcome: String, query: String) -> Self {
        Self {
            line: format!("{line} lines"),
            carrier: String::new(),
            remark: String::new(),
            tone: Tone::Folded,
            widths: [0; 3],
            url: None,
            entry: None,
            untried: None,
            query,
            outcome,
        }
    }

    pub fn note(&mut self, trial: &anyhow::Result<Trial>) {
        let result = match trial {
            Ok(Trial::Clean) => "applies cleanly".to_owned(),
            Ok(Trial::Empty) => "a pick would change nothing".to_owned(),
            Ok(Trial::Conflicts(paths)) if paths.is_empty() => "conflicts".to_owned(),
            Ok(Trial::Conflicts(paths)) => {
                format!("conflicts in {}", text::counted(paths.len(), "file"))
            }
            // A row has no room for the remedy, which follows a semicolon.
            Err(error) => text::clean_line(error.to_string().split(';').next().unwrap_or("")),
        };
        self.outcome = format!("{}, {result}", self.outcome);
        self.untried = None;
    }

    pub fn line(&self, theme: &Theme) -> Line {
        let [line_width, carrier_width, outcome_width] = self.widths;
        let (name_style, style) = match self.tone {
            Tone::Released => (Style::new().bold(), theme.good),
            Tone::Waiting | Tone::Unaffected => (Style::new().bold(), theme.quiet),
            Tone::Missing => (Style::new().bold(), theme.warning),
            Tone::Reverted => (Style::new().bold(), theme.bad),
            Tone::Folded => (theme.quiet, theme.quiet),
        };
        let mut line = Line::styled(&*self.line, name_style);
        line.pad_to(line_width + 2);
        if !self.carrier.is_empty() {
            line.push_link(
                &*self.carrier,
                theme.number,
                self.url.as_deref().map(Arc::from),
            );
            line.pad_to(line_width + carrier_width + 4);
        }
        line.push(&*self.outcome, style);
        if !self.remark.is_empty() {
            line.pad_to(line_width + carrier_width + outcome_width + 5);
            line.push(format!("  {}", self.remark), theme.quiet);
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    #[test]
    fn four_names_are_shown_and_of_five_only_three() {
        let of = |count| some_of(["a", "b", "c", "d", "e"].into_iter().take(count));
        assert_eq!([of(4), of(5)], ["a, b, c, d", "a, b, c and 2 more"]);
    }

    #[test]
    fn the_row_of_older_lines_leads_to_what_they_lack() {
        let mut sample = Sample::default();
        let start = sample.land("Start");
        sample.tag("v1.0.0");
        sample.branch("release-1.0", start);
        // Each commit takes an hour, and the line has ended after a year.
        (0..370 * 24).for_each(|_| _ = sample.land("Step"));
        let cut = sample.land("Step");
        let fix = sample.land("Stop the leak (#1)");
        let copy = sample.commit(&[cut], "Pick (#2)\n\nBackport of #1");
        sample.branch("release-1.1", copy);
        sample.branch("main", fix);
        let history = sample.history();
        let rows = rows(&Family::of(history.pull(1).unwrap()));
        assert_eq!(rows.last().unwrap().query, "missing:release-1.0");
    }
}
