//! Decides what a text says about a target, from the list, heading or sentence that it stands in.

use std::ops::Range;

use super::cited::{Cited, Form};
use super::reference::{Claim, Place};
use super::sentence::Grammar;
use super::words::{self, BACKPORT, COPIED, DEGREES, DOUBTS, FIX, REPORTS, has};
use super::{origin, rollback};
use crate::message::markup::{after_bullet, after_label, split_heading};
use crate::model::Platform;
use crate::text;

/// How far back a verb can stand from its target, in bytes.
const REACH: usize = 160;
/// A line at least this long was probably broken by wrapping, so its sentence goes on.
const WRAPPED_LINE: usize = 55;
/// How much of a line is read before a target. The bound keeps one huge line from costing quadratic time.
const LINE_REACH: usize = 2 * REACH;
/// A qualifier such as "(partly)" follows its target within this many bytes.
const QUALIFIER_REACH: usize = 40;
/// Separators such as ", and also issue " take at most this many bytes between a list's targets.
const LIST_GAP: usize = 40;
/// A line of this many words, such as "This fixes", is no sentence, so it introduces the next line.
const LEAD_IN_WORDS: usize = 2;
/// A heading such as "Backports to beta" has at most this many words when it lacks a colon.
const BARE_HEADING_WORDS: usize = 3;
/// A longer sentence that holds the word "backport" is probably about something else.
const PICK_HEADING_WORDS: usize = 8;

/// The target that was read last.
#[derive(Clone, Copy)]
struct Previous {
    end: usize,
    form: Form,
    claim: Claim,
    /// The claim of the target that opens its list item, if one does. `- Fixes #1` speaks only for its own item.
    of_item: Option<Claim>,
}

/// Reads the targets of one text in order, because a list carries its claim along.
pub struct ClaimReader<'a> {
    text: &'a str,
    grammar: Grammar,
    previous: Option<Previous>,
}

impl<'a> ClaimReader<'a> {
    pub fn new(text: &'a str, platform: Option<Platform>, place: Place) -> Self {
        Self {
            text,
            grammar: Grammar {
                platform,
                reads_asides: place != Place::Title,
            },
            previous: None,
        }
    }

    pub fn claim(&mut self, span: &Range<usize>, cited: Cited<'_>) -> Claim {
        let (line, form) = (line_before(self.text, span.start), cited.form);
        let is_original = || origin::names_original(line, cited, &self.text[span.end..]);
        let claim = self
            .carried(span.start)
            .or_else(|| is_original().then_some(Claim::Backports))
            .unwrap_or_else(|| self.stated(span.start, form));
        let claim = match claim {
            Claim::Reverts | Claim::PartlyReverts | Claim::Relands
                if self.is_contingent(span.start) =>
            {
                Claim::Mentions
            }
            claim => claim,
        };
        let of_item = match self.previous {
            _ if after_bullet(line.trim_start()).is_some() && is_only_marker(line) => Some(claim),
            Some(last)
                if self
                    .text
                    .get(last.end..span.start)
                    .is_some_and(stays_in_item) =>
            {
                last.of_item
            }
            _ => None,
        };
        self.previous = Some(Previous {
            end: span.end,
            form,
            claim,
            of_item,
        });
        match claim {
            Claim::Fixes if self.is_qualified(span.end) => Claim::MayFix,
            Claim::Implements if self.is_qualified(span.end) => Claim::Mentions,
            Claim::Reverts if self.is_qualified(span.end) => Claim::PartlyReverts,
            claim => claim,
        }
    }

    /// Whether a revert is only what to do if this change goes wrong.
    fn is_contingent(&self, start: usize) -> bool {
        let line = line_before(self.text, start);
        let above = text::suffix(&self.text[..start - line.len()], LINE_REACH).trim_end();
        let header = line_before(above, above.len());
        let is_heading = header.ends_with(':') || split_heading(header).is_some();
        rollback::is_planned_in(sentence_before(self.text, start))
            || rollback::is_labelled_plan(line)
            || (is_heading && rollback::names_plan(header))
    }

