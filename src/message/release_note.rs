//! Finds the release note in any of its containers, and rewrites it in the body as one tagged fence.

use super::boilerplate::is_instruction;
use super::dependency_bot::upstream_changelog_start;
use super::fence::{Fences, RELEASE_NOTE_TAG};
use super::markup::split_heading;
use super::trailers;
use crate::text::{self, push_line, strip_prefix_ci};

/// Leaves room for "No release note is necessary" with its markup. Longer text is a note.
const LONGEST_NONE: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Note {
    #[default]
    Absent,
    /// The author wrote that no note is needed.
    Declined,
    Text {
        text: String,
        action_required: bool,
    },
}

impl Note {
    pub fn requires_action(&self) -> bool {
        matches!(
            self,
            Self::Text {
                action_required: true,
                ..
            }
        )
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text { text, .. } => Some(text),
            _ => None,
        }
    }
}

/// The fence, paragraph or line that holds a note.
struct Container {
    text: String,
    /// The index of the first line after it.
    end: usize,
    /// What follows the tag, as in `release-note-action-required`.
    label: String,
}

pub fn extract(body: String) -> (String, Note) {
    if !["elease", "ELEASE", "eleate", "hangelog:"]
        .iter()
        .any(|hint| body.contains(hint))
    {
        return (body, Note::Absent);
    }
    // A dependency bot's "Release Notes" are those of the dependency.
    if upstream_changelog_start(&body).is_some() {
        return (body, Note::Absent);
    }
    let lines: Vec<_> = text::lines(&body).collect();
    let (mut out, mut note) = (String::with_capacity(body.len()), Note::Absent);
    let mut fences = Fences::default();
    let mut at = 0;
    while at < lines.len() {
        let Some(container) = (!fences.is_open())
            .then(|| container_at(&lines, at))
            .flatten()
        else {
            fences.step(lines[at]);
            push_line(&mut out, lines[at]);
            at += 1;
            continue;
        };
        at = container.end;
        let text = container.text.trim();
        let explains_none = container.label == "none"
            || text
                .split_once(['(', ',', '\n'])
                .is_some_and(|(first, _)| first.trim().eq_ignore_ascii_case("none"));
        let is_none = says_none(text);
        if is_none || explains_none {
            // The author's reason is no note, but stays in the body.
            if !is_none && !text.is_empty() {
                out.extend([text, "\n"]);
            }
            note = if note == Note::Absent {
                Note::Declined
            } else {
                note
            };
        } else if !text.is_empty() {
            let fence = if text.contains("```") { "~~~~" } else { "```" };
            out.extend([fence, RELEASE_NOTE_TAG, "\n", text, "\n", fence, "\n"]);
            let urgent = container.label == "action-required" || demands_action(text);
            match &mut note {
                Note::Text {
                    text: earlier,
                    action_required,
                } => {
                    earlier.extend(["\n", text]);
                    *action_required |= urgent;
                }
                _ => {
                    note = Note::Text {
                        text: text.to_owned(),
                        action_required: urgent,
                    }
                }
            }
        }
    }
    (out, note)
}

fn demands_action(note: &str) -> bool {
    let note = note.to_ascii_lowercase();
    note.contains("action required") || note.contains("action-required")
}

fn container_at(lines: &[&str], at: usize) -> Option<Container> {
    let line = lines[at].trim();
    let one_line = |text: &str| Container {
        text: text.to_owned(),
        end: at + 1,
        label: String::new(),
    };
    if let Some(info) = line.strip_prefix("```") {
        let tagged =
            after_tag(info.trim_start_matches('`').trim()).is_some() || has_tag_below(lines, at);
        return tagged.then(|| fenced(lines, at));
    }
    if trailers::changelog_category(line).is_some() {
        return None;
    }
    // "Changelog: https://…" in a version bump points at the dependency's.
    let is_link = |text: &str| {
        text.trim_start()
            .trim_start_matches('<')
            .starts_with("http")
    };
    if let Some(text) =
        strip_prefix_ci(line, "changelog:").filter(|text| !text.trim().is_empty() && !is_link(text))
    {
        return Some(paragraph(lines, at, text));
    }
    if line.eq_ignore_ascii_case("release-note-none") {
        return Some(one_line(line));
    }
    let inline = after_heading(line).filter(|text| !is_link(text))?;
    if !inline.is_empty() {
        let opens_fence = inline.starts_with("```") && !inline[3..].contains("```");
        return Some(if opens_fence {
            fenced(lines, at)
        } else {
            paragraph(lines, at, inline)
        });
    }
    let next = (at + 1..lines.len()).find(|&next| !lines[next].trim().is_empty());
    Some(
        match next.filter(|&next| split_heading(lines[next]).is_none()) {
            Some(next) if lines[next].trim_start().starts_with("```") => fenced(lines, next),
            Some(next) if !is_afterword(lines[next]) => paragraph(lines, next, lines[next]),
            _ => one_line(""),
        },
    )
}

