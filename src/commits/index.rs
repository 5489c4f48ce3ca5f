//! Sorted keys that lead to a segment's records, so that no question has to pass over all of them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::storage::{Column, FileReader, FileWriter, Miss};

/// What the records can be looked up by.
#[derive(Clone, Copy)]
pub enum By {
    /// Each number that stands alone in the text. A scan for one digit would stop at every other line.
    LoneNumber,
    /// Each PR that it was tested with.
    BatchNumber,
    /// Each number that it may cite, in any repository.
    CitedNumber,
    /// The leading bits of each commit that it cites.
    CitedHash,
    /// These two hold half of a key, so the caller compares the whole.
    TitleKey,
    TwinKey,
    /// The key is a `Flag`, of those that few records have.
    RareFlag,
}

/// In the order of `By`.
const NAMES: [&str; 7] = [
    "lone numbers",
    "batch numbers",
    "cited numbers",
    "cited hashes",
    "title keys",
    "twin keys",
    "rare flags",
];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Keyed {
    key: u32,
    row: u32,
}

#[derive(Clone, Default)]
pub struct Indexes([Column<Keyed>; NAMES.len()]);

impl Indexes {
    /// Nothing can be looked up until `sort` has run.
    pub fn add(&mut self, by: By, row: usize, keys: impl IntoIterator<Item = u32>) {
        let row = row as u32;
        let keyed = keys.into_iter().map(|key| Keyed { key, row });
        self.0[by as usize].to_mut().extend(keyed);
    }

    /// Takes in the indexes of records that follow `rows_before` others.
    pub fn append(&mut self, other: &Self, rows_before: usize) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            ours.to_mut().extend(theirs.all().iter().map(|keyed| Keyed {
                row: rows_before as u32 + keyed.row,
                ..*keyed
            }));
        }
    }

    pub fn sort(&mut self) {
        for index in &mut self.0 {
            radsort::sort_by_key(index.to_mut(), |keyed| keyed.key);
        }
    }

    pub fn check(&self, by: By) {
        self.0[by as usize].all();
    }

    pub fn rows(&self, by: By, keys: Range<u64>) -> impl Iterator<Item = usize> + Clone {
        let run = self.0[by as usize].run(keys, |keyed| keyed.key.into());
        run.iter().map(|keyed| keyed.row as usize)
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        for (name, index) in NAMES.into_iter().zip(&self.0) {
            file.column(name, index);
        }
    }

    pub fn read(file: &mut FileReader, rows: usize) -> Result<Self, Miss> {
        let mut indexes = Self::default();
        for (name, index) in NAMES.into_iter().zip(&mut indexes.0) {
            *index = file
                .column(name)?
                .requiring(move |keyed: &Keyed| (keyed.row as usize) < rows);
        }
        Ok(indexes)
    }
}
