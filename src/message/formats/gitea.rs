//! Gitea and Forgejo.

use super::draft::{Draft, Message};
use crate::message::refs::cited_in_url;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    // Titles hold unescaped quotes, so the subject is read from its end.
    let (head, branches) = message
        .subject
        .strip_prefix("Merge pull request '")?
        .rsplit_once(") from ")?;
    let (title, number) = head.rsplit_once("' (")?;
    let number = text::whole_number(number.strip_prefix(['#', '!'])?)?;
    let source = branches
        .rsplit_once(" into ")
        .map_or(branches, |(source, _)| source);
    let (fork, branch) = source.split_once(':').unwrap_or(("", source));
    let author = fork.split_once('/').map_or("", |(owner, _)| owner);
    let draft = match reviewed_on(message) {
        Some((url, body)) => Draft {
            url,
            ..Draft::numbered(number, title, body)
        },
        None => Draft::numbered(number, title, message.rest),
    };
    Some(Draft {
        author,
        branch,
        ..draft
    })
}

pub fn squash<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (title, id) = message.subject.strip_suffix(')')?.rsplit_once(" (")?;
    let number = text::whole_number(id.strip_prefix(['#', '!'])?)?;
    let (url, body) = reviewed_on(message)?;
    Some(Draft {
        url,
        ..Draft::numbered(number, title, body)
    })
}

/// Gerrit uses the same trailer; only Gitea's address holds `/pulls/`.
fn reviewed_on<'a>(message: &Message<'a>) -> Option<(&'a str, std::borrow::Cow<'a, str>)> {
    message
        .take_line("Reviewed-on: ")
        .filter(|(url, _)| url.contains("/pulls/") && cited_in_url(url).is_some())
}
