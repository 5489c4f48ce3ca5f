//! Gets trees and blobs by id or by path.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::tree::{ItemKind, Items, Malformed, TreeItem};
use crate::git::convert::to_oid;
use crate::git::packs::{Appetite, Kind, PackError, PackReader, Packs};
use crate::git::repo::Repo;
use crate::git::rewrites::Rewrites;
use crate::limits;
use crate::model::ObjectId;

const FOR_CONTENTS: Appetite = Appetite {
    largest_object: limits::DIFF_FILE_BYTES,
    cache_bytes: 32 << 20,
    // Chains of deltas come back to the same pages, so these are kept longer than those of commits.
    release_after_bytes: 64 << 20,
};

/// The copies of a change are read out of order, which comes back to pages from all over a pack.
const FOR_COMPARING: Appetite = Appetite {
    release_after_bytes: 512 << 20,
    ..FOR_CONTENTS
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContentError {
    /// The object is absent, as in a partial clone, or damaged. A fetch may mend that.
    #[error("this repository lacks the object {0}")]
    Missing(ObjectId),
    /// Past a limit, which the same objects always will be.
    #[error("the file or change is too large to read")]
    TooLarge,
}

/// A repository's trees and blobs. Threads share this, and each makes a reader of its own.
pub struct Contents {
    packs: Packs,
    rewrites: Arc<Rewrites>,
    /// Reads loose objects, which are too few for the lock to matter.
    fallback: Mutex<Repo>,
    /// Kept for their caches, each with the thread that used it last.
    idle: Mutex<Vec<(ThreadId, PackReader)>>,
}

impl Repo {
    pub fn contents(&self) -> anyhow::Result<Contents> {
        Ok(Contents {
            packs: self.packs.clone(),
            rewrites: Arc::clone(&self.rewrites),
            fallback: Mutex::new(self.reopen()?),
            idle: Mutex::default(),
        })
    }
}

impl Contents {
    /// A reader is quick because of its caches, so give each a long run of neighbouring commits.
    pub fn reader(&self) -> ContentReader<'_> {
        self.reader_with(PackReader::new(&self.packs, FOR_CONTENTS))
    }

    /// For callers that ask about one commit at a time. The reader's caches outlast the call.
    pub fn with_warm_reader<T>(&self, read: impl FnOnce(&mut ContentReader<'_>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let thread = thread::current().id();
        let packed = {
            // A thread's next question is mostly about the files that its last ones were about.
            let mut idle = idle();
            let own = idle.iter().position(|&(user, _)| user == thread);
            let place = own.or((!idle.is_empty()).then_some(0));
            place.map(|at| idle.remove(at).1)
        };
        let packed = packed.unwrap_or_else(|| PackReader::new(&self.packs, FOR_COMPARING));
        let mut reader = self.reader_with(packed);
        let result = read(&mut reader);
        idle().push((thread, reader.packed));
        result
    }

    fn reader_with(&self, packed: PackReader) -> ContentReader<'_> {
        ContentReader {
            contents: self,
            packed,
            children: FxHashMap::default(),
            change_bytes: limits::DIFF_BYTES,
        }
    }

    fn is_marked_binary(&self, path: &str) -> bool {
        let repo = self.fallback.lock().unwrap_or_else(PoisonError::into_inner);
        let is_marked = || {
            // Attribute look-ups read the index, which libgit2 cannot do when it is sparse or split.
            let mut no_index = git2::Index::new_ext(repo.git.object_format())?;
            repo.git.set_index(&mut no_index)?;
            let value = repo
                .git
                .get_attr(path.as_ref(), "diff", Default::default())?;
            anyhow::Ok(git2::AttrValue::from_string(value) == git2::AttrValue::False)
        };
        is_marked().unwrap_or_else(|error| {
            log::warn!("ignoring the attributes of {path:?}: {error}");
            false
        })
    }

    /// `None` for an object that is too large.
    fn read_with_libgit2(&self, id: ObjectId, kind: Kind) -> Result<Option<Vec<u8>>, git2::Error> {
        let repo = self.fallback.lock().unwrap_or_else(PoisonError::into_inner);
        let odb = repo.git.odb()?;
        let oid = to_oid(id).ok_or_else(|| git2::Error::from_str("it is no object id"))?;
        let (size, found) = odb.read_header(oid)?;
        if Kind::from(found) != kind {
            return Err(git2::Error::from_str(&format!("it is a {found}")));
        }
        if size > FOR_CONTENTS.largest_object {
            return Ok(None);
        }
        Ok(Some(odb.read(oid)?.data().to_vec()))
    }
}

