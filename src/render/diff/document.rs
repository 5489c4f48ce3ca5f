//! A diff's rows and where each came from. Syntax colours and changed words come later, for the
//! stretch that is looked at, so that they never delay the first view.

use std::ops::Range;

use ratatui::style::Style;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pairs;
use super::rows::{DiffLayout, Grid, Strip, plain, shown_text};
use super::summary::{file_name, summary};
use crate::model::{ChangedLine, Diff, DiffLine, DiffLineKind, Side};
use crate::render::code::Painter;
use crate::render::line::Line;
use crate::render::look::Look;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DiffParts {
    Files,
    FilesAndPatch(DiffLayout),
}

/// A line of the changed version of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// As git stores it.
    pub path: Vec<u8>,
    pub number: u32,
    pub text: String,
    /// The removed line that was asked for, which may only have moved.
    pub removed: Option<String>,
}

/// Where a strip went in the document.
struct Origin {
    rows: Range<usize>,
    file: usize,
    strip: Strip,
}

pub struct DiffDocument {
    diff: Diff,
    grid: Grid,
    /// For each file, what `pairs::partners` found.
    partners: Vec<Vec<Option<usize>>>,
    origins: Vec<Origin>,
    pub file_rows: Vec<usize>,
    pub hunk_rows: Vec<usize>,
}

impl DiffDocument {
    /// Adds its rows to `page`, and counts them from that page's top.
    pub fn new(diff: Diff, parts: DiffParts, look: Look<'_>, page: &mut Vec<Line>) -> Self {
        page.extend(summary(&diff, look));
        let (layout, files) = match parts {
            DiffParts::Files => (DiffLayout::Patch, &[][..]),
            DiffParts::FilesAndPatch(layout) => (layout, &diff.files[..]),
        };
        let lines = files.iter().flat_map(|file| file.lines());
        let highest = lines.flat_map(|line| line.numbers).flatten().max();
        let grid = Grid::new(layout, highest.unwrap_or(0), look.width);
        let partners = Vec::from_iter(files.iter().map(|file| pairs::partners(file.lines())));
        let (mut origins, mut file_rows, mut hunk_rows) = (Vec::new(), Vec::new(), Vec::new());
        for (file, change) in files.iter().enumerate() {
            let lines = change.lines();
            if lines.is_empty() {
                continue;
            }
            page.push(Line::default());
            file_rows.push(page.len());
            let heading =
                Line::styled("━━ ", look.theme.accent).with(file_name(change), look.theme.heading);
            page.extend(heading.wrap(look.width));
            for strip in grid.strips(lines, &partners[file]) {
                let top = page.len();
                hunk_rows.extend(is_heading(strip, lines).then_some(top));
                page.extend(grid.rows(strip, lines, &|at| plain(&lines[at], look), look));
                origins.push(Origin {
                    rows: top..page.len(),
                    file,
                    strip,
                });
            }
        }
        Self {
            diff,
            grid,
            partners,
            origins,
            file_rows,
            hunk_rows,
        }
    }

    fn lines(&self, origin: &Origin) -> &[DiffLine] {
        self.diff.files[origin.file].lines()
    }

    /// The strip in a row, and those below it.
    fn from(&self, row: usize) -> &[Origin] {
        &self.origins[self
            .origins
            .partition_point(|origin| origin.rows.end <= row)..]
    }

    pub fn hides_files(&self) -> bool {
        self.diff.hidden > 0
    }

    /// The file that a row belongs to. `None` above the first file.
    pub fn path_at(&self, row: usize) -> Option<&str> {
        let origin = self
            .from(row)
            .first()
            .filter(|_| self.file_rows.first() <= Some(&row))?;
        Some(&self.diff.files[origin.file].path)
    }

