//! The only user of git2 and of the git program. Every call blocks, and none writes to the repository.

mod blame;
mod commit;
mod diff;
mod mailmap;
mod open;
mod packs;
mod program;
mod refs;
mod rewrites;
mod scratch;
mod trees;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

#[cfg(any(test, fuzzing))]
pub use commit::decode as decode_commit;
pub use diff::Fetch;
#[allow(unused_imports)]
pub use mailmap::Mailmap;
pub use open::Location;
pub use packs::Packs;
pub use scratch::ScratchRepo;
pub use trees::{PathWatcher, Sighting};

use crate::model::{Commit, ObjectId};
use crate::text;
use rewrites::Rewrites;

/// One thread's handle on the repository.
pub struct Repo {
    git: git2::Repository,
    location: Location,
    rewrites: Arc<Rewrites>,
}

/// Reads objects as git shows them: with shallow boundaries, grafts and replace refs applied.
pub struct Objects<'a> {
    odb: git2::Odb<'a>,
    rewrites: &'a Rewrites,
}

/// Reads many commits on one thread.
pub struct BulkReader<'a> {
    objects: Objects<'a>,
    packs: &'a Packs,
    inflater: libdeflater::Decompressor,
}

impl BulkReader<'_> {
    pub fn commit(&mut self, id: ObjectId) -> Option<Commit> {
        match self.packs.commit(
            self.objects.rewrites.replacement(id).as_bytes(),
            &mut self.inflater,
        ) {
            Some(object) => Some(self.objects.decode(id, &object)),
            None => self.objects.commit(id),
        }
    }
}

impl Objects<'_> {
    pub fn commit(&self, id: ObjectId) -> Option<Commit> {
        Some(self.decode(id, self.read(id, git2::ObjectType::Commit)?.data()))
    }

    fn decode(&self, id: ObjectId, object: &[u8]) -> Commit {
        let mut commit = commit::decode(object);
        if let Some(parents) = self.rewrites.parents.get(&id) {
            commit.parents.clone_from(parents);
        }
        commit
    }

    fn read(&self, id: ObjectId, kind: git2::ObjectType) -> Option<git2::OdbObject<'_>> {
        self.odb
            .read(to_oid(self.rewrites.replacement(id))?)
            .ok()
            .filter(|object| object.kind() == kind)
    }

    /// What lies behind any chain of tag objects.
    pub fn peel(&self, id: ObjectId) -> Peeled {
        self.try_peel(id).unwrap_or_else(|error| {
            log::warn!("cannot tell what {id} points at: {error:#}");
            Peeled::Unreadable
        })
    }

    fn try_peel(&self, mut id: ObjectId) -> Result<Peeled> {
        for _ in 0..LONGEST_TAG_CHAIN {
            let (_, kind) = self.odb.read_header(to_oid(id).context("bad id")?)?;
            match kind {
                git2::ObjectType::Commit => return Ok(Peeled::Commit(id)),
                git2::ObjectType::Tag => {
                    let tag = self.read(id, kind).context("unreadable tag")?;
                    id = tag_target(tag.data()).context("malformed tag")?;
                }
                _ => return Ok(Peeled::Other),
            }
        }
        bail!("more than {LONGEST_TAG_CHAIN} tags point at each other")
    }
}

/// Real tags of tags are two or three deep. Replace refs can make the chain endless.
const LONGEST_TAG_CHAIN: usize = 16;

/// What a ref points at, once tag objects are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peeled {
    Commit(ObjectId),
    /// A tree or a blob, which it will always be.
    Other,
    /// An object is missing or damaged, which a fetch may mend.
    Unreadable,
}

impl Peeled {
    pub fn commit(self) -> Option<ObjectId> {
        match self {
            Self::Commit(id) => Some(id),
            Self::Other | Self::Unreadable => None,
        }
    }
}

fn tag_target(tag: &[u8]) -> Option<ObjectId> {
    let first_line = tag.split(|&byte| byte == b'\n').next()?;
    ObjectId::from_hex(first_line.strip_prefix(b"object ")?)
}

