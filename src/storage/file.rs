//! One cache file: named columns that are written once, and mapped to be read.
//!
//! ```text
//! Header      32 bytes: "mergelog", the build's fingerprint, the column count, a checksum
//! Directory   40 bytes for each column: see `Listing`
//! Columns     for each: a u64 checksum for each block, then the items, padded to 8 bytes
//! ```
//!
//! Numbers are in the machine's byte order, which the fingerprint covers. The header's checksum
//! covers the directory. Opening a file reads only these two.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use twox_hash::XxHash3_64;

use super::column::{CHECKSUM_BYTES, Column, Item, block_checksum};
use super::damage::{Damage, catch_damage};

const MAGIC: [u8; 8] = *b"mergelog";
const ALIGNMENT: usize = 8;
const FINGERPRINT: u64 = match u64::from_str_radix(env!("MERGELOG_FINGERPRINT"), 10) {
    Ok(fingerprint) => fingerprint,
    Err(_) => panic!("build.rs writes a number"),
};

/// Why a cache file can't be used.
#[derive(Debug, thiserror::Error)]
pub enum Miss {
    #[error("there is no such file")]
    Absent,
    #[error("it can't be read: {0}")]
    Unreadable(io::Error),
    #[error("another build of mergelog wrote it")]
    OtherBuild,
    #[error("it is cut or damaged at '{0}'")]
    Malformed(&'static str),
    #[error("it is damaged: {0}")]
    Damaged(#[from] Damage),
    #[error("{0} changed")]
    Outdated(&'static str),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    fingerprint: u64,
    columns: u64,
    directory_checksum: u64,
}

/// A column's line in the directory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Listing {
    name_hash: u64,
    /// Random, and mixed into the checksum of each block.
    seed: u64,
    /// Offsets in the file. The checksums end where the items start.
    checksums_start: u64,
    items_start: u64,
    items_end: u64,
}

struct Pending<'a> {
    name: &'static str,
    bytes: Cow<'a, [u8]>,
    block_bytes: usize,
}

/// Collects columns without copying them. They must be read back in the same order.
#[derive(Default)]
pub struct FileWriter<'a> {
    columns: Vec<Pending<'a>>,
}

impl<'a> FileWriter<'a> {
    pub fn column<T: Item>(&mut self, name: &'static str, column: &'a Column<T>) {
        self.add::<T>(name, bytemuck::cast_slice(column.all()).into());
    }

    /// For a few values that have no column in memory.
    pub fn values<T: Item>(&mut self, name: &'static str, values: &[T]) {
        self.add::<T>(name, bytemuck::cast_slice(values).to_vec().into());
    }

    pub fn value<T: Item>(&mut self, name: &'static str, value: T) {
        self.values(name, &[value]);
    }

    fn add<T: Item>(&mut self, name: &'static str, bytes: Cow<'a, [u8]>) {
        self.columns.push(Pending {
            name,
            bytes,
            block_bytes: T::PER_BLOCK * size_of::<T>(),
        });
    }

    /// Changes a byte before the checksums are made, so that fuzzers reach the code behind them.
    #[cfg(any(test, fuzzing))]
    pub fn falsify(&mut self, column: usize, at: usize, byte: u8) {
        let column = column % self.columns.len();
        let bytes = self.columns[column].bytes.to_mut();
        if let Some(at) = at.checked_rem(bytes.len()) {
            bytes[at] = byte;
        }
    }

    pub fn finish(&self, out: &mut impl Write) -> io::Result<()> {
        self.finish_as(FINGERPRINT, out)
    }

    fn finish_as(&self, fingerprint: u64, out: &mut impl Write) -> io::Result<()> {
        let directory = self.directory();
        let header = Header {
            magic: MAGIC,
            fingerprint,
            columns: directory.len() as u64,
            directory_checksum: XxHash3_64::oneshot(bytemuck::cast_slice(&directory)),
        };
        out.write_all(bytemuck::bytes_of(&header))?;
        out.write_all(bytemuck::cast_slice(&directory))?;
        for (column, listing) in self.columns.iter().zip(&directory) {
            for (block, bytes) in column.bytes.chunks(column.block_bytes).enumerate() {
                out.write_all(&block_checksum(listing.seed, block, bytes))?;
            }
            let padding = column.bytes.len().next_multiple_of(ALIGNMENT) - column.bytes.len();
            out.write_all(&column.bytes)?;
            out.write_all(&[0; ALIGNMENT][..padding])?;
        }
        out.flush()
    }

    fn directory(&self) -> Vec<Listing> {
        let random = RandomState::new();
        let mut offset = size_of::<Header>() + self.columns.len() * size_of::<Listing>();
        let mut directory = Vec::new();
        for (nth, column) in self.columns.iter().enumerate() {
            let blocks = column.bytes.len().div_ceil(column.block_bytes);
            let items_start = offset + blocks * CHECKSUM_BYTES;
            let items_end = items_start + column.bytes.len();
            directory.push(Listing {
                name_hash: XxHash3_64::oneshot(column.name.as_bytes()),
                seed: random.hash_one(nth),
                checksums_start: offset as u64,
                items_start: items_start as u64,
                items_end: items_end as u64,
            });
            offset = items_end.next_multiple_of(ALIGNMENT);
        }
        directory
    }
}

/// Hands out a file's columns in the order in which they were written.
pub struct FileReader {
    bytes: Bytes,
    directory: std::vec::IntoIter<Listing>,
}

