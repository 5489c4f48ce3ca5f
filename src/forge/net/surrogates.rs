//! JSON can spell half of a character, as when a description was cut inside an emoji. serde_json
//! refuses the whole text for that.

use std::borrow::Cow;
use std::ops::RangeInclusive;

const FIRST_HALVES: RangeInclusive<u16> = 0xd800..=0xdbff;
const SECOND_HALVES: RangeInclusive<u16> = 0xdc00..=0xdfff;
const REPLACEMENT: &str = r"\ufffd";
const ESCAPE_BYTES: usize = REPLACEMENT.len();

/// The same JSON with the replacement character for each half that stands alone.
pub fn mended(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let is_in =
        |halves: RangeInclusive<u16>, at| unit_at(at).is_some_and(|it| halves.contains(&it));
    let (mut mended, mut done) = (Cow::Borrowed(json), 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < done {
            continue;
        }
        // The escaped character may be another backslash.
        done = at + 2;
        if is_in(FIRST_HALVES, at) && is_in(SECOND_HALVES, at + ESCAPE_BYTES) {
            done = at + 2 * ESCAPE_BYTES;
        } else if is_in(FIRST_HALVES, at) || is_in(SECOND_HALVES, at) {
            (mended.to_mut()).replace_range(at..at + ESCAPE_BYTES, REPLACEMENT);
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_units_read_as_lossy_utf16_does(
            units in prop::collection::vec(prop::sample::select(&[0x5c, 0x75, 0xd83d, 0xde00, 0xe9_u16][..]), 0..8)
        ) {
            let escaped: String = units.iter().map(|unit| format!(r"\u{unit:04X}")).collect();
            let read: String = serde_json::from_str(&mended(&format!("\"{escaped}\""))).unwrap();
            prop_assert_eq!(read, String::from_utf16_lossy(&units));
        }
    }

    #[test]
    fn an_escaped_backslash_starts_no_escape() {
        assert_eq!(mended(r"\\ud83d \\\ud83dé\"), r"\\ud83d \\\ufffdé\");
    }
}
