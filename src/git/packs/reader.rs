//! Inflates objects and follows their chains of deltas, on one thread.

use libdeflater::Decompressor;

use super::cache::Cache;
use super::delta::Delta;
use super::entry::{Entry, Kind, Storage};
use super::files::{Address, Packs};

/// git writes no longer chain. A damaged pack can hold an endless one.
const LONGEST_CHAIN: usize = 4095;

/// How much memory a reader may use.
#[derive(Clone, Copy)]
pub struct Appetite {
    /// A larger object is refused, since a damaged header can claim any size.
    pub largest_object: usize,
    /// For recent objects, which the next ones are likely to be deltas of.
    pub cache_bytes: usize,
    /// The packs' pages are given back each time this many bytes have been inflated.
    pub release_after_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackError {
    #[error("it is in no pack")]
    Absent,
    #[error("it is too large")]
    TooLarge,
    #[error("its pack is damaged")]
    Damaged,
}

pub struct Object {
    pub kind: Kind,
    pub data: Vec<u8>,
}

pub struct PackReader {
    packs: Packs,
    inflater: Inflater,
    cache: Cache,
}

impl PackReader {
    pub fn new(packs: &Packs, appetite: Appetite) -> Self {
        Self {
            packs: packs.clone(),
            inflater: Inflater {
                appetite,
                decompressor: Decompressor::new(),
                buffer: Vec::new(),
                bytes_since_release: 0,
            },
            cache: Cache::default(),
        }
    }

    pub fn prefetch(&self, id: &[u8]) {
        self.packs.prefetch(id);
    }

    /// Keeps the object, and the bases that it was built from, for the reads that follow.
    pub fn read(&mut self, id: &[u8]) -> Result<Object, PackError> {
        let address = self.packs.find(id).ok_or(PackError::Absent)?;
        self.rebuild(address, id.len())
    }

    /// Lends the object until the next read. One that is no delta costs no allocation.
    pub fn read_once(&mut self, id: &[u8]) -> Result<(Kind, &[u8]), PackError> {
        let address = self.packs.find(id).ok_or(PackError::Absent)?;
        let entry = entry_at(&self.packs, address, id.len())?;
        if let Storage::Whole(kind) = entry.storage {
            return Ok((kind, self.inflater.inflate(&self.packs, entry)?));
        }
        let object = self.rebuild(address, id.len())?;
        self.inflater.buffer.clear();
        self.inflater.buffer.extend_from_slice(&object.data);
        Ok((object.kind, &self.inflater.buffer))
    }

    /// Goes down the chain to an object that is whole or cached, and applies the deltas on the way back.
    fn rebuild(&mut self, mut address: Address, id_bytes: usize) -> Result<Object, PackError> {
        let mut deltas = Vec::new();
        let mut object = loop {
            if let Some(object) = self.cache.get(address) {
                break object;
            }
            let entry = entry_at(&self.packs, address, id_bytes)?;
            let base_offset = match entry.storage {
                Storage::Whole(kind) => {
                    let data = self.inflater.inflate(&self.packs, entry)?;
                    break self.cache.add_whole(address, kind, data);
                }
                Storage::DeltaOnOffset(offset) => offset,
                Storage::DeltaOnId(id) => {
                    let index = &self.packs.holding(address).index;
                    index.offset_of(id).ok_or(PackError::Damaged)?
                }
            };
            if deltas.len() == LONGEST_CHAIN {
                return Err(PackError::Damaged);
            }
            deltas.push((address, entry));
            address = address.in_same_pack(base_offset);
        };
        let appetite = self.inflater.appetite;
        object = self.cache.make_room(appetite.cache_bytes, address, object);
        for (address, entry) in deltas.into_iter().rev() {
            let delta = Delta::parse(self.inflater.inflate(&self.packs, entry)?)
                .ok_or(PackError::Damaged)?;
            if delta.result_size > appetite.largest_object {
                return Err(PackError::TooLarge);
            }
            let result = self.cache.add_delta(address, object, delta);
            object = result.ok_or(PackError::Damaged)?;
            object = self.cache.make_room(appetite.cache_bytes, address, object);
        }
        Ok(Object {
            kind: object.kind,
            data: self.cache.data(object),
        })
    }
}

fn entry_at(packs: &Packs, address: Address, id_bytes: usize) -> Result<Entry<'_>, PackError> {
    Entry::at(&packs.holding(address).data, address.offset, id_bytes).ok_or(PackError::Damaged)
}

struct Inflater {
    appetite: Appetite,
    decompressor: Decompressor,
    buffer: Vec<u8>,
    bytes_since_release: usize,
}

impl Inflater {
    fn inflate(&mut self, packs: &Packs, entry: Entry<'_>) -> Result<&[u8], PackError> {
        if entry.size > self.appetite.largest_object {
            return Err(PackError::TooLarge);
        }
        self.bytes_since_release += entry.size;
        if self.bytes_since_release > self.appetite.release_after_bytes {
            self.bytes_since_release = 0;
            packs.release_pages();
        }
        if self.buffer.len() < entry.size + SPARE_BYTES {
            self.buffer.resize(entry.size + SPARE_BYTES, 0);
        }
        match self
            .decompressor
            .zlib_decompress(entry.stream, &mut self.buffer)
        {
            Ok(size) if size == entry.size => Ok(&self.buffer[..size]),
            _ => Err(PackError::Damaged),
        }
    }
}

/// libdeflate leaves its fast loop once the longest possible match no longer fits in the output.
const SPARE_BYTES: usize = 512;
