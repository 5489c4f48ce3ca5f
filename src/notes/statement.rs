//! What one entry says for the changelog, from its description, its commits and its labels.

use rustc_hash::FxHashSet;

use super::groups::Group;
use crate::detail::{self, Description};
use crate::git::Objects;
use crate::history::EntryRef;
use crate::message::title::conventional_type;
use crate::message::{Note, Pull};

#[derive(Clone, Default)]
pub struct Statement {
    pub note: Note,
    /// The text of each `BREAKING CHANGE` footer.
    pub warnings: Vec<String>,
    /// The group that it asks for in so many words, whatever its title's type.
    pub group: Option<Group>,
    /// The conventional titles of the commits that it squashed.
    pub squashed: Vec<String>,
    /// The note and the group of each news fragment, where the note is made of several.
    pub fragments: Vec<(String, Option<Group>)>,
}

pub fn marks_a_break(title: &str) -> bool {
    conventional_type(title).is_some_and(|(_, is_breaking)| is_breaking)
}

impl Statement {
    pub fn read(objects: &Objects<'_>, entry: EntryRef<'_>, description: &Description) -> Self {
        let mut statement = Self {
            note: description.pull.release_note.clone(),
            ..Self::default()
        };
        statement.hear(&description.pull);
        if !description.note_is_fragment && statement.note.requires_action() {
            statement.ask_for(Some(Group::ActionRequired));
        }
        let is_squash = !entry.commit().is_merge() && !entry.is_rebased();
        for (_, message) in detail::git_messages(objects, entry) {
            statement.hear(&message);
            if is_squash {
                let listed = message.listed_changes().into_iter();
                statement.squashed.extend(listed.map(str::to_owned));
            }
        }
        let mut seen = FxHashSet::default();
        statement.warnings.retain(|text| seen.insert(text.clone()));
        statement.ask_for(entry.format().is_advisory().then_some(Group::Security));
        statement.hear_news(entry, description);
        let labels = entry.labels().filter_map(Group::of_label);
        statement.ask_for(labels.filter(|&group| group <= Group::Security).min());
        statement
    }

    /// Adds what a copy's original says, where the copy says nothing itself.
    pub fn inherit(&mut self, original: &Self) {
        self.ask_for(original.group);
        if self.warnings.is_empty() {
            self.warnings.clone_from(&original.warnings);
        }
        if self.note == Note::Absent {
            self.note = original.note.clone();
            self.fragments.clone_from(&original.fragments);
        }
    }

    fn hear_news(&mut self, entry: EntryRef<'_>, description: &Description) {
        let fragments = entry.news().into_iter().map(|news| {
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
            self.ask_for(fragments.first().and_then(|&(_, group)| group));
        }
    }

    fn hear(&mut self, message: &Pull) {
        let is_urgent = !message.breaking.is_empty() || marks_a_break(&message.title);
        self.ask_for(is_urgent.then_some(Group::ActionRequired));
        self.ask_for(Group::named(&message.category));
        self.warnings.extend_from_slice(&message.breaking);
    }

    /// Of several groups, the one that comes first in the notes wins.
    fn ask_for(&mut self, group: Option<Group>) {
        self.group = self.group.into_iter().chain(group).min();
    }
}
