//! What the shape of a title, as a revert or a backport, says about the message's references.

use std::ops::Range;

use super::cited::Form;
use super::quoted;
use super::reference::{Bearing, Claim, Place, Reference, Texts};
use super::words::{self, FIX};
use crate::message::title::{self, Layers, Wrapping};
use crate::message::trailers;
use crate::model::RefKind;
use crate::text::{self, strip_prefix_ci};

/// How far back the start of a quoted line is looked for, so that one huge line costs linear time.
const QUOTED_LINE_BYTES: usize = 1_000;

/// Corrects claims that were read from the neighbouring words alone.
pub fn settle(texts: &Texts<'_>, refs: &mut [Reference]) {
    if refs.is_empty() {
        return;
    }
    let unmarked = title::unmarked(texts.title);
    let wrapping = Wrapping::of(&texts.title[unmarked.clone()]);
    disown_quoted_message(texts, refs);
    if let Some(wrapping) = wrapping {
        settle_revert(texts, wrapping, unmarked.end, refs);
    }
    let is_marked = unmarked.len() < texts.title.len();
    let is_copy = || is_marked || has_pick_remark(texts);
    for reference in refs
        .iter_mut()
        .filter(|reference| is_number_in_title(reference))
    {
        // A copy's title ends in the numbers of its originals, once its own is taken off.
        // In a revert's, the earlier ones name what it takes out.
        let title = &texts.title[..unmarked.end];
        let is_closing = match wrapping {
            Some(_) => closes(title, &reference.span),
            None => is_among_closing_numbers(title, &reference.span),
        };
        let is_original = is_closing && is_copy();
        if is_original || !unmarked.contains(&reference.span.start) {
            reference.claim = Claim::Backports;
        }
    }
}

fn has_pick_remark(texts: &Texts<'_>) -> bool {
    texts
        .trailers
        .iter()
        .any(|line| trailers::is_pick_remark(line))
}

fn is_number_in_title(reference: &Reference) -> bool {
    reference.place == Place::Title
        && matches!(reference.form, Form::Hash | Form::Pull | Form::Bang)
}

/// Whether the target is all of a closing `(#12)`.
fn closes(title: &str, span: &Range<usize>) -> bool {
    title.get(span.end..) == Some(")") && title[..span.start].ends_with('(')
}

/// Whether the target is one of a closing `(#12) (#13)` or `(#12, #13)`.
fn is_among_closing_numbers(title: &str, span: &Range<usize>) -> bool {
    let is_listing = |c: char| c.is_ascii_digit() || "#!GH-(), &".contains(c);
    let run = &title[title.trim_end_matches(is_listing).len()..];
    let opening = run.find('(').map(|at| title.len() - run.len() + at);
    title.ends_with(')') && opening.is_some_and(|at| at < span.start)
}

/// Gerrit's revert repeats the whole message of what it takes out, behind `>`. A re-land does so
/// too, and there the fix holds again, but not the revert that it quotes.
fn disown_quoted_message(texts: &Texts<'_>, refs: &mut [Reference]) {
    if !texts.body.starts_with('>') && !texts.body.contains("\n>") {
        return;
    }
    let is_quoted = |reference: &Reference| {
        let before = &texts.of(&reference.passage)[..reference.span.start];
        let (_, line) = text::split_last_line(text::suffix(before, QUOTED_LINE_BYTES));
        reference.place == Place::Body && line.starts_with('>')
    };
    let reverts = |reference: &Reference| reference.claim.kind() == RefKind::Reverts;
    let takes_out = match Layers::of(texts.title).depth {
        0 => refs.iter().any(|it| reverts(it) && !is_quoted(it)),
        depth => depth % 2 == 1,
    };
    let quotes_original = texts.body.contains("'s description:");
    for reference in refs.iter_mut().filter(|it| is_quoted(it)) {
        let is_own = match reverts(reference) {
            true => !quotes_original,
            false => !takes_out,
        };
        if !is_own {
            reference.disown();
        }
    }
}

/// For the start of a title that a revert repeats without double quotes, up to a target in it.
fn repeats_a_fix(start: &str) -> bool {
    let is_in_quotes = start
        .strip_prefix(['\'', '`', '“', '‘'])
        .is_some_and(|it| !it.contains(['\'', '`', '”', '’']));
    let opens_with_fix = words::each(start)
        .next()
        .is_some_and(|word| FIX.contains(&&*word));
    is_in_quotes || (opens_with_fix && !start.contains([',', ';', '(']))
}

/// `end` is where the title stops, before any closing backport mark.
fn settle_revert(texts: &Texts<'_>, wrapping: Wrapping<'_>, end: usize, refs: &mut [Reference]) {
    let (title, object) = (&texts.title[..end], wrapping.object);
    let start = end - object.len();
    let own_claim = match (wrapping.reverts(), wrapping.is_partial) {
        (true, true) => Claim::PartlyReverts,
        (true, false) => Claim::Reverts,
        (false, _) => Claim::Relands,
    };
    // "Revert to the old timer (#12)" names what it returns to, and its number may be an issue.
    let names_change = !["to ", "back "]
        .iter()
        .any(|word| strip_prefix_ci(object, word).is_some());
    let in_object = |reference: &&mut Reference| {
        reference.place == Place::Title
            && start <= reference.span.start
            && reference.span.end <= end
    };
    for reference in refs.iter_mut().filter(in_object) {
        let is_number = is_number_in_title(reference);
        if object.starts_with('"') {
            if reference.span.start > start {
                reference.claim = quoted::in_title(title, start, &reference.span, own_claim);
                if title[reference.span.end..].contains('"') {
                    reference.bearing = Bearing::None;
                }
            }
        } else if is_number && reference.span.start == start {
            if reference.claim == Claim::Mentions {
                reference.claim = own_claim;
            }
        } else if is_number
            && names_change
            && closes(title, &reference.span)
            && !object.starts_with('#')
        {
            reference.claim = own_claim;
        } else if title::is_conventional(object)
            || (reference.claim.is_fix() && repeats_a_fix(&title[start..reference.span.start]))
        {
            // "revert: fix: stop the leak, fixes #4" repeats a whole title without quotes.
            reference.disown();
        }
    }
    if !wrapping.reverts() {
        return;
    }
    let names_target = refs
        .iter()
        .any(|reference| reference.claim.kind() == RefKind::Reverts);
    for reference in refs
        .iter_mut()
        .filter(|reference| reference.place != Place::Title)
    {
        if reference.claim == Claim::Reverts
            || (!names_target && is_hash_in_footer(texts, reference))
        {
            reference.claim = own_claim;
        }
    }
}

/// Conventional Commits has a revert list its targets as `Refs: 1f0c9ab, 2e4d6c8`.
/// A number there is more often the issue that led to the revert.
fn is_hash_in_footer(texts: &Texts<'_>, reference: &Reference) -> bool {
    // An address may lead to another repository, whose change was the reason for the revert.
    let is_bare_hash =
        reference.form == Form::Commit && reference.span.len() == reference.name.len();
    if !is_bare_hash || reference.place != Place::Body {
        return false;
    }
    let before = &texts.of(&reference.passage)[..reference.span.start];
    let (_, line) = text::split_last_line(before);
    ["refs:", "ref:"]
        .iter()
        .any(|key| strip_prefix_ci(line, key).is_some())
}
