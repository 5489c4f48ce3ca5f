//! Collects the references from every part of a message that is prose.

use std::ops::Range;

use super::bearing::BearingReader;
use super::cited::{Cited, Form};
use super::claim::ClaimReader;
use super::reference::{Bearing, Claim, Passage, Reference, Texts};
use super::{branch, quoted, remedy, target, titled, url};
use crate::message::dependency_bot::upstream_changelog_start;
use crate::message::markup::{Markup, prose};
use crate::message::trailers;
use crate::model::Platform;
use crate::{limits, text};

/// Every reference of a PR, and whether the limit cut the list.
pub fn collect(texts: &Texts<'_>) -> (Vec<Reference>, bool) {
    let mut refs = Vec::new();
    scan(texts, Passage::Title, &mut refs);
    // Every target holds a digit.
    if text::position(texts.body.as_bytes(), |byte| byte.is_ascii_digit()).is_some() {
        let end = upstream_changelog_start(texts.body).unwrap_or(texts.body.len());
        match texts.markup {
            Markup::Markdown => {
                for range in prose(&texts.body[..end]) {
                    scan(texts, Passage::Body(range), &mut refs);
                }
            }
            Markup::Plain => scan(texts, Passage::Body(0..end), &mut refs),
        }
    }
    for (at, trailer) in texts.trailers.iter().enumerate() {
        if trailers::may_cite(trailer) {
            scan(texts, Passage::Trailer(at), &mut refs);
        }
    }
    let cut = refs.len() > limits::REFERENCES;
    refs.truncate(limits::REFERENCES);
    for (cited, claim) in branch::find(texts.branch, texts.platform) {
        refs.push(Reference::new(
            cited,
            claim,
            Passage::Branch,
            0..texts.branch.len(),
        ));
    }
    remedy::settle(texts, &mut refs);
    titled::settle(texts, &mut refs);
    (refs, cut)
}

/// Adds the references of one passage, up to one past the limit.
fn scan(texts: &Texts<'_>, passage: Passage, refs: &mut Vec<Reference>) {
    let (text, place) = (texts.of(&passage), passage.place());
    let targets = target::find(text, texts.platform);
    if targets.is_empty() {
        return;
    }
    let mut reader = ClaimReader::new(text, texts.platform, place);
    let mut bearings = BearingReader::new(text, texts.title);
    let room = (limits::REFERENCES + 1).saturating_sub(refs.len());
    // Where the subject that is quoted after the last hash ends.
    let mut quoted_until = 0;
    for (span, cited) in targets.into_iter().take(room) {
        let mut claim = reader.claim(&span, cited);
        let mut bearing = bearings.bearing(&span, cited.form, claim);
        if span.start < quoted_until
            || ((claim.is_fix() || bearing != Bearing::None)
                && quoted::is_in_listed_revert(&text[..span.start]))
        {
            (claim, bearing) = (Claim::Mentions, Bearing::None);
        } else if cited.form == Form::Commit {
            quoted_until = span.end + quoted::subject_after_hash(&text[span.end..]).unwrap_or(0);
        }
        // The claim is about that one commit. Its PR is still worth a link.
        if cited.form == Form::Pull
            && let Some(hash) = url::commit_in_pull(&text[span.clone()])
        {
            let commit = Cited {
                url: cited.url,
                ..Cited::named(Form::Commit, hash)
            };
            refs.push(Reference {
                bearing,
                ..Reference::new(commit, claim, passage.clone(), span.clone())
            });
            (claim, bearing) = (Claim::Mentions, Bearing::None);
        }
        refs.push(Reference {
            bearing,
            ..Reference::new(cited, claim, passage.clone(), span)
        });
    }
}

/// Where a text cites something, for underlining it.
pub fn cited_spans(text: &str, platform: Platform) -> Vec<(Range<usize>, Cited<'_>)> {
    target::find(text, Some(platform))
}
