//! Descriptions, references and diffs as styled lines, for the screen and for `show` alike.
//! The only user of syntect.

mod code;
mod dates;
mod diff;
mod entry;
mod html;
mod inline;
mod line;
mod markdown;
mod page;
mod plain;
mod table;
#[cfg(test)]
mod tests;
mod theme;

pub use dates::Dates;
pub use diff::{DiffDocument, DiffParts};
#[cfg(any(test, fuzzing))]
pub use entry::loose_body;
pub use entry::{commits, description, raw, related_line, related_widths, status_mark};
pub use line::{Line, UNLIMITED};
pub use theme::{Background, Depth, Theme};

/// Whether to run syntect, whose first use takes up to 200 ms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Plain,
    Highlighted,
}

/// What all rendering depends on.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub theme: &'a Theme,
    pub dates: Dates,
    pub width: usize,
    pub code: Code,
}
