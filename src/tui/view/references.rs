//! The references pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Margin;

use super::paint::{caption, mark_selected, paint};
use crate::render::{self, Line};
use crate::tui::app::App;
use crate::tui::layout::{Areas, Pane};

pub fn draw(app: &App, areas: &Areas, buffer: &mut Buffer) {
    let (inside, body, related) = (
        areas.inside(Pane::References),
        &app.body,
        app.body.related(),
    );
    let area = inside.inner(Margin::new(1, 0));
    let hidden = related
        .len()
        .saturating_sub(body.reference_offset + usize::from(area.height));
    caption(
        app,
        Pane::References,
        areas.references,
        buffer,
        "References",
        &if hidden > 0 {
            format!("{hidden} more")
        } else {
            String::new()
        },
    );
    if related.is_empty() && body.page.is_some() {
        paint(
            buffer,
            area,
            0,
            &Line::styled("None found", app.theme.quiet),
        );
    }
    let widths = render::related_widths(related);
    for (row, (place, reference)) in related
        .iter()
        .enumerate()
        .skip(body.reference_offset)
        .take(area.height.into())
        .enumerate()
    {
        paint(
            buffer,
            area,
            row,
            &reference.line(widths, &app.theme).cut(area.width.into()),
        );
        if place == body.reference && app.focus == Pane::References {
            mark_selected(buffer, inside, row, &app.theme);
        }
    }
}
