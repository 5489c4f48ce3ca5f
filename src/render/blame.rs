//! A file's lines, each run of them beside the change that landed it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use ratatui::style::Style;
use rustc_hash::FxHashMap;

use super::code::Painter;
use super::dates::Dates;
use super::line::Line;
use super::look::Look;
use super::theme::Theme;
use super::words;
use crate::config::DateStyle;
use crate::git::{BlamedLine, FileText, FileVersion};
use crate::history::{EntryKey, EntryRef, History, Tag};
use crate::message::title::conventional_type;
use crate::model::{ObjectId, Time};
use crate::story::Family;
use crate::text;

/// That holds a short hash, or a number of six digits.
const NAME_WIDTH: usize = 7;
/// `11mo`, and `v10.12.3` or a dash.
const AGE_WIDTH: usize = 4;
const RELEASE_WIDTH: usize = 8;
/// A package's tag is cut to this.
const WIDEST_RELEASE: usize = 20;
/// In fewer cells a title's first word would be broken, so it starts in the second row.
const NARROWEST_TITLE: usize = 12;
const GUTTER_WIDTHS: Range<usize> = NAME_WIDTH + AGE_WIDTH + RELEASE_WIDTH + 2..72;
/// Colouring starts this many lines early, so that it most likely starts outside a comment or a string.
const LEAD_IN: usize = 200;

/// What the gutter says of a change.
#[derive(Debug, Default, PartialEq)]
pub struct Label {
    /// `None` for what is not committed, or is newer than the history that was loaded.
    pub entry: Option<EntryKey>,
    /// The commit that wrote the lines, where a plain merge landed them.
    pub writer: Option<ObjectId>,
    name: String,
    pub title: String,
    time: Option<Time>,
    release: String,
}

/// Makes the label of each change once.
#[derive(Default)]
pub struct Labels {
    by_commit: FxHashMap<Option<ObjectId>, Arc<Label>>,
    /// By the paths that the file has had.
    is_in_package: FxHashMap<String, bool>,
}

impl Labels {
    pub fn of(&mut self, history: &History, line: &BlamedLine) -> Arc<Label> {
        let FileVersion { commit, path } = &line.origin.version;
        let make = || {
            let known = self.is_in_package.entry(path.clone());
            let is_in_package = *known.or_insert_with(|| history.package_at(path).is_some());
            Arc::new(Label::of(history, *commit, is_in_package))
        };
        Arc::clone(self.by_commit.entry(*commit).or_insert_with(make))
    }
}

/// Telling an entry's packages reads all its changed trees, which a file outside any makes needless.
fn release_of(entry: EntryRef<'_>, is_in_package: bool) -> Option<Tag<'_>> {
    let own = match is_in_package {
        true => entry.own_release(),
        false => entry.own_main_release().or_else(|| entry.first_release()),
    };
    own.or_else(|| Family::of(entry).shipped_in().first().copied())
}

impl Label {
    fn of(history: &History, commit: Option<ObjectId>, is_in_package: bool) -> Self {
        let without_entry = |name, title: &str| Self {
            name,
            title: title.to_owned(),
            ..Self::default()
        };
        let Some(id) = commit else {
            return without_entry("+".to_owned(), "Not committed yet");
        };
        let commit = history.commit(&id);
        let Some((commit, entry)) = commit.and_then(|it| Some((it, it.entries().next()?))) else {
            return without_entry(id.short(), "Not loaded yet; reload");
        };
        let (entry, writer) = (
            history.entry(entry),
            words::writer(history.entry(entry), commit),
        );
        let title = writer.and_then(|writer| Some(writer.row()?.title()));
        let release = release_of(entry, is_in_package);
        Self {
            entry: Some(entry.key()),
            writer: writer.map(|_| id),
            name: writer.map_or_else(|| words::name(entry), |_| id.short()),
            title: title.unwrap_or(words::row_title(entry)).to_owned(),
            time: Some(entry.time()),
            release: release.map_or("–", |tag| tag.name()).to_owned(),
        }
    }

    /// The gutter beside a run of so many rows. A title that the first lacks room for goes on in the next.
    pub fn rows(&self, width: usize, height: usize, dates: Dates, theme: &Theme) -> Vec<Line> {
        let (name_style, title_style) = match self.entry {
            Some(_) => (theme.number, Style::new()),
            None => (theme.warning, theme.warning),
        };
        let facts = self.age_and_release(dates, theme);
        let mut first = Line::styled(format!("{:NAME_WIDTH$}", self.name), name_style);
        let room = width.saturating_sub(first.width() + 1 + facts.width());
        let mut title = &*without_scope(&self.title, room);
        if room >= NARROWEST_TITLE {
            let start = take_row(&mut title, room, height == 1);
            first.push(format!(" {start}"), title_style);
        }
        first.pad_to(width.saturating_sub(facts.width()));
        first.append(facts);
        let mut rows = vec![first.cut(width)];
        while rows.len() < height && !title.is_empty() {
            let part = take_row(
                &mut title,
                width.saturating_sub(2),
                rows.len() + 1 == height,
            );
            rows.push(Line::styled(format!("  {part}"), title_style));
        }
        rows.resize(height, Line::default());
        rows
    }

    /// The gutter beside a single row.
    pub fn row(&self, width: usize, dates: Dates, theme: &Theme) -> Line {
        self.rows(width, 1, dates, theme).swap_remove(0)
    }

    fn age_and_release(&self, dates: Dates, theme: &Theme) -> Line {
        let (style, Some(time)) = (DateStyle::Relative, self.time) else {
            return Line::default();
        };
        let age = Dates { style, ..dates }.show(time);
        let age = age.trim_end_matches(" ago").trim_start_matches("just ");
        let release = text::cut(&self.release, WIDEST_RELEASE);
        Line::styled(format!(" {age:>AGE_WIDTH$} "), theme.quiet)
            .with(format!("{release:RELEASE_WIDTH$}"), theme.good)
    }
}

/// `fix(scope): text` as `fix: text`, unless it fits. Within one file, most scopes are the same.
fn without_scope(title: &str, room: usize) -> Cow<'_, str> {
    let shorter = || {
        let (word, _) = conventional_type(title).filter(|_| text::width(title) > room)?;
        let (_, subject) = title[word.len()..].strip_prefix('(')?.split_once(')')?;
        Some(format!("{word}{subject}"))
    };
    shorter().map_or(title.into(), Cow::Owned)
}

