//! The words around a citation, for showing beside it.

use std::ops::Range;

use super::reference::{Passage, Reference, Texts};
use crate::message::markup::after_label;
use crate::{limits, text};

/// Bytes on each side of the citation, so that a quote about fills one line of a wide pane.
const REACH: usize = 48;

pub fn quote(texts: &Texts<'_>, reference: &Reference) -> String {
    match &reference.passage {
        Passage::Branch => texts.branch.to_owned(),
        passage => around(texts.of(passage), reference.span.clone()),
    }
}

fn full_stops(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.match_indices('.')
        .map(|(at, _)| at)
        .filter(|&at| text[at + 1..].starts_with(' '))
}

/// A few words on each side of a citation, from its own line.
fn around(text: &str, span: Range<usize>) -> String {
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
