//! Words in a title that tell something of the change, whatever its form.

/// The words of routine work. A title of nothing else is that of many different changes.
#[rustfmt::skip]
const ROUTINE: &[&str] = &[
    "a", "add", "and", "build", "bump", "changelog", "changelogs", "changes", "chore", "ci", "cleanup", "dependencies",
    "dependency", "deps", "doc", "docs", "documentation", "entry", "errors", "fix", "fixes", "flaky", "for", "format",
    "formatting", "in", "lint", "lockfile", "md", "minor", "news", "next", "notes", "of", "prepare", "readme", "release",
    "small", "some", "test", "tests", "the", "to", "translations", "typo", "typos", "update", "updated", "updates",
    "upgrade", "version", "warnings",
];
#[rustfmt::skip]
const BRINGS_BACK: &[&str] = &[
    "restore", "restores", "resubmit", "resubmits", "reintroduce", "re-introduce", "re-add", "redo", "reinstate",
];
/// These say the same when "back" follows.
const BRINGS: &[&str] = &["add", "bring", "put"];
/// Just before a number, these give the reason for a change, and not what it brings back.
const GIVES_A_REASON: &[&str] = &[
    "for", "by", "after", "before", "since", "because", "due", "until", "removed",
];
const UPGRADES: &[&str] = &["update", "upgrade", "bump"];

fn words(title: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = title.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter(|word| !word.is_empty())
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// For a title without its number and its marks of a backport.
pub fn is_generic(title: &str) -> bool {
    words(title).all(|word| is_among(word, ROUTINE))
}

/// Whether it brings back the PR with a number, which is a re-land only if that was reverted.
/// "Restore the test that was disabled for #1" brings back something else.
pub fn restores(title: &str, number: u32) -> bool {
    let Some((before, _)) = title.split_once(&format!("#{number}")) else {
        return false;
    };
    // One more word may stand between, as in "because of #1" and "by PR #1".
    let mut last_words = words(before).rev().take(2);
    let mut pairs = words(title).zip(words(title).skip(1));
    let is_phrase = |(verb, next)| is_among(verb, BRINGS) && is_among(next, &["back"]);
    (words(title).any(|word| is_among(word, BRINGS_BACK)) || pairs.any(is_phrase))
        && !last_words.any(|word| is_among(word, GIVES_A_REASON))
}

pub fn is_upgrade(title: &str) -> bool {
    words(title).any(|word| is_among(word, UPGRADES))
}