/// Takes as many words as fit in a row. The last row shows that more were left.
fn take_row<'a>(words: &mut &'a str, width: usize, is_last: bool) -> Cow<'a, str> {
    let (all, rows) = (*words, text::wrap_ranges(words, width.max(1)));
    *words = rows.get(1).map_or("", |next| &all[next.start..]);
    match rows.first() {
        Some(first) if !is_last => all[first.clone()].into(),
        _ => text::cut(all, width),
    }
}

/// How a row's cells are shared between the gutter, the line's number and its text.
#[derive(Clone, Copy)]
pub struct Columns {
    pub gutter: usize,
    digits: usize,
    code: usize,
}

impl Columns {
    pub fn new(file: &FileText, width: usize) -> Self {
        let gutter = (width * 3 / 8)
            .clamp(GUTTER_WIDTHS.start, GUTTER_WIDTHS.end)
            .min(width / 2);
        let digits = file.lines.len().to_string().len();
        Self {
            gutter,
            digits,
            code: width
                .saturating_sub(gutter + digits + " │  ".chars().count())
                .max(1),
        }
    }

    /// A line's text in as many rows as it takes.
    pub fn wrapped(self, code: Line) -> Vec<Line> {
        code.wrap(self.code)
    }

    /// `number` is `None` in the rows that go on with a long line.
    pub fn row(self, mut gutter: Line, number: Option<usize>, code: Line, theme: &Theme) -> Line {
        gutter.pad_to(self.gutter);
        gutter.push(" │ ", theme.border);
        let number = number.map_or_else(|| "↪".to_owned(), |number| number.to_string());
        gutter.push(format!("{number:>0$} ", self.digits), theme.quiet);
        gutter.append(code);
        gutter
    }
}

pub fn plain(line: &str) -> Line {
    Line::styled(text::expand_tabs(line), Style::new())
}

/// The wanted lines in their syntax's colours, each with its place. Empty for a file that has none.
pub fn coloured(file: &FileText, wanted: Range<usize>, look: Look<'_>) -> Vec<(usize, Line)> {
    let Some(mut painter) = Painter::for_file(look, &file.version.path) else {
        return Vec::new();
    };
    let lines = file.lines.iter().enumerate().take(wanted.end);
    let painted = lines
        .skip(wanted.start.saturating_sub(LEAD_IN))
        .filter_map(|(at, line)| {
            Some((at, painter.paint(&text::expand_tabs(line), Style::new())?))
        });
    painted.filter(|(at, _)| wanted.contains(at)).collect()
}
