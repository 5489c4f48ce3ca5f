//! Reads whether a text names an earlier change as the cause of its bug, or as what it follows up.

use std::ops::Range;

use super::cited::Form;
use super::claim::sentence_before;
use super::quoted;
use super::reference::{Bearing, Claim};
use super::words::{self, DOUBTS, FAULTS, FILLERS, FIX, HEDGES, NEGATIONS, Word, has, tail};
use crate::text;

/// A negation or a hedge reaches over this many words, as in "may well have been caused by".
const DOUBT_REACH: usize = 4;
/// Enough for "introduced a subtle memory leak" after a target.
const PREDICATE_BYTES: usize = 48;
/// Separators such as ", and commit " take at most this many bytes between a list's targets.
const LIST_GAP: usize = 24;

/// The word that stands for any version's number.
const VERSION: &str = "version";

/// The target that was read last. It ends after the subject that is quoted with it.
#[derive(Clone, Copy)]
struct Previous {
    end: usize,
    form: Form,
    bearing: Bearing,
}

/// Reads the targets of one text in order, because a list carries its bearing along.
pub struct BearingReader<'a> {
    text: &'a str,
    title: &'a str,
    previous: Option<Previous>,
}

impl<'a> BearingReader<'a> {
    pub fn new(text: &'a str, title: &'a str) -> Self {
        Self {
            text,
            title,
            previous: None,
        }
    }

    pub fn bearing(&mut self, span: &Range<usize>, form: Form, claim: Claim) -> Bearing {
        let is_in_quoted_subject = self.previous.is_some_and(|last| span.start < last.end);
        if is_in_quoted_subject || matches!(form, Form::Key | Form::Issue) {
            return Bearing::None;
        }
        let end = span.end + quoted::subject_after_hash(&self.text[span.end..]).unwrap_or(0);
        let bearing = match self.carried(span.start, form) {
            Some(bearing) => bearing,
            None if is_blamed_after(&self.text[end..]) => Bearing::Cause,
            None => self.stated(span, form, claim),
        };
        self.previous = Some(Previous { end, form, bearing });
        bearing
    }

    /// The bearing of the target before, when only a list's separators stand between them.
    fn carried(&self, start: usize, form: Form) -> Option<Bearing> {
        let last = self.previous.filter(|it| it.bearing != Bearing::None)?;
        let gap = self.text.get(last.end..start)?;
        let only_joins = gap.len() <= LIST_GAP
            && !gap.contains(['.', ':'])
            && !gap.contains("\n\n")
            && words::each(gap).all(|word| matches!(&*word, "and" | "commit" | "pr"));
        let is_list = gap.contains([',', '&', '+']) || gap.contains("and") || gap.contains("\n- ");
        // In "1f0c9ab #12" the number repeats the hash, which tells better which commit is meant.
        let repeats = last.form == Form::Commit && form != Form::Commit && !is_list;
        (only_joins && (is_list || !gap.contains('\n'))).then_some(if repeats {
            Bearing::None
        } else {
            last.bearing
        })
    }

