//! The list pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Margin;
use ratatui::style::Style;

use super::paint::{caption, mark_selected, paint};
use crate::history::{History, Kind};
use crate::query::{Hit, Match};
use crate::render::{self, Line, SyncOffer, addresses, words};
use crate::text;
use crate::tui::app::{App, ListRow, Load};
use crate::tui::events::Results;
use crate::tui::layout::{Areas, Pane};

/// Titles are what people read, so the author appears only while they keep this much.
const TITLE_ROOM: usize = 60;
/// Why an entry was found can matter more than its title.
const TITLE_ROOM_BESIDE_WHY: usize = 18;
/// People look for a change by its time more than by its author, so the date may take more.
const TITLE_ROOM_BESIDE_DATE: usize = 26;
const AUTHOR_WIDTH: usize = 14;

/// Zero for a column that is left out.
struct Columns {
    name: usize,
    title: usize,
    why: usize,
    author: usize,
    date: usize,
}

impl Columns {
    fn new(app: &App, history: &History, hits: &[Hit], width: usize) -> Self {
        let widest = |measure: &dyn Fn(&Hit) -> usize| hits.iter().map(measure).max().unwrap_or(0);
        let name = widest(&|hit| words::name(history.entry(hit.entry)).len());
        let mut title = width.saturating_sub(name + 3);
        let mut take = |wanted: usize, kept: usize| {
            let fits = wanted > 0 && title > kept + wanted;
            title -= if fits { wanted + 1 } else { 0 };
            if fits { wanted } else { 0 }
        };
        let why = take(widest(&|hit| why(hit).len()), TITLE_ROOM_BESIDE_WHY);
        let date = take(app.dates.width(), TITLE_ROOM_BESIDE_DATE);
        let author = take(AUTHOR_WIDTH, TITLE_ROOM);
        Self {
            name,
            title,
            why,
            author,
            date,
        }
    }
}

/// A title hit shows why by its highlighted letters.
fn why(hit: &Hit) -> &'static str {
    if let Some(pick) = hit.pick {
        return render::plan::step(pick);
    }
    hit.why
        .filter(|&why| why != Match::Title)
        .map_or("", words::match_word)
}

pub fn draw(app: &App, areas: &Areas, buffer: &mut Buffer) {
    let (area, theme) = (areas.inside(Pane::List), &app.theme);
    let name = match &app.list.results {
        Some(results) if results.are_near_misses() => "Near misses",
        Some(Results {
            onto: Some(branch), ..
        }) => &format!("Picks onto {branch}"),
        _ => "Merges",
    };
    caption(app, app.focus == Pane::List, areas.list, buffer, name, "");
    let Some(results) = app
        .list
        .results
        .as_ref()
        .filter(|results| !results.hits.is_empty())
    else {
        let area = area.inner(Margin::new(1, 0));
        let lines = empty_message(app)
            .into_iter()
            .flat_map(|line| line.wrap(area.width.into()));
        return lines
            .enumerate()
            .for_each(|(row, line)| paint(buffer, area, row, &line));
    };
    let rows: Vec<_> = app.list.rows(area.height.into()).collect();
    let visible: Vec<_> = rows
        .iter()
        .filter_map(|row| {
            if let ListRow::Hit(place) = row {
                Some(results.hits[*place])
            } else {
                None
            }
        })
        .collect();
    let columns = Columns::new(app, &results.history, &visible, area.width.into());
    for (at, row) in rows.into_iter().enumerate() {
        match row {
            ListRow::Release(tag) => {
                let name = tag.map_or("unreleased", |tag| results.history.tag(tag).name());
                let line = Line::styled(" ── ", theme.border)
                    .with(name, theme.good.bold())
                    .with(" ", theme.border);
                let rule = "─".repeat(usize::from(area.width).saturating_sub(line.width() + 1));
                paint(buffer, area, at, &line.with(rule, theme.border));
            }
            ListRow::Hit(place) => {
                paint(
                    buffer,
                    area,
                    at,
                    &hit_line(app, &results.history, &results.hits[place], &columns),
                );
                if place == app.list.selected {
                    mark_selected(buffer, area, at, theme);
                }
            }
        }
    }
}

fn hit_line(app: &App, history: &History, hit: &Hit, columns: &Columns) -> Line {
    let (theme, entry) = (&app.theme, history.entry(hit.entry));
    let matched = |words: &str, style| {
        Line::styled(words, style).highlighted(app.list.highlighter.in_title(words), theme.hit)
    };
    let is_quiet = entry.kind() == Kind::Direct || entry.is_foreign();
    let mut line = Line::styled(" ", Style::new());
    let mut column = |part: Line, width: usize| {
        if width > 0 {
            let mut part = part.cut(width);
            part.pad_to(width + 1);
            line.append(part);
        }
    };
    let name_style = if entry.number().is_some() && !entry.is_foreign() {
        theme.number
    } else {
        theme.quiet
    };
    let name = words::name(entry);
    column(
        if matches!(hit.why, Some(Match::Title | Match::Body)) {
            Line::styled(name, name_style)
        } else {
            matched(&name, name_style)
        },
        columns.name,
    );

    let mut title = Line::styled(
        if entry.nested_in().is_some() {
            "↳ "
        } else {
            ""
        },
        theme.quiet,
    );
    if let Some((mark, style)) = entry
        .known_status()
        .and_then(|it| render::status_mark(it, theme))
    {
        title.push(format!("{mark} "), style.bold());
    }
    if entry.is_foreign() {
        title.push("(foreign) ", theme.quiet);
    } else if !entry.is_viewed() {
        title.push(format!("({}) ", words::whereabouts(entry)), theme.good);
    }
    title.append(matched(
        words::row_title(entry),
        if is_quiet { theme.quiet } else { Style::new() },
    ));
    column(title, columns.title);
    column(
        Line::styled(
            why(hit),
            if let Some(pick) = hit.pick {
                render::plan::style(pick, theme)
            } else if hit.why <= Some(Match::Fixes) {
                theme.good
            } else {
                theme.quiet
            },
        ),
        columns.why,
    );
    column(matched(entry.author(), theme.author), columns.author);
    column(
        Line::styled(app.dates.show(entry.time()), theme.quiet),
        columns.date,
    );
    line
}

fn empty_message(app: &App) -> Vec<Line> {
    let theme = &app.theme;
    let Some(results) = app.list.results.as_ref().filter(|_| app.is_settled()) else {
        return vec![Line::styled(
            if app.load == Load::Done {
                ""
            } else {
                "Loading…"
            },
            theme.quiet,
        )];
    };
    let mut lines = vec![Line::styled("No match", Style::new().bold())];
    let key = app.sync_key();
    let offer = SyncOffer {
        key: key.as_deref(),
        now: jiff::Timestamp::now(),
    };
    if let Some(problem) = &results.problem {
        lines.push(Line::styled(problem, theme.warning));
    } else if let Some(miss) = &results.miss {
        lines.push(Line::styled(miss, Style::new()));
    } else if let Some(hint) = offer.for_query(&results.history, &results.query) {
        let url = addresses::queried_page(&results.history, &results.query);
        lines.push(Line::styled(hint, theme.quiet));
        lines.extend(url.map(|url| Line::styled(text::clean_line(&url), theme.link)));
    }
    lines
}
