//! Finds what a text cites: numbers, addresses, tracker keys and commit hashes.

use std::ops::Range;

use super::advisory::advisory_in;
use super::cited::{Cited, Form, phabricator_id, tracker_key};
use super::url::cited_in_url;
use crate::model::Platform;
use crate::{limits, text};

/// Words that run into `#12` without naming a repository.
const LOCAL_PREFIXES: &[&str] = &[
    "issue", "issues", "pr", "prs", "pull", "bug", "fix", "fixes", "fixed", "close", "closes",
    "resolves", "ref", "see", "gh", "of", "in", "to", "for",
];

/// After these, a small `#2` counts something else.
const ORDINAL_NOUNS: &[&str] = &[
    "take",
    "part",
    "line",
    "step",
    "attempt",
    "try",
    "option",
    "case",
    "item",
    "point",
    "round",
    "phase",
    "number",
    "frame",
    "message",
    "comment",
    "example",
    "scenario",
    "problem",
    "approach",
    "solution",
    "test",
    "task",
    "commit",
    "change",
    "pod",
    "node",
    "benchmark",
    "error",
    "set",
];

/// "Take #2" counts attempts, but nobody counts to a hundred that way.
const SMALLEST_NON_ORDINAL: u32 = 100;
/// Without a `#`, "issue 2" and "PR 3" may count the parts of a series.
const SMALLEST_AFTER_NOUN: u32 = 100;
/// "Fixes 404" and "bug 500" may name an HTTP status.
const SMALLEST_NON_STATUS: u32 = 1_000;
/// "Revert 2016" may name a year.
const SMALLEST_NON_YEAR: u32 = 10_000;
/// A run of digits as long as a whole SHA-1 is a hash, even without a letter in it.
const WHOLE_HASH_DIGITS: usize = 40;
/// How far back a link's `[` is looked for, so that a text of many `](` costs linear time.
const LINK_LABEL_BYTES: usize = 120;
/// Enough for the longest word that announces a number, `partial-bug`, and the spaces after it.
const WORD_REACH: usize = 24;

/// Targets, each with its place in the text.
type Targets<'a> = Vec<(Range<usize>, Cited<'a>)>;

/// Every target in order, up to just past the limit.
pub fn find(text: &str, platform: Option<Platform>) -> Targets<'_> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    // Every target holds a digit, so only the words that do are examined.
    while let Some(step) = text::position(&bytes[at..], |byte| byte.is_ascii_digit())
        .filter(|_| found.len() <= limits::REFERENCES)
    {
        let start = bytes[at..at + step]
            .iter()
            .rposition(u8::is_ascii_whitespace)
            .map_or(at, |space| at + space + 1);
        at += step;
        at += bytes[at..]
            .iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(bytes.len() - at);
        find_in_word(text, start..at, platform, &mut found);
    }
    found
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/')
}

fn find_in_word<'a>(
    text: &'a str,
    word: Range<usize>,
    platform: Option<Platform>,
    found: &mut Targets<'a>,
) {
    let bytes = text.as_bytes();
    let mut at = word.start;
    while at < word.end && found.len() <= limits::REFERENCES {
        let name_end = at
            + bytes[at..word.end]
                .iter()
                .take_while(|&&byte| is_name_byte(byte))
                .count();
        if name_end == at && !matches!(bytes[at], b'#' | b'!') {
            at += 1;
            continue;
        }
        let (name, rest) = (&text[at..name_end], &text[name_end..word.end]);
        if rest.starts_with("://")
            || name.starts_with("github.com/")
            || name.starts_with("gitlab.com/")
        {
            let length = text[at..word.end]
                .find([')', '>', '<', '"', ']', '\'', ',', '`', '|'])
                .unwrap_or(word.end - at);
            let url = text[at..at + length].trim_end_matches(['.', ';', ':', '*', '!', '?']);
            add_address(text, at..at + url.len(), found);
            at += length.max(1);
        } else if let Some(inside) = advisory_in(text::prefix(name, limits::NAME_BYTES)) {
            let span = at + inside.start..at + inside.end;
            at = span.end;
            found.push((span.clone(), Cited::named(Form::Key, &text[span])));
        } else if let Some((span, cited)) = forge_spelling(&text[..word.end], at..name_end) {
            at = span.end;
            found.push((span, platform.map_or(cited, |platform| cited.on(platform))));
        } else if let Some((span, cited)) = sigil_number(text, at..name_end) {
            at = span.end;
            if !repeats_anchor(text, &span, cited, found) {
                found.push((span, cited));
            }
        } else {
            let name = name.trim_end_matches(['.', '-', '_']);
            let escaped = text[..at].ends_with(['&', '#', '=', '%', '$', '@', '\\']);
            if let Some((length, cited)) = (!escaped)
                .then(|| bare_name(text, at, name, platform))
                .flatten()
            {
                found.push((
                    at..at + length,
                    platform.map_or(cited, |platform| cited.on(platform)),
                ));
            }
            at = name_end.max(at + 1);
        }
    }
}

