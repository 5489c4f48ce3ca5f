//! Reads one of a forge's lists a page at a time, newest first, in a way that survives any interruption.
//!
//! A pass starts at the top and goes down to the last mark. Then it fills the gaps that earlier
//! passes left. An item that is edited meanwhile jumps to the top, where the next pass finds it.
//!
//! There is one rule for all that it can't read, whether an item, a page or a part that the token
//! may not see: it goes on, says so, and leaves a gap for a later pass.

use super::clients::{Item, Listing, Page};
use super::error::SyncError;
use super::fetcher::{Fetched, Fetcher};
use super::notice::Notice;
use super::page_size::PageSize;
use super::records::{List, Permission, Record};
use super::store::{Changes, Coverage, Gap, Writer};
use super::stretch::{Course, Stretch, numbers_on};

/// An edit can show up in a list some time after its own timestamp, so the mark stays this far back.
const SETTLING_SECONDS: i64 = 60;

pub struct Pass {
    list: List,
    listing: Listing,
    size: PageSize,
    mark: Option<i64>,
    /// Whether it is still looking for the newest item, which sets the mark.
    is_at_the_top: bool,
    /// The numbers on the list's first page.
    top: Option<Vec<u32>>,
    /// How far back it reads. `None` is to the end.
    floor: Option<i64>,
    /// `None` when the pass is done.
    stretch: Option<Stretch>,
    /// The gaps that it has yet to read, the last one first.
    ahead: Vec<Gap>,
    /// The gaps that it leaves for a later pass.
    owed: Vec<Gap>,
    /// The last item that it has seen, by which a nameless one after it is known.
    last_number: Option<u32>,
    is_withheld: bool,
}

/// What one page brought.
#[derive(Default)]
pub struct Step {
    pub items: u64,
    pub changes: Changes,
    pub lacks: Vec<Permission>,
    pub notices: Vec<Notice>,
}

