//! What the changelog says of a number or an advisory that no message has.

use super::words;
use crate::history::{EntryRef, History};
use crate::limits;
use crate::query::{ChangelogLine, Query, changelog_lines};

fn lines(history: &History, query: &Query) -> Result<Vec<ChangelogLine>, String> {
    let mut answers = query.wanted().map(|test| changelog_lines(history, test));
    let telling = answers.find(|answer| !answer.as_ref().is_ok_and(Vec::is_empty));
    telling.unwrap_or(Ok(Vec::new()))
}

fn quoted(line: &ChangelogLine) -> String {
    let ChangelogLine { path, text, .. } = line;
    match &*line.version {
        "" => format!("{path} says, under no version: “{text}”"),
        version => format!("{path} says, under {version}: “{text}”"),
    }
}

/// For an entry that was found through the changelog.
pub fn source_of_link(history: &History, query: &Query, entry: EntryRef<'_>) -> Option<String> {
    let lines = lines(history, query).ok()?;
    let line = lines.iter().find(|line| line.entry == Some(entry.id()))?;
    Some(format!(
        "The link to {} comes from the changelog. {}",
        words::name(entry),
        quoted(line)
    ))
}

/// For a query whose number leads to no entry.
pub fn quote(history: &History, query: &Query) -> Option<String> {
    match lines(history, query) {
        Ok(lines) => lines.first().map(quoted),
        Err(path) => Some(format!(
            "{path} was not read, since changelogs are read up to {} MiB; name a smaller one in mergelog.changelog.",
            limits::CHANGELOG_BYTES >> 20
        )),
    }
}
