//! Which entries changed a file, under its present name or an earlier one.

use std::ops::Range;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::files;
use super::selected::Selected;
use crate::git::{ContentError, ContentReader, Repo};
use crate::history::{EntryId, EntryRef, History};
use crate::model::ObjectId;

/// `None` when it was abandoned.
pub fn read(
    repo: &Repo,
    history: &History,
    mut entries: Vec<EntryId>,
    typed: &str,
    abandoned: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Selected>> {
    let contents = repo.contents()?;
    let mut trail = Trail {
        reader: contents.reader(),
        names: vec![repo.path_from_root(typed)?],
        was_seen: false,
        is_broken: false,
    };
    // The names change along the viewed line, so its entries go first, newest first.
    entries.sort_unstable();
    let mut names_at: FxHashMap<ObjectId, _> = FxHashMap::default();
    let (mut changed, mut unread) = (Vec::new(), 0);
    for entry in entries.iter().map(|&id| history.entry(id)) {
        if abandoned() {
            return Ok(None);
        }
        let landing = entry.nested_in().unwrap_or(entry);
        let names = if landing.is_viewed() {
            let names = names_at.entry(landing.commit().id());
            names.or_insert_with(|| trail.step_over(landing)).clone()
        } else {
            0..trail.names.len()
        };
        // A merge of the trunk into a side branch repeats changes that had long landed.
        let has_landed = trail.changes(landing, names.clone());
        match has_landed.and_then(|landed| Ok(landed && trail.changes(entry, names)?)) {
            Ok(true) => changed.push(entry.id()),
            Ok(false) => {}
            Err(_) => unread += 1,
        }
    }
    let mut selected = Selected::new(history, changed);
    if unread > 0 && unread == entries.len() {
        bail!(
            "cannot follow '{typed}': this repository lacks its trees; use a clone that has them"
        );
    } else if unread > 0 || trail.is_broken {
        selected.warning = Some(format!(
            "this repository lacks some contents, so earlier names of '{typed}' may be missed; use a full clone"
        ));
    } else if !trail.was_seen && !history.is_loading() {
        let offer = files::offer(repo, history, typed, abandoned);
        bail!(
            "no file '{typed}' in the history of {}; {}",
            history.scope().name,
            offer
                .as_deref()
                .unwrap_or("name one file, relative to the current folder")
        );
    }
    selected.files = trail.names;
    Ok(Some(selected))
}

struct Trail<'a> {
    reader: ContentReader<'a>,
    /// From the root, the newest first.
    names: Vec<String>,
    was_seen: bool,
    /// It is unknown where the file came from.
    is_broken: bool,
}

impl Trail<'_> {
    /// Returns the places of the names that the file has after the entry and before it.
    fn step_over(&mut self, entry: EntryRef<'_>) -> Range<usize> {
        let after = self.names.len() - 1;
        match self.earlier_name(entry, after) {
            Ok(earlier) => self.names.extend(earlier),
            Err(error) => {
                log::warn!("cannot tell where {} came from: {error}", self.names[after]);
                self.is_broken = true;
            }
        }
        after..self.names.len()
    }

    fn earlier_name(
        &mut self,
        entry: EntryRef<'_>,
        name: usize,
    ) -> Result<Option<String>, ContentError> {
        let (path, new_tree) = (&self.names[name], entry.commit().tree());
        if let Some(parent) = entry.first_commit().first_parent()
            && let Some(added) = self.reader.entry_at(new_tree, path)?
            && self.reader.entry_at(parent.tree(), path)?.is_none()
        {
            return self.reader.source_of(path, added, parent.tree(), new_tree);
        }
        Ok(None)
    }

    fn changes(&mut self, entry: EntryRef<'_>, names: Range<usize>) -> Result<bool, ContentError> {
        let (commit, parent) = (entry.commit(), entry.first_commit().first_parent());
        for path in &self.names[names] {
            let new = self.reader.entry_at(commit.tree(), path)?;
            let old = match parent {
                Some(parent) => self.reader.entry_at(parent.tree(), path)?,
                None if commit.is_root() => None,
                None => new,
            };
            self.was_seen |= old.or(new).is_some();
            if old != new {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
