//! A diff as lines.

mod document;
mod pairs;
mod rows;
mod summary;
#[cfg(test)]
mod tests;

pub use document::{DiffDocument, DiffParts, Spot};
pub use rows::DiffLayout;
