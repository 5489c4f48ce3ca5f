//! Replaces every character that a terminal would obey with one that it shows.

use std::borrow::Cow;

use super::find::position;

fn visible(c: char) -> Option<char> {
    match c {
        '\n' | '\t' => None,
        // Unicode's "control pictures" mirror the C0 block.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}' => Some('\u{fffd}'),
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => None,
    }
}

fn is_clean(mut text: &str) -> bool {
    let is_unusual = |byte: u8| !(b' '..0x7f).contains(&byte) & (byte != b'\n') & (byte != b'\t');
    while let Some(at) = position(text.as_bytes(), is_unusual) {
        let mut rest = text[at..].chars();
        if rest.next().and_then(visible).is_some() {
            return false;
        }
        text = rest.as_str();
    }
    true
}

/// Keeps newlines and tabs.
pub fn clean(text: &str) -> Cow<'_, str> {
    if is_clean(text) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().map(|c| visible(c).unwrap_or(c)).collect())
}

/// For names, paths and titles, which must stay on their line.
pub fn clean_line(text: &str) -> String {
    let is_plain = text
        .bytes()
        .fold(true, |all, byte| all & (b' '..0x7f).contains(&byte));
    if is_plain {
        text.to_owned()
    } else {
        clean(text).replace(['\n', '\t'], " ")
    }
}

/// A message as every parser wants it: no BOM, LF line ends, no controls.
pub fn normalize(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return clean(text).into_owned();
    }
    let mut joined = String::with_capacity(text.len());
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        let ends_line = matches!(text.as_bytes().get(at + 1), None | Some(b'\r' | b'\n'));
        joined.push_str(&text[start..at]);
        if !ends_line {
            joined.push(' ');
        }
        start = at + 1;
    }
    joined.push_str(&text[start..]);
    if is_clean(&joined) {
        joined
    } else {
        clean(&joined).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        assert_eq!(
            clean("a\x1b[2J\u{9b}\u{202e}\x07b\n"),
            "a␛[2J\u{fffd}\u{fffd}␇b\n"
        );
        assert_eq!(clean_line("a\nb\tc"), "a b c");
    }

    #[test]
    fn windows_text_reads_like_clean_text() {
        assert_eq!(normalize("\u{feff}a\r\n\r\r\nb\rc\r"), "a\n\nb c");
    }
}
