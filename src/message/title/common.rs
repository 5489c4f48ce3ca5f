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
/// What may stand between such a verb and the number of the PR that it is about.
#[rustfmt::skip]
const NAMES_A_CHANGE: &[&str] = &[
    "the", "reverted", "change", "changes", "commit", "commits", "fix", "patch", "work", "pr", "pull", "request",
    "from", "of", "in",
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

/// Whether it brings back the PR with a number, which is a re-land only if that was reverted.
/// "Restore the test that was disabled for #1" brings back something else.
pub fn restores(title: &str, number: u32) -> bool {
    let Some((before, _)) = title.split_once(&format!("#{number}")) else {
        return false;
    };
    // As in "Restore retries (#1)", the number then only says which PR is meant.
    if before.ends_with('(') {
        return words(before).any(|word| is_among(word, BRINGS_BACK));
    }
    let last = words(before).filter(|word| !is_among(word, NAMES_A_CHANGE));
    last.last().is_some_and(|word| is_among(word, BRINGS_BACK))
}
