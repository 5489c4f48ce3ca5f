//! How high this repository's PR numbers ran over time.

use crate::history::entries::Entries;
use crate::model::Platform;

/// Old PRs are merged late, so one neighbour says little. The median of this many is steady.
const WINDOW: usize = 9;

struct Point {
    seconds: i64,
    number: u32,
    platform: Option<Platform>,
}

/// The PRs on first-parent lines, by date.
pub struct NumberTrend(Vec<Point>);

impl NumberTrend {
    pub fn new(entries: &Entries) -> Self {
        let oldest_first = entries.iter().rev().map(|(_, entry)| entry);
        let on_line = oldest_first.filter(|entry| entry.nested_in().is_none());
        let points = on_line.filter_map(|entry| {
            Some(Point {
                seconds: entry.seconds,
                number: entry.number()?,
                platform: entry.format.platform(),
            })
        });
        let mut all = Vec::with_capacity(entries.len());
        all.extend(points);
        all.sort_by_key(|point| point.seconds);
        Self(all)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The median number of the PRs merged around a moment, on one forge or on any.
    pub fn typical(&self, seconds: i64, platform: Option<Platform>) -> Option<u64> {
        let next = self.0.partition_point(|point| point.seconds < seconds);
        let near = self.0[next.saturating_sub(WINDOW / 2)..]
            .iter()
            .take(WINDOW);
        let near = near.filter(|point| platform.is_none() || point.platform == platform);
        let mut numbers: Vec<_> = near.map(|point| point.number).collect();
        numbers.sort_unstable();
        numbers.get(numbers.len() / 2).map(|&number| number.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_odd_numbers_among_nine_leave_the_trend_alone_and_five_do_not() {
        let typical = |odd: i64| {
            let point = |seconds| Point {
                seconds,
                number: if (20..20 + odd).contains(&seconds) {
                    3
                } else {
                    500
                },
                platform: None,
            };
            NumberTrend((0..40).map(point).collect()).typical(22, None)
        };
        assert_eq!((typical(4), typical(5)), (Some(500), Some(3)));
    }
}
