//! The body pane.

use ratatui::buffer::Buffer;

use super::paint::{caption, paint};
use crate::render::words;
use crate::tui::app::App;
use crate::tui::events::View;
use crate::tui::layout::{Areas, Pane};

pub fn draw(app: &App, areas: &Areas, buffer: &mut Buffer) {
    let (area, body) = (areas.body_text(), &app.body);
    let Some(page) = &body.page else {
        return caption(app, Pane::Body, areas.body, buffer, "Description", "");
    };
    // The view that was asked for, so that a slow diff shows it is on its way.
    let view = match body.view {
        View::Description => "",
        View::Raw => " · raw",
        View::Commits => " · commits",
        View::Later if body.view == page.key.view => " · later",
        View::Later => " · following its lines…",
        View::Diff(_) if body.view == page.key.view => " · diff",
        View::Diff(_) => " · reading the diff…",
    };
    let bottom = (body.scroll + usize::from(area.height)).min(body.len());
    let position = if body.len() > area.height.into() {
        format!("{}%", 100 * bottom / body.len())
    } else {
        String::new()
    };
    caption(
        app,
        Pane::Body,
        areas.body,
        buffer,
        &(words::name(page.history.entry(page.entry)) + view),
        &position,
    );
    for (row, line) in (body.scroll..bottom)
        .filter_map(|row| body.line(row))
        .enumerate()
    {
        paint(
            buffer,
            area,
            row,
            &line
                .clone()
                .highlighted(app.list.highlighter.in_body(&line.text()), app.theme.hit),
        );
    }
}
