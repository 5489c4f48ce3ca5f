//! The one reference scanner: which parts of a message are prose, and what that prose cites.

mod branch;
mod claim;
mod target;
mod url;

use std::ops::Range;

pub use claim::after_bullet;
pub use target::{Cited, Form, tracker_key};
pub use url::cited_in_url;

use super::fence::{Fences, Line};
use super::{Markup, Pull, release_note, title, trailers};
use crate::model::{Platform, RefKind};
use crate::{limits, text};
use claim::Reader;

/// What the text says of a target, strongest first. Finer than the `RefKind` that users see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Reverts,
    PartlyReverts,
    Backports,
    Fixes,
    MayFix,
    Includes,
    Relands,
    Mentions,
}

impl Claim {
    /// In declaration order, so that a stored `claim as u8` indexes it.
    pub const ALL: [Self; 8] = [
        Self::Reverts,
        Self::PartlyReverts,
        Self::Backports,
        Self::Fixes,
        Self::MayFix,
        Self::Includes,
        Self::Relands,
        Self::Mentions,
    ];

    pub fn kind(self) -> RefKind {
        match self {
            Self::Reverts | Self::PartlyReverts => RefKind::Reverts,
            Self::Backports => RefKind::Backports,
            Self::Fixes => RefKind::Fixes,
            Self::MayFix => RefKind::MayFix,
            Self::Includes => RefKind::Includes,
            Self::Relands | Self::Mentions => RefKind::Mentions,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Title,
    Body,
    Branch,
}

impl Place {
    pub const ALL: [Self; 3] = [Self::Title, Self::Body, Self::Branch];
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub claim: Claim,
    pub place: Place,
    pub form: Form,
    pub number: u32,
    pub name: String,
    pub url: String,
    /// The words around the citation.
    pub quote: String,
}

impl Reference {
    fn new(cited: Cited<'_>, claim: Claim, place: Place, quote: String) -> Self {
        let (name, url) = (cited.name.to_owned(), cited.url.to_owned());
        Self { claim, place, form: cited.form, number: cited.number, name, url, quote }
    }
}

/// Every reference of a PR, and whether the limit cut the list.
pub fn collect(pull: &Pull) -> (Vec<Reference>, bool) {
    let platform = pull.format.platform();
    let mut refs = Vec::new();
    let mut scan = |text: &str, place: Place| {
        let quoted_from = if place == Place::Title { title::quotation_start(text) } else { None };
        let mut reader = Reader::new(text, platform);
        for (span, cited) in target::find(text, platform).into_iter().take((limits::REFERENCES + 1).saturating_sub(refs.len())) {
            let claim = match quoted_from {
                Some(start) if span.start > start => claim::in_quoted_title(text, start, &span),
                _ => reader.claim(&span),
            };
            refs.push(Reference::new(cited, claim, place, quote(text, span)));
        }
    };
    scan(&pull.title, Place::Title);
    let own_words = &pull.body[..upstream_changelog_start(&pull.body).unwrap_or(pull.body.len())];
    match pull.markup() {
        Markup::Markdown => prose(own_words).into_iter().for_each(|range| scan(&own_words[range], Place::Body)),
        Markup::Plain => scan(own_words, Place::Body),
    }
    pull.trailers.iter().filter(|line| trailers::may_cite(line)).for_each(|line| scan(line, Place::Body));
    let cut = refs.len() > limits::REFERENCES;
    refs.truncate(limits::REFERENCES);
    for (cited, claim) in branch::find(&pull.branch) {
        refs.push(Reference::new(cited, claim, Place::Branch, pull.branch.clone()));
    }
    (refs, cut)
}

/// Where a text cites something, for underlining it.
pub fn cited_spans(text: &str, platform: Platform) -> Vec<(Range<usize>, Cited<'_>)> {
    target::find(text, Some(platform))
}

/// Where a dependency bot starts to quote another project's changelog.
pub fn upstream_changelog_start(body: &str) -> Option<usize> {
    let by_bot = body.starts_with("Bumps ")
        || body.starts_with("Updates the requirements on ")
        || body.contains("R contains the following updates")
        || body.contains("@dependabot ");
    if !by_bot {
        return None;
    }
    ["<details>", "### Release Notes", "- [Release notes]", "- [Changelog]"].iter().filter_map(|start| body.find(start)).min()
}

/// The stretches of Markdown outside code blocks. A release-note block is prose.
fn prose(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut fences = Fences::default();
    let (mut in_note, mut in_list, mut in_indented, mut after_blank) = (false, false, false, true);
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let words = line.trim();
        let is_prose = match fences.step(line) {
            Line::Opens { info } => {
                in_note = info == release_note::TAG;
                false
            }
            Line::Closes => false,
            Line::Code => in_note,
            Line::Prose if words.is_empty() => true,
            Line::Prose => {
                let indented = line.starts_with("    ") || line.starts_with('\t');
                in_indented = indented && !in_list && (after_blank || in_indented);
                let continues_list = in_list && (!after_blank || line.starts_with([' ', '\t']));
                in_list = !in_indented && (claim::after_bullet(words).is_some() || continues_list);
                !in_indented
            }
        };
        after_blank = words.is_empty();
        match ranges.last_mut() {
            Some(last) if is_prose && last.end == offset => last.end += line.len(),
            _ if is_prose => ranges.push(offset..offset + line.len()),
            _ => {}
        }
        offset += line.len();
    }
    ranges
}

/// A few words on each side of a citation, from its own line.
fn quote(text: &str, span: Range<usize>) -> String {
    const REACH: usize = 48;
    let near = text::suffix(&text[..span.start], REACH);
    let (opening, before) = match near.rfind('\n').map(|at| at + 1).max(near.rfind(". ").map(|at| at + 2)) {
        Some(start) => ("", &near[start..]),
        None if near.len() < span.start => ("…", near.split_once(' ').map_or("", |(_, words)| words)),
        None => ("", near),
    };
    let near = text::prefix(&text[span.end..], REACH);
    let (after, closing) = match near.find('\n').into_iter().chain(near.find(". ")).min() {
        Some(end) => (&near[..end], ""),
        None if span.end + near.len() < text.len() => (near.rsplit_once(' ').map_or("", |(words, _)| words), "…"),
        None => (near, ""),
    };
    let before = before.rsplit_once("**:").map_or(before, |(_, answer)| answer).trim_start();
    [opening, before, text::prefix(&text[span], limits::NAME_BYTES), after.trim_end(), closing].concat()
}
