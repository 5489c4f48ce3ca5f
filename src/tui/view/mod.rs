//! Draws the state. Reads only, and hands ratatui nothing but the visible rows.

mod bars;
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
