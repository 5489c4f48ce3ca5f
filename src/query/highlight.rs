//! Which letters of a visible text a query matched.

use std::ops::Range;

use super::forms::Forms;
use super::loose::Loose;
use super::terms::{Query, Test};
use super::words::text_of;
use crate::text;

struct Sought {
    folded: String,
    is_number: bool,
    forms: Option<Forms>,
    loose: Option<Loose>,
}

impl Sought {
    fn forms_in<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.forms
            .iter()
            .flat_map(|forms| forms.find_all(folded.as_bytes()))
    }
}

#[derive(Default)]
pub struct Highlighter {
    needles: Vec<Sought>,
    /// Those of `diff:`, in which case matters.
    diff_texts: Vec<String>,
}

impl Highlighter {
    pub fn new(query: &Query) -> Self {
        let needle = |test: &Test| {
            let folded = text_of(test)?;
            Some(Sought {
                folded,
                is_number: matches!(test, Test::Number(_)),
                forms: test.word().and_then(Forms::new),
                loose: None,
            })
        };
        Self {
            needles: query.wanted().filter_map(needle).collect(),
            diff_texts: query.diff_texts().map(str::to_owned).collect(),
        }
    }

    /// Lets these words match loosely. Where any hit has a word itself, its look-alikes would mislead.
    pub fn forgiving(mut self, mistyped: &[String]) -> Self {
        for needle in &mut self.needles {
            needle.loose = Loose::new(&needle.folded).filter(|_| mistyped.contains(&needle.folded));
        }
        self
    }

    /// For titles and names, where mistyped words count too.
    pub fn in_title(&self, title: &str) -> Vec<Range<usize>> {
        self.find(title, true)
    }

    pub fn in_body(&self, line: &str) -> Vec<Range<usize>> {
        let found = self
            .diff_texts
            .iter()
            .flat_map(|text| line.match_indices(text));
        let mut ranges = self.find(line, false);
        ranges.extend(found.map(|(at, hit)| at..at + hit.len()));
        ranges
    }

    /// Quicker than `in_body`, for finding the lines with hits.
    pub fn is_in(&self, line: &str) -> bool {
        if self.diff_texts.iter().any(|text| line.contains(text)) {
            return true;
        }
        let folded = if self.needles.is_empty() {
            String::new()
        } else {
            text::fold(line)
        };
        self.needles.iter().any(|needle| {
            folded.contains(&needle.folded) || needle.forms_in(&folded).next().is_some()
        }) && !self.in_body(line).is_empty()
    }

    fn find(&self, original: &str, forgiving: bool) -> Vec<Range<usize>> {
        if self.needles.is_empty() {
            return Vec::new();
        }
        let (folded, origins) = text::fold_with_offsets(original);
        let mut ranges = Vec::new();
        for needle in &self.needles {
            let inside_number = |at: usize| {
                needle.is_number && folded[..at].ends_with(|c: char| c.is_ascii_digit())
            };
            let before = ranges.len();
            ranges.extend(
                folded
                    .match_indices(&needle.folded)
                    .filter(|&(at, _)| !inside_number(at))
                    .map(|(at, hit)| at..at + hit.len()),
            );
            // The word itself is marked as typed, also where it starts a longer form.
            let forms = needle.forms_in(&folded);
            ranges.extend(forms.filter(|form| !folded[form.start..].starts_with(&needle.folded)));
            if let Some(loose) = needle
                .loose
                .as_ref()
                .filter(|_| forgiving && ranges.len() == before)
            {
                ranges.extend(loose.ranges(&folded));
            }
        }
        let origin = |range: Range<usize>| {
            Some(origins.get(range.start)?.start..origins.get(range.end.checked_sub(1)?)?.end)
        };
        ranges.into_iter().filter_map(origin).collect()
    }
}
