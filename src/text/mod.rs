//! Untrusted text made safe, comparable and measurable. Knows nothing of ratatui.

mod clean;
mod find;
mod fold;
mod glob;
mod numbers;
mod width;

use std::ops::RangeInclusive;

pub use clean::{clean, clean_line, normalize};
pub use find::{lines, position, split_at_byte, split_last_line, split_line};
pub use fold::{fold, fold_into, fold_with_offsets};
pub use glob::Glob;
pub use numbers::{leading_number, lone_numbers, stands_alone, whole_number};
pub use width::{cut, expand_tabs, pad, steady_grapheme, width, wrap_ranges};

/// From git's shortest default abbreviation to a whole SHA-256.
const HASH_DIGITS: RangeInclusive<usize> = 7..=64;
/// Comparing takes quadratic time, and no name that is offered as a hint is longer than this.
const COMPARED_BYTES: usize = 100;

/// The longest prefix of at most `bytes` bytes that ends on a character.
pub fn prefix(text: &str, bytes: usize) -> &str {
    let mut end = bytes.min(text.len());
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

/// The longest suffix of at most `bytes` bytes that starts on a character.
pub fn suffix(text: &str, bytes: usize) -> &str {
    let mut start = text.len().saturating_sub(bytes);
    while !text.is_char_boundary(start) {
        start += 1;
    }
    &text[start..]
}

#[inline]
pub fn strip_prefix_ci<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn is_commit_hash(text: &str) -> bool {
    HASH_DIGITS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `25167` as `25,167`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// `1 file`, `2 files`.
pub fn counted(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// The choice that `typed` most resembles, for "did you mean" hints.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = prefix(typed, COMPARED_BYTES).to_lowercase();
    let likeness = |choice: &str| strsim::jaro_winkler(&typed, &choice.to_lowercase());
    choices
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

pub fn push_line(text: &mut String, line: &str) {
    text.push_str(line);
    text.push('\n');
}