/// Whether a line is a `cc`, a reference or the like, which people put under an empty heading.
fn is_afterword(line: &str) -> bool {
    let line = line.trim_start();
    let word = line
        .trim_start_matches('/')
        .split([' ', ':', '.'])
        .next()
        .unwrap_or("");
    ["@", "---", "fixes #"]
        .iter()
        .any(|start| strip_prefix_ci(line, start).is_some())
        || [
            "cc",
            "assign",
            "ref",
            "refs",
            "xref",
            "signed-off-by",
            "ping",
        ]
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known))
}

/// What follows `Release note:` on its line, whether that is bold, a heading or plain.
fn after_heading(line: &str) -> Option<&str> {
    let rest = strip_prefix_ci(
        line.trim_start_matches(['*', '#', ' ', '_']),
        "release note",
    )
    .or_else(|| strip_prefix_ci(line.trim_start_matches(['*', '#', ' ']), "release-note"))?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
    let text = rest.trim_start_matches(['*', ':', ' ', '_']);
    let closes = &rest[..rest.len() - text.len()];
    (text.is_empty() || closes.contains([':', '*'])).then_some(text)
}

/// What follows the tag in a fence's info string.
fn after_tag(info: &str) -> Option<&str> {
    let rest = [
        "release-note",
        "releate-note",
        "release note",
        "release_note",
        "releasenote",
    ];
    let rest = rest.iter().find_map(|tag| strip_prefix_ci(info, tag))?;
    Some(
        rest.strip_prefix('s')
            .filter(|rest| !rest.starts_with(char::is_alphabetic))
            .unwrap_or(rest),
    )
}

/// Whether the tag slipped to the line under a bare fence.
fn has_tag_below(lines: &[&str], at: usize) -> bool {
    lines[at].trim() == "```"
        && lines
            .get(at + 1)
            .is_some_and(|line| matches!(after_tag(line.trim()), Some("" | "-none")))
}

fn fenced(lines: &[&str], at: usize) -> Container {
    let (info, from) = match lines[at]
        .strip_prefix("```")
        .or_else(|| Some(lines[at].split_once("```")?.1))
    {
        _ if has_tag_below(lines, at) => (lines[at + 1].trim(), at + 1),
        info => (
            info.map_or("", |info| info.trim_start_matches('`').trim()),
            at,
        ),
    };
    // Authors type on the fence line, where Markdown sees only an info string.
    let first = after_tag(info).unwrap_or(if info.contains(' ') || says_none(info) {
        info
    } else {
        ""
    });
    let (label, first) = match first.strip_prefix('-') {
        Some(rest) => rest.split_at(rest.find([' ', '`']).unwrap_or(rest.len())),
        None => ("", first),
    };
    let mut text = String::new();
    let mut end = lines.len();
    let mut after_instruction = false;
    for (offset, line) in [first].iter().chain(&lines[from + 1..]).enumerate() {
        let closed = line.trim_end().strip_suffix("```");
        after_instruction = is_instruction(line) || (after_instruction && line.trim() == "-OR-");
        if !after_instruction {
            let words = closed.map_or(*line, |line| line.trim_end_matches('`'));
            text.extend([words.strip_prefix("/release-note ").unwrap_or(words), "\n"]);
        }
        if closed.is_some() {
            end = from + offset + 1;
            break;
        }
    }
    Container {
        text,
        end,
        label: label.to_ascii_lowercase(),
    }
}

fn paragraph(lines: &[&str], at: usize, first: &str) -> Container {
    let continues = |line: &&&str| {
        let ends = line.trim().is_empty()
            || line.starts_with("```")
            || strip_prefix_ci(line, "changelog:").is_some();
        !ends && !is_afterword(line) && split_heading(line).is_none()
    };
    let more: Vec<_> = lines[at + 1..]
        .iter()
        .take_while(|line| !says_none(first) && continues(line))
        .copied()
        .collect();
    let text = [&[first], &more[..]].concat().join("\n");
    let unquoted = text
        .trim()
        .strip_prefix('`')
        .and_then(|text| text.strip_suffix('`'))
        .map(|text| text.trim_matches('`'));
    let text = unquoted
        .filter(|inner| !inner.contains('`'))
        .unwrap_or(&text);
    // An author who types over the opening fence leaves the closing one behind.
    let text = text
        .strip_suffix("```")
        .filter(|text| !text.contains("```"))
        .unwrap_or(text)
        .to_owned();
    Container {
        text,
        end: at + 1 + more.len(),
        label: String::new(),
    }
}

pub fn says_none(text: &str) -> bool {
    if text.is_empty() || text.len() > LONGEST_NONE {
        return false;
    }
    let mut letters = text.to_lowercase();
    letters.retain(char::is_alphanumeric);
    if letters.contains("releasenote") {
        letters = letters
            .replace("releasenotes", "")
            .replace("releasenote", "");
    }
    let answer = ["needed", "required", "necessary"]
        .iter()
        .find_map(|word| letters.strip_suffix(word))
        .filter(|rest| !rest.is_empty());
    matches!(answer, Some("no" | "not" | "none"))
        || matches!(
            &*letters,
            "" | "none" | "nonenone" | "non" | "no" | "na" | "nil" | "null" | "skip"
        )
}
