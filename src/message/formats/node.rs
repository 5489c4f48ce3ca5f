//! Node.js, whose landing script rebases a PR and names it in a trailer of each commit.

use super::draft::{Draft, Message};
use crate::message::refs::{Cited, Form, cited_in_url};
use crate::text;

pub fn landed<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (address, without_address) = message.take_line("PR-URL: ")?;
    let original = pull_at(address)?;
    let copy = message
        .take_line("Backport-PR-URL: ")
        .and_then(|(address, _)| pull_at(address));
    let body = match copy {
        None => without_address.into_owned(),
        // The copy's number is now the entry's own, and the other trailer says what it copies.
        Some(_) => {
            let others =
                text::lines(&without_address).filter(|line| !line.starts_with("Backport-PR-URL: "));
            format!(
                "{}\nBackport-of: {address}",
                others.collect::<Vec<_>>().join("\n")
            )
        }
    };
    let own = copy.unwrap_or(original);
    Some(Draft {
        repo: own.name,
        url: own.url,
        ..Draft::numbered(own.number, message.subject, body)
    })
}

fn pull_at(address: &str) -> Option<Cited<'_>> {
    match address.strip_prefix('#') {
        Some(number) => Some(Cited::numbered(Form::Pull, text::whole_number(number)?)),
        None => cited_in_url(address).filter(|cited| cited.form == Form::Pull),
    }
}
