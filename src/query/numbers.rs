//! Numbers, tracker keys and commit hashes: matched exactly, and ranked by what they mean to an entry.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::changelog::changelog_lines;
use super::hit::Match;
use super::terms::{Number, Spelling, Test};
use crate::commits::RowId;
use crate::history::{CitationTarget, EntryId, History};
use crate::message::{Cited, Form, advisory_named};
use crate::model::{Platform, Space};
use crate::text;

/// The best meaning that a term has to each entry which it means anything to.
pub type Matches = FxHashMap<EntryId, Match>;

/// `None` for a term that is no number, key or known commit here.
pub fn matches(history: &History, test: &Test) -> Option<Matches> {
    let home = history.home();
    let mut finder = Finder {
        history,
        found: Matches::default(),
    };
    let is_known_commit =
        |word| text::is_commit_hash(word) && history.commits_starting_with(word).next().is_some();
    let in_forges_words = issue_in_forges_words(test, home.platform());
    match in_forges_words.as_ref().unwrap_or(test) {
        Test::Number(Number {
            spelling: Spelling::Lettered(_),
            ..
        }) if home.platform() != Platform::Phabricator => return None,
        Test::Number(number) if home.is_own(&number.repo) => finder.own_number(number),
        Test::Number(number) => finder.other_repo(number),
        Test::Word(word) if advisory_named(word).is_some() || is_key(history, word) => {
            finder.key(word)
        }
        Test::Word(word) if is_known_commit(word) => finder.commit(word),
        _ => return None,
    }
    if finder.found.values().all(|&why| why > Match::MayFix) {
        let lines = changelog_lines(history, test).unwrap_or_default();
        for entry in lines.into_iter().filter_map(|line| line.entry) {
            finder.note(entry, Match::Changelog);
        }
    }
    finder.pass_to_backports();
    Some(finder.found)
}

/// `GL-40` on GitLab, and `AB#40` on Azure DevOps.
fn issue_in_forges_words(test: &Test, platform: Platform) -> Option<Test> {
    let typed = match test {
        Test::Word(word) => word.clone(),
        Test::Number(number) => format!("{}#{}", number.repo, number.number),
        _ => return None,
    };
    let cited = Cited::named(Form::Key, &typed).on(platform);
    (cited.form == Form::Issue).then_some(Test::Number(Number {
        number: cited.number,
        repo: String::new(),
        spelling: Spelling::Exact(Space::Issue),
    }))
}

fn is_key(history: &History, word: &str) -> bool {
    word.split_once('-')
        .is_some_and(|(_, number)| text::whole_number(number).is_some())
        && history.home().is_tracker_key(&word.to_uppercase())
}

/// What a typed number can count on this forge, or `None` for anything.
pub fn space_of(history: &History, number: &Number) -> Option<Space> {
    let platform = history.home().platform();
    match number.spelling {
        Spelling::Bare => None,
        _ if platform.shares_numbers() => None,
        // Some forges keep the numbers apart and yet write both with `#`.
        Spelling::Hash if platform.sigil(Space::Pull) == "#" => None,
        Spelling::Hash | Spelling::Exact(Space::Either) => Some(Space::Issue),
        Spelling::Lettered(space) | Spelling::Exact(space) => Some(space),
    }
}

/// The numbers that start with the digits of `number`: itself, then those with one more digit, and so on.
fn continuations(number: u32) -> impl Iterator<Item = Range<u64>> {
    let first = u64::from(number)..u64::from(number) + 1;
    let longer = |range: &Range<u64>| Some(10 * range.start..10 * range.end);
    std::iter::successors(Some(first), longer)
        .take_while(|range| range.start <= u32::MAX.into() && range.start > 0)
}

fn is_fix(why: Match) -> bool {
    matches!(why, Match::Fixes | Match::MayFix)
}

struct Finder<'a> {
    history: &'a History,
    found: Matches,
}

