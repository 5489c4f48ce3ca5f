//! What git itself writes: plain merges, kernel-style pulls, and any commit at all.

use std::borrow::Cow;

use super::draft::{Draft, Message, first_line};
use crate::message::title::bare_closing_verb;
use crate::message::{footers, trailers};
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
        let is_footer =
            || trailers::is_trailer(words) || footers::after_breaking_token(words).is_some();
        if words.is_empty() || words.starts_with(['-', '*', '(']) || is_footer() {
            break;
        }
        title.to_mut().extend([" ", words]);
        rest = after;
    }
    if bare_closing_verb(&title) == Some("closes")
        && let Some(draft) = titled_by_body(message)
    {
        return Some(draft);
    }
    Some(Draft {
        title,
        body: without_squash_log(rest),
        ..Draft::default()
    })
}

/// For a subject that only closes an issue. `None` when nothing better is to be had.
fn titled_by_body<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (title, rest) = match title_line(message.rest) {
        Some(split) => split,
        // A merge takes its title from its second parent.
        None if message.commit.parents.len() > 1 => ("", message.rest),
        None => return None,
    };
    Some(Draft {
        title: title.into(),
        body: format!("{}\n{rest}", message.subject).into(),
        ..Draft::default()
    })
}

/// The first line and the text after it, when that line could be a title.
pub fn title_line(text: &str) -> Option<(&str, &str)> {
    let (line, after) = first_line(text);
    let is_title = !line.is_empty()
        && !line.starts_with(['-', '*', '(', '#'])
        && !trailers::is_trailer(line)
        && bare_closing_verb(line).is_none()
        && text::split_line(after).0.trim().is_empty();
    is_title.then_some((line, after))
}

/// Whether the text starts with the `* branch:` and indented subjects that `merge --log` writes.
pub fn opens_merge_log(text: &str) -> bool {
    // Some versions of git left these credits above the log.
    if text.starts_with("# By ") || text.starts_with("# Via ") {
        return text::lines(text)
            .nth(1)
            .is_some_and(|next| next.starts_with("* ") || next.starts_with("# Via "));
    }
    let Some(heading) = text.strip_prefix("* ") else {
        return false;
    };
    let (heading, subjects) = text::split_line(heading);
    let is_indented = subjects.starts_with("  ") || subjects.starts_with('\t');
    (heading.ends_with(':') || heading.ends_with(" commits)")) && is_indented
}

/// The subject of the first commit in a merge's log, and the text without that log.
/// The subject is empty when there is no log, or git cut it short.
pub fn without_merge_log(text: &str) -> (&str, String) {
    let (mut first_commit, mut kept) = ("", String::new());
    let (mut rest, mut in_log) = (text, false);
    while !rest.is_empty() {
        let (line, after) = text::split_line(rest);
        let subject = line.strip_prefix("  ").or(line.strip_prefix('\t'));
        match subject.filter(|_| in_log) {
            // The log runs from the newest commit to the oldest.
            Some("...") => first_commit = "",
            Some(subject) => first_commit = subject,
            None => {
                in_log = opens_merge_log(rest);
                if !in_log {
                    text::push_line(&mut kept, line);
                }
            }
        }
        rest = after;
    }
    (first_commit, kept)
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
