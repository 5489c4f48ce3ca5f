//! Trees and blobs, read quickly and on many threads. Nothing here fetches.

mod changes;
mod lines;
mod patch;
mod reader;
#[cfg(test)]
mod tests;
mod tree;

pub use changes::ChangedFile;
pub use patch::PatchIds;
pub use reader::{ContentError, ContentReader, Contents};
pub use tree::{ItemKind, TreeItem};
