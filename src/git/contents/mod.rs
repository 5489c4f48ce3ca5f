//! Trees and blobs, read quickly and on many threads. Nothing here fetches.

mod changes;
mod edit;
mod likeness;
mod lines;
mod pickaxe;
mod reader;
mod renames;
mod survivors;
#[cfg(test)]
mod tests;
mod tree;

pub use changes::ChangedFile;
pub use edit::EditedLine;
pub use pickaxe::Pickaxe;
pub use reader::{ContentError, ContentReader, Contents};
pub use renames::{Rename, Shortfall};
pub use survivors::{Rewrite, Survivors};
pub(super) use tree::Items;
pub use tree::{ItemKind, TreeItem};
