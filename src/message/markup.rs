//! The little Markdown that the parser needs: list items, headings and code blocks.

use std::ops::Range;

use super::fence::{Fences, Line, RELEASE_NOTE_TAG};
use crate::text;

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
    in_list: bool,
    in_indented: bool,
    after_text: bool,
}

impl CodeBlocks {
    /// The line's place among the fences, or `None` for a line of indented code.
    pub fn step<'a>(&mut self, line: &'a str) -> Option<Line<'a>> {
        let words = line.trim_start();
        let after_blank = !std::mem::replace(&mut self.after_text, !words.is_empty());
        let is_indented_code = (line.starts_with("    ") || line.starts_with('\t'))
            && !self.in_list
            && (after_blank || self.in_indented)
            && !self.fences.is_open();
        // A fence that is itself quoted in indented code opens nothing.
        let kind = if is_indented_code {
            Line::Prose
        } else {
            self.fences.step(line)
        };
        if kind != Line::Prose || words.is_empty() {
            return Some(kind);
        }
        let continues_list = self.in_list && (!after_blank || line.starts_with([' ', '\t']));
        self.in_indented = is_indented_code;
        self.in_list =
            !is_indented_code && (continues_list || after_bullet(words.trim_end()).is_some());
        (!is_indented_code).then_some(kind)
    }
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
