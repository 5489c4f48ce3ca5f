//! Keeps one answer for each entry that is asked about.

use std::sync::OnceLock;

use super::entries::EntryId;

/// Room is made for this many entries at a time, so that a start costs nothing for the rest.
const PAGE: usize = 256;

pub struct PerEntry<T>(Vec<OnceLock<Box<[OnceLock<T>]>>>);

impl<T> PerEntry<T> {
    pub fn new(entries: usize) -> Self {
        Self(
            (0..entries.div_ceil(PAGE))
                .map(|_| OnceLock::new())
                .collect(),
        )
    }

    fn cell(&self, id: EntryId) -> &OnceLock<T> {
        let page =
            self.0[id.index() / PAGE].get_or_init(|| (0..PAGE).map(|_| OnceLock::new()).collect());
        &page[id.index() % PAGE]
    }

    pub fn get(&self, id: EntryId) -> Option<&T> {
        self.cell(id).get()
    }

    /// No lock is held meanwhile, so `work_out` may ask about other entries. Two threads may both
    /// work an answer out, and get the same.
    pub fn get_or(&self, id: EntryId, work_out: impl FnOnce() -> T) -> &T {
        self.get(id).unwrap_or_else(|| {
            let answer = work_out();
            self.cell(id).get_or_init(|| answer)
        })
    }
}
