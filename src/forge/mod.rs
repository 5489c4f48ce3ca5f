//! The sites that host pull requests: their addresses, their APIs, and the store of what was read.
//!
//! A client in `clients/` makes one attempt and decodes it. What follows a failure is decided once, for
//! every forge. `net/retry.rs` and `page_size.rs` decide when to ask again and for how much, and
//! `fetcher.rs` whether one item or the server is to blame. `stretch.rs` and `pass.rs` record what is
//! left unread as a gap in the store's coverage, which a later sync reads.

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