    fn stated(&self, span: &Range<usize>, form: Form, claim: Claim) -> Bearing {
        let lead = lead_in(self.text, span.start);
        if !may_bear(lead) {
            return Bearing::None;
        }
        let words = split_compounds(lead);
        let is_filler = |word: &&Word<'_>| {
            (FILLERS.contains(&&***word) && !matches!(&***word, "of" | "for" | "bug" | "issue"))
                || matches!(&***word, "parent" | "previous" | "recent" | "earlier")
        };
        let fillers = words.iter().rev().take_while(is_filler).count();
        let words = &words[..words.len() - fillers];
        // "Fixes #12" closes an issue. Only the trailer, a hash or a PR's address blames a change.
        let names_change = form != Form::Hash || lead.trim_end().ends_with(':');
        let names_change = names_change && !is_comments_address(&self.text[span.start..]);
        if claim == Claim::Fixes && names_change && has(tail(words, 2), &["fix", "fixes"]) {
            return Bearing::Cause;
        }
        match self.phrase(words) {
            Some((bearing, before)) if !is_doubted(before) => bearing,
            _ => Bearing::None,
        }
    }

    /// What the last words say, and the words before them.
    fn phrase<'w>(&self, words: &'w [Word<'w>]) -> Option<(Bearing, &'w [Word<'w>])> {
        let (last, rest) = words.split_last()?;
        if matches!(&**last, "followup" | "amends") {
            // "Left for a follow-up #12" names later work.
            return is_bare_subject(rest).then_some((Bearing::FollowUp, rest));
        }
        let rest = without_aside(rest);
        let (head, before) = rest.split_last()?;
        let bearing = match (&**head, &**last) {
            ("followup", "to" | "of" | "on" | "for" | "from" | "after")
            | ("fixup", "to" | "of" | "for") => Bearing::FollowUp,
            (
                "regression" | "regressions" | "regressed" | "breakage" | "fallout",
                "from" | "in" | "since" | "by" | "of" | "with" | "after",
            )
            | ("broken" | "broke", "by" | "in" | "since" | "with" | "after")
            | ("bug" | "bugs", "from" | "since")
            | ("bisected", "to")
            | ("caused", "by" | "in") => Bearing::Cause,
            ("due", "to") if has(tail(before, 1), FAULTS) => Bearing::Cause,
            ("introduced", "in" | "by" | "with" | "via" | "at" | "of")
                if self.tells_of_fault(before) =>
            {
                Bearing::Cause
            }
            _ => return None,
        };
        Some((bearing, before))
    }

    /// For the words before "introduced in". "Use the helper introduced in #12" blames nothing.
    fn tells_of_fault(&self, subject: &[Word<'_>]) -> bool {
        let names_fault = |words: &[Word<'_>]| has(words, FAULTS) || has(words, FIX);
        let is_passive = has(tail(subject, 2), &["was", "were", "been", "got"]);
        is_bare_subject(subject)
            || names_fault(subject)
            || (is_passive && names_fault(&words::split(self.title)))
    }
}

/// Whether a text starts with an address that points into a page. To fix what a reviewer wrote there
/// is not to fix a bug of that PR's.
fn is_comments_address(text: &str) -> bool {
    let address = text.split(char::is_whitespace).next().unwrap_or("");
    address.starts_with("http") && address.contains('#')
}

/// Drops what stands between a phrase's head and its preposition and tells only when or how, as in
/// "broken a week ago in", "regression brought in 2.1 by" and "follow-up patch to".
fn without_aside<'w>(words: &'w [Word<'w>]) -> &'w [Word<'w>] {
    #[rustfmt::skip]
    const ASIDES: &[&str] = &[
        "added", "brought", "came", "crept", "was", "it", "me", "by", "in", "as", "part", "mistake", "accident",
        "accidentally", "a", "the", "other", "few", "several", "day", "days", "week", "weeks", "months", "years", "ago",
        "yesterday", "recently", "back", VERSION,
    ];
    const KINDS_OF_WORK: &[&str] = &[
        "fix", "fixes", "commit", "pr", "patch", "work", "cleanup", "change",
    ];
    let without = |list: &[&str]| {
        let kept = words.iter().rposition(|word| !list.contains(&&**word));
        &words[..kept.map_or(0, |last| last + 1)]
    };
    match without(KINDS_OF_WORK) {
        rest if has(tail(rest, 1), &["followup"]) => rest,
        _ => without(ASIDES),
    }
}

/// The sentence before a target, or the line above one that opens its line or a list's item.
fn lead_in(text: &str, start: usize) -> &str {
    match sentence_before(text, start) {
        sentence if words::each(sentence).next().is_some() => sentence,
        marker => {
            let above = text[..start - marker.len()].strip_suffix('\n');
            let above = above.map_or("", |it| it.trim_end_matches(' '));
            sentence_before(above, above.len())
        }
    }
}

/// Every reference of every commit comes through here, and few have any of these before them.
fn may_bear(lead: &str) -> bool {
    const STEMS: [&[u8]; 11] = [
        b"fix", b"fol", b"reg", b"bro", b"bre", b"cau", b"int", b"bug", b"fal", b"ame", b"bis",
    ];
    let mut words = lead.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
    words.any(|word| {
        let start = word.get(..3).unwrap_or_default();
        STEMS.iter().any(|stem| start.eq_ignore_ascii_case(stem))
    })
}

/// Lower-case words, with `Caused-by` made two, and a version or any spelling of "follow-up" made one.
fn split_compounds(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    let parts = text.split(|c: char| c == '-' || c.is_whitespace());
    let parts = parts.map(|part| if is_version(part) { VERSION } else { part });
    for word in parts.flat_map(words::each) {
        match (words.last_mut(), &*word) {
            (Some(first), "up" | "ups") if first.starts_with("follow") => {
                *first = "followup".into()
            }
            _ => words.push(word),
        }
    }
    words
}

fn is_version(word: &str) -> bool {
    let numbers = word.trim_start_matches('v').trim_end_matches(',');
    numbers.contains('.') && numbers.split('.').all(|it| it.parse::<u32>().is_ok())
}

/// Whether the words speak of nothing but this change or its bug, as "This is a" and "It was" do.
fn is_bare_subject(words: &[Word<'_>]) -> bool {
    #[rustfmt::skip]
    const PLAIN: &[&str] = &[
        "this", "it", "is", "was", "a", "pr", "commit", "also", "first", "originally", "accidentally", "inadvertently",
    ];
    words.iter().all(|word| PLAIN.contains(&&**word))
}

/// A guess is no stated cause, since a release line is called unaffected on its word.
fn is_doubted(before: &[Word<'_>]) -> bool {
    let near = tail(before, DOUBT_REACH);
    has(near, DOUBTS)
        || has(near, HEDGES)
        || has(tail(near, 2), NEGATIONS)
        || has(tail(near, 1), &["no"])
}

/// "#12 broke the reel" and "#12 introduced a leak", for the text after the target.
fn is_blamed_after(after: &str) -> bool {
    let after = text::prefix(after, PREDICATE_BYTES).trim_start_matches([')', '"']);
    let Some(predicate) = after.strip_prefix([' ', '\n']) else {
        return false;
    };
    let opens_with = |verbs: &[&str]| verbs.iter().any(|verb| predicate.starts_with(verb));
    let object = || words::split(predicate.split(['.', ',']).next().unwrap_or(""));
    opens_with(&["broke ", "regressed "])
        || (opens_with(&["introduced a", "caused a"]) && has(&object(), FAULTS))
}
