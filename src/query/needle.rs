//! Finds a word or phrase as it was typed, or in another form.

use std::cell::Cell;

use memchr::memmem::Finder;

use super::forms::Forms;
use crate::commits::{Commits, RowId};

/// The closer is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wording {
    OtherForm,
    Exact,
}

pub struct Needle {
    pub exact: Finder<'static>,
    forms: Option<Forms>,
}

impl Needle {
    pub fn new(folded: &str, takes_forms: bool) -> Self {
        Self {
            exact: Finder::new(folded).into_owned(),
            forms: takes_forms.then(|| Forms::new(folded)).flatten(),
        }
    }

    pub fn has_form_in(&self, text: &[u8]) -> bool {
        (self.forms.as_ref()).is_some_and(|forms| forms.find_all(text).next().is_some())
    }

    pub fn wording_in(&self, text: &[u8]) -> Option<Wording> {
        match self.exact.find(text) {
            Some(_) => Some(Wording::Exact),
            None => self.has_form_in(text).then_some(Wording::OtherForm),
        }
    }

    /// Does what `wording_in` does for the text of every row, in one pass.
    pub fn scan(&self, messages: &Commits, mut found: impl FnMut(RowId, Wording)) {
        let exact = self.exact.needle();
        let Some(forms) = &self.forms else {
            return messages.scan(exact, |_, _| true, |row| found(row, Wording::Exact));
        };
        let was_exact = Cell::new(false);
        let accept = |text: &[u8], at| {
            was_exact.set(text[at..].starts_with(exact));
            was_exact.get() || forms.end_of_one_at(text, at).is_some()
        };
        messages.scan(forms.start(), accept, |row| {
            // The pass skips the rest of a row, which may still have the word itself.
            if was_exact.get() {
                found(row, Wording::Exact);
            } else if let Some(wording) = self.wording_in(messages.row(row).folded_text()) {
                found(row, wording);
            }
        });
    }
}
