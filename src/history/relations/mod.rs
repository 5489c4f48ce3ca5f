//! The stage that relates changes by what their messages say: backports, reverts and re-lands.

mod backports;
mod links;
mod reverts;
mod stage;
mod titles;

pub use backports::are_apart;
pub use links::{Extent, Link, LinkKind, Reason};
pub use reverts::to_entries_inside;
pub use stage::Relations;
