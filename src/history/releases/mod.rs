//! The stage that reads tags as versions of a series, and branches as release lines.

mod aliases;
mod branches;
mod candidate;
mod renames;
mod routes;
mod series;
mod spelled;
mod tagged;
mod tags;
#[cfg(test)]
mod tests;
mod version;

pub use branches::{Branch, Branches};
pub use candidate::SeriesId;
pub use series::leaf;
pub use spelled::{DatedTag, is_bare_version, main_tag_for};
pub use tags::{Series, Tag, TagId, Tags};
