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
        bytemuck::try_cast_slice::<u8, T>(&bytes)
            .is_ok()
            .then(|| Self::Mapped(bytes))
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
        Self {
            start: start as u32,
            len: (column.len() - start) as u32,
        }
    }

    #[inline]
    pub fn of<T>(self, column: &[T]) -> &[T] {
        let start = self.start as usize;
        column
            .get(start..start + self.len as usize)
            .unwrap_or_default()
    }
}

/// A value with enums or options in it, as plain words that can be mapped from disk.
pub trait Packed {
    type Words: Pod;

    fn pack(&self) -> Self::Words;
    fn unpack(words: &Self::Words) -> Self;
}

/// A column of packed values. Unpacking is inlined, so only the fields that a caller uses cost anything.
pub struct Table<T: Packed>(pub Column<T::Words>);

impl<T: Packed> Table<T> {
    #[inline]
    pub fn get(&self, at: usize) -> T {
        T::unpack(&self.0[at])
    }

    pub fn set(&mut self, at: usize, value: &T) {
        self.0.to_mut()[at] = value.pack();
    }

    pub fn push(&mut self, value: &T) {
        self.0.to_mut().push(value.pack());
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().map(T::unpack)
    }
}

impl<T: Packed> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(Column::Owned(
            values.into_iter().map(|value| value.pack()).collect(),
        ))
    }
}

/// Hands out the sections of a cache file in the order they were written.
pub struct Sections(pub std::vec::IntoIter<Bytes>);

impl Sections {
    pub fn column<T: Pod>(&mut self) -> Option<Column<T>> {
        Column::mapped(self.0.next()?)
    }
}
