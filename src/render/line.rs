//! A line of styled text, and wrapping that keeps the styles.

use std::ops::Range;
use std::sync::Arc;

use ratatui::style::Style;

use crate::text;

/// The width of output that is not wrapped.
pub const UNLIMITED: usize = usize::MAX / 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub style: Style,
    pub link: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub spans: Vec<Span>,
}

impl Line {
    pub fn styled(text: impl Into<String>, style: Style) -> Self {
        Self::default().with(text, style)
    }

    pub fn with(mut self, text: impl Into<String>, style: Style) -> Self {
        self.push(text, style);
        self
    }

    pub fn push(&mut self, text: impl Into<String>, style: Style) {
        self.push_link(text, style, None);
    }

    pub fn push_link(&mut self, text: impl Into<String>, style: Style, link: Option<Arc<str>>) {
        let text = text.into();
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style && last.link == link => last.text.push_str(&text),
            _ => self.spans.push(Span { text, style, link }),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.spans.extend(other.spans);
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|span| &*span.text).collect()
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| text::width(&span.text)).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn pad_to(&mut self, width: usize) {
        self.push(" ".repeat(width.saturating_sub(self.width())), Style::new());
    }

    /// The parts of the line in each of `ranges`, which are in order and apart.
    fn slices(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Self> {
        let (mut next, mut offset) = (0, 0);
        let slice = |range: Range<usize>| {
            let mut line = Self::default();
            while let Some(span) = self.spans.get(next) {
                let end = offset + span.text.len();
                let part = span.text.get(
                    range.start.clamp(offset, end) - offset..range.end.clamp(offset, end) - offset,
                );
                line.push_link(part.unwrap_or(""), span.style, span.link.clone());
                if end > range.end {
                    break;
                }
                (next, offset) = (next + 1, end);
            }
            line
        };
        ranges.into_iter().map(slice).collect()
    }

    pub fn wrap(self, width: usize) -> Vec<Self> {
        if self.spans.iter().map(|span| span.text.len()).sum::<usize>() <= width {
            return vec![self];
        }
        self.slices(text::wrap_ranges(&self.text(), width.max(1)))
    }

    /// At most `width` cells, ending in `…` when something was left out.
    pub fn cut(self, width: usize) -> Self {
        let whole = self.text();
        match text::cut(&whole, width) {
            std::borrow::Cow::Borrowed(_) => self,
            std::borrow::Cow::Owned(kept) => {
                let line = self
                    .slices(std::iter::once(
                        0..kept.len().saturating_sub('…'.len_utf8()),
                    ))
                    .remove(0);
                let style = line.spans.last().map_or(Style::new(), |span| span.style);
                line.with(if width > 0 { "…" } else { "" }, style)
            }
        }
    }

    /// Lays a style, and perhaps a link, over byte ranges of the line's text.
    pub fn marked(self, mut marks: Vec<(Range<usize>, Option<Arc<str>>)>, style: Style) -> Self {
        if marks.is_empty() {
            return self;
        }
        marks.sort_by_key(|(range, _)| range.start);
        let mut ranges = Vec::new();
        let mut end = 0;
        for (range, _) in &marks {
            let start = range.start.max(end);
            ranges.extend([end..start, start..range.end.max(start)]);
            end = range.end.max(start);
        }
        ranges.push(end..usize::MAX);
        let mut line = Self::default();
        for (at, part) in self.slices(ranges).into_iter().enumerate() {
            let link = marks
                .get(at / 2)
                .filter(|_| at % 2 == 1)
                .map(|(_, link)| link);
            for span in part.spans {
                let style = if link.is_some() {
                    span.style.patch(style)
                } else {
                    span.style
                };
                line.push_link(span.text, style, span.link.or(link.cloned().flatten()));
            }
        }
        line
    }

    pub fn highlighted(self, ranges: Vec<Range<usize>>, style: Style) -> Self {
        self.marked(
            ranges.into_iter().map(|range| (range, None)).collect(),
            style,
        )
    }
}
