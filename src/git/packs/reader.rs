//! Inflates objects and follows their chains of deltas, on one thread.

use bytes::{Bytes, BytesMut};
use libdeflater::Decompressor;
use rustc_hash::FxHashMap;

use super::delta::Delta;
use super::entry::{Entry, Kind, Storage};
use super::files::{Address, Packs};

/// git writes no longer chain. A damaged pack can hold an endless one.
const LONGEST_CHAIN: usize = 4095;
/// What keeping an object costs beside its bytes, so that empty ones cannot pile up.
const CACHE_ENTRY_BYTES: usize = 100;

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

#[derive(Clone)]
pub struct Object {
    pub kind: Kind,
    pub data: Bytes,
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
            cache: Cache {
                capacity: appetite.cache_bytes,
                ..Cache::default()
            },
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
                    let data = self
                        .cache
                        .slab
                        .copy(self.inflater.inflate(&self.packs, entry)?);
                    break self.cache.keep(address, Object { kind, data });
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
        let largest = self.inflater.appetite.largest_object;
        for (address, entry) in deltas.into_iter().rev() {
            let delta = Delta::parse(self.inflater.inflate(&self.packs, entry)?)
                .ok_or(PackError::Damaged)?;
            if delta.result_size > largest {
                return Err(PackError::TooLarge);
            }
            let room = self.cache.slab.room(delta.result_size);
            let data = delta.apply(&object.data, room).ok_or(PackError::Damaged)?;
            object = self.cache.keep(address, Object { data, ..object });
        }
        Ok(object)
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

/// Keeps what was used lately. When the newer half is full, the older half is dropped.
#[derive(Default)]
struct Cache {
    newer: FxHashMap<Address, Object>,
    older: FxHashMap<Address, Object>,
    newer_bytes: usize,
    capacity: usize,
    slab: Slab,
}

impl Cache {
    fn get(&mut self, address: Address) -> Option<Object> {
        if let Some(object) = self.newer.get(&address) {
            return Some(object.clone());
        }
        let object = self.older.remove(&address)?;
        // In its old place, it would keep all that slab alive.
        let data = self.slab.copy(&object.data);
        Some(self.keep(address, Object { data, ..object }))
    }

    fn keep(&mut self, address: Address, object: Object) -> Object {
        if self.newer_bytes > self.capacity / 2 {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
            self.newer_bytes = 0;
        }
        self.newer_bytes += object.data.len() + CACHE_ENTRY_BYTES;
        self.newer.insert(address, object.clone());
        object
    }
}

/// Objects are cut from slabs of this size. Allocating and freeing each by itself takes as long as
/// inflating it.
const SLAB_BYTES: usize = 256 << 10;

#[derive(Default)]
struct Slab(BytesMut);

impl Slab {
    /// An empty buffer that holds `size` bytes without growing.
    fn room(&mut self, size: usize) -> BytesMut {
        // A large object would leave much of a slab unused.
        if size > SLAB_BYTES / 8 {
            return BytesMut::with_capacity(size);
        }
        if size > self.0.capacity() {
            self.0 = BytesMut::with_capacity(SLAB_BYTES);
        }
        let rest = self.0.split_off(size);
        std::mem::replace(&mut self.0, rest)
    }

    fn copy(&mut self, data: &[u8]) -> Bytes {
        let mut room = self.room(data.len());
        room.extend_from_slice(data);
        room.freeze()
    }
}
