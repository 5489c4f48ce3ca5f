//! The values that are offered for the filter at the end of the query.

use crate::history::History;
use crate::{query, text};

/// No row has room for more, and typing another letter is quicker than stepping this far.
const MOST_OFFERS: usize = 30;

#[derive(Default)]
pub struct Offers {
    /// The best come first.
    pub shown: Vec<String>,
    pub selected: usize,
    branches: Vec<String>,
    /// The query that `shown` is for, and where its last value starts.
    asked: Option<(String, usize)>,
    /// The last filter's values, each also folded. Finding them takes a pass over all entries.
    known: Option<(String, Vec<[String; 2]>)>,
}

impl Offers {
    pub fn set_branches(&mut self, branches: Vec<String>) {
        self.branches = branches;
        self.forget();
    }

    /// For when the history has changed.
    pub fn forget(&mut self) {
        (self.asked, self.known) = (None, None);
    }

    /// `typed` is empty unless the cursor is at the end of the query.
    pub fn refresh(&mut self, typed: &str, history: &History) {
        if self.asked.as_ref().is_some_and(|(asked, _)| asked == typed) {
            return;
        }
        let (name, value) = last_term(typed).split_once(':').unwrap_or_default();
        let filter = name.trim_start_matches('-').to_ascii_lowercase();
        self.known.take_if(|(known, _)| *known != filter);
        let (_, values) = self.known.get_or_insert_with(|| {
            let values = query::values(&filter, history, &self.branches).into_iter();
            (
                filter,
                values.map(|it| [it.to_owned(), text::fold(it)]).collect(),
            )
        });
        let part = text::fold(value.trim_matches('"'));
        let mut fitting: Vec<_> = values.iter().filter(|[_, it]| it.contains(&part)).collect();
        fitting.sort_by_key(|[_, it]| (*it != part, !it.starts_with(&part)));
        let fitting = fitting.into_iter().take(MOST_OFFERS);
        self.shown = fitting.map(|[value, _]| value.clone()).collect();
        // A value that is complete, with no other to choose, needs no help.
        if matches!(&self.shown[..], [only] if text::fold(only) == part) {
            self.shown.clear();
        }
        (self.selected, self.asked) = (0, Some((typed.to_owned(), typed.len() - value.len())));
    }

    pub fn select_next(&mut self) {
        self.selected = (self.selected + 1) % self.shown.len().max(1);
    }

    /// The query with the selected value. `None` when it already has that.
    pub fn completed(&self) -> Option<String> {
        let ((typed, start), value) = (self.asked.as_ref()?, self.shown.get(self.selected)?);
        let (before, so_far) = typed.split_at(*start);
        let quote = if value.contains(char::is_whitespace) {
            "\""
        } else {
            ""
        };
        let whole = format!("{quote}{}{quote}", value.replace('"', ""));
        (text::fold(so_far) != text::fold(&whole)).then(|| format!("{before}{whole} "))
    }
}

/// What follows the last space outside quotes.
fn last_term(typed: &str) -> &str {
    let mut quoted = false;
    let ends_term = |c: char| {
        quoted ^= c == '"';
        c.is_whitespace() && !quoted
    };
    typed.split(ends_term).fold("", |_, term| term)
}
