//! The one reference scanner: which parts of a message are prose, and what that prose cites.

mod branch;
mod claim;
mod sentence;
mod target;
mod url;
mod words;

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
        Self {
            claim,
            place,
            form: cited.form,
            number: cited.number,
            name,
            url,
            quote,
        }
    }
}

/// Every reference of a PR, and whether the limit cut the list.
pub fn collect(pull: &Pull) -> (Vec<Reference>, bool) {
    let platform = pull.format.platform();
    let mut refs = Vec::new();
    let mut scan = |text: &str, place: Place| {
        let found = target::find(text, platform);
        let quoted_from = if place == Place::Title && !found.is_empty() {
            title::quotation_start(text)
        } else {
            None
        };
        let mut reader = Reader::new(text, platform, place);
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
    scan(&pull.title, Place::Title);
    // Every target holds a digit.
    if pull.body.bytes().any(|byte| byte.is_ascii_digit()) {
        let own_words =
            &pull.body[..upstream_changelog_start(&pull.body).unwrap_or(pull.body.len())];
        match pull.markup() {
            Markup::Markdown => prose(own_words)
                .into_iter()
                .for_each(|range| scan(&own_words[range], Place::Body)),
            Markup::Plain => scan(own_words, Place::Body),
        }
    }
    pull.trailers
        .iter()
        .filter(|line| trailers::may_cite(line))
        .for_each(|line| scan(line, Place::Body));
    let cut = refs.len() > limits::REFERENCES;
    refs.truncate(limits::REFERENCES);
    for (cited, claim) in branch::find(&pull.branch) {
        refs.push(Reference::new(
            cited,
            claim,
            Place::Branch,
            pull.branch.clone(),
        ));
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
        || body.contains("Bumps [");
    if !by_bot {
        return None;
    }
    ["<details>", "### Release Notes"]
        .iter()
        .filter_map(|start| body.find(start))
        .min()
}

/// The stretches of Markdown outside code blocks. A release-note block is prose.
fn prose(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut fences = Fences::default();
    let (mut in_note, mut in_list, mut in_indented, mut after_blank) = (false, false, false, true);
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let words = line.trim();
        let indented = line.starts_with("    ") || line.starts_with('\t');
        let is_indented_code =
            indented && !in_list && (after_blank || in_indented) && !fences.is_open();
        // A fence that is itself quoted in indented code opens nothing.
        let is_prose = match if is_indented_code {
            Line::Prose
        } else {
            fences.step(line)
        } {
            Line::Opens { info } => {
                in_note = info == release_note::TAG;
                false
            }
            Line::Closes => false,
            Line::Code => in_note,
            Line::Prose if words.is_empty() => true,
            Line::Prose => {
                in_indented = is_indented_code;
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

// These two run for every reference, and a search for one character needs no set-up.
fn full_stops(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.match_indices('.')
        .map(|(at, _)| at)
        .filter(|&at| text[at + 1..].starts_with(' '))
}

/// What follows the last `**Label**:`.
fn after_label(text: &str) -> Option<&str> {
    text.rmatch_indices(':')
        .find(|&(at, _)| text[..at].ends_with("**"))
        .map(|(at, _)| &text[at + 1..])
}

/// A few words on each side of a citation, from its own line.
fn quote(text: &str, span: Range<usize>) -> String {
    const REACH: usize = 48;
    let near = text::suffix(&text[..span.start], REACH);
    let (opening, before) = match near
        .rfind('\n')
        .map(|at| at + 1)
        .max(full_stops(near).next_back().map(|at| at + 2))
    {
        Some(start) => ("", &near[start..]),
        None if near.len() < span.start => {
            ("…", near.split_once(' ').map_or("", |(_, words)| words))
        }
        None => ("", near),
    };
    let near = text::prefix(&text[span.end..], REACH);
    let (after, closing) = match near
        .find('\n')
        .into_iter()
        .chain(full_stops(near).next())
        .min()
    {
        Some(end) => (&near[..end], ""),
        None if span.end + near.len() < text.len() => {
            (near.rsplit_once(' ').map_or("", |(words, _)| words), "…")
        }
        None => (near, ""),
    };
    let before = after_label(before).unwrap_or(before).trim_start();
    [
        opening,
        before,
        text::prefix(&text[span], limits::NAME_BYTES),
        after.trim_end(),
        closing,
    ]
    .concat()
}
