//! What the help says: the keys by task, and an example of each kind of term.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::keys::{Action, Keymap, Mode, TABLE, TASKS};
use crate::render::{Line, Theme};
use crate::text;

const KEYS_WIDTH: usize = 16;
const COLUMN_WIDTH: usize = 38;
const EXAMPLE_WIDTH: usize = 25;
/// The longest example with its meaning, and a gap before the keys.
const TERMS_WIDTH: usize = 67;
/// The border, and a cell of air inside it.
const FRAME: Margin = Margin::new(2, 1);

type Examples = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const TERMS: &[(&str, Examples)] = &[
    ("Find a change", &[
        ("398  #398  ABC-12",      "a number or key; also a link or a hash"),
        ("retry \"timed out\"",    "every word and phrase, typos forgiven"),
        ("retry | backoff",        "either term"),
        ("-docs  -is:bot",         "without that term"),
    ]),
    ("Find it by the code", &[
        ("diff:retry_limit",       "added or removed that text"),
        ("path:src/net",           "changed that file or folder"),
        ("follow:src/net.rs",      "changed that file, under any name"),
        ("src/net.rs:12",          "FILE:LINE, its last change"),
        ("src/net.rs:12-20",       "FILE:A-B, every change to those lines"),
    ]),
    ("Compare releases and branches", &[
        ("v1.4.0..v1.5.0",         "A..B, what B has and A lacks"),
        ("release:v1.5.0",         "first shipped in that release"),
        ("in:release-1.4",         "that branch or tag has it"),
        ("missing:release-1.4",    "that branch or tag lacks it"),
        ("affects:v1.4.2",         "a fix for a bug that it has"),
        ("applies:release-1.4",    "is missing, and picks cleanly"),
        ("is:unreleased",          "is in no release yet"),
        ("is:backport",            "copies another entry"),
        ("is:backported",          "has a copy on another line"),
    ]),
    ("Narrow it down", &[
        ("author:quill",           "written by"),
        ("merged-by:wren",         "merged by"),
        ("since:3w until:2026-05", "from an age or a date, and up to one"),
        ("label:bug milestone:2",  "as on the forge, after a sync"),
        ("is:pr  is:direct",       "a PR; a commit without one"),
        ("is:fix  is:bot",         "a fix; written by a bot"),
        ("is:security",            "fixes a vulnerability"),
        ("is:breaking",            "asks users to act"),
        ("is:revert  is:reverted", "undoes another; was undone"),
        ("has:note",               "has a release note"),
    ]),
    ("Marks in the list", &[
        ("✗  ±  ↻",                "reverted; partly reverted; re-landed"),
        ("↳",                      "came in with another merge"),
    ]),
];

/// What comes first after the user's own commands, on a screen too narrow for both side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Terms,
    Keys,
}

pub struct Help {
    pub lines: Vec<Line>,
    /// With its border.
    pub area: Rect,
}

impl Help {
    pub fn new(first: Topic, keymap: &Keymap, theme: &Theme, screen: Rect) -> Self {
        let room = usize::from(screen.inner(FRAME).width);
        let columns_beside = (room.saturating_sub(TERMS_WIDTH) / COLUMN_WIDTH).min(2);
        let (columns, width) = match columns_beside {
            0 => (
                (room / COLUMN_WIDTH).clamp(1, 2),
                room.min(2 * COLUMN_WIDTH),
            ),
            columns => (columns, TERMS_WIDTH + columns * COLUMN_WIDTH),
        };
        let section = |heading: &str, rows: Vec<Line>| match rows.is_empty() {
            true => rows,
            false => [
                vec![Line::styled(heading, theme.heading)],
                rows,
                vec![Line::default()],
            ]
            .concat(),
        };
        let keys_of = |heading, actions: Vec<(Action, &str)>| {
            section(heading, key_rows(&actions, columns, keymap, theme))
        };
        let commands = keymap.commands.iter().enumerate();
        let commands = commands.map(|(nth, command)| (Action::Command(nth), &*command.name));
        let commands = keys_of("Your commands", commands.collect());
        let tasks = TABLE.chunk_by(|_, next| TASKS.iter().all(|(first, _)| *first != next.action));
        let keys = TASKS.iter().zip(tasks).flat_map(|(&(_, task), rows)| {
            keys_of(
                task,
                rows.iter().map(|row| (row.action, row.help)).collect(),
            )
        });
        let terms = TERMS
            .iter()
            .flat_map(|&(task, examples)| section(task, example_rows(examples, width, theme)));
        let (keys, terms): (Vec<_>, Vec<_>) = (keys.collect(), terms.collect());
        let mut lines = match first {
            _ if columns_beside > 0 => beside(terms, [commands, keys].concat()),
            Topic::Terms => [commands, terms, keys].concat(),
            Topic::Keys => [commands, keys, terms].concat(),
        };
        lines.pop();
        let framed = |inside: usize, margin: u16, most: u16| {
            u16::try_from(inside + 2 * usize::from(margin)).map_or(most, |size| size.min(most))
        };
        let width = framed(width, FRAME.horizontal, screen.width);
        let height = framed(lines.len(), FRAME.vertical, screen.height);
        let (x, y) = ((screen.width - width) / 2, (screen.height - height) / 2);
        Self {
            lines,
            area: Rect::new(x, y, width, height),
        }
    }

    pub fn inside(&self) -> Rect {
        self.area.inner(FRAME)
    }

    pub fn last_scroll(&self) -> usize {
        self.lines.len().saturating_sub(self.inside().height.into())
    }
}

fn beside(mut left: Vec<Line>, right: Vec<Line>) -> Vec<Line> {
    left.resize(left.len().max(right.len()), Line::default());
    for (row, right) in left.iter_mut().zip(right) {
        row.pad_to(TERMS_WIDTH);
        row.append(right);
    }
    left
}

fn key_rows(
    actions: &[(Action, &str)],
    columns: usize,
    keymap: &Keymap,
    theme: &Theme,
) -> Vec<Line> {
    let mut rows = vec![Line::default(); actions.len().div_ceil(columns)];
    let height = rows.len();
    for (at, &(action, help)) in actions.iter().enumerate() {
        let keys = Vec::from_iter(keymap.keys(action, Mode::Browsing)).join(" ");
        rows[at % height].push(text::pad(&keys, KEYS_WIDTH - 1) + " ", theme.accent);
        rows[at % height].push(text::pad(help, COLUMN_WIDTH - KEYS_WIDTH), Style::new());
    }
    rows
}

fn example_rows(examples: Examples, width: usize, theme: &Theme) -> Vec<Line> {
    let row = |&(example, meaning): &(&str, &str)| {
        let example = Line::styled(text::pad(example, EXAMPLE_WIDTH), theme.accent);
        example.with(meaning, Style::new()).wrap(width)
    };
    examples.iter().flat_map(row).collect()
}
