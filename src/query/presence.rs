//! `in:`, `missing:` and `is:backported`, which compare lines of history by change.

use std::sync::OnceLock;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use crate::commits::Flag;
use crate::git::{Named, Repo};
use crate::history::{EntryId, EntryRef, Family, History, Kind, Reach};
use crate::model::Status;

/// The branch, tag or commit that a term names.
pub struct Target<'a> {
    history: &'a History,
    reach: Reach<'a>,
    /// What its own entries revert, which the viewed branch may still have.
    undone: OnceLock<FxHashSet<EntryId>>,
}

impl<'a> Target<'a> {
    /// Of several remotes' branches, it takes `origin`'s.
    pub fn named(repo: &Repo, history: &'a History, name: &str) -> Result<Self> {
        let name = &crate::load::with_tag_names(repo, name)?;
        let on_origin = format!("origin/{name}");
        let id = match repo.named(name)? {
            Named::Commit(id) => id,
            Named::Ambiguous(branches) if branches.contains(&on_origin) => {
                repo.commit_named(&on_origin)?
            }
            _ => repo.commit_named(name)?,
        };
        let Some(commit) = history.commit(&id) else {
            bail!("no branch or tag has '{name}'; make a branch there, or reload if it is new");
        };
        Ok(Self {
            history,
            reach: Reach::commit(commit),
            undone: OnceLock::new(),
        })
    }

    pub fn has(&self, entry: EntryRef<'_>) -> bool {
        let entry = entry.with_contents();
        (self.reach.contains(entry) && entry.reverted_by().is_empty())
            || Family::of(entry).is_in(&self.reach)
    }

    /// Whether it lacks a change that makes the two sides differ. A merge that only brings in other
    /// entries is none, since each of those is judged by itself.
    pub fn lacks(&self, entry: EntryRef<'_>) -> bool {
        if entry.kind() == Kind::Merge && entry.merged().all(|commit| commit.is_merge()) {
            return false;
        }
        // Asking the few reverts spares reading the files of all the history that both sides share.
        if entry.is_viewed() && self.reach.contains(entry) {
            return self.undone().contains(&entry.id())
                && entry.with_contents().status() != Status::Reverted
                && !self.has(entry);
        }
        // A backport that was merged forward is the same change as its original, which is listed too.
        let repeats_listed = || entry.with_contents().originals().any(EntryRef::is_viewed);
        !self.has(entry) && !repeats_listed()
    }

    fn undone(&self) -> &FxHashSet<EntryId> {
        self.undone.get_or_init(|| {
            let entries = self.history.all().map(|id| self.history.entry(id));
            let own = entries.filter(|&it| !it.is_viewed() && self.reach.contains(it));
            let reverts = own.filter(|&it| may_revert(it));
            let links = reverts.flat_map(|it| it.with_contents().reverts().into_owned());
            links.map(|link| link.to).collect()
        })
    }
}

fn may_revert(entry: EntryRef<'_>) -> bool {
    let rows = entry.merged().filter_map(|commit| commit.row());
    let mut rows = rows.chain([entry.row(), entry.title_row()]);
    !entry.reverts().is_empty() || rows.any(|row| row.has(Flag::MentionsRevert))
}

pub fn is_backported(entry: EntryRef<'_>) -> bool {
    !entry.with_contents().backports().is_empty()
}
