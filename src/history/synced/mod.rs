//! Where synced PRs meet commits, and what only a forge can tell of an entry.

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
