//! An entry's commits: the list of them, one commit's message, and their git notes.

use std::ops::Range;

use ratatui::style::Style;

use super::entry::with_page;
use super::line::Line;
use super::look::Look;
use super::page::Page;
use super::verdict::DOT;
use super::words;
use crate::history::{CommitRef, EntryRef};
use crate::model::{GitNote, ObjectId};
use crate::{limits, text};

/// Where a commit is in the list.
#[derive(Clone)]
pub struct ListedCommit {
    pub id: ObjectId,
    pub rows: Range<usize>,
}

pub fn list(
    entry: EntryRef<'_>,
    notes_of: &dyn Fn(ObjectId) -> Vec<GitNote>,
    look: Look<'_>,
) -> (Vec<Line>, Vec<ListedCommit>) {
    let mut listed = Vec::new();
    let lines = with_page(entry, look, |page| {
        let is_one_of_them = entry.is_rebased() || entry.brought_in().len() == 0;
        let own = is_one_of_them.then(|| entry.commit());
        let (theme, count) = (look.theme, entry.brought_in().len() + own.iter().len());
        page.put(Line::styled(text::counted(count, "commit"), theme.heading));
        if count > limits::LISTED_COMMITS {
            let limit = text::grouped(limits::LISTED_COMMITS);
            page.put(Line::styled(
                format!("[Only the newest {limit} are listed.]"),
                theme.warning,
            ));
        }
        page.put(Line::default());
        let commits = own.into_iter().chain(entry.brought_in());
        for commit in commits.take(limits::LISTED_COMMITS) {
            let Some(row) = commit.row() else { continue };
            let title = commit
                .own_entry()
                .filter(|&id| !entry.other(id).is_rebased())
                .map_or(row.title(), |id| words::title(entry.other(id)));
            let (id, top) = (commit.id(), page.height());
            page.hang(Line::styled(id.short() + " ", theme.number));
            let mut line = Line::styled(title, Style::new()).with(DOT, theme.quiet);
            line.append(byline(commit, look));
            page.put_prose(line);
            listed.push(ListedCommit {
                id,
                rows: top..page.height(),
            });
            put_notes(page, &notes_of(id));
            page.outdent();
        }
    });
    (lines, listed)
}

fn byline(commit: CommitRef<'_>, look: Look<'_>) -> Line {
    let date = commit
        .row()
        .map(|row| format!("{DOT}{}", look.dates.show(row.time())));
    Line::styled(commit.author(), look.theme.author)
        .with(date.unwrap_or_default(), look.theme.quiet)
}

/// What goes above the diff of one of an entry's commits.
pub fn message(
    entry: EntryRef<'_>,
    commit: CommitRef<'_>,
    message: &str,
    look: Look<'_>,
) -> Vec<Line> {
    with_page(entry, look, |page| {
        let (subject, rest) = text::split_line(message.trim());
        page.put_prose(Line::styled(
            text::expand_tabs(subject),
            Style::new().bold(),
        ));
        page.put(byline(commit, look).with(format!("{DOT}{}", commit.id()), look.theme.quiet));
        page.gap();
        put_text(page, rest);
    })
}

/// What goes under a message. It is empty without notes.
pub fn notes(entry: EntryRef<'_>, notes: &[GitNote], look: Look<'_>) -> Vec<Line> {
    with_page(entry, look, |page| {
        if !notes.is_empty() {
            page.put(Line::default());
            put_notes(page, notes);
        }
    })
}

fn put_notes(page: &mut Page<'_>, notes: &[GitNote]) {
    for note in notes {
        let topic = note.topic.as_ref().map(|topic| format!(" ({topic})"));
        let heading = format!("Notes{}:", topic.unwrap_or_default());
        page.put(Line::styled(heading, page.look.theme.accent));
        page.hang(Line::styled("  ", Style::new()));
        put_text(page, &note.text);
        page.outdent();
    }
}

fn put_text(page: &mut Page<'_>, lines: &str) {
    for line in lines.trim_matches('\n').lines() {
        page.put_prose(Line::styled(text::expand_tabs(line), Style::new()));
    }
}
