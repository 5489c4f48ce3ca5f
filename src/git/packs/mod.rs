//! A short cut to packed objects. Whatever it does not find or cannot read, libgit2 does.
//!
//! libgit2 takes locks and sets zlib up for every object. Reading the pack directly and inflating
//! with libdeflate avoids both. The formats are those of gitformat-pack(5).

mod cache;
mod delta;
mod entry;
mod files;
mod index;
mod reader;
#[cfg(test)]
mod tests;
mod varint;

pub use entry::Kind;
pub use files::Packs;
pub use reader::{Appetite, PackError, PackReader};
