//! Which of the closing words a message uses. A project may close its own PRs with one of them.

use bytemuck::{Pod, Zeroable};

use super::reference::{Reference, Texts};
use super::words;
use crate::text;

/// Each stands for its other forms too, as `clos` does for "closes" and "closing".
const STEMS: [&str; 3] = ["fix", "clos", "solv"];
/// A list of targets may stand between a verb and the last of them.
const VERB_BYTES: usize = 80;

/// A bit for each of the `STEMS`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ClosingWords(u8);

impl ClosingWords {
    pub const FIX: Self = Self(1);
    pub const EACH: [Self; STEMS.len()] = [Self::FIX, Self(2), Self(4)];

    pub(in crate::message) fn of(
        texts: &Texts<'_>,
        refs: &[Reference],
        own_number: Option<u32>,
    ) -> Self {
        let word_before = |reference: &Reference| {
            let before = &texts.of(&reference.passage)[..reference.span.start];
            let mut words = words::each(text::suffix(before, VERB_BYTES)).rev();
            let verb = words.find(|word| is_closing_word(word))?;
            let stem = STEMS.iter().position(|stem| verb.contains(stem))?;
            Some(Self::EACH[stem])
        };
        let fixing = refs
            .iter()
            .filter(|it| it.claim.is_fix() && Some(it.number) != own_number);
        fixing.filter_map(word_before).fold(Self(0), Self::with)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, word: Self) -> bool {
        self.0 & word.0 != 0
    }
}

/// For a word in lower case.
pub fn is_closing_word(word: &str) -> bool {
    words::FIX.contains(&word)
}
