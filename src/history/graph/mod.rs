//! The first stage: ancestry, from parents alone. It orders the commits, and tells what a merge
//! brought in and who contains whom.
//!
//! One depth-first walk, first parent first, numbers the commits oldest first. The commits that a
//! merge brought in are then the run of positions just before its own.

mod ancestry;
mod stage;
mod walk;

pub use stage::{Graph, TRUNK_NAMES};
pub use walk::Position;
