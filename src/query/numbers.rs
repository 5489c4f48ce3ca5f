//! Numbers, tracker keys and commit hashes: matched exactly, and ranked by what they mean to an entry.

use super::parse::{Number, Spelling, Test};
use super::{Match, PerEntry, entries_holding};
use crate::history::{Aim, EntryId, Index};
use crate::model::{Platform, Space};
use crate::text;

struct Matches<'a> {
    index: &'a Index,
    found: PerEntry<Option<Match>>,
}

/// `None` for a term that is no number, key or known commit here.
pub fn matches(index: &Index, test: &Test) -> Option<PerEntry<Option<Match>>> {
    let mut matches = Matches {
        index,
        found: vec![None; index.all().len()],
    };
    match test {
        Test::Number(Number {
            spelling: Spelling::Lettered(_),
            ..
        }) if index.home.platform != Platform::Phabricator => {
            return None;
        }
        Test::Number(number) if index.home.is_own(&number.repo) => matches.own_number(number),
        Test::Number(number) => matches.other_repo(number),
        Test::Word(word) if is_key(index, word) => matches.key(word),
        Test::Word(word)
            if text::is_commit_hash(word) && index.commits_starting_with(word).next().is_some() =>
        {
            matches.commit(word)
        }
        _ => return None,
    }
    matches.pass_to_backports();
    Some(matches.found)
}

fn is_key(index: &Index, word: &str) -> bool {
    word.split_once('-')
        .is_some_and(|(_, number)| text::whole_number(number).is_some())
        && index.home.is_tracker_key(&word.to_uppercase())
}

/// What a typed number can count on this forge; `None` for anything.
pub fn space_of(index: &Index, number: &Number) -> Option<Space> {
    let platform = index.home.platform;
    match number.spelling {
        Spelling::Bare => None,
        _ if platform.shares_numbers() => None,
        // Some forges keep the numbers apart and yet write both with `#`.
        Spelling::Hash if platform.sigil(Space::Pull) == "#" => None,
        Spelling::Hash | Spelling::Exact(Space::Either) => Some(Space::Issue),
        Spelling::Lettered(space) | Spelling::Exact(space) => Some(space),
    }
}

impl Matches<'_> {
    fn note(&mut self, entry: EntryId, why: Match) {
        let best = &mut self.found[entry.index()];
        *best = Some(best.map_or(why, |best| best.min(why)));
    }

    fn own_number(&mut self, typed: &Number) {
        let (index, wanted, space) = (self.index, typed.number, space_of(self.index, typed));
        let still_typing = !matches!(typed.spelling, Spelling::Exact(_));
        let judge = |number: u32, exact: Match| match number == wanted {
            true => Some(exact),
            false => (still_typing && starts_with(number, wanted)).then_some(Match::Prefix),
        };
        let fits = |cited: Space| {
            space.is_none_or(|space| (space == Space::Pull) == (cited == Space::Pull))
        };
        for id in index.all().filter(|_| fits(Space::Pull)) {
            let entry = index.entry(id);
            let own = entry
                .number
                .filter(|_| still_typing || !entry.foreign)
                .and_then(|number| judge(number, Match::Number));
            own.into_iter().for_each(|why| self.note(id, why));
        }
        for citation in index.citations() {
            if let Aim::Own { number, space } = citation.aim
                && let Some(why) =
                    judge(number, citation.claim.kind().into()).filter(|_| fits(space))
            {
                self.note(citation.entry, why);
            }
        }
        if let Some(pull) = index
            .pull_numbered(wanted, Space::Pull)
            .filter(|_| fits(Space::Pull))
        {
            index
                .reverts_of(pull)
                .iter()
                .for_each(|link| self.note(link.from, Match::Reverts));
            index
                .backports(pull)
                .into_iter()
                .for_each(|copy| self.note(copy, Match::Backports));
        }
        if fits(Space::Pull) {
            index
                .store
                .in_batch_with(wanted)
                .filter_map(|row| index.owner_of_record(&row))
                .for_each(|id| self.note(id, Match::Batch));
        }
        if space.is_none() {
            index
                .store
                .holding_number(wanted)
                .filter_map(|record| index.owner_of_record(record))
                .for_each(|id| self.note(id, Match::Text));
        }
        let digits = wanted.to_string();
        if typed.spelling == Spelling::Bare && text::is_commit_hash(&digits) {
            self.commit(&digits);
        }
    }

    fn other_repo(&mut self, typed: &Number) {
        let index = self.index;
        let is_named = |repo: &str| {
            repo.eq_ignore_ascii_case(&typed.repo)
                || repo
                    .rsplit('/')
                    .next()
                    .is_some_and(|leaf| leaf.eq_ignore_ascii_case(&typed.repo))
        };
        for id in index.all().filter(|&id| {
            index.entry(id).number == Some(typed.number) && is_named(index.row(id).repo())
        }) {
            self.note(id, Match::Number);
        }
        for citation in index.citations() {
            if matches!(citation.aim, Aim::OtherRepo { number, .. } if number == typed.number)
                && is_named(index.spelling(&citation).name)
            {
                self.note(citation.entry, citation.claim.kind().into());
            }
        }
    }

    fn key(&mut self, word: &str) {
        let (index, key) = (self.index, word.to_uppercase());
        for citation in index
            .citations()
            .filter(|citation| citation.aim == Aim::Key)
        {
            match index.spelling(&citation).name.strip_prefix(&key) {
                Some("") => self.note(citation.entry, citation.claim.kind().into()),
                Some(_) => self.note(citation.entry, Match::Prefix),
                None => {}
            }
        }
        let holding = entries_holding(index, word, |text, at| {
            text::stands_alone(text, at, word.len())
        });
        index
            .all()
            .filter(|id| holding[id.index()])
            .for_each(|id| self.note(id, Match::Text));
    }

    fn commit(&mut self, hex: &str) {
        let index = self.index;
        for node in index.commits_starting_with(hex) {
            index
                .entries_for(node)
                .into_iter()
                .for_each(|id| self.note(id, Match::Commit));
        }
    }

    /// A backport of a fix answers for the issue too, and ranks after the fix itself.
    fn pass_to_backports(&mut self) {
        let index = self.index;
        let fixes: Vec<_> = index
            .all()
            .filter(|id| matches!(self.found[id.index()], Some(Match::Fixes | Match::MayFix)))
            .collect();
        for copy in fixes.into_iter().flat_map(|fix| index.backports(fix)) {
            self.found[copy.index()] = self.found[copy.index()]
                .filter(|&why| why < Match::Fixes)
                .or(Some(Match::Backports));
        }
    }
}

/// The backports of an issue's fixes. They are shown although they are on other branches.
pub fn backports_elsewhere(
    index: &Index,
    matches: &PerEntry<Option<Match>>,
    candidates: &[EntryId],
) -> Vec<EntryId> {
    if index.scope.chosen || index.scope.all {
        return Vec::new();
    }
    let fixes = candidates
        .iter()
        .filter(|id| matches!(matches[id.index()], Some(Match::Fixes | Match::MayFix)));
    let mut copies: Vec<_> = fixes
        .flat_map(|&fix| index.backports(fix))
        .filter(|copy| !candidates.contains(copy))
        .collect();
    copies.sort_by_key(|&copy| (std::cmp::Reverse(index.entry(copy).seconds), copy));
    copies.dedup();
    copies
}

fn starts_with(mut number: u32, prefix: u32) -> bool {
    while number > prefix {
        number /= 10;
    }
    number == prefix
}
