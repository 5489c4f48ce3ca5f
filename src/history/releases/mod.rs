//! The stage that reads tags as versions, and finds the first one that contains each commit.

mod tags;
mod version;

pub use tags::{Tag, TagId, Tags};
