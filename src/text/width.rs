//! Measuring, cutting and wrapping by terminal cells.

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

const TAB_STOP: usize = 4;

/// Summed per grapheme, because that is how a screen buffer places text.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.graphemes(true).map(UnicodeWidthStr::width).sum()
    }
}

/// Each grapheme's byte offset, text and width.
fn cells(text: &str) -> Box<dyn Iterator<Item = (usize, &str, usize)> + '_> {
    if text.is_ascii() {
        Box::new((0..text.len()).map(|at| (at, &text[at..=at], 1)))
    } else {
        Box::new(
            text.grapheme_indices(true)
                .map(|(at, grapheme)| (at, grapheme, grapheme.width())),
        )
    }
}

/// At most `columns` cells, ending in `…` when something was left out.
pub fn cut(text: &str, columns: usize) -> Cow<'_, str> {
    if width(text) <= columns {
        return Cow::Borrowed(text);
    }
    let mut used = 0;
    for (at, _, cell) in cells(text) {
        used += cell;
        if used >= columns {
            return Cow::Owned(format!(
                "{}{}",
                &text[..at],
                if columns > 0 { "…" } else { "" }
            ));
        }
    }
    Cow::Borrowed(text)
}

/// Exactly `columns` cells.
pub fn pad(text: &str, columns: usize) -> String {
    let text = cut(text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(&text))))
}

pub fn expand_tabs(line: &str) -> Cow<'_, str> {
    if !line.contains('\t') {
        return Cow::Borrowed(line);
    }
    let mut out = String::new();
    let mut pieces = line.split('\t').peekable();
    while let Some(piece) = pieces.next() {
        out.push_str(piece);
        if pieces.peek().is_some() {
            out.push_str(&" ".repeat(TAB_STOP - width(piece) % TAB_STOP));
        }
    }
    Cow::Owned(out)
}

/// Breaks one line at spaces, or inside a word wider than the line. Only spaces at a break are dropped.
pub fn wrap_ranges(text: &str, columns: usize) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let (mut start, mut used) = (0, 0);
    // Where the current word began, and the cells used before it.
    let (mut word, mut before_word) = (0, 0);
    for (at, grapheme, cell) in cells(text) {
        if grapheme == " " {
            used += 1;
            (word, before_word) = (at + 1, used);
            continue;
        }
        if used + cell > columns && word > start {
            let kept = text[start..word].trim_end_matches(' ').len();
            if kept > 0 {
                lines.push(start..start + kept);
                (start, used) = (word, used - before_word);
            } else if before_word >= columns {
                (start, used) = (word, used - before_word);
            }
        }
        if used + cell > columns && at > start {
            lines.push(start..at);
            (start, used, word) = (at, 0, at);
        }
        used += cell;
    }
    lines.push(start..start + text[start..].trim_end_matches(' ').len());
    lines
}

/// Terminals disagree on the width of joined, toned and restyled emoji. They agree on its first character.
pub fn steady_grapheme(grapheme: &str) -> Option<&str> {
    let first = grapheme.chars().next()?.len_utf8();
    let unsteady = |c| {
        matches!(
            c,
            '\u{200d}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}'
        )
    };
    grapheme[first..]
        .contains(unsteady)
        .then(|| &grapheme[..first])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn wraps_at_spaces_and_inside_long_words() {
        let text = "one two threefourfive 日本語";
        let lines: Vec<_> = wrap_ranges(text, 7)
            .into_iter()
            .map(|range| &text[range])
            .collect();
        assert_eq!(lines, ["one two", "threefo", "urfive", "日本語"]);
    }

    #[test]
    fn cuts_by_cells() {
        assert_eq!(cut("日本語", 5), "日本…");
        assert_eq!(pad("日本語", 4), "日… ");
        assert_eq!(expand_tabs("a\tb"), "a   b");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn wrapping_fits_and_loses_nothing(text in "[ab 日\u{200b}é⚡]{0,60}", columns in 2..20_usize) {
            let lines: Vec<_> = wrap_ranges(&text, columns).into_iter().map(|range| &text[range]).collect();
            prop_assert!(lines.iter().all(|line| width(line) <= columns), "{lines:?}");
            prop_assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }
}
