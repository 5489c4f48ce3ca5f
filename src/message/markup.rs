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

/// The stretches of Markdown outside code blocks. A release-note block is prose.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut fences = Fences::default();
    let (mut in_note, mut in_list, mut in_indented, mut after_blank) = (false, false, false, true);
    let mut offset = 0;
    for line in text::lines(text) {
        let end = text.len().min(offset + line.len() + 1);
        let words = line.trim();
        let indented = line.starts_with("    ") || line.starts_with('\t');
        let is_indented_code =
            indented && !in_list && (after_blank || in_indented) && !fences.is_open();
        // A fence that is itself quoted in indented code opens nothing.
        let is_prose = match if is_indented_code {
            Line::Prose
        } else {
            fences.step(line)
        } {
            Line::Opens { info } => {
                in_note = info == RELEASE_NOTE_TAG;
                false
            }
            Line::Closes => false,
            Line::Code => in_note,
            Line::Prose if words.is_empty() => true,
            Line::Prose => {
                in_indented = is_indented_code;
                let continues_list = in_list && (!after_blank || line.starts_with([' ', '\t']));
                in_list = !in_indented && (after_bullet(words).is_some() || continues_list);
                !in_indented
            }
        };
        after_blank = words.is_empty();
        match ranges.last_mut() {
            Some(last) if is_prose && last.end == offset => last.end = end,
            _ if is_prose => ranges.push(offset..end),
            _ => {}
        }
        offset = end;
    }
    ranges
}
