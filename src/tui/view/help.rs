//! The help overlay.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Clear, Widget};

use super::paint::{paint, paint_right};
use crate::render::Line;
use crate::text;
use crate::tui::app::App;
use crate::tui::help::{Help, Topic};

pub fn draw(app: &App, first: Topic, scroll: usize, buffer: &mut Buffer) {
    let theme = &app.theme;
    let help = Help::new(first, &app.keymap, theme, buffer.area);
    let area = help.area;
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
    let (inside, last_scroll) = (help.inside(), help.last_scroll());
    let scroll = scroll.min(last_scroll);
    if scroll < last_scroll {
        let bottom = Rect {
            y: area.bottom().saturating_sub(1),
            height: 1,
            ..inside
        };
        paint_right(
            buffer,
            bottom,
            &Line::styled(" ↓ more keys and terms ", theme.accent),
        );
    }
    help.lines[scroll..]
        .iter()
        .enumerate()
        .for_each(|(row, line)| paint(buffer, inside, row, line));
}
