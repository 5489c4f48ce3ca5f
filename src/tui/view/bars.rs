//! The top row, with the search box and the count, and the bottom row, with hints or a notice.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::{Clear, Widget};

use super::paint::{paint, paint_right};
use crate::render::{Line, words};
use crate::text;
use crate::tui::app::{App, Load, Overlay, Picking, Prompt};
use crate::tui::events::{Notice, View};
use crate::tui::keys::{Action, Mode};
use crate::tui::layout::Pane;

const PROMPT: &str = " > ";
/// The count gives way before the query has less room than this.
const QUERY_ROOM: usize = 24;

pub fn search(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = &app.theme;
    let is_typing = app.mode() == Mode::Typing;
    paint(
        buffer,
        area,
        0,
        &Line::styled(
            PROMPT,
            if is_typing {
                theme.accent.bold()
            } else {
                theme.quiet
            },
        ),
    );
    let mut summary = match app.load {
        Load::First { commits_read } => Line::styled(
            format!(" loading… {} ", text::counted(commits_read, "commit")),
            theme.warning,
        ),
        Load::Again => Line::styled(" reloading… ", theme.warning),
        Load::Done => Line::default(),
    };
    if let Some(activity) = &app.sync.activity {
        summary.push(format!(" {activity} "), theme.warning);
    }
    if let Some(results) = &app.list.results {
        if let Some(progress) = results.progress {
            summary.push(format!(" {} ", words::scanning(progress)), theme.warning);
        }
        let hits = if results.are_near_misses() {
            0
        } else {
            app.list.match_count()
        };
        summary.push(
            format!(
                " {} of {}  ",
                text::grouped(hits),
                text::grouped(results.history.listed().len())
            ),
            theme.quiet,
        );
        summary.push(
            format!("{} ", text::cut(&results.history.scope().name, 24)),
            theme.accent,
        );
        summary.push(
            if results.history.gap().is_some() {
                "(history cut) "
            } else {
                ""
            },
            theme.warning,
        );
    }
    let summary = summary.cut(usize::from(area.width).saturating_sub(QUERY_ROOM));
    paint_right(buffer, area, &summary);
    let width = area
        .width
        .saturating_sub((PROMPT.len() + summary.width()) as u16);
    let field = Rect {
        x: area.x + PROMPT.len() as u16,
        width,
        ..area
    }
    .intersection(area);
    if !is_typing {
        paint(
            buffer,
            field,
            0,
            &Line::styled(app.search.text(), Style::new()),
        );
    } else if !field.is_empty() {
        app.search.area.render(field, buffer);
    }
}

/// The offered values cover the top border, so that they hide no hit.
pub fn offers(app: &App, buffer: &mut Buffer) {
    let (offers, theme) = (&app.offers, &app.theme);
    let area = Rect {
        y: 1,
        height: 1,
        ..buffer.area
    }
    .intersection(buffer.area);
    if offers.shown.is_empty() || area.is_empty() {
        return;
    }
    let word = |(at, value): (usize, &String)| {
        let style = if at == offers.selected {
            theme.accent.bold().reversed()
        } else {
            theme.accent
        };
        Line::styled(
            format!(" {} ", text::clean_line(offers.label(value))),
            style,
        )
    };
    let words: Vec<_> = offers.shown.iter().enumerate().map(word).collect();
    let room = usize::from(area.width).saturating_sub(PROMPT.len());
    let fits_from = |&first: &usize| {
        words[first..=offers.selected]
            .iter()
            .map(Line::width)
            .sum::<usize>()
            <= room
    };
    let first = (0..offers.selected)
        .find(fits_from)
        .unwrap_or(offers.selected);
    let mut line = Line::styled("  ", Style::new());
    words
        .into_iter()
        .skip(first)
        .for_each(|word| line.append(word));
    Clear.render(area, buffer);
    paint(buffer, area, 0, &line.cut(area.width.into()));
}

pub fn status(app: &App, area: Rect, buffer: &mut Buffer) {
    if let Some(Prompt::Find { typed, .. }) = &app.prompt {
        let label = Line::styled(" Find: ", app.theme.accent.bold());
        paint(buffer, area, 0, &label);
        let x = area.x + label.width() as u16;
        let field = Rect { x, ..area }.intersection(area);
        if !field.is_empty() {
            typed.area.render(field, buffer);
        }
        return;
    }
    let problem = app.list.results.as_ref().and_then(|results| {
        // Near misses leave the list no room for saying why.
        let miss = results.miss.as_ref().filter(|_| results.are_near_misses());
        miss.or(results.problem.as_ref())
    });
    if let Some(Prompt::Confirm { question, .. }) = &app.prompt {
        let line = Line::styled(format!(" {question}"), app.theme.warning.bold());
        return paint(buffer, area, 0, &line.cut(area.width.into()));
    }
    let line = match (&app.notice, problem) {
        // Half a value is no mistake yet.
        (None, _) if app.offers.completed().is_some() => {
            let hint =
                |key, words| Line::styled(key, app.theme.accent).with(words, app.theme.quiet);
            let mut line = hint(" Tab", " complete ");
            line.append(hint(" →", " next value"));
            line
        }
        (Some(Notice::Done(words)), _) => Line::styled(format!(" {words}"), app.theme.good),
        (Some(Notice::Problem(words)), _) => return whole_problem(app, words, area, buffer),
        (None, Some(words)) => Line::styled(format!(" ! {words}"), app.theme.warning),
        (None, None) => hints(app, area.width.into()),
    };
    paint(buffer, area, 0, &line.cut(area.width.into()));
}