    /// The line in a row, or the nearest that the changed file has. From a heading, that is the first change.
    /// Side by side, the new side is meant unless only the old one is sought.
    pub fn spot_at(&self, row: usize, is_sought: &dyn Fn(&str) -> bool) -> Option<Spot> {
        let origin = self.from(row).first()?;
        let (lines, mut at) = (self.lines(origin), origin.strip.lines().next_back()?);
        let mut sides = origin.strip.lines().map(|at| &lines[at]);
        let meant = sides.rfind(|it| is_sought(&it.text)).unwrap_or(&lines[at]);
        let removed = (meant.kind == DiffLineKind::Removed).then(|| meant.text.clone());
        if lines[at].kind == DiffLineKind::Hunk {
            at += lines[at..]
                .iter()
                .position(DiffLine::is_change)
                .unwrap_or(0);
        }
        let below = lines[at..]
            .iter()
            .take_while(|line| line.kind != DiffLineKind::Hunk);
        let mut nearest = below.chain(lines[..at].iter().rev());
        let found = nearest.find_map(|line| Some((line.numbers[1]?, line.text.clone())));
        let (number, text) = found.unwrap_or((1, String::new()));
        Some(Spot {
            path: self.diff.files[origin.file].stored_paths[1].clone(),
            number,
            text,
            removed,
        })
    }

    /// Like `spot_at`, but a removed line is itself, and has the path that its file had then.
    pub fn line_at(
        &self,
        row: usize,
        is_sought: &dyn Fn(&str) -> bool,
    ) -> Option<(Side, &[u8], u32)> {
        let origin = self.from(row).first()?;
        let (lines, last) = (self.lines(origin), origin.strip.lines().next_back()?);
        let sought = origin.strip.lines().rfind(|&at| is_sought(&lines[at].text));
        let line = match (sought.unwrap_or(last), lines[last].kind) {
            (_, DiffLineKind::Hunk) => lines[last..].iter().find(|it| it.is_change())?,
            (_, DiffLineKind::Remark) => lines.get(last.checked_sub(1)?)?,
            (at, _) => &lines[at],
        };
        let [old_path, new_path] = &self.diff.files[origin.file].stored_paths;
        Some(match line.numbers {
            [_, Some(number)] => (Side::New, new_path, number),
            [number, None] => (Side::Old, old_path, number?),
        })
    }

    /// The row of a line that one of the diff's commits changed. Its later commits may have moved
    /// the line or its file, so the text counts for more than the number.
    pub fn row_of(&self, wanted: &ChangedLine) -> Option<usize> {
        let rated = self.origins.iter().flat_map(|origin| {
            let is_its_file = self.diff.files[origin.file].path == wanted.path;
            origin.strip.lines().filter_map(move |at| {
                let line = &self.lines(origin)[at];
                let [old, new] = line.numbers;
                let number = if wanted.side == Side::Old { old } else { new }?;
                let is_same = line.is_change() && line.text.trim_end_matches('␍') == wanted.text;
                let distance = (!is_its_file, !is_same, number.abs_diff(wanted.number));
                (is_its_file || is_same).then_some((distance, origin.rows.start))
            })
        });
        rated.min().map(|(_, row)| row)
    }

    /// The row that shows what `row` shows in another layout of the same changes.
    pub fn same_place(&self, other: &Self, row: usize) -> Option<usize> {
        let (path, theirs) = (other.path_at(row)?, other.from(row).first()?);
        let file = self.diff.files.iter().position(|file| file.path == path)?;
        let line = theirs.strip.lines().next()?;
        let is_it =
            |origin: &&Origin| origin.file == file && origin.strip.lines().any(|at| at == line);
        let above = theirs.rows.start.saturating_sub(row);
        Some(
            self.origins
                .iter()
                .find(is_it)?
                .rows
                .start
                .saturating_sub(above),
        )
    }

    pub fn has_numbers_at(&self, row: usize, column: usize) -> bool {
        let is_code = |origin: &Origin| {
            origin.rows.contains(&row) && !is_heading(origin.strip, self.lines(origin))
        };
        self.grid.has_numbers_at(column) && self.from(row).first().is_some_and(is_code)
    }

    /// The rows of `page` whose text passes. Code is tested as it is in its file, unwrapped and unnumbered.
    pub fn rows_with(&self, page: &[Line], passes: &dyn Fn(&str) -> bool) -> Vec<usize> {
        let mut rows = self.rows_of_code(page, |_| true, passes);
        let mut above = 0;
        for code in self
            .origins
            .iter()
            .map(|it| &it.rows)
            .chain([&(page.len()..page.len())])
        {
            rows.extend((above..code.start).filter(|&row| passes(&page[row].text())));
            above = code.end;
        }
        rows.sort_unstable();
        rows
    }

    /// Like `rows_with`, among the added and removed lines.
    pub fn changed_rows_with(&self, page: &[Line], passes: &dyn Fn(&str) -> bool) -> Vec<usize> {
        self.rows_of_code(page, DiffLine::is_change, passes)
    }

