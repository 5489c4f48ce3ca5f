//! What a `History` doesn't keep about an entry, read from git when the entry is shown.

mod changes;
mod description;

pub use changes::diff;
pub use description::{Description, Quotes};
