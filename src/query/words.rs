//! Words and phrases: where in an entry they are, and what that costs in rank.

use std::cell::OnceCell;

use memchr::memmem::Finder;

use super::loose::{Loose, is_word_end, is_word_start};
use super::parse::{Spelling, Test};
use super::{Match, PerEntry, entries_holding};
use crate::commits::{PersonId, Row};
use crate::history::{EntryId, Index};
use crate::model::Platform;

/// Costs add up over a query's words. The gaps keep every exact hit ahead of every mistyped one,
/// and a title ahead of a body, for any query that people type.
mod cost {
    pub const TITLE_WORD: u32 = 0;
    pub const TITLE_PREFIX: u32 = 1;
    pub const TITLE_INSIDE: u32 = 2;
    pub const AUTHOR_OR_BRANCH: u32 = 3;
    pub const BODY: u32 = 40;
    pub const LOOSE_TITLE: u32 = 1_000;
    pub const LOOSE_AUTHOR_OR_BRANCH: u32 = 1_030;
}

/// One pass over all text beats reading entries one by one, from this share of them.
const SCAN_SHARE: usize = 8;

pub struct Found {
    pub cost: u32,
    pub why: Match,
}

pub struct Word<'a> {
    index: &'a Index,
    finder: Finder<'static>,
    loose: Option<Loose>,
    /// `None` when so few entries are left that each is read by itself.
    holding: Option<PerEntry<bool>>,
    /// Indexed by `PersonId`, and filled as authors are met.
    author_costs: Vec<OnceCell<Option<u32>>>,
}

/// The folded text that a term stands for.
pub fn text_of(test: &Test) -> Option<String> {
    match test {
        Test::Word(text) | Test::Phrase(text) => Some(text.clone()),
        Test::Number(number) => Some(match number.spelling {
            Spelling::Lettered(space) => format!(
                "{}{}",
                Platform::Phabricator.sigil(space).to_lowercase(),
                number.number
            ),
            _ => number.number.to_string(),
        }),
        Test::Filter(_) => None,
    }
}

impl<'a> Word<'a> {
    pub fn new(index: &'a Index, test: &Test, forgiving: bool, candidates: usize) -> Self {
        let text = text_of(test).unwrap_or_default();
        let finder = Finder::new(&text).into_owned();
        let loose = Loose::new(&text).filter(|_| forgiving && matches!(test, Test::Word(_)));
        let holding = (candidates * SCAN_SHARE >= index.all().len())
            .then(|| entries_holding(index, &text, |_, _| true));
        Self {
            index,
            holding,
            finder,
            loose,
            author_costs: vec![OnceCell::new(); index.store.people().len()],
        }
    }

    fn is_held_by(&self, id: EntryId) -> bool {
        let holds = |row: Row<'_>| self.finder.find(row.folded_text()).is_some();
        match &self.holding {
            Some(holding) => holding[id.index()],
            None => {
                holds(self.index.row(id))
                    || self
                        .index
                        .merged(id)
                        .iter()
                        .filter_map(|&node| self.index.store.first_row(node))
                        .any(holds)
            }
        }
    }

    fn author_cost(&self, author: PersonId) -> Option<u32> {
        *self.author_costs[author.index()].get_or_init(|| {
            let name = self.index.folded_names()[author.index()].as_bytes();
            match self.finder.find(name) {
                Some(_) => Some(cost::AUTHOR_OR_BRANCH),
                None => Some(cost::LOOSE_AUTHOR_OR_BRANCH + self.loose.as_ref()?.find(name)?.cost),
            }
        })
    }

    pub fn find(&self, id: EntryId) -> Option<Found> {
        let index = self.index;
        let in_head = |cost| Found {
            cost,
            why: Match::Title,
        };
        let author = self.author_cost(index.entry(id).author);
        let exact_author = author.filter(|&cost| cost < cost::BODY);
        if self.is_held_by(id) {
            let in_branch = || {
                self.finder
                    .find(index.row(id).folded_branch())
                    .map(|_| cost::AUTHOR_OR_BRANCH)
            };
            let head = self
                .in_title(index.title_row(id).folded_title())
                .or(exact_author)
                .or_else(in_branch);
            return Some(head.map_or(
                Found {
                    cost: cost::BODY,
                    why: Match::Body,
                },
                in_head,
            ));
        }
        let loosely = |text, base| Some(base + self.loose.as_ref()?.find(text)?.cost);
        exact_author
            .or_else(|| loosely(index.title_row(id).folded_title(), cost::LOOSE_TITLE))
            .or(author)
            .or_else(|| loosely(index.row(id).folded_branch(), cost::LOOSE_AUTHOR_OR_BRANCH))
            .map(in_head)
    }

    fn in_title(&self, title: &[u8]) -> Option<u32> {
        let cost_at = |at: usize| match (
            is_word_start(title, at),
            is_word_end(title, at + self.finder.needle().len()),
        ) {
            (true, true) => cost::TITLE_WORD,
            (true, false) => cost::TITLE_PREFIX,
            (false, _) => cost::TITLE_INSIDE,
        };
        self.finder.find_iter(title).map(cost_at).min()
    }
}
