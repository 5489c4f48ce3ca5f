//! What the notes don't list, so that the user can be told.

use std::collections::BTreeMap;

/// In the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// Direct commits are a small share of the work.
    Direct,
    /// It only sets the version of a release.
    ReleaseCommit,
    /// Its note says "none".
    Declined,
    /// A change and its revert.
    Cancelled,
    /// A forward merge took it in without its changes.
    Dropped,
    /// The start of the range has a copy or the original.
    AlreadyShipped,
    /// It touched no file of the series that the notes are for.
    OtherSeries,
    /// Another entry of the range is the same change.
    Repeat,
    /// A merge whose work is all in its nested entries.
    EmptyMerge,
    Foreign,
}

#[derive(Default)]
pub struct LeftOut(BTreeMap<Reason, usize>);

impl LeftOut {
    /// Takes the items that `is_out` accepts from the list, and counts them.
    pub(super) fn take<T>(
        &mut self,
        reason: Reason,
        items: &mut Vec<T>,
        mut is_out: impl FnMut(&T) -> bool,
    ) {
        let before = items.len();
        items.retain(|item| !is_out(item));
        self.add(reason, before - items.len());
    }

    pub(super) fn add(&mut self, reason: Reason, count: usize) {
        if count > 0 {
            *self.0.entry(reason).or_default() += count;
        }
    }

    pub fn counts(&self) -> impl Iterator<Item = (Reason, usize)> {
        self.0.iter().map(|(&reason, &count)| (reason, count))
    }
}
