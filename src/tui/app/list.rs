//! The results and the selection in them.

use std::sync::Arc;

use crate::history::{EntryId, EntryKey, Tag, TagId};
use crate::query::{Highlighter, Hit};
use crate::tui::events::{MarkRequest, Results};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Anchor {
    #[default]
    TopHit,
    /// The user moved here, so the selection follows this entry while the results hold it.
    Entry(EntryKey),
    /// A followed reference, which is shown even if it is on another branch.
    Visiting(EntryKey),
}

#[derive(Clone, Copy)]
pub enum ListRow {
    /// The rows below are in this release.
    Release(Option<TagId>),
    Hit(usize),
}

#[derive(Default)]
pub struct List {
    pub results: Option<Results>,
    pub highlighter: Highlighter,
    pub selected: usize,
    anchor: Anchor,
    /// Whether the top row is a followed reference that the query did not find.
    has_visitor: bool,
    /// The first visible hit.
    offset: usize,
    /// The rows whose marks were last asked for.
    marking: Option<MarkRequest>,
}

impl List {
    pub fn hits(&self) -> &[Hit] {
        self.results.as_ref().map_or(&[], |results| &results.hits)
    }

    /// It holds until the next results come, so that the panes don't jump at each key.
    pub fn has_no_match(&self) -> bool {
        let results = self.results.as_ref();
        results.is_some_and(|it| {
            it.hits.is_empty() && it.progress.is_none() && !it.history.is_loading()
        })
    }

    pub fn match_count(&self) -> usize {
        self.hits().len() - usize::from(self.has_visitor)
    }

    pub fn selected_entry(&self) -> Option<EntryId> {
        self.hits().get(self.selected).map(|hit| hit.entry)
    }

    pub fn selected_key(&self) -> Option<EntryKey> {
        Some(
            self.results
                .as_ref()?
                .history
                .entry(self.selected_entry()?)
                .key(),
        )
    }

    /// Results that are not the latest are shown too, but settle nothing.
    pub fn show(&mut self, mut results: Results, is_latest: bool) {
        let wanted = match self.anchor {
            Anchor::TopHit => None,
            Anchor::Entry(key) | Anchor::Visiting(key) => results.history.find(key),
        };
        let mut place =
            wanted.and_then(|wanted| results.hits.iter().position(|hit| hit.entry == wanted));
        self.has_visitor = false;
        match (self.anchor, wanted, place) {
            (Anchor::Visiting(_), Some(entry), None) => {
                results.hits.insert(0, Hit::of(entry));
                (place, self.has_visitor) = (Some(0), true);
            }
            (_, _, None) if is_latest => self.anchor = Anchor::TopHit,
            _ => {}
        }
        let rows_above = self.selected.saturating_sub(self.offset);
        self.selected = place.unwrap_or(0);
        self.offset = self.selected.saturating_sub(rows_above);
        self.highlighter = Highlighter::new(&results.query).forgiving(&results.mistyped);
        self.results = Some(results);
    }

    pub fn select(&mut self, place: usize) {
        self.selected = place.min(self.hits().len().saturating_sub(1));
        self.anchor = self.selected_key().map_or(Anchor::TopHit, Anchor::Entry);
    }

    /// Takes effect with the next results.
    pub fn visit(&mut self, entry: Option<EntryKey>) {
        self.anchor = entry.map_or(Anchor::TopHit, Anchor::Visiting);
    }

    pub fn end_visit(&mut self) {
        if matches!(self.anchor, Anchor::Visiting(_)) {
            self.anchor = Anchor::TopHit;
        }
    }

    /// Keeps the selected entry through a reload, even if it is the top one.
    pub fn pin(&mut self) {
        if self.anchor == Anchor::TopHit {
            self.select(self.selected);
        }
    }

    /// Ranked results, plans and several branches together have no release boundaries.
    fn release_above(&self, place: usize) -> Option<ListRow> {
        let Results {
            history,
            hits,
            series,
            ..
        } = self.results.as_ref()?;
        let release = |place: usize| {
            let entry = history.entry(hits[place].entry);
            entry
                .nested_in()
                .unwrap_or(entry)
                .first_release_in(history.series(*series))
                .map(Tag::id)
        };
        let begins = place
            .checked_sub(1)
            .map_or(release(place).is_some(), |above| {
                release(above) != release(place)
            });
        let is_in_order = hits[place].why.is_none() && hits[place].pick.is_none();
        (begins && is_in_order && !history.scope().all).then(|| ListRow::Release(release(place)))
    }

    fn rows_from(&self, offset: usize, height: usize) -> impl Iterator<Item = ListRow> {
        let rows = move |place| {
            self.release_above(place)
                .filter(|_| height > 2)
                .into_iter()
                .chain([ListRow::Hit(place)])
        };
        (offset..self.hits().len()).flat_map(rows).take(height)
    }

    pub fn rows(&self, height: usize) -> impl Iterator<Item = ListRow> {
        self.rows_from(self.offset, height)
    }

    /// The visible rows whose status is not known yet, unless they have been asked for.
    pub fn marks_wanted(&mut self, height: usize) -> Option<MarkRequest> {
        let Results { history, hits, .. } = self
            .results
            .as_ref()
            .filter(|it| !it.history.is_loading())?;
        let visible = hits
            .iter()
            .skip(self.offset)
            .take(height)
            .map(|hit| hit.entry);
        let entries: Vec<_> = visible
            .filter(|&it| history.entry(it).known_status().is_none())
            .collect();
        let asked = self
            .marking
            .as_ref()
            .filter(|it| Arc::ptr_eq(&it.history, history));
        if entries
            .iter()
            .all(|it| asked.is_some_and(|asked| asked.entries.contains(it)))
        {
            return None;
        }
        let history = Arc::clone(history);
        Some(
            self.marking
                .insert(MarkRequest { history, entries })
                .clone(),
        )
    }

    /// The hits and the rules between them, up to `most`.
    pub fn rows_wanted(&self, most: usize) -> usize {
        self.rows_from(0, most).count()
    }

    pub fn keep_selection_visible(&mut self, height: usize) {
        if height == 0 {
            return;
        }
        let fills_pane = self.hits().len().saturating_sub(height);
        let from = self
            .offset
            .min(self.selected)
            .max((self.selected + 1).saturating_sub(height));
        let from = if self.rows_from(from, height).count() < height {
            from.min(fills_pane)
        } else {
            from
        };
        let shows_selection = |&offset: &usize| {
            self.rows_from(offset, height)
                .any(|row| matches!(row, ListRow::Hit(place) if place == self.selected))
        };
        self.offset = (from..self.selected)
            .find(shows_selection)
            .unwrap_or(self.selected);
    }
}
