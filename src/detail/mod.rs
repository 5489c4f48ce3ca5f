//! What a `History` doesn't keep about an entry, read from git and the store when it is shown.

pub mod blame;
mod changes;
mod description;
mod groups;
mod later;
mod synced;

pub use changes::{diff, diff_of};
pub use description::{Description, NoteLine, Quotes, git_messages};
pub use groups::Group;
pub use later::{Changer, Later, LaterError};
