//! The way through one gap of a list, and what it leaves for a later sync. It does no I/O.

use rustc_hash::FxHashSet;

use super::clients::{Item, Listing, Page};
use super::store::Gap;

/// After this many pages in a row that bring nothing, the list leads nowhere: its cursors go in a
/// circle, the server ignores them, or every item fails.
const IDLE_PAGES: usize = 5;

pub struct Stretch {
    listing: Listing,
    /// What is left after the last page that brought something.
    rest: Gap,
    /// What to ask for next. It is further on than `rest` only after idle pages.
    next: Gap,
    /// Starts at the first page of a run that was not read whole, until a whole page ends that run.
    hole: Option<Gap>,
    /// The numbers on each page so far.
    seen: FxHashSet<Vec<u32>>,
    idle_pages: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Course {
    GoesOn,
    Ended,
    Stuck,
}

impl Stretch {
    /// `top` are the numbers on the list's first page, which a server that ignores cursors sends again.
    pub fn new(gap: Gap, listing: Listing, top: &[u32]) -> Self {
        let top = gap.cursor.is_some().then(|| top.to_vec());
        Self {
            listing,
            rest: gap.clone(),
            next: gap,
            hole: None,
            seen: top.into_iter().collect(),
            idle_pages: 0,
        }
    }

    pub fn next(&self) -> &Gap {
        &self.next
    }

    /// What a later sync must read if this one gets no further. A hole whose end is not yet known
    /// counts as reaching to the end of the list.
    pub fn unread(&self) -> impl Iterator<Item = &Gap> {
        self.hole.iter().chain([&self.rest])
    }

    /// Moves past the page that was asked for, and adds to `owed` what a later sync must read again.
    pub fn pass(&mut self, page: &Page, was_stepped_over: bool, owed: &mut Vec<Gap>) -> Course {
        let (numbers, count) = (numbers_on(page), page.items.len() as u64);
        let is_repeat = !numbers.is_empty() && !self.seen.insert(numbers);
        let newest = page.records().next().map(|record| record.updated_at());
        let is_idle = is_repeat || was_stepped_over || newest.is_none();
        if !page.items.iter().all(|item| matches!(item, Item::Whole(_))) {
            self.hole.get_or_insert_with(|| Gap {
                items: Some(count),
                ..self.rest.clone()
            });
        } else if !is_idle && let Some(mut hole) = self.hole.take() {
            if self.listing.is_by_change {
                hole.since = hole.since.max(newest);
            }
            owed.push(hole);
        }
        if self.next.cursor.is_none() {
            let is_counted = self.listing.obeys_since || self.next.since.is_none();
            self.next.items = page.total.filter(|_| is_counted);
        }
        self.next.items = self.next.items.map(|items| items.saturating_sub(count));
        self.next.cursor = page.next.clone().filter(|_| !self.reaches_the_end(page));
        self.idle_pages = if is_idle { self.idle_pages + 1 } else { 0 };
        let has_ended = self.next.cursor.is_none();
        // A server that sends one page again and again may still count its way to the last.
        let has_ended_early = has_ended && is_repeat && page.total > Some(count);
        if has_ended_early || (!has_ended && self.idle_pages == IDLE_PAGES) {
            self.give_up(owed);
            return Course::Stuck;
        }
        if has_ended {
            owed.extend(self.hole.take());
            return Course::Ended;
        }
        if !is_idle {
            self.rest = self.next.clone();
        }
        Course::GoesOn
    }

    pub fn give_up(&self, owed: &mut Vec<Gap>) {
        owed.extend(self.unread().next().cloned());
    }

    /// Whether all that follows the page is older than the gap.
    fn reaches_the_end(&self, page: &Page) -> bool {
        let oldest = page.records().next_back().zip(self.next.since);
        self.listing.is_by_change && oldest.is_some_and(|(it, since)| it.updated_at() < since)
    }
}

pub fn numbers_on(page: &Page) -> Vec<u32> {
    page.items.iter().filter_map(Item::number).collect()
}