/// In `[#12](address)` the address names the real target, and the link's text only repeats it.
fn add_address<'a>(text: &'a str, mut span: Range<usize>, found: &mut Targets<'a>) {
    let cited = cited_in_url(&text[span.clone()]);
    if let Some(before) = text[..span.start].strip_suffix("](") {
        let near = text::suffix(before, LINK_LABEL_BYTES);
        let opening = near
            .rfind('[')
            .map_or(span.start, |at| before.len() - near.len() + at);
        let repeated = |(label, inner): &(Range<usize>, Cited<'_>)| {
            let whole_label = label.start == opening + 1 && label.end == before.len();
            label.start > opening
                && cited.map_or(whole_label && inner.number > 0, |cited| {
                    cited.number == inner.number
                })
        };
        found.pop_if(|last| repeated(last));
        span.start = found
            .last()
            .filter(|(label, _)| label.start > opening)
            .map_or(opening, |_| span.start);
    }
    found.extend(cited.map(|cited| (span, cited)));
}

/// The text of `<a href="address">#12</a>`.
fn repeats_anchor(text: &str, span: &Range<usize>, cited: Cited<'_>, found: &Targets<'_>) -> bool {
    text[..span.start].ends_with("\">")
        && found
            .last()
            .is_some_and(|(_, address)| address.number == cited.number)
}

/// `owner/repo@1f0c9ab`, Azure Boards' `AB#40`, or GitLab's `[issue:40]` and `[work_item:group/project/40]`.
fn forge_spelling(text: &str, name: Range<usize>) -> Option<(Range<usize>, Cited<'_>)> {
    let (word, rest) = (&text[name.clone()], &text[name.end..]);
    let after_sigil = rest.strip_prefix(['@', '#', ':'])?;
    let length = after_sigil
        .bytes()
        .take(limits::NAME_BYTES)
        .take_while(|&byte| is_name_byte(byte))
        .count();
    let value = after_sigil[..length].trim_end_matches('.');
    let span = name.start..name.end + 1 + value.len();
    match (word, rest.as_bytes()[0]) {
        ("AB", b'#') => {
            text::whole_number(value)?;
            Some((span.clone(), Cited::named(Form::Key, &text[span])))
        }
        ("issue" | "work_item", b':')
            if text[..span.start].ends_with('[') && text[span.end..].starts_with(']') =>
        {
            let (repo, number) = value.rsplit_once('/').unwrap_or(("", value));
            let cited = Cited {
                name: repo,
                ..Cited::numbered(Form::Issue, text::whole_number(number)?)
            };
            Some((span.start - 1..span.end + 1, cited))
        }
        // Without a slash or a letter in it, `name@20240105` is more likely a version.
        (_, b'@')
            if text::is_commit_hash(value)
                && word.len() <= limits::NAME_BYTES
                && (word.contains('/')
                    || (!word.is_empty() && value.contains(char::is_alphabetic))) =>
        {
            Some((
                span.clone(),
                Cited {
                    url: &text[span],
                    ..Cited::named(Form::Commit, value)
                },
            ))
        }
        _ => None,
    }
}

