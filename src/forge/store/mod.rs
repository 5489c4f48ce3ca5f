//! What was read from a forge, in one SQLite file for each site and repository.
//!
//! It is the user's data, not a cache: it has a format version, and only `forget` deletes it.

mod coverage;
mod error;
mod file;
mod lookup;
mod reader;
mod rows;
mod schema;
mod status;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use coverage::{Coverage, Gap};
pub use error::StoreError;
pub use file::StoreFile;
pub use lookup::Lookup;
pub use reader::Reader;
pub use status::{Revision, Status};
pub(super) use writer::{Changes, Writer};
