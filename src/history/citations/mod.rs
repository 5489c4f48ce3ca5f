//! The stage that resolves every reference of every entry against this repository.

mod citation;
mod resolver;
mod stage;

pub use citation::{Citation, CitationTarget};
pub use resolver::can_name_pull;
pub use stage::Citations;
