//! The help overlay, made from the key table.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, Widget};

use super::paint::{paint, paint_right};
use crate::render::Line;
use crate::text;
use crate::tui::app::App;
use crate::tui::keys::{Action, Mode, TABLE};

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
    // The user's commands come first, so that a small screen shows them.
    let commands = app.keymap.commands.iter().enumerate();
    let commands = commands.map(|(nth, command)| (Action::Command(nth), &*command.name));
    let actions: Vec<_> = commands
        .chain(TABLE.iter().map(|row| (row.action, row.help)))
        .collect();
    let mut lines = vec![Line::default(); actions.len().div_ceil(columns)];
    let rows = lines.len();
    for (at, (action, help)) in actions.into_iter().enumerate() {
        let keys = app
            .keymap
            .keys(action, Mode::Browsing)
            .collect::<Vec<_>>()
            .join(" ");
        lines[at % rows].push(text::pad(&keys, KEYS_WIDTH - 1) + " ", theme.accent);
        lines[at % rows].push(text::pad(help, COLUMN_WIDTH - KEYS_WIDTH), Style::new());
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
    // A wide character that starts just left of the popup would be drawn over its border.
    for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
        let cell = &mut buffer[(area.x - 1, y)];
        if text::width(cell.symbol()) > 1 {
            cell.set_symbol(" ");
        }
    }
    Clear.render(area, buffer);
    Block::bordered()
        .border_style(theme.accent)
        .title(" Help ")
        .render(area, buffer);
    let inside = area.inner(Margin::new(2, 1));
    let last_scroll = lines.len().saturating_sub(inside.height.into());
    let scroll = scroll.min(last_scroll);
    if scroll < last_scroll {
        let bottom = Rect {
            y: area.bottom().saturating_sub(1),
            height: 1,
            ..inside
        };
        paint_right(buffer, bottom, &Line::styled(" ↓ more ", theme.accent));
    }
    lines[scroll..]
        .iter()
        .enumerate()
        .for_each(|(row, line)| paint(buffer, inside, row, line));
}
