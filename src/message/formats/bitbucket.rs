//! Bitbucket Cloud, and Bitbucket Server or Data Center.

use super::draft::{Draft, Message, first_line};
use super::git;
use crate::text;

pub fn cloud<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (branch, number) = message
        .subject
        .strip_prefix("Merged in ")?
        .rsplit_once(" (pull request #")?;
    let number = text::whole_number(number.strip_suffix(')')?)?;
    let untitled = first_line(message.rest).0.starts_with("Approved-by:");
    let draft = if untitled {
        Draft::numbered(number, "", message.rest)
    } else {
        Draft::titled_by_first_line(number, message.rest)
    };
    Some(Draft { branch, ..draft })
}

pub fn server<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    if let Some(rest) = message.subject.strip_prefix("Merge pull request #") {
        let (number, place) = text::leading_number(rest)?;
        let branch = source_branch(place.strip_prefix(" in ")?)?;
        return Some(Draft {
            branch,
            ..Draft::numbered(number, "", description(message.rest))
        });
    }
    let rest = message.subject.strip_prefix("Pull request ")?;
    let (number, title) = text::leading_number(rest.strip_prefix('#').unwrap_or(rest))?;
    let (line, after) = first_line(message.rest);
    let branch = line.strip_prefix("Merge in ").and_then(source_branch);
    let body = description(if branch.is_some() {
        after
    } else {
        message.rest
    });
    Some(Draft {
        branch: branch.unwrap_or(""),
        ..Draft::numbered(number, title.strip_prefix(':')?, body)
    })
}

/// From `PROJ/repo from source to target`.
fn source_branch(place: &str) -> Option<&str> {
    Some(place.split_once(" from ")?.1.rsplit_once(" to ")?.0)
}

/// Drops the list of subjects, which the merged commits hold anyway.
fn description(text: &str) -> String {
    git::without_squash_log(
        text.split_once("* commit '")
            .map_or(text, |(before, _)| before),
    )
    .into_owned()
}
