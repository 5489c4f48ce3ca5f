//! The `Key: value` lines that close a message.

use crate::model::Person;
use crate::{limits, text};

/// The categories that GitLab documents for its `Changelog:` trailer, and two that projects add.
#[rustfmt::skip]
const CATEGORIES: &[&str] = &[
    "added", "fixed", "changed", "deprecated", "removed", "security", "performance", "other",
    "maintenance", "documentation",
];

/// The values of a `Type:` trailer.
const TYPES: &[&str] = &[
    "fix",
    "bugfix",
    "feature",
    "improvement",
    "refactor",
    "docs",
    "test",
];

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
        || category(line).is_some()
        || is_pick_remark(line)
}

/// What `git cherry-pick -x` adds, and GitLab with a hyphen.
pub fn is_pick_remark(text: &str) -> bool {
    text.starts_with("(cherry picked from commit ")
        || text.starts_with("(cherry-picked from commit ")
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
        "caused-by:",
        "broken-by:",
        "regressed-by:",
        "introduced-by:",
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

/// The `fixed` of GitLab's `Changelog: fixed`. Any other text after that key is a release note.
pub fn changelog_category(line: &str) -> Option<&str> {
    let value = text::strip_prefix_ci(line, "changelog:")?.trim();
    CATEGORIES
        .iter()
        .any(|known| value.eq_ignore_ascii_case(known))
        .then_some(value)
}

/// The kind of change that a trailer states. Only fixes are sent to a project's stable branches.
pub fn category(line: &str) -> Option<&str> {
    let of_type = || {
        let value = text::strip_prefix_ci(line, "type:")?.trim();
        TYPES.contains(&value).then_some(value)
    };
    let is_for_stable = || {
        let people = text::strip_prefix_ci(line, "cc:");
        people.is_some_and(|it| it.contains("stable@") || it.trim().ends_with("-stable"))
    };
    changelog_category(line)
        .or_else(of_type)
        .or_else(|| is_for_stable().then_some("fixed"))
}

/// Everyone whom a whole message credits, without parsing the rest of it.
pub fn co_authors_in(message: &str) -> Vec<Person> {
    text::lines(message).filter_map(co_author).collect()
}

/// The person on a line `Co-authored-by: Name <address>`.
pub fn co_author(line: &str) -> Option<Person> {
    let person = text::strip_prefix_ci(line.trim_start(), "co-authored-by:")?;
    let (name, address) = person.split_once('<').unwrap_or((person, ""));
    let field = |field: &str| text::clean_line(text::prefix(field.trim(), limits::NAME_BYTES));
    let email = field(address.split('>').next().unwrap_or(""));
    let name = if name.trim().is_empty() {
        email.clone()
    } else {
        field(name)
    };
    (!name.is_empty()).then_some(Person { name, email })
}
