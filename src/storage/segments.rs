//! A growing table as a stack of files that never change, so that adding to it writes only what is new.

use std::hash::{BuildHasher, RandomState};

use bytemuck::{Pod, Zeroable};

/// Each segment stays more than this many times the size of all those above it. The stack then has
/// a logarithmic height, and an item is rewritten a logarithmic number of times.
const GROWTH: usize = 2;

/// Random, so that two processes never give one name to different contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SegmentId(u64);

impl SegmentId {
    pub fn new() -> Self {
        Self(RandomState::new().hash_one(std::time::SystemTime::now()))
    }

    pub fn file_name(self, extension: &str) -> String {
        format!("{:016x}.{extension}", self.0)
    }
}

/// Given the sizes of a stack, oldest first, the lowest segment to fold together with all above it.
pub fn first_to_fold(sizes: &[usize]) -> Option<usize> {
    (0..sizes.len().saturating_sub(1)).find(|&segment| {
        let above: usize = sizes[segment + 1..].iter().sum();
        sizes[segment] <= GROWTH * above
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_is_folded_once_those_above_reach_half_its_size() {
        assert_eq!(first_to_fold(&[100, 49]), None);
        assert_eq!(first_to_fold(&[100, 50]), Some(0));
        assert_eq!(first_to_fold(&[100, 10, 3, 2]), Some(1));
        assert_eq!((first_to_fold(&[]), first_to_fold(&[0])), (None, None));
    }

    #[test]
    fn single_additions_keep_the_stack_low_and_spare_the_base() {
        let mut sizes = vec![60_000];
        for _ in 0..10_000 {
            sizes.push(1);
            if let Some(first) = first_to_fold(&sizes) {
                let folded = sizes.drain(first..).sum();
                sizes.push(folded);
            }
            assert!(sizes.len() <= 10 && sizes[0] == 60_000, "{sizes:?}");
        }
    }
}
