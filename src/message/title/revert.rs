//! Titles that undo another change, or bring it back.

use std::hash::{Hash, Hasher};

use super::backport::unmarked;
use super::conventional::Prefix;
use super::number::split_number;
use crate::text::strip_prefix_ci;

/// Each verb, and how many times it turns the change around.
const VERBS: &[(&str, u32)] = &[
    ("revert", 1),
    ("reverts", 1),
    ("reverted", 1),
    ("reapply", 2),
    ("re-apply", 2),
    ("reland", 2),
    ("re-land", 2),
    ("unrevert", 2),
    ("un-revert", 2),
];
const PARTLY: &[&str] = &["partially", "partly", "partial", "in part", "mostly"];

/// The outermost `Revert "…"`, `fix: revert …` or `Reapply "…"` of a title.
#[derive(Clone, Copy)]
pub struct Wrapping<'a> {
    turns: u32,
    /// The `reel` of `revert(reel): …` or `reel: revert …`.
    area: &'a str,
    /// What follows the verb, to the end of the title.
    pub object: &'a str,
    /// The title that it wraps, without its quotes.
    inner: &'a str,
    pub is_partial: bool,
}

impl<'a> Wrapping<'a> {
    pub fn of(title: &'a str) -> Option<Self> {
        let Some((prefix, subject)) = Prefix::split(title) else {
            return Self::opening_with_verb(title);
        };
        let Some(turns) = turns_of(prefix.word) else {
            let wrapping =
                Self::opening_with_verb(title).or_else(|| Self::opening_with_verb(subject))?;
            return Some(Self {
                area: prefix.area(),
                ..wrapping
            });
        };
        // In "revert: revert the timer" the type and the verb tell of one revert.
        let wrapping = Self::opening_with_verb(subject)
            .filter(|repeated| prefix.word == "revert" && repeated.turns == turns)
            .unwrap_or_else(|| Self::new(turns, subject, false));
        Some(Self {
            area: prefix.scope,
            ..wrapping
        })
    }

    fn opening_with_verb(title: &'a str) -> Option<Self> {
        let (first, rest) = split_word(title)?;
        let is_partial = PARTLY.iter().any(|word| first.eq_ignore_ascii_case(word));
        let is_adverb = is_partial || first.eq_ignore_ascii_case("temporarily");
        let (verb, object) = if is_adverb {
            split_word(rest)?
        } else {
            (first, rest)
        };
        let turns = turns_of(verb)?;
        let after_part = after_any(object, &["part of", "parts of", "some of", "most of"]);
        let object = after_part
            .or_else(|| after_any(object, &["of"]))
            .unwrap_or(object);
        Some(Self::new(turns, object, is_partial || after_part.is_some()))
    }

    fn new(turns: u32, object: &'a str, is_partial: bool) -> Self {
        let (inner, remark) = match object.strip_prefix('"') {
            Some(quoted) => quoted.rsplit_once('"').unwrap_or((quoted, "")),
            None => match object
                .strip_suffix(')')
                .and_then(|rest| rest.rsplit_once('('))
            {
                Some((inner, remark)) if says_partly(remark) => (inner, remark),
                _ => (object, ""),
            },
        };
        Self {
            turns,
            area: "",
            object,
            inner,
            is_partial: is_partial || says_partly(remark),
        }
    }

    /// Whether it takes the wrapped change out, rather than putting it back.
    pub fn reverts(self) -> bool {
        self.turns % 2 == 1
    }
}

fn turns_of(verb: &str) -> Option<u32> {
    let (_, turns) = VERBS
        .iter()
        .find(|(known, _)| verb.eq_ignore_ascii_case(known))?;
    Some(*turns)
}

/// The first word, and what follows it.
fn split_word(text: &str) -> Option<(&str, &str)> {
    let end = text
        .bytes()
        .position(|byte| matches!(byte, b' ' | b':' | b','))?;
    Some((&text[..end], text[end + 1..].trim_start()))
}

/// What follows one of these words at the start of `text`.
fn after_any<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
    words.iter().find_map(|word| {
        let rest = strip_prefix_ci(text, word)?.strip_prefix([' ', ':', ','])?;
        Some(rest.trim_start())
    })
}

fn says_partly(remark: &str) -> bool {
    let remark = remark.trim_start_matches([' ', ',', '-', '(', '[']);
    PARTLY.iter().any(|word| {
        strip_prefix_ci(remark, word).is_some_and(|rest| {
            !rest
                .trim_start_matches(" revert")
                .trim_start()
                .starts_with(char::is_alphabetic)
        })
    })
}

/// A title with its reverts and re-lands counted and taken off, as are its backport marks and numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers<'a> {
    /// A revert adds one, a reapply two: odd takes the change out, even puts it in.
    pub depth: u32,
    pub core: &'a str,
    /// The outermost layer says that it undoes only a part.
    pub is_partial: bool,
    /// The area that the innermost layer names, which a core without a prefix is taken to share.
    area: &'a str,
}

impl<'a> Layers<'a> {
    pub fn of(title: &'a str) -> Self {
        let mut layers = Self {
            depth: 0,
            core: title,
            is_partial: false,
            area: "",
        };
        loop {
            layers.core = without_decoration(layers.core);
            let Some(wrapping) = Wrapping::of(layers.core) else {
                return layers;
            };
            layers.is_partial |= layers.depth == 0 && wrapping.is_partial;
            layers.depth += wrapping.turns;
            layers.core = wrapping.inner;
            if !wrapping.area.is_empty() {
                layers.area = wrapping.area;
            }
        }
    }

    /// Equal for titles that name the same change at the same depth. A conventional type is left
    /// out, because `revert(reel): wind` has lost the `fix` of `fix(reel): wind`.
    pub fn key(self) -> u64 {
        let (area, subject) = match Prefix::split(self.core) {
            Some((prefix, subject)) => (prefix.area(), subject),
            None => (self.area, self.core),
        };
        let mut hasher = rustc_hash::FxHasher::default();
        (self.depth, area, subject.trim_end_matches('.')).hash(&mut hasher);
        hasher.finish()
    }

    /// The title under all its reverts and re-lands.
    pub fn original(self) -> Self {
        Self { depth: 0, ..self }
    }

    /// The title of the change that this one undoes.
    pub fn undone(self) -> Option<Self> {
        Some(Self {
            depth: self.depth.checked_sub(1)?,
            ..self
        })
    }
}

/// Takes off one closing number, as an earlier one may be an issue's and tell two titles apart.
fn without_decoration(title: &str) -> &str {
    let title = split_number(title)
        .map_or(title, |(before, _)| before)
        .trim();
    match &title[unmarked(title)] {
        "" => title,
        bare => bare,
    }
}

/// Whether a title calls itself a revert in any wording. This is only a reason to compare patches.
pub fn mentions_revert(title: &str) -> bool {
    const WORDS: &[&str] = &[
        "revert",
        "reverts",
        "reverted",
        "reverting",
        "undo",
        "undoes",
        "rollback",
        "backout",
    ];
    let lower = title.to_ascii_lowercase();
    // Every title comes through here, and few have any of these.
    if !["vert", "undo", "back"].iter().any(|it| lower.contains(it)) {
        return false;
    }
    let mut previous = "";
    for word in lower.split(|c: char| !c.is_alphanumeric()) {
        let is_two_words = matches!(
            (previous, word),
            ("roll" | "rolls" | "rolled", "back") | ("back" | "backs" | "backed", "out")
        );
        if is_two_words || WORDS.contains(&word) {
            return true;
        }
        previous = word;
    }
    false
}
