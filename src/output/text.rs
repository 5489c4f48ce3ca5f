//! `list` and `show` for people.

use std::io::{self, Write};
use std::sync::Arc;

use ratatui::style::Style;

use super::ansi::Ink;
use crate::detail::{Description, Later, Lead};
use crate::history::{EntryRef, History, Kind};
use crate::model::{Diff, GitNote, Status};
use crate::query::{Conflict, Highlighter, Hit, Match};
use crate::render::{
    self, DiffDocument, DiffParts, Line, Look, Related, UNLIMITED, addresses, words,
};
use crate::story::Family;
use crate::{limits, text};

/// Most names fit in the wider column. In a narrow terminal the title needs the room more.
const WIDEST_AUTHOR: usize = 18;
const WIDEST_AUTHOR_WHEN_NARROW: usize = 12;
const NARROW_BELOW: usize = 100;
/// A title keeps this much even if the line then wraps.
const NARROWEST_TITLE: usize = 20;
/// One space would not tell a column's end from the space in a name.
const COLUMN_GAP: usize = 2;

pub struct Printer<'a> {
    pub out: &'a mut dyn Write,
    pub look: Look<'a>,
    pub ink: Ink,
}

impl Printer<'_> {
    pub fn lines(&mut self, lines: impl IntoIterator<Item = Line>) -> io::Result<()> {
        lines
            .into_iter()
            .try_for_each(|line| self.ink.write(self.out, &line))
    }

    pub fn list(
        &mut self,
        history: &History,
        hits: &[Hit],
        highlighter: &Highlighter,
    ) -> io::Result<()> {
        let Look {
            theme,
            dates,
            width,
            ..
        } = self.look;
        let entries = || hits.iter().map(|hit| history.entry(hit.entry));
        let name_width = entries()
            .map(|entry| words::name(entry).len())
            .max()
            .unwrap_or(0);
        let author_width = entries()
            .map(|entry| text::width(entry.author()))
            .max()
            .unwrap_or(0);
        let author_width = author_width.min(widest_author(width));
        for (hit, entry) in hits.iter().zip(entries()) {
            let mut line = Line::default();
            let page = (self.ink == Ink::Linked)
                .then(|| addresses::entry_page(entry))
                .flatten();
            let style = if entry.number().is_some() {
                theme.number
            } else {
                theme.quiet
            };
            line.push_link(words::name(entry), style, page.map(Arc::from));
            line.pad_to(name_width + COLUMN_GAP);
            line.push(
                text::pad(&dates.show(entry.time()), dates.width() + COLUMN_GAP),
                theme.quiet,
            );
            // A pipe gets whole names, for grep.
            let room = if width == UNLIMITED {
                UNLIMITED
            } else {
                author_width
            };
            line.push(text::cut(entry.author(), room), theme.author);
            line.pad_to(name_width + dates.width() + author_width + 2 * COLUMN_GAP);
            line.push(
                if entry.nested_in().is_some() {
                    "  ↳ "
                } else {
                    "  "
                },
                theme.quiet,
            );
            let remarks = remarks(entry, hit, self.look);
            let room = room_for_title(width, line.width() + remarks.width());
            line.append(self.title(entry, highlighter).cut(room));
            line.append(remarks);
            self.ink.write(self.out, &line)?;
        }
        Ok(())
    }

    pub fn conflicts(&mut self, history: &History, conflicts: &[Conflict]) -> io::Result<()> {
        self.lines(conflicts.first().map(|_| Line::default()))?;
        for conflict in conflicts {
            let told = Line::styled(render::plan::conflict(history, conflict), Style::new());
            self.lines(told.wrap(self.look.width))?;
        }
        Ok(())
    }

    fn title(&self, entry: EntryRef<'_>, highlighter: &Highlighter) -> Line {
        let (theme, title) = (self.look.theme, words::row_title(entry));
        let style = if entry.kind() == Kind::Direct {
            theme.quiet
        } else {
            Style::new()
        };
        match self.ink {
            Ink::Plain => Line::styled(title, style),
            _ => Line::styled(title, style).highlighted(highlighter.in_title(title), theme.hit),
        }
    }

    pub fn show(
        &mut self,
        family: &Family<'_>,
        description: &Description,
        related: &[Related],
    ) -> io::Result<()> {
        let (entry, Look { theme, width, .. }) = (family.entry(), self.look);
        let label = words::label(entry).map(|label| label + "  ");
        let mut top = Line::styled(label.unwrap_or_default(), theme.number.bold());
        let page = addresses::entry_page(entry);
        let place = page
            .clone()
            .unwrap_or_else(|| entry.commit().id().to_string());
        top.push_link(place, theme.quiet, page.map(Arc::from));
        self.lines([top])?;
        self.lines(render::description(
            entry,
            Some(family),
            description,
            self.look,
        ))?;
        let widths = render::related_widths(related);
        let (lines, references): (Vec<_>, _) = related.iter().partition(|it| it.is_release_line());
        for (heading, rows) in [("References", references), ("Release lines", lines)] {
            if !rows.is_empty() {
                self.lines([Line::default(), Line::styled(heading, theme.heading)])?;
                self.lines(rows.iter().map(|row| row.line(widths, theme).cut(width)))?;
            }
        }
        Ok(())
    }

    pub fn why(&mut self, family: &Family<'_>, leads: &[Lead]) -> io::Result<()> {
        self.lines([Line::default()])?;
        self.lines(render::why(family, self.look))?;
        self.lines(render::leads(family.entry(), leads, self.look))
    }

    pub fn git_notes(&mut self, entry: EntryRef<'_>, notes: &[GitNote]) -> io::Result<()> {
        self.lines(render::commits::notes(entry, notes, self.look))
    }

    pub fn caveat(&mut self, caveat: &str) -> io::Result<()> {
        self.lines(Line::styled(caveat, self.look.theme.warning).wrap(self.look.width))?;
        self.lines([Line::default()])
    }

    pub fn later(
        &mut self,
        history: &History,
        entry: EntryRef<'_>,
        later: &Later,
    ) -> io::Result<()> {
        self.lines([Line::default()])?;
        self.lines(render::later(history, entry, later, self.look))
    }

    pub fn diff(&mut self, diff: Diff, parts: DiffParts) -> io::Result<()> {
        let look = Look {
            width: UNLIMITED,
            ..self.look
        };
        let code = diff.files.iter().flat_map(|file| file.lines());
        let bytes: usize = code.map(|line| line.text.len() + 1).sum();
        let mut lines = vec![Line::default()];
        let document = DiffDocument::new(diff, parts, look, &mut lines);
        if self.ink == Ink::Plain || bytes > limits::HIGHLIGHT_DIFF_BYTES {
            return self.lines(lines);
        }
        for (row, line) in document.coloured(0..lines.len(), look) {
            lines[row] = line;
        }
        self.lines(lines)
    }
}

