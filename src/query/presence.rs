//! `in:`, `missing:` and `is:backported`, which compare lines of history by change.

use anyhow::{Result, bail};

use crate::git::{Named, Repo};
use crate::history::{EntryRef, Family, History, Kind, Reach};
use crate::model::Status;

/// The branch, tag or commit that a term names. Of several remotes' branches, it is `origin`'s.
pub fn target<'a>(repo: &Repo, history: &'a History, name: &str) -> Result<Reach<'a>> {
    let on_origin = format!("origin/{name}");
    let id = match repo.named(name)? {
        Named::Commit(id) => id,
        Named::Ambiguous(branches) if branches.contains(&on_origin) => {
            repo.commit_named(&on_origin)?
        }
        _ => repo.commit_named(name)?,
    };
    match history.commit(&id) {
        Some(commit) => Ok(Reach::commit(commit)),
        None => bail!("no branch or tag has '{name}'; make a branch there, or reload if it is new"),
    }
}

pub fn is_in(entry: EntryRef<'_>, target: &Reach<'_>) -> bool {
    let entry = entry.with_contents();
    (target.contains(entry) && entry.reverted_by().is_empty()) || Family::of(entry).is_in(target)
}

/// A change that both sides had and reverted is no difference between them. Nor is a merge that
/// only brings in other entries, since each of those is judged by itself.
pub fn is_missing(entry: EntryRef<'_>, target: &Reach<'_>) -> bool {
    let is_mere_merge = entry.kind() == Kind::Merge && entry.merged().all(|it| it.is_merge());
    let is_gone_here_too =
        || target.contains(entry) && entry.with_contents().status() == Status::Reverted;
    !is_mere_merge && !is_in(entry, target) && !is_gone_here_too()
}

pub fn is_backported(entry: EntryRef<'_>) -> bool {
    !entry.with_contents().backports().is_empty()
}
