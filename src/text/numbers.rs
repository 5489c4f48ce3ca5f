//! Whole numbers in prose.

use super::find::position;

/// Splits off a leading positive number that has no leading zero and fits a `u32`.
pub fn leading_number(text: &str) -> Option<(u32, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if digits == 0 || text.starts_with('0') {
        return None;
    }
    Some((text[..digits].parse().ok()?, &text[digits..]))
}

pub fn whole_number(text: &str) -> Option<u32> {
    leading_number(text)
        .filter(|(_, rest)| rest.is_empty())
        .map(|(number, _)| number)
}

/// Whether the bytes at `at` are a word of their own. A number inside a reference is not, because
/// that reference may be to another repository.
pub fn stands_alone(text: &[u8], at: usize, length: usize) -> bool {
    let (before, after) = (&text[..at], &text[at + length..]);
    let digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let joined_before = before
        .last()
        .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"#!".contains(byte))
        || (before.ends_with(b".") && digit(before.iter().nth_back(1)));
    let joined_after = after.first().is_some_and(u8::is_ascii_alphanumeric)
        || (after.starts_with(b".") && digit(after.get(1)));
    !joined_before
        && !joined_after
        && ![&b"/issues/"[..], b"/pull/", b"/merge_requests/"]
            .iter()
            .any(|page| before.ends_with(page))
}

pub fn lone_numbers(text: &[u8]) -> impl Iterator<Item = u32> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + position(&text[at..], |byte| byte.is_ascii_digit())?;
            at = start
                + text[start..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_digit())
                    .count();
            if stands_alone(text, start, at - start)
                && let Some(number) = str::from_utf8(&text[start..at]).ok().and_then(whole_number)
            {
                return Some(number);
            }
        }
    })
}
