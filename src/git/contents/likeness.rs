//! How much of one file is in another, measured as git measures it when it looks for renames.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::lines::is_binary;

/// A file is compared in pieces, which end at a newline or after this many bytes.
const PIECE_BYTES: usize = 64;
/// About how many items of a list can be walked in the time of one binary search.
const STEPS_PER_SEARCH: usize = 16;

/// The share of the larger file that the other one holds too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness(usize);

impl Likeness {
    const WHOLE: usize = 60_000;
    /// git's default for a rename.
    pub const HALF: Self = Self(Self::WHOLE / 2);
    /// Two files of one name that are this alike are paired without a look at any other.
    pub const THREE_QUARTERS: Self = Self(Self::WHOLE / 4 * 3);

    fn of(shared_bytes: usize, larger_bytes: usize) -> Self {
        Self(shared_bytes.saturating_mul(Self::WHOLE) / larger_bytes.max(1))
    }

    /// The most that files of these sizes can have.
    pub fn at_best(one: usize, other: usize) -> Self {
        Self::of(one.min(other), one.max(other))
    }
}

pub struct Fingerprint {
    bytes: usize,
    /// The hash of each distinct piece, in order, with the bytes that all its copies take.
    pieces: Vec<(u64, usize)>,
}

impl Fingerprint {
    pub fn of(data: &[u8]) -> Self {
        let is_text = !is_binary(data);
        let mut pieces: FxHashMap<u64, usize> = FxHashMap::default();
        let mut with_plain_ending = Vec::new();
        for mut line in data.split_inclusive(|&byte| byte == b'\n') {
            if let Some(text) = line.strip_suffix(b"\r\n").filter(|_| is_text) {
                with_plain_ending.clear();
                with_plain_ending.extend([text, b"\n"].into_iter().flatten());
                line = &with_plain_ending;
            }
            for piece in line.chunks(PIECE_BYTES) {
                *pieces.entry(XxHash3_64::oneshot(piece)).or_default() += piece.len();
            }
        }
        let mut pieces: Vec<_> = pieces.into_iter().collect();
        pieces.sort_unstable();
        Self {
            bytes: data.len(),
            pieces,
        }
    }

    /// `None` when it is less than `least`.
    pub fn likeness(&self, other: &Self, least: Likeness) -> Option<Likeness> {
        if Likeness::at_best(self.bytes, other.bytes) < least {
            return None;
        }
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(one), Some(another)) = (self.pieces.get(ours), other.pieces.get(theirs)) {
            let order = one.0.cmp(&another.0);
            if order == Ordering::Equal {
                shared += one.1.min(another.1);
            }
            ours += usize::from(order.is_le());
            theirs += usize::from(order.is_ge());
        }
        Some(Likeness::of(shared, self.bytes.max(other.bytes))).filter(|&found| found >= least)
    }
}

/// Many files, indexed by their pieces, so that a file is compared only with those that share its rarer ones.
#[derive(Default)]
pub struct Shelf {
    /// The size of each file, in the order in which they were added.
    bytes: Vec<usize>,
    /// For each piece, the files that hold it, in order, with the bytes that it takes in each.
    holders: FxHashMap<u64, Vec<(u32, u32)>>,
    /// What each file shares with the one that is being looked up. All are zero between look-ups.
    shared: Vec<u32>,
}

impl Shelf {
    pub fn add(&mut self, file: &Fingerprint) {
        let nth = self.bytes.len() as u32;
        for &(piece, bytes) in &file.pieces {
            // Most pieces are in one file alone.
            let holders = self
                .holders
                .entry(piece)
                .or_insert_with(|| Vec::with_capacity(1));
            holders.push((nth, bytes as u32));
        }
        self.bytes.push(file.bytes);
        self.shared.push(0);
    }

    /// The places of all the files that are at least half like this one, with what `likeness` gives for each.
    pub fn half_like(&mut self, file: &Fingerprint) -> Vec<(usize, Likeness)> {
        let held = |&(piece, bytes): &(u64, usize)| Some((self.holders.get(&piece)?, bytes as u32));
        let mut pieces: Vec<_> = file.pieces.iter().filter_map(held).collect();
        pieces.sort_unstable_by_key(|(holders, _)| holders.len());
        let mut bytes_left: usize = pieces.iter().map(|&(_, bytes)| bytes as usize).sum();
        let mut candidates = Vec::new();
        for (holders, bytes) in pieces {
            // Once less than half is left, a file that has shared nothing so far is out. That spares
            // a visit to every holder of a common line, such as `}`.
            let admits_more = 2 * bytes_left >= file.bytes;
            bytes_left -= bytes as usize;
            if admits_more || holders.len() <= STEPS_PER_SEARCH * candidates.len() {
                for &(nth, theirs) in holders {
                    let shared = &mut self.shared[nth as usize];
                    if *shared > 0 || admits_more {
                        candidates.extend((*shared == 0).then_some(nth));
                        *shared += bytes.min(theirs);
                    }
                }
            } else {
                for &nth in &candidates {
                    if let Ok(at) = holders.binary_search_by_key(&nth, |holder| holder.0) {
                        self.shared[nth as usize] += bytes.min(holders[at].1);
                    }
                }
            }
        }
        let rate = |nth: u32| {
            let nth = nth as usize;
            let shared = std::mem::take(&mut self.shared[nth]) as usize;
            let larger = file.bytes.max(self.bytes[nth]);
            (2 * shared >= larger).then(|| (nth, Likeness::of(shared, larger)))
        };
        candidates.into_iter().filter_map(rate).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn reaches(one: &str, other: &str, least: Likeness) -> bool {
        let [one, other] = [one, other].map(|text| Fingerprint::of(text.as_bytes()));
        one.likeness(&other, least).is_some()
    }

    #[test]
    fn likeness_is_the_share_of_the_larger_file() {
        assert!(reaches("a\nb\n", "b\nc\n", Likeness::HALF));
        assert!(!reaches("a\nb\n", "b\ncc\n", Likeness::HALF));
        let least = Likeness::THREE_QUARTERS;
        assert!(reaches("a\nb\nc\nd\n", "c\nb\na\n", least));
        assert!(!reaches("a\nb\nc\ndd\n", "c\nb\na\n", least));
        assert!(reaches("knot\r\nreel\r\n", "knot\nreel\n", least));
    }

    const TEXT: &str = "(}\n){0,2}([a-z]{1,2}\n|[ab]\r\n){0,3}";

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn a_shelf_finds_what_comparing_each_pair_finds(texts in prop::collection::vec(TEXT, 80)) {
            let files = Vec::from_iter(texts.iter().map(|it| Fingerprint::of(it.as_bytes())));
            let mut shelf = Shelf::default();
            files[..60].iter().for_each(|file| shelf.add(file));
            for file in &files {
                let rate = |nth: usize| Some((nth, files[nth].likeness(file, Likeness::HALF)?));
                let mut found = shelf.half_like(file);
                found.sort_unstable();
                prop_assert_eq!(found, Vec::from_iter((0..60).filter_map(rate)));
            }
        }
    }
}
