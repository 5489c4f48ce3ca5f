//! An array that is either built in memory or mapped from a cache file.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use bytemuck::{CheckedBitPattern, NoUninit};
use bytes::Bytes;
use twox_hash::XxHash3_64;

use super::damage::Damage;

/// A lookup reads a few dozen blocks, so they must be small. At this size their checksums are still
/// only a five-hundredth of the file.
const BLOCK_BYTES: usize = 4 << 10;
pub(super) const CHECKSUM_BYTES: usize = size_of::<u64>();
/// How the panic for a position outside a mapped column starts.
pub const OUT_OF_RANGE: &str = "out of range in a cached column";

/// What a column can hold: plain bytes, in which an impossible enum or `bool` can be told.
pub trait Item: NoUninit + CheckedBitPattern + Send + Sync {
    /// A power of two, so that finding an item's block is a shift.
    const PER_BLOCK: usize = 1 << (BLOCK_BYTES / size_of::<Self>()).ilog2();
}

impl<T: NoUninit + CheckedBitPattern + Send + Sync> Item for T {}

/// The seed is unique to the file and the column, so a sound block in the wrong place fails too.
pub(super) fn block_checksum(seed: u64, block: usize, bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (XxHash3_64::oneshot(bytes) ^ seed.wrapping_add(block as u64)).to_le_bytes()
}

type Rule<T> = Box<dyn Fn(&[T]) -> bool + Send + Sync>;

struct Mapped<T> {
    name: &'static str,
    bytes: Bytes,
    length: usize,
    checksums: Bytes,
    seed: u64,
    rule: Rule<T>,
    is_block_sound: Box<[AtomicBool]>,
    unchecked_blocks: AtomicUsize,
    /// Spares the look at each block, once all are checked.
    is_all_sound: AtomicBool,
}

#[derive(Clone)]
enum Items<T> {
    Owned(Vec<T>),
    Mapped(Arc<Mapped<T>>),
}

