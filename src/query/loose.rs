//! Finds a word that was mistyped or abbreviated.
//!
//! Skim alone misses swapped and wrong letters, and over a whole title it accepts letters that are far
//! apart. So one edit is checked here, and Skim scores only short stretches that begin a word.

use std::ops::Range;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

/// With one of two letters wrong, nothing is left to go by.
const SHORTEST: usize = 3;
/// From this length a mistyped word may be the start of a longer one. Three right letters start too many.
const PREFIX_FROM: usize = 5;
/// From this length a letter may be one too many. Below it, `then` would find every `the`.
const EXTRA_LETTER_FROM: usize = 5;
/// From this length a mistyped word may lie inside another, as `uplaods` does in `preuploads`.
const INSIDE_FROM: usize = 7;
/// An abbreviation keeps at least one letter in this many, as `kbctl` does. Sparser ones fit by chance.
const ABBREVIATION_SPREAD: usize = 2;
/// The first pass has a bit for each of this many letters. It lets the rest of a word through unseen.
const SCREENED_LETTERS: usize = u64::BITS as usize;

/// Each of these outweighs all those above it together.
mod cost {
    /// A swap or a dropped letter keeps every typed letter, so `form` means `from` rather than `fork`.
    pub const UNUSED_LETTER: u32 = 1;
    /// `uplaod` means `upload` rather than `uploader`.
    pub const ENDS_INSIDE: u32 = 2;
    /// People remember how a word starts, so `uplaods` means `uploadset` rather than `preuploads`.
    pub const STARTS_INSIDE: u32 = 4;
    /// The least for an abbreviation. A poor Skim score adds up to as much again.
    pub const ABBREVIATION: u32 = 10;
}

pub struct Loose {
    word: String,
    skim: SkimMatcherV2,
    /// Skim's score for the word itself.
    perfect: i64,
    /// For each byte, a bit for every place where the word's `SCREENED_LETTERS` have it.
    places: Box<[u64; 256]>,
}

pub struct LooseMatch {
    pub cost: u32,
    pub range: Range<usize>,
}

pub fn is_word_start(text: &[u8], at: usize) -> bool {
    at == 0 || !text[at - 1].is_ascii_alphanumeric()
}

pub fn is_word_end(text: &[u8], at: usize) -> bool {
    text.get(at)
        .is_none_or(|byte| !byte.is_ascii_alphanumeric())
}

impl Loose {
    /// `None` for words that must match exactly: short ones, and those with digits.
    pub fn new(word: &str) -> Option<Self> {
        if word.chars().count() < SHORTEST || word.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let skim = SkimMatcherV2::default().respect_case();
        let mut places = Box::new([0; 256]);
        word.bytes()
            .take(SCREENED_LETTERS)
            .enumerate()
            .for_each(|(at, byte)| places[usize::from(byte)] |= 1 << at);
        Some(Self {
            places,
            perfect: skim.fuzzy_match(word, word)?.max(1),
            word: word.to_owned(),
            skim,
        })
    }

    pub fn find(&self, text: &[u8]) -> Option<LooseMatch> {
        if !self.word.is_ascii() {
            return self.find_in_unicode(str::from_utf8(text).ok()?);
        }
        let word = self.word.as_bytes();
        if !self.has_letters_in_order(text) {
            return None;
        }
        let mut best: Option<LooseMatch> = None;
        // After one edit, the first or the second letter is still within a step of its place.
        for at in memchr::memchr2_iter(word[0], word[1], text) {
            let mut consider = |found: Option<LooseMatch>| {
                if let Some(found) =
                    found.filter(|found| best.as_ref().is_none_or(|best| found.cost < best.cost))
                {
                    best = Some(found);
                }
            };
            let may_start = |start| word.len() >= INSIDE_FROM || is_word_start(text, start);
            if may_start(at) {
                consider(self.mistyped_at(text, at));
            }
            if text[at] == word[0] && is_word_start(text, at) {
                consider(self.abbreviated_at(text, at));
            }
            if text[at] == word[1] && at > 0 && may_start(at - 1) {
                consider(self.mistyped_at(text, at - 1));
            }
        }
        best
    }

