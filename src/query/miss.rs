//! Why a query has no hits, where the repository can tell.

use std::sync::Arc;

use anyhow::Result;

use super::files::file_named;
use super::hit::{Match, Miss};
use super::place::Place;
use super::scan::Control;
use super::search::{Among, Context, search};
use super::searcher::{Answer, Searcher};
use super::terms::{Filter, Query, Term, Test};
use super::{located, numbers};
use crate::git::Repo;
use crate::history::{EntryRef, History};
use crate::model::{Tip, TipKind};

impl Searcher {
    /// Finds the hits of the query that was prepared last, or else why there are none.
    pub fn answer(
        &mut self,
        repo: &Repo,
        history: &Arc<History>,
        query: &Query,
        control: Control<'_>,
    ) -> Result<Answer> {
        if query.terms.iter().any(|term| term.is_alternative) {
            return self.find_either(repo, history, query, control);
        }
        let mut answer = self.find(repo, history, query, control)?;
        if answer.hits.is_empty() && !history.is_loading() && !(control.abandoned)() {
            let miss = self.miss(repo, history, query, control.abandoned);
            answer.miss = miss.unwrap_or_else(|error| {
                log::warn!("cannot tell why nothing matches: {error:#}");
                None
            });
        }
        Ok(answer)
    }

