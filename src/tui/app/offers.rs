//! The values that are offered for the filter at the end of the query.

use crate::history::History;
use crate::model::ObjectId;
use crate::{query, text};

/// No row has room for more, and typing another letter is quicker than stepping this far.
const MOST_OFFERS: usize = 30;
const PATH_FILTERS: [&str; 2] = ["path", "follow"];

#[derive(Default)]
pub struct Offers {
    /// The best come first.
    pub shown: Vec<String>,
    pub selected: usize,
    branches: Vec<String>,
    files: Vec<String>,
    /// The commit whose files were last asked for.
    files_of: Option<ObjectId>,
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

    pub fn set_files(&mut self, files: Vec<String>) {
        self.files = files;
        self.forget();
    }

    /// Whether to list the files now. That reads every tree, so it waits until a path is typed.
    pub fn asks_for_files(&mut self, history: &History) -> bool {
        let head = history.scope().head;
        self.is_for_path() && self.files_of.replace(head) != Some(head)
    }

    fn is_for_path(&self) -> bool {
        let filter = self.known.as_ref().map(|(filter, _)| &**filter);
        filter.is_some_and(|filter| PATH_FILTERS.contains(&filter))
    }

    /// A value as it is shown. The folders that are typed already would fill the row.
    pub fn label<'a>(&self, value: &'a str) -> &'a str {
        let rest = || {
            let (typed, start) = self.asked.as_ref().filter(|_| self.is_for_path())?;
            let so_far = typed[*start..].replace('"', "");
            value.strip_prefix(&so_far[..=so_far.rfind('/')?])
        };
        rest().filter(|rest| !rest.is_empty()).unwrap_or(value)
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
            let values = match PATH_FILTERS.contains(&&*filter) {
                true => self.files.iter().map(String::as_str).collect(),
                false => query::values(&filter, history, &self.branches),
            };
            let values = values.into_iter();
            (
                filter,
                values.map(|it| [it.to_owned(), text::fold(it)]).collect(),
            )
        });
        let part = text::fold(&value.replace('"', ""));
        let mut fitting: Vec<_> = values.iter().filter(|[_, it]| it.contains(&part)).collect();
        fitting.sort_by_key(|[_, it]| {
            (
                it.trim_end_matches('/') != part.trim_end_matches('/'),
                !it.starts_with(&part),
            )
        });
        let fitting = fitting.into_iter().take(MOST_OFFERS);
        self.shown = fitting.map(|[value, _]| value.clone()).collect();
        // A value that is complete, with no other to choose, needs no help.
        if matches!(&self.shown[..], [only] if only == value || (!self.is_for_path() && text::fold(only) == part))
        {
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
        // After a folder, the path may go on.
        let gap = if value.ends_with('/') { "" } else { " " };
        // Git tells paths apart by their letter case.
        let is_typed = so_far.trim_end_matches('/') == whole.trim_end_matches('/')
            || (!self.is_for_path() && text::fold(so_far) == text::fold(&whole));
        (!is_typed).then(|| format!("{before}{whole}{gap}"))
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
