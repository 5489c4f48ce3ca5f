//! An entry's description, and the words around its citations.

use rustc_hash::FxHashMap;

use super::synced;
use crate::commits::SyncedPull;
use crate::forge::store::StoreError;
use crate::git::Objects;
use crate::history::{Citation, EntryKey, EntryRef};
use crate::message::{self, Markup, Note, Pull, Role};
use crate::model::{Commit, ObjectId};
use crate::{limits, text};

pub struct Description {
    pub pull: Pull,
    pub markup: Markup,
    /// The commit's message as git holds it, or `None` if the commit can no longer be read.
    pub raw: Option<String>,
    /// Whether the text is that of its commits, for want of its own.
    pub is_borrowed: bool,
    /// Some of those messages can no longer be read.
    pub lacks_borrowed: bool,
    /// The release note comes from a news fragment, and so is not in the text.
    pub note_is_fragment: bool,
    /// Why git's text stands where the forge's should.
    pub store_error: Option<StoreError>,
    /// Its lines in the release notes. Only the `notes` command fills this in.
    pub notes: Option<Vec<NoteLine>>,
}

#[derive(serde::Serialize)]
pub struct NoteLine {
    pub text: String,
    /// The heading that it stands under.
    pub group: &'static str,
    pub warnings: Vec<String>,
}

/// `entry` is any of the history that has the message.
fn read_message(
    objects: &Objects<'_>,
    entry: EntryRef<'_>,
    key: EntryKey,
) -> Option<(Pull, Commit)> {
    let commit = objects.commit(key.commit)?;
    let pulls = message::parse(&commit, &entry.home().project().pull_patterns);
    Some((pulls.into_iter().nth(key.place.into())?, commit))
}

/// The message of an entry's own commit and of each that it merged, as git holds them.
pub fn git_messages(
    objects: &Objects<'_>,
    entry: EntryRef<'_>,
) -> impl Iterator<Item = (ObjectId, Commit, Pull)> {
    let merged = entry.merged().map(|commit| (commit.id(), 0));
    let own = (entry.key().commit, entry.key().place);
    [own]
        .into_iter()
        .chain(merged)
        .filter_map(move |(id, place)| {
            let (pull, commit) = read_message(objects, entry, EntryKey { commit: id, place })?;
            Some((id, commit, pull))
        })
}

impl Description {
    pub fn read(objects: &Objects<'_>, entry: EntryRef<'_>) -> Self {
        let (pull, commit) = read_message(objects, entry, entry.key()).unzip();
        let raw = commit.map(|it| it.message);
        let (mut pull, mut store_error) = (pull.unwrap_or_default(), None);
        if entry.synced_pull().is_some_and(SyncedPull::has_description) {
            match synced::read(entry) {
                Ok(Some(forge)) => pull = synced::joined(forge, pull),
                Ok(None) => {}
                Err(error) => store_error = Some(error),
            }
        }
        let mut description = Self {
            markup: pull.markup(),
            is_borrowed: pull.body.is_empty(),
            pull,
            raw,
            lacks_borrowed: false,
            note_is_fragment: false,
            store_error,
            notes: None,
        };
        if description.is_borrowed {
            description.borrow_messages(objects, entry);
        }
        if description.pull.release_note.text().is_none() {
            description.take_note_from_news(entry);
        }
        description
    }

    fn take_note_from_news(&mut self, entry: EntryRef<'_>) {
        let fragments: Vec<_> = entry.news().into_iter().map(|it| it.fragment).collect();
        let mut notes: Vec<_> = fragments.iter().map(|it| &*it.note).collect();
        // A change that fixes two issues has the same text in both files.
        notes.dedup();
        notes.retain(|note| !note.is_empty());
        if !notes.is_empty() {
            self.note_is_fragment = true;
            self.pull.release_note = Note::Text {
                text: notes.join("\n\n"),
                action_required: fragments.iter().any(|it| it.is_breaking()),
            };
        }
    }

    /// An entry with no description shows its commits' messages.
    fn borrow_messages(&mut self, objects: &Objects<'_>, entry: EntryRef<'_>) {
        let mut written: Vec<_> = entry.merged().filter(|commit| !commit.is_merge()).collect();
        if entry.is_rebased() {
            written.push(entry.commit());
        }
        let shown = written.iter().take(limits::BORROWED_MESSAGES);
        let keys = shown.map(|commit| EntryKey {
            commit: commit.id(),
            place: 0,
        });
        let mut commits: Vec<_> = keys
            .filter_map(|key| Some(read_message(objects, entry, key)?.0))
            .collect();
        self.lacks_borrowed = commits.len() < written.len().min(limits::BORROWED_MESSAGES);
        if let Some(change) = commits.last()
            && entry.format().role() == Role::ChangeMerge
        {
            self.pull.reviewers.clone_from(&change.reviewers);
            self.pull.trailers.clone_from(&change.trailers);
        }
        // A sync that brings no description changes none, whatever it does to the title.
        let title = match &*self.pull.title {
            "" => entry.title(),
            in_git => in_git,
        };
        (self.markup, self.pull.body) = match &mut commits[..] {
            [only] if only.title == title => (only.markup(), std::mem::take(&mut only.body)),
            _ => (Markup::Plain, as_list(&commits, written.len())),
        };
    }
}

/// `commits` are the first of `count`.
fn as_list(commits: &[Pull], count: usize) -> String {
    let mut list = String::new();
    let mut listed = 0;
    for commit in commits {
        if list.len() > limits::MESSAGE_BYTES {
            break;
        }
        listed += 1;
        list.extend(["- ", &commit.title, "\n"]);
        if !commit.body.is_empty() {
            list.push('\n');
            for line in commit.body.lines() {
                list.extend([if line.is_empty() { "" } else { "  " }, line, "\n"]);
            }
            list.push('\n');
        }
    }
    if count > listed {
        list.push_str(&format!("- … and {} more", text::grouped(count - listed)));
    }
    list.truncate(list.trim_end().len());
    list
}

/// Reads each message once, however many citations it holds.
pub struct Quotes<'a> {
    objects: &'a Objects<'a>,
    /// The flag is set for the forge's text.
    messages: FxHashMap<(EntryKey, bool), Option<Pull>>,
}

impl<'a> Quotes<'a> {
    pub fn new(objects: &'a Objects<'a>) -> Self {
        Self {
            objects,
            messages: FxHashMap::default(),
        }
    }

    pub fn of(&mut self, entry: EntryRef<'_>, citation: &Citation) -> Option<String> {
        let key = entry.message_of(citation);
        let is_from_forge = entry.is_from_forge(citation);
        let read = || match is_from_forge {
            true => synced::read(entry).ok()?,
            false => Some(read_message(self.objects, entry, key)?.0),
        };
        let pull = self.messages.entry((key, is_from_forge));
        let pull = pull.or_insert_with(read).as_ref()?;
        // A sync may have changed the text since the citation was found.
        let reference = pull.refs.get(citation.nth());
        let reference = reference
            .filter(|it| !is_from_forge || it.number == entry.spelling(citation).number)?;
        Some(pull.quote(reference)).filter(|quote| !quote.is_empty())
    }
}
