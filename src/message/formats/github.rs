//! GitHub's own messages, and those of the Kubernetes bots that build on them.

use super::draft::{Draft, Message};
use super::git;
use crate::message::title::split_number;
use crate::{limits, text};

/// `Merge pull request [owner/repo]#n from owner/branch`, with `text` as title and description.
fn merge_with<'a>(subject: &'a str, text: &'a str) -> Option<Draft<'a>> {
    let (repo, rest) = text::split_at_byte(subject.strip_prefix("Merge pull request ")?, b'#')?;
    let (number, rest) = text::leading_number(rest).filter(|_| !repo.contains(' '))?;
    let source = rest.strip_prefix(" from ")?.split_whitespace().next()?;
    let (author, branch) = source.split_once(['/', ':']).unwrap_or(("", source));
    Some(Draft {
        repo,
        author,
        branch,
        ..Draft::titled_by_first_line(number, text)
    })
}

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    // A picked copy of an untitled merge has git's remark where the title would be.
    if message.rest.trim_start().starts_with("(cherry picked from") {
        return Some(Draft {
            body: message.rest.into(),
            ..merge_with(message.subject, "")?
        });
    }
    merge_with(message.subject, message.rest)
}

pub fn submit_queue<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let after_banner = message
        .rest
        .trim_start()
        .strip_prefix("Automatic merge from submit-queue")?;
    let (banner, text) = text::split_line(after_banner);
    let list = banner
        .strip_prefix(" (batch tested with PRs ")
        .and_then(|list| list.split(')').next());
    let numbers = list
        .unwrap_or("")
        .split(',')
        .filter_map(|number| text::whole_number(number.trim()));
    Some(Draft {
        batch: numbers.take(limits::BATCH).collect(),
        ..merge_with(message.subject, text)?
    })
}

pub fn queue_bot<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let rest = message
        .rest
        .trim_start()
        .strip_prefix("Auto commit by PR queue bot")?;
    Some(Draft {
        body: rest.into(),
        ..merge_with(message.subject, "")?
    })
}

pub fn title_merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    squash(message).filter(|_| message.commit.parents.len() > 1)
}

pub fn squash<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (title, number) = split_number(message.subject)?;
    Some(Draft::numbered(
        number,
        title,
        git::without_squash_log(message.rest),
    ))
}