/// `#12`, `!12`, or either after a repository's name.
fn sigil_number(text: &str, name: Range<usize>) -> Option<(Range<usize>, Cited<'_>)> {
    let rest = &text[name.end..];
    let (number, after) = text::leading_number(rest.strip_prefix(['#', '!'])?)?;
    let (before, prefix) = (
        &text[..name.start],
        text[name.clone()].trim_start_matches(['.', '/', '-', '_']),
    );
    let continues = after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '}')
        || after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    // A forge that cuts a title short may cut through a number.
    let is_cut = matches!(after, "…" | "...");
    // `README.md#2` and `D12#3` point inside a file and a revision.
    let is_anchor =
        prefix.ends_with(".md") || prefix.ends_with(".html") || phabricator_id(prefix).is_some();
    // GitLab numbers its alerts apart, as `^alert#12`.
    let is_alert = prefix == "alert" && before.ends_with('^');
    if continues
        || is_alert
        || is_cut
        || is_anchor
        || (name.is_empty() && before.ends_with(|c: char| c == '&' || c.is_ascii_alphanumeric()))
        || prefix.len() > limits::NAME_BYTES
    {
        return None;
    }
    let local =
        prefix.is_empty() || prefix.ends_with(['-', '/', '.']) || is_one_of(prefix, LOCAL_PREFIXES);
    let word = if prefix.is_empty() {
        last_word(before)
    } else {
        prefix
    };
    let counts_something_else = (number < SMALLEST_NON_ORDINAL && is_one_of(word, ORDINAL_NOUNS))
        || is_one_of(word, &["build", "run", "job"]);
    if counts_something_else
        || after.starts_with(" SMP")
        || after.starts_with("-Ubuntu")
        || after.trim_start_matches(' ').starts_with("0x")
    {
        return None;
    }
    let form = match rest.as_bytes()[0] {
        b'!' => Form::Bang,
        _ if is_one_of(word, &["pr", "request"]) => Form::Pull,
        _ => Form::Hash,
    };
    let repo = if local { "" } else { prefix };
    Some((
        name.end - repo.len()..text.len() - after.len(),
        Cited {
            name: repo,
            ..Cited::numbered(form, number)
        },
    ))
}

/// A target without a sigil, and its length.
fn bare_name<'a>(
    text: &'a str,
    at: usize,
    name: &'a str,
    platform: Option<Platform>,
) -> Option<(usize, Cited<'a>)> {
    if !name.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole = |cited| Some((name.len(), cited));
    if let Some(number) = text::strip_prefix_ci(name, "GH-").and_then(text::whole_number) {
        return whole(Cited::numbered(Form::Hash, number));
    }
    if let Some(key) = tracker_key(name) {
        return Some((key.len(), Cited::named(Form::Key, key)));
    }
    if let Some(cited) = phabricator_id(name).filter(|_| platform == Some(Platform::Phabricator)) {
        return whole(cited);
    }
    if let Some(cited) = issue_path(name) {
        return whole(cited);
    }
    let has_letter = name.contains(|c: char| c.is_ascii_lowercase());
    let after = &text[at + name.len()..];
    let is_announced =
        || matches!(last_word(&text[..at]), "commit" | "changeset") || after.starts_with(" (\"");
    if text::is_commit_hash(name)
        && (has_letter || name.len() >= WHOLE_HASH_DIGITS || is_announced())
    {
        return whole(Cited::named(Form::Commit, name));
    }
    let number = text::whole_number(name)?;
    let word = last_word(&text[..at]);
    let ends_sentence = after.starts_with(". ")
        || after
            .trim_start_matches(['.', ' '])
            .chars()
            .next()
            .is_none_or(|c| c == '\n');
    let form = if (is_one_of(word, &["cl", "pr", "mr"]) && number >= SMALLEST_AFTER_NOUN)
        || (is_one_of(word, &["revert", "reverts"]) && number >= SMALLEST_NON_YEAR)
    {
        Form::Pull
    } else if is_one_of(word, &["closes-bug", "partial-bug", "related-bug"])
        || (is_one_of(word, &["issue"]) && number >= SMALLEST_AFTER_NOUN)
        || (is_one_of(word, &["bug", "lp"])
            && platform == Some(Platform::Gerrit)
            && number >= SMALLEST_NON_STATUS)
        || (is_one_of(word, &["fix", "fixes", "closes", "resolves"])
            && number >= SMALLEST_NON_STATUS
            && ends_sentence)
    {
        Form::Hash
    } else {
        return None;
    };
    whole(Cited::numbered(form, number))
}

/// An address without its host: `owner/repo/issues/12` or `pull/12`.
fn issue_path(name: &str) -> Option<Cited<'_>> {
    let (path, number) = name.rsplit_once('/')?;
    let (repo, kind) = path.rsplit_once('/').unwrap_or(("", path));
    let form = match kind {
        "issues" => Form::Hash,
        "pull" => Form::Pull,
        _ => return None,
    };
    let names_repo = repo.split_once('/').is_some_and(|(owner, name)| {
        !owner.is_empty() && !owner.contains('.') && !name.contains('/')
    });
    let cited = Cited {
        name: repo,
        ..Cited::numbered(form, text::whole_number(number)?)
    };
    (path == kind || (names_repo && repo.len() <= limits::NAME_BYTES)).then_some(cited)
}

fn last_word(before: &str) -> &str {
    let near = text::suffix(before, WORD_REACH).trim_end_matches([' ', ':']);
    near.rsplit(|c: char| !c.is_ascii_alphabetic() && c != '-')
        .next()
        .unwrap_or("")
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}
