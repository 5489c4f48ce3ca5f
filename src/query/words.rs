//! Words and phrases: where in an entry they are, and what that costs in rank.

use std::sync::OnceLock;

use super::hit::Match;
use super::loose::{Loose, is_word_end, is_word_start};
use super::needle::{Needle, Wording};
use super::terms::{Spelling, Test};
use crate::commits::{PersonId, Row};
use crate::history::{EntryId, EntryRef, History};
use crate::model::Platform;
use crate::threads;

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
    /// For the query `loading`, "Load the index" is about it if the description has the word itself.
    pub const BODY_AND_TITLE_FORM: u32 = 30;
    /// For the query `loading`, "Load the index" comes after every exact hit, even of two dozen words
    /// that are all in a body.
    pub const TITLE_FORM: u32 = 970;
    /// "Lead the way" is a different word, unless the query was mistyped.
    pub const LOOSE_TITLE: u32 = 1_000;
    /// The login `lloyd` comes after the worst loose match in a title, which costs 20 more than the best.
    pub const LOOSE_AUTHOR_OR_BRANCH: u32 = 1_030;
    /// A dropped letter often leaves the stem as it was, and then the mistyped title is what was meant.
    pub const FIXED_ISSUE_FORM: u32 = 1_060;
    pub const BODY_FORM: u32 = 1_070;
}

/// One pass over all text beats reading entries one by one, once one in this many is a candidate.
const SCAN_SHARE: usize = 8;
/// Reading this many entries takes several times as long as starting a thread.
const RUN: usize = 2048;

/// Where an entry has a word.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub cost: u32,
    pub why: Match,
}

impl Sighting {
    pub fn is_mistyped(self) -> bool {
        (cost::LOOSE_TITLE..cost::FIXED_ISSUE_FORM).contains(&self.cost)
    }
}

pub struct Word<'a> {
    history: &'a History,
    needle: Needle,
    loose: Option<Loose>,
    /// Indexed by `EntryId`. `None` when so few entries are left that each is read by itself.
    holding: Option<Vec<Option<Wording>>>,
    /// The same for the titles of the issues that they fix. It is empty when nothing is synced.
    fixing: Option<Vec<Option<Wording>>>,
    /// Indexed by `PersonId`, and filled as authors are met.
    author_costs: Vec<OnceLock<Option<u32>>>,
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
fn entries_holding(history: &History, needle: &Needle) -> Vec<Option<Wording>> {
    let mut holding = vec![None; history.all().len()];
    needle.scan(history.messages(), |row, wording| {
        if let Some(owner) = history.owner_of_row(row) {
            holding[owner.index()] = holding[owner.index()].max(Some(wording));
        }
    });
    holding
}

/// Which entries fix an issue with `needle` in its title.
fn entries_fixing(history: &History, needle: &Needle) -> Vec<Option<Wording>> {
    if history.messages().synced().is_none() {
        return Vec::new();
    }
    let mut fixing = vec![None; history.all().len()];
    for (entry, title) in history.folded_issue_titles() {
        fixing[entry.index()] = fixing[entry.index()].max(needle.wording_in(title));
    }
    fixing
}

impl<'a> Word<'a> {
    pub fn new(history: &'a History, test: &Test, forgiving: bool, candidates: usize) -> Self {
        let text = text_of(test).unwrap_or_default();
        let scans = candidates * SCAN_SHARE >= history.all().len();
        let forgiving = forgiving && test.word().is_some();
        let needle = Needle::new(&text, forgiving);
        Self {
            history,
            loose: Loose::new(&text).filter(|_| forgiving),
            holding: scans.then(|| entries_holding(history, &needle)),
            fixing: scans.then(|| entries_fixing(history, &needle)),
            author_costs: vec![OnceLock::new(); history.messages().people_count()],
            needle,
        }
    }

