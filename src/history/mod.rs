//! What today's refs make of the commits, derived in stages. It has no URLs, English or files, and
//! starts no thread. Steps that need nothing of each other are only offered to the shared pool.
//!
//! ```text
//! graph → releases → entries → identity → citations → relations, authors → History
//! ```
//!
//! Each stage takes finished values and returns a new type. `tables.rs` runs them in that order.
//!
//! Take this history:
//!
//! ```text
//! a ───────── m ── r ── s        main        m  Merge pull request #12: Retry. Fixes #7
//! │ ╲        ╱                               r  Revert "Retry" (#14)
//! │   b ── c                                 s  Release, tagged v1.1.0
//! └─ x ── y                      release-1.0 x  Backport of #12 (#13)
//!                                            y  Release, tagged v1.0.1
//! ```
//!
//! | Stage | Result |
//! |---|---|
//! | `graph/` | Positions `a b c m r s x y`, by one depth-first walk. What a merge brought in is the run before it, so `m` has `b c`. |
//! | `host` | The forge is GitHub, so `(#13)` in a title is a PR and no issue. |
//! | `releases/` | `release-1.0` is a release branch, and both tags are the main series. The first release of `m` is `v1.1.0`. |
//! | `entries/` | `s r m a` on the viewed branch, then `y x`. `m` is #12, and the landing of `b` and `c`. |
//! | `identity/` | No entry is foreign. |
//! | `citations/` | `m` fixes #7, and `x` backports #12. These are resolved only when a question needs them. |
//! | `relations/` | `r` reverts `m` by its title. Backports wait for a question too: `x` copies `m`. |
//! | `dropped` | No forward merge took a commit in without its changes. |
//! | `authors` | Each entry has its author. |
//!
//! `History` holds the result, and hands out an `EntryRef` for one entry. Its answers never change. A
//! load in progress publishes a series of them.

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
pub use relations::{Extent, Link, LinkKind, Reason, Relations, are_apart, to_entries_inside};
pub use releases::{Branch, Series, SeriesId, Tag, TagId, leaf};
pub use releases::{DatedTag, is_bare_version, main_tag_for};
pub use remembered::Remembered;
pub use synced::{Merger, SyncState};
pub use tables::{Completeness, Inputs, Tables};
