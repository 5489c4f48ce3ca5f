//! The stage that relates entries to each other: backports, then reverts, then what stands after them.

mod backports;
mod links;
mod reverts;
mod stage;

pub use links::{Evidence, Extent, Link};
pub use stage::{Relations, bears_on_viewed_branch};