impl Pass {
    /// With an empty coverage it reads the whole list.
    pub fn new(list: List, listing: Listing, coverage: Coverage) -> Self {
        let (owed, mut ahead): (Vec<_>, Vec<_>) =
            (coverage.gaps.into_iter()).partition(|gap| gap.needs.is_some());
        let from_the_top = ahead.extract_if(.., |gap| gap.cursor.is_none());
        let since = from_the_top.fold(coverage.mark, |since, gap| since.min(gap.since));
        // Going from the top to the end covers every other gap.
        if since.is_none() {
            ahead.clear();
        }
        let top = Gap {
            since,
            ..Gap::default()
        };
        Self {
            list,
            listing,
            size: PageSize::new(listing.largest_page),
            mark: coverage.mark,
            is_at_the_top: true,
            top: None,
            floor: ahead.iter().fold(since, |floor, gap| floor.min(gap.since)),
            stretch: Some(Stretch::new(top, listing, &[])),
            ahead,
            owed,
            last_number: None,
            is_withheld: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.stretch.is_none()
    }

    pub fn is_withheld(&self) -> bool {
        self.is_withheld
    }

    /// `None` while the forge has not said.
    pub fn items_left(&self) -> Option<u64> {
        let Some(stretch) = &self.stretch else {
            return Some(0);
        };
        let mut gaps = self.ahead.iter().chain([stretch.next()]);
        gaps.try_fold(0_u64, |sum, gap| Some(sum.saturating_add(gap.items?)))
    }

    /// Reads and stores the next page. `None` when the pass is done.
    pub fn step(
        &mut self,
        fetcher: &mut Fetcher,
        store: &mut Writer,
    ) -> Result<Option<Step>, SyncError> {
        let Some(stretch) = &mut self.stretch else {
            return Ok(None);
        };
        let (page, course) = match fetcher.page(self.list, stretch.next(), &mut self.size)? {
            // The stored coverage stays as it is, for when the list can be read.
            Fetched::Withheld if self.top.is_none() => {
                (self.stretch, self.is_withheld) = (None, true);
                return Ok(Some(Step {
                    lacks: vec![self.list.permission()],
                    ..Step::default()
                }));
            }
            Fetched::Withheld => {
                stretch.give_up(&mut self.owed);
                (Page::default(), Course::Stuck)
            }
            Fetched::Page(page) => {
                let course = stretch.pass(&page, false, &mut self.owed);
                (page, course)
            }
            Fetched::SteppedOver(page) => {
                let course = stretch.pass(&page, true, &mut self.owed);
                (page, course)
            }
        };
        self.top.get_or_insert_with(|| numbers_on(&page));
        if self.is_at_the_top
            && let Some(mark) = mark_from(&page)
        {
            (self.mark, self.is_at_the_top) = (Some(mark), false);
        }
        let mut notices = Notice::of_items(self.list, &page.items, &mut self.last_number);
        if course == Course::Stuck {
            notices.push(Notice::Stuck(self.list));
        }
        if course != Course::GoesOn {
            self.start_next_gap();
        }
        self.owe(&page.lacks);
        let items = page.items.len() as u64;
        let records = page.items.into_iter().filter_map(Item::into_record);
        Ok(Some(Step {
            items,
            changes: store.save_page(records.collect(), self.list, &self.coverage())?,
            lacks: page.lacks,
            notices,
        }))
    }

    /// Another list has shown that the token `lacks` some permissions. This saves the gaps that follow
    /// for this list.
    pub fn note_lacks(
        &mut self,
        lacks: &[Permission],
        store: &mut Writer,
    ) -> Result<(), SyncError> {
        if !self.is_withheld && self.owe(lacks) {
            store.save_page(Vec::new(), self.list, &self.coverage())?;
        }
        Ok(())
    }

    /// Reads again the gaps that were left for want of a permission, unless the token still `lacks` it.
    pub fn catch_up(&mut self, lacks: &[Permission]) {
        if self.is_withheld {
            return;
        }
        let is_granted = |gap: &mut Gap| gap.needs.is_some_and(|it| !lacks.contains(&it));
        let granted = self.owed.extract_if(.., is_granted);
        if let Some(since) = granted.map(|gap| gap.since).min() {
            self.floor = self.floor.min(since);
            self.owe(lacks);
            self.ahead.push(Gap {
                since,
                ..Gap::default()
            });
            self.start_next_gap();
        }
    }

    /// Records all that this pass reads as a gap, to be read again by a token that has the permissions
    /// which this one `lacks`. Returns whether any such gap is new.
    fn owe(&mut self, lacks: &[Permission]) -> bool {
        let mut is_news = false;
        for &permission in lacks {
            let (needs, since) = (Some(permission), self.floor);
            let is_owed = (self.owed.iter()).any(|gap| gap.needs == needs && gap.since <= since);
            if self.list.is_thinned_without(permission) && !is_owed {
                self.owed.retain(|gap| gap.needs != needs);
                self.owed.push(Gap {
                    since,
                    needs,
                    ..Gap::default()
                });
                is_news = true;
            }
        }
        is_news
    }

    fn start_next_gap(&mut self) {
        let top = self.top.as_deref().unwrap_or_default();
        let gap = self.ahead.pop();
        self.stretch = gap.map(|gap| Stretch::new(gap, self.listing, top));
        (self.is_at_the_top, self.last_number) = (false, None);
    }

    fn coverage(&self) -> Coverage {
        let unread = self.stretch.iter().flat_map(Stretch::unread);
        let mut gaps: Vec<Gap> = Vec::new();
        // A hole that is met twice, from the top and from its own gap, must not be owed twice.
        for gap in self.owed.iter().chain(&self.ahead).chain(unread) {
            let starts_alike = |it: &&mut Gap| (&it.cursor, it.needs) == (&gap.cursor, gap.needs);
            match gaps.iter_mut().find(starts_alike) {
                Some(known) if self.listing.is_by_change || known.since == gap.since => {
                    known.since = known.since.min(gap.since);
                }
                _ => gaps.push(gap.clone()),
            }
        }
        Coverage {
            mark: self.mark,
            gaps,
        }
    }
}

/// A time before which nothing can change any more, from a list's first page.
///
/// It is never later than the newest item, in case the clock is a proxy's and runs ahead.
fn mark_from(top: &Page) -> Option<i64> {
    let newest = top.records().map(Record::updated_at).max()?;
    let now = top.clock.unwrap_or(newest);
    Some(newest.min(now - SETTLING_SECONDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(newest: i64, clock: Option<i64>) -> Option<i64> {
        mark_from(&Page {
            items: vec![Item::Whole(Record::Open {
                number: 1,
                updated_at: newest,
            })],
            clock,
            ..Page::default()
        })
    }

    #[test]
    fn the_mark_stays_behind_both_the_newest_item_and_the_last_minute() {
        assert_eq!(mark(939, Some(1_000)), Some(939));
        assert_eq!(mark(941, Some(1_000)), Some(940));
        assert_eq!(mark(941, None), Some(881));
    }
}
