//! The merge script that Apache projects share. Its `Closes #n` is the PR itself, not a fixed issue.

use super::draft::{Draft, Message};
use crate::text;

pub fn squash<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (before, closing) = message
        .rest
        .contains("Closes #")
        .then(|| message.rest.rsplit_once("Closes #"))??;
    let (number, source) = text::leading_number(closing)?;
    let (line, after) = source.split_once('\n').unwrap_or((source, ""));
    let line = line.strip_prefix(" from ")?.trim_end();
    // Newer scripts list no commits, and close with trailers.
    let (source, trailers) = match line.strip_suffix(" and squashes the following commits:") {
        Some(source) => (source, ""),
        None => (line.trim_end_matches('.'), after),
    };
    let (author, branch) = source.split_once('/').filter(|_| !source.contains(' '))?;
    let body: Vec<_> = before
        .lines()
        .filter(|line| !line.starts_with("Author: "))
        .chain(trailers.lines())
        .collect();
    Some(Draft {
        author,
        branch,
        ..Draft::numbered(number, message.subject, body.join("\n"))
    })
}
