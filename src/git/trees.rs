//! Whether a path differs between two trees, found by comparing ids and skipping equal subtrees.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::objects::Objects;
use crate::model::ObjectId;

/// Deeper trees than this are taken as changed rather than followed.
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Item {
    id: ObjectId,
    mode: u32,
}

impl Item {
    const TREE: u32 = 0o040_000;

    fn tree(self) -> Option<ObjectId> {
        (self.mode == Self::TREE).then_some(self.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sighting {
    Absent,
    Unchanged,
    TreeMissing,
    Changed,
}

struct TreeMissing;

pub struct PathWatcher<'a> {
    objects: &'a Objects<'a>,
    /// The path's components up to the first one with a wildcard.
    components: Vec<&'a str>,
    pattern: Option<git2::Pathspec>,
    /// For a tree at some depth, the item at the end of the components.
    known: FxHashMap<(ObjectId, usize), Option<Item>>,
}

impl<'a> PathWatcher<'a> {
    /// `path` is relative to the root, and may hold `*` and `?` as in a git pathspec.
    pub fn new(objects: &'a Objects<'a>, path: &'a str) -> Result<Self> {
        let is_literal = |part: &&str| !part.contains(['*', '?']);
        let components = path
            .split('/')
            .filter(|part| !part.is_empty())
            .take_while(is_literal)
            .take(MAX_DEPTH)
            .collect();
        let pattern = (!is_literal(&path))
            .then(|| git2::Pathspec::new([path]))
            .transpose()?;
        Ok(Self {
            objects,
            components,
            pattern,
            known: FxHashMap::default(),
        })
    }

    pub fn compare(&mut self, old_root: Option<ObjectId>, new_root: ObjectId) -> Sighting {
        self.try_compare(old_root, new_root)
            .unwrap_or(Sighting::TreeMissing)
    }

    fn try_compare(
        &mut self,
        old_root: Option<ObjectId>,
        new_root: ObjectId,
    ) -> Result<Sighting, TreeMissing> {
        let mut find = |root| {
            self.find(
                Item {
                    id: root,
                    mode: Item::TREE,
                },
                0,
            )
        };
        let (new, old) = (find(new_root)?, old_root.map(find).transpose()?.flatten());
        Ok(match &self.pattern {
            Some(pattern) if self.differs(pattern, old, new, &self.components.join("/"), 0)? => {
                Sighting::Changed
            }
            Some(_) => Sighting::Unchanged,
            None if old != new => Sighting::Changed,
            None => new.map_or(Sighting::Absent, |_| Sighting::Unchanged),
        })
    }

    fn find(&mut self, item: Item, depth: usize) -> Result<Option<Item>, TreeMissing> {
        let Some(&name) = self.components.get(depth) else {
            return Ok(Some(item));
        };
        let Some(tree) = item.tree() else {
            return Ok(None);
        };
        if let Some(&known) = self.known.get(&(tree, depth)) {
            return Ok(known);
        }
        let object = self
            .objects
            .read(tree, git2::ObjectType::Tree)
            .ok_or(TreeMissing)?;
        let child = items(object.data(), tree)
            .find(|(child, _)| *child == name.as_bytes())
            .and_then(|(_, item)| item());
        let found = child
            .map(|child| self.find(child, depth + 1))
            .transpose()?
            .flatten();
        self.known.insert((tree, depth), found);
        Ok(found)
    }

    fn differs(
        &self,
        pattern: &git2::Pathspec,
        old: Option<Item>,
        new: Option<Item>,
        path: &str,
        depth: usize,
    ) -> Result<bool, TreeMissing> {
        if old == new {
            return Ok(false);
        }
        let is_file = [old, new]
            .into_iter()
            .flatten()
            .any(|item| item.tree().is_none());
        if depth > MAX_DEPTH
            || (is_file
                && !path.is_empty()
                && pattern.matches_path(Path::new(path), git2::PathspecFlags::USE_CASE))
        {
            return Ok(true);
        }
        let mut children: BTreeMap<Vec<u8>, [Option<Item>; 2]> = BTreeMap::new();
        for (side, tree) in [old, new]
            .into_iter()
            .enumerate()
            .filter_map(|(side, item)| Some((side, item?.tree()?)))
        {
            let object = self
                .objects
                .read(tree, git2::ObjectType::Tree)
                .ok_or(TreeMissing)?;
            items(object.data(), tree)
                .for_each(|(name, item)| children.entry(name.to_vec()).or_default()[side] = item());
        }
        for (name, [old, new]) in children.into_iter().filter(|(_, [old, new])| old != new) {
            let path = format!("{path}/{}", String::from_utf8_lossy(&name));
            if self.differs(pattern, old, new, path.trim_start_matches('/'), depth + 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A tree's `mode name\0id` items. Each is decoded only on demand.
fn items(
    mut data: &[u8],
    tree: ObjectId,
) -> impl Iterator<Item = (&[u8], impl Fn() -> Option<Item>)> {
    std::iter::from_fn(move || {
        let (head, rest) = data.split_at(memchr::memchr(0, data)?);
        let (mode, name) = head.split_at(head.iter().position(|&byte| byte == b' ')?);
        let (id, rest) = rest[1..].split_at_checked(tree.as_bytes().len())?;
        data = rest;
        let item = move || {
            Some(Item {
                id: ObjectId::from_bytes(id)?,
                mode: u32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()?,
            })
        };
        Some((&name[1..], item))
    })
}
