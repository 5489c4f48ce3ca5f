//! Removes what the author did not write: comments, bot commands, tracking images and unfilled templates.

use std::borrow::Cow;

use super::fence::{Fences, Line, RELEASE_NOTE_TAG};
use super::markup::{CodeBlocks, after_bullet, split_heading};
use crate::text::{self, push_line, strip_prefix_ci};

/// How the headings of widespread PR templates begin.
const TEMPLATE_HEADINGS: &[&str] = &[
    "what this pr does",
    "which issue",
    "special notes for your reviewer",
    "release note",
    "what type of pr is this",
    "does this pr introduce a user-facing change",
    "additional documentation",
    "what does this pr try to resolve",
    "how should we test and review",
    "how to test and review",
    "additional information",
    "what does this mr do",
    "why was this mr needed",
    "are there points in the code",
    "does this mr meet the acceptance criteria",
    "what are the relevant issue numbers",
    "what's the best way to test this mr",
    "pull request guidelines",
    "contributor guidelines",
];

#[rustfmt::skip]
const PROW_COMMANDS: &[&str] = &[
    "cc", "uncc", "assign", "unassign", "sig", "kind", "area", "priority", "lgtm", "approve", "hold", "retest", "test",
    "milestone", "release-note", "release-note-none", "ok-to-test", "label", "triage", "wg", "status",
];

/// Whole lines that a bot or a tracker adds, by how they begin.
const BOT_LINES: &[&str] = &[
    "[![Analytics](",
    "[![Mend Renovate",
    "This change is [<img",
    "[<img src=\"https://reviewable",
    "[![Dependabot compat",
    "*[View all comments](",
    "[View all comments](",
];

/// A template's instructions that authors leave in, by how they begin after their list marker.
const INSTRUCTIONS: &[&str] = &[
    "Please read our [contributor guidelines]",
    "See our [developer guide]",
    "Follow the instructions for [labeling",
    "<!--  Steps to write your release note",
    "Use the release-note-* labels",
    "Clear this block to use the PR title",
    "Enter your extended release note",
];

/// `/sig node` and `r? compiler` take one argument. More words are a sentence.
const COMMAND_ARGUMENTS: usize = 1;
/// `@bors r+ rollup=never p=1` and `@rustbot label +a -b` take several.
const RUST_BOT_ARGUMENTS: usize = 3;

pub fn is_instruction(line: &str) -> bool {
    let words = after_bullet(line).unwrap_or(line);
    INSTRUCTIONS.iter().any(|start| words.starts_with(start))
}

/// What follows a template's heading on its line, if the line starts with one.
pub fn is_template_heading(line: &str) -> Option<&str> {
    let (heading, rest) = split_heading(line)?;
    TEMPLATE_HEADINGS
        .iter()
        .any(|known| strip_prefix_ci(heading, known).is_some())
        .then_some(rest)
}

pub fn strip(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut blocks = CodeBlocks::default();
    // A comment that never closes is text. Without the place of the last `-->`, every `<!--`
    // after it would search to the end of the message.
    let last_closer = memchr::memrchr_iter(b'>', text.as_bytes())
        .find(|&at| text[..at].ends_with("--"))
        .map(|at| at - 2);
    let mut rest = text;
    while !rest.is_empty() {
        let (line, after) = text::split_line(rest);
        if blocks.step(line) != Some(Line::Prose) {
            push_line(&mut out, line);
            rest = after;
            continue;
        }
        let (line, after) = match last_closer {
            Some(closer) if line.contains("<!--") => {
                let last_closer = closer.saturating_sub(text.len() - rest.len());
                without_comments(rest, last_closer, span_from_above(&out, line))
            }
            _ => (Cow::Borrowed(line), after),
        };
        rest = after;
        let line = without_template_hints(line.trim_end());
        let blank_again = line.is_empty() && (out.is_empty() || out.ends_with("\n\n"));
        if !blank_again && !is_noise(line.trim_start()) {
            push_line(&mut out, &line);
        }
    }
    out
}

/// The number of backticks that a code span is open with after a run of them, or zero for no span.
fn span_after(open: usize, run: usize) -> usize {
    match open {
        0 => run,
        _ if open == run => 0,
        _ => open,
    }
}

/// The same for a span that opens on the last line of `above` and closes on this one. A comment
/// that starts its line ends the paragraph instead.
fn span_from_above(above: &str, line: &str) -> usize {
    let runs = |line: &'_ str| Vec::from_iter(line.split(|c| c != '`').map(str::len));
    let previous = above.lines().next_back().unwrap_or("");
    let open = runs(previous).into_iter().fold(0, span_after);
    let is_wrapped = !line.trim_start().starts_with("<!--") && runs(line).contains(&open);
    if is_wrapped { open } else { 0 }
}

/// The first line of `text` without its comments, which may run on, and the text after that line.
fn without_comments(text: &str, last_closer: usize, mut span: usize) -> (Cow<'_, str>, &str) {
    let mut line = String::new();
    let mut at = 0;
    while let Some(step) = memchr::memchr3(b'<', b'`', b'\n', &text.as_bytes()[at..]) {
        line.push_str(&text[at..at + step]);
        at += step;
        let rest = &text[at..];
        if let Some(after) = rest.strip_prefix('\n') {
            return (Cow::Owned(line), after);
        }
        if let Some(length) = (span == 0 && at < last_closer && rest.starts_with("<!--"))
            .then(|| rest.find("-->"))
            .flatten()
        {
            at += length + "-->".len();
        } else {
            let run = rest.len() - rest.trim_start_matches('`').len();
            span = span_after(span, run);
            line.push_str(&rest[..run.max(1)]);
            at += run.max(1);
        }
    }
    (Cow::Owned(line + &text[at..]), "")
}

