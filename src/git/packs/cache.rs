//! Keeps the objects that were read lately, which the next ones are likely to be deltas of.
//!
//! The versions of a file share most of their bytes. So each byte is kept once, and an object is a list
//! of spans of those bytes. To apply a delta is then to copy spans, which are far fewer than bytes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::delta::{Delta, Order};
use super::entry::Kind;
use super::files::Address;

/// An object with fewer bytes than this for each span is quicker to handle in one piece.
const FEWEST_BYTES_PER_SPAN: usize = 64;
/// A delta that copies single bytes would need far more memory for its spans than for its result.
const MOST_SPANS: usize = 1 << 20;

/// Some bytes that follow each other both in an object and in the cache. An object and the cache are
/// far smaller than 4 GiB.
#[derive(Clone, Copy)]
struct Span {
    /// Where they end in the object. They start where the span before them ends.
    end: u32,
    /// Where they end in `Cache::bytes`.
    stored_end: u32,
}

/// An object in the cache. It is valid until the next call of `make_room`.
#[derive(Clone, Copy)]
pub struct Kept {
    pub kind: Kind,
    first_span: u32,
    span_count: u32,
}

#[derive(Default)]
pub struct Cache {
    bytes: Vec<u8>,
    spans: Vec<Span>,
    objects: FxHashMap<Address, Kept>,
}

impl Cache {
    pub fn get(&self, address: Address) -> Option<Kept> {
        self.objects.get(&address).copied()
    }

    pub fn add_whole(&mut self, address: Address, kind: Kind, data: &[u8]) -> Kept {
        let first_span = self.spans.len();
        self.push_bytes(data, 0);
        self.keep(address, kind, first_span)
    }

    /// `None` for a delta that doesn't fit its base or its own size, or that takes too many spans.
    pub fn add_delta(
        &mut self,
        address: Address,
        base: Kept,
        mut delta: Delta<'_>,
    ) -> Option<Kept> {
        if self.size(base) != delta.base_size {
            return None;
        }
        let (first_span, mut size) = (self.spans.len(), 0);
        while delta.has_orders() {
            let order = delta.take_order()?;
            let length = match &order {
                Order::Copy(part) => (part.end <= delta.base_size).then_some(part.len())?,
                Order::Insert(data) => data.len(),
            };
            if length > delta.result_size - size || self.spans.len() - first_span > MOST_SPANS {
                return None;
            }
            match order {
                Order::Copy(part) => self.push_part(base, part, size),
                Order::Insert(data) => self.push_bytes(data, size),
            }
            size += length;
        }
        if size != delta.result_size {
            return None;
        }
        let object = self.keep(address, base.kind, first_span);
        if object.span_count as usize * FEWEST_BYTES_PER_SPAN <= size {
            return Some(object);
        }
        let data = self.data(object);
        self.spans.truncate(first_span);
        Some(self.add_whole(address, base.kind, &data))
    }

    pub fn data(&self, object: Kept) -> Vec<u8> {
        let mut data = Vec::with_capacity(self.size(object));
        for span in self.spans_of(object) {
            let (end, length) = (span.stored_end as usize, span.end as usize - data.len());
            data.extend_from_slice(&self.bytes[end - length..end]);
        }
        data
    }

    /// If the cache holds more than `capacity` bytes, this drops all but `object`. It returns the
    /// handle that the object has from now on.
    pub fn make_room(&mut self, capacity: usize, address: Address, object: Kept) -> Kept {
        let table = self.objects.len() * size_of::<(Address, Kept)>();
        if self.bytes.len() + size_of_val(&*self.spans) + table <= capacity {
            return object;
        }
        let data = self.data(object);
        self.bytes.clear();
        self.spans.clear();
        self.objects.clear();
        self.add_whole(address, object.kind, &data)
    }

    fn spans_of(&self, object: Kept) -> &[Span] {
        &self.spans[object.first_span as usize..][..object.span_count as usize]
    }

    fn size(&self, object: Kept) -> usize {
        self.spans_of(object).last().map_or(0, |it| it.end as usize)
    }

    /// Continues the newest object, which has `size` bytes so far, with new bytes.
    fn push_bytes(&mut self, data: &[u8], size: usize) {
        self.bytes.extend_from_slice(data);
        self.spans.push(Span {
            end: (size + data.len()) as u32,
            stored_end: self.bytes.len() as u32,
        });
    }

    /// The same with a part of another object.
    fn push_part(&mut self, other: Kept, part: Range<usize>, size: usize) {
        let (start, end) = (part.start as u32, part.end as u32);
        let before = self.spans_of(other).partition_point(|it| it.end <= start);
        for at in other.first_span as usize + before.. {
            let span = self.spans[at];
            let excess = span.end.saturating_sub(end);
            self.spans.push(Span {
                end: span.end - excess - start + size as u32,
                stored_end: span.stored_end - excess,
            });
            if span.end >= end {
                break;
            }
        }
    }

    /// Makes an object of the newest spans.
    fn keep(&mut self, address: Address, kind: Kind, first_span: usize) -> Kept {
        let object = Kept {
            kind,
            first_span: first_span as u32,
            span_count: (self.spans.len() - first_span) as u32,
        };
        self.objects.insert(address, object);
        object
    }
}
