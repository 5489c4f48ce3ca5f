//! Decodes the orders that build an object from its base.

use std::ops::Range;

use super::varint;

/// Without this bit, an order is the count of bytes to insert, and they follow it.
const COPY: u8 = 0x80;
const START_BYTES: u32 = 4;
const LENGTH_BYTES: u32 = 3;
/// What a length of zero stands for.
const DEFAULT_LENGTH: usize = 0x10000;

/// The size of the base, the size of the result, and then the orders.
pub struct Delta<'a> {
    pub base_size: usize,
    pub result_size: usize,
    orders: &'a [u8],
}

pub enum Order<'a> {
    /// A part of the base. In a damaged pack, it may lie outside it.
    Copy(Range<usize>),
    Insert(&'a [u8]),
}

impl<'a> Delta<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        Some(Self {
            base_size: varint::take_size(&mut bytes)?,
            result_size: varint::take_size(&mut bytes)?,
            orders: bytes,
        })
    }

    pub fn has_orders(&self) -> bool {
        !self.orders.is_empty()
    }

    /// `None` for an order that is cut short, and for a zero, which git refuses too.
    pub fn take_order(&mut self) -> Option<Order<'a>> {
        let order = *self.orders.split_off_first().filter(|&&it| it != 0)?;
        if order & COPY == 0 {
            return Some(Order::Insert(self.orders.split_off(..usize::from(order))?));
        }
        let start = self.take_field(order, START_BYTES)?;
        let length = match self.take_field(order >> START_BYTES, LENGTH_BYTES)? {
            0 => DEFAULT_LENGTH,
            length => length,
        };
        Some(Order::Copy(start..start.checked_add(length)?))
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
