//! Gets a page or an item from any forge, and tells a bad item from a bad server.

use super::clients::{Ask, Client, Item, Listing, Page};
use super::error::SyncError;
use super::net::{Attempt, Fault, Patience};
use super::page_size::PageSize;
use super::records::List;
use super::store::Gap;
use super::watcher::Watcher;

/// Any number of items may be unreadable for good. After this many in a row, the server may be down.
const FAILURES_IN_A_ROW: usize = 3;

pub struct Fetcher<'a> {
    client: Box<dyn Client>,
    patience: Patience<'a>,
    failures_in_a_row: usize,
}

pub enum Fetched {
    Page(Page),
    /// One item that failed even alone, with whatever could be had of it.
    SteppedOver(Page),
    /// The list is turned off, or kept from this token.
    Withheld,
}

impl<'a> Fetcher<'a> {
    pub fn new(client: Box<dyn Client>, watcher: &'a dyn Watcher) -> Self {
        let patience = Patience {
            host: client.http().host().to_owned(),
            has_token: client.http().has_token(),
            watcher,
        };
        Self {
            client,
            patience,
            failures_in_a_row: 0,
        }
    }

    pub fn listing(&self, list: List) -> Option<Listing> {
        self.client.listing(list)
    }

    /// The first page of a gap. Each retry asks for less, and the last for one item.
    pub fn page(
        &mut self,
        list: List,
        gap: &Gap,
        size: &mut PageSize,
    ) -> Result<Fetched, SyncError> {
        let ask = |size| Ask {
            list,
            since: gap.since,
            cursor: gap.cursor.as_deref(),
            size,
        };
        let mut failed_alone = false;
        let outcome = self.patience.persist(|attempt| {
            let items = if attempt.is_last { 1 } else { size.get() };
            let mut outcome = self.client.page(ask(items), attempt);
            // An empty page that leads on stands where items should be.
            if let Ok(Some(page)) = &mut outcome
                && page.items.is_empty()
                && page.next.is_some()
            {
                page.items.resize_with(items as usize, Item::missing);
            }
            let has_failed = matches!(outcome, Err(Fault::Passing(_)));
            if has_failed {
                size.failed();
            }
            failed_alone = has_failed && items == 1;
            outcome
        });
        let error = match outcome {
            Ok(page) => {
                size.worked();
                return Ok(page.map_or(Fetched::Withheld, Fetched::Page));
            }
            Err(error) => error,
        };
        let Some(cause) = error.bad_answer().filter(|_| failed_alone) else {
            return Err(error);
        };
        match (self.client).step_over(ask(1), cause, &self.patience.only_attempt()) {
            Ok(page) => {
                size.start_over();
                Ok(Fetched::SteppedOver(page))
            }
            Err(Fault::Final(SyncError::Stopped)) => Err(SyncError::Stopped),
            Err(_) => Err(error),
        }
    }

    /// Asks about one item. The inner error is why that item can't be read, and the sync can go on.
    pub fn one<T>(
        &mut self,
        mut request: impl FnMut(&mut dyn Client, &Attempt) -> Result<T, Fault>,
    ) -> Result<Result<T, String>, SyncError> {
        // Retries take 15 s for each item, and have not helped those before it.
        let is_hopeless = self.failures_in_a_row >= FAILURES_IN_A_ROW;
        let outcome =
            (self.patience).persist(|attempt| match request(&mut *self.client, attempt) {
                Err(Fault::Passing(error)) if is_hopeless && error.bad_answer().is_some() => {
                    Err(Fault::Final(error))
                }
                outcome => outcome,
            });
        let error = match outcome {
            Ok(value) => {
                self.failures_in_a_row = 0;
                return Ok(Ok(value));
            }
            Err(error) => error,
        };
        let Some(cause) = error.bad_answer() else {
            return Err(error);
        };
        self.failures_in_a_row += 1;
        if self.failures_in_a_row >= FAILURES_IN_A_ROW {
            // The items are to blame for as long as the repository itself answers.
            (self.patience).persist(|attempt| self.client.parent(attempt))?;
        }
        Ok(Err(cause.to_owned()))
    }

    pub fn refusal_of_everything(&self) -> SyncError {
        let said = "both its PRs and its issues are turned off, or hidden";
        self.client.http().refused(said)
    }

    /// The web address of the repository that this one is a fork of. It is only for a hint, so a
    /// failure counts as none.
    pub fn parent(&mut self) -> Option<String> {
        self.client.parent(&self.patience.only_attempt()).ok()?
    }
}
