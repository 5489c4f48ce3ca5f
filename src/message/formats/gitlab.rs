//! GitLab, which names the merge request in a closing line only.

use super::{Draft, Message, first_line};
use crate::message::cited_in_url;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (id, text) = message.take_line("See merge request ")?;
    let id = id.split_whitespace().next()?;
    let (repo, number, url) = match cited_in_url(id) {
        Some(cited) => (cited.name, cited.number, id),
        None => id.split_once('!').and_then(|(repo, number)| Some((repo, text::leading_number(number)?.0, "")))?,
    };
    // A branch name can hold a quote, so the split is on the last `' into '`.
    let merged = message.subject.strip_prefix("Merge branch '").and_then(|rest| rest.rsplit_once("' into "));
    let (title, body) = match first_line(&text) {
        _ if merged.is_none() => (message.subject, &*text),
        (line, _) if line.starts_with("Closes #") || line.starts_with("(cherry picked") => ("", &*text),
        split => split,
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
