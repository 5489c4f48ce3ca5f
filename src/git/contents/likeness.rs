//! How much of one file is in another, measured as git measures it when it looks for renames.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::lines::is_binary;

/// A file is compared in pieces, which end at a newline or after this many bytes.
const PIECE_BYTES: usize = 64;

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

#[cfg(test)]
mod tests {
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
}
