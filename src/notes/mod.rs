//! Which entries of a range belong in its release notes, with what words, and in which group.

mod bounds;
mod changesets;
mod contributors;
mod drafts;
mod item;
mod left_out;
mod repeats;
mod reverts;
mod routine;
mod select;
mod statement;

pub use crate::detail::Group;
pub use bounds::Bounds;
pub use contributors::{Contributor, contributors};
pub use item::{Item, Line, Words};
pub use left_out::{LeftOut, Reason};
pub use select::{Include, select};
