//! What the commands print, to any writer.

mod ansi;
pub mod json;
pub mod notes;
pub mod text;

pub use ansi::Ink;