    /// Every loose match has all of the word's letters but one in order. That rules most texts out in one pass.
    fn has_letters_in_order(&self, text: &[u8]) -> bool {
        // Bit n says that the word's first n + 1 letters were seen: all of them, or all but one.
        let (all, all_but_one) = text
            .iter()
            .fold((0_u64, 1_u64), |(all, all_but_one), &byte| {
                let places = self.places[usize::from(byte)];
                let all = all | (all << 1 | 1) & places;
                (all, all_but_one | (all_but_one << 1) & places | all << 1)
            });
        (all | all_but_one) >> (self.word.len().min(SCREENED_LETTERS) - 1) & 1 == 1
    }

    #[inline]
    fn mistyped_at(&self, text: &[u8], start: usize) -> Option<LooseMatch> {
        let (word, there) = (self.word.as_bytes(), &text[start..]);
        // One edit spoils at most two neighbouring letters, so the start or the fourth letter is in place.
        let has_fourth = || {
            there
                .iter()
                .skip(2)
                .take(3)
                .any(|letter| Some(letter) == word.get(3))
        };
        if word.len() > SHORTEST && !there.starts_with(&word[..2]) && !has_fourth() {
            return None;
        }
        self.cheapest_edit(text, start)
    }

    fn cheapest_edit(&self, text: &[u8], start: usize) -> Option<LooseMatch> {
        let same = self
            .word
            .bytes()
            .zip(&text[start..])
            .take_while(|(typed, meant)| typed == *meant)
            .count();
        let (word, there) = (&self.word.as_bytes()[same..], &text[start + same..]);
        // An edit takes some letters from the word, and some from the text.
        let edit = |typed: usize, meant: usize| {
            let (rest, after) = (word.get(typed..)?, there.get(meant..)?);
            if after.len() < rest.len() || rest.iter().zip(after).any(|(a, b)| a != b) {
                return None;
            }
            let end = start + same + meant + rest.len();
            let (opens, closes) = (is_word_start(text, start), is_word_end(text, end));
            let cost = cost::UNUSED_LETTER * u32::from(typed == 1)
                + cost::ENDS_INSIDE * u32::from(!closes)
                + cost::STARTS_INSIDE * u32::from(!opens);
            (closes || self.word.len() >= PREFIX_FROM).then_some(LooseMatch {
                cost,
                range: start..end,
            })
        };
        let is_swapped =
            word.len() > 1 && there.len() > 1 && word[0] == there[1] && word[1] == there[0];
        let in_word = there.first().is_some_and(u8::is_ascii_alphabetic);
        let swapped = if is_swapped { edit(2, 2) } else { None };
        let (dropped, wrong) = if in_word {
            (edit(0, 1), edit(1, 1))
        } else {
            (None, None)
        };
        let extra = if self.word.len() >= EXTRA_LETTER_FROM {
            edit(1, 0)
        } else {
            None
        };
        [swapped, dropped, wrong, extra]
            .into_iter()
            .flatten()
            .min_by_key(|found| found.cost)
    }

    /// The word's letters in order and close together, or as the initials of words in a row.
    fn abbreviated_at(&self, text: &[u8], start: usize) -> Option<LooseMatch> {
        let word = self.word.as_bytes();

        let mut near = (start..text.len()).take(ABBREVIATION_SPREAD * word.len());
        let tight = word
            .iter()
            .try_fold(start, |_, letter| near.find(|&at| text[at] == *letter));
        let mut initials = (start..text.len())
            .filter(|&at| is_word_start(text, at) && text[at].is_ascii_alphanumeric());
        let last = tight.or_else(|| {
            word.iter().try_fold(start, |_, letter| {
                initials.next().filter(|&at| text[at] == *letter)
            })
        })?;
        self.scored(str::from_utf8(&text[start..=last]).ok()?, start)
    }

    fn scored(&self, stretch: &str, start: usize) -> Option<LooseMatch> {
        let shortfall =
            (self.perfect - self.skim.fuzzy_match(stretch, &self.word)?).clamp(0, self.perfect);
        let cost =
            cost::ABBREVIATION + (shortfall * i64::from(cost::ABBREVIATION) / self.perfect) as u32;
        Some(LooseMatch {
            cost,
            range: start..start + stretch.len(),
        })
    }

