//! Finds the release note in any of its containers, and rewrites it in the body as one tagged fence.

use super::Note;
use super::boilerplate::split_heading;
use super::fence::Fences;
use crate::text::strip_prefix_ci;

pub const TAG: &str = "release-note";

/// A note's text, and the lines that its container takes up.
struct Found {
    text: String,
    lines: std::ops::Range<usize>,
    action_required: bool,
}

pub fn extract(body: String) -> (String, Note) {
    if !["elease", "ELEASE", "eleate", "hangelog:"].iter().any(|hint| body.contains(hint)) {
        return (body, Note::Absent);
    }
    // A dependency bot's "Release Notes" are those of the dependency.
    let quotes_upstream = super::refs::upstream_changelog_start(&body).is_some();
    let lines: Vec<_> = body.lines().collect();
    let (mut out, mut note) = (String::with_capacity(body.len()), Note::Absent);
    let mut fences = Fences::default();
    let mut at = 0;
    while at < lines.len() {
        let Some(found) = (!fences.is_open() && !quotes_upstream).then(|| container(&lines, at)).flatten() else {
            fences.step(lines[at]);
            out.extend([lines[at], "\n"]);
            at += 1;
            continue;
        };
        at = found.lines.end;
        let text = found.text.trim();
        if says_none(text) {
            note = if note == Note::Absent { Note::Declined } else { note };
        } else if !text.is_empty() {
            let fence = if text.contains("```") { "~~~~" } else { "```" };
            out.extend([fence, TAG, "\n", text, "\n", fence, "\n"]);
            let urgent = found.action_required || text.to_lowercase().replace('-', " ").contains("action required");
            match &mut note {
                Note::Text { text: earlier, action_required } => {
                    earlier.extend(["\n", text]);
                    *action_required |= urgent;
                }
                _ => note = Note::Text { text: text.to_owned(), action_required: urgent },
            }
        }
    }
    (out, note)
}

fn container(lines: &[&str], at: usize) -> Option<Found> {
    let line = lines[at].trim();
    let one_line = |text: &str| Found { text: text.to_owned(), lines: at..at + 1, action_required: false };
    if let Some(info) = line.strip_prefix("```") {
        return after_tag(info.trim_start_matches('`').trim()).map(|_| fenced(lines, at));
    }
    if let Some(text) = strip_prefix_ci(line, "changelog:").filter(|text| !text.trim().is_empty()) {
        return Some(paragraph(lines, at, text));
    }
    if line.eq_ignore_ascii_case("release-note-none") {
        return Some(one_line(line));
    }
    let inline = after_heading(line)?;
    if !inline.is_empty() {
        let opens_fence = inline.starts_with("```") && !inline[3..].contains("```");
        return Some(if opens_fence { fenced(lines, at) } else { paragraph(lines, at, inline) });
    }
    let next = (at + 1..lines.len()).find(|&next| !lines[next].trim().is_empty());
    Some(match next.filter(|&next| split_heading(lines[next]).is_none()) {
        Some(next) if lines[next].trim_start().starts_with("```") => fenced(lines, next),
        Some(next) if !is_afterword(lines[next]) => paragraph(lines, next, lines[next]),
        _ => one_line(""),
    })
}

/// People add these under an empty heading; they are no note.
fn is_afterword(line: &str) -> bool {
    ["cc", "@", "/", "---", "fixes #", "ref", "signed-off", "ping"]
        .iter()
        .any(|start| strip_prefix_ci(line.trim(), start).is_some())
        && strip_prefix_ci(line.trim(), "refa").is_none()
}

/// What follows `Release note:` on its line, however that heading is dressed.
fn after_heading(line: &str) -> Option<&str> {
    let rest = strip_prefix_ci(line.trim_start_matches(['*', '#', ' ', '_']), "release note")
        .or_else(|| strip_prefix_ci(line.trim_start_matches(['*', '#', ' ']), "release-note"))?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
    let text = rest.trim_start_matches(['*', ':', ' ', '_']);
    let closes = &rest[..rest.len() - text.len()];
    (text.is_empty() || closes.contains([':', '*'])).then_some(text)
}

/// What follows the tag in a fence's info string.
fn after_tag(info: &str) -> Option<&str> {
    let rest = ["release-note", "releate-note", "release note", "release_note", "releasenote"];
    let rest = rest.iter().find_map(|tag| strip_prefix_ci(info, tag))?;
    Some(rest.strip_prefix('s').filter(|rest| !rest.starts_with(char::is_alphabetic)).unwrap_or(rest))
}

fn fenced(lines: &[&str], at: usize) -> Found {
    let info = lines[at].split_once("```").map_or("", |(_, info)| info.trim_start_matches('`').trim());
    // Authors type on the fence line, where Markdown sees only an info string.
    let first = after_tag(info).unwrap_or(if info.contains(' ') || says_none(info) { info } else { "" });
    let (first, action_required) = strip_prefix_ci(first, "-action-required").map_or((first, false), |rest| (rest, true));
    let mut text = String::new();
    let mut end = lines.len();
    for (offset, line) in [first].iter().chain(&lines[at + 1..]).enumerate() {
        let closed = line.trim_end().strip_suffix("```");
        text.extend([closed.map_or(*line, |line| line.trim_end_matches('`')), "\n"]);
        if closed.is_some() {
            end = at + offset + 1;
            break;
        }
    }
    Found { text, lines: at..end, action_required }
}

fn paragraph(lines: &[&str], at: usize, first: &str) -> Found {
    let continues = |line: &&&str| {
        let ends = line.trim().is_empty() || line.starts_with("```") || strip_prefix_ci(line, "changelog:").is_some();
        !ends && !is_afterword(line) && split_heading(line).is_none()
    };
    let more: Vec<_> = lines[at + 1..].iter().take_while(|line| !says_none(first) && continues(line)).copied().collect();
    let text = [&[first], &more[..]].concat().join("\n");
    let unquoted = text.trim().strip_prefix('`').and_then(|text| text.strip_suffix('`')).map(|text| text.trim_matches('`'));
    let text = unquoted.filter(|inner| !inner.contains('`')).unwrap_or(&text).to_owned();
    Found { text, lines: at..at + 1 + more.len(), action_required: false }
}

fn says_none(text: &str) -> bool {
    if text.is_empty() || text.len() > 60 {
        return false;
    }
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let letters = letters.replace("releasenotes", "").replace("releasenote", "");
    matches!(
        &*letters,
        "" | "none" | "nonenone" | "non" | "no" | "na" | "nil" | "null" | "notneeded" | "nonerequired" | "noneneeded"
    )
}
