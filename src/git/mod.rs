//! The only user of git2 and of the git program. Every call blocks, and none writes to the repository.

mod blame;
mod commit;
mod config;
mod contents;
mod convert;
mod diff;
mod encoding;
mod file_text;
#[cfg(test)]
pub mod fixture;
mod libgit2;
mod line_log;
mod location;
mod mailmap;
mod moved;
mod names;
mod notes;
mod objects;
mod open;
mod optional;
mod packs;
mod paths;
mod pathspec;
mod picker;
mod program;
mod range;
mod ref_files;
mod refs;
mod repo;
mod rewrites;
mod scratch;
mod stream;
mod watcher;

pub use blame::{BlamedLine, Blaming, Parents};
#[cfg(any(test, fuzzing))]
pub use commit::decode as decode_commit;
pub use contents::{
    ChangedFile, ContentError, ContentReader, Contents, EditedLine, ItemKind, Pickaxe, Rewrite,
    Survivors, TreeItem,
};
pub use file_text::{Counterpart, FileText, FileVersion};
pub use location::Location;
pub use mailmap::Mailmap;
pub use names::Named;
pub use notes::GitNotes;
pub use objects::{Objects, Peeled};
pub use pathspec::Pathspecs;
pub use picker::{Merged, PickError, Picker};
pub use program::Fetch;
pub use range::{Range, RangeError};
pub use repo::Repo;
pub use scratch::ScratchRepo;
pub use watcher::{PathWatcher, Sighting};
