//! Rebuilds an object from its base and a list of orders to copy or to insert.

use bytes::{Bytes, BytesMut};

use super::varint;

/// Without this bit, an order is the count of bytes to insert, and they follow it.
const COPY: u8 = 0x80;
const START_BYTES: u32 = 4;
const LENGTH_BYTES: u32 = 3;
/// What a length of zero stands for.
const DEFAULT_LENGTH: usize = 0x10000;

/// The size of the base, the size of the result, and then the orders.
pub struct Delta<'a> {
    base_size: usize,
    pub result_size: usize,
    orders: &'a [u8],
}

impl<'a> Delta<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        Some(Self {
            base_size: varint::take_size(&mut bytes)?,
            result_size: varint::take_size(&mut bytes)?,
            orders: bytes,
        })
    }

    /// `result` is empty, and best has room for `result_size` bytes.
    pub fn apply(mut self, base: &[u8], mut result: BytesMut) -> Option<Bytes> {
        if base.len() != self.base_size {
            return None;
        }
        while let Some(&order) = self.orders.split_off_first() {
            let piece = if order & COPY == 0 {
                self.orders.split_off(..usize::from(order))?
            } else {
                let start = self.take_field(order, START_BYTES)?;
                let length = match self.take_field(order >> START_BYTES, LENGTH_BYTES)? {
                    0 => DEFAULT_LENGTH,
                    length => length,
                };
                base.get(start..)?.get(..length)?
            };
            if piece.len() > self.result_size - result.len() {
                return None;
            }
            result.extend_from_slice(piece);
        }
        (result.len() == self.result_size).then(|| result.freeze())
    }

    /// Each low bit of `present` says that one byte of a little-endian number follows.
    fn take_field(&mut self, present: u8, bytes: u32) -> Option<usize> {
        let mut field = 0;
        for nth in (0..bytes).filter(|nth| present >> nth & 1 == 1) {
            field |= usize::from(*self.orders.split_off_first()?) << (nth * u8::BITS);
        }
        Some(field)
    }
}
