//! Text to find in the body pane.

use std::ops::Range;

use crate::render::Line;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Needle {
    Exact(String),
    Folded(String),
}

impl Needle {
    /// As in less and vim's smartcase, a capital letter makes case matter. `None` when it is blank.
    pub fn new(typed: &str) -> Option<Self> {
        let folded = text::fold(typed);
        match typed.contains(char::is_uppercase) {
            _ if folded.trim().is_empty() => None,
            true => Some(Self::Exact(typed.to_owned())),
            false => Some(Self::Folded(folded)),
        }
    }

    pub fn is_in(&self, line: &str) -> bool {
        match self {
            Self::Exact(needle) => line.contains(needle),
            Self::Folded(needle) => text::fold(line).contains(needle),
        }
    }

    pub fn ranges(&self, line: &str) -> Vec<Range<usize>> {
        let span = |(at, hit): (usize, &str)| at..at + hit.len();
        match self {
            Self::Exact(needle) => line.match_indices(needle).map(span).collect(),
            Self::Folded(needle) => {
                let (folded, origins) = text::fold_with_offsets(line);
                let origin = |hit: Range<usize>| {
                    Some(origins.get(hit.start)?.start..origins.get(hit.end.checked_sub(1)?)?.end)
                };
                folded
                    .match_indices(needle)
                    .map(span)
                    .filter_map(origin)
                    .collect()
            }
        }
    }

    /// The rows in which it starts. A phrase may go on in the next one.
    pub fn rows(&self, page: &[Line]) -> Vec<usize> {
        let starts_in = |&row: &usize| {
            let own = page[row].text();
            let joined = format!("{own} {}", trimmed(page, Some(row + 1)));
            self.is_in(&joined) && self.ranges(&joined).iter().any(|hit| hit.start < own.len())
        };
        (0..page.len()).filter(starts_in).collect()
    }

    /// What to light up in a row, with the parts of a phrase that was wrapped.
    pub fn ranges_in_row(&self, page: &[Line], row: usize) -> Vec<Range<usize>> {
        let text = page.get(row).map(Line::text).unwrap_or_default();
        let (own, indent) = (text.trim_start(), text.len() - text.trim_start().len());
        let before = trimmed(page, row.checked_sub(1)) + " ";
        let joined = format!("{before}{own} {}", trimmed(page, Some(row + 1)));
        let inside = |at: usize| indent + at.saturating_sub(before.len()).min(own.len());
        let ranges = self
            .ranges(&joined)
            .into_iter()
            .map(|hit| inside(hit.start)..inside(hit.end));
        ranges.filter(|range| !range.is_empty()).collect()
    }
}

fn trimmed(page: &[Line], row: Option<usize>) -> String {
    let line = row.and_then(|row| page.get(row));
    line.map_or_else(String::new, |line| line.text().trim().to_owned())
}

#[cfg(test)]
mod tests {
    use ratatui::style::Style;

    use super::*;

    #[test]
    fn a_phrase_is_found_across_a_wrap_and_a_capital_makes_case_matter() {
        let page = ["- tie the Café", "  knot twice", "café knot"]
            .map(|row| Line::styled(row, Style::new()));
        let needle = |typed| Needle::new(typed).unwrap();
        assert_eq!(needle("cafe knot").rows(&page), [0, 2]);
        assert_eq!(needle("Café").rows(&page), [0]);
        let lit = |row| needle("cafe knot").ranges_in_row(&page, row).remove(0);
        assert_eq!([lit(0), lit(1)], [10..15, 2..6]);
        assert_eq!(Needle::new(" "), None);
    }
}
