//! Where synced PRs meet commits, and what only a forge can tell of an entry.
//!
//! A synced PR goes through the same parser as a message, into one more segment that has rows but no
//! commits. `joins.rs` decides which commit each PR is, and the entries stage gives that entry the PR's
//! row as its title. Later stages read that row like any other.

mod answers;
mod copies;
mod fixed_issues;
mod joins;
mod pushed;
mod rebase;
mod state;
#[cfg(test)]
mod tests;

pub use answers::Merger;
pub use fixed_issues::FixedIssues;
pub use joins::Joins;
pub use state::SyncState;
