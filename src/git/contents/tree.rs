//! Decodes a tree object: for each item, `MODE NAME`, a zero byte, and the id as raw bytes.

use std::cmp::Ordering;

use crate::model::ObjectId;

const TYPE_BITS: u32 = 0o170_000;
const FOLDER: u32 = 0o040_000;
const FILE: u32 = 0o100_000;
const LINK: u32 = 0o120_000;
const OWNER_MAY_RUN: u32 = 0o100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Folder,
    File,
    Executable,
    Link,
    /// Its id names a commit of another repository.
    Submodule,
}

impl ItemKind {
    /// Old trees hold modes such as 100664, which git rounds in the same way.
    fn of(mode: u32) -> Self {
        match mode & TYPE_BITS {
            FOLDER => Self::Folder,
            FILE if mode & OWNER_MAY_RUN == 0 => Self::File,
            FILE => Self::Executable,
            LINK => Self::Link,
            _ => Self::Submodule,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeItem {
    pub id: ObjectId,
    pub kind: ItemKind,
}

impl TreeItem {
    pub fn is_folder(self) -> bool {
        self.kind == ItemKind::Folder
    }
}

#[derive(Clone, Copy)]
pub struct NamedItem<'a> {
    pub name: &'a [u8],
    pub item: TreeItem,
}

impl NamedItem<'_> {
    /// git sorts a folder as if its name ended in a slash.
    pub fn order(&self, other: &Self) -> Ordering {
        let key = |named: &Self| {
            named
                .name
                .iter()
                .chain(named.item.is_folder().then_some(&b'/'))
        };
        key(self).cmp(key(other))
    }
}

#[derive(Debug)]
pub struct Malformed;

/// The items of a tree that have not been read yet.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    rest: &'a [u8],
    id_bytes: usize,
}

impl<'a> Items<'a> {
    pub fn new(tree: &'a [u8], id_bytes: usize) -> Self {
        Self {
            rest: tree,
            id_bytes,
        }
    }

    pub fn take(&mut self) -> Result<Option<NamedItem<'a>>, Malformed> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let bytes = self.first_bytes().ok_or(Malformed)?;
        self.rest = &self.rest[bytes.len()..];
        self.decode(bytes).ok_or(Malformed).map(Some)
    }

    /// Passes over the items that both start with, which are most of them, without decoding any.
    pub fn skip_shared(&mut self, other: &mut Self) {
        if self.rest == other.rest {
            (self.rest, other.rest) = (&[], &[]);
        }
        while let Some(bytes) = self.first_bytes()
            && let Some(rest) = other.rest.strip_prefix(bytes)
        {
            self.rest = &self.rest[bytes.len()..];
            other.rest = rest;
        }
    }

    pub fn find(mut self, name: &[u8]) -> Result<Option<TreeItem>, Malformed> {
        while !self.rest.is_empty() {
            let bytes = self.first_bytes().ok_or(Malformed)?;
            self.rest = &self.rest[bytes.len()..];
            if self.split(bytes).0.ends_with(name) {
                let named = self.decode(bytes).ok_or(Malformed)?;
                if named.name == name {
                    return Ok(Some(named.item));
                }
            }
        }
        Ok(None)
    }

    fn first_bytes(&self) -> Option<&'a [u8]> {
        self.rest
            .get(..memchr::memchr(0, self.rest)? + 1 + self.id_bytes)
    }

    /// The mode with the name, and the id.
    fn split(&self, bytes: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        let id_start = bytes.len() - self.id_bytes;
        (&bytes[..id_start - 1], &bytes[id_start..])
    }

    fn decode(&self, bytes: &'a [u8]) -> Option<NamedItem<'a>> {
        let (label, id) = self.split(bytes);
        let space = label.iter().position(|&byte| byte == b' ')?;
        let mode = u32::from_str_radix(str::from_utf8(&label[..space]).ok()?, 8).ok()?;
        Some(NamedItem {
            name: &label[space + 1..],
            item: TreeItem {
                id: ObjectId::from_bytes(id)?,
                kind: ItemKind::of(mode),
            },
        })
    }
}