    /// "Fixes #1 (partly)", but not "Fixes #1, partly fixes #2".
    fn is_qualified(&self, end: usize) -> bool {
        let after = text::prefix(&self.text[end..], QUALIFIER_REACH)
            .split(['\n', '.'])
            .next()
            .unwrap_or("");
        let words = words::split(after);
        let length = match words.iter().map(|word| &**word).take(2).collect::<Vec<_>>()[..] {
            ["in", "part"] | ["i", "hope" | "think"] => 2,
            [word, ..] if DEGREES.contains(&word) || DOUBTS.contains(&word) => 1,
            _ => return false,
        };
        words.len() == length || (after.trim_start().starts_with('(') && !after.contains('#'))
    }

    /// The claim of the target before, when only a list's separators stand between them.
    fn carried(&self, start: usize) -> Option<Claim> {
        let Previous {
            end, form, claim, ..
        } = self.previous?;
        let gap = self
            .text
            .get(end..start)
            .filter(|gap| gap.len() <= LIST_GAP && !gap.contains("\n\n"))?;
        // "Reverts commit 1f0c9ab (#12)" names one change twice, and "… from #12" a part of it.
        if form == Form::Commit
            && matches!(claim, Claim::Reverts | Claim::Backports)
            && matches!(gap.trim(), "(" | "from")
        {
            return Some(if claim == Claim::Reverts && gap.contains("from") {
                Claim::PartlyReverts
            } else {
                claim
            });
        }
        // The hedge in "should fix #1 and fix #2" covers both verbs.
        let repeats_verb =
            |word: &str| claim == Claim::MayFix && matches!(word, "fix" | "close" | "resolve");
        let joined = words::each(gap).all(|word| {
            matches!(
                &*word,
                "and" | "issue" | "also" | "pr" | "commit" | "changeset"
            ) || repeats_verb(&word)
        });
        let new_line = gap.contains('\n') && !gap.contains([',', '&']) && !gap.contains("and");
        let wrapped = || line_before(self.text, end).len() >= WRAPPED_LINE && gap.trim().is_empty();
        (joined && !gap.contains(['.', '(', ':']) && (!new_line || wrapped())).then_some(claim)
    }

    pub fn stated(&self, start: usize, form: Form) -> Claim {
        let line = line_before(self.text, start);
        if is_only_marker(line) {
            return self.of_list(start - line.len());
        }
        let struck_out = line.contains('~') && line.matches("~~").count() % 2 == 1;
        // A rollup's list quotes its members' titles.
        let quotes_title = self
            .previous
            .is_some_and(|last| last.claim == Claim::Includes && last.end > start - line.len());
        if struck_out || quotes_title {
            return Claim::Mentions;
        }
        if let Some(claim) =
            split_heading(line).and_then(|(heading, answer)| of_answer(heading, answer))
        {
            return claim;
        }
        // In "Fixes. #1" the full stop is a slip for a colon.
        if line
            .strip_suffix(". ")
            .is_some_and(|word| FIX.iter().any(|verb| word.eq_ignore_ascii_case(verb)))
        {
            return Claim::Fixes;
        }
        self.of_sentence(
            start,
            Grammar {
                reads_asides: self.grammar.reads_asides
                    && after_bullet(line.trim_start()).is_none()
                    && form != Form::Pull,
                ..self.grammar
            },
        )
    }

    /// A verb applies only to the first number after it. Keys and hashes do not use it up, because
    /// many words that look like them, such as `UTF-8`, are no references.
    fn of_sentence(&self, end: usize, grammar: Grammar) -> Claim {
        let sentence = sentence_before(self.text, end);
        let numbered = self
            .previous
            .filter(|last| !matches!(last.form, Form::Key | Form::Commit));
        match numbered
            .and_then(|last| self.text.get(last.end..end))
            .filter(|gap| gap.len() <= sentence.len())
        {
            // "#1, which fixes #2" tells what another PR does.
            Some(gap) if words::each(gap).next().is_some_and(|word| word == "which") => {
                Claim::Mentions
            }
            // So does "#1 reverted #2".
            Some(gap)
                if words::each(gap)
                    .next()
                    .is_some_and(|word| word == "reverted" || COPIED.contains(&&*word)) =>
            {
                Claim::Mentions
            }
            gap => grammar.claim(gap.unwrap_or(sentence)),
        }
    }

