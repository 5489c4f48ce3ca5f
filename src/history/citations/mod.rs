//! What the references in the messages point at in this repository.

mod citation;
mod lookup;
mod resolver;

pub use citation::{Citation, CitationTarget};
pub use lookup::{Citations, Resolved};
pub use resolver::{Resolver, can_name_pull};
