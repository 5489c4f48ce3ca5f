//! A short cut to packed commits, for the first load. Whatever it cannot read, libgit2 does.
//!
//! libgit2 takes locks and sets zlib up for every object. Reading the pack directly and inflating with
//! libdeflate avoids both. The layout is that of gitformat-pack(5), index version 2.

use std::fs::File;
use std::path::Path;

use libdeflater::Decompressor;
use memmap2::Mmap;

use crate::limits;

const INDEX_START: &[u8] = b"\xfftOc\0\0\0\x02";
const FAN_OUT_END: usize = INDEX_START.len() + 256 * 4;
const COMMIT: u8 = 1;
const OFFSET_DELTA: u8 = 6;
const ID_DELTA: u8 = 7;
/// Longer chains are left to libgit2, which caches their bases.
const LONGEST_CHAIN: usize = 8;

struct Pack {
    index: Mmap,
    data: Mmap,
}

pub struct Packs(Vec<Pack>);

impl Packs {
    pub fn open(objects_folder: &Path) -> Self {
        // SAFETY: git never changes a pack in place, and maps them in the same way itself.
        let map = |path: &Path| unsafe { Mmap::map(&File::open(path).ok()?) }.ok();
        let paths = std::fs::read_dir(objects_folder.join("pack"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let indexes =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "idx"));
        let packs = indexes.filter_map(|path| {
            Some(Pack {
                index: map(&path)?,
                data: map(&path.with_extension("pack"))?,
            })
        });
        let mut packs: Vec<_> = packs
            .filter(|pack| pack.index.starts_with(INDEX_START))
            .collect();
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.len()));
        Self(packs)
    }

    pub fn commit(&self, id: &[u8], inflater: &mut Decompressor) -> Option<Vec<u8>> {
        let (pack, offset) = self
            .0
            .iter()
            .find_map(|pack| Some((pack, pack.offset_of(id)?)))?;
        pack.commit_at(offset, id.len(), LONGEST_CHAIN, inflater)
    }
}

impl Pack {
    fn word(&self, at: usize) -> Option<usize> {
        Some(u32::from_be_bytes(*self.index.get(at..)?.first_chunk()?) as usize)
    }

    fn offset_of(&self, id: &[u8]) -> Option<usize> {
        let up_to = |byte: u8| self.word(INDEX_START.len() + 4 * usize::from(byte));
        let (count, wanted) = (up_to(u8::MAX)?, u64::from_be_bytes(*id.first_chunk()?));
        let (mut low, mut high) = (id[0].checked_sub(1).map_or(Some(0), up_to)?, up_to(id[0])?);
        // Ids are spread evenly, so a guess from the id's value lands within a few places of it.
        let (mut low_value, mut high_value) = (wanted & 0xff << 56, wanted | u64::MAX >> 8);
        while low < high {
            let share = u128::from(wanted.saturating_sub(low_value)) * (high - low) as u128;
            let guess = (low
                + (share / (u128::from(high_value.saturating_sub(low_value)) + 1)) as usize)
                .min(high - 1);
            let there = self
                .index
                .get(FAN_OUT_END + guess * id.len()..)?
                .get(..id.len())?;
            let value = u64::from_be_bytes(*there.first_chunk()?);
            match value.cmp(&wanted).then_with(|| there.cmp(id)) {
                std::cmp::Ordering::Less => (low, low_value) = (guess + 1, value.min(wanted)),
                std::cmp::Ordering::Greater => (high, high_value) = (guess, value.max(wanted)),
                std::cmp::Ordering::Equal => {
                    let offsets = FAN_OUT_END + count * (id.len() + 4);
                    let offset = self.word(offsets + 4 * guess)?;
                    // With the top bit set, it is a place in the table of 64-bit offsets.
                    let Some(place) = offset.checked_sub(1 << 31) else {
                        return Some(offset);
                    };
                    return u64::from_be_bytes(
                        *self
                            .index
                            .get(offsets + 4 * count + 8 * place..)?
                            .first_chunk()?,
                    )
                    .try_into()
                    .ok();
                }
            }
        }
        None
    }

