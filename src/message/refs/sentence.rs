//! Reads the claim in the words that lead up to a target.

use std::ops::RangeInclusive;

use super::reference::Claim;
use super::words::{self, *};
use crate::model::Platform;

/// A verb further from the target than this many words belongs to another clause.
const VERB_REACH: usize = 10;
/// A negation reaches over this many words to its verb, as in "does not really fully fix".
const NEGATION_REACH: usize = 3;
/// A hedge reaches one word further, as in "I think this one really fixes".
const HEDGE_REACH: usize = 4;
/// The words of "the retry from" in "Reverts the retry from #1". A longer phrase is a story.
const OBJECT_WORDS: RangeInclusive<usize> = 2..=5;

#[derive(Clone, Copy)]
pub struct Grammar {
    pub platform: Option<Platform>,
    /// Whether "Fix the hang (#1)" is a claim. It is none in a title or a list of changes, where
    /// that number is a PR, nor when the target is spelled as a PR.
    pub reads_asides: bool,
}

impl Grammar {
    pub fn verb(self, word: &str) -> Option<Claim> {
        match word {
            "partial-bug" => Some(Claim::MayFix),
            _ if FIX.contains(&word) => Some(Claim::Fixes),
            _ if REVERT.contains(&word) => Some(Claim::Reverts),
            _ if BACKPORT.contains(&word) => Some(Claim::Backports),
            _ if RELAND.contains(&word) => Some(Claim::Relands),
            _ => (self.platform == Some(Platform::GitLab) && IMPLEMENT.contains(&word))
                .then_some(Claim::Fixes),
        }
    }

    pub fn claim(self, sentence: &str) -> Claim {
        let words = words::split(own_clause(sentence));
        let stands_between = |word: &&Word<'_>| {
            [FILLERS, PARTS, DEGREES, DOUBTS]
                .iter()
                .any(|list| list.contains(&&***word))
        };
        let (lead, between) =
            words.split_at(words.len() - words.iter().rev().take_while(stands_between).count());
        let Some((last, before)) = lead.split_last() else {
            return Claim::Mentions;
        };
        let previous = before.last().map_or("", |word| word);
        let verb = match &**last {
            "from" if COPIED.contains(&previous) || BACKPORT.contains(&previous) => {
                Some(Claim::Backports)
            }
            "reverted" | "backed-out" if is_own_subject(before) => Some(Claim::Reverts),
            "backed-out" if has(between, &["changeset", "changesets"]) => Some(Claim::Reverts),
            // A copy that a person made is more often a PR that was opened anew.
            "copy" if previous == "automatic" => Some(Claim::Backports),
            word if COPIED.contains(&word) && is_own_subject(before) => Some(Claim::Backports),
            word => self.verb(word),
        };
        match verb {
            Some(verb) => next_to_verb(verb, before, between),
            None if IMPLEMENT.contains(&&**last)
                && next_to_verb(Claim::Fixes, before, between) == Claim::Fixes =>
            {
                Claim::Implements
            }
            None => self.after_object(&words, sentence.trim_end().ends_with(['(', ':'])),
        }
    }

    /// "Fixes the crash in #1", "Reverts the retry from #1": a verb, its object, then the target.
    fn after_object(self, words: &[Word<'_>], in_aside: bool) -> Claim {
        let mut verbs = words
            .iter()
            .enumerate()
            .rev()
            .take(VERB_REACH)
            .filter_map(|(at, word)| Some((at, self.verb(word)?)));
        // In "backport the fix from #1", the nearest verb is a noun.
        let is_noun = |at: usize| {
            has(
                tail(&words[..at], 1),
                &["a", "the", "is", "was", "be", "been", "my"],
            )
        };
        let Some((at, verb)) = verbs.find(|&(at, _)| !is_noun(at)) else {
            return Claim::Mentions;
        };
        let (before, phrase) = (tail(&words[..at], NEGATION_REACH), &words[at + 1..]);
        let nouns = phrase
            .iter()
            .rev()
            .take_while(|word| *word != "of" && FILLERS.contains(&&***word))
            .count();
        let (object, nouns) = phrase.split_at(phrase.len() - nouns);
        let Some(link) = object
            .last()
            .map(|word| &**word)
            .filter(|_| !has(before, NEGATIONS))
        else {
            return Claim::Mentions;
        };
        if verb == Claim::Fixes {
            let unsure = has(before, HEDGES) || has(before, DOUBTS) || has(before, DEGREES);
            let is_one_phrase = !has(
                object,
                &["in", "on", "of", "for", "from", "to", "with", "and"],
            );
            return match link {
                _ if has(object, CAUSES) || has(before, PRECONDITIONS) => Claim::Mentions,
                "in" | "at" if object.len() > 1 || has(nouns, REPORTS) => Claim::MayFix,
                "of" | "from" if has(tail(object, 2), PARTS) => Claim::MayFix,
                "of" | "from" | "for" => Claim::Mentions,
                _ if in_aside
                    && self.reads_asides
                    && is_own_subject(&words[..at])
                    && !has(object, &["is", "was"]) =>
                {
                    Claim::MayFix
                }
                _ if in_aside => Claim::Mentions,
                // "Fix the upload issue #1" names the target as its object.
                _ if is_one_phrase && has(tail(nouns, 1), REPORTS) => {
                    if unsure {
                        Claim::MayFix
                    } else {
                        Claim::Fixes
                    }
                }
                _ => Claim::Mentions,
            };
        }
        let planned = [PLANS, HEDGES, DOUBTS].iter().any(|list| has(before, list))
            || has(tail(before, 2), ALTERNATIVES);
        let gives_reason = has(
            object,
            &[
                "because", "due", "since", "as", "to", "see", "for", "and", "favor", "favour",
            ],
        );
        match verb {
            _ if planned || gives_reason || !OBJECT_WORDS.contains(&object.len()) => {
                Claim::Mentions
            }
            _ if !matches!(link, "in" | "from" | "of") => Claim::Mentions,
            Claim::Reverts => Claim::PartlyReverts,
            Claim::Backports => Claim::Backports,
            _ => Claim::Mentions,
        }
    }
}

