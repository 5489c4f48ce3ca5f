//! What to offer when no entry has every word: the entries that have most of them.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::hit::{Hit, Match};
use super::numbers;
use super::search::{Context, search};
use super::terms::{Query, Term, Test};
use super::words::{Sighting, Word};
use crate::history::History;

/// More would not be looked at, and would make a miss look like an answer.
const MOST_OFFERED: usize = 20;
/// Each word takes a pass over all entries. A longer query is a pasted text, not a recollection.
const MOST_WORDS: usize = 12;

pub struct NearMisses {
    /// The best first, and never empty.
    pub hits: Vec<Hit>,
    /// How many of the words each of them has.
    pub found: usize,
    pub words: usize,
    /// The words that they have only as a mistyped match.
    pub mistyped: Vec<String>,
}

/// Numbers, filters and exclusions all still hold.
pub fn near_misses(
    history: &History,
    query: &Query,
    context: &Context<'_>,
) -> Result<Option<NearMisses>> {
    let is_word = |term: &Term| {
        let is_text = matches!(term.test, Test::Word(_) | Test::Phrase(_));
        is_text && !term.excluded && numbers::matches(history, &term.test).is_none()
    };
    let (words, terms): (Vec<_>, _) = query.terms.iter().cloned().partition(is_word);
    if !(2..=MOST_WORDS).contains(&words.len()) || query.slow_terms().next().is_some() {
        return Ok(None);
    }
    let others = Query {
        terms,
        ..query.clone()
    };
    let (candidates, abandoned) = (search(history, &others, context)?.hits, context.abandoned);
    let sight = |term: &Term| -> Vec<_> {
        let word = Word::new(history, &term.test, true, candidates.len());
        let wanted = candidates.iter().take_while(|_| !abandoned());
        wanted
            .map(|hit| word.find(history.entry(hit.entry)))
            .collect()
    };
    let sightings: Vec<_> = words.par_iter().map(sight).collect();
    if abandoned() {
        return Ok(None);
    }
    let best = best_places(&sightings, candidates.len());
    let Some(&first) = best.first() else {
        return Ok(None);
    };
    let mistyped = words.iter().zip(&sightings).filter_map(|(term, seen)| {
        let is_mistyped = best
            .iter()
            .filter_map(|&place| seen[place])
            .all(Sighting::is_mistyped);
        term.test.word().filter(|_| is_mistyped).map(str::to_owned)
    });
    let hit = |&place: &usize| Hit {
        pick: None,
        why: Some(Match::NearMiss),
        ..candidates[place]
    };
    Ok(Some(NearMisses {
        hits: best.iter().map(hit).collect(),
        found: sightings
            .iter()
            .filter(|seen| seen[first].is_some())
            .count(),
        words: words.len(),
        mistyped: mistyped.collect(),
    }))
}

/// Takes each word's sighting in each candidate, and chooses among those with the most words.
fn best_places(sightings: &[Vec<Option<Sighting>>], candidates: usize) -> Vec<usize> {
    let bits = |place: usize| {
        let seen = sightings.iter().map(|seen| seen[place].is_some());
        seen.fold(0_u32, |bits, is_seen| bits << 1 | u32::from(is_seen))
    };
    let word_sets: Vec<_> = (0..candidates).map(bits).collect();
    let most = word_sets.iter().map(|set| set.count_ones()).max();
    let has_most = |&place: &usize| Some(word_sets[place].count_ones()) == most.max(Some(1));
    let mut places: Vec<_> = (0..candidates).filter(has_most).collect();
    let mut sharers: FxHashMap<u32, usize> = FxHashMap::default();
    for &place in &places {
        *sharers.entry(word_sets[place]).or_default() += 1;
    }
    places.sort_by_cached_key(|&place| {
        let seen = || sightings.iter().filter_map(|seen| seen[place]);
        // Words that few entries share say more than `fix` and `the`, wherever they stand.
        (
            seen().any(Sighting::is_mistyped),
            sharers[&word_sets[place]],
            seen().map(|sighting| sighting.cost).sum::<u32>(),
        )
    });
    places.truncate(MOST_OFFERED);
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(cost: u32) -> Option<Sighting> {
        let why = Match::Title;
        Some(Sighting { cost, why })
    }

    #[test]
    fn most_words_come_first_then_rare_ones_and_only_so_many() {
        let common = vec![seen(1), seen(0), None, None];
        let rare = vec![None, None, seen(40), None];
        assert_eq!(best_places(&[common.clone(), rare.clone()], 4), [2, 1, 0]);
        let third = vec![seen(40), None, None, None];
        assert_eq!(best_places(&[common, rare, third], 4), [0]);
        assert!(best_places(&[vec![None], vec![None]], 1).is_empty());
        for count in [MOST_OFFERED, MOST_OFFERED + 1] {
            assert_eq!(
                best_places(&[vec![seen(0); count]], count).len(),
                MOST_OFFERED
            );
        }
    }
}