    /// For a target that opens its line: the claim of the line that introduces the list.
    fn of_list(&self, line_start: usize) -> Claim {
        let above = self.text[..line_start].trim_end();
        let header = line_before(self.text, above.len());
        let blank_between = self.text[above.len()..line_start].matches('\n').count() > 1;
        let is_item = after_bullet(self.text[line_start..].trim_start()).is_some();
        if let Some(Previous {
            end,
            claim,
            of_item,
            ..
        }) = self.previous
        {
            let gap = above.get(end..).unwrap_or("");
            if let Some(claim) =
                of_item.filter(|_| is_item && stays_in_item(gap) && !header.ends_with(':'))
            {
                return claim;
            }
            let bare = header.starts_with('#')
                || header.starts_with("http")
                || !header.trim_start().contains(' ');
            if bare && !blank_between && matches!(gap, "" | ">") {
                return claim;
            }
        }
        let heading = split_heading(header);
        if let Some(claim) = heading.and_then(|(heading, answer)| of_answer(heading, answer)) {
            return claim;
        }
        let of_header = || {
            self.of_sentence(
                above.len(),
                Grammar {
                    reads_asides: false,
                    ..self.grammar
                },
            )
        };
        match heading {
            Some((heading, "")) if heading.contains(' ') => Claim::Mentions,
            _ if header == "Successful merges:" => Claim::Includes,
            _ if header.ends_with(':') || header.starts_with("##") => match of_header() {
                Claim::Mentions if announces_picks(sentence_before(self.text, above.len())) => {
                    Claim::Backports
                }
                claim => claim,
            },
            // "Beta backports" needs no colon above its list.
            _ if is_item
                && words::each(header).count() <= BARE_HEADING_WORDS
                && announces_picks(header) =>
            {
                Claim::Backports
            }
            _ if blank_between => Claim::Mentions,
            _ if header.len() >= WRAPPED_LINE || words::each(header).count() <= LEAD_IN_WORDS => {
                of_header()
            }
            _ => Claim::Mentions,
        }
    }
}

/// Whether text from inside a list item ends neither that item nor the list.
fn stays_in_item(gap: &str) -> bool {
    gap.split('\n')
        .skip(1)
        .all(|line| !line.is_empty() && after_bullet(line.trim_start()).is_none())
}

/// Whether a target after this much of a line opens that line.
fn is_only_marker(line: &str) -> bool {
    words::each(after_bullet(line.trim_start()).unwrap_or(line))
        .all(|word| matches!(&*word, "issue" | "issues"))
}

/// The claim of a target that answers "Which issue this PR fixes", with at most a hedge before it.
fn of_answer(heading: &str, answer: &str) -> Option<Claim> {
    text::strip_prefix_ci(heading, "which issue")?;
    let mut words = words::each(answer)
        .filter(|word| !REPORTS.contains(&&**word) && !FIX.contains(&&**word))
        .peekable();
    if words.peek().is_none() {
        return Some(Claim::Fixes);
    }
    words
        .all(|word| DEGREES.contains(&&*word) || DOUBTS.contains(&&*word))
        .then_some(Claim::MayFix)
}

/// "Backports to 1.4:" and "These are cherry-picked:", but not "From the backport review:".
fn announces_picks(header: &str) -> bool {
    let words = words::split(header);
    let verb = words.iter().position(|word| BACKPORT.contains(&&**word));
    let copied = has(words::tail(&words, 1), COPIED) && has(words::tail(&words, 3), &["are", "is"]);
    copied
        || words.len() <= PICK_HEADING_WORDS
            && verb.is_some_and(|at| !has(words::tail(&words[..at], 1), &["the"]))
}

fn line_before(text: &str, at: usize) -> &str {
    text::split_last_line(text::suffix(&text[..at], LINE_REACH)).1
}

pub fn sentence_before(text: &str, at: usize) -> &str {
    let near = text::suffix(&text[..at], REACH);
    let ends_sentence = |(mark, byte): (usize, u8)| match byte {
        b'\n' => {
            !near[mark + 1..].starts_with(char::is_lowercase)
                || line_before(text, at - near.len() + mark).len() < WRAPPED_LINE
        }
        b'.' | b'!' | b'?' | b';' => near[mark + 1..]
            .chars()
            .next()
            .is_none_or(char::is_whitespace),
        _ => false,
    };
    let start = near
        .bytes()
        .enumerate()
        .rposition(ends_sentence)
        .map_or(0, |mark| mark + 1);
    let sentence = &near[start..];
    after_label(sentence)
        .filter(|answer| answer.contains(char::is_alphabetic))
        .unwrap_or(sentence)
}
