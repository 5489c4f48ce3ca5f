//! The limits on input that users are told of, in `docs/usage.md`. A bound that only keeps one
//! function quick stands beside that function.

/// GitHub's longest description takes a quarter of this.
pub const MESSAGE_BYTES: usize = 1 << 20;
/// Forges allow a title 256 characters, of up to four bytes each.
pub const TITLE_BYTES: usize = 1_000;
/// File systems allow a branch's name about as much, and a login or an address is shorter.
pub const NAME_BYTES: usize = 250;
/// A message that cites more is a pasted log or changelog.
pub const REFERENCES: usize = 1_000;
/// PRs that one batch commit may hold. Merge queues test a few dozen at once.
pub const BATCH: usize = 500;
/// Quotes and lists inside each other. Deeper ones leave no room for text in a pane.
pub const NESTING: usize = 16;
/// That holds a pasted address and a sentence, and keeps each keypress quick.
pub const QUERY_CHARS: usize = 500;
/// The combinations that the bars of a query allow. Each is a search of its own.
pub const QUERY_ALTERNATIVES: usize = 64;
/// Commits whose messages stand in for a missing description. Nobody reads more of them as one text.
pub const BORROWED_MESSAGES: usize = 50;
/// Commits of one entry that are read for its commit list. An entry with more is an import.
pub const LISTED_COMMITS: usize = 2_000;
/// A diff is held in memory with its styles. These four keep that to a few hundred megabytes.
pub const DIFF_LINES: usize = 250_000;
pub const DIFF_FILES: usize = 20_000;
pub const DIFF_FILE_BYTES: usize = 16 << 20;
pub const DIFF_BYTES: usize = 64 << 20;
/// Files of a diff that changed both their name and their contents. Where all are alike, each deleted
/// one must be compared with each added one.
pub const DIFF_EDITED_RENAMES: usize = 10_000;
/// A longer line is minified or generated, and would fill the screen when wrapped.
pub const DIFF_LINE_BYTES: usize = 10_000;
/// Longer lines and blocks stay uncoloured: syntect's time grows faster than their length.
pub const HIGHLIGHT_LINE_BYTES: usize = 1_000;
pub const HIGHLIGHT_BODY_BYTES: usize = 50_000;
/// `show --patch` colours a larger diff only as added and removed, since it must colour all of it.
pub const HIGHLIGHT_DIFF_BYTES: usize = 500_000;
/// One answer of a forge. A hundred of GitHub's longest descriptions take 26 MB.
pub const REPLY_BYTES: usize = 32 << 20;
/// A config that sets everything takes a few kilobytes, so a larger file is some other file.
pub const CONFIG_BYTES: u64 = 1 << 20;
/// All changelogs together. Ten years of a busy project take a quarter of this.
pub const CHANGELOG_BYTES: usize = 4 << 20;
/// The searchable text of all messages. Offsets into it have 32 bits, and folding can double a segment.
pub const HISTORY_TEXT_BYTES: usize = 2 << 30;
/// Reverts of reverts that a story follows one by one. In a longer chain it then jumps to the last.
pub const CHAINED_REVERTS: usize = 100;
