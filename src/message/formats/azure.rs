//! Azure DevOps, for merges and squashes alike.

use super::draft::{Draft, Message};
use super::git;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    titled(message).or_else(|| of_branches(message))
}

fn titled<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (number, title) = text::leading_number(message.subject.strip_prefix("Merged PR ")?)?;
    Some(Draft::numbered(
        number,
        title.strip_prefix(':')?,
        message.rest,
    ))
}

/// `Merge pull request 12 from topic into main`, whose title is in the body if anywhere.
fn of_branches<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let rest = message.subject.strip_prefix("Merge pull request ")?;
    let (number, branches) = text::leading_number(rest)?;
    let (branch, _) = branches.strip_prefix(" from ")?.split_once(" into ")?;
    let (title, body) = git::title_line(message.rest)
        .filter(|(line, _)| !line.starts_with("Related work items:"))
        .unwrap_or(("", message.rest));
    Some(Draft {
        branch,
        ..Draft::numbered(number, title, body)
    })
}
