//! The lines with which a vendor's patch names the upstream change that it copies.

use super::cited::Cited;
use super::words;
use crate::text;

/// DEP-3's keys, and those of Yocto, SUSE and their like.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "origin", "applied-upstream", "upstream", "upstream-commit", "upstream commit", "upstream-pr", "upstream pr",
    "upstream-status", "git-commit",
];
/// DEP-3's `vendor` and Yocto's `Submitted` are missing here, since upstream lacks such a patch.
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "upstream", "backport", "backported", "from", "commit", "pr", "pull", "request", "merged", "accepted",
];

/// Whether a target is the original, given its line's text before it and all text after it.
pub fn names_original(before: &str, cited: Cited<'_>, after: &str) -> bool {
    let before = before.trim_start_matches([' ', '[']);
    let Some((key, value)) = text::split_at_byte(before, b':') else {
        return is_stable_kernel_line(before, after);
    };
    let is_plain = |word: words::Word<'_>| {
        VALUES.contains(&&*word) || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    KEYS.iter().any(|known| key.eq_ignore_ascii_case(known))
        && words::each(value).all(is_plain)
        && !cited.url.contains("/issues/")
}

/// `commit 1f0c9ab upstream.` or `[ Upstream commit 1f0c9ab ]`, as a line of its own.
fn is_stable_kernel_line(before: &str, after: &str) -> bool {
    let rest_of_line = || text::split_line(after).0.trim_matches([' ', '.', ']']);
    (before.eq_ignore_ascii_case("commit ") && rest_of_line() == "upstream")
        || (before.eq_ignore_ascii_case("upstream commit ") && rest_of_line().is_empty())
}
