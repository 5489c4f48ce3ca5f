//! Lays out a Markdown table in the room there is, wrapping cells rather than cutting them.

use super::Line;
use super::page::Page;

const SEPARATOR: &str = " │ ";
const NARROWEST_COLUMN: usize = 6;
/// Keeps padding bounded when output is not wrapped.
const WIDEST_COLUMN: usize = 120;
/// Wider than any terminal, for the same reason.
const WIDEST_TABLE: usize = 1000;

pub fn render(page: &mut Page<'_>, rows: Vec<Vec<Line>>) {
    let border = page.look.theme.border;
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let room = page
        .room()
        .min(WIDEST_TABLE)
        .saturating_sub(3 * columns.saturating_sub(1));
    if room < columns * NARROWEST_COLUMN {
        for row in rows {
            let mut line = Line::default();
            for cell in row.into_iter().filter(|cell| !cell.is_empty()) {
                line.push(if line.is_empty() { "" } else { SEPARATOR }, border);
                line.append(cell);
            }
            page.put(line);
        }
        return;
    }
    let natural = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(Line::width)
            .max()
            .unwrap_or(0)
            .max(1)
    };
    let natural: Vec<_> = (0..columns).map(natural).collect();
    let fits = |cap: &usize| natural.iter().map(|width| width.min(cap)).sum::<usize>() <= room;
    let cap = (NARROWEST_COLUMN..=WIDEST_COLUMN)
        .rev()
        .find(fits)
        .unwrap_or(NARROWEST_COLUMN);
    let widths: Vec<_> = natural.iter().map(|&width| width.min(cap)).collect();
    for (at, row) in rows.into_iter().enumerate() {
        let mut cells: Vec<_> = row
            .into_iter()
            .zip(&widths)
            .map(|(cell, &width)| cell.wrap(width).into_iter())
            .collect();
        for _ in 0..cells.iter().map(ExactSizeIterator::len).max().unwrap_or(0) {
            let mut line = Line::default();
            for (column, (cell, &width)) in cells.iter_mut().zip(&widths).enumerate() {
                let mut part = cell.next().unwrap_or_default();
                part.pad_to(if column + 1 < columns { width } else { 0 });
                line.push(if column > 0 { SEPARATOR } else { "" }, border);
                line.append(part);
            }
            page.put(line);
        }
        if at == 0 {
            page.put(Line::styled(
                widths
                    .iter()
                    .map(|&width| "─".repeat(width))
                    .collect::<Vec<_>>()
                    .join("─┼─"),
                border,
            ));
        }
    }
}
