//! Numbers commit ids densely, and finds them by whole or abbreviated hash.
//!
//! An id's slot comes from its leading bits, so ids with one prefix share a run of slots. That
//! finds abbreviations too, and unlike a `HashMap` the table can be mapped from disk.

use crate::model::ObjectId;
use crate::storage::{Column, FileReader, FileWriter, Miss, numbering};

numbering! {
    /// A commit, numbered in the order of discovery. No answer depends on that order.
    NodeId
}

const EMPTY: u32 = u32::MAX;
/// The shortest abbreviation that is looked up, as in git. Its bits choose the slot.
const PREFIX_DIGITS: usize = 7;
const PREFIX_BITS: u32 = 4 * PREFIX_DIGITS as u32;
const FEWEST_SLOTS: usize = 64;

/// Positions here count from the start of one segment.
#[derive(Clone)]
pub struct Ids {
    /// The bytes of one id: 20 or 32.
    width: usize,
    bytes: Column<u8>,
    /// At most half are taken, which keeps the runs short.
    slots: Column<u32>,
}

impl Ids {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            bytes: Column::default(),
            slots: Column::default(),
        }
    }

    pub fn check(&self) {
        self.slots.all();
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    #[inline]
    fn raw(&self, at: usize) -> &[u8] {
        self.bytes.slice(at * self.width..(at + 1) * self.width)
    }

    pub fn get(&self, at: usize) -> ObjectId {
        ObjectId::from_bytes(self.raw(at)).expect("the width is that of an id")
    }

    /// The slots from a prefix's own onward, once round the table.
    fn probe(&self, prefix: u32) -> impl Iterator<Item = usize> + use<> {
        let size = self.slots.len();
        let home = ((u64::from(prefix) * size as u64) >> PREFIX_BITS) as usize;
        (home..size).chain(0..home)
    }

    fn run(&self, prefix: u32) -> impl Iterator<Item = usize> {
        self.probe(prefix)
            .map(|slot| *self.slots.get(slot))
            .take_while(|&at| at != EMPTY)
            .map(|at| at as usize)
    }

    pub fn find(&self, id: &ObjectId) -> Option<usize> {
        self.run(prefix_of(id.as_bytes()))
            .find(|&at| self.raw(at) == id.as_bytes())
    }

    /// Every id that starts with seven or more hex digits.
    pub fn starting_with<'a>(&'a self, hex: &'a str) -> impl Iterator<Item = usize> + 'a {
        let matches = move |&at: &usize| {
            let mut digits = self.raw(at).iter().flat_map(|byte| [byte >> 4, byte & 15]);
            hex.chars().all(|typed| {
                let typed = typed.to_digit(16);
                typed.is_some() && typed == digits.next().map(u32::from)
            })
        };
        let run = prefix_of_hex(hex)
            .into_iter()
            .flat_map(|prefix| self.run(prefix));
        run.filter(matches)
    }

    /// For an id that `find` doesn't know.
    pub fn push(&mut self, id: &ObjectId) -> usize {
        let at = self.len();
        self.bytes.to_mut().extend_from_slice(id.as_bytes());
        if 2 * at >= self.slots.len() {
            self.slots = vec![EMPTY; (4 * at).max(FEWEST_SLOTS)].into();
            (0..at).for_each(|earlier| self.place(earlier));
        }
        self.place(at);
        at
    }

    fn place(&mut self, at: usize) {
        let mut slots = self.probe(prefix_of(self.raw(at)));
        let free = slots.find(|&slot| *self.slots.get(slot) == EMPTY);
        self.slots.to_mut()[free.expect("half of the slots are free")] = at as u32;
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.value("id width", self.width as u64);
        file.column("ids", &self.bytes);
        file.column("id slots", &self.slots);
    }

    pub fn read(file: &mut FileReader) -> Result<Self, Miss> {
        let width = file.value::<u64>("id width")? as usize;
        if !ObjectId::WIDTHS.contains(&width) {
            return Err(Miss::Malformed("id width"));
        }
        Ok(Self {
            width,
            bytes: file.column("ids")?,
            slots: file.column("id slots")?,
        })
    }
}

/// The same as `prefix_of` gives for the ids that start with these digits.
pub fn prefix_of_hex(hex: &str) -> Option<u32> {
    u32::from_str_radix(hex.get(..PREFIX_DIGITS)?, 16).ok()
}

pub fn prefix_of(id: &[u8]) -> u32 {
    let leading = id
        .first_chunk()
        .map_or(0, |&bytes| u32::from_be_bytes(bytes));
    leading >> (u32::BITS - PREFIX_BITS)
}
