//! What a pair of trees determines, read when a question needs it and remembered between runs.

mod changelogs;
mod manifest;
mod news;
mod outline;
mod source;

pub use outline::Change;
pub use source::Changes;
