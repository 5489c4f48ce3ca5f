//! Branches, tags and revisions: from libgit2, or from the git program where libgit2 would be wrong.

use anyhow::{Context, Result};

use super::convert::{from_oid, lossy_line};
use super::program;
use super::repo::Repo;
use crate::model::{ObjectId, Tip, TipKind};

impl Repo {
    fn uses_reftable(&self) -> bool {
        self.git.commondir().join("reftable").is_dir()
    }

    /// The refs under each of `folders`, with what they point at. A tag's target may still be a tag object.
    pub(super) fn refs_under(&self, folders: &[&str]) -> Result<Vec<(String, ObjectId)>> {
        if self.uses_reftable() {
            let arguments = [
                &[
                    "for-each-ref",
                    "--format=%(if)%(symref)%(then)%(else)%(objectname) %(refname)%(end)",
                    "--",
                ],
                folders,
            ]
            .concat();
            let listing = program::run(&self.location, &arguments)
                .context("cannot read the refs of a reftable repository")?;
            let read = |line: &[u8]| {
                let (id, name) = line.split_at(memchr::memchr(b' ', line)?);
                Some((lossy_line(&name[1..]), ObjectId::from_hex(id)?))
            };
            return Ok(listing
                .split(|&byte| byte == b'\n')
                .filter_map(read)
                .collect());
        }
        let mut found = Vec::new();
        for folder in folders {
            // A broken ref is skipped, as git skips it.
            for reference in self.git.references_glob(&format!("{folder}*"))?.flatten() {
                let target = reference.target_peel().or(reference.target());
                found.extend(
                    target.map(|target| (lossy_line(reference.name_bytes()), from_oid(target))),
                );
            }
        }
        Ok(found)
    }

    pub fn tips(&self) -> Result<Vec<Tip>> {
        let tips = self
            .refs_under(&["refs/heads/", "refs/remotes/", "refs/tags/"])?
            .into_iter()
            .map(|(name, target)| Tip {
                kind: if name.starts_with("refs/tags/") {
                    TipKind::Tag
                } else {
                    TipKind::Branch
                },
                name: name.splitn(3, '/').last().unwrap_or("").to_owned(),
                target,
            });
        Ok(tips.collect())
    }

    /// The commit that a revision names, if it names one.
    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        if revision.is_empty() || revision.contains('\0') {
            return Ok(None);
        }
        // libgit2 follows `~` and `^` through the original parents, and through its own strict parser.
        let steps_back = revision.contains(['~', '^']);
        let ours = || {
            self.git
                .revparse_single(revision)
                .ok()
                .map(|object| from_oid(object.id()))
        };
        let gits = || {
            let found = program::run(
                &self.location,
                &[
                    "rev-parse",
                    "--verify",
                    "--quiet",
                    "--end-of-options",
                    revision,
                ],
            )
            .ok()?;
            ObjectId::from_hex(found.trim_ascii())
        };
        let id = if self.uses_reftable() || (steps_back && self.rewrites.replaces_any()) {
            gits()
        } else if revision == "HEAD" {
            self.git.refname_to_id("HEAD").ok().map(from_oid)
        } else {
            ours().or_else(gits)
        };
        let objects = self.objects()?;
        Ok(id.and_then(|id| objects.peel(id).commit()))
    }

    /// The checked-out branch; `None` when HEAD is detached.
    pub fn branch_name(&self) -> Option<String> {
        let name = if self.uses_reftable() {
            program::run(&self.location, &["symbolic-ref", "--quiet", "HEAD"]).ok()?
        } else {
            self.git
                .find_reference("HEAD")
                .ok()?
                .symbolic_target_bytes()?
                .to_vec()
        };
        Some(lossy_line(name.trim_ascii().strip_prefix(b"refs/heads/")?))
    }
}
