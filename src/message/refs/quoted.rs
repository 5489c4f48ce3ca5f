//! Another change's title, quoted in this one. Its claims are not this change's own.

use std::ops::Range;

use super::cited::Form;
use super::claim::ClaimReader;
use super::reference::{Claim, Place};
use crate::text;

/// A quoted subject and its date are looked for this far from a hash or a target.
/// Subjects are meant to fit one line, and this is several times that.
const SUBJECT_REACH: usize = 300;

/// The claim of a target after the opening quote of `Revert "…"`, which is at `quote`.
/// `own_claim` is what the title says of the change that it quotes.
pub fn in_title(title: &str, quote: usize, span: &Range<usize>, own_claim: Claim) -> Claim {
    let (before, after) = (&title[quote + 1..span.start], &title[span.end..]);
    let own_number = (before.ends_with('(') || before.ends_with("(pull request "))
        && after.starts_with(")\"")
        && !after[2..].contains('"');
    let quoted_merge = [
        "Merge pull request ",
        "Auto merge of ",
        "Rollup merge of ",
        "Merge ",
        "Merged PR ",
        "Pull request ",
    ]
    .contains(&before);
    let whole_quotation = before.is_empty() && after.starts_with('"');
    match title
        .rfind('"')
        .filter(|&end| end > quote && end < span.start)
    {
        Some(end) if !before[..end - quote - 1].contains('"') || after.trim().len() <= 1 => {
            ClaimReader::new(&title[end..], None, Place::Title).stated(span.start - end, Form::Hash)
        }
        _ if own_number || quoted_merge || whole_quotation => own_claim,
        _ => Claim::Mentions,
    }
}

/// The length of the subject that follows a hash, as `git revert --reference` writes it
/// (`(subject, 2024-01-05)`), or in quotes.
pub fn subject_after_hash(after: &str) -> Option<usize> {
    let near = text::prefix(after, SUBJECT_REACH);
    let subject = near.trim_start_matches([' ', '\n']);
    let length = if subject.starts_with("(\"") {
        subject.find("\")")?
    } else if let Some(quoted) = subject.strip_prefix('"') {
        1 + quoted.find('"')?
    } else if subject.starts_with('(') {
        subject
            .match_indices(')')
            .map(|(at, _)| at)
            .find(|&at| ends_with_date(&subject[..at]))?
    } else {
        return None;
    };
    (!subject[..length].contains("\n\n")).then_some(near.len() - subject.len() + length)
}

fn ends_with_date(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    text.len() - before.len() == "2024-01-05".len() && before.trim_end().ends_with(',')
}

/// Whether a target stands inside `Revert "…"` in a description, as in a squash's list of commits.
pub fn is_in_listed_revert(before: &str) -> bool {
    let (_, line) = text::split_last_line(text::suffix(before, SUBJECT_REACH));
    line.rsplit_once('"')
        .is_some_and(|(opening, _)| opening.ends_with("evert ") || opening.ends_with("everts "))
}
