//! What the words of a title suggest that its change is, where nothing states that.

use super::backport::without_backport_marks;
use super::conventional::{Prefix, without_key};

/// What is mended without mending the product.
#[rustfmt::skip]
const UPKEEP: &[&str] = &[
    "typo", "typos", "spelling", "grammar", "wording", "doc", "docs", "documentation", "document", "docstring",
    "docstrings", "readme", "changelog", "test", "tests", "testing", "flaky", "flake", "flakes", "flakiness", "e2e",
    "benchmark", "benchmarks", "ci", "lint", "lints", "linter", "linting", "clippy", "gofmt", "cs",
];
/// Anywhere in a title, these tell of a fault.
#[rustfmt::skip]
const FAULTS: &[&str] = &[
    "fix", "fixes", "fixed", "fixing", "bugfix", "hotfix", "bug", "regression", "crash", "crashes", "crashing", "panic",
    "panics", "panicking", "segfault", "leak", "leaks", "leaking", "race", "racy", "deadlock", "hang", "hangs",
    "overflow", "underflow", "corruption", "incorrect", "incorrectly", "wrong", "wrongly", "broken", "correctly",
    "properly", "uninitialized", "use-after-free", "double-free", "out-of-bounds", "infinite", "spurious", "npe",
    "avoid", "prevent", "don't", "nil", "invalid", "fail", "fails", "proper", "workaround", "accidental",
];
/// As its first word, these do too.
#[rustfmt::skip]
const REMEDIES: &[&str] = &[
    "correct", "repair", "handle", "ensure", "guard", "stop", "restore", "preserve", "respect", "honor", "honour",
    "reject", "ignore", "dont", "do", "never", "always", "only", "resolve", "check", "validate", "skip", "retry",
    "reset", "clear", "close", "return", "raise", "suppress", "escape",
];
#[rustfmt::skip]
const ADDITIONS: &[&str] = &[
    "add", "adds", "added", "implement", "implements", "introduce", "introduces", "support", "expose", "stabilize",
    "deprecate", "new",
];
/// A title has at most this many tags, such as `[Form][Twig] BUG:`. The rest is its subject.
const MOST_TAGS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    Fix,
    Feature,
    /// It is about documents, tests or style.
    Upkeep,
    Unclear,
}

/// The words in `[Form] BUG: ` or `fix(form): ` that open a title, and the subject after them.
pub fn split_tags(title: &str) -> (Vec<&str>, &str) {
    let (mut tags, mut subject) = (Vec::new(), without_backport_marks(title));
    while tags.len() < MOST_TAGS {
        subject = without_key(subject);
        let bracketed = subject.strip_prefix('[').and_then(|it| it.split_once(']'));
        let prefixed = || Prefix::split(subject).map(|(prefix, rest)| (prefix.word, rest));
        let Some((tag, rest)) = bracketed.or_else(prefixed) else {
            break;
        };
        tags.push(tag);
        subject = rest.trim_start_matches([' ', ':']);
    }
    (tags, subject)
}

impl Wording {
    pub fn of(title: &str) -> Self {
        let (tags, subject) = split_tags(title);
        let subject = subject.to_lowercase().replace('’', "'");
        // A name in backticks, such as `panic`, is what the change is about.
        let prose = subject.split('`').step_by(2);
        let words = prose.flat_map(|it| it.split([' ', ',', ':', ';', '(', ')', '"', '!']));
        let words = words.map(|it| it.trim_end_matches('.'));
        let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
        // "Wind once and add tests" is about the winding.
        let clause = words.split(|word| *word == "and").next().unwrap_or(&[]);
        let has = |words: &[&str], list: &[&str]| words.iter().any(|word| list.contains(word));
        let is_upkeep = |tag: &&str| {
            let mut parts = tag.split(['/', ',', ' ', '.']);
            parts.any(|part| UPKEEP.iter().any(|it| part.eq_ignore_ascii_case(it)))
        };
        match words[..] {
            _ if has(clause, UPKEEP) || tags.iter().any(is_upkeep) => Self::Upkeep,
            ["revert" | "reverts" | "merge", ..] | [] => Self::Unclear,
            ["add" | "added", "missing" | "back", ..] | ["make", "sure", ..] | ["🐛", ..] => {
                Self::Fix
            }
            [first, ..] if ADDITIONS.contains(&first) => Self::Feature,
            [first, ..] if REMEDIES.contains(&first) || has(&words, FAULTS) => Self::Fix,
            _ => Self::Unclear,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_suggests_what_its_change_is() {
        for (title, wording) in [
            ("Fix a leak", Wording::Fix),
            ("[1.5] net/reel: don't wind twice (#4)", Wording::Fix),
            ("KITE-3 [Reel] Wrong length after a cut", Wording::Fix),
            ("Add missing lock", Wording::Fix),
            ("Add a panic button", Wording::Feature),
            ("Fix a typo", Wording::Upkeep),
            ("tests/reel: fix a race", Wording::Upkeep),
            ("Rename `panic` and the prefix", Wording::Unclear),
            ("Revert \"Fix a leak\"", Wording::Unclear),
        ] {
            assert_eq!(Wording::of(title), wording, "{title}");
        }
    }
}
