//! Typed columns, and the cache files that hold them.

pub mod column;
pub mod snapshot;
