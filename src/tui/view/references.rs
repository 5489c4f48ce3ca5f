//! The references pane, and the table of release lines under it.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};

use super::paint::{caption, mark_selected, paint};
use crate::render;
use crate::tui::app::App;
use crate::tui::layout::{Areas, Pane};

pub fn draw(app: &App, areas: &Areas, buffer: &mut Buffer) {
    let body = &app.body;
    let references = body.reference_offset..body.references().len();
    draw_box(app, "References", areas.references, references, buffer);
    let first = body.first_line_shown(areas.lines_inside().height.into());
    draw_box(
        app,
        "Release lines",
        areas.lines,
        first..body.related().len(),
        buffer,
    );
}

/// `places` are among the body's related rows. As many are drawn as fit.
fn draw_box(app: &App, name: &str, outside: Rect, places: Range<usize>, buffer: &mut Buffer) {
    let (related, inside) = (app.body.related(), outside.inner(Margin::new(1, 1)));
    let area = inside.inner(Margin::new(1, 0));
    let remark = match places.len().saturating_sub(area.height.into()) {
        0 if places.is_empty() && app.body.page.is_some() => "none".to_owned(),
        0 => String::new(),
        hidden => format!("{hidden} more"),
    };
    let has_focus = app.focus == Pane::References
        && (places.contains(&app.body.reference) || related.is_empty());
    caption(app, has_focus, outside, buffer, name, &remark);
    let widths = render::related_widths(related);
    for (row, place) in places.take(area.height.into()).enumerate() {
        let line = related[place].line(widths, &app.theme);
        paint(buffer, area, row, &line.cut(area.width.into()));
        if place == app.body.reference && app.focus == Pane::References {
            mark_selected(buffer, inside, row, &app.theme);
        }
    }
}
