//! The form in which text is searched: lower case, no accents, single spaces.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

fn fold_char(c: char, mut emit: impl FnMut(char)) {
    decompose_compatible(c, |part| {
        for lower in part.to_lowercase() {
            // These letters have no decomposition, yet people type them without their stroke.
            match lower {
                'ß' => "ss".chars().for_each(&mut emit),
                'ø' => emit('o'),
                'ł' => emit('l'),
                'đ' => emit('d'),
                'ı' => emit('i'),
                'ς' => emit('σ'),
                '’' => emit('\''),
                '\u{200b}' => {}
                _ if is_combining_mark(lower) => {}
                _ if lower.is_whitespace() => emit(' '),
                _ => emit(lower),
            }
        }
    });
}

/// Appends the folded form. A run of white space becomes one space, so a phrase matches across a wrap.
pub fn fold_into(text: &str, out: &mut Vec<u8>) {
    if text.is_empty() {
        return;
    }
    let start = out.len();
    let mut rest = text;
    while !rest.is_empty() {
        let (ascii, other) =
            rest.split_at(encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes()));
        out.extend(
            ascii
                .bytes()
                .map(|byte| byte.max(b' ').to_ascii_lowercase()),
        );
        let (other, after) =
            other.split_at(other.bytes().take_while(|byte| !byte.is_ascii()).count());
        other.chars().for_each(|c| {
            fold_char(c, |folded| {
                out.extend_from_slice(folded.encode_utf8(&mut [0; 4]).as_bytes())
            })
        });
        rest = after;
    }
    squeeze_spaces(out, start);
}

/// Shortens each run of spaces after `start` to one space.
fn squeeze_spaces(text: &mut Vec<u8>, start: usize) {
    static TWO_SPACES: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("  "));
    let (mut read, mut written) = (start, start);
    while let Some(step) = TWO_SPACES.find(&text[read..]) {
        let end = read + step + 1;
        text.copy_within(read..end, written);
        written += end - read;
        read = end + text[end..].iter().take_while(|&&byte| byte == b' ').count();
    }
    text.drain(written..read);
}

pub fn fold(text: &str) -> String {
    let mut out = Vec::with_capacity(text.len());
    fold_into(text, &mut out);
    String::from_utf8(out).unwrap_or_default()
}

/// The folded text, and for each of its bytes the character of `text` that it came from.
pub fn fold_with_offsets(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut folded, mut origins) = (String::new(), Vec::new());
    for (at, c) in text.char_indices() {
        fold_char(c, |part| {
            if part != ' ' || !folded.ends_with(' ') {
                folded.push(part);
                origins.resize(folded.len(), at..at + c.len_utf8());
            }
        });
    }
    (folded, origins)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_spacing_fold_away() {
        assert_eq!(
            fold("Café  Wróblewski\n\tStraße Łódź"),
            "cafe wroblewski strasse lodz"
        );
        assert_eq!(fold("Cafe\u{301}"), fold("CAFÉ"));
    }

    #[test]
    fn only_the_added_text_is_squeezed() {
        let mut out = b"a  ".to_vec();
        fold_into("  B \n\n c d   ", &mut out);
        assert_eq!(out, b"a   b c d ");
    }

    #[test]
    fn offsets_lead_back_to_the_original() {
        let (folded, origins) = fold_with_offsets("É  x");
        assert_eq!((folded.as_str(), origins), ("e x", vec![0..2, 2..3, 4..5]));
    }
}
