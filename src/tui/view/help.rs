//! The help overlay, made from the key table.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, Widget};

use super::paint::paint;
use crate::render::Line;
use crate::text;
use crate::tui::app::App;
use crate::tui::keys::{Mode, TABLE};

const KEYS_WIDTH: usize = 16;
const COLUMN_WIDTH: usize = 38;
const LEGEND: [(&str, &str); 5] = [
    (
        "Search",
        "123  #123  a link  a hash  words  \"a phrase\"  -word",
    ),
    (
        "Filter",
        "author: merged-by: since: until: release: path: label: milestone:",
    ),
    (
        "",
        "is:pr is:direct is:fix is:revert is:reverted is:backport",
    ),
    ("", "is:unreleased has:note"),
    (
        "Marks",
        "✗ reverted  ± partly reverted  ↻ re-landed  ↳ nested",
    ),
];

pub fn draw(app: &App, scroll: usize, buffer: &mut Buffer) {
    let (screen, theme) = (buffer.area, &app.theme);
    let columns = if usize::from(screen.width) >= 2 * COLUMN_WIDTH + 4 {
        2
    } else {
        1
    };
    let mut lines = vec![Line::default(); TABLE.len().div_ceil(columns)];
    let rows = lines.len();
    for (at, row) in TABLE.iter().enumerate() {
        let keys = app
            .keymap
            .keys(row.action, Mode::Browsing)
            .collect::<Vec<_>>()
            .join(" ");
        lines[at % rows].push(text::pad(&keys, KEYS_WIDTH - 1) + " ", theme.accent);
        lines[at % rows].push(text::pad(row.help, COLUMN_WIDTH - KEYS_WIDTH), Style::new());
    }
    lines.push(Line::default());
    lines.extend(LEGEND.map(|(label, words)| {
        Line::styled(text::pad(label, 8), theme.heading).with(words, Style::new())
    }));

    let (width, height) = (
        ((columns * COLUMN_WIDTH + 4) as u16).min(screen.width),
        (lines.len() as u16 + 2).min(screen.height),
    );
    let area = Rect::new(
        (screen.width - width) / 2,
        (screen.height - height) / 2,
        width,
        height,
    );
    Clear.render(area, buffer);
    Block::bordered()
        .border_style(theme.accent)
        .title(" Help ")
        .render(area, buffer);
    let inside = area.inner(Margin::new(2, 1));
    let scroll = scroll.min(lines.len().saturating_sub(inside.height.into()));
    lines[scroll..]
        .iter()
        .enumerate()
        .for_each(|(row, line)| paint(buffer, inside, row, line));
}
