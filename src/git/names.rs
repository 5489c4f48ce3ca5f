//! Finds the branch that a name means when git knows none by it, or the nearest name.

use anyhow::Result;

use super::objects::Peeled;
use super::repo::Repo;
use crate::model::{ObjectId, TipKind};
use crate::text;

/// What a typed revision turned out to be.
pub enum Named {
    Commit(ObjectId),
    /// These remote branches have that name, and differ.
    Ambiguous(Vec<String>),
    /// A tree or a file's contents, or a tag on one.
    NoCommit,
    Unknown {
        nearest: Option<String>,
    },
}

impl Repo {
    /// The remote whose branch a name stands for, if git itself knows nothing by that name.
    pub(super) fn only_remote_with(&self, name: &str, remotes: Vec<String>) -> Option<String> {
        let exists = |name: &str| matches!(self.resolve(name), Ok(Some(_)));
        if remotes.len() < 2 || exists(name) {
            return None;
        }
        let mut holders = remotes
            .into_iter()
            .filter(|it| exists(&format!("refs/remotes/{it}/{name}")));
        holders.next().filter(|_| holders.next().is_none())
    }

    /// As `git switch` does, it takes `release-1.5` for `origin/release-1.5` when there is no other.
    pub fn named(&self, revision: &str) -> Result<Named> {
        let found = self.peeled(revision)?;
        if let Some(Peeled::Commit(commit)) = found {
            return Ok(Named::Commit(commit));
        }
        let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let start = if steps.is_empty() {
            found
        } else {
            self.peeled(name)?
        };
        if [found, start].contains(&Some(Peeled::Other)) {
            return Ok(Named::NoCommit);
        }
        let (tips, remotes) = (self.tips()?, self.remotes());
        let on_remote = |branch: &'_ str| {
            let after = |(remote, _): &(String, _)| {
                Some(
                    branch
                        .strip_prefix(&**remote)?
                        .strip_prefix('/')?
                        .to_owned(),
                )
            };
            remotes.iter().find_map(after)
        };
        let branches = tips.iter().filter(|tip| tip.kind == TipKind::RemoteBranch);
        let short: Vec<_> = branches
            .filter_map(|tip| Some((on_remote(&tip.name)?, tip)))
            .collect();
        let same: Vec<_> = short
            .iter()
            .filter(|(short, _)| short == name)
            .map(|&(_, tip)| tip)
            .collect();
        if let Some(first) = same.first() {
            if same.iter().any(|tip| tip.target != first.target) {
                return Ok(Named::Ambiguous(
                    same.iter().map(|tip| tip.name.clone()).collect(),
                ));
            }
            let commit = self.resolve(&format!("{}{steps}", first.target))?;
            return Ok(commit.map_or(Named::Unknown { nearest: None }, Named::Commit));
        }
        // No name is near a hash, and a name that exists is not what was mistyped.
        let is_mistyped = !text::is_commit_hash(name) && start.is_none();
        let names = tips
            .iter()
            .map(|tip| &*tip.name)
            .chain(short.iter().map(|(short, _)| &**short));
        let nearest = is_mistyped.then(|| text::nearest(name, names)).flatten();
        Ok(Named::Unknown {
            nearest: nearest.map(str::to_owned),
        })
    }
}
