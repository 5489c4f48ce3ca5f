//! GitLab, which names the merge request in a closing line only.

use super::draft::{Draft, Message, first_line};
use crate::message::refs::cited_in_url;
use crate::message::title::bare_closing_verb;
use crate::message::trailers;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (id, text) = message.take_line("See merge request ")?;
    let id = id.split_whitespace().next()?;
    let (repo, number, url) = match cited_in_url(id) {
        Some(cited) => (cited.name, cited.number, id),
        None => id
            .split_once('!')
            .and_then(|(repo, number)| Some((repo, text::leading_number(number)?.0, "")))?,
    };
    // A branch name can hold a quote, so the split is on the last `' into '`.
    let merged = ["Merge branch '", "Merge remote-tracking branch '"]
        .iter()
        .find_map(|start| message.subject.strip_prefix(start));
    let merged = merged.and_then(|rest| {
        rest.rsplit_once("' into ")
            .or_else(|| rest.rsplit_once('\''))
    });
    let (title, body) = match first_line(&text) {
        _ if merged.is_none() => (message.subject, &*text),
        (line, _) if is_closing_line(line) => ("", &*text),
        split => split,
    };
    // A copy with one parent has no merged commit to take a title from.
    let title = if title.is_empty() && message.commit.parents.len() < 2 {
        message.subject
    } else {
        title
    };
    Some(Draft {
        number: Some(number),
        repo,
        url,
        title: title.to_owned().into(),
        body: body.to_owned().into(),
        branch: merged.map_or("", |(source, _)| source),
        ..Draft::default()
    })
}

/// Whether a line is one that follows the title, so that the title was left out.
fn is_closing_line(line: &str) -> bool {
    line.starts_with("Closes #")
        || bare_closing_verb(line) == Some("closes")
        || trailers::is_trailer(line)
}

/// `Title (!12)` or `Title (group/project!12)`. Gitea writes it too, when its issues are in another tracker.
pub fn bang_title<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (title, id) = message.subject.strip_suffix(')')?.rsplit_once('(')?;
    let (repo, number) = text::split_at_byte(id, b'!')?;
    let names_project = repo.contains('/') && !repo.contains(' ');
    let draft = Draft::numbered(
        text::whole_number(number)?,
        title.strip_suffix(' ')?,
        message.rest,
    );
    (repo.is_empty() || names_project).then_some(Draft { repo, ..draft })
}
