//! The page being read, and the place in it and in its references.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::ChangedLine;
use crate::render::commits::ListedCommit;
use crate::render::{DiffDocument, Line, Related, Theme};
use crate::tui::events::{ColourRequest, DiffChoices, Page, PageKey, View};
use crate::tui::needle::Needle;

/// A diff or a file is coloured in stretches of this many rows, as they come into view.
pub const STRETCH: usize = 200;
/// Rows left visible above a hit that is scrolled to.
const LEAD: usize = 2;

/// What the user asked to find, and where the page has it.
#[derive(Clone)]
pub struct Found {
    pub typed: String,
    pub needle: Needle,
    pub rows: Vec<usize>,
}

/// Where a page was left.
#[derive(Clone, Copy)]
pub struct Position {
    scroll: usize,
    jumped_to: Option<usize>,
}

pub struct Body {
    pub view: View,
    pub choices: DiffChoices,
    pub found: Option<Found>,
    /// The selected place in the list of commits.
    commit: usize,
    /// How many rows are in view.
    height: usize,
    pub page: Option<Page>,
    pub scroll: usize,
    pub reference: usize,
    pub reference_offset: usize,
    /// The reference to select on the next entry's page, after going back.
    pub restore_reference: Option<usize>,
    /// The row of the last jump, from which the next one starts while it is in view.
    pub jumped_to: Option<usize>,
    /// The line that the entry was found by, on which its diff opens.
    line_of_interest: Option<ChangedLine>,
    /// Where the diff opens instead, after going back.
    restore_position: Option<Position>,
    /// The diff is yet to be scrolled to either of those.
    is_aim_due: bool,
    coloured: FxHashMap<usize, Line>,
    asked_to_colour: FxHashSet<usize>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            view: View::Description,
            choices: DiffChoices::default(),
            found: None,
            commit: 0,
            height: 0,
            page: None,
            scroll: 0,
            reference: 0,
            reference_offset: 0,
            restore_reference: None,
            jumped_to: None,
            line_of_interest: None,
            restore_position: None,
            is_aim_due: false,
            coloured: FxHashMap::default(),
            asked_to_colour: FxHashSet::default(),
        }
    }
}

impl Body {
    pub fn related(&self) -> &[Related] {
        self.page.as_ref().map_or(&[], |page| &page.related)
    }

    /// `related` holds these, and then the release lines.
    pub fn references(&self) -> &[Related] {
        let related = self.related();
        &related[..related.partition_point(|row| !row.is_release_line())]
    }

    pub fn release_lines(&self) -> &[Related] {
        &self.related()[self.references().len()..]
    }

    /// The place in `related` of the first release line in view, when so many fit.
    pub fn first_line_shown(&self, rows: usize) -> usize {
        self.references()
            .len()
            .max((self.reference + 1).saturating_sub(rows))
    }

    pub fn len(&self) -> usize {
        self.page.as_ref().map_or(0, |page| page.lines.len())
    }

    pub fn line(&self, row: usize) -> Option<&Line> {
        self.coloured
            .get(&row)
            .or_else(|| self.page.as_ref()?.lines.get(row))
    }

    pub fn diff(&self) -> Option<&DiffDocument> {
        self.page.as_ref()?.diff.as_deref()
    }

    pub fn hides_files(&self) -> bool {
        self.diff().is_some_and(DiffDocument::hides_files)
    }

    pub fn file_rows(&self) -> &[usize] {
        self.diff().map_or(&[], |diff| &diff.file_rows)
    }

    pub fn hunk_rows(&self) -> &[usize] {
        self.diff().map_or(&[], |diff| &diff.hunk_rows)
    }

    /// What was asked for here comes before the query.
    pub fn hit_rows(&self) -> &[usize] {
        match (&self.found, &self.page) {
            (Some(found), _) => &found.rows,
            (None, page) => page.as_ref().map_or(&[], |page| &page.hit_rows),
        }
    }

    /// The row that is being read.
    pub fn here(&self) -> usize {
        self.jumped_to.unwrap_or(self.scroll)
    }

    fn commits(&self) -> &[ListedCommit] {
        let page = self.page.as_ref().filter(|_| self.view == View::Commits);
        page.map_or(&[], |page| &page.commits)
    }

