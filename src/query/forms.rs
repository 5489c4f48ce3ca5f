//! Other forms of an English word: `spin` for `spinning`, and `shut down` for `shutdown`.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use memchr::memmem::Finder;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use super::loose::{is_word_end, is_word_start};

/// Every form starts with the same few letters, and only the places that have them are looked at.
/// Two letters start too many words for that to be quick.
const SHORTEST_START: usize = 3;
/// A space is found after this many letters or more, as in `file system`. Fewer need a particle.
const LONGEST_START: usize = 4;
/// The second halves of verbs such as `set up`, whose first half has forms of its own: `timed out`.
const PARTICLES: &[&str] = &[
    "around", "back", "down", "in", "off", "on", "out", "over", "up",
];
const SEPARATORS: [char; 3] = [' ', '-', '_'];

pub struct Forms {
    start: Finder<'static>,
    /// The word without its separators.
    letters: String,
    whole: Family,
    verb_and_particle: Option<(Family, &'static str)>,
}

/// The words with one stem.
struct Family {
    stem: String,
    /// What they all start with.
    root: String,
    /// Stemming is slow, and a history says the same few words over and over.
    known: Mutex<FxHashMap<Vec<u8>, bool>>,
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

impl Family {
    fn of(word: &str) -> Self {
        let stem = stem(word);
        // `retri` is the stem of `retry`, and `make` that of `making`.
        let shared = word
            .bytes()
            .zip(stem.trim_end_matches(['e', 'i', 'y']).bytes());
        let shared = shared.take_while(|(ours, stems)| ours == stems).count();
        Self {
            root: word[..shared.max(SHORTEST_START)].to_owned(),
            stem,
            known: Mutex::default(),
        }
    }

    /// The length of the word that `text` starts with, if it is one of these.
    fn leading(&self, text: &[u8]) -> Option<usize> {
        if !text.starts_with(self.root.as_bytes()) {
            return None;
        }
        let length = text
            .iter()
            .take_while(|it| it.is_ascii_alphanumeric())
            .count();
        let word = &text[..length];
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let belongs = known.get(word).copied().unwrap_or_else(|| {
            let belongs = stem(&String::from_utf8_lossy(word)) == self.stem;
            known.insert(word.to_vec(), belongs);
            belongs
        });
        belongs.then_some(length)
    }
}

fn is_separator(byte: Option<&u8>) -> bool {
    byte.is_some_and(|&byte| SEPARATORS.contains(&byte.into()))
}

impl Forms {
    /// Takes a folded word. `None` for one that is short, or holds more than letters and separators.
    pub fn new(word: &str) -> Option<Self> {
        let is_letters =
            |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase());
        let first_part = word.split(SEPARATORS).next()?;
        if first_part.len() < SHORTEST_START || !word.split(SEPARATORS).all(is_letters) {
            return None;
        }
        let letters = word.replace(SEPARATORS, "");
        let verb_and_particle = PARTICLES.iter().find_map(|&particle| {
            let verb = letters.strip_suffix(particle)?;
            (verb.len() >= SHORTEST_START).then(|| (Family::of(verb), particle))
        });
        let whole = Family::of(&letters);
        let verb_root = verb_and_particle.as_ref().map(|(verb, _)| verb.root.len());
        let lengths = [first_part.len(), whole.root.len()]
            .into_iter()
            .chain(verb_root);
        Some(Self {
            start: Finder::new(&word[..lengths.fold(LONGEST_START, usize::min)]).into_owned(),
            letters,
            whole,
            verb_and_particle,
        })
    }

    /// What the word and each of its forms start with.
    pub fn start(&self) -> &[u8] {
        self.start.needle()
    }

    /// Where the form ends, if one begins at a place that has the `start`.
    pub fn end_of_one_at(&self, text: &[u8], at: usize) -> Option<usize> {
        if !is_word_start(text, at) {
            return None;
        }
        let text = &text[at..];
        let length = self
            .whole
            .leading(text)
            .or_else(|| self.spelled_apart(text));
        Some(at + length.or_else(|| self.with_particle(text))?)
    }

    pub fn find_all<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let places = self.start.find_iter(text);
        places.filter_map(|at| Some(at..self.end_of_one_at(text, at)?))
    }

    /// The same letters, with a separator or none between any two.
    fn spelled_apart(&self, text: &[u8]) -> Option<usize> {
        let mut end = 0;
        for letter in self.letters.as_bytes() {
            end += usize::from(is_separator(text.get(end)));
            text.get(end).filter(|&found| found == letter)?;
            end += 1;
        }
        is_word_end(text, end).then_some(end)
    }

    fn with_particle(&self, text: &[u8]) -> Option<usize> {
        let (verb, particle) = self.verb_and_particle.as_ref()?;
        let gap = verb
            .leading(text)
            .filter(|&gap| is_separator(text.get(gap)))?;
        let end = gap + 1 + particle.len();
        (text[gap + 1..].starts_with(particle.as_bytes()) && is_word_end(text, end)).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn found<'a>(word: &str, text: &'a str) -> Option<&'a str> {
        Some(&text[Forms::new(word)?.find_all(text.as_bytes()).next()?])
    }

    #[test]
    fn a_word_finds_its_inflections_and_its_other_spellings() {
        for (word, form) in [
            ("spinning", "spin"),
            ("retry", "retries"),
            ("retries", "retry"),
            ("make", "making"),
            ("caching", "cached"),
            ("shutdown", "shut down"),
            ("shutdown", "shutting down"),
            ("timeout", "timed out"),
            ("setup", "set-up"),
            ("filesystem", "file system"),
            ("dry-run", "dryrun"),
            ("dry-run", "dry_run"),
        ] {
            assert_eq!(
                found(word, &format!("a {form}, then")),
                Some(form),
                "{word}"
            );
        }
    }

    #[test]
    fn other_words_and_short_starts_are_no_forms() {
        for (word, text) in [
            ("spinning", "spinach"),
            ("spinning", "tailspin"),
            ("shutdown", "shut downstream"),
            ("keychain", "key chain"),
            ("re-run", "rerun"),
            ("v2beta", "v2betas"),
            ("--force", "forced"),
            ("größen", "größe"),
        ] {
            assert_eq!(found(word, text), None, "{word}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_word_is_a_form_of_itself(word in "[aeiynsdupg]{3,9}(-[a-z]{1,4})?") {
            prop_assert_eq!(found(&word, &word), Some(&*word));
        }
    }
}
