//! Branches, tags and revisions: from the git program only where nothing quicker is right.

use anyhow::{Context, Result};

use super::convert::{from_oid, lossy_line};
use super::objects::Peeled;
use super::repo::Repo;
use super::{optional, program, ref_files};
use crate::model::{DefaultBranch, ObjectId, Tip, TipKind};

const TIP_FOLDERS: [(&str, TipKind); 3] = [
    ("refs/heads/", TipKind::Branch),
    ("refs/remotes/", TipKind::RemoteBranch),
    ("refs/tags/", TipKind::Tag),
];

impl Repo {
    fn uses_reftable(&self) -> bool {
        self.git.commondir().join("reftable").is_dir()
    }

    /// The refs under each of `folders`, with what they point at. A tag's target may still be a tag object.
    pub(super) fn refs_under(&self, folders: &[&str]) -> Result<Vec<(String, ObjectId)>> {
        if !self.uses_reftable() {
            return ref_files::list(self.git.commondir(), folders);
        }
        let format = "--format=%(if)%(symref)%(then)%(else)%(objectname) %(refname)%(end)";
        let arguments = [&["for-each-ref", format, "--"], folders].concat();
        let listing = program::run(&self.location, &arguments)
            .context("cannot read the refs of a reftable repository")?;
        let read = |line: &[u8]| {
            let (id, name) = line.split_at(memchr::memchr(b' ', line)?);
            Some((lossy_line(&name[1..]), ObjectId::from_hex(id)?))
        };
        Ok(listing
            .split(|&byte| byte == b'\n')
            .filter_map(read)
            .collect())
    }

    /// The refs under `refs/replace/`, unless the user has switched them off.
    pub(super) fn replace_refs(&self) -> Result<Vec<(String, ObjectId)>> {
        if std::env::var_os("GIT_NO_REPLACE_OBJECTS").is_some()
            || self.config.boolean("core.useReplaceRefs") == Some(false)
        {
            return Ok(Vec::new());
        }
        self.refs_under(&["refs/replace/"])
    }

    pub fn tips(&self) -> Result<Vec<Tip>> {
        let refs = self.refs_under(&TIP_FOLDERS.map(|(folder, _)| folder))?;
        let tip = |(mut name, target): (String, ObjectId)| {
            let (folder, kind) = TIP_FOLDERS
                .iter()
                .find(|(folder, _)| name.starts_with(folder))?;
            name.drain(..folder.len());
            Some(Tip {
                kind: *kind,
                name,
                target,
            })
        };
        Ok(refs.into_iter().filter_map(tip).collect())
    }

    /// The commit that a revision names, if it names one.
    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        Ok(self.peeled(revision)?.and_then(Peeled::commit))
    }

    /// What a revision names, if anything.
    pub(super) fn peeled(&self, revision: &str) -> Result<Option<Peeled>> {
        if revision.is_empty() || revision.contains('\0') {
            return Ok(None);
        }
        // libgit2 follows `~` and `^` through the original parents, and through its own strict parser.
        let steps_back = revision.contains(['~', '^']);
        let id = if self.uses_reftable() || (steps_back && self.rewrites.replaces_any()) {
            self.resolve_with_git(revision)
        } else if revision == "HEAD" {
            logged("HEAD", self.git.refname_to_id("HEAD")).map(from_oid)
        } else {
            logged(revision, self.git.revparse_single(revision))
                .map(|object| from_oid(object.id()))
                .or_else(|| self.resolve_with_git(revision))
        };
        let objects = self.objects()?;
        Ok(id.map(|id| objects.peel(id)))
    }

    fn resolve_with_git(&self, revision: &str) -> Option<ObjectId> {
        let arguments = [
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            revision,
        ];
        let found = logged(revision, program::run(&self.location, &arguments))?;
        ObjectId::from_hex(found.trim_ascii())
    }

    pub fn default_branch(&self) -> DefaultBranch {
        let head_of = |remote: &str| {
            let folder = format!("refs/remotes/{remote}/");
            let target = self.symbolic_target(&format!("{folder}HEAD"))?;
            Some(lossy_line(
                target.trim_ascii().strip_prefix(folder.as_bytes())?,
            ))
        };
        DefaultBranch {
            of_remote: ["upstream", "origin"].into_iter().find_map(head_of),
            checked_out: self.branch_name(),
        }
    }

    /// A symbolic ref is never packed, and libgit2 would read all packed refs to find that it is absent.
    fn symbolic_target(&self, name: &str) -> Option<Vec<u8>> {
        if self.uses_reftable() {
            return logged(
                name,
                program::run(&self.location, &["symbolic-ref", "--quiet", name]),
            );
        }
        let file = optional::file(&self.git.commondir().join(name));
        Some(file.strip_prefix(b"ref:")?.to_vec())
    }

    /// The checked-out branch; `None` when HEAD is detached.
    pub fn branch_name(&self) -> Option<String> {
        let name = if self.uses_reftable() {
            let arguments = ["symbolic-ref", "--quiet", "HEAD"];
            logged("HEAD", program::run(&self.location, &arguments))?
        } else {
            let head = logged("HEAD", self.git.find_reference("HEAD"))?;
            head.symbolic_target_bytes()?.to_vec()
        };
        Some(lossy_line(name.trim_ascii().strip_prefix(b"refs/heads/")?))
    }
}

fn logged<T>(revision: &str, found: Result<T, impl std::fmt::Display>) -> Option<T> {
    found
        .inspect_err(|error| log::debug!("cannot resolve {revision:?}: {error}"))
        .ok()
}