    pub fn selected_commit(&self) -> Option<&ListedCommit> {
        self.commits().get(self.commit)
    }

    pub fn show(&mut self, page: Page, height: usize) {
        let old = self.page.replace(page.clone());
        let same_entry = old.as_ref().filter(|old| old.key.entry == page.key.entry);
        self.reference = self
            .restore_reference
            .take()
            .or(same_entry.map(|_| self.reference))
            .unwrap_or(0);
        (self.commit, self.height) = (same_entry.map_or(0, |_| self.commit), height);
        if let Some(found) = &mut self.found {
            found.rows = rows_of(&found.needle, &page);
        }
        match same_entry.filter(|old| {
            old.key.view == page.key.view && (old.query == page.query || page.hit_rows.is_empty())
        }) {
            Some(old) => {
                self.scroll = same_place(old, &page, self.scroll);
                self.jumped_to = self.jumped_to.map(|row| same_place(old, &page, row));
            }
            None => self.open(&page),
        }
        if old.is_none_or(|old| old.key != page.key || !Arc::ptr_eq(&old.lines, &page.lines)) {
            self.coloured.clear();
        }
        // Colours that were asked for an earlier page may never come.
        self.asked_to_colour.clear();
    }

    /// Starts at the first hit. In a diff, the words of a title are too likely to be there by chance.
    fn open(&mut self, page: &Page) {
        self.scroll_to(0);
        self.is_aim_due = true;
        let is_sought = self.found.is_some() || page.diff_needles().next().is_some();
        match self.hit_rows().first() {
            Some(&row) if is_sought => {
                // A hit in the lower half would lack the lines after it.
                if row > self.height / 2 {
                    self.scroll = row.saturating_sub(LEAD);
                }
                self.reveal(row);
            }
            _ if !page.commits.is_empty() => self.select_commit(self.commit),
            Some(&row) if row >= self.height && page.diff.is_none() => self.reveal(row),
            _ => {}
        }
    }

    pub fn position(&self) -> Position {
        Position {
            scroll: self.scroll,
            jumped_to: self.jumped_to,
        }
    }

    pub fn return_to(&mut self, view: View, position: Option<Position>) {
        (self.view, self.is_aim_due) = (view, true);
        self.restore_position = position.filter(|_| view.has_diff());
    }

    /// Scrolls a diff to a line: once when it opens, and again when the line is another.
    /// `wanted` is the page that the line belongs to, which may not have come yet.
    pub fn aim_at(&mut self, line: Option<ChangedLine>, wanted: PageKey) {
        self.is_aim_due |= line != self.line_of_interest;
        self.line_of_interest = line;
        let page = self
            .page
            .as_ref()
            .filter(|page| self.is_aim_due && page.key == wanted);
        let Some(diff) = page.and_then(|page| page.diff.as_ref()) else {
            return;
        };
        self.is_aim_due = false;
        if let Some(position) = self.restore_position.take() {
            (self.scroll, self.jumped_to) = (position.scroll, position.jumped_to);
        } else if let Some(row) = self
            .line_of_interest
            .as_ref()
            .and_then(|it| diff.row_of(it))
        {
            (self.scroll, self.jumped_to) = (row.saturating_sub(self.height / 3), Some(row));
        }
    }

    pub fn recolour(&mut self, diff: &DiffDocument, lines: Vec<(usize, Line)>) {
        if self.diff().is_some_and(|shown| std::ptr::eq(shown, diff)) {
            self.coloured.extend(lines);
        }
    }

    fn scroll_to(&mut self, row: usize) {
        (self.scroll, self.jumped_to) = (row, None);
    }

    /// Marks a row, and scrolls only if it is out of view.
    fn reveal(&mut self, row: usize) {
        if !(self.scroll..self.scroll + self.height).contains(&row) {
            self.scroll = row.saturating_sub(LEAD.min(self.height / 2));
        }
        self.jumped_to = Some(row);
        let commit = self.commits().iter().rposition(|it| it.rows.start <= row);
        self.commit = commit.unwrap_or(self.commit);
    }

