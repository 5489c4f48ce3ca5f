//! One entry as a page: its header, then its description, raw message or commits; and its reference rows.

use std::sync::Arc;

use ratatui::style::Style;

use super::page::Page;
use super::{Line, Look, Theme, markdown, plain};
use crate::detail::{Description, Related, Relation};
use crate::history::{EntryId, Finding, Index};
use crate::message::{Cited, Markup};
use crate::model::{RefKind, Status};
use crate::{limits, text};

const DOT: &str = " · ";

/// The sign that marks a row, so that colour is never the only signal.
pub fn status_mark(status: Status, theme: &Theme) -> Option<(&'static str, Style)> {
    match status {
        Status::Landed => None,
        Status::Reverted => Some(("✗", theme.bad)),
        Status::PartlyReverted => Some(("±", theme.warning)),
        Status::ReLanded => Some(("↻", theme.warning)),
    }
}

fn with_page(
    index: &Index,
    id: EntryId,
    look: Look<'_>,
    fill: impl FnOnce(&mut Page<'_>),
) -> Vec<Line> {
    let resolve = |cited: Cited<'_>| index.link_for(id, cited);
    let mut page = Page::new(look, index.platform(id), &resolve);
    fill(&mut page);
    page.into_lines()
}

fn header(page: &mut Page<'_>, index: &Index, id: EntryId, reviewers: &[String]) {
    let Look { theme, dates, .. } = page.look;
    let entry = index.entry(id);
    page.put_prose(Line::styled(index.title(id), Style::new().bold()));
    let mut facts = vec![dates.show(index.row(id).time()), index.commit(id).short()];
    facts.extend((!reviewers.is_empty()).then(|| format!("reviewed by {}", reviewers.join(", "))));
    facts.extend(entry.foreign.then(|| "from another repository".to_owned()));
    facts.extend((!entry.on_branch).then(|| "on another branch".to_owned()));
    page.put(
        Line::styled(index.author(id), theme.author)
            .with(DOT, theme.quiet)
            .with(facts.join(DOT), theme.quiet),
    );
    let mut verdict = Line::default();
    for (finding, words) in index.verdict(id) {
        verdict.push(if verdict.is_empty() { "" } else { DOT }, theme.quiet);
        let style = match finding {
            Finding::Delivered => theme.good,
            Finding::Fate(status) => {
                status_mark(status, theme).map_or(theme.quiet, |(_, style)| style.bold())
            }
            Finding::Remark => theme.quiet,
        };
        verdict.push(words, style);
    }
    page.put(verdict);
    page.gap();
}

pub fn description(
    index: &Index,
    id: EntryId,
    description: &Description,
    look: Look<'_>,
) -> Vec<Line> {
    with_page(index, id, look, |page| {
        let pull = &description.pull;
        header(page, index, id, &pull.reviewers);
        if pull.body.is_empty() {
            page.put(Line::styled(
                "Git holds no description.",
                look.theme.quiet.italic(),
            ));
        }
        body(page, &pull.body, description.markup);
        page.gap();
        pull.trailers.iter().for_each(|trailer| {
            page.put_prose(Line::styled(text::clean_line(trailer), look.theme.quiet))
        });
        if pull.refs_cut {
            page.put(Line::styled(
                format!(
                    "[Only the first {} are indexed.]",
                    text::counted(limits::REFERENCES, "reference")
                ),
                look.theme.warning,
            ));
        }
    })
}

/// A body by itself, for tests and fuzzers.
#[cfg(any(test, fuzzing))]
pub fn loose_body(text: &str, markup: Markup, look: Look<'_>) -> Vec<Line> {
    let mut page = Page::new(look, crate::model::Platform::GitHub, &|_| Some(None));
    body(&mut page, text, markup);
    page.into_lines()
}

fn body(page: &mut Page<'_>, body: &str, markup: Markup) {
    match markup {
        Markup::Markdown => markdown::render(page, body),
        Markup::Plain => plain::render(page, body),
    }
    if page.was_flattened {
        page.put(Line::styled(
            format!(
                "[Nesting deeper than {} levels is flattened.]",
                limits::NESTING
            ),
            page.look.theme.warning,
        ));
    }
}

pub fn raw(index: &Index, id: EntryId, description: &Description, look: Look<'_>) -> Vec<Line> {
    with_page(index, id, look, |page| {
        page.put(Line::styled(
            format!(
                "commit {}{DOT}{}",
                index.commit(id),
                index.row(id).format().name()
            ),
            look.theme.quiet,
        ));
        page.gap();
        description
            .raw
            .trim_end()
            .lines()
            .for_each(|line| page.put(Line::styled(text::expand_tabs(line), Style::new())));
    })
}

pub fn commits(index: &Index, id: EntryId, look: Look<'_>) -> Vec<Line> {
    with_page(index, id, look, |page| {
        let theme = look.theme;
        let count = index.brought_in(id).len();
        page.put(Line::styled(
            text::counted(count.max(1), "commit"),
            theme.heading,
        ));
        page.gap();
        for node in index
            .brought_in(id)
            .chain((count == 0).then(|| index.entry(id).node))
            .take(limits::LISTED_COMMITS)
        {
            let Some(row) = index.store.first_row(node) else {
                continue;
            };
            let title = index
                .owner(node)
                .filter(|&owner| index.entry(owner).node == node)
                .map_or(row.title(), |owner| index.title(owner));
            page.hang(Line::styled(
                index.store.ids.get(node).short() + " ",
                theme.number,
            ));
            let line = Line::styled(title, Style::new())
                .with(DOT, theme.quiet)
                .with(index.git_author(node), theme.author);
            page.put_prose(
                line.with(DOT, theme.quiet)
                    .with(look.dates.show(row.time()), theme.quiet),
            );
            page.outdent();
        }
        if count > limits::LISTED_COMMITS {
            page.put(Line::styled(
                format!(
                    "[Only the newest {} are listed.]",
                    text::grouped(limits::LISTED_COMMITS)
                ),
                theme.warning,
            ));
        }
    })
}

/// The widths of the relation and name columns. One long name must not push every title away.
pub fn related_widths(rows: &[Related]) -> [usize; 2] {
    let names = rows
        .iter()
        .map(|row| text::width(&row.name))
        .filter(|&width| width <= 12);
    [
        rows.iter()
            .map(|row| row.relation.words().len())
            .max()
            .unwrap_or(0),
        names.max().unwrap_or(0),
    ]
}

pub fn related_line(
    row: &Related,
    [relation_width, name_width]: [usize; 2],
    theme: &Theme,
) -> Line {
    let style = match row.relation {
        Relation::Cites(RefKind::Fixes)
        | Relation::CitedBy(RefKind::Fixes | RefKind::Backports) => theme.good,
        Relation::Cites(RefKind::Reverts)
        | Relation::CitedBy(RefKind::Reverts)
        | Relation::RevertBackported => theme.bad,
        Relation::Cites(RefKind::MayFix)
        | Relation::PartlyReverts
        | Relation::PartlyRevertedBy
        | Relation::RelandedBy => theme.warning,
        Relation::Cites(RefKind::Backports | RefKind::Includes) => theme.accent,
        _ => theme.quiet,
    };
    let mut line = Line::styled(text::pad(row.relation.words(), relation_width + 2), style);
    line.push_link(&*row.name, theme.number, row.url.as_deref().map(Arc::from));
    line.pad_to(relation_width + 2 + name_width);
    line.push("  ", Style::new());
    line.push(
        row.release
            .as_ref()
            .map(|release| format!("{release}  "))
            .unwrap_or_default(),
        theme.accent,
    );
    line.push(
        if row.inferred { "(inferred)  " } else { "" },
        theme.quiet.italic(),
    );
    line.with(&*row.text, Style::new())
}