impl FileReader {
    pub fn new(bytes: Bytes) -> Result<Self, Miss> {
        let (header, rest) = bytes
            .split_at_checked(size_of::<Header>())
            .ok_or(Miss::Malformed("header"))?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        if header.magic != MAGIC {
            return Err(Miss::Malformed("header"));
        }
        if header.fingerprint != FINGERPRINT {
            return Err(Miss::OtherBuild);
        }
        let directory = (header.columns as usize)
            .checked_mul(size_of::<Listing>())
            .and_then(|length| rest.get(..length))
            .filter(|directory| XxHash3_64::oneshot(directory) == header.directory_checksum)
            .ok_or(Miss::Malformed("directory"))?;
        let directory: Vec<Listing> = directory
            .chunks_exact(size_of::<Listing>())
            .map(bytemuck::pod_read_unaligned)
            .collect();
        Ok(Self {
            bytes,
            directory: directory.into_iter(),
        })
    }

    pub fn column<T: Item>(&mut self, name: &'static str) -> Result<Column<T>, Miss> {
        let name_hash = XxHash3_64::oneshot(name.as_bytes());
        let part = |start: u64, end: u64| {
            let part = start as usize..end as usize;
            self.bytes.get(part.clone())?;
            // Unlike `slice`, this keeps the address of an empty part, which must be aligned too.
            Some(self.bytes.clone().split_to(part.end).split_off(part.start))
        };
        let map = |listing: Listing| {
            let checksums = part(listing.checksums_start, listing.items_start)?;
            let items = part(listing.items_start, listing.items_end)?;
            Column::mapped(name, items, checksums, listing.seed)
        };
        self.directory
            .next()
            .filter(|listing| listing.name_hash == name_hash)
            .and_then(map)
            .ok_or(Miss::Malformed(name))
    }

    /// A small column, checked and copied at once.
    pub fn values<T: Item>(&mut self, name: &'static str) -> Result<Vec<T>, Miss> {
        let column = self.column(name)?;
        Ok(catch_damage(|| column.all().to_vec())?)
    }

    pub fn value<T: Item>(&mut self, name: &'static str) -> Result<T, Miss> {
        match self.values(name)?[..] {
            [value] => Ok(value),
            _ => Err(Miss::Malformed(name)),
        }
    }

    /// Reads a digest of something that the file was made from, and misses if that has changed.
    pub fn expect(&mut self, what: &'static str, digest: u64) -> Result<(), Miss> {
        if self.value::<u64>(what)? == digest {
            Ok(())
        } else {
            Err(Miss::Outdated(what))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const COUNT: u32 = 10_000;

    fn encode(fingerprint: u64, change: impl FnOnce(&mut FileWriter<'_>)) -> Vec<u8> {
        let (numbers, switches) = (Column::from_iter(0..COUNT), Column::from(vec![true; 8]));
        let mut writer = FileWriter::default();
        writer.column("numbers", &numbers);
        writer.column("switches", &switches);
        change(&mut writer);
        let mut file = Vec::new();
        writer.finish_as(fingerprint, &mut file).unwrap();
        file
    }

    fn decode(file: Vec<u8>) -> Result<(Column<u32>, Column<bool>), Miss> {
        let mut reader = FileReader::new(file.into())?;
        let numbers = reader.column("numbers")?;
        let numbers = numbers.requiring(|&number| number < COUNT);
        Ok((numbers, reader.column("switches")?))
    }

    fn decode_all(file: Vec<u8>) -> Result<(Vec<u32>, Vec<bool>), Miss> {
        let (numbers, switches) = decode(file)?;
        Ok(catch_damage(|| {
            (numbers.all().to_vec(), switches.all().to_vec())
        })?)
    }

    #[test]
    fn a_sound_file_of_another_build_is_refused() {
        let (numbers, switches) = decode_all(encode(FINGERPRINT, |_| {})).unwrap();
        assert!(numbers.into_iter().eq(0..COUNT) && switches == [true; 8]);
        let other = decode_all(encode(FINGERPRINT ^ 1, |_| {}));
        assert!(matches!(other, Err(Miss::OtherBuild)));
    }

    #[test]
    fn only_the_blocks_that_are_read_are_checked() {
        let mut file = encode(FINGERPRINT, |_| {});
        let middle = file.len() / 2;
        file[middle] ^= 1;
        let (numbers, _) = decode(file).unwrap();
        assert_eq!((*numbers.get(0), *numbers.get(9_999)), (0, 9_999));
        let (column, block) = ("numbers", 4);
        assert_eq!(
            catch_damage(|| *numbers.get(5_000)),
            Err(Damage::Checksum { column, block })
        );
    }

    #[test]
    fn impossible_values_under_a_right_checksum_are_refused() {
        for (nth, column) in ["numbers", "switches"].into_iter().enumerate() {
            let file = encode(FINGERPRINT, |writer| writer.falsify(nth, 2, 9));
            let Err(Miss::Damaged(damage)) = decode_all(file) else {
                panic!("{column} was accepted");
            };
            assert_eq!(damage, Damage::Value { column });
        }
    }

    #[test]
    #[should_panic(expected = "10000..10001 of the 10000 items in 'numbers'")]
    fn a_position_outside_a_sound_column_is_a_bug_and_no_damage() {
        let (numbers, _) = decode(encode(FINGERPRINT, |_| {})).unwrap();
        _ = catch_damage(|| *numbers.get(COUNT as usize));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_flipped_bit_or_cut_is_noticed(
            at in prop_oneof![0..200_usize, 0..50_000_usize],
            bit in 0..8,
        ) {
            let mut file = encode(FINGERPRINT, |_| {});
            let at = at % file.len();
            prop_assert!(decode_all(file[..at].to_vec()).is_err());
            file[at] ^= 1_u8 << bit;
            prop_assert!(decode_all(file).is_err());
        }
    }
}
