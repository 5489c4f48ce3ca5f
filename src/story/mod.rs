//! How a change stands at a commit, and every answer that follows from that.
//!
//! ```text
//! links   what messages (history/), patches and titles say of two changes
//! Thread  one change with every copy, revert and re-land of it, at any depth
//! Family  the threads that decide an entry: its own, and those of what it copies or brought in
//! ```
//!
//! `Family::at` decides. The status, the filters, the releases, the table of lines and the notes are
//! views of it. Questions about every entry skip it where the answer is plain (`shortcuts.rs`), and
//! must then give what it would. Nothing here is a stored stage: each answer is worked out when it is
//! asked for, from as few files as paths and dates allow, and never changes afterwards.
//!
//! For the PR `m` in the example of `history/mod.rs`:
//!
//! | Step | Result |
//! |---|---|
//! | links (`copies.rs`, `undoing.rs`) | `r` reverts `m`, and `x` copies it. |
//! | thread (`thread.rs`, `buried.rs`) | `m` and `x` carry the change, and `r` takes it out. |
//! | standing (`standing.rs`) | At `s`, the only carrier has a revert on top of it. At `y`, `x` stands. |
//! | views (`status.rs`, `shipping.rs`, `lines.rs`, `verdict.rs`) | It is reverted, and shipped only in `v1.0.1`. |
//!
//! A commit that brings the change's telling lines is one more turn of the thread. The files are not
//! looked at for each revision, so a line that has a change keeps it until a revert.
//!
//! The answers are kept in the tables' `companion`, where every `EntryRef` reaches them. No answer may
//! depend on what happens to be cached.

mod affected;
mod buried;
mod copies;
mod family;
mod index;
mod line_table;
mod lines;
mod news;
mod packages;
mod pieces;
mod references;
mod revision;
mod shipping;
mod shortcuts;
mod sources;
mod standing;
mod status;
mod strands;
#[cfg(test)]
mod tests;
mod thread;
mod turn;
mod undoing;
mod verdict;
mod weights;

pub use affected::{Causes, LaterFix};
pub use family::{Family, Witnessed};
pub use line_table::LineTable;
pub use lines::{LineName, LineRow, Route};
pub use news::News;
pub use packages::has_package;
pub use references::{references, references_with};
pub use revision::Revision;
pub use sources::attach;
pub use standing::{Standing, State};
pub use turn::{Cover, Evidence, Kept, Turn};
pub use verdict::{Finding, Place, When};
