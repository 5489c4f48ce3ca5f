//! The limits on input that users are told of, in `docs/usage.md`. A bound that only keeps one
//! function quick stands beside that function.

pub const MESSAGE_BYTES: usize = 1 << 20;
pub const TITLE_BYTES: usize = 1_000;
pub const NAME_BYTES: usize = 250;
pub const REFERENCES: usize = 1_000;
/// PRs that one batch commit may hold.
pub const BATCH: usize = 500;
/// Quotes and lists inside each other.
pub const NESTING: usize = 16;
pub const QUERY_CHARS: usize = 500;
/// Commits whose messages stand in for a missing description.
pub const BORROWED_MESSAGES: usize = 50;
/// Commits of one entry that are read for its commit list and quotes.
pub const LISTED_COMMITS: usize = 2_000;
pub const DIFF_LINES: usize = 250_000;
pub const DIFF_FILES: usize = 20_000;
pub const DIFF_FILE_BYTES: usize = 16 << 20;
pub const DIFF_BYTES: usize = 64 << 20;
pub const DIFF_LINE_BYTES: usize = 10_000;
/// Longer lines and blocks stay uncoloured: syntect's time grows faster than their length.
pub const HIGHLIGHT_LINE_BYTES: usize = 1_000;
pub const HIGHLIGHT_BODY_BYTES: usize = 50_000;
/// `show --patch` colours a larger diff only as added and removed, since it must colour all of it.
pub const HIGHLIGHT_DIFF_BYTES: usize = 500_000;
/// One answer of a forge. A hundred of GitHub's longest descriptions take 26 MB.
pub const REPLY_BYTES: usize = 32 << 20;
pub const CONFIG_BYTES: u64 = 1 << 20;
/// The searchable text of all messages. Offsets into it have 32 bits, and folding can double a segment.
pub const HISTORY_TEXT_BYTES: usize = 2 << 30;
/// The reverts, re-lands and backports that one story follows. An entry's status follows them all.
pub const STORY_EVENTS: usize = 100;
