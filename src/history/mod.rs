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
mod contents;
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
mod line_table;
mod listing;
mod people;
mod presence;
mod references;
mod relations;
mod releases;
mod remembered;
#[cfg(any(test, fuzzing))]
pub mod sample;
mod story;
mod synced;
mod tables;
mod verdict;
mod versions;

pub use citations::{Citation, CitationTarget};
pub use commit_ref::CommitRef;
pub use entries::{EntryId, Kind};
pub use entry_ref::{EntryKey, EntryRef};
pub use history::{Gap, History};
pub use identity::Home;
pub use line_table::{LineName, LineRow, LineTable, Route};
pub use listing::Scope;
pub use presence::{Family, Presence, Reach};
pub use references::{Reference, Target, references};
pub use relations::{Evidence, Extent};
pub use releases::{Branch, Series, SeriesId, Tag, TagId};
pub use releases::{DatedTag, is_bare_version, main_tag_for};
pub use story::{Event, Story};
pub use synced::{Merger, SyncState};
pub use tables::{Completeness, Inputs, Tables};
pub use verdict::{Backport, Finding, When};
