//! Reads whether a message fixes an advisory that it names without a closing word.

use super::advisory::advisory_in;
use super::cited::Form;
use super::reference::{Claim, Place, Reference, Texts};
use super::words;
use crate::message::title::Wording;
use crate::text;

/// Enough for the words before a name that say what is done about it.
const LEAD_BYTES: usize = 60;
#[rustfmt::skip]
const REMEDIES: &[&str] = &[
    "address", "addresses", "addressing", "mitigate", "mitigates", "mitigation", "remediate", "remediates", "patch",
    "patches", "prevent", "prevents", "cve", "cves", "cve-id", "advisory", "security",
];

/// An advisory is not closed as an issue is, so its fix is announced in other words, or by a name
/// that stands alone in a title or on a line.
pub fn settle(texts: &Texts<'_>, refs: &mut [Reference]) {
    let is_open = |it: &&mut Reference| {
        it.form == Form::Key && it.claim == Claim::Mentions && advisory_in(&it.name).is_some()
    };
    for reference in refs.iter_mut().filter(is_open) {
        let text = texts.of(&reference.passage);
        let before = text::suffix(&text[..reference.span.start], LEAD_BYTES);
        let lead = words::split(text::split_last_line(before).1);
        let verb = lead
            .iter()
            .rposition(|word| !matches!(&**word, "for" | "of" | "the"));
        let rest_of_line =
            text::split_line(text::prefix(&text[reference.span.end..], LEAD_BYTES)).0;
        let is_remedied = verb.is_some_and(|at| {
            let near = words::tail(&lead[..at], 2);
            REMEDIES.contains(&&*lead[at]) && !words::has(near, words::NEGATIONS)
        });
        let stands_alone = lead.is_empty() && words::each(rest_of_line).next().is_none();
        let is_address = text[reference.span.clone()].contains('/');
        reference.claim = match reference.place {
            _ if is_remedied => Claim::Fixes,
            Place::Title if Wording::of(text) != Wording::Upkeep => Claim::MayFix,
            _ if stands_alone && !is_address => Claim::MayFix,
            _ => Claim::Mentions,
        };
    }
}