pub struct ContentReader<'a> {
    contents: &'a Contents,
    packed: PackReader,
    /// For each name that was asked for, what each tree holds under it.
    children: FxHashMap<String, FxHashMap<ObjectId, Option<TreeItem>>>,
    /// How much one change may take to list.
    pub(super) change_bytes: usize,
}

impl ContentReader<'_> {
    pub fn blob(&mut self, id: ObjectId) -> Result<Bytes, ContentError> {
        self.read(id, Kind::Blob)
    }

    /// One side of a changed file, as a diff compares it. An absent file is an empty one.
    pub fn version(&mut self, item: Option<TreeItem>) -> Result<Bytes, ContentError> {
        match item {
            None => Ok(Bytes::new()),
            Some(item) if item.kind == ItemKind::Submodule => {
                Ok(format!("Subproject commit {}\n", item.id).into())
            }
            Some(item) => self.blob(item.id),
        }
    }

    /// Whether `.gitattributes` says `binary` or `-diff` of a path from the root.
    pub(super) fn is_marked_binary(&self, path: &str) -> bool {
        self.contents.is_marked_binary(path)
    }

    /// The names and items of one folder, in git's order. The names are not yet safe to show.
    pub fn list_tree(&mut self, tree: ObjectId) -> Result<Vec<(String, TreeItem)>, ContentError> {
        let data = self.read(tree, Kind::Tree)?;
        let mut items = Items::new(&data, tree.as_bytes().len());
        let mut list = Vec::new();
        while let Some(named) = items.take().map_err(|Malformed| malformed(tree))? {
            list.push((String::from_utf8_lossy(named.name).into_owned(), named.item));
        }
        Ok(list)
    }

    /// The file or folder at a path below `tree`. The empty path is the tree itself.
    pub fn entry_at(
        &mut self,
        tree: ObjectId,
        path: &str,
    ) -> Result<Option<TreeItem>, ContentError> {
        let mut item = TreeItem {
            id: tree,
            kind: ItemKind::Folder,
        };
        for name in path.split('/').filter(|name| !name.is_empty()) {
            if !item.is_folder() {
                return Ok(None);
            }
            match self.child(item.id, name)? {
                Some(child) => item = child,
                None => return Ok(None),
            }
        }
        Ok(Some(item))
    }

    fn child(&mut self, tree: ObjectId, name: &str) -> Result<Option<TreeItem>, ContentError> {
        if let Some(&known) = self.children.get(name).and_then(|known| known.get(&tree)) {
            return Ok(known);
        }
        let data = self.read(tree, Kind::Tree)?;
        let child = Items::new(&data, tree.as_bytes().len())
            .find(name.as_bytes())
            .map_err(|Malformed| malformed(tree))?;
        self.children
            .entry(name.to_owned())
            .or_default()
            .insert(tree, child);
        Ok(child)
    }

    /// Finding several objects at once takes little longer than finding one.
    pub(super) fn prefetch(&self, sides: [Option<TreeItem>; 2]) {
        for item in sides.into_iter().flatten() {
            self.packed.prefetch(item.id.as_bytes());
        }
    }

    pub(super) fn read(&mut self, id: ObjectId, kind: Kind) -> Result<Bytes, ContentError> {
        let stored = self.contents.rewrites.replacement(id);
        match self.packed.read(stored.as_bytes()) {
            Ok(object) if object.kind == kind => return Ok(object.data.into()),
            Ok(_) | Err(PackError::Absent) => {}
            // A small object can be a delta of one that is too large, so libgit2 has the last word.
            Err(error) => log::debug!("leaving {id} to libgit2: {error}"),
        }
        match self.contents.read_with_libgit2(stored, kind) {
            Ok(Some(data)) => Ok(data.into()),
            Ok(None) => {
                log::info!("{id} is too large to read, so only its id is compared");
                Err(ContentError::TooLarge)
            }
            Err(error) => {
                log::debug!("cannot read {kind:?} {id}: {error}");
                Err(ContentError::Missing(id))
            }
        }
    }
}

pub fn malformed(tree: ObjectId) -> ContentError {
    log::warn!("the tree {tree} is malformed");
    ContentError::Missing(tree)
}