fn without_template_hints(line: &str) -> Cow<'_, str> {
    if !line.starts_with("**") {
        return Cow::Borrowed(line);
    }
    let hint = memchr::memchr_iter(b'*', line.as_bytes())
        .find(|&at| line[at..].starts_with("*(optional"))
        .and_then(|start| Some((start, start + line[start..].find(")*")? + 2)));
    let line = hint.map_or(Cow::Borrowed(line), |(start, end)| {
        format!("{}{}", line[..start].trim_end(), &line[end..]).into()
    });
    match is_template_heading(&line) {
        Some(answer) if is_unfilled_fix(answer) => line[..line.len() - answer.len()]
            .trim_end()
            .to_owned()
            .into(),
        _ => line,
    }
}

fn is_unfilled_fix(text: &str) -> bool {
    let rest = ["fixes", "closes", "resolves"]
        .iter()
        .find_map(|word| strip_prefix_ci(text, word))
        .unwrap_or(text);
    matches!(
        rest.trim_start_matches([':', ' ']),
        "#" | "#<issue number>" | "#(issue)" | "# (issue)"
    )
}

fn is_noise(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let Some(first) = words.next() else {
        return false;
    };
    // A command followed by a sentence or a reference holds the author's words, and stays.
    let only_arguments = |words: std::str::SplitWhitespace<'_>, most: usize| {
        let is_mention = |word: &&str| word.trim_start_matches('`').starts_with('@');
        let most = if words.clone().any(|word| is_mention(&word)) {
            0
        } else {
            most
        };
        words.filter(|word| !is_mention(word)).nth(most).is_none()
            && !line.contains('#')
            && !line.contains("://")
    };
    match first.trim_matches('`') {
        "🤖" => line == "🤖",
        "r?" => only_arguments(words, COMMAND_ARGUMENTS),
        "@bors" | "@rustbot" => only_arguments(words, RUST_BOT_ARGUMENTS),
        "bors" | "bors:" => {
            let order = words.next().unwrap_or("");
            ["r+", "r=", "try", "d+", "merge"]
                .iter()
                .any(|known| order.starts_with(known))
                && only_arguments(words, COMMAND_ARGUMENTS)
        }
        command if command.starts_with('/') => {
            PROW_COMMANDS.contains(&&command[1..]) && only_arguments(words, COMMAND_ARGUMENTS)
        }
        _ => {
            is_unfilled_fix(line)
                || is_instruction(line)
                || BOT_LINES.iter().any(|start| line.starts_with(start))
        }
    }
}

fn is_rule(line: &str) -> bool {
    line.starts_with("---") && line.bytes().all(|byte| byte == b'-')
}

/// Drops template headings with nothing under them, and rules with nothing after them.
pub fn drop_empty_sections(mut text: String) -> String {
    if text.contains("**") || text.contains("# ") {
        let mut out = String::with_capacity(text.len());
        let mut fences = Fences::default();
        // Where a heading that still awaits its content starts in `out`.
        let mut empty_from = None;
        for line in text::lines(&text) {
            let heading = match fences.step(line) {
                Line::Prose => is_template_heading(line),
                // A release note's own heading is gone by now, so the note must not pass for the
                // content of the empty heading above it.
                Line::Opens {
                    info: RELEASE_NOTE_TAG,
                } if empty_from.is_some() => Some(line),
                _ => None,
            };
            if let Some(answer) = heading {
                out.truncate(empty_from.unwrap_or(out.len()));
                // Templates run headings together; a blank line makes each its own paragraph.
                if !out.is_empty() && !out.ends_with("\n\n") {
                    out.push('\n');
                }
                empty_from = answer.is_empty().then_some(out.len());
            } else if !line.trim().is_empty() && !is_rule(line) {
                empty_from = None;
            }
            push_line(&mut out, line);
        }
        out.truncate(empty_from.unwrap_or(out.len()));
        text = out;
    }
    let mut kept = text.trim_end();
    while kept.ends_with("---") {
        let before = kept.trim_end_matches('-');
        // Directly under a line, the rule makes that line a heading.
        if !before.is_empty() && !before.ends_with("\n\n") {
            break;
        }
        kept = before.trim_end();
    }
    text.truncate(kept.len());
    text
}
