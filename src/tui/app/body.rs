//! The page being read, and the place in it and in its references.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::render::{Line, Related, Theme};
use crate::tui::events::{ColourRequest, Page, PageKey, View};

/// A diff is coloured in stretches of this many rows, as they come into view.
const STRETCH: usize = 200;
/// Rows left visible above a hit that is scrolled to.
const LEAD: usize = 2;

pub struct Body {
    pub view: View,
    pub page: Option<Page>,
    pub scroll: usize,
    pub reference: usize,
    pub reference_offset: usize,
    /// The reference to select on the next entry's page, after going back.
    pub restore_reference: Option<usize>,
    /// The row of the last jump, from which the next one starts while it is in view.
    jumped_to: Option<usize>,
    coloured: FxHashMap<usize, Line>,
    asked_to_colour: FxHashSet<usize>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            view: View::Description,
            page: None,
            scroll: 0,
            reference: 0,
            reference_offset: 0,
            restore_reference: None,
            jumped_to: None,
            coloured: FxHashMap::default(),
            asked_to_colour: FxHashSet::default(),
        }
    }
}

impl Body {
    pub fn related(&self) -> &[Related] {
        self.page.as_ref().map_or(&[], |page| &page.related)
    }

    pub fn len(&self) -> usize {
        self.page.as_ref().map_or(0, |page| page.lines.len())
    }

    pub fn line(&self, row: usize) -> Option<&Line> {
        self.coloured
            .get(&row)
            .or_else(|| self.page.as_ref()?.lines.get(row))
    }

    pub fn show(&mut self, page: Page, height: usize) {
        let old = self.page.take();
        let same_entry = old.as_ref().filter(|old| old.key.entry == page.key.entry);
        self.reference = self
            .restore_reference
            .take()
            .or(same_entry.map(|_| self.reference))
            .unwrap_or(0);
        match same_entry.filter(|old| {
            old.key.view == page.key.view && (old.query == page.query || page.hit_rows.is_empty())
        }) {
            Some(old) => self.scroll = self.scroll * page.lines.len() / old.lines.len().max(1),
            None => {
                let hidden_hit = page
                    .hit_rows
                    .first()
                    .filter(|&&row| row >= height && !matches!(page.key.view, View::Diff(_)));
                self.scroll = hidden_hit.map_or(0, |row| row.saturating_sub(LEAD));
                self.jumped_to = hidden_hit.copied();
            }
        }
        if old.is_none_or(|old| old.key != page.key || !Arc::ptr_eq(&old.lines, &page.lines)) {
            self.coloured.clear();
        }
        // Colours that were asked for an earlier page may never come.
        self.asked_to_colour.clear();
        self.page = Some(page);
    }

    pub fn recolour(&mut self, key: PageKey, lines: Vec<(usize, Line)>) {
        if self.page.as_ref().is_some_and(|page| page.key == key) {
            self.coloured.extend(lines);
        }
    }

    pub fn scroll_to(&mut self, row: usize) {
        (self.scroll, self.jumped_to) = (row, None);
    }

    /// Goes to the next or previous of some rows, round the ends. Returns which one, if there are any.
    pub fn jump(&mut self, rows: fn(&Page) -> &[usize], forward: bool) -> Option<(usize, usize)> {
        let rows = rows(self.page.as_ref()?);
        let last = rows.len().checked_sub(1)?;
        let here = self.jumped_to.unwrap_or(self.scroll);
        let nth = match forward {
            true => rows.iter().position(|&row| row > here).unwrap_or(0),
            false => rows.iter().rposition(|&row| row < here).unwrap_or(last),
        };
        let lead = if matches!(self.view, View::Diff(_)) {
            0
        } else {
            LEAD
        };
        (self.scroll, self.jumped_to) = (rows[nth].saturating_sub(lead), Some(rows[nth]));
        Some((nth + 1, rows.len()))
    }

    /// Brings every position back in bounds, and asks for the colours of a diff's visible rows.
    pub fn settle(
        &mut self,
        theme: &Arc<Theme>,
        height: usize,
        reference_rows: usize,
    ) -> Option<ColourRequest> {
        self.scroll = self.scroll.min(self.len().saturating_sub(height.max(1)));
        self.reference = self.reference.min(self.related().len().saturating_sub(1));
        let last_offset = self.related().len().saturating_sub(reference_rows);
        self.reference_offset = self.reference_offset.min(last_offset).clamp(
            (self.reference + 1).saturating_sub(reference_rows.max(1)),
            self.reference,
        );
        let page = self.page.as_ref()?;
        let diff = page.diff.as_ref()?;
        let visible = self.scroll / STRETCH..(self.scroll + height) / STRETCH + 1;
        if visible
            .clone()
            .all(|stretch| self.asked_to_colour.contains(&stretch))
        {
            return None;
        }
        // Only the newest request is served, so only it counts as asked.
        self.asked_to_colour = visible.clone().collect();
        Some(ColourRequest {
            key: page.key,
            diff: Arc::clone(diff),
            theme: Arc::clone(theme),
            rows: visible.start * STRETCH..visible.end * STRETCH,
        })
    }
}
