//! A line of the message that names the commit's own PR, by word, by address or as the user says.

use super::draft::{Draft, Message};
use super::script::merge_titled;
use crate::message::refs::{Cited, Form, cited_in_url, is_closing_word};
use crate::message::release_branch::is_release_branch;
use crate::message::title::merged_branches;
use crate::text;

/// These say what their value is, so a number will do. Spaces stand for hyphens too.
#[rustfmt::skip]
const NAMING_KEYS: &[&str] = &[
    "pr", "mr", "pull", "pull request", "merge request", "pr url", "mr url", "pr link", "pull request url", "github pr",
    "gh pr", "github pull request", "gitlab mr", "pr close", "pr closes", "closes pr", "close pr", "closes pull request",
    "closes merge request", "merges", "merge", "merged", "merged from", "merged in", "merged via", "merged pr", "from pr",
    "landed in", "landed via",
];
/// These are written of issues too, so only a PR's address or GitLab's `!12` tells.
#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "part of", "closes", "close", "this closes", "resolves", "reviewed at", "reviewed in", "review", "review url",
];
/// A footer is among so many last lines. Reading no further keeps long messages quick.
const FOOTER_LINES: usize = 40;

/// `Pull-request: address`, `Part-of: <address>`, `(Merged from address)` or `PR Close #12`.
pub fn named<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let mut rest = message.rest.trim_end();
    for _ in 0..FOOTER_LINES {
        let (above, line) = text::split_last_line(rest);
        if let Some(cited) = own_pull(line).filter(|_| !continues_sentence(above, line)) {
            // Gerrit's number is the one that such a project goes by.
            return (!message.rest.contains("\nReviewed-on: ")).then(|| Draft {
                repo: cited.name,
                url: cited.url,
                ..draft(message, cited.number, line)
            });
        }
        rest = Some(above).filter(|it| !it.is_empty())?;
    }
    None
}

/// The last line that fits one of the user's patterns. Issues are closed above the PR.
pub fn configured<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    if message.patterns.is_empty() {
        return None;
    }
    message.commit.message.lines().rev().find_map(|line| {
        let number = message.patterns.iter().find_map(|it| it.number_in(line))?;
        Some(draft(message, number, line))
    })
}

fn own_pull(line: &str) -> Option<Cited<'_>> {
    let bare = line.trim_end_matches([' ', '.', '/', '>', ')']);
    // Every line of every ordinary commit comes through here.
    if !bare.ends_with(|c: char| c.is_ascii_digit()) || bare.starts_with([' ', '\t']) {
        return None;
    }
    let (key, value) = bare.trim_start_matches('(').rsplit_once([' ', '\t'])?;
    let key = key.trim_end_matches([' ', '\t', ':']);
    let is_among = |keys: &[&str]| keys.iter().any(|known| is_spelled(key, known));
    let names_it = is_among(NAMING_KEYS);
    if !names_it && !is_among(OTHER_KEYS) {
        return None;
    }
    let value = value.trim_start_matches('<');
    if let Some(cited) = cited_in_url(value) {
        return Some(cited).filter(|it| it.form == Form::Pull && !it.name.is_empty());
    }
    // A bare `PR: 12` is a problem report at FreeBSD and GCC.
    let (repo, digits) = value.split_once(['#', '!']).unwrap_or(("", value));
    let has_sigil = digits.len() < value.len();
    let is_pull = value.contains('!') || (names_it && (has_sigil || key.ends_with("equest")));
    let cited = Cited {
        name: repo,
        ..Cited::numbered(Form::Pull, text::whole_number(digits)?)
    };
    (is_pull && (repo.is_empty() || repo.contains('/'))).then_some(cited)
}

fn is_spelled(key: &str, known: &str) -> bool {
    let plain = |byte: u8| match byte {
        b'-' | b'_' => b' ',
        _ => byte.to_ascii_lowercase(),
    };
    key.len() == known.len() && key.bytes().map(plain).eq(known.bytes())
}

/// Wrapping can leave the "PR #12." of "as suggested in PR #12." on a line of its own.
fn continues_sentence(above: &str, line: &str) -> bool {
    let (_, previous) = text::split_last_line(above);
    let is_unfinished = previous.ends_with(|c: char| c.is_alphabetic() || c == ',');
    is_unfinished && !previous.contains(": ") && !line.contains(": ")
}

fn draft<'a>(message: &Message<'a>, number: u32, own_line: &str) -> Draft<'a> {
    let subject = message.subject;
    let branch = merged_branches(subject).map_or("", |it| it.source);
    // The subject of a forward merge is all that tells it from other merges.
    let needs_title =
        text::strip_prefix_ci(subject, "merge ").is_some() && !is_release_branch(branch);
    if message.commit.parents.len() > 1 && needs_title {
        // Seastar and ScyllaDB write `Merge 'Title' from Author`.
        let quoted = subject
            .strip_prefix("Merge '")
            .and_then(|it| it.rsplit_once("' from "));
        let merge = merge_titled(
            message,
            number,
            quoted.map_or("", |it| it.0),
            Some(own_line),
        );
        return Draft {
            author: quoted.map_or(merge.author, |it| it.1),
            branch,
            ..merge
        };
    }
    // A sync finds a PR that was pushed by hand through the line that closes it, so that stays.
    let verb = own_line.split([' ', ':']).next().unwrap_or("");
    let closes = is_closing_word(&verb.to_lowercase());
    let others = text::lines(message.rest).filter(|&line| closes || line != own_line);
    Draft::numbered(number, subject, others.collect::<Vec<_>>().join("\n"))
}
