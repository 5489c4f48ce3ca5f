//! The stage that reads tags as versions of a series, and branches as release lines.

mod branches;
mod routes;
mod series;
mod tags;
#[cfg(test)]
mod tests;
mod version;

pub use branches::{Branch, Branches};
pub use series::{SeriesId, leaf};
pub use tags::{Series, Tag, TagId, Tags};