    /// Past the first commit and the last, the page scrolls on, since a note may stand there.
    pub fn move_by(&mut self, rows: isize) {
        let last = self.commits().len().saturating_sub(1);
        match self.commit.saturating_add_signed(rows).min(last) {
            commit if commit != self.commit && !self.commits().is_empty() => {
                self.select_commit(commit)
            }
            _ => {
                // The mark moves on where a diff can scroll no further, so every line can be reached.
                let marked = self
                    .here()
                    .saturating_add_signed(rows)
                    .min(self.len().saturating_sub(1));
                self.scroll_to(self.scroll.saturating_add_signed(rows));
                self.jumped_to = self.diff().map(|_| marked);
            }
        }
    }

    fn select_commit(&mut self, place: usize) {
        self.commit = place;
        if let Some(rows) = self.selected_commit().map(|commit| commit.rows.clone()) {
            let top = if place == 0 { 0 } else { rows.start };
            self.scroll_to(
                self.scroll
                    .min(top)
                    .max(rows.end.saturating_sub(self.height)),
            );
        }
    }

    pub fn click(&mut self, row_in_view: usize) {
        let row = self.scroll + row_in_view;
        if row < self.len() && (self.diff().is_some() || !self.commits().is_empty()) {
            self.reveal(row);
        }
    }

    /// Goes to the first hit at or below the row `from`, or else to the first of all.
    pub fn find(&mut self, typed: &str, from: usize) {
        self.found = Needle::new(typed).map(|needle| Found {
            typed: typed.to_owned(),
            rows: self
                .page
                .as_ref()
                .map_or_else(Vec::new, |page| rows_of(&needle, page)),
            needle,
        });
        self.scroll_to(from);
        let rows = self.found.as_ref().map_or(&[][..], |found| &found.rows);
        if let Some(&row) = rows.iter().find(|&&row| row >= from).or(rows.first()) {
            self.reveal(row);
        }
    }

    /// Goes to the next or previous of some rows, round the ends. Returns which one, if there are any.
    pub fn jump(&mut self, rows: fn(&Self) -> &[usize], forward: bool) -> Option<(usize, usize)> {
        let (rows, here) = (rows(self), self.here());
        let nth = next_among(rows, here, forward)?;
        let (row, count) = (rows[nth], rows.len());
        let is_heading = self.file_rows().contains(&row) || self.hunk_rows().contains(&row);
        self.scroll = row.saturating_sub(if is_heading { 0 } else { LEAD });
        self.reveal(row);
        Some((nth + 1, count))
    }

    /// Brings every position back in bounds, and asks for the colours of a diff's visible rows.
    pub fn settle(
        &mut self,
        theme: &Arc<Theme>,
        height: usize,
        reference_rows: usize,
    ) -> Option<ColourRequest> {
        self.height = height;
        self.scroll = self.scroll.min(self.len().saturating_sub(height.max(1)));
        self.reference = self.reference.min(self.related().len().saturating_sub(1));
        let count = self.references().len();
        let in_view = self.reference.min(count.saturating_sub(1));
        let last_offset = count.saturating_sub(reference_rows);
        self.reference_offset = (self.reference_offset.min(last_offset))
            .clamp((in_view + 1).saturating_sub(reference_rows.max(1)), in_view);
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
            width: page.key.width,
            diff: Arc::clone(diff),
            theme: Arc::clone(theme),
            rows: visible.start * STRETCH..visible.end * STRETCH,
        })
    }
}

/// The place of the next of some rows, or of the previous one, round the ends.
pub fn next_among(rows: &[usize], here: usize, forward: bool) -> Option<usize> {
    let last = rows.len().checked_sub(1)?;
    Some(match forward {
        true => rows.iter().position(|&row| row > here).unwrap_or(0),
        false => rows.iter().rposition(|&row| row < here).unwrap_or(last),
    })
}

fn rows_of(needle: &Needle, page: &Page) -> Vec<usize> {
    match &page.diff {
        Some(diff) => diff.rows_with(&page.lines, &|line| needle.is_in(line)),
        None => needle.rows(&page.lines),
    }
}

/// Where a row went when its page was laid out again.
fn same_place(old: &Page, new: &Page, row: usize) -> usize {
    match old.diff.as_ref().zip(new.diff.as_ref()) {
        Some((old, _)) if old.path_at(row).is_none() => row,
        Some((old, new)) => new.same_place(old, row).unwrap_or(0),
        None => row * new.lines.len() / old.lines.len().max(1),
    }
}
