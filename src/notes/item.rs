//! The lines that one entry gives to the notes.

use super::groups::Group;
use super::routine::{is_bare_merge, is_dependency_bump, without_ci_marks};
use super::statement::{Statement, marks_a_break};
use crate::detail::Description;
use crate::git::Objects;
use crate::history::EntryRef;
use crate::message::Note;
use crate::message::title::{announces_backport, conventional_type, without_backport_marks};

/// One listed commit is only the squash's title in other words.
const FEWEST_SQUASHED: usize = 2;

pub struct Item<'a> {
    pub entry: EntryRef<'a>,
    /// Its release note is that of its lines, so that JSON agrees with the Markdown.
    pub description: Description,
    pub lines: Vec<Line<'a>>,
    /// Whether it has no lines because its note says "none".
    pub(super) is_declined: bool,
}

pub enum Words {
    Title(String),
    /// Markdown.
    Note(String),
}

pub struct Line<'a> {
    pub words: Words,
    /// What breaks, as Markdown.
    pub warnings: Vec<String>,
    /// What it is a backport of.
    pub originals: Vec<EntryRef<'a>>,
    pub authors: Vec<&'a str>,
    /// Whether it is the line that names the issues which the entry fixes.
    pub names_fixes: bool,
    pub group: Group,
    /// The group of its title's type, which counts only where most titles have one.
    pub(super) typed: Option<Group>,
    /// Whether its group was asked for in so many words.
    pub(super) is_settled: bool,
}

impl<'a> Item<'a> {
    /// `originals` are those that no other item stands for.
    pub(super) fn read(
        objects: &Objects<'_>,
        entry: EntryRef<'a>,
        originals: &[EntryRef<'a>],
    ) -> Self {
        let mut description = Description::read(objects, entry);
        let own = Statement::read(objects, entry, &description);
        let (mut lines, mut notes, mut is_declined) = (Vec::new(), Vec::new(), true);
        for originals in changes_in(entry, &own, originals) {
            let mut statement = own.clone();
            for &original in originals {
                let description = Description::read(objects, original);
                statement.inherit(&Statement::read(objects, original, &description));
            }
            if statement.note != Note::Declined || statement.group == Some(Group::ActionRequired) {
                is_declined = false;
                notes.extend(statement.note.text().map(str::to_owned));
                lines.extend(lines_of(entry, originals, statement));
            }
        }
        if !notes.is_empty() {
            description.pull.release_note = Note::Text {
                text: notes.join("\n"),
                action_required: lines.iter().any(|it| it.group == Group::ActionRequired),
            };
        }
        Self {
            entry,
            description,
            lines,
            is_declined,
        }
    }
}

/// The originals of each change in an entry. A batch of picks with no words of its own has a
/// change for each of them.
fn changes_in<'o, 'a>(
    entry: EntryRef<'a>,
    own: &Statement,
    originals: &'o [EntryRef<'a>],
) -> Vec<&'o [EntryRef<'a>]> {
    if originals.len() > 1 && own.note.text().is_none() && only_announces_a_copy(entry) {
        originals.chunks(1).collect()
    } else {
        vec![originals]
    }
}

/// As "Automated cherry pick of #12" does.
fn only_announces_a_copy(entry: EntryRef<'_>) -> bool {
    let title = without_backport_marks(entry.title()).to_lowercase();
    title.is_empty() || announces_backport(&title)
}

/// `[release-1.5]` says nothing in the notes of that line, where `[beta]` might.
fn opens_with_a_version(title: &str) -> bool {
    let mark = title.strip_prefix('[').and_then(|it| it.split_once(']'));
    mark.is_some_and(|(mark, _)| mark.contains(|c: char| c.is_ascii_digit()))
}

/// A copy that took more or fewer commits than its original has knows best what it is.
fn title_of<'a>(entry: EntryRef<'a>, originals: &[EntryRef<'a>]) -> &'a str {
    let size = |entry: EntryRef<'_>| entry.merged().filter(|it| !it.is_merge()).count().max(1);
    match *originals {
        [] if opens_with_a_version(entry.title()) => without_backport_marks(entry.title()),
        [] => entry.title(),
        [original] if only_announces_a_copy(entry) || size(entry) == size(original) => {
            without_backport_marks(original.title())
        }
        _ => without_backport_marks(entry.title()),
    }
}

fn lines_of<'a>(
    entry: EntryRef<'a>,
    originals: &[EntryRef<'a>],
    statement: Statement,
) -> Vec<Line<'a>> {
    let sources = if originals.is_empty() {
        &[entry]
    } else {
        originals
    };
    let mut authors: Vec<_> = sources.iter().map(|source| source.author()).collect();
    authors.sort_unstable();
    authors.dedup();
    let labels = sources.iter().chain([&entry]).flat_map(|it| it.labels());
    let labelled = labels.filter_map(Group::of_label).min();
    let is_bump = sources.iter().all(|&source| is_dependency_bump(source));
    let titled = |title: &str, authors: Vec<&'a str>| {
        let asked = marks_a_break(title).then_some(Group::ActionRequired);
        let asked = asked.or(is_bump.then_some(Group::Dependencies));
        Line {
            words: Words::Title(without_ci_marks(title)),
            warnings: Vec::new(),
            originals: originals.to_vec(),
            authors,
            names_fixes: false,
            group: asked.or(labelled).unwrap_or(Group::Other),
            typed: conventional_type(title).and_then(|(word, _)| Group::of_type(word)),
            is_settled: asked.is_some(),
        }
    };

    let title = title_of(entry, originals);
    let mut lines = vec![titled(title, authors.clone())];
    if !statement.fragments.is_empty() {
        let line = |(note, group): &(String, Option<Group>)| {
            let mut line = titled(title, authors.clone());
            (line.words, line.names_fixes) = (Words::Note(note.clone()), true);
            group.iter().for_each(|&group| line.settle(group));
            line
        };
        lines = statement.fragments.iter().map(line).collect();
    } else if let Some(note) = statement.note.text() {
        lines[0].words = Words::Note(note.to_owned());
        if statement.squashed.iter().any(|title| marks_a_break(title)) {
            lines[0].settle(Group::ActionRequired);
        }
    } else if originals.is_empty() && is_bare_merge(entry) {
        let commits = entry.merged().rev().filter(|commit| !commit.is_merge());
        let line = |title, author| titled(title, vec![author]);
        let commits = commits.filter_map(|it| Some(line(it.row()?.title(), it.author())));
        lines = commits.collect();
    } else if !is_bump {
        let are_several = statement.squashed.len() >= FEWEST_SQUASHED;
        let others = statement.squashed.iter();
        let others = others.filter(|it| *it != title && (are_several || marks_a_break(it)));
        lines.extend(others.map(|other| titled(other, authors.clone())));
    }

    // What the entry says as a whole goes with the line that marks a break, or else with the first.
    let breaking = lines
        .iter()
        .position(|it| it.group == Group::ActionRequired);
    if let Some(line) = lines.get_mut(breaking.unwrap_or(0)) {
        line.warnings = statement.warnings;
        if let Some(group) = statement.group {
            line.settle(group);
        }
    }
    if let Some(first) = lines.first_mut() {
        first.names_fixes = true;
    }
    lines
}

impl Line<'_> {
    /// Only a more urgent group takes a line out of one that it was already settled in.
    fn settle(&mut self, group: Group) {
        if !self.is_settled || (group <= Group::Security && group < self.group) {
            (self.group, self.is_settled) = (group, true);
        }
    }
}
