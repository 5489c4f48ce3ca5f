//! Narrows the entries term by term, and ranks what is left.

use anyhow::Result;

use super::hit::{Hit, Match};
use super::numbers::{self, Matches};
use super::selected::Selected;
use super::terms::{Filter, Query, Test};
use super::{filters, words};
use crate::commits::Flag;
use crate::history::{EntryId, History};
use crate::model::Status;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among<'a> {
    Listed,
    /// Those of every branch and tag, whatever the scope.
    AllEntries,
    These(&'a [EntryId]),
}

/// What a search needs besides the history.
pub struct Context<'a> {
    pub among: Among<'a>,
    /// What git picked out for a filter on paths, a range or a line.
    pub selected: &'a dyn Fn(&Filter) -> Option<&'a Selected>,
    /// Asked between terms. An abandoned search returns nothing.
    pub abandoned: &'a (dyn Fn() -> bool + Sync),
}

struct Scored {
    entry: EntryId,
    by_number: Option<Match>,
    by_words: Option<Match>,
    cost: u32,
    /// A bit for each of the first terms that it has only mistyped.
    mistyped: u32,
}

#[derive(Default)]
pub struct Ranked {
    pub hits: Vec<Hit>,
    /// The words that every hit has only as a mistyped match.
    pub mistyped: Vec<String>,
}

pub fn search(history: &History, query: &Query, context: &Context<'_>) -> Result<Ranked> {
    let terms = query.terms.iter();
    let mut terms: Vec<_> = terms
        .map(|term| (term, numbers::matches(history, &term.test)))
        .collect();
    let wanted_number = terms
        .iter()
        .find_map(|(term, matches)| matches.as_ref().filter(|_| !term.excluded));
    let unscored = |entry| Scored {
        entry,
        by_number: None,
        by_words: None,
        cost: 0,
        mistyped: 0,
    };
    let candidates = candidates(history, context.among, wanted_number);
    let mut hits: Vec<_> = candidates.into_iter().map(unscored).collect();
    // The most selective terms go first: numbers, filters, then the longest word.
    terms.sort_by_key(|(term, matches)| match &term.test {
        Test::Word(text) | Test::Phrase(text) if matches.is_none() => usize::MAX - text.len(),
        _ => 0,
    });
    let bit = |nth: usize| 1_u32.unbounded_shl(nth as u32);
    let words: Vec<_> = terms.iter().map(|(term, _)| term.test.word()).collect();
    for (nth, (term, matches)) in terms.into_iter().enumerate() {
        if (context.abandoned)() {
            return Ok(Ranked::default());
        }
        match (&term.test, matches) {
            (_, Some(matches)) if term.excluded => {
                hits.retain(|hit| {
                    matches
                        .get(&hit.entry)
                        .is_none_or(|&why| why == Match::Prefix)
                });
            }
            (_, Some(matches)) => hits.retain_mut(|hit| {
                let why = matches.get(&hit.entry).copied();
                hit.by_number = hit.by_number.max(why);
                why.is_some()
            }),
            // `Searcher` runs these last, on what is left.
            (Test::Filter(Filter::Slow(_)), _) => {}
            (Test::Filter(filter), _) => {
                let passes = filters::compile(history, filter, (context.selected)(filter))?;
                hits.retain(|hit| passes(history.entry(hit.entry)) != term.excluded);
            }
            (test, None) => {
                let word = words::Word::new(history, test, !term.excluded, hits.len());
                let sightings = word.find_in_each(hits.iter().map(|hit| hit.entry));
                let mut sightings = sightings.into_iter();
                hits.retain_mut(|hit| match sightings.next().flatten() {
                    Some(sighting) if !term.excluded => {
                        hit.cost += sighting.cost;
                        hit.mistyped |= if sighting.is_mistyped() { bit(nth) } else { 0 };
                        hit.by_words = hit.by_words.max(Some(sighting.why));
                        true
                    }
                    sighting => sighting.is_none() && term.excluded,
                });
            }
        }
    }
    let why = |hit: &Scored| hit.by_number.or(hit.by_words);
    if hits.first().and_then(why).is_some() {
        // A fix that stands ranks above one that was reverted. Telling them apart may read files, so it
        // is done only when there are several fixes.
        let is_fix = |hit: &Scored| hit.by_number == Some(Match::Fixes);
        let has_rivals = hits.iter().filter(|it| is_fix(it)).count() > 1;
        let is_fallen_fix = |hit: &Scored| {
            has_rivals && is_fix(hit) && history.entry(hit.entry).status() == Status::Reverted
        };
        hits.sort_by_cached_key(|hit| {
            let entry = history.entry(hit.entry);
            // A forward merge often repeats the words and numbers of the fix that it brings.
            let is_forward_merge = entry.has(Flag::MergesForward);
            (
                entry.is_foreign(),
                hit.by_number,
                is_forward_merge,
                is_fallen_fix(hit),
                hit.cost,
            )
        });
    }
    let in_all = hits.iter().fold(u32::MAX, |bits, hit| bits & hit.mistyped);
    let hit = |scored: Scored| Hit {
        pick: None,
        entry: scored.entry,
        why: match why(&scored) {
            Some(Match::Title) if scored.mistyped != in_all => Some(Match::Similar),
            why => why,
        },
    };
    let words = words.into_iter().enumerate();
    let mistyped = words.filter_map(|(nth, word)| word.filter(|_| in_all & bit(nth) != 0));
    Ok(Ranked {
        hits: hits.into_iter().map(hit).collect(),
        mistyped: mistyped.map(str::to_owned).collect(),
    })
}

/// The entries to choose from, in the order that breaks ties. A number narrows them without a pass
/// over all entries, so that a lookup costs the same in a history of any size.
fn candidates(history: &History, among: Among<'_>, number: Option<&Matches>) -> Vec<EntryId> {
    let Some(matches) = number else {
        return match among {
            Among::Listed => history.listed().collect(),
            Among::AllEntries => history.all().collect(),
            Among::These(entries) => entries.to_vec(),
        };
    };
    let place = |id: EntryId| match among {
        Among::Listed => history.place_in_list(id),
        Among::AllEntries => Some(id.index()),
        Among::These(entries) => entries.iter().position(|&entry| entry == id),
    };
    let mut placed: Vec<_> = matches
        .keys()
        .filter_map(|&id| Some((place(id)?, id)))
        .collect();
    placed.sort_unstable();
    let mut found: Vec<_> = placed.into_iter().map(|(_, id)| id).collect();
    if among == Among::Listed {
        found.extend(numbers::backports_elsewhere(history, matches, &found));
    }
    found
}
