//! Puts a diff's lines in rows: numbered or not, and one under the other or side by side.

use std::borrow::Cow;
use std::ops::Range;

use ratatui::style::Style;

use super::pairs;
use crate::model::{DiffLine, DiffLineKind};
use crate::render::line::{Line, UNLIMITED};
use crate::render::look::Look;
use crate::text;

/// In fewer cells, numbers and a second column would leave no room for the code.
pub const NARROWEST_NUMBERED: usize = 40;
const DIVIDER: &str = " │ ";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiffLayout {
    /// Without numbers, as git prints it.
    Patch,
    #[default]
    Unified,
    SideBySide,
}

/// The lines of a file's diff that start in one row, by their places.
#[derive(Clone, Copy)]
pub enum Strip {
    Whole(usize),
    /// The old side and the new one.
    Split([Option<usize>; 2]),
}

impl Strip {
    /// The new side comes last.
    pub fn lines(self) -> impl DoubleEndedIterator<Item = usize> {
        let sides = match self {
            Self::Whole(line) => [None, Some(line)],
            Self::Split(sides) => sides,
        };
        sides.into_iter().flatten()
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    layout: DiffLayout,
    digits: usize,
    width: usize,
}

impl Grid {
    pub fn new(layout: DiffLayout, highest_number: u32, width: usize) -> Self {
        Self {
            layout: if width < NARROWEST_NUMBERED {
                DiffLayout::Patch
            } else {
                layout
            },
            digits: highest_number.to_string().len(),
            width,
        }
    }

    fn half(self) -> usize {
        (self.width - text::width(DIVIDER)) / 2
    }

    /// Whether a column of a row of code holds line numbers.
    pub fn has_numbers_at(self, column: usize) -> bool {
        let right = || self.half() + text::width(DIVIDER);
        match self.layout {
            DiffLayout::Patch => false,
            DiffLayout::Unified => column <= 2 * self.digits,
            DiffLayout::SideBySide => {
                column < self.digits || (right()..right() + self.digits).contains(&column)
            }
        }
    }

    pub fn strips(self, lines: &[DiffLine], partners: &[Option<usize>]) -> Vec<Strip> {
        if self.layout != DiffLayout::SideBySide {
            return (0..lines.len()).map(Strip::Whole).collect();
        }
        let of_block = |block: Range<usize>| match lines[block.start].kind {
            DiffLineKind::Hunk => vec![Strip::Whole(block.start)],
            DiffLineKind::Context | DiffLineKind::Remark => {
                vec![Strip::Split([Some(block.start); 2])]
            }
            DiffLineKind::Added | DiffLineKind::Removed => facing(lines, block, partners),
        };
        pairs::blocks(lines).flat_map(of_block).collect()
    }

    /// `code` gives a line's text, in whatever colours it has by now.
    pub fn rows(
        self,
        strip: Strip,
        lines: &[DiffLine],
        code: &dyn Fn(usize) -> Line,
        look: Look<'_>,
    ) -> Vec<Line> {
        let sides = match strip {
            Strip::Whole(at) if lines[at].kind == DiffLineKind::Hunk => {
                return code(at).wrap(self.width);
            }
            Strip::Whole(at) if self.layout == DiffLayout::Patch => {
                return self.cell(&lines[at], &[], code(at), self.width, look);
            }
            Strip::Whole(at) => {
                return self.cell(&lines[at], &lines[at].numbers, code(at), self.width, look);
            }
            Strip::Split(sides) => sides,
        };
        let [old, new] = [0, 1].map(|side| {
            let cell = |at: usize| {
                self.cell(
                    &lines[at],
                    &[lines[at].numbers[side]],
                    code(at),
                    self.half(),
                    look,
                )
            };
            sides[side].map(cell).unwrap_or_default()
        });
        let height = old.len().max(new.len());
        let (mut old, mut new) = (old.into_iter(), new.into_iter());
        let joined = |_| {
            let mut row = old.next().unwrap_or_default();
            row.pad_to(self.half());
            row.push(DIVIDER, look.theme.border);
            row.append(new.next().unwrap_or_default());
            row
        };
        (0..height).map(joined).collect()
    }

    /// One line behind its numbers and its sign, wrapped to `width`.
    fn cell(
        self,
        line: &DiffLine,
        numbers: &[Option<u32>],
        code: Line,
        width: usize,
        look: Look<'_>,
    ) -> Vec<Line> {
        let (sign, tint) = match line.kind {
            DiffLineKind::Added => ("+", look.theme.added),
            DiffLineKind::Removed => ("-", look.theme.removed),
            DiffLineKind::Context => (" ", Style::new()),
            DiffLineKind::Hunk | DiffLineKind::Remark => ("", Style::new()),
        };
        let style = style_of(line, look);
        let number_style = if line.kind == DiffLineKind::Context {
            look.theme.quiet
        } else {
            style
        };
        let room = width.saturating_sub(numbers.len() * (self.digits + 1) + 1);
        let with_margin = |(nth, part): (usize, Line)| {
            let mut row = Line::default();
            for number in numbers {
                let number = number.filter(|_| nth == 0).map(|it| it.to_string());
                row.push(
                    format!("{:>1$} ", number.unwrap_or_default(), self.digits),
                    number_style,
                );
            }
            row.push(if nth == 0 { sign } else { "↪" }, style.bold());
            row.append(part);
            if tint.bg.is_some() && width != UNLIMITED {
                row.push(" ".repeat(width.saturating_sub(row.width())), tint);
            }
            row
        };
        code.wrap(room)
            .into_iter()
            .enumerate()
            .map(with_margin)
            .collect()
    }
}

/// Partners face each other, and the lines between them fill the rows from the top.
fn facing(lines: &[DiffLine], block: Range<usize>, partners: &[Option<usize>]) -> Vec<Strip> {
    let added = block
        .clone()
        .find(|&at| lines[at].kind == DiffLineKind::Added);
    let added = added.unwrap_or(block.end);
    let (mut old, mut new) = (
        (block.start..added).peekable(),
        (added..block.end).peekable(),
    );
    let is_single = |&at: &usize| partners[at].is_none();
    let next = || {
        let sides = match [old.next_if(is_single), new.next_if(is_single)] {
            [None, None] => [old.next(), new.next()],
            singles => singles,
        };
        (sides != [None, None]).then_some(Strip::Split(sides))
    };
    std::iter::from_fn(next).collect()
}

/// Unwrapped output keeps its tabs, as git's does.
pub fn shown_text<'a>(line: &'a DiffLine, look: Look<'_>) -> Cow<'a, str> {
    if look.width == UNLIMITED {
        (&*line.text).into()
    } else {
        text::expand_tabs(&line.text)
    }
}

fn style_of(line: &DiffLine, look: Look<'_>) -> Style {
    let theme = look.theme;
    match line.kind {
        DiffLineKind::Hunk => theme.accent,
        DiffLineKind::Remark => theme.quiet,
        DiffLineKind::Added => theme.good.patch(theme.added),
        DiffLineKind::Removed => theme.bad.patch(theme.removed),
        DiffLineKind::Context => Style::new(),
    }
}

/// A line in the one colour of its kind.
pub fn plain(line: &DiffLine, look: Look<'_>) -> Line {
    Line::styled(shown_text(line, look), style_of(line, look))
}