fn widest_author(width: usize) -> usize {
    match width {
        ..NARROW_BELOW => WIDEST_AUTHOR_WHEN_NARROW,
        _ => WIDEST_AUTHOR,
    }
}

fn room_for_title(width: usize, taken: usize) -> usize {
    width.saturating_sub(taken).max(NARROWEST_TITLE)
}

fn remarks(entry: EntryRef<'_>, hit: &Hit, look: Look<'_>) -> Line {
    let theme = look.theme;
    let mut line = Line::default();
    let mut add = |words: &str, style| line.push(format!("  [{words}]"), style);
    if let Some(pick) = hit.pick {
        add(render::plan::step(pick), render::plan::style(pick, theme));
    } else if let Some(why) = hit
        .why
        .filter(|why| !matches!(why, Match::Title | Match::Number))
    {
        add(words::match_word(why), theme.accent);
    }
    match entry.status() {
        Status::Landed => {}
        Status::Reverted => add("reverted", theme.bad),
        Status::PartlyReverted => add("partly reverted", theme.warning),
        Status::ReLanded => add("re-landed", theme.warning),
    }
    if entry.is_foreign() {
        add("foreign", theme.quiet);
    }
    if !entry.is_viewed() {
        add(words::whereabouts(entry), theme.good);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_get_more_room_from_100_columns() {
        assert_eq!([99, 100].map(widest_author), [12, 18]);
    }

    #[test]
    fn a_title_gets_what_is_left_but_never_under_20_cells() {
        let rooms = [59, 60, 61, 90].map(|taken| room_for_title(80, taken));
        assert_eq!(rooms, [21, 20, 20, 20]);
    }
}