    fn in_text_of(&self, entry: EntryRef<'_>) -> Option<Wording> {
        if let Some(holding) = &self.holding {
            return holding[entry.id().index()];
        }
        let merged = entry.merged().filter_map(|commit| commit.row());
        let rows = [entry.row()]
            .into_iter()
            .chain(entry.synced_row())
            .chain(merged);
        self.closest_in(rows.map(Row::folded_text))
    }

    fn in_issues_of(&self, entry: EntryRef<'_>) -> Option<Wording> {
        match &self.fixing {
            Some(fixing) => *fixing.get(entry.id().index())?,
            None => self.closest_in(entry.folded_issue_titles()),
        }
    }

    fn closest_in<'t>(&self, texts: impl Iterator<Item = &'t [u8]>) -> Option<Wording> {
        let mut wordings = texts.filter_map(|text| self.needle.wording_in(text));
        let first = wordings.next()?;
        let mut all = [first].into_iter().chain(wordings);
        all.find(|&wording| wording == Wording::Exact)
            .or(Some(first))
    }

    fn author_cost(&self, author: PersonId) -> Option<u32> {
        *self.author_costs[author.index()].get_or_init(|| {
            let name = self.history.folded_name(author);
            match self.needle.exact.find(name) {
                Some(_) => Some(cost::AUTHOR_OR_BRANCH),
                None => Some(cost::LOOSE_AUTHOR_OR_BRANCH + self.loose.as_ref()?.find(name)?.cost),
            }
        })
    }

    /// Does what `find` does for each entry, on all cores.
    pub fn find_in_each(&self, entries: impl Iterator<Item = EntryId>) -> Vec<Option<Sighting>> {
        let mut found: Vec<_> = entries.map(|id| (id, None)).collect();
        threads::in_runs(&mut found, RUN, |run| {
            for (id, sighting) in run {
                *sighting = self.find(self.history.entry(*id));
            }
        });
        found.into_iter().map(|(_, sighting)| sighting).collect()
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
        let (in_issue, in_text) = (self.in_issues_of(entry), self.in_text_of(entry));
        let elsewhere = |in_issue_cost, in_body_cost| {
            let (cost, why) = match in_issue >= in_text {
                true => (in_issue_cost, Match::Issue),
                false => (in_body_cost, Match::Body),
            };
            Sighting { cost, why }
        };
        let wording = in_issue.max(in_text);
        let has_form_in_title = || wording.is_some() && self.needle.has_form_in(title());
        if wording == Some(Wording::Exact) {
            let in_branch = || {
                self.needle
                    .exact
                    .find(branch())
                    .map(|_| cost::AUTHOR_OR_BRANCH)
            };
            let head = self.in_title(title()).or(exact_author).or_else(in_branch);
            return head.map(in_head).or_else(|| {
                let in_body = if has_form_in_title() {
                    cost::BODY_AND_TITLE_FORM
                } else {
                    cost::BODY
                };
                Some(elsewhere(cost::FIXED_ISSUE, in_body))
            });
        }
        let loosely = |text, base| Some(base + self.loose.as_ref()?.find(text)?.cost);
        exact_author
            .or_else(|| has_form_in_title().then_some(cost::TITLE_FORM))
            .or_else(|| loosely(title(), cost::LOOSE_TITLE))
            .or(author)
            .or_else(|| loosely(branch(), cost::LOOSE_AUTHOR_OR_BRANCH))
            .map(in_head)
            .or_else(|| wording.map(|_| elsewhere(cost::FIXED_ISSUE_FORM, cost::BODY_FORM)))
    }

    fn in_title(&self, title: &[u8]) -> Option<u32> {
        let length = self.needle.exact.needle().len();
        let cost_at = |at: usize| match (is_word_start(title, at), is_word_end(title, at + length))
        {
            (true, true) => cost::TITLE_WORD,
            (true, false) => cost::TITLE_PREFIX,
            (false, _) => cost::TITLE_INSIDE,
        };
        self.needle.exact.find_iter(title).map(cost_at).min()
    }
}
