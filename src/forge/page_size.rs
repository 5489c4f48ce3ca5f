//! How many items to ask for at once.
//!
//! A page that fails is halved. It may have failed for good, as when the server is too slow for
//! it, or by chance. So it is tried again only after a long calm, which grows with each failure.

/// The pages in a row that must work before a page is doubled.
const CALM_PAGES: u32 = 20;
/// Few servers are too slow for a page of fewer items than this, so one heavy item is the likely cause.
const SMALL_PAGE: u32 = 10;
/// Such a small page is doubled after only two successes, which take it past the heavy item.
const CALM_SMALL_PAGES: u32 = 2;
/// With this, a list of 60,000 items that always fails above some size costs about six failures.
const RELUCTANCE_GROWTH: u32 = 4;

pub struct PageSize {
    largest: u32,
    size: u32,
    worked_in_a_row: u32,
    /// How many times longer the next run of successes must be before the page is doubled.
    reluctance: u32,
    has_grown: bool,
}

impl PageSize {
    pub fn new(largest: u32) -> Self {
        Self {
            largest,
            size: largest,
            worked_in_a_row: 0,
            reluctance: 1,
            has_grown: false,
        }
    }

    pub fn get(&self) -> u32 {
        self.size
    }

    pub fn failed(&mut self) {
        if std::mem::take(&mut self.has_grown) {
            self.reluctance = self.reluctance.saturating_mul(RELUCTANCE_GROWTH);
        }
        self.size = (self.size / 2).max(1);
        self.worked_in_a_row = 0;
    }

    pub fn worked(&mut self) {
        self.worked_in_a_row += 1;
        let calm = match self.size {
            ..SMALL_PAGE => CALM_SMALL_PAGES,
            _ => CALM_PAGES,
        };
        if self.size < self.largest && self.worked_in_a_row >= calm.saturating_mul(self.reluctance)
        {
            self.size = self.largest.min(2 * self.size);
            (self.worked_in_a_row, self.has_grown) = (0, true);
        }
    }

    /// For when one item turns out to have caused the failures.
    pub fn start_over(&mut self) {
        *self = Self::new(self.largest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The failures and the successes that it takes to read a list.
    fn requests(items: u32, fails: impl Fn(u32, u32) -> bool) -> (u32, u32) {
        let (mut size, mut read, mut counts) = (PageSize::new(100), 0, (0, 0));
        while read < items {
            if fails(size.get(), counts.0) {
                size.failed();
                counts.0 += 1;
            } else {
                read += size.get();
                size.worked();
                counts.1 += 1;
            }
        }
        counts
    }

    #[test]
    fn a_size_that_always_fails_is_seldom_tried_again() {
        assert_eq!(requests(450, |size, _| size > 40), (2, 18));
        assert_eq!(requests(60_000, |size, _| size > 40), (6, 2_400));
        assert_eq!(requests(6_000, |size, _| size > 8), (9, 1_000));
    }

    #[test]
    fn a_passing_failure_does_not_slow_the_rest() {
        assert_eq!(requests(60_000, |_, failures| failures < 2), (2, 625));
    }
}
