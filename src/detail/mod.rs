//! What the index does not keep about an entry, read from git when it is shown.

mod related;

pub use related::{Destination, Related, Relation, related};

use crate::commits::NodeId;
use crate::git::{Fetch, Objects, Repo};
use crate::history::{EntryId, Index};
use crate::message::{self, Markup, Pull, Role};
use crate::model::Diff;
use crate::{limits, text};

pub struct Description {
    pub pull: Pull,
    pub markup: Markup,
    /// The commit's message as git holds it.
    pub raw: String,
}

fn read_message(
    objects: &Objects<'_>,
    index: &Index,
    node: NodeId,
    place: u16,
) -> Option<(Pull, String)> {
    let commit = objects.commit(index.store.ids.get(node))?;
    Some((
        message::parse(&commit).into_iter().nth(place.into())?,
        commit.message,
    ))
}

impl Description {
    pub fn read(objects: &Objects<'_>, index: &Index, id: EntryId) -> Self {
        let lost = || {
            (
                Pull::default(),
                "This commit can no longer be read; run git fsck.".to_owned(),
            )
        };
        let (pull, raw) = read_message(
            objects,
            index,
            index.entry(id).node,
            index.row(id).place_in_commit,
        )
        .unwrap_or_else(lost);
        let mut description = Self {
            markup: pull.markup(),
            pull,
            raw,
        };
        if description.pull.body.is_empty() {
            description.borrow_messages(objects, index, id);
        }
        description
    }

    /// An entry with no description shows its commits' messages.
    fn borrow_messages(&mut self, objects: &Objects<'_>, index: &Index, id: EntryId) {
        let written: Vec<_> = index
            .merged(id)
            .iter()
            .copied()
            .filter(|&node| index.store.parents(node).len() < 2)
            .collect();
        let shown = written.iter().take(limits::BORROWED_MESSAGES);
        let mut commits: Vec<_> = shown
            .filter_map(|&node| read_message(objects, index, node, 0))
            .map(|(pull, _)| pull)
            .collect();
        if let Some(change) = commits
            .last()
            .filter(|_| self.pull.format.role() == Role::ChangeMerge)
        {
            self.pull.reviewers.clone_from(&change.reviewers);
            self.pull.trailers.clone_from(&change.trailers);
        }
        if let [only] = &mut commits[..]
            && only.title == index.title(id)
        {
            self.markup = only.markup();
            self.pull.body = std::mem::take(&mut only.body);
            return;
        }
        self.markup = Markup::Plain;
        let body = &mut self.pull.body;
        let mut listed = 0;
        for commit in &commits {
            if body.len() > limits::MESSAGE_BYTES {
                break;
            }
            listed += 1;
            body.extend(["- ", &commit.title, "\n"]);
            if !commit.body.is_empty() {
                body.push('\n');
                commit.body.lines().for_each(|line| {
                    body.extend([if line.is_empty() { "" } else { "  " }, line, "\n"])
                });
                body.push('\n');
            }
        }
        if written.len() > listed {
            body.push_str(&format!(
                "- … and {} more",
                text::grouped(written.len() - listed)
            ));
        }
        body.truncate(body.trim_end().len());
    }
}

/// The entry's changes against its first parent.
pub fn diff(
    repo: &Repo,
    index: &Index,
    id: EntryId,
    fetch: Fetch,
    before_fetching: impl FnOnce(),
) -> Diff {
    let (store, node) = (&index.store, index.entry(id).node);
    let parent = store.parents(node).first().copied();
    let read = || repo.diff(parent.map(|parent| store.tree(parent)), store.tree(node));
    let mut diff = read();
    if diff.lacks_objects() && repo.is_partial_clone() {
        let notice = if fetch == Fetch::Never {
            "This is a partial clone. Ask for the diff again to let git fetch what it lacks."
                .to_owned()
        } else {
            before_fetching();
            let fetched = repo.fetch_for_diff(
                parent.map(|parent| store.ids.get(parent)),
                store.ids.get(node),
            );
            diff = read();
            fetched.map_or_else(
                |error| format!("git could not fetch them: {error}"),
                |()| "git fetched what this partial clone lacked.".to_owned(),
            )
        };
        diff.notices.push(notice);
    }
    diff
}