impl Finder<'_> {
    fn note(&mut self, entry: EntryId, why: Match) {
        let best = self.found.entry(entry).or_insert(why);
        *best = why.min(*best);
    }

    fn note_row(&mut self, row: RowId, why: Match) {
        if let Some(owner) = self.history.owner_of_row(row) {
            self.note(owner, why);
        }
    }

    fn own_number(&mut self, typed: &Number) {
        let (history, wanted) = (self.history, typed.number);
        let space = space_of(history, typed);
        let fits = |cited: Space| {
            space.is_none_or(|space| (space == Space::Pull) == (cited == Space::Pull))
        };
        let is_still_typing = !matches!(typed.spelling, Spelling::Exact(_));
        let lengths = if is_still_typing { usize::MAX } else { 1 };
        for (more_digits, numbers) in continuations(wanted).take(lengths).enumerate() {
            let judge = |exact| {
                if more_digits == 0 {
                    exact
                } else {
                    Match::Prefix
                }
            };
            for entry in history.numbered(numbers.clone()) {
                if fits(Space::Pull) && (is_still_typing || !entry.is_foreign()) {
                    self.note(entry.id(), judge(Match::Number));
                }
            }
            for citation in history.citations().of_numbers(numbers) {
                if matches!(citation.target(), CitationTarget::Own { space, .. } if fits(space)) {
                    self.note(citation.entry(), judge(citation.claim().kind().into()));
                }
            }
        }
        if fits(Space::Pull) {
            self.around_pull(wanted);
        }
        if fits(Space::Issue) {
            self.in_news(wanted);
        }
        if space.is_none() {
            for row in history.messages().holding_number(wanted) {
                self.note_row(row, Match::Text);
            }
        }
        let digits = wanted.to_string();
        if typed.spelling == Spelling::Bare && text::is_commit_hash(&digits) {
            self.commit(&digits);
        }
    }

    /// A number that is known to be a PR's is no issue's, and needs no look at the trees.
    fn in_news(&mut self, number: u32) {
        let history = self.history;
        if history
            .pull(number)
            .is_some_and(|pull| pull.platform().shares_numbers())
        {
            return;
        }
        let of_issue = history
            .news_of_issues()
            .filter(|&(issue, _)| issue == number);
        for &(entry, claim) in of_issue.flat_map(|(_, entries)| entries) {
            self.note(entry, claim.kind().into());
        }
    }

    /// The PR's reverts and backports, which need not cite it, and the PRs that it was tested with.
    fn around_pull(&mut self, number: u32) {
        if let Some(pull) = self.history.pull(number) {
            for revert in pull.stated_reverts() {
                self.note(revert.id(), Match::Reverts);
            }
            for copy in pull.stated_copies() {
                self.note(copy.id(), Match::Backports);
            }
        }
        for row in self.history.messages().in_batch_with(number) {
            self.note_row(row, Match::Batch);
        }
    }

    fn other_repo(&mut self, typed: &Number) {
        let history = self.history;
        let is_named = |repo: &str| {
            let leaf = repo.rsplit('/').next().unwrap_or(repo);
            repo.eq_ignore_ascii_case(&typed.repo) || leaf.eq_ignore_ascii_case(&typed.repo)
        };
        let wanted = u64::from(typed.number);
        for entry in history.numbered(wanted..wanted + 1) {
            if is_named(entry.row().repo()) {
                self.note(entry.id(), Match::Number);
            }
        }
        for citation in history.citations().of_numbers(wanted..wanted + 1) {
            if matches!(citation.target(), CitationTarget::OtherRepo { .. })
                && is_named(history.entry(citation.entry()).spelling(&citation).name)
            {
                self.note(citation.entry(), citation.claim().kind().into());
            }
        }
    }

    fn key(&mut self, word: &str) {
        let (history, key) = (
            self.history,
            advisory_named(word).unwrap_or_else(|| word.to_uppercase()),
        );
        for citation in history.citations().of_keys(&key) {
            let why = match history.entry(citation.entry()).spelling(&citation).name == key {
                true => citation.claim().kind().into(),
                false => Match::Prefix,
            };
            self.note(citation.entry(), why);
        }
        history.messages().scan(
            word.as_bytes(),
            |text, at| text::stands_alone(text, at, word.len()),
            |row| self.note_row(row, Match::Text),
        );
    }

    fn commit(&mut self, hex: &str) {
        for commit in self.history.commits_starting_with(hex) {
            commit.entries().for_each(|id| self.note(id, Match::Commit));
        }
    }

    /// A backport of a fix answers for the issue too, and ranks after the fix itself.
    fn pass_to_backports(&mut self) {
        let fixes = self.found.iter().filter(|&(_, &why)| is_fix(why));
        let copies: Vec<_> = fixes
            .flat_map(|(&fix, _)| self.history.entry(fix).stated_copies())
            .collect();
        for copy in copies {
            let why = self.found.entry(copy.id()).or_insert(Match::Backports);
            if *why >= Match::Fixes {
                *why = Match::Backports;
            }
        }
    }
}

/// The backports of an issue's listed fixes. They are shown although they are on other branches.
pub fn backports_elsewhere(
    history: &History,
    matches: &Matches,
    listed: &[EntryId],
) -> Vec<EntryId> {
    if history.scope().chosen || history.scope().all {
        return Vec::new();
    }
    let fixes = listed
        .iter()
        .filter(|id| matches.get(id).is_some_and(|&why| is_fix(why)));
    let mut copies: Vec<_> = fixes
        .flat_map(|&fix| history.entry(fix).stated_copies())
        .collect();
    copies.retain(|copy| history.place_in_list(copy.id()).is_none());
    copies.sort_by_key(|copy| Reverse(copy.time_order()));
    copies.dedup();
    copies.into_iter().map(|copy| copy.id()).collect()
}
