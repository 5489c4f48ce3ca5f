//! The little Markdown that the parser needs: list items, headings and code blocks.

use std::ops::Range;

use super::fence::{Fences, Line, RELEASE_NOTE_TAG};
use crate::text;

/// CommonMark's indent for code, which is also its tab stop.
const CODE_INDENT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Plain,
}

/// What follows a list item's marker.
pub fn after_bullet(line: &str) -> Option<&str> {
    let ordered = text::leading_number(line).and_then(|(_, rest)| rest.strip_prefix(['.', ')']));
    let item = line
        .strip_prefix(['-', '*', '+'])
        .or(ordered)?
        .strip_prefix(' ')?;
    Some(item.strip_prefix("[x]").unwrap_or(item))
}

/// The text of a heading line, and what follows it on that line.
pub fn split_heading(line: &str) -> Option<(&str, &str)> {
    if let Some(bold) = line.strip_prefix("**") {
        let end =
            memchr::memchr_iter(b'*', bold.as_bytes()).find(|&at| bold[at..].starts_with("**"))?;
        let (heading, rest) = (&bold[..end], &bold[end + 2..]);
        return Some((heading.trim(), rest.trim_start_matches([':', ' '])));
    }
    let heading = line
        .strip_prefix('#')?
        .trim_start_matches('#')
        .strip_prefix(' ')?;
    Some((heading.trim().trim_matches('*'), ""))
}

/// What follows the last `**Label**:`.
pub fn after_label(text: &str) -> Option<&str> {
    memchr::memrchr_iter(b':', text.as_bytes())
        .find(|&at| text[..at].ends_with("**"))
        .map(|at| &text[at + 1..])
}

/// Follows fenced and indented code through a text, line by line.
#[derive(Default)]
pub struct CodeBlocks {
    fences: Fences,
    /// The column at which the text of each open list item starts, innermost last.
    item_columns: Vec<usize>,
    in_indented: bool,
    after_text: bool,
}

impl CodeBlocks {
    /// The line's place among the fences, or `None` for a line of indented code.
    pub fn step<'a>(&mut self, line: &'a str) -> Option<Line<'a>> {
        let unquoted = after_quote_marks(line);
        let words = unquoted.trim_start();
        let column = columns(&unquoted[..unquoted.len() - words.len()]);
        // Indented code can't interrupt a paragraph, but it can follow any other block.
        let is_heading = words.starts_with('#') && split_heading(words).is_some();
        let is_underline = words.starts_with(['=', '-'])
            && words.trim_end().bytes().all(|it| it == words.as_bytes()[0]);
        let is_text = !words.is_empty() && !is_heading && !is_underline;
        let after_blank = !std::mem::replace(&mut self.after_text, is_text);
        let is_item = after_bullet(words.trim_end()).is_some();
        if !words.is_empty() && (after_blank || is_item) && !self.fences.is_open() {
            while self
                .item_columns
                .pop_if(|&mut item| column < item)
                .is_some()
            {}
        }
        let is_indented_code = column >= self.item_columns.last().unwrap_or(&0) + CODE_INDENT
            && (after_blank || self.in_indented)
            && !self.fences.is_open();
        // A fence that is itself quoted in indented code opens nothing.
        let kind = if is_indented_code {
            Line::Prose
        } else {
            self.fences.step(line)
        };
        if kind != Line::Prose || words.is_empty() {
            self.after_text = false;
            return Some(kind);
        }
        self.in_indented = is_indented_code;
        if !is_indented_code && is_item {
            let marker = words.find(' ');
            self.item_columns.extend(marker.map(|it| column + it + 1));
        }
        (!is_indented_code).then_some(kind)
    }
}

fn after_quote_marks(mut line: &str) -> &str {
    while let Some(quoted) = line.strip_prefix('>') {
        line = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    line
}

fn columns(indent: &str) -> usize {
    indent.bytes().fold(0, |column, byte| match byte {
        b'\t' => column + CODE_INDENT - column % CODE_INDENT,
        b' ' => column + 1,
        _ => column,
    })
}

/// The stretches of Markdown outside code blocks. A release-note block is prose.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut blocks = CodeBlocks::default();
    let (mut in_note, mut offset) = (false, 0);
    for line in text::lines(text) {
        let end = text.len().min(offset + line.len() + 1);
        let is_prose = match blocks.step(line) {
            Some(Line::Opens { info }) => {
                in_note = info == RELEASE_NOTE_TAG;
                false
            }
            Some(Line::Closes) | None => false,
            Some(Line::Code) => in_note,
            Some(Line::Prose) => true,
        };
        match ranges.last_mut() {
            Some(last) if is_prose && last.end == offset => last.end = end,
            _ if is_prose => ranges.push(offset..end),
            _ => {}
        }
        offset = end;
    }
    ranges
}
