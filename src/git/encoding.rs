//! The names that a commit's `encoding` header may have.

use encoding_rs::Encoding;

/// git hands the name to iconv, which knows these beside the web's labels. They are written in
/// lower case and without punctuation, each with the label of the same encoding or of a superset.
const ICONV_NAMES: &[(&str, &str)] = &[
    ("big5hkscs", "big5"),
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("euccn", "gbk"),
    ("eucjp", "euc-jp"),
    ("eucjpms", "euc-jp"),
    ("euckr", "euc-kr"),
    ("iso2022jp", "iso-2022-jp"),
    ("koi8r", "koi8-r"),
    ("koi8u", "koi8-u"),
    ("latin7", "iso-8859-13"),
    ("latin8", "iso-8859-14"),
    ("latin9", "iso-8859-15"),
    ("latin10", "iso-8859-16"),
    ("ms936", "gbk"),
    ("shiftjis", "shift_jis"),
    ("sjiswin", "shift_jis"),
    ("tis620", "windows-874"),
    ("uhc", "euc-kr"),
    ("ujis", "euc-jp"),
];

/// `None` for an unknown name, and for UTF-16, in which git cannot store a message.
pub fn named(name: &[u8]) -> Option<&'static Encoding> {
    let mut bare = name.to_ascii_lowercase();
    bare.retain(u8::is_ascii_alphanumeric);
    let alias = ICONV_NAMES
        .iter()
        .find(|(known, _)| known.as_bytes() == bare);
    let label = alias.map_or(&bare[..], |(_, label)| label.as_bytes());
    let encoding = Encoding::for_label_no_replacement(name)
        .or_else(|| Encoding::for_label_no_replacement(label))
        .filter(|&encoding| encoding != encoding_rs::UTF_16LE && encoding != encoding_rs::UTF_16BE);
    if encoding.is_none() {
        log::debug!("reading a commit in \"{}\" as UTF-8", name.escape_ascii());
    }
    encoding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn iconvs_spellings_are_decoded() {
        for (name, bytes, wanted) in [
            ("latin-1", &b"caf\xe9"[..], "café"),
            ("LATIN-9", b"\xa4", "€"),
            ("eucJP", b"\xc6\xfc\xcb\xdc", "日本"),
            ("CP932", b"\x93\xfa\x96\x7b", "日本"),
            ("CP949", b"\xc7\xd1", "한"),
            ("KOI8R", b"\xc4\xc1", "да"),
        ] {
            assert_eq!(named(name.as_bytes()).unwrap().decode(bytes).0, wanted);
        }
        assert!(
            ICONV_NAMES
                .iter()
                .all(|(name, _)| named(name.as_bytes()).is_some())
        );
        assert_eq!((named(b"UTF-16"), named(b"runes")), (None, None));
    }
}
