//! What a title says by itself: its PR number, and whether it undoes or copies another change.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use crate::{limits, text};

/// `Title (#12)` as its title and number.
pub fn split_number(title: &str) -> Option<(&str, u32)> {
    let (title, number) = title.strip_suffix(')')?.rsplit_once('#')?;
    Some((
        title.strip_suffix('(')?.trim_end(),
        text::whole_number(number)?,
    ))
}

/// Rejoins a title that GitHub cut with `…`, and moves what exceeds the limit into the body.
pub(super) fn complete<'a>(title: &str, body: &'a str) -> (String, Cow<'a, str>) {
    let continued = title
        .strip_suffix('…')
        .zip(body.trim_start().strip_prefix('…'));
    let (title, body) = match continued {
        Some((head, tail)) => {
            let (tail, body) = tail.split_once('\n').unwrap_or((tail, ""));
            (Cow::Owned(format!("{head}{}", tail.trim_end())), body)
        }
        None => (Cow::Borrowed(title), body),
    };
    let kept = text::prefix(&title, limits::TITLE_BYTES);
    if kept.len() == title.len() {
        return (text::clean_line(kept), Cow::Borrowed(body));
    }
    (
        text::clean_line(kept) + "…",
        Cow::Owned(format!("…{}\n\n{body}", &title[kept.len()..])),
    )
}

/// A title with its `Revert "…"` and `Reapply "…"` layers counted and taken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers<'a> {
    /// A revert adds one, a reapply two: odd takes the change out, even puts it in.
    pub depth: u32,
    pub core: &'a str,
}

const WRAPPERS: &[(&str, u32)] = &[
    ("revert", 1),
    ("reapply", 2),
    ("re-apply", 2),
    ("reland", 2),
    ("re-land", 2),
    ("unrevert", 2),
    ("un-revert", 2),
];

/// The outermost layer's weight and what it wraps.
fn unwrap_once(title: &str) -> Option<(u32, &str)> {
    let (weight, rest) = WRAPPERS
        .iter()
        .find_map(|&(word, weight)| Some((weight, text::strip_prefix_ci(title, word)?)))?;
    let rest = rest.strip_prefix([' ', ':'])?.trim_start();
    let quoted = rest
        .strip_prefix('"')
        .map(|inner| inner.rsplit_once('"').map_or(inner, |(inner, _)| inner));
    Some((weight, quoted.unwrap_or(rest)))
}

/// Where the quoted title begins in `Revert "…"` or `Reapply "…"`.
pub(super) fn quotation_start(title: &str) -> Option<usize> {
    unwrap_once(title)?;
    title
        .find('"')
        .filter(|&at| title[..at].split_whitespace().count() == 1)
}

impl<'a> Layers<'a> {
    pub fn of(title: &'a str) -> Self {
        let mut layers = Self {
            depth: 0,
            core: title,
        };
        loop {
            layers.core = split_number(layers.core)
                .map_or(layers.core, |(core, _)| core)
                .trim();
            let Some((weight, core)) = unwrap_once(layers.core) else {
                return layers;
            };
            layers = Self {
                depth: layers.depth + weight,
                core,
            };
        }
    }

    /// Equal for titles that name the same change at the same depth.
    pub fn key(self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        (self.depth, self.core.trim_end_matches('.')).hash(&mut hasher);
        hasher.finish()
    }

    /// The title of the change that this one undoes.
    pub fn undone(self) -> Option<Self> {
        Some(Self {
            depth: self.depth.checked_sub(1)?,
            ..self
        })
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
    tagged || folded.contains("cherry") || folded.contains("backport")
}

/// The type of a conventional-commit title such as `fix(parser)!: text`, and whether it marks a break.
pub fn conventional_type(title: &str) -> Option<(&str, bool)> {
    let (head, _) = title.split_once(": ")?;
    let kind = head.split(['(', '!']).next()?;
    let scope = head[kind.len()..].trim_end_matches('!');
    (scope.is_empty() || scope.ends_with(')')).then_some((kind, head.ends_with('!')))
}

/// Whether a merge's title says that it brings in another repository, as git-subtree and josh word it.
pub fn announces_sync(title: &str) -> bool {
    let names_repo = |source: &str| {
        source.contains('/') && !source.starts_with("origin/") && !source.starts_with("upstream/")
    };
    title
        .strip_prefix("Merge from ")
        .is_some_and(|source| source == "rustc" || (names_repo(source) && !source.contains(' ')))
        || [
            ("Merge ref '", "' from "),
            ("Add '", "' from commit '"),
            ("Merge commit '", "' as '"),
            ("Squashed '", "' changes from "),
        ]
        .iter()
        .any(|(start, middle)| title.starts_with(start) && title.contains(middle))
}
