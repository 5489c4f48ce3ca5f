//! Which closing words say nothing, because nearly every commit around an entry has them.

use crate::commits::Row;
use crate::history::{EntryId, EntryRef, History};
use crate::message::ClosingWords;

/// Habits change over the years, so they are told from this many entries on each side.
const NEIGHBOURS: usize = 100;
/// Fewer entries than this show no habit.
const FEWEST_ENTRIES: usize = 10;
/// Even a project that does little but fix its issues closes one with fewer of its commits.
const HABIT_PERCENT: usize = 60;

/// For each entry, how many before it use each word. The last item counts them all.
pub struct Habits(Vec<[u32; ClosingWords::EACH.len()]>);

/// The messages that are an entry's own: git's, the forge's, and those of its commits.
pub fn rows_of(entry: EntryRef<'_>) -> impl Iterator<Item = Row<'_>> {
    let merged = entry.merged().filter_map(|commit| commit.row());
    [entry.row(), entry.title_row()].into_iter().chain(merged)
}

pub fn closing_words(entry: EntryRef<'_>) -> ClosingWords {
    let words = rows_of(entry).map(Row::closing_words);
    words.fold(ClosingWords::default(), ClosingWords::with)
}

impl Habits {
    pub fn of(history: &History) -> Self {
        let mut counts = [0; ClosingWords::EACH.len()];
        let mut running = vec![counts];
        for id in history.all() {
            let words = closing_words(history.entry(id));
            for (count, word) in counts.iter_mut().zip(ClosingWords::EACH) {
                *count += u32::from(words.has(word));
            }
            running.push(counts);
        }
        Self(running)
    }

    /// Those of an entry's closing words that are no habit of the entries around it, and so are a sign
    /// of a fix.
    pub fn telling(&self, id: EntryId, words: ClosingWords) -> ClosingWords {
        let start = id.index().saturating_sub(NEIGHBOURS);
        let end = (id.index() + NEIGHBOURS + 1).min(self.0.len() - 1);
        let is_habit = |nth: usize| {
            let users = (self.0[end][nth] - self.0[start][nth]) as usize;
            end - start >= FEWEST_ENTRIES && 100 * users >= HABIT_PERCENT * (end - start)
        };
        let each = ClosingWords::EACH.into_iter().enumerate();
        let telling = each.filter(|&(nth, word)| words.has(word) && !is_habit(nth));
        telling.fold(ClosingWords::default(), |all, (_, word)| all.with(word))
    }
}
