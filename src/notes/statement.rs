//! What one entry says for the changelog, from its description, its commits and its labels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changesets::OtherPackages;
use crate::detail::Group;
use crate::detail::{self, Description};
use crate::git::Objects;
use crate::history::EntryRef;
use crate::message::title::conventional_type;
use crate::message::{Note, Pull};
use crate::model::ObjectId;

#[derive(Clone, Default)]
pub struct Statement {
    pub note: Note,
    /// What it says as a whole, without what its parts say.
    pub whole: Demand,
    /// The commits that it merged, or the conventional ones that it squashed, oldest first.
    pub parts: Vec<Part>,
    /// The note and the group of each news fragment, where the note is made of several.
    pub fragments: Vec<(String, Option<Group>)>,
}

/// What a message asks of its line.
#[derive(Clone, Default)]
pub struct Demand {
    /// The text of each `BREAKING CHANGE` footer.
    pub warnings: Vec<String>,
    /// The group that it asks for in so many words, whatever its title's type.
    pub group: Option<Group>,
}

#[derive(Clone)]
pub struct Part {
    pub title: String,
    /// `None` for a commit that was squashed.
    pub commit: Option<ObjectId>,
    pub demand: Demand,
}

impl Demand {
    fn new(title: &str, warnings: Vec<String>, category: &str) -> Self {
        let is_urgent = !warnings.is_empty() || marks_a_break(title);
        let urgent = is_urgent.then_some(Group::ActionRequired);
        Self {
            warnings,
            group: urgent.or(Group::named(category)),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.ask_for(other.group);
        self.warnings.extend_from_slice(&other.warnings);
    }

    /// Of several groups, the one that comes first in the notes wins.
    fn ask_for(&mut self, group: Option<Group>) {
        self.group = self.group.into_iter().chain(group).min();
    }
}

/// The conventional commits that a squash lists, each with the footers under it.
fn squashed(message: &Pull) -> Vec<Part> {
    let mut footers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (change, footer) in message.breaking_by_change() {
        footers.entry(change).or_default().push(footer);
    }
    let part = |title: &str| {
        let warnings = footers.get(&Some(title)).cloned().unwrap_or_default();
        Part {
            title: title.to_owned(),
            commit: None,
            demand: Demand::new(title, warnings, ""),
        }
    };
    message.listed_changes().into_iter().map(part).collect()
}

pub fn marks_a_break(title: &str) -> bool {
    conventional_type(title).is_some_and(|(_, is_breaking)| is_breaking)
}

impl Statement {
    pub fn read(
        objects: &Objects<'_>,
        others: &OtherPackages,
        entry: EntryRef<'_>,
        description: &Description,
    ) -> Self {
        let mut statement = Self {
            note: description.pull.release_note.clone(),
            ..Self::default()
        };
        let is_squash = !entry.commit().is_merge() && !entry.is_rebased();
        let mut own = None;
        for (id, commit, message) in detail::git_messages(objects, entry) {
            if id != entry.commit().id() && commit.parents.len() < 2 {
                statement.parts.push(Part {
                    demand: Demand::new(&message.title, message.breaking, &message.category),
                    title: message.title,
                    commit: Some(id),
                });
            } else if is_squash {
                statement.parts = squashed(&message);
                own = Some(message);
            } else {
                statement.hear(&message);
            }
        }
        own.iter()
            .chain([&description.pull])
            .for_each(|it| statement.hear(it));
        statement.hear_news(others, entry, description);
        let whole = &mut statement.whole;
        if !description.note_is_fragment && statement.note.requires_action() {
            whole.ask_for(Some(Group::ActionRequired));
        }
        whole.ask_for(entry.format().is_advisory().then_some(Group::Security));
        let labels = entry.labels().filter_map(Group::of_label);
        whole.ask_for(labels.filter(|&group| group <= Group::Security).min());
        statement
    }

    /// What it and all its parts ask for.
    pub fn in_all(&self) -> Demand {
        let mut all = self.whole.clone();
        self.parts.iter().for_each(|part| all.add(&part.demand));
        all
    }

    /// Adds what a copy's original says, where the copy says nothing itself.
    pub fn inherit(&mut self, original: &Self) {
        let (ours, theirs) = (self.in_all(), original.in_all());
        if ours.group != theirs.group {
            self.whole.ask_for(theirs.group);
        }
        if ours.warnings.is_empty() {
            self.whole.warnings = theirs.warnings;
        }
        if self.note == Note::Absent {
            self.note = original.note.clone();
            self.fragments.clone_from(&original.fragments);
        }
    }

    fn hear_news(
        &mut self,
        others: &OtherPackages,
        entry: EntryRef<'_>,
        description: &Description,
    ) {
        let (foreign, news): (Vec<_>, Vec<_>) = entry
            .news()
            .into_iter()
            .partition(|it| others.hold(&it.fragment));
        if description.note_is_fragment && !foreign.is_empty() {
            let notes = news.iter().map(|it| &*it.fragment.note);
            let notes: Vec<_> = notes.filter(|note| !note.is_empty()).collect();
            self.note = match notes.is_empty() {
                true => Note::Absent,
                false => Note::Text {
                    text: notes.join("\n\n"),
                    action_required: news.iter().any(|it| it.fragment.is_breaking()),
                },
            };
        }
        let fragments = news.into_iter().map(|news| {
            let urgent = news.fragment.is_breaking().then_some(Group::ActionRequired);
            let group = urgent.or(Group::named(&news.fragment.category));
            (news.fragment.note, group)
        });
        let mut fragments: Vec<_> = fragments.collect();
        fragments.sort_by_key(|&(_, group)| group.unwrap_or(Group::Other));
        // A change that fixes two issues has the same text in both files.
        let mut seen = FxHashSet::default();
        fragments.retain(|(note, _)| seen.insert(note.clone()));
        if description.note_is_fragment && fragments.len() > 1 {
            self.fragments = fragments;
            self.fragments.retain(|(note, _)| !note.is_empty());
        } else {
            self.whole
                .ask_for(fragments.first().and_then(|&(_, group)| group));
        }
    }

    /// A footer that a part has already is that part's alone.
    fn hear(&mut self, message: &Pull) {
        let of_parts = self.parts.iter().flat_map(|part| &part.demand.warnings);
        let of_parts: FxHashSet<_> = of_parts.collect();
        let warnings = message.breaking.iter().filter(|it| !of_parts.contains(it));
        let warnings = warnings.cloned().collect();
        self.whole
            .add(&Demand::new(&message.title, warnings, &message.category));
    }
}
