//! How far the synced data can be relied on.

use jiff::Timestamp;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SyncState {
    /// No remote leads to a forge that can be synced.
    #[default]
    Impossible,
    Never,
    /// Some PRs were read, but no sync has reached the end.
    Partial,
    Finished(Timestamp),
    /// The store can't be used, so all answers are git's. The text names the cause and the remedy.
    Unusable(String),
}
