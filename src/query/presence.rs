//! The terms that ask how a change stands. Each is a view of `story::Family::at`.

use anyhow::{Result, bail};

use super::terms::Fate;
use crate::git::{Named, Repo};
use crate::history::{CommitRef, EntryRef, History, Kind};
use crate::message::title::Layers;
use crate::model::{RefKind, Status};
use crate::story::{Revision, State};

/// The branch, tag or commit that a term names.
pub struct Target<'a> {
    pub commit: CommitRef<'a>,
    pub revision: Revision<'a>,
    pub warning: Option<String>,
}

impl<'a> Target<'a> {
    /// Of several remotes' branches, it takes `origin`'s.
    pub fn named(repo: &Repo, history: &'a History, name: &str) -> Result<Self> {
        let name = &crate::load::with_tag_names(repo, name)?;
        let on_origin = format!("origin/{name}");
        // git prefers a tag, but one with a branch's name is a stale slip, and these terms are about lines.
        let tag = repo.resolve(&format!("refs/tags/{name}"))?;
        let mut branch = None;
        for folder in ["refs/heads", "refs/remotes/origin"]
            .iter()
            .filter(|_| tag.is_some())
        {
            branch = branch.or(repo.resolve(&format!("{folder}/{name}"))?);
        }
        let warning = branch.filter(|&it| Some(it) != tag).map(|_| {
            format!("'{name}' is both a branch and a tag, and the branch is taken; write tags/{name} for the tag")
        });
        let id = match branch.map_or_else(|| repo.named(name), |it| Ok(Named::Commit(it)))? {
            Named::Commit(id) => id,
            Named::Ambiguous(branches) if branches.contains(&on_origin) => {
                repo.commit_named(&on_origin)?
            }
            _ => repo.commit_named(name)?,
        };
        let Some(commit) = history.commit(&id) else {
            bail!("no branch or tag has '{name}'; make a branch there, or reload if it is new");
        };
        let fetched = repo.resolve(&format!("refs/remotes/{on_origin}"))?;
        let fetched = fetched
            .and_then(|it| history.commit(&it))
            .filter(|_| name != "HEAD");
        let is_behind = fetched.is_some_and(|it| it.id() != id && it.contains(commit));
        let warning = warning.or_else(|| {
            is_behind.then(|| format!("'{name}' is behind {on_origin}; write {on_origin} for all that you have fetched"))
        });
        let revision = Revision::commit(commit);
        Ok(Self {
            commit,
            revision,
            warning,
        })
    }

    pub fn has(&self, entry: EntryRef<'_>) -> bool {
        entry.is_in(&self.revision)
    }

    /// Whether it lacks all or some of a change that makes the two sides differ. A merge that only
    /// brings in other entries is none, since each of those is judged by itself.
    pub fn lacks(&self, entry: EntryRef<'_>) -> bool {
        if entry.kind() == Kind::Merge && entry.merged().all(|commit| commit.is_merge()) {
            return false;
        }
        let is_lacking = match entry.state_at(&self.revision) {
            State::Has => false,
            State::PartlyReverted => {
                entry.status() == Status::Landed || entry.status() == Status::ReLanded
            }
            State::Reverted => entry.status() != Status::Reverted,
            State::PartlyCopied | State::Missing => true,
        };
        // A backport that was merged forward is the same change as its original, which is listed too.
        is_lacking && !entry.originals().into_iter().any(EntryRef::is_viewed)
    }
}

/// The properties that `Slow::Is` stands for.
pub fn has_property(entry: EntryRef<'_>, property: Fate) -> bool {
    let claims = |kind| entry.citations().iter().any(|it| it.claim().kind() == kind);
    match property {
        Fate::Revert => {
            let is_titled_so = || {
                entry.title_row().undoes_key().is_some() && Layers::of(entry.title()).depth % 2 == 1
            };
            claims(RefKind::Reverts) || is_titled_so() || !entry.reverts().is_empty()
        }
        Fate::Reverted => matches!(entry.status(), Status::Reverted | Status::PartlyReverted),
        Fate::Backport => claims(RefKind::Backports) || !entry.originals().is_empty(),
        Fate::Backported => entry.is_backported(),
        Fate::Unreleased => entry.is_unreleased(),
    }
}
