//! A blamed file, the place in it, and the jobs that are under way for it.

use std::ops::Range;
use std::sync::Arc;

use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use super::body::{Found, STRETCH};
use crate::git::{BlamedLine, FileText, FileVersion};
use crate::render::blame::{self, Columns, Label};
use crate::render::{Line, Theme};
use crate::tui::needle::Needle;

/// Lines that stay in view above and below the selected one, where the pane has room.
const MARGIN: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    Due,
    /// With the job's serial.
    Running(u64),
    Over,
}

/// Why a file is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    FromDiff,
    StepBack,
    /// It may have been edited or committed.
    Refresh,
}

/// What has been asked of the workers.
#[derive(Default)]
pub struct BlameJobs {
    serial: u64,
    pub opening: Option<(u64, Purpose)>,
    /// A step back waits until the selected line's change is known.
    pub steps_wanted: usize,
}

impl BlameJobs {
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn give_up(&mut self) {
        (self.opening, self.steps_wanted) = (None, 0);
    }
}

/// Lines are counted from 0 here.
#[derive(Clone)]
pub struct Blame {
    pub file: Arc<FileText>,
    /// The version that the steps back started from, whose path the work tree is likeliest to have.
    pub newest: FileVersion,
    pub tracing: Tracing,
    pub cursor: usize,
    pub found: Option<Found>,
    /// The line at the top of the pane. `None` until the selected one has been put in the middle.
    top: Option<usize>,
    traced: Vec<Option<(BlamedLine, Arc<Label>)>>,
    coloured: FxHashMap<usize, Line>,
    asked_to_colour: Range<usize>,
}

/// One row of the pane. A long line takes several.
pub struct FileRow {
    pub line: usize,
    pub is_first: bool,
    pub code: Line,
}

impl Blame {
    pub fn new(file: FileText, number: u32) -> Self {
        Self {
            newest: file.version.clone(),
            tracing: Tracing::Due,
            cursor: (number as usize).min(file.lines.len()).saturating_sub(1),
            found: None,
            top: None,
            traced: vec![None; file.lines.len()],
            coloured: FxHashMap::default(),
            asked_to_colour: 0..0,
            file: Arc::new(file),
        }
    }

    pub fn label(&self, line: usize) -> Option<&Label> {
        Some(&self.traced.get(line)?.as_ref()?.1)
    }

    pub fn selected(&self) -> Option<&BlamedLine> {
        Some(&self.traced.get(self.cursor)?.as_ref()?.0)
    }

    pub fn selected_text(&self) -> &str {
        self.file.lines.get(self.cursor).map_or("", String::as_str)
    }

    /// `None` once it is over.
    pub fn percent_traced(&self) -> Option<usize> {
        let traced = || self.traced.iter().flatten().count();
        (self.tracing != Tracing::Over).then(|| 100 * traced() / self.traced.len().max(1))
    }

    pub fn take_traced(&mut self, lines: Vec<(BlamedLine, Arc<Label>)>) {
        for (line, label) in lines {
            if let Some(slot) = self.traced.get_mut(line.number as usize - 1) {
                *slot = Some((line, label));
            }
        }
    }

    pub fn take_colours(&mut self, lines: Vec<(usize, Line)>) {
        self.coloured.extend(lines);
    }

    /// For when the theme has changed, or the colours that were asked for may never come.
    pub fn ask_for_colours_again(&mut self) {
        self.asked_to_colour = 0..0;
    }

    pub fn move_by(&mut self, lines: isize) {
        let last = self.file.lines.len().saturating_sub(1);
        self.cursor = self.cursor.saturating_add_signed(lines).min(last);
    }

    /// Goes to the first hit at or below the line `from`, or else to the first of all.
    pub fn find(&mut self, typed: &str, from: usize) {
        let lines = &self.file.lines;
        self.found = Needle::new(typed).map(|needle| Found {
            typed: typed.to_owned(),
            rows: (0..lines.len())
                .filter(|&at| needle.is_in(&lines[at]))
                .collect(),
            needle,
        });
        let hits = self.found.as_ref().map_or(&[][..], |found| &found.rows);
        self.cursor = *hits
            .iter()
            .find(|&&at| at >= from)
            .or(hits.first())
            .unwrap_or(&from);
    }

    /// Goes to the next hit or the previous one, round the ends. Returns which of how many it is.
    pub fn jump(&mut self, forward: bool) -> Option<(usize, usize)> {
        let hits = &self.found.as_ref()?.rows;
        let nth = super::body::next_among(hits, self.cursor, forward)?;
        self.cursor = hits[nth];
        Some((nth + 1, hits.len()))
    }

    pub fn columns(&self, area: Rect) -> Columns {
        Columns::new(&self.file, area.width.into())
    }

    fn code(&self, line: usize) -> Line {
        let coloured = self.coloured.get(&line).cloned();
        coloured.unwrap_or_else(|| blame::plain(&self.file.lines[line]))
    }

    pub fn rows(&self, area: Rect, theme: &Theme) -> impl Iterator<Item = FileRow> {
        let columns = self.columns(area);
        let rows_of = move |line| {
            let code = self.code(line);
            let hits = self.found.as_ref().map(|it| it.needle.ranges(&code.text()));
            let parts = columns.wrapped(code.highlighted(hits.unwrap_or_default(), theme.hit));
            parts
                .into_iter()
                .enumerate()
                .map(move |(nth, code)| FileRow {
                    line,
                    is_first: nth == 0,
                    code,
                })
        };
        let lines = self.top.unwrap_or(self.cursor)..self.file.lines.len();
        lines.flat_map(rows_of).take(area.height.into())
    }

    /// The highest line from which all down to `last` fit in so many rows.
    fn top_for(&self, last: usize, mut rows: usize, area: Rect) -> usize {
        let columns = self.columns(area);
        let fits = |&line: &usize| {
            let left = rows.checked_sub(columns.wrapped(self.code(line)).len());
            rows = left.unwrap_or(0);
            left.is_some()
        };
        (0..=last).rev().take_while(fits).last().unwrap_or(last)
    }

    pub fn scroll_into_view(&mut self, area: Rect) {
        let height = usize::from(area.height);
        let Some(end) = self.file.lines.len().checked_sub(1).filter(|_| height > 0) else {
            return;
        };
        let margin = MARGIN.min((height - 1) / 2);
        let centred = self.top_for(self.cursor, height / 2 + 1, area);
        // After a jump, the lines on both sides of the selected one are wanted.
        let is_near = |top: &usize| (top.saturating_sub(1)..=top + height).contains(&self.cursor);
        let top = (self.top.filter(is_near).unwrap_or(centred))
            .min(self.cursor.saturating_sub(margin))
            .max(self.top_for((self.cursor + margin).min(end), height, area))
            .min(self.top_for(end, height, area))
            .min(self.cursor);
        self.top = Some(top);
    }

    /// The lines in view, and those around them, unless their colours have been asked for.
    pub fn lines_to_colour(&mut self, area: Rect) -> Option<Range<usize>> {
        let (top, height) = (self.top?, usize::from(area.height));
        let wanted = top / STRETCH * STRETCH..((top + height) / STRETCH + 1) * STRETCH;
        let asked = &self.asked_to_colour;
        if asked.start <= wanted.start && wanted.end <= asked.end {
            return None;
        }
        self.asked_to_colour = wanted.clone();
        Some(wanted)
    }
}
