//! What the commands print, to any writer.

mod ansi;
pub mod json;
mod markdown;
pub mod notes;
mod template;
pub mod text;

pub use ansi::Ink;
pub use template::Template;
