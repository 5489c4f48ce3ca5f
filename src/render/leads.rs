//! The leads to a cause that nobody stated.

use ratatui::style::Style;

use super::entry::with_page;
use super::line::Line;
use super::look::Look;
use super::words;
use crate::detail::Lead;
use crate::history::EntryRef;
use crate::text;

const MOST_LEADS: usize = 5;

pub fn leads(entry: EntryRef<'_>, leads: &[Lead], look: Look<'_>) -> Vec<Line> {
    if leads.is_empty() {
        return Vec::new();
    }
    let lines = with_page(entry, look, |page| {
        page.put(Line::styled("Leads", look.theme.heading));
        page.put(Line::styled(
            "It states no cause. These last wrote the changed lines, and need not be the cause.",
            look.theme.quiet,
        ));
        page.hang(Line::styled("  ", Style::new()));
        for lead in leads.iter().take(MOST_LEADS) {
            let writer = entry.other(lead.entry);
            let (name, lines) = (words::name(writer), text::counted(lead.lines, "line"));
            let release = writer.own_release();
            let release = release.map_or("unreleased", |tag| tag.name());
            let row = format!("{name} ({lines}, {release}) {}", words::title(writer));
            page.put_prose(Line::styled(row, Style::new()));
        }
        if leads.len() > MOST_LEADS {
            let more = format!("and {} more", leads.len() - MOST_LEADS);
            page.put(Line::styled(more, look.theme.quiet));
        }
        page.outdent();
    });
    [vec![Line::default()], lines].concat()
}
