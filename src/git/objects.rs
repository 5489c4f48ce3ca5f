//! Reads commits and tags.

use std::cell::RefCell;

use anyhow::{Context, Result, bail, ensure};

use super::commit;
use super::contents::Items;
use super::convert::to_oid;
use super::packs::{Appetite, Kind, PackError, PackReader};
use super::repo::Repo;
use super::rewrites::Rewrites;
use crate::limits;
use crate::model::{Commit, ObjectId};

/// A walk reads each commit once, and few commits are deltas, so little is worth keeping.
const FOR_COMMITS: Appetite = Appetite {
    largest_object: limits::MESSAGE_BYTES,
    cache_bytes: 512 << 10,
    // This is a few thousand commits, beside which the system call costs little.
    release_after_bytes: 2 << 20,
};

/// Reads objects as git shows them: with shallow boundaries, grafts and replace refs applied.
pub struct Objects<'a> {
    odb: git2::Odb<'a>,
    packed: RefCell<PackReader>,
    rewrites: &'a Rewrites,
}

impl Objects<'_> {
    /// Makes reading these objects next a little quicker.
    pub fn prefetch<'a>(&self, ids: impl Iterator<Item = &'a ObjectId>) {
        let packed = self.packed.borrow();
        ids.for_each(|id| packed.prefetch(id.as_bytes()));
    }

    pub fn commit(&self, id: ObjectId) -> Option<Commit> {
        let read = self.with_object(id, |kind, object| {
            ensure!(kind == Kind::Commit, "it is a {kind:?}");
            Ok(self.decode(id, object))
        });
        read.inspect_err(|error| log::warn!("cannot read commit {id}: {error:#}"))
            .ok()
    }

    fn with_object<T>(
        &self,
        id: ObjectId,
        take: impl FnOnce(Kind, &[u8]) -> Result<T>,
    ) -> Result<T> {
        let stored = self.rewrites.replacement(id);
        match self.packed.borrow_mut().read_once(stored.as_bytes()) {
            Ok((kind, object)) => return take(kind, object),
            Err(PackError::Absent) => {}
            Err(error) => log::debug!("leaving {id} to libgit2: {error}"),
        }
        let object = self.odb.read(to_oid(stored).context("bad id")?)?;
        take(object.kind().into(), object.data())
    }

    fn decode(&self, id: ObjectId, object: &[u8]) -> Commit {
        let mut commit = commit::decode(object);
        if let Some(parents) = self.rewrites.parents.get(&id) {
            commit.parents.clone_from(parents);
        }
        commit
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
            let (kind, target) =
                self.with_object(id, |kind, object| Ok((kind, tag_target(object))))?;
            match kind {
                Kind::Commit => return Ok(Peeled::Commit(id)),
                Kind::Tag => id = target.context("malformed tag")?,
                Kind::Tree | Kind::Blob => return Ok(Peeled::Other),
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
            packed: RefCell::new(PackReader::new(&self.packs, FOR_COMMITS)),
            rewrites: &self.rewrites,
        })
    }

    /// A file in HEAD's top folder. Asking libgit2 would map the packs a second time, at every start.
    pub(super) fn file_at_head(&self, name: &str) -> Result<Vec<u8>> {
        let (objects, head) = (self.objects()?, self.resolve("HEAD")?);
        let commit = head.and_then(|it| objects.commit(it));
        let tree = commit.context("there is no commit")?.tree;
        let file = objects.with_object(tree, |kind, items| {
            ensure!(kind == Kind::Tree, "its tree is a {kind:?}");
            let found = Items::new(items, tree.as_bytes().len()).find(name.as_bytes());
            found.ok().flatten().context("there is no such file")
        })?;
        objects.with_object(file.id, |kind, text| {
            ensure!(kind == Kind::Blob, "it is a {kind:?}");
            Ok(text.to_vec())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::fixture::Fixture;

    #[test]
    fn a_submodule_is_no_file_though_its_commit_is_here() {
        let fixture = Fixture::new();
        fixture.write("kite", "Red");
        let pointer = format!("160000,{},reel", fixture.commit("First"));
        fixture.git(&["update-index", "--add", "--cacheinfo", &pointer]);
        fixture.git(&["commit", "-qm", "Second"]);
        let repo = fixture.open();
        assert_eq!(repo.file_at_head("kite").unwrap(), b"Red");
        let error = repo.file_at_head("reel").unwrap_err();
        assert_eq!(error.to_string(), "it is a Commit");
    }

    #[test]
    fn tags_peel_to_a_commit_to_something_else_or_not_at_all() {
        let fixture = Fixture::new();
        let commit = fixture.commit("First");
        fixture.git(&["tag", "-am", "A tree", "tree", "HEAD^{tree}"]);
        let mut chain = vec![commit];
        for nth in 0..LONGEST_TAG_CHAIN {
            fixture.git(&["tag", "-fam", "Nested", "nested", &chain[nth].to_string()]);
            chain.push(fixture.id("nested"));
        }
        let repo = fixture.open();
        let peel = |id| repo.objects().unwrap().peel(id);
        assert_eq!(peel(chain[LONGEST_TAG_CHAIN - 1]), Peeled::Commit(commit));
        assert_eq!(peel(chain[LONGEST_TAG_CHAIN]), Peeled::Unreadable);
        assert_eq!(peel(fixture.id("tree")), Peeled::Other);
        assert_eq!(
            peel(ObjectId::from_bytes(&[7; 20]).unwrap()),
            Peeled::Unreadable
        );
    }
}
