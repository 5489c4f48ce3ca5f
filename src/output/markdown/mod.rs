//! Markdown in which commit text stays text. It is read into pieces, and each piece is written anew.

mod note;
mod prose;
#[cfg(test)]
mod tests;
mod write;

pub use note::{Block, blocks};
pub use prose::Prose;
pub use write::{code_block, inline, line_start, link};