impl Repo {
    pub fn objects(&self) -> Result<Objects<'_>> {
        Ok(Objects {
            odb: self.git.odb()?,
            rewrites: &self.rewrites,
        })
    }

    pub fn packs(&self) -> Packs {
        Packs::open(&self.git.commondir().join("objects"))
    }

    pub fn bulk_reader<'a>(&'a self, packs: &'a Packs) -> Result<BulkReader<'a>> {
        Ok(BulkReader {
            objects: self.objects()?,
            packs,
            inflater: libdeflater::Decompressor::new(),
        })
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        real_path(self.git.commondir())
    }

    pub fn is_shallow(&self) -> bool {
        self.rewrites.shallow
    }

    pub fn rewrites_digest(&self) -> u64 {
        self.rewrites.digest()
    }

    pub fn is_partial_clone(&self) -> bool {
        self.config_value("extensions.partialclone").is_some()
            || self
                .config_entries(r"^remote\..*\.promisor$")
                .iter()
                .any(|(_, value)| value == "true")
    }

    pub fn config_value(&self, key: &str) -> Option<String> {
        self.git.config().ok()?.get_string(key).ok()
    }

    /// Keys, in lower case where git ignores it, with their values.
    pub fn config_entries(&self, pattern: &str) -> Vec<(String, String)> {
        let mut found = Vec::new();
        if let Ok(config) = self.git.config()
            && let Ok(mut entries) = config.entries(Some(pattern))
        {
            while let Some(Ok(entry)) = entries.next() {
                let value = if entry.has_value() {
                    entry.value_bytes()
                } else {
                    b"true"
                };
                found.push((lossy_line(entry.name_bytes()), lossy_line(value)));
            }
        }
        found
    }

    /// Each remote's name and URLs: first with `insteadOf` applied, then as written.
    pub fn remotes(&self) -> Vec<(String, [String; 2])> {
        let urls = self.config_entries(r"^remote\..*\.url$").into_iter();
        urls.filter_map(|(key, written)| {
            let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
            let rewritten = self
                .git
                .find_remote(name)
                .map(|remote| lossy_line(remote.url_bytes()))
                .unwrap_or_default();
            Some((name.to_owned(), [rewritten, written]))
        })
        .collect()
    }

    /// As for git, there is no work tree when started inside the git folder.
    fn worktree(&self) -> Option<PathBuf> {
        let is_inside_git_folder =
            || real_path(Path::new(".")).starts_with(real_path(self.git.path()));
        self.git
            .workdir()
            .filter(|_| matches!(self.location, Location::Surroundings) && !is_inside_git_folder())
            .map(real_path)
    }

    /// A path as typed in the current folder, made relative to the repository's root.
    pub fn path_from_root(&self, typed: &str) -> Result<String> {
        let root = self.worktree();
        let inside = |path: &Path| {
            Some(
                real_path(path)
                    .strip_prefix(root.as_ref()?)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let outside = || {
            anyhow::anyhow!(
                "path '{typed}' is outside the repository; give a file or folder inside it"
            )
        };
        let joined = match typed.strip_prefix(":/") {
            Some(from_root) => from_root.to_owned(),
            None if Path::new(typed).is_absolute() => {
                inside(Path::new(typed)).ok_or_else(outside)?
            }
            None => format!("{}/{typed}", inside(Path::new(".")).unwrap_or_default()),
        };
        let mut parts = Vec::new();
        for part in joined
            .split(std::path::is_separator)
            .filter(|part| !matches!(*part, "" | "."))
        {
            if part == ".." {
                parts.pop().ok_or_else(outside)?;
            } else {
                parts.push(part);
            }
        }
        Ok(parts.join("/"))
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn lossy_line(bytes: &[u8]) -> String {
    text::clean_line(&String::from_utf8_lossy(bytes))
}

fn to_oid(id: ObjectId) -> Option<git2::Oid> {
    git2::Oid::from_bytes(id.as_bytes()).ok()
}

fn from_oid(oid: git2::Oid) -> ObjectId {
    ObjectId::from_bytes(oid.as_bytes()).unwrap_or_default()
}
