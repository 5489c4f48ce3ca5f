//! The shapes of `A..B`, `FILE:LINE` and `FILE:A-B`.

use std::ops::RangeInclusive;

/// What a word may also be. Only the repository can tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Range(String),
    Line {
        path: String,
        line: u32,
    },
    Lines {
        path: String,
        lines: RangeInclusive<u32>,
    },
}

impl Place {
    /// Quotes may stand around a file's name. Around the whole, they make it a phrase.
    pub fn of(token: &str) -> Option<Self> {
        if token.matches('"').count() % 2 == 1 || token.ends_with('"') {
            return None;
        }
        if let Some((path, line)) = file_and_line(token) {
            let path = path.replace('"', "");
            return Some(Self::Line { path, line });
        }
        if let Some((path, lines)) = file_and_lines(token) {
            let path = path.replace('"', "");
            return Some(Self::Lines { path, lines });
        }
        let has_dots = token.contains("..") && !token.trim_matches('.').is_empty();
        (has_dots || is_one_ended(token)).then(|| Self::Range(token.to_owned()))
    }
}

/// `A^!` and `A^-N`.
pub fn is_one_ended(token: &str) -> bool {
    let unnumbered = token.trim_end_matches(|c: char| c.is_ascii_digit());
    let revision = token.strip_suffix("^!").or(unnumbered.strip_suffix("^-"));
    revision.is_some_and(|revision| !revision.is_empty())
}

/// `FILE:LINE`, to which compilers and grep add a column or a closing colon.
pub fn file_and_line(typed: &str) -> Option<(&str, u32)> {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (before, number) = text.rsplit_once(':')?;
        Some((before, number.parse().ok()?))
    }
    let typed = Some(typed.trim_end_matches(':')).filter(|typed| !typed.contains("://"))?;
    let (before, last) = typed.rsplit_once(':')?;
    split(before).or_else(|| Some((before, last.parse().ok()?)))
}

/// `FILE:A-B`, or `FILE:A,B` as `git log -L` has it. The ends may come in either order.
pub fn file_and_lines(typed: &str) -> Option<(&str, RangeInclusive<u32>)> {
    let (path, lines) = typed.rsplit_once(':').filter(|_| !typed.contains("://"))?;
    let (one, other) = lines.split_once(['-', ','])?;
    let [one, other] = [one, other].map(|end| end.parse::<u32>().ok());
    Some((path, one?.min(other?)..=one?.max(other?)))
}