/// Whether a verb after these words tells what this change does, rather than what happened before.
fn is_own_subject(before: &[Word<'_>]) -> bool {
    before.iter().all(|word| {
        matches!(&**word, "this" | "pr" | "it" | "also" | "should" | "will")
            || DEGREES.contains(&&**word)
    })
}

/// For a verb with only fillers `between` it and the target.
fn next_to_verb(verb: Claim, before: &[Word<'_>], between: &[Word<'_>]) -> Claim {
    let near = tail(before, HEDGE_REACH);
    let is = |word: Option<&Word<'_>>, expected: &str| word.is_some_and(|word| word == expected);
    if has(tail(near, NEGATION_REACH), NEGATIONS) && !is(near.last(), "only") {
        return Claim::Mentions;
    }
    let part_of_it = near
        .windows(2)
        .any(|pair| pair[0] == "part" && pair[1] == "of");
    let in_part =
        part_of_it || has(between, PARTS) || has(between, DEGREES) || has(tail(near, 2), DEGREES);
    let unsure = has(near, HEDGES) || has(near, DOUBTS) || has(between, DOUBTS);
    // "The revert #1" names a PR, where "the revert of #1" names what it undid.
    let names_itself = is(near.last(), "the") && !has(between, &["of", "for"]);
    let undoes_revert = before
        .iter()
        .rfind(|word| !FILLERS.contains(&&***word))
        .is_some_and(|word| REVERT.contains(&&**word));
    match verb {
        Claim::Fixes
            if has(tail(near, 2), PRECONDITIONS)
                && has(tail(near, 1), &["to", "for", "before", "after", "until"]) =>
        {
            Claim::Mentions
        }
        Claim::Fixes if in_part || unsure => Claim::MayFix,
        Claim::Fixes | Claim::MayFix => verb,
        _ if unsure || has(near, PLANS) || has(tail(near, 2), ALTERNATIVES) => Claim::Mentions,
        Claim::Reverts if undoes_revert && names_itself => Claim::Reverts,
        Claim::Reverts if undoes_revert => Claim::Relands,
        _ if names_itself => Claim::Mentions,
        Claim::Reverts if in_part => Claim::PartlyReverts,
        _ => verb,
    }
}

/// In "Don't retry, fixes #1" the negation belongs to another clause.
fn own_clause(sentence: &str) -> &str {
    let opens_clause = |&(at, mark): &(usize, &str)| {
        let (before, after) = (&sentence[..at], &sentence[at + mark.len()..]);
        let qualifies = |word: Word<'_>| {
            [DOUBTS, DEGREES, NEGATIONS]
                .iter()
                .any(|list| list.contains(&&*word))
        };
        (mark != "-" || after.starts_with(' '))
            && words::each(after)
                .next()
                .is_some_and(|word| FIX.contains(&&*word) && (mark != "\n" || word.ends_with('s')))
            && !words::each(before).next_back().is_some_and(qualifies)
    };
    sentence
        .rmatch_indices([',', '(', ':', '-', '–', '—', '\n'])
        .find(opens_clause)
        .map_or(sentence, |(at, _)| &sentence[at..])
}
