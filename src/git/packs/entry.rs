//! The header in front of each object in a pack.

use super::varint::{self, MORE};

const TYPE_SHIFT: u32 = 4;
const TYPE_MASK: u8 = 0b111;
const LOW_SIZE_MASK: u8 = (1 << TYPE_SHIFT) - 1;

const COMMIT: u8 = 1;
const TREE: u8 = 2;
const BLOB: u8 = 3;
const TAG: u8 = 4;
const OFFSET_DELTA: u8 = 6;
const ID_DELTA: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Commit,
    Tree,
    Blob,
    Tag,
}

impl From<git2::ObjectType> for Kind {
    fn from(kind: git2::ObjectType) -> Self {
        match kind {
            git2::ObjectType::Commit => Self::Commit,
            git2::ObjectType::Tree => Self::Tree,
            git2::ObjectType::Tag => Self::Tag,
            git2::ObjectType::Blob | git2::ObjectType::Any => Self::Blob,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Storage<'a> {
    Whole(Kind),
    DeltaOnOffset(usize),
    DeltaOnId(&'a [u8]),
}

/// The first byte holds a continuation bit, three bits of type and the size's lowest four bits.
/// Then come the rest of the size, a delta's base, and the zlib stream.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub storage: Storage<'a>,
    /// The size of the stream once inflated. For a delta, that is not the size of the object.
    pub size: usize,
    /// Runs on to the end of the pack, since only inflating finds where the stream ends.
    pub stream: &'a [u8],
}

impl<'a> Entry<'a> {
    pub fn at(pack: &'a [u8], offset: usize, id_bytes: usize) -> Option<Self> {
        let (&first, mut rest) = pack.get(offset..)?.split_first()?;
        let mut size = usize::from(first & LOW_SIZE_MASK);
        if first & MORE != 0 {
            size |= varint::take_size(&mut rest)?.checked_mul(1 << TYPE_SHIFT)?;
        }
        let storage = match (first >> TYPE_SHIFT) & TYPE_MASK {
            COMMIT => Storage::Whole(Kind::Commit),
            TREE => Storage::Whole(Kind::Tree),
            BLOB => Storage::Whole(Kind::Blob),
            TAG => Storage::Whole(Kind::Tag),
            OFFSET_DELTA => {
                Storage::DeltaOnOffset(offset.checked_sub(varint::take_distance(&mut rest)?)?)
            }
            ID_DELTA => Storage::DeltaOnId(rest.split_off(..id_bytes)?),
            _ => return None,
        };
        Some(Self {
            storage,
            size,
            stream: rest,
        })
    }
}
