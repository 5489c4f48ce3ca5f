//! The `Key: value` lines that close a message.

use crate::text;

#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "change-id", "auto-submit", "cc", "link", "commit-queue", "run-trybot", "trybot-result", "luci-trybot-result", "trust",
    "trybot-bypass", "approved", "reviewed by", "reviewed-on", "depends-on", "closes-bug", "partial-bug", "related-bug",
    "sem-ver", "kubernetes-commit", "tree-sha512", "git-svn-id", "message-id", "piperorigin-revid", "former-commit-id",
    "github-last-rev", "github-pull-request", "maniphest tasks", "backport-of",
];

pub fn is_trailer(line: &str) -> bool {
    let key = text::split_at_byte(line, b':').map_or("", |(key, _)| key);
    let credits = key
        .get(key.len().saturating_sub(3)..)
        .is_some_and(|end| end.eq_ignore_ascii_case("-by"));
    (credits && !key.contains(' '))
        || OTHER_KEYS
            .iter()
            .any(|known| key.eq_ignore_ascii_case(known) && (key != "cc" || line.contains('<')))
        || line.starts_with("(cherry picked from commit ")
}

/// The text without its closing trailers, and those trailers.
pub fn split(text: &str) -> (&str, Vec<&str>) {
    let mut body = text.trim_end();
    let mut trailers = Vec::new();
    while !body.is_empty() {
        let (before, line) = text::split_last_line(body);
        if is_trailer(line) {
            trailers.push(line);
        } else if line != "---------" {
            break;
        }
        body = before.trim_end();
    }
    trailers.reverse();
    (body.trim_start_matches('\n'), trailers)
}

pub fn reviewers<'a>(trailers: &[&'a str]) -> impl Iterator<Item = &'a str> {
    trailers.iter().filter_map(|line| {
        let (key, person) = line.split_once(':')?;
        let reviewed = ["reviewed-by", "reviewed by", "approved-by", "acked-by"]
            .iter()
            .any(|known| key.eq_ignore_ascii_case(known));
        person.split('<').next().filter(|_| reviewed)
    })
}

/// False for trailers that name people or a tool's own ids.
pub fn may_cite(line: &str) -> bool {
    [
        "(cherry",
        "backport-of:",
        "closes-",
        "partial-",
        "related-",
        "link:",
        "depends-on:",
        "github-pull-request:",
        "maniphest tasks:",
    ]
    .iter()
    .any(|key| text::strip_prefix_ci(line, key).is_some())
}
