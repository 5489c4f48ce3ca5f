//! The body pane.

use std::ops::Range;

use ratatui::buffer::Buffer;

use super::paint::{caption, mark_selected, paint};
use crate::render::{Line, words};
use crate::text;
use crate::tui::app::{App, Found};
use crate::tui::events::{Page, View};
use crate::tui::layout::{Areas, Pane};

/// A longer text would crowd the count out of the border.
const QUOTED_CELLS: usize = 20;

pub fn draw(app: &App, areas: &Areas, buffer: &mut Buffer) {
    let (area, body) = (areas.body_text(), &app.body);
    let Some(page) = &body.page else {
        let label = app.blame.as_ref().and_then(|it| it.label(it.cursor));
        if let Some(label) = label.filter(|label| label.entry.is_none()) {
            paint(
                buffer,
                area,
                0,
                &Line::styled(&label.title, app.theme.warning),
            );
        }
        return caption(
            app,
            app.focus == Pane::Body,
            areas.body,
            buffer,
            "Description",
            "",
        );
    };
    // The view that was asked for, so that a slow diff shows it is on its way.
    let view = match body.view {
        View::Description => "",
        View::Raw => " · raw",
        View::Commits => " · commits",
        View::Why => " · why",
        View::Later if body.view == page.key.view => " · later",
        View::Later => " · following its lines…",
        View::Commit(id) => &format!(" · commit {}", id.short()),
        View::Diff(_) if body.view == page.key.view => " · diff",
        View::Diff(_) => " · reading the diff…",
    };
    let bottom = (body.scroll + usize::from(area.height)).min(body.len());
    let position =
        (body.len() > area.height.into()).then(|| format!("{}%", 100 * bottom / body.len()));
    let name = words::name(page.history.entry(page.entry)) + view;
    let file = body.diff().and_then(|diff| diff.path_at(body.here()));
    let mut remarks = Vec::from_iter(
        [
            file.map(str::to_owned),
            body.found.as_ref().map(find_count),
            position,
        ]
        .into_iter()
        .flatten(),
    );
    if text::width(&name) + text::width(&remarks.join(" · ")) + 6 > area.width.into()
        && file.is_some()
    {
        remarks.remove(0);
    }
    caption(
        app,
        app.focus == Pane::Body,
        areas.body,
        buffer,
        &name,
        &remarks.join(" · "),
    );
    let inside = areas.inside(Pane::Body);
    for (at, row) in (body.scroll..bottom).enumerate() {
        let Some(line) = body.line(row) else { break };
        let hits = hits_in(app, page, row, &line.text());
        paint(
            buffer,
            area,
            at,
            &line.clone().highlighted(hits, app.theme.hit),
        );
        if body
            .selected_commit()
            .is_some_and(|it| it.rows.contains(&row))
        {
            mark_selected(buffer, inside, at, &app.theme);
        } else if body.jumped_to == Some(row) {
            paint(buffer, inside, at, &Line::styled("▌", app.theme.accent));
        }
    }
}

pub fn find_count(found: &Found) -> String {
    let count = match found.rows.len() {
        0 => "no match".to_owned(),
        count => text::counted(count, "hit"),
    };
    format!("{}: {count}", text::cut(&found.typed, QUOTED_CELLS))
}

fn hits_in(app: &App, page: &Page, row: usize, shown: &str) -> Vec<Range<usize>> {
    let mut hits = match &app.body.found {
        Some(found) => found.needle.ranges_in_row(&page.lines, row),
        None if app.blame.is_some() => Vec::new(),
        None => {
            let sought = page
                .diff_needles()
                .flat_map(|it| it.ranges_in_row(&page.lines, row));
            sought.chain(app.list.highlighter.in_body(shown)).collect()
        }
    };
    if let Some(diff) = &page.diff {
        let column = |hit: &Range<usize>| text::width(text::prefix(shown, hit.start));
        hits.retain(|hit| !diff.has_numbers_at(row, column(hit)));
    }
    hits
}
