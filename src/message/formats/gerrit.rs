//! Gerrit, where a change is an ordinary commit with trailers.

use super::draft::{Draft, Message};
use super::git;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (title, after) = message.subject.strip_prefix("Merge \"")?.rsplit_once('"')?;
    let fits = after.is_empty() || after.starts_with(" into ");
    fits.then(|| Draft {
        title: title.into(),
        body: message.rest.into(),
        ..Draft::default()
    })
}

pub fn change<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let reviewed = message.take_line("Reviewed-on: ").and_then(|(url, body)| {
        let number = text::whole_number(url.trim_end_matches('/').rsplit('/').next()?)?;
        Some(Draft {
            url,
            ..Draft::numbered(number, message.subject, body)
        })
    });
    reviewed.or_else(|| git::commit(message).filter(|_| message.rest.contains("\nChange-Id: I")))
}
