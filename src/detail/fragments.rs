//! What became of each news fragment between the change that wrote it and the end of the range.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::commits::{Change, Changes, Flag};
use crate::git::ChangedFile;
use crate::history::{EntryId, EntryRef, History};
use crate::message::fragment;
use crate::model::ObjectId;
use crate::story::News;

/// A file with one of these in its path may be what a release gathers its fragments into.
const CHANGELOG_WORDS: &[&str] = &["change", "news", "history", "release", "whatsnew"];
/// A change that deletes up to this many fragments withdraws them. One that deletes more is tidying up
/// after a release.
const MOST_WITHDRAWN: usize = 3;

/// One fragment, through its edits and renames.
struct Life {
    /// The entry on the first-parent line that first brought it.
    origin: EntryId,
    path: String,
    blob: ObjectId,
    /// It was deleted, and not by a release that used it up.
    is_withdrawn: bool,
}

#[derive(Default)]
struct Lives {
    all: Vec<Life>,
    /// By the entry that added a file, and the path that it gave it.
    by_addition: FxHashMap<(EntryId, String), usize>,
    /// By their latest paths, those that are there or may yet be restored.
    by_path: FxHashMap<String, usize>,
}

pub struct Fragments<'a> {
    history: &'a History,
    /// Worked out for the first entry that has a fragment.
    lives: OnceLock<Lives>,
}

impl<'a> Fragments<'a> {
    pub fn new(history: &'a History) -> Self {
        Self {
            history,
            lives: OnceLock::new(),
        }
    }

    /// The fragments that an entry wrote, as they stood when they were released.
    pub fn of(&self, entry: EntryRef<'_>) -> Vec<News> {
        let landing = entry.nested_in().unwrap_or(entry).id();
        let at_release = |written: News| {
            let changes = self.history.changes()?;
            let lives = self
                .lives
                .get_or_init(|| Lives::through(self.history, changes));
            let Some(&nth) = lives.by_addition.get(&(landing, written.path.clone())) else {
                return Some(written);
            };
            let life =
                Some(&lives.all[nth]).filter(|it| it.origin == landing && !it.is_withdrawn)?;
            let latest = changes
                .text(life.blob)
                .and_then(|text| fragment::read(&life.path, &text))
                .map(|it| self.history.news_from(life.path.clone(), it));
            // A link to another fragment adds only its own name.
            Some(
                latest
                    .filter(|_| !written.fragment.note.is_empty())
                    .unwrap_or(written),
            )
        };
        entry.news().into_iter().filter_map(at_release).collect()
    }
}

impl Lives {
    fn through(history: &History, changes: &Changes) -> Self {
        let mut lives = Self::default();
        let entries = history.listed().rev().map(|id| history.entry(id));
        let entries = entries.filter(|it| it.is_viewed());
        for entry in entries.filter(|it| it.nested_in().is_none() && it.key().place == 0) {
            let change = Change {
                old: entry.first_commit().first_parent().map(|it| it.tree()),
                new: entry.commit().tree(),
            };
            lives.pass(entry, &changes.files(change).unwrap_or_default());
        }
        lives
    }

    fn pass(&mut self, entry: EntryRef<'_>, files: &[ChangedFile]) {
        let (fragments, others): (Vec<_>, Vec<_>) = files
            .iter()
            .partition(|it| fragment::may_be_fragment(&it.path));
        let (present, deleted): (Vec<_>, Vec<_>) =
            fragments.into_iter().partition(|it| it.new.is_some());
        let title = entry.title().to_lowercase();
        let is_release = deleted.len() > MOST_WITHDRAWN
            || ["release", "version"]
                .iter()
                .any(|word| title.contains(word))
            || others.iter().any(|it| may_be_changelog(&it.path));
        let mut gone = FxHashMap::default();
        for file in deleted {
            let Some(&nth) = self.by_path.get(&file.path) else {
                continue;
            };
            gone.insert(self.all[nth].blob, nth);
            self.all[nth].is_withdrawn = !is_release;
            // After a release or a revert, a file of that name belongs to whoever adds it.
            if is_release || entry.title_row().has(Flag::MentionsRevert) {
                self.by_path.remove(&file.path);
            }
        }
        for (file, item) in present.into_iter().filter_map(|it| Some((it, it.new?))) {
            let known = self.by_path.get(&file.path).copied();
            let (path, blob) = (file.path.clone(), item.id);
            let nth = match file.old {
                Some(_) => known,
                None => (known.filter(|&nth| self.all[nth].blob == blob)).or(gone.remove(&blob)),
            };
            if nth.is_none() && file.old.is_some() {
                continue;
            }
            let life = Life {
                origin: nth.map_or(entry.id(), |nth| self.all[nth].origin),
                path: path.clone(),
                blob,
                is_withdrawn: false,
            };
            let nth = nth.unwrap_or(self.all.len());
            match self.all.get_mut(nth) {
                Some(earlier) => *earlier = life,
                None => self.all.push(life),
            }
            self.by_addition.insert((entry.id(), path.clone()), nth);
            self.by_path.insert(path, nth);
        }
    }
}

fn may_be_changelog(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    CHANGELOG_WORDS.iter().any(|word| path.contains(word))
}
