//! The stage that decides which commits are entries, in what order, and which entry landed every
//! other commit.

mod builder;
mod entry;
mod forward_merges;
mod stage;

pub use entry::{Entry, EntryId, Kind};
pub use stage::Entries;