    fn rows_of_code(
        &self,
        page: &[Line],
        counts: fn(&DiffLine) -> bool,
        passes: &dyn Fn(&str) -> bool,
    ) -> Vec<usize> {
        let has_it = |origin: &&Origin| {
            let mut lines = origin.strip.lines().map(|at| &self.lines(origin)[at]);
            lines.any(|line| counts(line) && passes(&line.text))
        };
        // A long line may fill the screen before it comes to the text.
        let row_of = |origin: &Origin| {
            let found = origin.rows.clone().find(|&row| passes(&page[row].text()));
            found.unwrap_or(origin.rows.start)
        };
        self.origins.iter().filter(has_it).map(row_of).collect()
    }

    /// Replacements, each with its row, for the strips that reach into `wanted`.
    pub fn coloured(&self, wanted: Range<usize>, look: Look<'_>) -> Vec<(usize, Line)> {
        let origins = self.from(wanted.start);
        let origins = &origins[..origins.partition_point(|origin| origin.rows.start < wanted.end)];
        let hunks = origins.par_chunk_by(|_, next| !is_heading(next.strip, self.lines(next)));
        hunks
            .flat_map_iter(|hunk| self.coloured_hunk(hunk, look))
            .collect()
    }

    fn coloured_hunk(&self, hunk: &[Origin], look: Look<'_>) -> Vec<(usize, Line)> {
        let (file, lines) = (hunk[0].file, self.lines(&hunk[0]));
        let mut places: Vec<_> = hunk.iter().flat_map(|it| it.strip.lines()).collect();
        places.sort_unstable();
        places.dedup();
        let mut sides = Sides::new(
            &self.diff.files[file].path,
            places.iter().map(|&at| &lines[at]),
            look,
        );
        let mut painted = FxHashMap::default();
        for at in places {
            let line = &lines[at];
            let mut code = sides.paint(line, look).unwrap_or_else(|| plain(line, look));
            if let Some(partner) = self.partners[file][at] {
                code = with_changed_words(code, line, &lines[partner], look);
            }
            painted.insert(at, code);
        }
        let rows = |origin: &Origin| {
            let rows = self
                .grid
                .rows(origin.strip, lines, &|at| painted[&at].clone(), look);
            origin.rows.clone().zip(rows)
        };
        hunk.iter().flat_map(rows).collect()
    }
}

fn is_heading(strip: Strip, lines: &[DiffLine]) -> bool {
    matches!(strip, Strip::Whole(at) if lines[at].kind == DiffLineKind::Hunk)
}

fn with_changed_words(code: Line, line: &DiffLine, partner: &DiffLine, look: Look<'_>) -> Line {
    let [own, other] = [line, partner].map(|line| shown_text(line, look));
    if line.kind == DiffLineKind::Removed {
        let [removed, _] = pairs::changed_words(&own, &other);
        code.highlighted(removed, look.theme.removed_word)
    } else {
        let [_, added] = pairs::changed_words(&other, &own);
        code.highlighted(added, look.theme.added_word)
    }
}

/// The old and the new side each need a parser of their own.
struct Sides {
    old: Option<Painter>,
    new: Option<Painter>,
}

impl Sides {
    fn new<'a>(path: &str, mut lines: impl Iterator<Item = &'a DiffLine>, look: Look<'_>) -> Self {
        // Without removed lines, the old side would only parse the context a second time.
        let removes = lines.any(|line| line.kind == DiffLineKind::Removed);
        Self {
            old: removes.then(|| Painter::for_file(look, path)).flatten(),
            new: Painter::for_file(look, path),
        }
    }

    fn paint(&mut self, line: &DiffLine, look: Look<'_>) -> Option<Line> {
        let code = shown_text(line, look);
        let paint = |side: &mut Option<Painter>, base| side.as_mut()?.paint(&code, base);
        match line.kind {
            DiffLineKind::Added => paint(&mut self.new, look.theme.added),
            DiffLineKind::Removed => paint(&mut self.old, look.theme.removed),
            DiffLineKind::Context => {
                paint(&mut self.old, Style::new());
                paint(&mut self.new, Style::new())
            }
            DiffLineKind::Hunk | DiffLineKind::Remark => None,
        }
    }
}
