//! The stage that relates entries to each other: backports, then reverts, then what stands after them.

mod backports;
mod links;
mod reverts;
mod stage;
mod titles;

pub use backports::{MOST_TWINS, are_apart};
pub use links::{Evidence, Extent, Link};
pub use stage::{Relations, bears_on_status, status_after};
