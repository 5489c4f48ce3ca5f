//! One entry as a page: its header, then its description, raw message or commits.

use ratatui::style::Style;

use super::line::Line;
use super::look::Look;
use super::page::Page;
use super::sync_hint::SyncOffer;
use super::verdict::{self, DOT};
use super::{addresses, markdown, plain, words};
use crate::detail::Description;
use crate::history::EntryRef;
use crate::message::{Cited, Markup};
use crate::story::Family;
use crate::{limits, text};

const UNREADABLE: &str = "This commit can no longer be read; run git fsck.";

pub(super) fn with_page(
    entry: EntryRef<'_>,
    look: Look<'_>,
    fill: impl FnOnce(&mut Page<'_>),
) -> Vec<Line> {
    let resolve = |cited: Cited<'_>| addresses::cited_page(entry, cited);
    let mut page = Page::new(look, entry.platform(), &resolve);
    fill(&mut page);
    page.into_lines()
}

fn header(
    page: &mut Page<'_>,
    entry: EntryRef<'_>,
    family: Option<&Family<'_>>,
    reviewers: &[String],
) {
    let Look { theme, dates, .. } = page.look;
    page.put_prose(Line::styled(words::title(entry), Style::new().bold()));
    let mut facts = vec![dates.show(entry.time()), entry.commit().id().short()];
    facts.extend(entry.forge_says_bot().then(|| "by a bot".to_owned()));
    facts.extend((!reviewers.is_empty()).then(|| format!("reviewed by {}", reviewers.join(", "))));
    let merger = entry.synced_pull().and_then(|pull| pull.merger());
    let merger = merger.and(entry.merged_by());
    facts.extend(merger.map(|login| format!("merged by {login}")));
    facts.extend(
        entry
            .is_foreign()
            .then(|| "from another repository".to_owned()),
    );
    facts.extend((!entry.is_viewed()).then(|| "on another branch".to_owned()));
    let author = Line::styled(entry.author(), theme.author).with(DOT, theme.quiet);
    page.put(author.with(facts.join(DOT), theme.quiet));
    labels(page, entry);
    page.put(verdict::line(entry, family, theme));
    page.gap();
}

fn labels(page: &mut Page<'_>, entry: EntryRef<'_>) {
    let theme = page.look.theme;
    let labels = entry.labels().map(|label| format!("[{label}]"));
    let mut line = Line::styled(labels.collect::<Vec<_>>().join(" "), theme.accent);
    if let Some(milestone) = entry.milestone() {
        let joint = if line.width() > 0 { DOT } else { "" };
        line.push(format!("{joint}milestone {milestone}"), theme.quiet);
    }
    if line.width() > 0 {
        page.put(line);
    }
}

/// Says why there is no description, and whether a sync would bring one.
fn absence(page: &mut Page<'_>, entry: EntryRef<'_>, description: &Description) {
    let offer = SyncOffer {
        key: page.look.sync_key,
        now: page.look.dates.now,
    };
    let is_empty_on_forge = entry.synced_pull().is_some_and(|it| !it.has_description());
    let words = match offer.for_entry(entry) {
        Some(offer) if !description.pull.body.is_empty() => {
            format!("Its commits stand in for a description. {offer}")
        }
        Some(offer) => format!("Git holds no description. {offer}"),
        None if !description.pull.body.is_empty() => return,
        None if is_empty_on_forge => "It has no description.".to_owned(),
        None => "Git holds no description.".to_owned(),
    };
    page.put(Line::styled(words, page.look.theme.quiet.italic()));
    page.gap();
}

/// `family` is `None` while it is still being worked out.
pub fn description(
    entry: EntryRef<'_>,
    family: Option<&Family<'_>>,
    description: &Description,
    look: Look<'_>,
) -> Vec<Line> {
    with_page(entry, look, |page| {
        let (pull, theme) = (&description.pull, look.theme);
        header(page, entry, family, &pull.reviewers);
        if description.raw.is_none() {
            page.put(Line::styled(UNREADABLE, theme.warning));
        } else if description.lacks_borrowed {
            let notice = "Some of its commits can no longer be read; run git fsck.";
            page.put(Line::styled(notice, theme.warning));
        } else if let Some(error) = &description.store_error {
            page.put(Line::styled(
                text::clean_line(&format!("[{error}]")),
                theme.warning,
            ));
        }
        if let Some(note) = pull
            .release_note
            .text()
            .filter(|_| description.note_is_fragment)
        {
            markdown::release_note(page, note);
            page.gap();
        }
        body(page, &pull.body, description.markup);
        page.gap();
        for trailer in &pull.trailers {
            page.put_prose(Line::styled(text::clean_line(trailer), theme.quiet));
        }
        let is_whole = description.raw.is_some()
            && !description.lacks_borrowed
            && description.store_error.is_none();
        if description.is_borrowed && is_whole {
            page.gap();
            absence(page, entry, description);
        }
        if pull.batch_cut {
            let limit = text::counted(limits::BATCH, "PR");
            page.put(Line::styled(
                format!("[Only the first {limit} of its batch are indexed.]"),
                theme.warning,
            ));
        }
        if pull.refs_cut {
            let limit = text::counted(limits::REFERENCES, "reference");
            page.put(Line::styled(
                format!("[Only the first {limit} are indexed.]"),
                theme.warning,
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
        let notice = format!(
            "[Nesting deeper than {} levels is flattened.]",
            limits::NESTING
        );
        page.put(Line::styled(notice, page.look.theme.warning));
    }
}

pub fn raw(entry: EntryRef<'_>, description: &Description, look: Look<'_>) -> Vec<Line> {
    with_page(entry, look, |page| {
        let heading = format!(
            "commit {}{DOT}{}",
            entry.commit().id(),
            entry.format().name()
        );
        page.put(Line::styled(heading, look.theme.quiet));
        page.gap();
        let message = description.raw.as_deref().unwrap_or(UNREADABLE);
        for line in message.trim_end().lines() {
            page.put(Line::styled(text::expand_tabs(line), Style::new()));
        }
    })
}
