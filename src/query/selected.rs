//! The entries that git picked out for one filter.

use crate::history::{EntryId, History};
use crate::model::Touch;

pub struct Selected {
    /// Indexed by `EntryId`.
    is_selected: Vec<bool>,
    /// Why the answer may not be what the user meant.
    pub warning: Option<String>,
    /// The files that the filter is about, from the root, where these are not what was typed.
    pub files: Vec<String>,
    /// For a filter on lines, the commits that changed them.
    pub touches: Vec<Touch>,
}

impl Selected {
    pub fn new(history: &History, entries: impl IntoIterator<Item = EntryId>) -> Self {
        let mut is_selected = vec![false; history.all().len()];
        for entry in entries {
            is_selected[entry.index()] = true;
        }
        Self {
            is_selected,
            warning: None,
            files: Vec::new(),
            touches: Vec::new(),
        }
    }

    pub fn has(&self, entry: EntryId) -> bool {
        self.is_selected[entry.index()]
    }
}
