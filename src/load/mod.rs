//! Gets a `History`: from the cache if the refs are unchanged, else by reading the new commits and
//! deriving it again.

mod cache;
mod plan;
mod run;
mod synced;
mod versions;

pub use cache::{CacheUse, When};
pub use plan::{Plan, Selection};
pub use run::{Progress, run};
pub use synced::{cache_synced, forget_synced};
pub use versions::with_tag_names;
