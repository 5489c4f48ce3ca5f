//! Words and phrases: where in an entry they are, and what that costs in rank.

use std::cell::OnceCell;

use memchr::memmem::Finder;

use super::hit::Match;
use super::loose::{Loose, is_word_end, is_word_start};
use super::parse::{Spelling, Test};
use crate::commits::{PersonId, Row};
use crate::history::{EntryRef, History};
use crate::model::Platform;

/// Costs add up over a query's words, and the cheapest entry comes first. Each example is for the
/// query `load`.
mod cost {
    /// "Load the index" is most likely what was meant.
    pub const TITLE_WORD: u32 = 0;
    /// "Loader waits" is next, since people stop typing early.
    pub const TITLE_PREFIX: u32 = 1;
    /// "Retry an upload" has the letters by chance.
    pub const TITLE_INSIDE: u32 = 2;
    /// The branch `load-fix` names the subject too, but it isn't on the screen to be recognised.
    pub const AUTHOR_OR_BRANCH: u32 = 3;
    /// The issue "Load hangs" is about what its fix does, though only the references show it.
    pub const FIXED_ISSUE: u32 = 10;
    /// A description mentions many things. One word there costs more than a dozen anywhere above.
    pub const BODY: u32 = 40;
    /// "Lead the way" comes after every exact hit, even of two dozen words that are all in a body.
    pub const LOOSE_TITLE: u32 = 1_000;
    /// The login `lloyd` comes after the worst loose match in a title, which costs 20 more than the best.
    pub const LOOSE_AUTHOR_OR_BRANCH: u32 = 1_030;
}

/// One pass over all text beats reading entries one by one, once one in this many is a candidate.
const SCAN_SHARE: usize = 8;

/// Where an entry has a word.
pub struct Sighting {
    pub cost: u32,
    pub why: Match,
}

pub struct Word<'a> {
    history: &'a History,
    finder: Finder<'static>,
    loose: Option<Loose>,
    /// Indexed by `EntryId`. `None` when so few entries are left that each is read by itself.
    holding: Option<Vec<bool>>,
    /// The same for the titles of the issues that they fix. It is empty when nothing is synced.
    fixing: Option<Vec<bool>>,
    /// Indexed by `PersonId`, and filled as authors are met.
    author_costs: Vec<OnceCell<Option<u32>>>,
}

/// The folded text that a term stands for.
pub fn text_of(test: &Test) -> Option<String> {
    match test {
        Test::Word(text) | Test::Phrase(text) => Some(text.clone()),
        Test::Number(number) => Some(match number.spelling {
            Spelling::Lettered(space) => {
                let letter = Platform::Phabricator.sigil(space).to_lowercase();
                format!("{letter}{}", number.number)
            }
            _ => number.number.to_string(),
        }),
        Test::Filter(_) => None,
    }
}

/// Which entries hold `needle` in their own text or in that of their commits.
fn entries_holding(history: &History, needle: &str) -> Vec<bool> {
    let mut holding = vec![false; history.all().len()];
    let note = |row| {
        if let Some(owner) = history.owner_of_row(row) {
            holding[owner.index()] = true;
        }
    };
    history
        .messages()
        .scan(needle.as_bytes(), |_, _| true, note);
    holding
}

/// Which entries fix an issue with `needle` in its title.
fn entries_fixing(history: &History, needle: &str) -> Vec<bool> {
    if history.messages().synced().is_none() {
        return Vec::new();
    }
    let (mut fixing, needle) = (vec![false; history.all().len()], Finder::new(needle));
    for (entry, title) in history.folded_issue_titles() {
        fixing[entry.index()] |= needle.find(title).is_some();
    }
    fixing
}

impl<'a> Word<'a> {
    pub fn new(history: &'a History, test: &Test, forgiving: bool, candidates: usize) -> Self {
        let text = text_of(test).unwrap_or_default();
        let scans = candidates * SCAN_SHARE >= history.all().len();
        Self {
            history,
            finder: Finder::new(&text).into_owned(),
            loose: Loose::new(&text).filter(|_| forgiving && matches!(test, Test::Word(_))),
            holding: scans.then(|| entries_holding(history, &text)),
            fixing: scans.then(|| entries_fixing(history, &text)),
            author_costs: vec![OnceCell::new(); history.messages().people_count()],
        }
    }

    fn is_held_by(&self, entry: EntryRef<'_>) -> bool {
        let holds = |row: Row<'_>| self.finder.find(row.folded_text()).is_some();
        match &self.holding {
            Some(holding) => holding[entry.id().index()],
            None => {
                holds(entry.row())
                    || entry.synced_row().is_some_and(holds)
                    || entry.merged().filter_map(|commit| commit.row()).any(holds)
            }
        }
    }

    fn is_in_issue_of(&self, entry: EntryRef<'_>) -> bool {
        match &self.fixing {
            Some(fixing) => fixing.get(entry.id().index()) == Some(&true),
            None => (entry.folded_issue_titles()).any(|title| self.finder.find(title).is_some()),
        }
    }

    fn author_cost(&self, author: PersonId) -> Option<u32> {
        *self.author_costs[author.index()].get_or_init(|| {
            let name = self.history.folded_name(author);
            match self.finder.find(name) {
                Some(_) => Some(cost::AUTHOR_OR_BRANCH),
                None => Some(cost::LOOSE_AUTHOR_OR_BRANCH + self.loose.as_ref()?.find(name)?.cost),
            }
        })
    }

    pub fn find(&self, entry: EntryRef<'_>) -> Option<Sighting> {
        let in_head = |cost| Sighting {
            cost,
            why: Match::Title,
        };
        let authors = [Some(entry.author_id()), entry.replaced_author_id()];
        let authors = authors.into_iter().flatten();
        let author = authors.filter_map(|it| self.author_cost(it)).min();
        let exact_author = author.filter(|&cost| cost < cost::BODY);
        let (title, branch) = (
            || entry.title_row().folded_title(),
            || entry.row().folded_branch(),
        );
        let is_in_issue = self.is_in_issue_of(entry);
        if is_in_issue || self.is_held_by(entry) {
            let in_branch = || self.finder.find(branch()).map(|_| cost::AUTHOR_OR_BRANCH);
            let head = self.in_title(title()).or(exact_author).or_else(in_branch);
            let (cost, why) = match is_in_issue {
                true => (cost::FIXED_ISSUE, Match::Issue),
                false => (cost::BODY, Match::Body),
            };
            return Some(head.map_or(Sighting { cost, why }, in_head));
        }
        let loosely = |text, base| Some(base + self.loose.as_ref()?.find(text)?.cost);
        exact_author
            .or_else(|| loosely(title(), cost::LOOSE_TITLE))
            .or(author)
            .or_else(|| loosely(branch(), cost::LOOSE_AUTHOR_OR_BRANCH))
            .map(in_head)
    }

    fn in_title(&self, title: &[u8]) -> Option<u32> {
        let length = self.finder.needle().len();
        let cost_at = |at: usize| match (is_word_start(title, at), is_word_end(title, at + length))
        {
            (true, true) => cost::TITLE_WORD,
            (true, false) => cost::TITLE_PREFIX,
            (false, _) => cost::TITLE_INSIDE,
        };
        self.finder.find_iter(title).map(cost_at).min()
    }
}
