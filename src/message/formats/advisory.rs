//! A security fix merged from the private fork of a GitHub advisory. It has no public number.

use std::borrow::Cow;

use super::draft::{Draft, Message, first_line};
use crate::message::markup::after_bullet;
use crate::message::refs::advisory_in;
use crate::message::title::split_number;
use crate::message::trailers;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let rest = message.subject.strip_prefix("Merge ")?;
    if !rest.starts_with("commit from fork") && !rest.starts_with("pull request from GHSA-") {
        return None;
    }
    let (line, after) = first_line(message.rest);
    let is_merge = message.commit.parents.len() > 1;
    let (title, body): (Cow<'_, str>, _) = match after_bullet(line) {
        // A squash lists its commits, of which the first is the fix.
        Some(first_commit) => (first_commit.into(), message.rest),
        // A merge takes its title from its second parent, which a squash lacks.
        None if line.is_empty() || trailers::is_trailer(line) => (
            if is_merge { "" } else { message.subject }.into(),
            message.rest,
        ),
        None if text::split_line(after).0.trim().is_empty() => (line.into(), after),
        None if is_merge => ("".into(), message.rest),
        None => (first_sentence(message.rest).into(), message.rest),
    };
    Some(Draft {
        number: split_number(message.subject).map(|(_, number)| number),
        title,
        // The private fork is named for its advisory.
        branch: advisory_in(rest).map_or("", |span| &rest[span]),
        body: body.into(),
        ..Draft::default()
    })
}

/// A squash of one commit has lost that commit's subject, and only its wrapped prose is left.
fn first_sentence(prose: &str) -> String {
    let lines = text::lines(prose.trim_start()).map(str::trim);
    let paragraph: Vec<_> = lines
        .take_while(|line| !line.is_empty() && !trailers::is_trailer(line))
        .collect();
    let mut sentence = paragraph.join(" ");
    sentence.truncate(sentence.find(". ").unwrap_or(sentence.len()));
    sentence
}
