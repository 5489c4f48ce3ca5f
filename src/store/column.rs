//! An array that is either built in memory or borrowed from a mapped snapshot.

use std::ops::Deref;

use bytemuck::Pod;
use bytes::Bytes;

#[derive(Clone)]
pub enum Column<T> {
    Owned(Vec<T>),
    Mapped(Bytes),
}

impl<T: Pod> Column<T> {
    /// `None` when the bytes are no whole, aligned number of items.
    pub fn mapped(bytes: Bytes) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::default());
        }
        bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok().then(|| Self::Mapped(bytes))
    }

    pub fn to_mut(&mut self) -> &mut Vec<T> {
        match self {
            Self::Owned(items) => items,
            Self::Mapped(_) => {
                *self = Self::Owned(self.to_vec());
                self.to_mut()
            }
        }
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self::Owned(Vec::new())
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(items) => items,
            Self::Mapped(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

/// A stretch of another column.
#[derive(Clone, Copy, Debug, Default, Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Span {
    start: u32,
    pub len: u32,
}

impl Span {
    /// Appends `items` to `column`, and returns where they went.
    pub fn push<T: Pod>(column: &mut Column<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = column.len();
        column.to_mut().extend(items);
        Self { start: start as u32, len: (column.len() - start) as u32 }
    }

    #[inline]
    pub fn of<T>(self, column: &[T]) -> &[T] {
        let start = self.start as usize;
        column.get(start..start + self.len as usize).unwrap_or_default()
    }
}
