//! Parses a query, and filters and ranks a history by it. The only user of fuzzy-matcher.

mod changelog;
mod dates;
mod either;
mod files;
mod filters;
mod follow;
mod forms;
mod highlight;
mod hit;
mod located;
mod loose;
mod miss;
mod near;
mod needle;
mod numbers;
mod parse;
mod paths;
mod place;
mod plan;
mod presence;
mod releases;
mod scan;
mod search;
mod searcher;
mod selected;
mod slow;
mod subject;
mod synced;
mod terms;
mod values;
mod words;

pub use changelog::{ChangelogLine, changelog_lines};
pub use files::files_here;
pub use highlight::Highlighter;
pub use hit::{Fit, Hit, Match, Miss, Pick, Role};
pub use near::NearMisses;
pub use numbers::space_of;
#[cfg(test)]
pub use parse::filter_names;
pub use place::{file_and_line, file_and_lines};
pub use plan::{Conflict, Plan};
pub use scan::{Control, Progress, Task};
#[cfg(any(test, fuzzing))]
pub use search::{Among, Context, search};
pub use searcher::{Answer, Searcher, Within};
pub use subject::Subject;
#[cfg(test)]
pub use terms::PROPERTIES;
pub use terms::Query;
pub use values::values;
