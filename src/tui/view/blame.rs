//! The blamed file, which takes the list's pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::body::find_count;
use super::paint::{caption, mark_selected, paint};
use crate::render::Line;
use crate::text;
use crate::tui::app::{App, Blame};
use crate::tui::layout::{Areas, Pane};

pub fn draw(app: &App, blame: &Blame, areas: &Areas, buffer: &mut Buffer) {
    let (inside, area, theme) = (areas.inside(Pane::List), areas.file_text(), &app.theme);
    draw_caption(app, blame, areas.list, buffer);
    let columns = blame.columns(area);
    let rows: Vec<_> = blame.rows(area, theme).collect();
    // A label starts anew in the top row and at the selected line, however far up its run starts.
    let runs = rows.chunk_by(|above, row| {
        blame.label(above.line) == blame.label(row.line)
            && !(row.is_first && row.line == blame.cursor)
    });
    let gutter = runs.flat_map(|run| match blame.label(run[0].line) {
        Some(label) => label.rows(columns.gutter, run.len(), app.dates, theme),
        None => vec![Line::default(); run.len()],
    });
    for (at, (row, gutter)) in rows.iter().zip(gutter).enumerate() {
        let number = row.is_first.then_some(row.line + 1);
        paint(
            buffer,
            area,
            at,
            &columns.row(gutter, number, row.code.clone(), theme),
        );
        if row.line == blame.cursor {
            mark_selected(buffer, inside, at, theme);
        }
    }
}

fn draw_caption(app: &App, blame: &Blame, area: Rect, buffer: &mut Buffer) {
    let version = &blame.file.version;
    let at = version.commit.map(|id| format!(" at {}", id.short()));
    let progress = blame
        .percent_traced()
        .map(|done| format!("blaming… {done}%"));
    let count = blame.file.lines.len();
    let place = format!("line {} of {count}", (blame.cursor + 1).min(count));
    let remarks = [progress, blame.found.as_ref().map(find_count), Some(place)];
    let remark = Vec::from_iter(remarks.into_iter().flatten()).join(" · ");
    // A path's end says more than its start.
    let name = text::clean_line(&version.path) + &at.unwrap_or_default();
    let room = usize::from(area.width).saturating_sub(text::width(&remark) + 12);
    let name = match text::suffix(&name, room) {
        end if end.len() < name.len() => format!("…{end}"),
        _ => name,
    };
    caption(app, app.focus == Pane::List, area, buffer, &name, &remark);
}
