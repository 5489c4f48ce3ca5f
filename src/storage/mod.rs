//! Typed columns, and the cache files that hold them. Nothing here knows what a column means.

mod column;
mod damage;
mod file;
mod folder;
mod lists;
mod memo;
mod numbering;
mod prune;
mod segments;

pub use column::Column;
#[cfg(any(test, fuzzing))]
pub use column::OUT_OF_RANGE;
pub use damage::{Damage, catch_damage};
pub use file::{FileReader, FileWriter, Miss};
pub use folder::{Folder, LockedFolder};
pub use lists::{Lists, Texts};
pub use memo::{Memo, MemoKey};
pub(crate) use numbering::numbering;
pub use numbering::{Maybe, Span};
pub use segments::{SegmentId, first_to_fold};
