//! Descriptions, references and diffs as styled lines, for the screen and for `show` alike.
//! The only user of syntect.

pub mod addresses;
pub mod blame;
pub mod changelog;
mod code;
pub mod commits;
mod dates;
mod diff;
mod entry;
mod html;
mod inline;
mod later;
mod leads;
mod line;
mod line_table;
mod look;
mod markdown;
mod miss;
pub mod notes;
mod page;
mod plain;
pub mod plan;
mod related;
mod sync_hint;
mod table;
#[cfg(test)]
mod tests;
mod theme;
mod verdict;
mod why;
pub mod words;

pub use dates::Dates;
pub use diff::{DiffDocument, DiffLayout, DiffParts, Spot};
#[cfg(any(test, fuzzing))]
pub use entry::loose_body;
pub use entry::{description, raw};
pub use later::{later, later_problem, later_progress};
pub use leads::leads;
pub use line::{Line, UNLIMITED};
pub use look::{Code, Look};
pub use miss::miss;
pub use related::{Destination, Related, related, related_widths};
pub use sync_hint::SyncOffer;
pub use theme::{Background, Depth, Theme};
pub use verdict::status_mark;
pub use why::why;
