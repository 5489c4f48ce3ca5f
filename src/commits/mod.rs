//! Everything that a commit's id determines: its parents, its tree and its parsed message.
//!
//! Nothing here depends on today's refs, so a fetch or a force-push invalidates none of it. Of the
//! settings, only `mergelog.pullPattern` does.

mod changes;
mod draft;
mod ids;
mod index;
mod nodes;
mod people;
mod record;
mod records;
mod records_builder;
mod row;
mod saved;
mod segment;
mod stack;
mod synced;
mod synced_builder;
mod walk;

pub use changes::{Change, Changes, Direction, FileMark, Patch, Tally, Witness, count_shared};
pub use ids::{NodeId, prefix_of_hex};
pub use people::{PersonId, PersonRef};
pub use record::{Flag, Flags};
pub use row::{Row, RowId};
pub use saved::{open_latest, open_segments, save};
pub use stack::{Commits, Links};
pub use synced::{NameId, Synced, SyncedPull, SyncedRows};
pub use synced_builder::{SyncedBuilder, parse_pull};
pub use walk::read_new;
#[cfg(any(test, fuzzing))]
pub use {
    draft::from_memory,
    segment::{Counts, Segment},
};
