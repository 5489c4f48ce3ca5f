//! Draws the state. Reads only, and hands ratatui nothing but the visible rows.

mod bars;
mod body;
mod help;
mod list;
mod references;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::symbols::merge::MergeStrategy;
use ratatui::widgets::{Block, Widget};

use super::app::{App, Overlay};
use super::layout::Pane;
use crate::render::{Line, Theme};
use crate::text;

pub fn draw(app: &App, buffer: &mut Buffer) {
    let areas = app.areas();
    // The terminal can shrink between the last resize event and this frame.
    if [areas.search, areas.status]
        .iter()
        .any(|area| !area.is_empty() && buffer.area.intersection(*area) != *area)
    {
        return;
    }
    let mut panes = [Pane::List, Pane::Body, Pane::References];
    panes.sort_by_key(|&pane| pane == app.focus);
    for pane in panes
        .into_iter()
        .filter(|&pane| areas.of(pane).width >= 2 && areas.of(pane).height >= 2)
    {
        let style = Style::reset().patch(if pane == app.focus {
            app.theme.accent
        } else {
            app.theme.border
        });
        Block::bordered()
            .border_style(style)
            .merge_borders(MergeStrategy::Exact)
            .render(areas.of(pane), buffer);
    }
    list::draw(app, &areas, buffer);
    body::draw(app, &areas, buffer);
    references::draw(app, &areas, buffer);
    bars::search(app, areas.search, buffer);
    bars::status(app, areas.status, buffer);
    if let Overlay::Help { scroll } = app.overlay {
        help::draw(app, scroll, buffer);
    }
    for cell in buffer
        .content
        .iter_mut()
        .filter(|cell| cell.symbol().len() > 3)
    {
        if let Some(steady) = text::steady_grapheme(cell.symbol()).map(str::to_owned) {
            cell.set_symbol(&steady);
        }
    }
}

/// Writes a line in one row of an area, as far as it fits.
fn paint(buffer: &mut Buffer, area: Rect, row: usize, line: &Line) {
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

fn paint_right(buffer: &mut Buffer, area: Rect, line: &Line) {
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
fn caption(app: &App, pane: Pane, area: Rect, buffer: &mut Buffer, name: &str, remark: &str) {
    let top = Rect {
        x: area.x + 1,
        width: area.width.saturating_sub(2),
        ..area
    };
    let title = match pane == app.focus {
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

fn mark_selected(buffer: &mut Buffer, area: Rect, row: usize, theme: &Theme) {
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