    /// Outside ASCII a letter is several bytes, so whole words are compared.
    fn find_in_unicode(&self, text: &str) -> Option<LooseMatch> {
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_ascii() && word.len() <= ABBREVIATION_SPREAD * self.word.len());
        let found = words.filter_map(|word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let mistyped = strsim::osa_distance(word, &self.word) <= 1;
            mistyped
                .then_some(LooseMatch {
                    cost: 0,
                    range: start..start + word.len(),
                })
                .or_else(|| self.scored(word, start))
        });
        found.min_by_key(|found| found.cost)
    }

    /// The letters to highlight in a folded text.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let Some(found) = self.find(text.as_bytes()) else {
            return Vec::new();
        };
        let letters = text
            .get(found.range.clone())
            .filter(|_| found.cost >= cost::ABBREVIATION)
            .and_then(|stretch| {
                let (_, matched) = self.skim.fuzzy_indices(stretch, &self.word)?;
                let letters = stretch
                    .char_indices()
                    .enumerate()
                    .filter(|(nth, _)| matched.contains(nth));
                Some(
                    letters
                        .map(|(_, (at, c))| {
                            found.range.start + at..found.range.start + at + c.len_utf8()
                        })
                        .collect(),
                )
            });
        letters.unwrap_or_else(|| vec![found.range])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(word: &str, text: &'a str) -> Option<&'a str> {
        Some(&text[Loose::new(word)?.find(text.as_bytes())?.range])
    }

    #[test]
    fn one_edit_is_forgiven() {
        for typed in ["uplaod", "uplod", "upxoad", "uploaad", "puload", "xpload"] {
            assert_eq!(
                found(typed, "retry an upload twice"),
                Some("upload"),
                "{typed}"
            );
        }
        assert_eq!(found("загрукза", "новая загрузка"), Some("загрузка"));
    }

    #[test]
    fn abbreviations_must_be_tight_or_initials() {
        assert_eq!(found("rtrupl", "retry uploads"), Some("retry upl"));
        assert_eq!(
            found("rua", "retry uploads after a timeout"),
            Some("retry uploads a")
        );
        assert_eq!(found("rsmt", "retry uploads after a timeout"), None);
        assert_eq!(found("v1.5", "v1.6"), None);
    }

    #[test]
    fn a_longer_word_is_forgiven_more() {
        for (too_short, long_enough, text) in [
            ("pu", "pul", "up upl"),
            ("ulpo", "ulpoa", "uploads"),
            ("sewn", "sailz", "sew sail"),
            ("uplaod", "uplaods", "preuploads"),
        ] {
            assert_eq!(found(too_short, text), None, "{too_short}");
            assert!(found(long_enough, text).is_some(), "{long_enough}");
        }
    }

    #[test]
    fn an_abbreviation_keeps_half_of_the_letters() {
        assert!(found("kbl", "kxbxxl").is_some() && found("kbl", "kxbxxxl").is_none());
        assert!(found("жбл", "жабаал").is_some() && found("жбл", "жабааал").is_none());
    }

    #[test]
    fn a_word_is_judged_past_the_letters_that_are_screened() {
        for length in [SCREENED_LETTERS, SCREENED_LETTERS + 1] {
            let [text, one_wrong, two_wrong] =
                ["sail", "saix", "saxx"].map(|end| format!("{end:k>length$}"));
            assert_eq!(found(&one_wrong, &text), Some(&*text));
            assert_eq!(found(&two_wrong, &text), None);
        }
    }

    #[test]
    fn each_fault_costs_more_than_the_lesser_ones_together() {
        let loose = Loose::new("uplaods").unwrap();
        let texts = [
            "uploads",
            "uplaids",
            "uploadset",
            "uplaidset",
            "preuploads",
            "preuplaidset",
            "upxlaxods",
        ];
        let costs = texts.map(|text| loose.find(text.as_bytes()).unwrap().cost);
        assert!(costs.is_sorted_by(|a, b| a < b), "{costs:?}");
    }
}
