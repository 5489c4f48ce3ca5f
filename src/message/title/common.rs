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

fn words(title: &str) -> impl Iterator<Item = &str> {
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

/// Whether it speaks of bringing something back. That is a re-land only of what was reverted.
pub fn mentions_restoring(title: &str) -> bool {
    words(title).any(|word| is_among(word, BRINGS_BACK))
}
