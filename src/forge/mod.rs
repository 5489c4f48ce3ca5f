//! The sites that host pull requests: their addresses, their APIs, and the store of what was read.

mod addresses;
mod clients;
mod error;
mod fetcher;
mod hosts;
mod net;
mod notice;
mod page_size;
mod pass;
mod records;
mod site;
pub mod store;
mod stretch;
mod sync;
#[cfg(test)]
mod tests;
mod watcher;

pub use clients::can_be_synced;
pub use error::SyncError;
pub use hosts::platform_named_in;
#[cfg(any(test, fuzzing))]
pub use records::{Account, IssueState};
pub use records::{Ending, Issue, Landing, Number, Pull};
pub use site::{Site, is_web_address};
pub use sync::{Job, Mode, Summary};
pub use watcher::{Progress, Stage, Wait, Watcher};
