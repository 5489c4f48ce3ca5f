//! Phabricator's revisions, and Meta's export of them to GitHub.

use super::draft::{Draft, Message, logins};
use crate::message::refs::cited_in_url;
use crate::message::title::split_number;
use crate::text;

/// Fields that list people or tooling, and say nothing of the change.
const ROSTERS: &[&str] = &[
    "Reviewers:",
    "Subscribers:",
    "CC:",
    "Projects:",
    "Tags:",
    "Pulled By:",
    "fbshipit-source-id:",
    "Differential Revision:",
];

pub fn revision<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (id, text) = message.take_line("Differential Revision:")?;
    let number = text::whole_number(id.rsplit('/').next()?.trim_start_matches('D'))?;
    let url = if id.contains("://") { id } else { "" };
    Some(Draft {
        url,
        reviewers: reviewers(message),
        ..Draft::numbered(number, message.subject, description(&text))
    })
}

pub fn export<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (url, text) = message.take_line("Pull Request resolved: ")?;
    let cited = cited_in_url(url)?;
    let title = split_number(message.subject).map_or(message.subject, |(title, _)| title);
    let draft = Draft::numbered(cited.number, title, description(&text));
    Some(Draft {
        url,
        repo: cited.name,
        reviewers: reviewers(message),
        ..draft
    })
}

fn reviewers<'a>(message: &Message<'a>) -> Vec<&'a str> {
    // `#word` there is a group, not a person.
    let approved = message
        .take_line("Reviewed By:")
        .map_or("", |(list, _)| list);
    logins(approved)
        .into_iter()
        .filter(|login| !login.starts_with('#'))
        .collect()
}

fn description(text: &str) -> String {
    let is_roster = |line: &str| {
        ROSTERS
            .iter()
            .chain(&["Reviewed By:"])
            .any(|field| line.starts_with(field))
    };
    let mut out = String::new();
    for line in text.lines().filter(|line| !is_roster(line)) {
        match line.strip_prefix("Test Plan:") {
            Some(plan) => out.extend(["**Test Plan:**", plan]),
            None => out.push_str(line.strip_prefix("Summary:").map_or(line, str::trim_start)),
        }
        out.push('\n');
    }
    out
}