    fn commit_at(
        &self,
        offset: usize,
        id_width: usize,
        links_left: usize,
        inflater: &mut Decompressor,
    ) -> Option<Vec<u8>> {
        let (&first, mut rest) = self.data.get(offset..)?.split_first()?;
        let size = usize::from(first & 15)
            | if first >= 0x80 {
                little_endian(&mut rest)? << 4
            } else {
                0
            };
        let base = match first >> 4 & 7 {
            COMMIT => None,
            OFFSET_DELTA => Some(offset.checked_sub(distance(&mut rest)?)?),
            ID_DELTA => Some(self.offset_of(rest.split_off(..id_width)?)?),
            _ => return None,
        };
        let base = match base {
            Some(base) => {
                Some(self.commit_at(base, id_width, links_left.checked_sub(1)?, inflater)?)
            }
            None => None,
        };
        let mut content = vec![0; (size <= limits::MESSAGE_BYTES).then_some(size)?];
        (inflater.zlib_decompress(rest, &mut content).ok()? == size).then_some(())?;
        match base {
            Some(base) => apply_delta(&base, &content),
            None => Some(content),
        }
    }
}

/// The bytes of a number of up to four 7-bit groups.
fn groups<'a>(bytes: &mut &'a [u8]) -> Option<impl DoubleEndedIterator<Item = usize> + use<'a>> {
    let last = bytes.iter().take(4).position(|&byte| byte < 0x80)?;
    Some(
        bytes
            .split_off(..=last)?
            .iter()
            .map(|&byte| usize::from(byte & 0x7f)),
    )
}

fn little_endian(bytes: &mut &[u8]) -> Option<usize> {
    groups(bytes)?.rev().reduce(|high, low| high << 7 | low)
}

fn distance(bytes: &mut &[u8]) -> Option<usize> {
    groups(bytes)?.reduce(|high, low| (high + 1) << 7 | low)
}

fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (base_size, size) = (little_endian(&mut delta)?, little_endian(&mut delta)?);
    let mut out = Vec::with_capacity(
        (base_size == base.len() && size <= limits::MESSAGE_BYTES).then_some(size)?,
    );
    while let Some(&order) = delta.split_off_first().filter(|_| out.len() <= size) {
        if order < 0x80 {
            out.extend(delta.split_off(..usize::from(order))?);
            continue;
        }
        // Each low bit says that a byte follows: four of the offset, then three of the length.
        let mut fields = [0; 8];
        for bit in (0..7).filter(|bit| order >> bit & 1 == 1) {
            fields[bit] = *delta.split_off_first()?;
        }
        let fields = u64::from_le_bytes(fields);
        let (start, length) = (fields as u32 as usize, (fields >> 32) as usize);
        out.extend(
            base.get(start..)?
                .get(..if length == 0 { 0x10000 } else { length })?,
        );
    }
    (out.len() == size).then_some(out)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::git::ScratchRepo;
    use crate::model::Person;

    #[test]
    fn packed_commits_read_as_libgit2_reads_them() {
        for offset_deltas in ["true", "false"] {
            let folder = tempfile::tempdir().unwrap();
            let scratch =
                ScratchRepo::create(folder.path(), "https://example.invalid/a/b").unwrap();
            let person = Person {
                name: "Ada Quill".into(),
                email: "ada@example.invalid".into(),
            };
            let shared: String = (0..200).map(|nth| format!("shared line {nth}\n")).collect();
            let mut ids = Vec::new();
            for nth in 0..300 {
                let parents = Vec::from_iter(ids.last().copied());
                ids.push(
                    scratch
                        .commit(
                            &parents,
                            &Default::default(),
                            &person,
                            nth,
                            &format!("Step {nth}\n\n{shared}"),
                        )
                        .unwrap(),
                );
            }
            scratch.point("refs/heads/main", ids[299]).unwrap();
            let repack = [
                "-c",
                &format!("repack.useDeltaBaseOffset={offset_deltas}"),
                "repack",
                "-adq",
                "--depth=4",
            ];
            assert!(
                Command::new("git")
                    .arg("--git-dir")
                    .arg(folder.path())
                    .args(repack)
                    .status()
                    .unwrap()
                    .success()
            );

            let (packs, git) = (
                Packs::open(&folder.path().join("objects")),
                git2::Repository::open(folder.path()).unwrap(),
            );
            assert!(
                packs.0[0].data.len() < 300 * 300,
                "the commits should be deltas"
            );
            for id in ids {
                let theirs = git
                    .odb()
                    .unwrap()
                    .read(crate::git::convert::to_oid(id).unwrap())
                    .unwrap()
                    .data()
                    .to_vec();
                assert_eq!(
                    packs.commit(id.as_bytes(), &mut Decompressor::new()),
                    Some(theirs)
                );
            }
            assert_eq!(packs.commit(&[7; 20], &mut Decompressor::new()), None);
        }
    }
}
