//! The lines that one entry gives to the notes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::drafts::{Told, is_draft, repairs_a_merge};
use super::reverts::lasting;
use super::routine::{is_bare_merge, is_dependency_bump, without_ci_marks};
use super::statement::{Demand, Part, Statement};
use crate::detail::Description;
use crate::detail::{Group, is_titled_as_fix};
use crate::git::Objects;
use crate::history::{CommitRef, EntryRef};
use crate::message::Note;
use crate::message::title::{
    announces_backport, conventional_type, marks_a_break, without_backport_marks,
};

/// A single commit is only the entry's title in other words.
const FEWEST_PARTS: usize = 2;

pub struct Item<'a> {
    pub entry: EntryRef<'a>,
    /// Its release note is that of its lines, so that JSON agrees with the Markdown.
    pub description: Description,
    pub lines: Vec<Line<'a>>,
    /// Whether it has no lines because its note says "none".
    pub(super) is_declined: bool,
    /// How many commits of a bare merge have no line, as they revert each other.
    pub(super) cancelled_commits: usize,
}

pub enum Words {
    Title(String),
    /// Markdown.
    Note(String),
}

impl Words {
    pub fn text(&self) -> &str {
        let (Self::Title(text) | Self::Note(text)) = self;
        text
    }
}

pub struct Line<'a> {
    pub words: Words,
    /// The commit of a bare merge that it stands for.
    pub commit: Option<CommitRef<'a>>,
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
        bounds: &Bounds<'_>,
        entry: EntryRef<'a>,
        originals: &[EntryRef<'a>],
    ) -> Self {
        let mut description = Description::read(objects, entry);
        let own = Statement::read(objects, bounds, entry, &description);
        let mut cancelled_commits = 0;
        let is_bare = own.note.text().is_none()
            && is_bare_merge(entry)
            && !takes_their_titles(entry, originals);
        let originals = if is_bare { &[] } else { originals };
        let commits = is_bare.then(|| {
            let all: Vec<_> = entry
                .merged()
                .rev()
                .filter(|it| !it.is_merge() && bounds.cover(*it))
                .filter(|it| !it.row().is_some_and(|row| repairs_a_merge(row.title())))
                .collect();
            let kept = lasting(&all);
            cancelled_commits = all.len() - kept.len();
            kept
        });
        let (mut lines, mut notes, mut is_declined) = (Vec::new(), Vec::new(), true);
        for originals in changes_in(entry, &own, originals) {
            let mut statement = own.clone();
            for &original in originals {
                let description = Description::read(objects, original);
                statement.inherit(&Statement::read(objects, bounds, original, &description));
            }
            if statement.note != Note::Declined
                || statement.in_all().group == Some(Group::ActionRequired)
            {
                is_declined = false;
                notes.extend(statement.note.text().map(str::to_owned));
                lines.extend(lines_of(entry, originals, commits.as_deref(), &statement));
            }
        }
        let is_titled_fix =
            |commit: CommitRef<'_>| commit.row().is_some_and(|it| is_titled_as_fix(it.title()));
        let unsorted = lines
            .iter_mut()
            .filter(|it| !it.is_settled && it.group == Group::Other);
        for line in unsorted {
            let is_fix = match (line.commit, &line.originals[..]) {
                (Some(commit), _) => is_titled_fix(commit),
                (None, &[original]) => bounds.classifier.is(Group::Fixes, original),
                (None, _) => line.names_fixes && bounds.classifier.is(Group::Fixes, entry),
            };
            line.group = if is_fix { Group::Fixes } else { Group::Other };
        }
        if !notes.is_empty() {
            description.pull.release_note = Note::Text {
                text: notes.join("\n"),
                action_required: lines.iter().any(|it| it.group == Group::ActionRequired),
            };
        } else if description.note_is_fragment {
            description.pull.release_note = Note::Absent;
        }
        Self {
            entry,
            description,
            lines,
            is_declined,
            cancelled_commits,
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

/// Whether a copy's lines have the titles of its originals, and those say more than "Merge".
fn takes_their_titles(entry: EntryRef<'_>, originals: &[EntryRef<'_>]) -> bool {
    originals.iter().any(|&original| !is_bare_merge(original))
        && (only_announces_a_copy(entry)
            || title_of(entry, originals) != without_backport_marks(entry.title()))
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

fn type_of(title: &str) -> Option<Group> {
    conventional_type(title).and_then(|(word, _)| Group::of_type(word))
}

/// The types of the merged commits that users would care about.
fn newsworthy_types(parts: &[Part]) -> Vec<Group> {
    let merged = parts.iter().filter(|part| part.commit.is_some());
    let types = merged.filter_map(|part| type_of(&part.title));
    types.filter(|&it| it <= Group::Performance).collect()
}

/// `bare_commits` are those that stand for a bare merge.
fn lines_of<'a>(
    entry: EntryRef<'a>,
    originals: &[EntryRef<'a>],
    bare_commits: Option<&[CommitRef<'a>]>,
    statement: &Statement,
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
            commit: None,
            warnings: Vec::new(),
            originals: originals.to_vec(),
            authors,
            names_fixes: false,
            group: asked.or(labelled).unwrap_or(Group::Other),
            typed: type_of(title),
            is_settled: asked.is_some(),
        }
    };

    let title = title_of(entry, originals);
    let mut lines = vec![titled(title, authors.clone())];
    let mut rest = statement.whole.clone();
    if !statement.fragments.is_empty() {
        let urgent = Some(Group::ActionRequired);
        let one_breaks = statement.fragments.iter().any(|it| it.1 == urgent);
        let line = |(note, group): &(String, Option<Group>)| {
            let mut line = titled(title, authors.clone());
            // The break that the title or a label announces is that of the breaking fragment.
            if one_breaks {
                line.typed = line.typed.filter(|&it| it != Group::ActionRequired);
                if line.group == Group::ActionRequired {
                    (line.group, line.is_settled) = (Group::Other, false);
                }
            }
            line.typed = type_of(note).or(line.typed);
            (line.words, line.names_fixes) = (Words::Note(note.clone()), true);
            group.iter().for_each(|&group| line.settle(group));
            line
        };
        lines = statement.fragments.iter().map(line).collect();
        rest = statement.in_all();
    } else if let Some(note) = statement.note.text() {
        lines[0].words = Words::Note(note.to_owned());
        rest = statement.in_all();
    } else if let Some(commits) = bare_commits {
        let parts: FxHashMap<_, _> = statement.parts.iter().map(|it| (it.commit, it)).collect();
        let line = |&commit: &CommitRef<'a>| {
            let mut line = titled(commit.row()?.title(), vec![commit.author()]);
            line.commit = Some(commit);
            if let Some(part) = parts.get(&Some(commit.id())) {
                line.obey(&part.demand);
            }
            if statement.whole.group == Some(Group::Security) {
                line.settle(Group::Security);
            }
            Some(line)
        };
        lines = commits.iter().filter_map(line).collect();
    } else if is_bump {
        rest = statement.in_all();
    } else {
        if let (None, &[only]) = (lines[0].typed, &newsworthy_types(&statement.parts)[..]) {
            lines[0].typed = Some(only);
        }
        let told = statement.parts.iter().filter(|it| !is_draft(&it.title));
        let are_several = told.count() >= FEWEST_PARTS;
        let is_feature = [lines[0].typed, Some(lines[0].group)].contains(&Some(Group::Features));
        let mut titles = Told::default();
        titles.insert(title);
        let mut unlisted = Demand::default();
        for part in &statement.parts {
            let stands_out = match part.commit {
                _ if is_draft(&part.title) => false,
                None if part.is_nested
                    && type_of(&part.title).is_some_and(|it| it <= Group::Performance) =>
                {
                    true
                }
                None => are_several || marks_a_break(&part.title),
                Some(_) => {
                    are_several && !is_feature && type_of(&part.title) == Some(Group::Features)
                }
            };
            if stands_out && titles.insert(&part.title) {
                let mut line = titled(&part.title, authors.clone());
                line.obey(&part.demand);
                lines.push(line);
            } else {
                unlisted.add(&part.demand);
            }
        }
        lines[0].obey(&unlisted);
    }

    // What the entry says as a whole goes with the line that marks a break, or else with the first.
    let breaking = lines
        .iter()
        .position(|it| it.group == Group::ActionRequired);
    if let Some(line) = lines.get_mut(breaking.unwrap_or(0)) {
        line.obey(&rest);
    }
    if let Some(first) = lines.first_mut() {
        first.names_fixes = true;
    }
    lines
}

impl Line<'_> {
    fn obey(&mut self, demand: &Demand) {
        self.warnings.extend_from_slice(&demand.warnings);
        let mut seen = FxHashSet::default();
        self.warnings.retain(|text| seen.insert(text.clone()));
        demand.group.iter().for_each(|&group| self.settle(group));
    }

    /// Only a more urgent group takes a line out of one that it was already settled in.
    fn settle(&mut self, group: Group) {
        if !self.is_settled || (group <= Group::Security && group < self.group) {
            (self.group, self.is_settled) = (group, true);
        }
    }
}
