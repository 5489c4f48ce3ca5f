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

    pub fn height(&self) -> usize {
        self.lines.len()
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

/// Editors wrap at 72 to 80 cells, and people by hand from about 60.
const NARROWEST_WRAP: usize = 60;
/// After the end of a sentence, a break is more likely meant, so the line must be nearly full.
const NARROWEST_WRAP_AFTER_SENTENCE: usize = 68;
/// A shorter line is a label in front of a long address. A longer one was never wrapped.
const WRAPPED_LINE_CELLS: std::ops::RangeInclusive<usize> = 20..=100;
/// A character takes up to four bytes, so this much of a line tells whether it is too long.
pub const MEASURED_BYTES: usize = 4 * (*WRAPPED_LINE_CELLS.end() + 1);

/// Whether a line break is only there because an editor or a forge wrapped the text.
pub fn is_hard_wrap(line: &str, next: &str) -> bool {
    let length = text::width(text::suffix(line, MEASURED_BYTES));
    let next = text::prefix(next.trim_start(), MEASURED_BYTES);
    let next_word = next.split_whitespace().next().unwrap_or("");
    let narrowest = if line.ends_with(['.', ':']) {
        NARROWEST_WRAP_AFTER_SENTENCE
    } else {
        NARROWEST_WRAP
    };
    let word_would_not_fit = length + next_word.len() >= narrowest;
    let starts_label = next.starts_with("**");
    // `git log --oneline` starts each line with a hash.
    let first_word = line.split_whitespace().next().unwrap_or("");
    let is_log = text::is_commit_hash(first_word) && text::is_commit_hash(next_word);
    word_would_not_fit && WRAPPED_LINE_CELLS.contains(&length) && !starts_label && !is_log
}

/// How far up a list's opening line is looked for. It keeps a long indented text from taking quadratic time.
const LISTED_SUBJECTS: usize = 200;

/// Whether a line is one of a list of commits, which has a subject to a line however long they are.
/// Takes that line, and then those above it.
pub fn lists_subjects<'a>(upward: impl Iterator<Item = &'a str>) -> bool {
    let Some(opener) = upward
        .take(LISTED_SUBJECTS)
        .find(|line| !line.starts_with("  "))
    else {
        return false;
    };
    let opener = opener.trim_end();
    // `git merge --log` writes `* topic:`, or `* topic: (25 commits)`.
    let is_merge_log =
        opener.starts_with("* ") && (opener.ends_with(':') || opener.ends_with(" commits)"));
    // `git shortlog` writes `Ada Quill (3):`.
    let count = opener
        .strip_suffix("):")
        .and_then(|it| it.rsplit_once(" ("));
    let is_shortlog = count.is_some_and(|(_, count)| text::whole_number(count).is_some());
    is_merge_log || is_shortlog
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_is_a_wrap_only_where_the_next_word_would_not_have_fitted() {
        for (cells, end, word, wanted) in [
            (55, "a", 4, false),
            (56, "a", 4, true),
            (63, ".", 4, false),
            (64, ".", 4, true),
            (19, "a", 70, false),
            (20, "a", 70, true),
            (100, "a", 4, true),
            (101, "a", 4, false),
        ] {
            let line = "a".repeat(cells - 1) + end;
            assert_eq!(is_hard_wrap(&line, &"b".repeat(word)), wanted, "{cells}");
        }
    }
}
