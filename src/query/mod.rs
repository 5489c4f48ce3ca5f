//! Ranks an index against a query. The only user of fuzzy-matcher.

mod dates;
mod filters;
mod highlight;
pub mod lookup;
mod loose;
mod numbers;
mod parse;
mod words;

use anyhow::Result;
use serde::Serialize;

pub use highlight::Highlighter;
pub use numbers::space_of;
#[cfg(test)]
pub use parse::PROPERTIES;
pub use parse::Query;

use crate::history::{EntryId, Index};
use crate::model::RefKind;
use parse::Test;

/// Why a query found an entry, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Match {
    Number,
    Commit,
    Fixes,
    MayFix,
    Reverts,
    Backports,
    Includes,
    Mentions,
    Text,
    Batch,
    Prefix,
    Title,
    Body,
}

impl From<RefKind> for Match {
    fn from(kind: RefKind) -> Self {
        match kind {
            RefKind::Fixes => Self::Fixes,
            RefKind::MayFix => Self::MayFix,
            RefKind::Reverts => Self::Reverts,
            RefKind::Backports => Self::Backports,
            RefKind::Includes => Self::Includes,
            RefKind::Mentions => Self::Mentions,
        }
    }
}

impl Match {
    pub fn word(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Commit => "commit",
            Self::Fixes => "fixes",
            Self::MayFix => "may fix",
            Self::Reverts => "reverts",
            Self::Backports => "backports",
            Self::Includes => "includes",
            Self::Mentions => "mentions",
            Self::Text => "text",
            Self::Batch => "batch",
            Self::Prefix => "prefix",
            Self::Title => "title",
            Self::Body => "body",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub entry: EntryId,
    /// `None` when only filters were asked.
    pub why: Option<Match>,
}

/// Something known of every entry, indexed by `EntryId`.
type PerEntry<T> = Vec<T>;

/// What a search needs besides the index.
pub struct Context<'a> {
    /// The entries to choose from, in the order that breaks ties.
    pub candidates: &'a [EntryId],
    /// For each path in the query, which entries changed it.
    pub touched: &'a dyn Fn(&str, EntryId) -> bool,
    /// Asked between terms. An abandoned search returns nothing.
    pub abandoned: &'a dyn Fn() -> bool,
}

struct Scored {
    entry: EntryId,
    by_number: Option<Match>,
    by_words: Option<Match>,
    cost: u32,
}

pub fn search(index: &Index, query: &Query, context: &Context<'_>) -> Result<Vec<Hit>> {
    let numbered: Vec<_> = query
        .terms
        .iter()
        .map(|term| numbers::matches(index, &term.test))
        .collect();
    let unscored = |entry| Scored {
        entry,
        by_number: None,
        by_words: None,
        cost: 0,
    };
    let mut hits: Vec<_> = context.candidates.iter().copied().map(unscored).collect();
    if let Some(matches) = numbered
        .iter()
        .zip(&query.terms)
        .find_map(|(matches, term)| matches.as_ref().filter(|_| !term.excluded))
    {
        hits.extend(
            numbers::backports_elsewhere(index, matches, context.candidates)
                .into_iter()
                .map(unscored),
        );
    }
    // The most selective terms first: numbers, filters, then the longest word.
    let mut terms: Vec<_> = query.terms.iter().zip(&numbered).collect();
    terms.sort_by_key(|(term, matches)| match &term.test {
        Test::Word(text) | Test::Phrase(text) if matches.is_none() => usize::MAX - text.len(),
        _ => 0,
    });
    for (term, matches) in terms {
        if (context.abandoned)() {
            return Ok(Vec::new());
        }
        match (&term.test, matches) {
            (_, Some(matches)) if term.excluded => {
                hits.retain(|hit| matches[hit.entry.index()].is_none_or(|why| why == Match::Prefix))
            }
            (_, Some(matches)) => hits.retain_mut(|hit| {
                hit.by_number = hit.by_number.max(matches[hit.entry.index()]);
                matches[hit.entry.index()].is_some()
            }),
            (Test::Filter(filter), _) => {
                let passes = filters::compile(index, filter, context.touched)?;
                hits.retain(|hit| passes(hit.entry) != term.excluded);
            }
            (test, None) => {
                let word = words::Word::new(index, test, !term.excluded, hits.len());
                hits.retain_mut(|hit| match word.find(hit.entry) {
                    Some(found) if !term.excluded => {
                        (hit.cost, hit.by_words) =
                            (hit.cost + found.cost, hit.by_words.max(Some(found.why)));
                        true
                    }
                    found => found.is_none() && term.excluded,
                });
            }
        }
    }
    if hits
        .first()
        .is_some_and(|hit| hit.by_number.or(hit.by_words).is_some())
    {
        let rank = |hit: &Scored| {
            u32::from(index.entry(hit.entry).foreign) << 31
                | hit.by_number.map_or(0, |why| why as u32) << 24
                | hit.cost
        };
        hits.iter_mut().for_each(|hit| hit.cost = rank(hit));
        hits.sort_by_key(|hit| hit.cost);
    }
    Ok(hits
        .into_iter()
        .map(|hit| Hit {
            entry: hit.entry,
            why: hit.by_number.or(hit.by_words),
        })
        .collect())
}

/// Which entries hold `needle` in their own text or in that of their commits.
fn entries_holding(
    index: &Index,
    needle: &str,
    accept: impl Fn(&[u8], usize) -> bool,
) -> PerEntry<bool> {
    let mut holding = vec![false; index.all().len()];
    index.store.scan(needle.as_bytes(), accept, |record| {
        if let Some(owner) = index.owner_of_record(record) {
            holding[owner.index()] = true;
        }
    });
    holding
}
