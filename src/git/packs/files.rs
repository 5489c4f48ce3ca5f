//! Finds and maps the packs of a repository, and of those that it borrows objects from.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use memmap2::Mmap;

use super::index::Index;
use crate::git::convert::real_path;
use crate::git::optional;

pub struct Pack {
    pub index: Index<Mmap>,
    pub data: Mmap,
}

/// Threads share these, and each reads them through a `PackReader` of its own.
#[derive(Clone)]
pub struct Packs(Arc<[Pack]>);

/// Where an object starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pack: usize,
    pub offset: usize,
}

impl Address {
    pub fn in_same_pack(self, offset: usize) -> Self {
        Self { offset, ..self }
    }
}

impl Packs {
    pub fn open(objects_folder: &Path) -> Self {
        let mut packs = Vec::new();
        for folder in with_alternates(objects_folder) {
            for entry in optional::folder(&folder.join("pack")) {
                let path = entry.path();
                if path.extension().is_none_or(|extension| extension != "idx") {
                    continue;
                }
                match Pack::open(&path) {
                    Ok(pack) => packs.push(pack),
                    Err(error) => log::warn!("leaving {} to libgit2: {error:#}", path.display()),
                }
            }
        }
        // The largest pack is the likeliest to hold an object.
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.object_count()));
        Self(packs.into())
    }

    pub(super) fn find(&self, id: &[u8]) -> Option<Address> {
        self.0.iter().enumerate().find_map(|(pack, files)| {
            let offset = files.index.offset_of(id)?;
            Some(Address { pack, offset })
        })
    }

    /// Only in the largest pack, which is the likeliest to hold the object.
    pub(super) fn prefetch(&self, id: &[u8]) {
        self.0.first().and_then(|pack| pack.index.prefetch(id));
    }

    pub(super) fn holding(&self, address: Address) -> &Pack {
        &self.0[address.pack]
    }

    /// Takes the pages read so far out of this process's memory. The system still caches them.
    pub(super) fn release_pages(&self) {
        self.0.iter().for_each(|pack| release(&pack.data));
    }

    /// The indexes are read all over, so giving them back pays only once the reading is done.
    pub fn release_all(&self) {
        self.release_pages();
        self.0.iter().for_each(|pack| release(pack.index.bytes()));
    }
}

#[cfg(unix)]
fn release(mapping: &Mmap) {
    // SAFETY: the mapping is a read-only view of a file that does not change, so a thread that is
    // reading a released page gets the same bytes back.
    let released = unsafe { mapping.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    if let Err(error) = released {
        log::debug!("cannot release a pack's pages: {error}");
    }
}

#[cfg(not(unix))]
fn release(_: &Mmap) {}

impl Pack {
    fn open(index_path: &Path) -> Result<Self> {
        Ok(Self {
            index: Index::new(map(index_path)?).context("the index is not of version 2")?,
            data: map(&index_path.with_extension("pack"))?,
        })
    }
}

fn map(path: &Path) -> std::io::Result<Mmap> {
    // SAFETY: git never changes a pack in place, and maps them in the same way itself.
    unsafe { Mmap::map(&File::open(path)?) }
}

/// The folder, and all that `info/alternates` leads to from there.
fn with_alternates(objects_folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = vec![real_path(objects_folder)];
    while let Some(folder) = pending.pop() {
        if found.contains(&folder) {
            continue;
        }
        let list = optional::file(&folder.join("info/alternates"));
        for line in String::from_utf8_lossy(&list).lines() {
            if !line.is_empty() && !line.starts_with('#') {
                pending.push(real_path(&folder.join(line)));
            }
        }
        found.push(folder);
    }
    found
}
