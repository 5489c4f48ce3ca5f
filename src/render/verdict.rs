//! An entry's story in one line.

use ratatui::style::Style;

use super::line::Line;
use super::line_table::some_of;
use super::theme::Theme;
use super::words::name;
use crate::history::{Backport, EntryRef, Evidence, Extent, Finding, Story, When};
use crate::limits;
use crate::model::Status;

pub const DOT: &str = " · ";

/// The sign that marks a row, so that colour is never the only signal.
pub fn status_mark(status: Status, theme: &Theme) -> Option<(&'static str, Style)> {
    match status {
        Status::Landed => None,
        Status::Reverted => Some(("✗", theme.bad)),
        Status::PartlyReverted => Some(("±", theme.warning)),
        Status::ReLanded => Some(("↻", theme.warning)),
    }
}

pub fn line(story: &Story<'_>, theme: &Theme) -> Line {
    let mut line = Line::default();
    for finding in story.verdict() {
        line.push(if line.is_empty() { "" } else { DOT }, theme.quiet);
        line.push(words(&finding, story.entry()), style(&finding, theme));
    }
    line
}

fn style(finding: &Finding<'_>, theme: &Theme) -> Style {
    match finding {
        Finding::Shipped(_) | Finding::Backported(_) => theme.good,
        Finding::Reverted {
            extent: Extent::Whole,
            ..
        } => theme.bad.bold(),
        Finding::Reverted { .. } | Finding::Relanded { .. } => theme.warning.bold(),
        _ => theme.quiet,
    }
}

fn words(finding: &Finding<'_>, entry: EntryRef<'_>) -> String {
    match finding {
        Finding::Shipped(tags) => {
            format!("shipped in {}", some_of(tags.iter().map(|tag| tag.name())))
        }
        &Finding::Reverted {
            by,
            extent,
            evidence,
            when,
        } => {
            let partly = if extent == Extent::Part {
                "partly "
            } else {
                ""
            };
            let when = match when {
                Some(When::Before(tag)) => format!(" before {}", tag.name()),
                Some(When::In(tag)) => format!(" in {}", tag.name()),
                None => String::new(),
            };
            let doubt = if evidence != Evidence::Stated {
                " (inferred)"
            } else {
                ""
            };
            format!("{partly}reverted by {}{when}{doubt}", name(by))
        }
        Finding::Relanded { by } => format!("re-landed by {}", name(*by)),
        Finding::Unreleased { tagged: Some(tag) } => {
            format!("in no release yet (tagged {})", tag.name())
        }
        Finding::Unreleased { tagged: None } => "in no release yet".to_owned(),
        Finding::ReleasesLoading => "reading releases…".to_owned(),
        Finding::Backported(copies) => {
            let mut places: Vec<_> = copies.iter().map(place).collect();
            places.dedup();
            format!("backported to {}", places.join(", "))
        }
        Finding::BackportOf(originals) => {
            // A pick keeps its original's number, which then tells nothing.
            let name = |&original: &EntryRef<'_>| match original.number() == entry.number() {
                true => original.commit().id().short(),
                false => name(original),
            };
            let names: Vec<_> = originals.iter().map(name).collect();
            format!("backport of {}", names.join(", "))
        }
        Finding::NoRevertFound => "no revert found".to_owned(),
        Finding::Comparing => "comparing files…".to_owned(),
        Finding::Cut => format!(
            "only the first {} reverts and backports are followed",
            limits::STORY_EVENTS
        ),
    }
}

fn place(backport: &Backport<'_>) -> String {
    match *backport {
        Backport::Shipped(tag) => tag.name().to_owned(),
        Backport::Reverted(copy) => format!("{} (reverted)", name(copy)),
        Backport::Partial(copy) => format!("{} (in part)", name(copy)),
        Backport::Unreleased(copy) => format!("{} (unreleased)", name(copy)),
    }
}