/// A remedy comes last, so a long notice grows upward over the panes. The next key clears it.
fn whole_problem(app: &App, words: &str, bottom: Rect, buffer: &mut Buffer) {
    const SIGN: &str = " ! ";
    let room = usize::from(bottom.width).saturating_sub(SIGN.len());
    let mut lines = Line::styled(words, app.theme.warning).wrap(room);
    // The search box keeps the top row.
    lines.truncate(bottom.y.max(1).into());
    let above = u16::try_from(lines.len().saturating_sub(1)).unwrap_or(0);
    let area = Rect {
        y: bottom.y.saturating_sub(above),
        height: bottom.height + above,
        ..bottom
    };
    Clear.render(area.intersection(buffer.area), buffer);
    for (row, words) in lines.into_iter().enumerate() {
        let mut line = Line::styled(if row == 0 { SIGN } else { "   " }, app.theme.warning);
        line.append(words);
        paint(buffer, area, row, &line);
    }
}

/// As many hints as fit, but always help and quit.
fn hints(app: &App, width: usize) -> Line {
    use Action::*;
    type Hints = &'static [(&'static [Action], &'static str)];
    let offered: Hints = match (app.focus, app.body.view) {
        _ if app.overlay != Overlay::None => &[(&[Up, Down], "scroll"), (&[Cancel], "close")],
        (Pane::Search | Pane::List, _) if app.picking != Picking::Off => &[
            (&[Up, Down], "select"),
            (&[Accept], "pick"),
            (&[NextPane], "panes"),
            (&[Diff], "diff"),
        ],
        (Pane::Search, _) => &[
            (&[Up, Down], "select"),
            (&[Accept], "read"),
            (&[Cancel], "clear"),
            (&[NextPane], "and then:"),
            (&[Diff], "diff"),
            (&[Commits], "commits"),
            (&[Open], "open"),
            (&[CopyLink], "copy"),
        ],
        (Pane::References, _) => &[
            (&[Accept], "follow"),
            (&[Back, Forward], "back, forward"),
            (&[Open], "open"),
            (&[CopyLink], "copy"),
            (&[Search], "search"),
        ],
        (Pane::List, _) if app.blame.is_some() && app.found().is_some() => &[
            (&[Before], "before this change"),
            (&[NextHit, PreviousHit], "next, previous hit"),
            (&[Diff], "diff"),
            (&[Cancel], "clear"),
        ],
        _ if app.found().is_some() => &[
            (&[NextHit, PreviousHit], "next, previous hit"),
            (&[Find], "find"),
            (&[Cancel], "clear"),
        ],
        (Pane::List, _) if app.blame.is_some() => &[
            (&[Before], "before this change"),
            (&[Back, Forward], "retrace"),
            (&[Diff], "diff"),
            (&[Find], "find"),
            (&[Edit], "edit"),
            (&[Open], "open"),
            (&[NextPane], "panes"),
            (&[Zoom], "zoom"),
            (&[Cancel], "leave"),
        ],
        (_, View::Commits) => &[
            (&[Accept], "open the commit"),
            (&[NextPane], "panes"),
            (&[Find], "find"),
            (&[Cancel], "back"),
        ],
        (_, View::Diff(_) | View::Commit(_)) => &[
            (&[AllFiles], "all files"),
            (&[PreviousFile, NextFile], "file"),
            (&[PreviousHunk, NextHunk], "hunk"),
            (&[Find], "find"),
            (&[Blame], "blame"),
            (&[SideBySide], "sides"),
            (&[Edit], "edit"),
            (&[NextPane], "panes"),
            (&[Zoom], "zoom"),
            (&[Cancel], "back"),
        ],
        (Pane::List | Pane::Body, _) => &[
            (&[Search], "search"),
            (&[NextPane], "panes"),
            (&[Commits], "commits"),
            (&[Diff], "diff"),
            (&[Why], "why"),
            (&[Later], "later"),
            (&[Find], "find"),
            (&[Raw], "raw"),
            (&[Open], "open"),
            (&[Zoom], "zoom"),
            (&[CopyLink], "copy"),
            (&[NextHit], "next hit"),
        ],
    };
    let hint = |&(actions, words): &(&[Action], &str)| {
        // The search box also tells of the keys that work once it is left.
        let mode = |action| match action {
            Diff | Commits | Open | CopyLink if app.picking == Picking::Off => Mode::Browsing,
            _ => app.mode(),
        };
        let keys = actions
            .iter()
            .map(|&action| app.keymap.keys(action, mode(action)).next())
            .collect::<Option<Vec<_>>>()?;
        Some(
            Line::styled(
                format!(" {}", keys.join(" ").replace("Up Down", "↑↓")),
                app.theme.accent,
            )
            .with(format!(" {words} "), app.theme.quiet),
        )
    };
    let always: Vec<_> = [(&[Help][..], "help"), (&[Quit], "quit")]
        .iter()
        .filter_map(hint)
        .collect();
    let mut room = width.checked_sub(always.iter().map(Line::width).sum());
    let applies =
        |(actions, _): &&(&[Action], &str)| *actions != [AllFiles] || app.body.hides_files();
    let fitting = offered
        .iter()
        .filter(applies)
        .filter_map(hint)
        .take_while(|hint| {
            room = room.and_then(|room| room.checked_sub(hint.width()));
            room.is_some()
        });
    Line {
        spans: fitting
            .chain(always.iter().cloned())
            .flat_map(|hint| hint.spans)
            .collect(),
    }
}
