//! Searches that run on every line of every message. The standard library's equivalents read a
//! word at a time and cost more to set up, which made them a tenth of a cold load.

/// Text is tested this many bytes at a time, which is what one vector instruction compares.
const BLOCK: usize = 16;

/// The first line and the text after it, without the newline between them.
pub fn split_line(text: &str) -> (&str, &str) {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => (text, ""),
    }
}

/// The text before the last line, and that line, without the newline between them.
pub fn split_last_line(text: &str) -> (&str, &str) {
    match memchr::memrchr(b'\n', text.as_bytes()) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => ("", text),
    }
}

/// Like `str::lines`, for text that holds no carriage return.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = split_line(text);
        text = rest;
        Some(line)
    })
}

/// Like `str::split_once`, for an ASCII character.
pub fn split_at_byte(text: &str, byte: u8) -> Option<(&str, &str)> {
    let at = memchr::memchr(byte, text.as_bytes())?;
    Some((&text[..at], &text[at + 1..]))
}

/// The place of the first byte that passes `test`, which should be a few comparisons.
#[inline]
pub fn position(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    // With no early exit inside a block, the compiler tests all of its bytes at once.
    let passed_over = BLOCK
        * bytes
            .chunks_exact(BLOCK)
            .take_while(|block| !block.iter().fold(false, |any, &byte| any | test(byte)))
            .count();
    let step = bytes[passed_over..].iter().position(|&byte| test(byte))?;
    Some(passed_over + step)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn searches_agree_with_the_standard_library(text in "[a-zé\n:1]{0,70}") {
            prop_assert!(lines(&text).eq(text.lines()));
            prop_assert_eq!(split_last_line(&text), text.rsplit_once('\n').unwrap_or(("", &text)));
            prop_assert_eq!(split_at_byte(&text, b':'), text.split_once(':'));
            prop_assert_eq!(position(text.as_bytes(), |byte| byte == b'1'), text.find('1'));
        }
    }
}
