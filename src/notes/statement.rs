//! What one entry says for the changelog, from its description, its commits and its labels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::drafts::taken_back;
use crate::detail::Group;
use crate::detail::{self, Description};
use crate::git::Objects;
use crate::history::EntryRef;
use crate::message::title::marks_a_break;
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
    /// It stands in the description without a bullet, so someone wrote it there for the notes.
    pub is_nested: bool,
    pub demand: Demand,
}

impl Demand {
    fn new(title: &str, warnings: Vec<String>, category: &str) -> Self {
        let is_urgent = !warnings.is_empty() || marks_a_break(title);
        let urgent = is_urgent.then_some(Group::ActionRequired);
        Self {
            warnings,
            group: urgent.or(Group::of_type(category)),
        }
    }

    fn of(message: &Pull, warnings: Vec<String>) -> Self {
        let mut demand = Self::new(&message.title, warnings, &message.category);
        demand.ask_for(message.fixes_advisory().then_some(Group::Security));
        demand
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
    let bulleted = FxHashSet::from_iter(message.listed_titles());
    let part = |title: &str| {
        let warnings = footers.get(&Some(title)).cloned().unwrap_or_default();
        Part {
            title: title.to_owned(),
            commit: None,
            is_nested: !bulleted.contains(title),
            demand: Demand::new(title, warnings, ""),
        }
    };
    message.listed_changes().into_iter().map(part).collect()
}

impl Statement {
    pub fn read(
        objects: &Objects<'_>,
        bounds: &Bounds<'_>,
        entry: EntryRef<'_>,
        description: &Description,
    ) -> Self {
        let mut statement = Self {
            note: description.pull.release_note.clone(),
            ..Self::default()
        };
        let is_squash = !entry.commit().is_merge() && !entry.is_rebased();
        let (mut own, mut listed) = (None, Vec::new());
        for (id, commit, message) in detail::git_messages(objects, entry) {
            if id != entry.commit().id() && commit.parents.len() < 2 {
                statement.parts.push(Part {
                    demand: Demand::of(&message, message.breaking.clone()),
                    title: message.title,
                    commit: Some(id),
                    is_nested: false,
                });
            } else if is_squash {
                statement.parts = squashed(&message);
                listed = Vec::from_iter(message.listed_titles().into_iter().map(str::to_owned));
                own = Some(message);
            } else {
                statement.hear(&message);
            }
        }
        own.iter()
            .chain([&description.pull])
            .for_each(|it| statement.hear(it));
        listed.extend(
            (statement.parts.iter().filter(|it| it.commit.is_some())).map(|it| it.title.clone()),
        );
        let taken_back = taken_back(listed.iter().map(String::as_str));
        statement
            .parts
            .retain(|part| !taken_back.contains(&*part.title));
        statement.hear_news(bounds, entry, description);
        // Where one of its commits is the security fix, that commit's line is the one to say so.
        // Fragments have their own groups.
        let is_security = statement.in_all().group != Some(Group::Security)
            && entry.news().is_empty()
            && bounds.classifier.is(Group::Security, entry);
        let whole = &mut statement.whole;
        if !description.note_is_fragment && statement.note.requires_action() {
            whole.ask_for(Some(Group::ActionRequired));
        }
        whole.ask_for(is_security.then_some(Group::Security));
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

    fn hear_news(&mut self, bounds: &Bounds<'_>, entry: EntryRef<'_>, description: &Description) {
        let news = bounds.fragments().of(entry).into_iter();
        let mut news = Vec::from_iter(news.map(|it| it.fragment));
        news.retain(|it| !bounds.other_packages.hold(it));
        if description.note_is_fragment {
            let mut notes: Vec<_> = news.iter().map(|it| &*it.note).collect();
            notes.dedup();
            notes.retain(|note| !note.is_empty());
            self.note = match notes.is_empty() {
                true => Note::Absent,
                false => Note::Text {
                    text: notes.join("\n\n"),
                    action_required: news.iter().any(|it| it.is_breaking()),
                },
            };
        }
        let fragments = news.into_iter().map(|fragment| {
            let urgent = fragment.is_breaking().then_some(Group::ActionRequired);
            let group = urgent.or(Group::named(&fragment.category));
            (fragment.note, group)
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
        self.whole.add(&Demand::of(message, warnings));
    }
}
