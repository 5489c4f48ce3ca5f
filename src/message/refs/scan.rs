//! Collects the references from every part of a message that is prose.

use std::ops::Range;

use super::cited::Cited;
use super::claim::{self, ClaimReader};
use super::quote::quote;
use super::reference::{Place, Reference};
use super::{branch, target};
use crate::limits;
use crate::message::dependency_bot::upstream_changelog_start;
use crate::message::markup::{Markup, prose};
use crate::message::{title, trailers};
use crate::model::Platform;

/// The parts of one PR's message that can cite something.
pub struct Texts<'a> {
    pub platform: Option<Platform>,
    pub title: &'a str,
    pub body: &'a str,
    pub markup: Markup,
    pub trailers: &'a [String],
    pub branch: &'a str,
}

/// Every reference of a PR, and whether the limit cut the list.
pub fn collect(texts: &Texts<'_>) -> (Vec<Reference>, bool) {
    let platform = texts.platform;
    let mut refs = Vec::new();
    let mut scan = |text: &str, place: Place| {
        let found = target::find(text, platform);
        let quoted_from = if place == Place::Title && !found.is_empty() {
            title::quotation_start(text)
        } else {
            None
        };
        let mut reader = ClaimReader::new(text, platform, place);
        for (span, cited) in found
            .into_iter()
            .take((limits::REFERENCES + 1).saturating_sub(refs.len()))
        {
            let claim = match quoted_from {
                Some(start) if span.start > start => claim::in_quoted_title(text, start, &span),
                _ => reader.claim(&span, cited.form),
            };
            refs.push(Reference::new(cited, claim, place, quote(text, span)));
        }
    };
    scan(texts.title, Place::Title);
    // Every target holds a digit.
    if texts.body.bytes().any(|byte| byte.is_ascii_digit()) {
        let own_words =
            &texts.body[..upstream_changelog_start(texts.body).unwrap_or(texts.body.len())];
        match texts.markup {
            Markup::Markdown => prose(own_words)
                .into_iter()
                .for_each(|range| scan(&own_words[range], Place::Body)),
            Markup::Plain => scan(own_words, Place::Body),
        }
    }
    texts
        .trailers
        .iter()
        .filter(|line| trailers::may_cite(line))
        .for_each(|line| scan(line, Place::Body));
    let cut = refs.len() > limits::REFERENCES;
    refs.truncate(limits::REFERENCES);
    for (cited, claim) in branch::find(texts.branch) {
        refs.push(Reference::new(
            cited,
            claim,
            Place::Branch,
            texts.branch.to_owned(),
        ));
    }
    (refs, cut)
}

/// Where a text cites something, for underlining it.
pub fn cited_spans(text: &str, platform: Platform) -> Vec<(Range<usize>, Cited<'_>)> {
    target::find(text, Some(platform))
}
