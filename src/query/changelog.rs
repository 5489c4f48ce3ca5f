//! Leads from a number or an advisory that only the changelog has to the entry that its line describes.

use memchr::memmem;

use super::terms::Test;
use crate::history::{EntryId, EntryRef, History, Tag};
use crate::message::changelog::{self, gist};
use crate::message::{Cited, Form, advisory_named, cited_spans};
use crate::text;

/// A fix is listed once for each release line. Each line costs a pass over the titles.
const MOST_LINES: usize = 12;
/// A number of so few digits is a reference only after a mark such as `#`.
const SHORT_DIGITS: usize = 2;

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
    // What follows an advisory's `CVE-` or `GHSA-` is in lower case nearly everywhere, and Sphinx's
    // roles write that part alone.
    let digits = sought.split_once('-').map_or(&*sought, |(_, id)| id);
    let finder = memmem::Finder::new(digits);
    let holds = |text: &str| {
        finder.find_iter(text.as_bytes()).any(|at| {
            let (before, after) = (&text[..at], &text[at + digits.len()..]);
            // A short number is a part of many a version and date, and each would be parsed.
            let is_marked = before.ends_with(['#', '!', '/'])
                || before.ends_with("H-")
                || before.ends_with("h-");
            let is_long =
                digits.len() > SHORT_DIGITS && !before.ends_with(|c: char| c.is_ascii_digit());
            (is_marked || is_long) && !after.starts_with(char::is_alphanumeric)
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
            entry: by_hash(history, item.version, &cited)
                .or_else(|| by_pull(history, &cited).filter(|_| number.is_none()))
                .or_else(|| by_title(history, item.version, &item.text))
                // "Undo #12" is in the line because it is in the title, and is not #12.
                .filter(|&id| number.is_none() || !holds(history.entry(id).title())),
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

/// Where the version has no tag yet, its entries are those that no release has.
fn is_of_release(entry: EntryRef<'_>, tag: Option<Tag<'_>>) -> bool {
    match tag {
        Some(tag) => entry.is_new_in(tag),
        None => entry.is_viewed() && entry.first_release().is_none(),
    }
}

/// A hash from an earlier release is rather that of the bug's cause.
fn by_hash(history: &History, version: &str, cited: &[Cited<'_>]) -> Option<EntryId> {
    let hashes = cited.iter().filter(|it| it.form == Form::Commit);
    let commits = hashes.flat_map(|it| history.commits_starting_with(it.name));
    let entries = commits.filter_map(|commit| commit.entries().next());
    only(entries.filter(|&id| is_of_release(history.entry(id), history.tag_for_version(version))))
}

/// An advisory's line often names the PR that fixed it.
fn by_pull(history: &History, cited: &[Cited<'_>]) -> Option<EntryId> {
    let own = cited
        .iter()
        .filter(|it| it.number > 0 && history.home().is_own(it.name));
    only(own.filter_map(|it| Some(history.pull(it.number)?.id())))
}

fn by_title(history: &History, version: &str, line: &str) -> Option<EntryId> {
    let (wanted, tag) = (gist(line), history.tag_for_version(version));
    let longest = memmem::Finder::new(wanted.iter().max_by_key(|word| word.len())?);
    let is_described = |entry: &EntryRef<'_>| {
        longest.find(entry.title_row().folded_title()).is_some()
            && gist(entry.title()) == wanted
            && is_of_release(*entry, tag)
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
