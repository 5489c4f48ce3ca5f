//! Collects wrapped lines under a stack of margins: quote bars, list markers, code gutters.

use std::sync::Arc;

use super::{Line, Look};
use crate::message::{self, Cited};
use crate::model::Platform;
use crate::{limits, text};

/// Text keeps at least this many cells, however deep the margins.
const NARROWEST: usize = 8;
/// References are not looked for in longer lines than this.
const SCANNED_BYTES: usize = 20_000;

/// Tells whether something that looks like a reference is one, and where it leads.
pub type Resolve<'a> = &'a dyn Fn(Cited<'_>) -> Option<Option<String>>;

struct Margin {
    /// Shown on the next line only.
    first: Option<Line>,
    rest: Line,
}

pub struct Page<'a> {
    pub look: Look<'a>,
    platform: Platform,
    resolve: Resolve<'a>,
    lines: Vec<Line>,
    margins: Vec<Margin>,
    /// Margins past the limit, which are counted but not drawn.
    flattened: usize,
    pub was_flattened: bool,
    /// A blank line is due, under this many margins.
    gap: Option<usize>,
    gapless_until: usize,
}

impl<'a> Page<'a> {
    pub fn new(look: Look<'a>, platform: Platform, resolve: Resolve<'a>) -> Self {
        Self {
            look,
            platform,
            resolve,
            lines: Vec::new(),
            margins: Vec::new(),
            flattened: 0,
            was_flattened: false,
            gap: None,
            gapless_until: 0,
        }
    }

    pub fn room(&self) -> usize {
        self.look
            .width
            .saturating_sub(self.margins.iter().map(|margin| margin.rest.width()).sum())
            .max(1)
    }

    pub fn indent(&mut self, first: Line, rest: Line) {
        let too_deep = self.margins.len() >= limits::NESTING;
        if self.flattened > 0 || too_deep || self.room() < rest.width() + NARROWEST {
            self.flattened += 1;
            self.was_flattened |= too_deep;
        } else {
            self.margins.push(Margin {
                first: Some(first),
                rest,
            });
        }
    }

    /// Indents under a list's marker.
    pub fn hang(&mut self, marker: Line) {
        let blank = Line::styled(" ".repeat(marker.width()), ratatui::style::Style::new());
        self.indent(marker, blank);
    }

    pub fn outdent(&mut self) {
        match self.flattened.checked_sub(1) {
            Some(fewer) => self.flattened = fewer,
            None => drop(self.margins.pop()),
        }
        self.gap = self.gap.map(|depth| depth.min(self.margins.len()));
    }

    /// Asks for a blank line before whatever comes next.
    pub fn gap(&mut self) {
        let starts_margin = self
            .margins
            .last()
            .is_some_and(|margin| margin.first.is_some());
        if self.lines.len() > self.gapless_until && !starts_margin {
            self.gap = self.gap.or(Some(self.margins.len()));
        }
    }

    /// Keeps what comes next right under the last line, which is its label.
    pub fn hold_gap(&mut self) {
        self.gapless_until = self.lines.len();
    }

    pub fn put(&mut self, line: Line) {
        if let Some(depth) = self.gap.take() {
            let mut blank = Line::default();
            self.margins[..depth]
                .iter()
                .for_each(|margin| blank.append(margin.rest.clone()));
            self.lines.push(if blank.text().trim().is_empty() {
                Line::default()
            } else {
                blank
            });
        }
        for row in line.wrap(self.room()) {
            let mut whole = Line::default();
            self.margins.iter_mut().for_each(|margin| {
                whole.append(margin.first.take().unwrap_or_else(|| margin.rest.clone()))
            });
            whole.append(row);
            self.lines.push(whole);
        }
    }

    /// Like `put`, but a break is marked, since in code it would change the meaning.
    pub fn put_code(&mut self, line: Line) {
        if line.width() <= self.room() {
            return self.put(line);
        }
        self.indent(Line::default(), Line::styled("↪ ", self.look.theme.quiet));
        self.put(line);
        self.outdent();
    }

    /// Like `put`, with the references underlined.
    pub fn put_prose(&mut self, line: Line) {
        let line = self.with_references(line);
        self.put(line);
    }

    pub fn with_references(&self, line: Line) -> Line {
        let words = line.text();
        let cited =
            message::cited_spans(text::prefix(&words, SCANNED_BYTES), self.platform).into_iter();
        let marks = cited
            .filter_map(|(span, cited)| Some((span, (self.resolve)(cited)?.map(Arc::from))))
            .collect();
        line.marked(marks, self.look.theme.link)
    }

    pub fn into_lines(self) -> Vec<Line> {
        self.lines
    }
}

/// Whether a line break is only there because an editor or a forge wrapped the text.
pub fn is_hard_wrap(line: &str, next: &str) -> bool {
    let (length, next) = (text::width(text::suffix(line, 400)), next.trim_start());
    let next_word = text::prefix(next, 200)
        .split_whitespace()
        .next()
        .unwrap_or("");
    let starts_anew = line.ends_with(['.', ':']) && length + next_word.len() < 68;
    (length + 1 + next_word.len() > 60)
        && (20..=100).contains(&length)
        && !starts_anew
        && !next.starts_with("**")
}
