//! Reads one of a forge's lists a page at a time, newest first, in a way that survives any interruption.
//!
//! A pass starts at the top and goes down to the last mark. Then it fills the gaps that earlier
//! passes left. An item that is edited meanwhile jumps to the top, where the next pass finds it.

use super::clients::{Client, Page};
use super::error::SyncError;
use super::records::{List, Record};
use super::store::{Changes, Coverage, Gap, Writer};

/// An edit can show up in a list some time after its own timestamp, so the mark stays this far back.
const SETTLING_SECONDS: i64 = 60;

pub struct Pass {
    pub list: List,
    coverage: Coverage,
}

pub enum Step {
    Read { items: u64, changes: Changes },
    TurnedOff,
}

impl Pass {
    /// With an empty coverage it reads the whole list.
    pub fn new(list: List, mut coverage: Coverage) -> Self {
        coverage.gaps.push(Gap {
            cursor: None,
            since: coverage.mark,
            items: None,
        });
        Self { list, coverage }
    }

    pub fn is_done(&self) -> bool {
        self.coverage.gaps.is_empty()
    }

    /// `None` while the forge has not said.
    pub fn items_left(&self) -> Option<u64> {
        let mut sizes = self.coverage.gaps.iter().map(|gap| gap.items);
        sizes.try_fold(0_u64, |sum, items| Some(sum.saturating_add(items?)))
    }

    /// Reads and stores the next page. `None` when the pass is done.
    pub fn step(
        &mut self,
        client: &mut dyn Client,
        store: &mut Writer,
        host: &str,
    ) -> Result<Option<Step>, SyncError> {
        let Some(gap) = self.coverage.gaps.pop() else {
            return Ok(None);
        };
        let Some(page) = client.page(self.list, gap.since, gap.cursor.as_deref())? else {
            if gap.cursor.is_some() {
                let (host, said) = (host.to_owned(), "a list vanished half way".to_owned());
                return Err(SyncError::Failing { host, said });
            }
            // The stored coverage stays as it is, in case the list comes back.
            self.coverage.gaps.clear();
            return Ok(Some(Step::TurnedOff));
        };
        if page.next.is_some() && page.next == gap.cursor {
            let (host, cause) = (host.to_owned(), "a page leads to itself".to_owned());
            return Err(SyncError::Unusable { host, cause });
        }
        let items = page.records.len() as u64;
        let mut gap_items = gap.items;
        if gap.cursor.is_none() {
            self.coverage.mark = mark_from(&page).or(self.coverage.mark);
            gap_items = page.total;
        }
        if page.next.is_some() {
            self.coverage.gaps.push(Gap {
                cursor: page.next,
                since: gap.since,
                items: gap_items.map(|before| before.saturating_sub(items)),
            });
        }
        let changes = store.save_page(page.records, self.list, &self.coverage)?;
        Ok(Some(Step::Read { items, changes }))
    }
}

/// A time before which nothing can change any more, from a list's first page.
///
/// It is never later than the newest item, in case the clock is a proxy's and runs ahead.
fn mark_from(top: &Page) -> Option<i64> {
    let newest = top.records.iter().map(Record::updated_at).max()?;
    let now = top.clock.unwrap_or(newest);
    Some(newest.min(now - SETTLING_SECONDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(newest: i64, clock: Option<i64>) -> Option<i64> {
        mark_from(&Page {
            records: vec![Record::Unmerged { updated_at: newest }],
            next: None,
            total: None,
            clock,
        })
    }

    #[test]
    fn the_mark_stays_behind_both_the_newest_item_and_the_last_minute() {
        assert_eq!(mark(939, Some(1_000)), Some(939));
        assert_eq!(mark(941, Some(1_000)), Some(940));
        assert_eq!(mark(941, None), Some(881));
    }
}
