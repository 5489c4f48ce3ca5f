//! What a description says for the changelog: breaking changes, a category, and a squash's changes.

use super::dependency_bot::upstream_changelog_start;
use super::fence::{Fences, Line};
use super::markup::{after_bullet, split_heading};
use super::release_note::says_none;
use super::{title, trailers};
use crate::text;

/// The lines outside code blocks, and before any changelog that a bot quotes. Code reads as blank.
fn own_lines(body: &str) -> impl Iterator<Item = &str> {
    let own = &body[..upstream_changelog_start(body).unwrap_or(body.len())];
    let mut fences = Fences::default();
    text::lines(own).map(move |line| {
        if fences.step(line) == Line::Prose {
            line
        } else {
            ""
        }
    })
}

/// What follows `BREAKING CHANGE:` on its line. The specification wants it in capitals.
pub fn after_breaking_token(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let line = after_bullet(line).unwrap_or(line).trim_start_matches('*');
    let rest = line
        .strip_prefix("BREAKING")?
        .strip_prefix([' ', '-'])?
        .strip_prefix("CHANGE")?;
    let rest = rest.trim_start_matches(['S', '*']).strip_prefix(':')?;
    Some(rest.strip_prefix("**").unwrap_or(rest).trim())
}

/// The text of each `BREAKING CHANGE:` footer: its paragraph, and the next one after a colon.
pub fn breaking(body: &str) -> Vec<String> {
    let footers = breaking_by_change(body).into_iter();
    footers.map(|(_, footer)| footer).collect()
}

/// Each footer, with the listed change whose message it is part of.
pub fn breaking_by_change(body: &str) -> Vec<(Option<&str>, String)> {
    if !body.contains("BREAKING") {
        return Vec::new();
    }
    let mut footers: Vec<(_, String)> = Vec::new();
    let (mut is_open, mut change, mut previous) = (false, None, "");
    for line in own_lines(body) {
        if let Some(start) = after_breaking_token(line) {
            footers.push((change, start.to_owned()));
            is_open = true;
        } else if is_open && let Some((_, footer)) = footers.last_mut() {
            if line.trim().is_empty() {
                is_open = footer.is_empty() || footer.ends_with(':');
            } else if ends_footer(line) {
                is_open = false;
            } else {
                footer.extend([if footer.is_empty() { "" } else { "\n" }, line.trim()]);
            }
        }
        if !is_open && (line.starts_with("* ") || listed_change(line).is_some()) {
            // What follows a list of bare titles is about all of them.
            change = listed_change(line).filter(|_| listed_change(previous).is_none());
        }
        previous = line;
    }
    footers.retain(|(_, footer)| !footer.is_empty() && !says_none(footer));
    footers
}

fn ends_footer(line: &str) -> bool {
    trailers::is_trailer(line)
        || title::bare_closing_verb(line).is_some()
        || listed_change(line).is_some()
        || split_heading(line).is_some()
        || text::strip_prefix_ci(line, "refs:").is_some()
}

/// The category of a `Changelog: fixed` trailer, which other lines may follow.
pub fn category(body: &str, trailers: &[&str]) -> String {
    let in_body = || {
        let lines = body.contains("hangelog:").then(|| own_lines(body));
        lines?.find_map(trailers::changelog_category)
    };
    let category = trailers
        .iter()
        .copied()
        .find_map(trailers::category)
        .or_else(in_body);
    category.unwrap_or("").to_ascii_lowercase()
}

/// The conventional titles in a squash's list of commits, without repeats.
pub fn listed_changes(body: &str) -> Vec<&str> {
    let mut seen = rustc_hash::FxHashSet::default();
    own_lines(body)
        .filter_map(listed_change)
        .filter(|&change| seen.insert(change))
        .collect()
}

/// Every item of a list, in order.
pub fn listed_titles(body: &str) -> Vec<&str> {
    let items = own_lines(body).filter_map(after_bullet);
    items.map(str::trim).collect()
}

fn listed_change(line: &str) -> Option<&str> {
    let item = after_bullet(line).or_else(|| is_nested_change(line).then_some(line))?;
    Some(item.trim()).filter(|item| title::is_conventional(item))
}

/// release-please reads `feat: add tails` without a bullet too. `Test: by hand` and `fix: #12`
/// are a template's fields.
fn is_nested_change(line: &str) -> bool {
    let subject = || line.split_once(": ").map_or("", |it| it.1).trim();
    line.starts_with(|c: char| c.is_ascii_lowercase())
        && subject().contains(' ')
        && !subject().starts_with(['#', '['])
        && !subject().starts_with("http")
}
