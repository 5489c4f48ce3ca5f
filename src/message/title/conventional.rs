//! The `type(scope)!: ` or `area: ` that opens many titles.

use crate::text;

/// The types of the Conventional Commits specification, and those that projects commonly add.
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "feat", "feature", "fix", "bugfix", "perf", "docs", "doc", "refactor", "chore", "build", "ci",
    "test", "tests", "style", "deps", "revert", "security",
];

#[derive(Clone, Copy)]
pub struct Prefix<'a> {
    /// A conventional type such as `fix`, or an area such as `net/http`.
    pub word: &'a str,
    pub scope: &'a str,
    pub is_breaking: bool,
}

impl<'a> Prefix<'a> {
    /// The prefix, and the subject after it.
    pub fn split(title: &'a str) -> Option<(Self, &'a str)> {
        let end = title
            .bytes()
            .position(|byte| matches!(byte, b' ' | b':' | b'(' | b'!' | b'"'))?;
        let (word, rest) = title.split_at(end);
        let (scope, rest) = match rest.strip_prefix('(') {
            Some(scoped) => text::split_at_byte(scoped, b')')?,
            None => ("", rest),
        };
        let subject = rest.trim_start_matches('!').strip_prefix(": ")?;
        let prefix = Self {
            word,
            scope,
            is_breaking: rest.starts_with('!'),
        };
        (!word.is_empty()).then_some((prefix, subject.trim_start()))
    }

    pub fn has_known_type(self) -> bool {
        TYPES
            .iter()
            .any(|known| self.word.eq_ignore_ascii_case(known))
    }

    /// The part of the project that it names, if any.
    pub fn area(self) -> &'a str {
        if self.scope.is_empty() && !self.has_known_type() {
            self.word
        } else {
            self.scope
        }
    }
}

/// The title without a tracker's key before it, as in `KITE-3 | `, `[KITE-3] ` or `gh-12: `.
pub fn without_key(title: &str) -> &str {
    let Some((first, rest)) = text::split_at_byte(title, b' ') else {
        return title;
    };
    let key = first.trim_matches(['[', ']', '(', ')', ':', ',']);
    let project = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_key = project.len() < key.len()
        && (project == "#"
            || (project.strip_suffix('-')).is_some_and(|it| {
                it.starts_with(char::is_alphabetic) && it.chars().all(char::is_alphanumeric)
            }));
    match is_key {
        true => rest.trim_start_matches([' ', '|', '-', ':']),
        false => title,
    }
}

pub fn marks_a_break(title: &str) -> bool {
    conventional_type(title).is_some_and(|(_, is_breaking)| is_breaking)
}

/// The one-word type of a title such as `fix(parser)!: text`, and whether it marks a break.
pub fn conventional_type(title: &str) -> Option<(&str, bool)> {
    let (prefix, _) = Prefix::split(without_key(title)).or_else(|| Prefix::split(title))?;
    Some((prefix.word, prefix.is_breaking))
}

/// Whether it has a well-known type or a `!`, which tells it from prose such as `Note: text`.
pub fn is_conventional(title: &str) -> bool {
    Prefix::split(without_key(title))
        .is_some_and(|(prefix, _)| prefix.is_breaking || prefix.has_known_type())
}