    /// Starts from the words and numbers, and adds the other terms one by one until no hit is left. The
    /// slow filters are not run again: if hits are left after all other terms, they must have removed
    /// them.
    fn miss(
        &mut self,
        repo: &Repo,
        history: &History,
        query: &Query,
        abandoned: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Miss>> {
        let is_sought = |term: &Term| !term.excluded && !matches!(term.test, Test::Filter(_));
        let is_slow = |term: &Term| matches!(term.test, Test::Filter(Filter::Slow(_)));
        let (terms, others): (Vec<_>, Vec<_>) = query.terms.iter().cloned().partition(is_sought);
        let (slow, quick): (Vec<_>, Vec<_>) = others.into_iter().partition(is_slow);
        let mut so_far = Query {
            terms,
            ..query.clone()
        };
        let control = Control {
            limit: None,
            abandoned,
            report: &|_, _| {},
        };
        let mut hits = match so_far.terms.len() < query.terms.len() {
            true => self.find(repo, history, &so_far, control)?.hits,
            false => Vec::new(),
        };
        // Longer numbers that start with the typed digits are not what the filters were meant for.
        if hits.iter().all(|hit| hit.why == Some(Match::Prefix)) {
            let unlisted = unlisted(repo, history, &so_far)?;
            return Ok(unlisted.or_else(|| other_term(repo, history, &so_far, abandoned)));
        }
        let mut culprits = slow;
        for term in quick {
            so_far.terms.push(term.clone());
            let left = self.find(repo, history, &so_far, control)?.hits;
            if left.is_empty() {
                so_far.terms.pop();
                culprits = vec![term];
                break;
            }
            hits = left;
        }
        hits.retain(|hit| hit.why != Some(Match::Prefix));
        let by: Vec<_> = culprits.iter().map(as_typed).collect();
        Ok(match (&by[..], hits.first()) {
            _ if query.terms.len() == 1 => None,
            ([only], _) if so_far.terms.is_empty() => Some(Miss::Unmatched(only.clone())),
            ([], _) | (_, None) => None,
            (_, Some(top)) => Some(Miss::Removed {
                by,
                top: top.entry,
                count: hits.len(),
            }),
        })
    }
}

fn as_typed(term: &Term) -> String {
    match &term.test {
        Test::Filter(Filter::Path(paths)) if term.typed.is_empty() => {
            format!("-- {}", paths.join(" "))
        }
        Test::Filter(Filter::Follow(path)) if term.typed.is_empty() => {
            format!("--follow -- {path}")
        }
        _ => term.typed.clone(),
    }
}

/// Takes a query of only words and numbers.
fn unlisted(repo: &Repo, history: &History, query: &Query) -> Result<Option<Miss>> {
    if !query
        .wanted()
        .any(|test| numbers::matches(history, test).is_some())
    {
        return Ok(None);
    }
    let context = Context {
        among: Among::AllEntries,
        selected: &|_| None,
        abandoned: &|| false,
    };
    let hits = search(history, query, &context)?.hits.into_iter();
    // Digits in the text of another branch's commit are no record of anything.
    let mut named =
        hits.filter_map(|hit| Some((hit.entry, hit.why.filter(|&why| why < Match::Text)?)));
    let Some((entry, why)) = named.next() else {
        return Ok(None);
    };
    let found_on = match history.entry(entry) {
        entry if entry.is_viewed() => None,
        entry => Some(ref_with(repo, history, entry)?),
    };
    Ok(Some(Miss::Unlisted {
        entry,
        why,
        found_on,
    }))
}

/// The release branch that it was made on, or else the likeliest branch or tag that has it.
fn ref_with(repo: &Repo, history: &History, entry: EntryRef<'_>) -> Result<String> {
    if let Some(branch) = entry.release_branch() {
        return Ok(branch.name().to_owned());
    }
    let (mut tips, objects, default) = (repo.tips()?, repo.objects()?, repo.default_branch());
    let name = |tip: &Tip| {
        tip.name
            .strip_prefix("origin/")
            .unwrap_or(&tip.name)
            .to_owned()
    };
    // Topics that were started from a branch have its commits too, and have longer names.
    tips.sort_by_cached_key(|tip| {
        let is_default = Some(name(tip)) == default.of_remote;
        (tip.kind == TipKind::Tag, !is_default, name(tip).len())
    });
    let has_it = |tip: &&Tip| {
        let commit = objects
            .peel(tip.target)
            .commit()
            .and_then(|id| history.commit(&id));
        commit.is_some_and(|tip| tip.contains(entry.commit()))
    };
    Ok(tips
        .iter()
        .find(has_it)
        .map_or_else(|| entry.commit().id().short(), name))
}

/// For a word that no message has, but that a file may be called, or hold.
fn other_term(
    repo: &Repo,
    history: &History,
    query: &Query,
    abandoned: &dyn Fn() -> bool,
) -> Option<Miss> {
    let mut words = query.terms.iter().filter(|term| term.test.word().is_some());
    words.find_map(|term| {
        if term.place.is_some() {
            return absent_file(repo, history, term, abandoned);
        }
        let word = &*term.typed;
        if repo.has_file(word, located::revision(history)) {
            return Some(Miss::File(word.to_owned()));
        }
        let file = word
            .contains(['.', '/'])
            .then(|| file_named(repo, history, word, abandoned));
        let code = || is_like_code(word).then(|| Miss::Code(word.to_owned()));
        file.flatten().map(Miss::File).or_else(code)
    })
}

/// For `FILE:LINE` and `FILE:A-B`, which were searched as text because there is no such file.
fn absent_file(
    repo: &Repo,
    history: &History,
    term: &Term,
    abandoned: &dyn Fn() -> bool,
) -> Option<Miss> {
    let (Place::Line { path, .. } | Place::Lines { path, .. }) = term.place.as_ref()? else {
        return None;
    };
    let found = file_named(repo, history, path, abandoned);
    let meant = found.map(|found| term.typed.replacen(path, &found, 1));
    // A word such as `port:8080` has the shape too.
    (meant.is_some() || path.contains(['.', '/'])).then(|| Miss::NoFile {
        path: path.clone(),
        meant,
    })
}

/// `retry_limit`, `retryLimit`, `Map::new`, `retry()`, `self.limit` or `--retry`.
fn is_like_code(word: &str) -> bool {
    let is_joint = |pair: &[u8]| {
        (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || (pair[0] == b'.' && pair[1].is_ascii_alphabetic())
    };
    let has_mark = ["_", "::", "(", "->", "--"]
        .iter()
        .any(|mark| word.contains(mark));
    (has_mark || word.as_bytes().windows(2).any(is_joint)) && !word.contains("://")
}
