//! The marks that people and bots put on the title of a backport.

use std::ops::Range;

use super::number::split_number;
use crate::text::{self, strip_prefix_ci};

const VERBS: &[&str] = &[
    "backport",
    "cherry-pick",
    "cherry pick",
    "cherrypick",
    "automated cherry pick",
];
/// These stand before a version in the name of a release line.
const LINE_WORDS: &[&str] = &["release", "stable", "beta", "branch", "maint"];

/// The title of the original, without the marks of a copy and without any closing `(#12)`.
/// Apply it to both titles before comparing them.
pub fn without_backport_marks(title: &str) -> &str {
    let mut bare = title.trim();
    loop {
        let shorter = match split_number(bare) {
            Some((before, _)) => before,
            None => &bare[unmarked(bare)],
        };
        if shorter.is_empty() || shorter.len() == bare.len() {
            return bare;
        }
        bare = shorter;
    }
}

/// The part of a title between the marks at its ends.
pub fn unmarked(title: &str) -> Range<usize> {
    let mut rest = title;
    while let Some(after) = after_leading_mark(rest) {
        rest = after.trim_start_matches([' ', ':']);
    }
    let start = title.len() - rest.len();
    while let Some(before) = before_closing_mark(rest) {
        rest = before.trim_end();
    }
    start..start + rest.len()
}

/// `[1.0]`, `[Backport 1.0]`, patchback's `[PR #12/1f0c9ab backport]`, `Backport #12:` or `release-1.0:`.
fn after_leading_mark(title: &str) -> Option<&str> {
    if let Some(bracketed) = title.strip_prefix('[') {
        let (tag, after) = bracketed.split_once(']')?;
        return (names_line(tag) || is_remark(tag) || tag.ends_with(" backport")).then_some(after);
    }
    let (head, after) = text::split_at_byte(title, b':')?;
    (after.starts_with(' ') && (names_line(head) || is_remark(head))).then_some(after)
}

/// Mergify's `(backport #12)` or `(copy #12)`, and their like.
fn before_closing_mark(title: &str) -> Option<&str> {
    let (before, remark) = title.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    let is_copy = remark.strip_prefix("copy #").and_then(text::whole_number);
    (is_remark(remark) || is_copy.is_some()).then_some(before)
}

/// "Backport", followed by nothing but what was copied and where to.
fn is_remark(words: &str) -> bool {
    let Some(rest) = VERBS.iter().find_map(|verb| strip_prefix_ci(words, verb)) else {
        return false;
    };
    !rest.starts_with(char::is_alphabetic)
        && rest.split([' ', ',', '[', ']', '(', ')']).all(|word| {
            matches!(
                word,
                "" | "of" | "to" | "on" | "for" | "and" | "PR" | "pr" | "main" | "master"
            ) || word.contains(|c: char| c.is_ascii_digit())
                || LINE_WORDS
                    .iter()
                    .any(|known| strip_prefix_ci(word, known).is_some())
        })
}

/// `1.0`, `v3.5.x`, `7-2-stable`, `release-16` or `beta`, but not a date or a count.
fn names_line(name: &str) -> bool {
    let is_version = |text: &str| {
        let text = text.trim_start_matches('v');
        text.starts_with(|c: char| c.is_ascii_digit())
            && text
                .bytes()
                .all(|byte| byte.is_ascii_digit() || b".-x".contains(&byte))
    };
    if let Some(version) = LINE_WORDS
        .iter()
        .find_map(|word| strip_prefix_ci(name, word))
    {
        return is_version(version.trim_start_matches(['-', '/', '_', ' ']))
            || ["beta", "stable"]
                .iter()
                .any(|line| name.eq_ignore_ascii_case(line));
    }
    match name.strip_suffix("-stable") {
        Some(version) => is_version(version),
        None => is_version(name) && name.contains('.'),
    }
}

/// Whether a folded title or branch name announces a backport.
pub fn announces_backport(folded: &str) -> bool {
    let tagged = folded.strip_prefix('[').is_some_and(|tag| {
        ["beta", "stable", "release"]
            .iter()
            .any(|line| tag.starts_with(line))
            || (tag
                .trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
                && tag.contains('.'))
    });
    let marked = folded.starts_with('[') && after_leading_mark(folded).is_some();
    let words = ["cherry", "backport", "(copy #"];
    tagged || marked || words.iter().any(|word| folded.contains(word))
}
