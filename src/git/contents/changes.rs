//! Which files differ between two trees, found by comparing ids and skipping equal folders.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::reader::{ContentError, ContentReader, malformed};
use super::tree::{Items, Malformed, TreeItem};
use crate::git::packs::Kind;
use crate::model::ObjectId;

const FILES_SAMPLED: usize = 4;

/// A rename is a deletion and an addition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedFile {
    /// From the root, and not yet safe to show.
    pub path: String,
    pub old: Option<TreeItem>,
    pub new: Option<TreeItem>,
}

impl ChangedFile {
    /// Folders take this form too, until the walk has looked into them.
    fn is_folder(&self) -> bool {
        self.old.or(self.new).is_some_and(TreeItem::is_folder)
    }
}

impl ContentReader<'_> {
    /// In git's order. A root commit has no old tree.
    pub fn changed_files(
        &mut self,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
    ) -> Result<Vec<ChangedFile>, ContentError> {
        let mut files = Vec::new();
        let keep = |file| {
            files.push(file);
            ControlFlow::Continue(())
        };
        self.visit_changes(old_tree, Some(new_tree), "", |_| true, keep)?;
        Ok(files)
    }

    /// Whether any of a tree's first few files can be read. One alone might just be damaged.
    pub fn has_blobs(&mut self, tree: ObjectId) -> Result<bool, ContentError> {
        let mut sample = Vec::new();
        let keep = |file: ChangedFile| {
            sample.extend(file.new);
            match sample.len() < FILES_SAMPLED {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        self.visit_changes(None, Some(tree), "", |_| true, keep)?;
        let is_empty = sample.is_empty();
        let is_there = |item| !matches!(self.version(Some(item)), Err(ContentError::Missing(_)));
        Ok(is_empty || sample.into_iter().any(is_there))
    }

    /// Compares two versions of `folder`, looking only into the folders below it that `enter` accepts.
    pub(in crate::git) fn visit_changes(
        &mut self,
        old_tree: Option<ObjectId>,
        new_tree: Option<ObjectId>,
        folder: &str,
        mut enter: impl FnMut(&str) -> bool,
        mut visit: impl FnMut(ChangedFile) -> ControlFlow<()>,
    ) -> Result<(), ContentError> {
        let mut pending = Vec::new();
        self.push_differences(old_tree, new_tree, folder, &mut pending)?;
        // A few small trees that hold each other many times can stand for billions of files.
        let mut bytes_left = self.change_bytes;
        while let Some(change) = pending.pop() {
            let cost = size_of::<ChangedFile>() + change.path.len();
            bytes_left = bytes_left.checked_sub(cost).ok_or(ContentError::TooLarge)?;
            if pending.len() * size_of::<ChangedFile>() > self.change_bytes {
                return Err(ContentError::TooLarge);
            }
            if !change.is_folder() {
                if visit(change).is_break() {
                    break;
                }
            } else if enter(&change.path) {
                let [old, new] = [change.old, change.new].map(|side| side.map(|item| item.id));
                self.push_differences(old, new, &change.path, &mut pending)?;
            }
        }
        Ok(())
    }

    /// Pushes one folder's differences so that the first is popped first.
    fn push_differences(
        &mut self,
        old_tree: Option<ObjectId>,
        new_tree: Option<ObjectId>,
        folder: &str,
        pending: &mut Vec<ChangedFile>,
    ) -> Result<(), ContentError> {
        let Some(either) = new_tree.or(old_tree).filter(|_| old_tree != new_tree) else {
            return Ok(());
        };
        // Packs store a tree as a delta of its successor, so the newer one is read first.
        let new = new_tree.map(|id| self.read(id, Kind::Tree)).transpose()?;
        let old = old_tree.map(|id| self.read(id, Kind::Tree)).transpose()?;
        let [old, new] = [&old, &new].map(|data| {
            Items::new(
                data.as_ref().map_or(&[], |data| &data[..]),
                either.as_bytes().len(),
            )
        });
        let first = pending.len();
        compare(old, new, folder, pending).map_err(|Malformed| malformed(either))?;
        pending[first..].reverse();
        // Whoever lists a whole tree may stop after a few files.
        let is_entered_soon = |it: &&ChangedFile| it.is_folder() && old_tree.is_some();
        for folder in pending[first..].iter().filter(is_entered_soon) {
            self.prefetch([folder.old, folder.new]);
        }
        Ok(())
    }
}

/// Merges two sorted lists. A file and a folder of one name sort apart, so they are never paired.
fn compare<'a>(
    mut old_items: Items<'a>,
    mut new_items: Items<'a>,
    folder: &str,
    found: &mut Vec<ChangedFile>,
) -> Result<(), Malformed> {
    loop {
        old_items.skip_shared(&mut new_items);
        let (before_old, before_new) = (old_items, new_items);
        let (mut old, mut new) = (old_items.take()?, new_items.take()?);
        if let (Some(left), Some(right)) = (&old, &new) {
            // The later of two names is put back.
            match left.order(right) {
                Ordering::Less => (new, new_items) = (None, before_new),
                Ordering::Greater => (old, old_items) = (None, before_old),
                Ordering::Equal => {}
            }
        }
        let Some(named) = old.or(new) else {
            return Ok(());
        };
        let [old, new] = [old, new].map(|side| side.map(|named| named.item));
        if old != new {
            let separator = if folder.is_empty() { "" } else { "/" };
            let path = [folder, separator, &String::from_utf8_lossy(named.name)].concat();
            found.push(ChangedFile { path, old, new });
        }
    }
}
