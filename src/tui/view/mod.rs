//! Draws the state. Reads only, and hands ratatui nothing but the visible rows.

mod bars;
mod blame;
mod body;
mod help;
mod list;
mod paint;
mod references;

use ratatui::buffer::Buffer;
use ratatui::style::Style;
use ratatui::symbols::merge::MergeStrategy;
use ratatui::widgets::{Block, Widget};

use super::app::{App, Overlay};
use super::layout::Pane;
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
    let panes = [Pane::List, Pane::Body, Pane::References].map(|pane| (pane, areas.of(pane)));
    let mut boxes = [&panes[..], &[(Pane::References, areas.lines)]].concat();
    boxes.retain(|(_, area)| area.width >= 2 && area.height >= 2);
    boxes.sort_by_key(|&(pane, _)| pane == app.focus);
    for (pane, area) in boxes {
        let style = Style::reset().patch(if pane == app.focus {
            app.theme.accent
        } else {
            app.theme.border
        });
        Block::bordered()
            .border_style(style)
            .merge_borders(MergeStrategy::Exact)
            .render(area, buffer);
    }
    match &app.blame {
        Some(shown) => blame::draw(app, shown, &areas, buffer),
        None => list::draw(app, &areas, buffer),
    }
    body::draw(app, &areas, buffer);
    references::draw(app, &areas, buffer);
    bars::search(app, areas.search, buffer);
    bars::offers(app, buffer);
    bars::status(app, areas.status, buffer);
    if let Overlay::Help { first, scroll } = app.overlay {
        help::draw(app, first, scroll, buffer);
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
