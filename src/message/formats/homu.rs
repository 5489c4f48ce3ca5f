//! homu and rust-lang's bors, and the members of their rollups.

use super::draft::{Draft, Message, logins};
use crate::text;

/// 2016-03-07 UTC. rust-lang's homu wrote no title before, and nothing in the text marks the change.
const TITLES_SINCE: i64 = 1_457_308_800;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    read(
        text::strip_prefix_ci(message.subject, "Auto merge of ")?,
        message,
    )
}

pub fn rollup_member<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    read(
        text::strip_prefix_ci(message.subject, "Rollup merge of ")?,
        message,
    )
}

/// `#n - author:branch, r=a,b`, or the 2014 form `#n : author/repo/branch, r=a`.
fn read<'a>(head: &'a str, message: &Message<'a>) -> Option<Draft<'a>> {
    let (repo, head) = head
        .split_once('#')
        .filter(|(repo, _)| !repo.contains(' '))?;
    let (number, head) = text::leading_number(head)?;
    let (source, reviewers) = head.rsplit_once(", r=").unwrap_or((head, ""));
    let source = source.trim_start_matches([' ', '-', ':']);
    let (author, branch) = source.split_once(':').unwrap_or_else(|| {
        let mut parts = source.splitn(3, '/');
        (parts.next().unwrap_or(""), parts.last().unwrap_or(""))
    });
    let reviewers = logins(reviewers)
        .into_iter()
        .filter(|&login| login != "<try>")
        .collect();
    let text = if message.commit.committed.seconds < TITLES_SINCE
        && !message.rest.trim_start().starts_with("Rollup of")
    {
        Draft::numbered(number, "", message.rest)
    } else {
        Draft::titled_by_first_line(number, message.rest)
    };
    Some(Draft {
        repo,
        author,
        branch,
        reviewers,
        ..text
    })
}
