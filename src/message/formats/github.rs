//! GitHub's own messages, and those of the Kubernetes bots that build on them.

use super::draft::{Draft, Message, first_line};
use super::git;
use crate::message::title::{bare_closing_verb, split_number};
use crate::message::trailers;
use crate::text;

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
    if trailers::is_pick_remark(message.rest.trim_start()) {
        return Some(Draft {
            body: message.rest.into(),
            ..merge_with(message.subject, "")?
        });
    }
    let draft = merge_with(message.subject, message.rest)?;
    let closing_verb = bare_closing_verb(&draft.title);
    // GitHub itself always writes `owner/branch`.
    let is_by_hand = draft.author.is_empty();
    let is_untitled = closing_verb == Some("closes")
        || (is_by_hand && closing_verb.is_some())
        || git::opens_merge_log(message.rest.trim_start());
    if !is_untitled {
        return Some(draft);
    }
    let (first_commit, body) = git::without_merge_log(message.rest);
    let (title, body) = match git::title_line(first_line(message.rest).1) {
        Some((line, after)) if first_commit.is_empty() && closing_verb.is_some() => {
            (line, format!("{}\n{after}", draft.title))
        }
        _ => (first_commit, body),
    };
    // Spring's maintainers write `from login` or `from Full Name`.
    let (author, branch) = match message.subject.split_once(" from ") {
        Some((_, person)) if is_by_hand && !person.contains('/') => (person, ""),
        _ => (draft.author, draft.branch),
    };
    Some(Draft {
        title: title.into(),
        author,
        branch,
        body: body.into(),
        ..draft
    })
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
    let mut draft = merge_with(message.subject, text)?;
    draft.set_batch(&numbers.collect::<Vec<_>>());
    Some(draft)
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
