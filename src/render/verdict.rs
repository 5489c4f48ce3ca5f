//! An entry's story in one line.

use ratatui::style::Style;

use super::line::Line;
use super::line_table::some_of;
use super::theme::Theme;
use super::words::name;
use crate::history::{EntryRef, Tag};
use crate::limits;
use crate::model::Status;
use crate::story::{Evidence, Family, Finding, LaterFix, Place, State, Turn, When};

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

/// `family` is `None` while it is still being worked out. Nothing is said meanwhile that might change.
pub fn line(entry: EntryRef<'_>, family: Option<&Family<'_>>, theme: &Theme) -> Line {
    let Some(family) = family else {
        let waiting = match entry.tables().is_loading() {
            true => "reading releases…",
            false => "comparing files…",
        };
        return Line::styled(waiting, theme.quiet);
    };
    let mut line = Line::default();
    for finding in family.verdict() {
        line.push(if line.is_empty() { "" } else { DOT }, theme.quiet);
        line.push(words(&finding, entry), style(&finding, theme));
    }
    line
}

fn style(finding: &Finding<'_>, theme: &Theme) -> Style {
    match finding {
        Finding::Shipped(_) | Finding::Backported(_) | Finding::AlsoIn(_) => theme.good,
        Finding::Reverted {
            is_partial: false, ..
        } => theme.bad.bold(),
        Finding::Reverted { .. }
        | Finding::Relanded(_)
        | Finding::Outlasted(_)
        | Finding::FixedLater(_)
        | Finding::RevertedOn(_) => theme.warning.bold(),
        Finding::Affects(runs) if !runs.is_empty() => theme.warning,
        _ => theme.quiet,
    }
}

fn words(finding: &Finding<'_>, entry: EntryRef<'_>) -> String {
    let name_of = |turn: &Turn| name(entry.other(turn.piece.entry));
    let joined = |mut parts: Vec<String>| {
        parts.dedup();
        some_of(parts.iter().map(String::as_str))
    };
    match finding {
        Finding::Shipped(tags) => {
            format!("shipped in {}", some_of(tags.iter().map(|tag| tag.name())))
        }
        &Finding::Reverted {
            by,
            is_partial,
            when,
        } => {
            let partly = if is_partial { "partly " } else { "" };
            let when = match when {
                Some(When::Before(tag)) => format!(" before {}", tag.name()),
                Some(When::In(tag)) => format!(" in {}", tag.name()),
                None => String::new(),
            };
            let doubt = if by.evidence > Evidence::Message {
                " (inferred)"
            } else {
                ""
            };
            format!("{partly}reverted by {}{when}{doubt}", name_of(by))
        }
        Finding::Relanded(by) => format!("re-landed by {}", name_of(by)),
        Finding::Outlasted(by) => format!("its lines outlasted the revert {}", name_of(by)),
        Finding::Unreleased { tagged: Some(tag) } => {
            format!("in no release yet (tagged {})", tag.name())
        }
        Finding::Unreleased { tagged: None } => "in no release yet".to_owned(),
        Finding::UnreleasedHere => "not yet released on its own line".to_owned(),
        Finding::Backported(places) => {
            format!(
                "backported to {}",
                joined(places.iter().map(place).collect())
            )
        }
        Finding::AlsoIn(places) => {
            format!("also in {}", joined(places.iter().map(place).collect()))
        }
        Finding::RevertedOn(places) => {
            let on_line = |it: &Place<'_>| match it.state {
                State::Has => format!("reverted and re-landed on {}", line_of(it)),
                State::Reverted => format!("reverted on {}", line_of(it)),
                _ => format!("partly reverted on {}", line_of(it)),
            };
            joined(places.iter().map(on_line).collect())
        }
        Finding::BackportOf(originals) => {
            // A pick keeps its original's number, which then tells nothing.
            let name = |&original: &EntryRef<'_>| match original.number() == entry.number() {
                true => original.commit().id().short(),
                false => name(original),
            };
            format!(
                "backport of {}",
                joined(originals.iter().map(name).collect())
            )
        }
        Finding::Affects(runs) if runs.is_empty() => "affects no release".to_owned(),
        Finding::Affects(runs) => {
            let doubt = if entry.names_unknown_cause() {
                "at least "
            } else {
                ""
            };
            format!("affects {doubt}{}", joined(runs.iter().map(span).collect()))
        }
        Finding::FixedLater(fixes) => {
            format!(
                "fixed later by {}",
                joined(fixes.iter().map(later_fix).collect())
            )
        }
        Finding::NoRevertFound => "no revert found".to_owned(),
        Finding::Cut => format!(
            "of its chain of reverts, only the first {} and the last are followed",
            limits::CHAINED_REVERTS
        ),
    }
}

fn span([first, last]: &[Tag<'_>; 2]) -> String {
    match first == last {
        true => first.name().to_owned(),
        false => format!("{} to {}", first.name(), last.name()),
    }
}

fn later_fix(fix: &LaterFix<'_>) -> String {
    let release = fix.release.map_or("unreleased", Tag::name);
    format!("{} ({release})", name(fix.by))
}

/// By its branch where it has one.
fn line_of(place: &Place<'_>) -> String {
    let named = (place.branch.map(|it| it.name())).or(place.release.map(|it| it.name()));
    named.map_or_else(|| name(place.by), str::to_owned)
}

fn place(place: &Place<'_>) -> String {
    let remark = match (place.state, place.release) {
        (State::Reverted, _) => "reverted",
        (State::PartlyReverted, _) => "partly reverted",
        (State::PartlyCopied | State::Missing, _) => "in part",
        (State::Has, None) => "unreleased",
        (State::Has, Some(_)) if place.branch.is_none() => return line_of(place),
        (State::Has, Some(tag)) => tag.name(),
    };
    format!("{} ({remark})", line_of(place))
}