/// Reading a mapped column checks each block once, and unwinds with `Damage` rather than return
/// anything unchecked.
#[derive(Clone)]
pub struct Column<T>(Items<T>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Column<T> {
    fn from(items: Vec<T>) -> Self {
        Self(Items::Owned(items))
    }
}

impl<T> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Item> Column<T> {
    /// `None` unless the bytes are a whole, aligned number of items with a checksum for each block.
    pub(super) fn mapped(
        name: &'static str,
        bytes: Bytes,
        checksums: Bytes,
        seed: u64,
    ) -> Option<Self> {
        let length = bytes.len() / size_of::<T>();
        let blocks = length.div_ceil(T::PER_BLOCK);
        let is_whole = bytes.len() == length * size_of::<T>();
        let is_aligned = bytes.as_ptr().cast::<T>().is_aligned();
        if !is_whole || !is_aligned || checksums.len() != blocks * CHECKSUM_BYTES {
            return None;
        }
        Some(Self(Items::Mapped(Arc::new(Mapped {
            name,
            bytes,
            length,
            checksums,
            seed,
            rule: Box::new(|_| true),
            is_block_sound: (0..blocks).map(|_| AtomicBool::new(false)).collect(),
            unchecked_blocks: AtomicUsize::new(blocks),
            is_all_sound: AtomicBool::new(false),
        }))))
    }

    /// Gives a column that was just mapped a rule for its items, checked along with each block.
    pub fn requiring(mut self, holds: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        if let Items::Mapped(mapped) = &mut self.0 {
            let mapped = Arc::get_mut(mapped).expect("a rule is given before a column is shared");
            mapped.rule = Box::new(move |items| items.iter().all(&holds));
        }
        self
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Items::Owned(items) => items.len(),
            Items::Mapped(mapped) => mapped.length,
        }
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> &T {
        &self.slice(at..at + 1)[0]
    }

    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> &[T] {
        match &self.0 {
            Items::Owned(items) => &items[range],
            Items::Mapped(mapped) => mapped.slice(range),
        }
    }

    /// Checks every block, so a question about a few items should use `get` or `run`.
    #[inline]
    pub fn all(&self) -> &[T] {
        self.slice(0..self.len())
    }

    /// Of items that are sorted by `key`, those with a key in the range.
    pub fn run(&self, keys: Range<u64>, key: impl Fn(&T) -> u64) -> &[T] {
        let guess = self.guess(keys.start, &key);
        let start = self.partition_point(guess, |item| key(item) < keys.start);
        let end = self.partition_point(start, |item| key(item) < keys.end);
        self.slice(start..end.max(start))
    }

    /// Of items that are sorted by `key`, the place of the first with that key.
    pub fn position(&self, wanted: u32, key: impl Fn(&T) -> u32) -> Option<usize> {
        let guess = self.guess(wanted.into(), |item| key(item).into());
        let at = self.partition_point(guess, |item| key(item) < wanted);
        (at < self.len() && key(self.get(at)) == wanted).then_some(at)
    }

    /// Of items that are sorted by `key`, where one would stand if the keys were spread evenly, as
    /// hashes are.
    pub fn guess(&self, wanted: u64, key: impl Fn(&T) -> u64) -> usize {
        let Some(last) = self.len().checked_sub(1) else {
            return 0;
        };
        let share = wanted as f64 / key(self.get(last)) as f64;
        ((share * last as f64) as usize).min(last)
    }

    /// As for a slice, but it reads only the blocks that it probes. Those are few if the point is near
    /// `guess`, from where it is first bracketed by steps that double. `guess` is at most the length.
    pub fn partition_point(&self, guess: usize, is_before: impl Fn(&T) -> bool) -> usize {
        let is_before = |at: usize| is_before(self.get(at));
        let (mut low, mut high, mut step) = (guess, guess, 1);
        while low > 0 && !is_before(low - 1) {
            (low, high, step) = (low.saturating_sub(step), low - 1, 2 * step);
        }
        while high < self.len() && is_before(high) {
            (low, high, step) = (high + 1, self.len().min(high + step), 2 * step);
        }
        while low < high {
            let middle = low.midpoint(high);
            if is_before(middle) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// Copies a mapped column into memory first.
    #[inline(always)]
    pub fn to_mut(&mut self) -> &mut Vec<T> {
        if matches!(self.0, Items::Mapped(_)) {
            self.copy_into_memory();
        }
        match &mut self.0 {
            Items::Owned(items) => items,
            Items::Mapped(_) => unreachable!("it was copied above"),
        }
    }

    #[cold]
    fn copy_into_memory(&mut self) {
        *self = self.all().to_vec().into();
    }

    /// Refuses a value that its reader, rather than a rule, found to be impossible.
    pub(super) fn refuse_value(&self) -> ! {
        match &self.0 {
            Items::Owned(_) => panic!("a column that was built in memory holds a bad value"),
            Items::Mapped(mapped) => Damage::Value {
                column: mapped.name,
            }
            .refuse(),
        }
    }
}

impl<T: Item> Mapped<T> {
    #[inline(always)]
    fn slice(&self, range: Range<usize>) -> &[T] {
        let is_inside = range.start <= range.end && range.end <= self.length;
        if !(is_inside && self.is_all_sound.load(Ordering::Relaxed)) {
            self.check(range.clone());
        }
        // SAFETY: `mapped` checked the alignment and the length, the range is within that length,
        // and `check` has found a valid `T` in every item of these blocks. The bytes never change.
        unsafe {
            let start = self.bytes.as_ptr().cast::<T>().add(range.start);
            std::slice::from_raw_parts(start, range.len())
        }
    }

    #[inline(never)]
    fn check(&self, range: Range<usize>) {
        // The length and every position that was read passed a checksum, so this is no damage but a bug.
        assert!(
            range.start <= range.end && range.end <= self.length,
            "{OUT_OF_RANGE}: {range:?} of the {} items in '{}'",
            self.length,
            self.name
        );
        for block in range.start / T::PER_BLOCK..range.end.div_ceil(T::PER_BLOCK) {
            if self.is_block_sound[block].load(Ordering::Relaxed) {
                continue;
            }
            self.check_block(block)
                .unwrap_or_else(|damage| damage.refuse());
            let is_first_to_check = !self.is_block_sound[block].swap(true, Ordering::Relaxed);
            if is_first_to_check && self.unchecked_blocks.fetch_sub(1, Ordering::Relaxed) == 1 {
                self.is_all_sound.store(true, Ordering::Relaxed);
            }
        }
    }

    fn check_block(&self, block: usize) -> Result<(), Damage> {
        let column = self.name;
        let block_bytes = T::PER_BLOCK * size_of::<T>();
        let rest = &self.bytes[block * block_bytes..];
        let bytes = &rest[..rest.len().min(block_bytes)];
        let stored = &self.checksums[block * CHECKSUM_BYTES..][..CHECKSUM_BYTES];
        if block_checksum(self.seed, block, bytes) != stored {
            return Err(Damage::Checksum { column, block });
        }
        match bytemuck::checked::try_cast_slice(bytes) {
            Ok(items) if (self.rule)(items) => Ok(()),
            _ => Err(Damage::Value { column }),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_run_has_the_items_with_its_keys_however_they_are_spread(
            mut items in prop::collection::vec(prop_oneof![0..40_u64, 0..2_000_u64], 0..200),
            start in 0..60_u64,
            end in 0..2_100_u64,
        ) {
            items.sort_unstable();
            let column = Column::from(items.clone());
            items.retain(|it| (start..end).contains(it));
            prop_assert_eq!(column.run(start..end, |&it| it), items);
        }
    }
}
