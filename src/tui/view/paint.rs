//! What every pane draws with.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use crate::render::{Line, Theme};
use crate::text;
use crate::tui::app::App;

/// Writes a line in one row of an area, as far as it fits.
pub fn paint(buffer: &mut Buffer, area: Rect, row: usize, line: &Line) {
    let area = area.intersection(buffer.area);
    let Some(y) = u16::try_from(row)
        .ok()
        .filter(|&row| row < area.height)
        .map(|row| area.y + row)
    else {
        return;
    };
    let mut x = area.x;
    for span in line.spans.iter().take_while(|_| !area.is_empty()) {
        if x < area.right() {
            x = buffer
                .set_stringn(x, y, &span.text, usize::from(area.right() - x), span.style)
                .0;
        }
    }
}

pub fn paint_right(buffer: &mut Buffer, area: Rect, line: &Line) {
    let width = u16::try_from(line.width())
        .unwrap_or(u16::MAX)
        .min(area.width);
    paint(
        buffer,
        Rect {
            x: area.right() - width,
            width,
            ..area
        },
        0,
        line,
    );
}

/// Puts a pane's name, and a remark, on its top border. The focused pane's name is marked.
pub fn caption(
    app: &App,
    has_focus: bool,
    area: Rect,
    buffer: &mut Buffer,
    name: &str,
    remark: &str,
) {
    let top = Rect {
        x: area.x + 1,
        width: area.width.saturating_sub(2),
        ..area
    };
    let title = match has_focus {
        true => Line::styled(
            format!(" ▸ {name} "),
            Style::reset().patch(app.theme.accent).bold(),
        ),
        false => Line::styled(format!(" {name} "), Style::reset().bold()),
    };
    if !remark.is_empty() && title.width() + text::width(remark) + 3 <= top.width.into() {
        paint_right(
            buffer,
            top,
            &Line::styled(format!(" {remark} "), Style::reset().patch(app.theme.quiet)),
        );
    }
    paint(buffer, top, 0, &title);
}

pub fn mark_selected(buffer: &mut Buffer, area: Rect, row: usize, theme: &Theme) {
    let band = Rect {
        y: area.y + row as u16,
        height: 1,
        ..area
    }
    .intersection(area);
    // Reversing a row of many colours would make a patchwork of it.
    let plain = Style::new()
        .fg(ratatui::style::Color::Reset)
        .remove_modifier(Modifier::DIM);
    buffer.set_style(
        band,
        if theme.selection.bg.is_some() {
            theme.selection
        } else {
            plain.patch(theme.selection)
        },
    );
    paint(
        buffer,
        area,
        row,
        &Line::styled("▌", theme.accent.remove_modifier(Modifier::REVERSED)),
    );
}
