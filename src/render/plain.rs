//! Plain-text messages: line breaks, indentation and lists stay, and hard-wrapped prose reflows.

use ratatui::style::Style;

use super::Line;
use super::page::{Page, is_hard_wrap, lists_subjects};
use crate::text;

pub fn render(page: &mut Page<'_>, body: &str) {
    let lines: Vec<_> = body
        .lines()
        .map(|line| text::expand_tabs(line.trim_end()))
        .collect();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        at += 1;
        if line.is_empty() {
            page.gap();
            continue;
        }
        let (margin, words) = line.split_at(margin_length(line));
        let mut paragraph = words.to_owned();
        // Code and tables give themselves away by their spacing and punctuation.
        let is_prose = |line: &str| {
            !line.trim_start().replace(".  ", "").contains("  ")
                && !line.ends_with([';', '{', '}', '\\'])
        };
        while let Some(next) = lines.get(at).filter(|next| {
            let aligned = margin_length(next) == margin.len()
                && next.len() - next.trim_start().len() == margin.len();
            aligned
                && !next.is_empty()
                && is_prose(next)
                && is_prose(&lines[at - 1])
                && is_hard_wrap(&lines[at - 1], next)
                && !lists_subjects(lines[..at].iter().rev().map(|line| &**line))
        }) {
            paragraph.extend([" ", next.trim_start()]);
            at += 1;
        }
        page.hang(Line::styled(margin, page.look.theme.quiet));
        page.put_prose(Line::styled(paragraph, Style::new()));
        page.outdent();
    }
}

/// The indentation, and a list's marker if there is one.
fn margin_length(line: &str) -> usize {
    let words = line.trim_start_matches(' ');
    line.len()
        - crate::message::after_bullet(words)
            .map_or(words, str::trim_start)
            .len()
}
