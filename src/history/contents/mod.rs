//! What file contents add to messages and ancestry. Nothing here is a stored stage: each answer is
//! worked out for the entry that is asked about, from as few changes as its paths and date allow.

mod comparer;
mod copies;
mod extent;
mod news;
mod packages;
mod patches;
mod pieces;
mod undoing;

pub use comparer::{Comparer, Comparisons};
pub use news::News;
pub use packages::has_package;
