//! What git itself writes: plain merges, kernel-style pulls, and any commit at all.

use std::borrow::Cow;

use super::draft::{Draft, Message};
use crate::message::trailers;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let what = message.subject.strip_prefix("Merge ")?;
    let kinds = [
        "branch ",
        "branches ",
        "remote-tracking branch ",
        "remote branch ",
        "tag ",
        "tags ",
        "commit ",
        "ref ",
    ];
    if !kinds.iter().any(|kind| what.starts_with(kind)) && !what.contains("://") {
        return None;
    }
    let branch = what
        .split('\'')
        .nth(1)
        .filter(|_| what.contains("branch "))
        .unwrap_or("");
    Some(Draft {
        title: message.subject.into(),
        branch,
        body: message.rest.into(),
        ..Draft::default()
    })
}

/// As in git, the subject is the whole first paragraph; but a list or a trailer ends it.
pub fn commit<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let mut title = Cow::Borrowed(message.subject);
    let mut rest = message.rest;
    loop {
        let (line, after) = text::split_line(rest);
        let words = line.trim();
        if words.is_empty() || words.starts_with(['-', '*', '(']) || trailers::is_trailer(words) {
            break;
        }
        title.to_mut().extend([" ", words]);
        rest = after;
    }
    Some(Draft {
        title,
        body: without_squash_log(rest),
        ..Draft::default()
    })
}

/// Turns the `git log` dump that `merge --squash` appends into a list of its messages.
pub fn without_squash_log(text: &str) -> Cow<'_, str> {
    const HEADING: &str = "Squashed commit of the following:";
    // `contains` is vectorised only for needles of up to 32 bytes.
    let Some((before, log)) = text
        .contains("Squashed commit")
        .then(|| text.split_once(HEADING))
        .flatten()
    else {
        return Cow::Borrowed(text);
    };
    let mut out = before.to_owned();
    let mut starts_message = false;
    for line in log.lines() {
        if line.starts_with("commit ") {
            starts_message = true;
        } else if let Some(words) = line
            .strip_prefix("    ")
            .filter(|words| !words.trim().is_empty())
        {
            out.extend([
                if std::mem::take(&mut starts_message) {
                    "- "
                } else {
                    "  "
                },
                words,
                "\n",
            ]);
        } else if !line.trim().is_empty()
            && !["Author:", "Date:", "Merge:"]
                .iter()
                .any(|field| line.starts_with(field))
        {
            out.extend(["\n", line, "\n"]);
        }
    }
    Cow::Owned(out)
}
