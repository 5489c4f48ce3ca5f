//! Leads from a number or an advisory that only the changelog has to the entry that its line describes.

use memchr::memmem;

use super::terms::Test;
use crate::history::{EntryId, EntryRef, History};
use crate::message::changelog::{self, gist};
use crate::message::{Cited, Form, advisory_named, cited_spans};
use crate::text;

/// A fix is listed once for each release line. Each line costs a pass over the titles.
const MOST_LINES: usize = 12;

/// Its texts are safe to show.
pub struct ChangelogLine {
    pub path: String,
    /// Empty where the line stands under no version.
    pub version: String,
    pub text: String,
    pub entry: Option<EntryId>,
}

/// The lines that cite a term, or else the path of a changelog that was too large to read.
pub fn changelog_lines(history: &History, test: &Test) -> Result<Vec<ChangelogLine>, String> {
    let home = history.home();
    let (sought, number) = match test {
        Test::Number(typed) if home.is_own(&typed.repo) => {
            (typed.number.to_string(), Some(typed.number))
        }
        Test::Word(word) => (advisory_named(word).unwrap_or_default(), None),
        _ => return Ok(Vec::new()),
    };
    let head = history.commit(&history.scope().head);
    let Some((changes, head)) = history.changes().zip(head).filter(|_| !sought.is_empty()) else {
        return Ok(Vec::new());
    };
    let is_it = |cited: Cited<'_>| match number {
        Some(number) => {
            cited.number == number && home.is_own(cited.name) && !home.is_elsewhere(cited)
        }
        None => cited.plain_name() == sought,
    };
    // What follows an advisory's `CVE` or `GHSA` is in lower case nearly everywhere.
    let digits = sought.trim_start_matches(char::is_uppercase);
    let finder = memmem::Finder::new(digits);
    let holds = |text: &str| {
        let is_digit = |c: char| c.is_ascii_digit();
        let mut places = finder.find_iter(text.as_bytes());
        places.any(|at| {
            !text[..at].ends_with(is_digit) && !text[at + digits.len()..].starts_with(is_digit)
        })
    };
    let changelogs = changes.changelogs(head.tree(), home.project().changelogs.as_deref());
    let files = changelogs.files.iter().filter(|(_, text)| holds(text));
    let items = files.flat_map(|(path, text)| {
        changelog::items(text, holds)
            .into_iter()
            .map(move |it| (path, it))
    });
    let lines = items.filter_map(|(path, item)| {
        let cited: Vec<_> = cited_spans(&item.text, home.platform())
            .into_iter()
            .map(|it| it.1)
            .collect();
        cited.iter().any(|&it| is_it(it)).then(|| ChangelogLine {
            path: text::clean_line(path),
            version: item.version.to_owned(),
            entry: by_hash(history, &cited)
                .or_else(|| by_pull(history, &cited).filter(|_| number.is_none()))
                .or_else(|| by_title(history, item.version, &item.text)),
            text: item.text.clone(),
        })
    });
    let lines: Vec<_> = lines.take(MOST_LINES).collect();
    match &changelogs.too_large {
        Some(path) if lines.is_empty() => Err(text::clean_line(path)),
        _ => Ok(lines),
    }
}

/// The one entry among some, however often it is there.
fn only(mut entries: impl Iterator<Item = EntryId>) -> Option<EntryId> {
    let first = entries.next()?;
    entries.all(|other| other == first).then_some(first)
}

fn by_hash(history: &History, cited: &[Cited<'_>]) -> Option<EntryId> {
    let hashes = cited.iter().filter(|it| it.form == Form::Commit);
    let commits = hashes.flat_map(|it| history.commits_starting_with(it.name));
    only(commits.filter_map(|commit| commit.entries().next()))
}

/// An advisory's line often names the PR that fixed it.
fn by_pull(history: &History, cited: &[Cited<'_>]) -> Option<EntryId> {
    let own = cited
        .iter()
        .filter(|it| it.number > 0 && history.home().is_own(it.name));
    only(own.filter_map(|it| Some(history.pull(it.number)?.id())))
}

/// Where the version has no tag yet, the entry is among those that no release has.
fn by_title(history: &History, version: &str, line: &str) -> Option<EntryId> {
    let (wanted, tag) = (gist(line), history.tag_for_version(version));
    let longest = memmem::Finder::new(wanted.iter().max_by_key(|word| word.len())?);
    let is_described = |entry: &EntryRef<'_>| {
        longest.find(entry.title_row().folded_title()).is_some()
            && gist(entry.title()) == wanted
            && match tag {
                Some(tag) => entry.is_new_in(tag),
                None => entry.is_viewed() && entry.first_release().is_none(),
            }
    };
    let found: Vec<_> = history
        .all()
        .map(|id| history.entry(id))
        .filter(is_described)
        .collect();
    // A pick that was merged forward is the same change, but two commits that share a title are not.
    let oldest = found.iter().min_by_key(|entry| entry.time_order())?;
    let is_same = |entry: &EntryRef<'_>| entry.row().twin_key() == oldest.row().twin_key();
    found.iter().all(is_same).then(|| oldest.id())
}
