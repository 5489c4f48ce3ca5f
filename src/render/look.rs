//! The choices that every renderer is given.

use super::dates::Dates;
use super::theme::Theme;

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
    /// The key that starts a sync, when browsing.
    pub sync_key: Option<&'a str>,
}
