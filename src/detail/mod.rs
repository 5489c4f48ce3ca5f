//! What a `History` doesn't keep about an entry, read from git and the store when it is shown.

mod before;
pub mod blame;
mod changes;
pub mod clashes;
mod classifier;
mod description;
mod fragments;
mod groups;
mod habits;
mod later;
mod leads;
mod moves;
mod synced;
mod trial;

pub use before::before;
pub use changes::{diff, diff_of};
pub use classifier::{Classifier, is_titled_as_fix};
pub use description::{Description, NoteLine, Quotes, git_messages};
pub use fragments::Fragments;
pub use groups::Group;
pub use later::{Changer, Later, LaterError};
pub use leads::{Lead, leads};
pub use trial::{Trial, pick};
