//! What today's refs make of the commits, derived in stages. It has no URLs, English or files, and
//! starts no thread. Steps that need nothing of each other are only offered to the shared pool.
//!
//! ```text
//! graph → releases → entries → identity → citations → relations, authors → History
//! ```
//!
//! Each stage takes finished values and returns a new type. `tables.rs` runs them in that order.

mod ancestry;
mod authors;
mod causes;
mod citations;
mod commit_ref;
mod dropped;
mod entries;
mod entry_ref;
mod entry_releases;
mod facts;
mod graph;
#[expect(clippy::module_inception, reason = "the type is named for the folder")]
mod history;
mod host;
mod identity;
mod listing;
mod people;
mod per_entry;
mod piece;
mod references;
mod relations;
mod releases;
mod remembered;
#[cfg(any(test, fuzzing))]
pub mod sample;
mod synced;
mod tables;
mod versions;

pub use citations::{Citation, CitationTarget};
pub use commit_ref::CommitRef;
pub use entries::{EntryId, Kind};
pub use entry_ref::{EntryKey, EntryRef};
pub use facts::Facts;
pub use graph::{Graph, Position};
pub use history::{Gap, History};
pub use identity::Home;
pub use listing::Scope;
pub use per_entry::PerEntry;
pub use piece::Piece;
pub use references::{Reference, Target, cited_references};
pub use relations::{Extent, Link, LinkKind, Reason, Relations, are_apart};
pub use releases::{Branch, Series, SeriesId, Tag, TagId, leaf};
pub use releases::{DatedTag, is_bare_version, main_tag_for};
pub use remembered::Remembered;
pub use synced::{Merger, SyncState};
pub use tables::{Completeness, Inputs, Tables};
