//! Positions in columns, in forms that can be stored.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// Declares a newtype for one kind of position, so that it can't index the wrong column.
macro_rules! numbering {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(u32);

        impl $name {
            #[inline]
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use numbering;

/// An optional position in four bytes. `T` is `u32` or a type that `numbering!` declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Maybe<T>(T);

impl<T: Pod> Maybe<T> {
    const NONE: u32 = u32::MAX;

    #[inline]
    pub fn new(position: Option<T>) -> Self {
        Self(position.unwrap_or(bytemuck::cast(Self::NONE)))
    }

    #[inline]
    pub fn get(self) -> Option<T> {
        (bytemuck::cast::<T, u32>(self.0) != Self::NONE).then_some(self.0)
    }

    /// The lower position. Any is lower than none.
    #[inline]
    pub fn least(self, other: Self) -> Self {
        let [one, other] = [self.0, other.0].map(bytemuck::cast::<T, u32>);
        Self(bytemuck::cast(one.min(other)))
    }

    /// Whether it is absent, or a position in a column of that length.
    pub fn fits(self, length: usize) -> bool {
        self.get().is_none() || (bytemuck::cast::<T, u32>(self.0) as usize) < length
    }
}

/// A stretch of another column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    start: u32,
    length: u32,
}

impl Span {
    #[inline]
    pub fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            length: range.len() as u32,
        }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The same stretch, once `count` items have been put before it.
    pub fn shifted(self, count: usize) -> Self {
        let range = self.range();
        Self::new(range.start + count..range.end + count)
    }
}
