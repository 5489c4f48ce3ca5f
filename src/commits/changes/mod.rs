//! What a pair of trees determines, read when a question needs it and remembered between runs.

mod changelogs;
mod manifest;
mod news;
mod outline;
mod patch;
mod source;
mod supporting;
mod witness;

pub use outline::{Change, FileMark};
pub use patch::{Direction, Patch, count_shared};
pub use source::Changes;
pub use witness::{Tally, Witness};
