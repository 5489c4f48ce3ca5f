//! The names that a commit's `encoding` header may have.

use encoding_rs::Encoding;

/// git hands the name to iconv, which knows these beside the web's labels. They are written in
/// lower case and without punctuation, each with the label of the same encoding or of the nearest.
const ICONV_NAMES: &[(&str, &str)] = &[
    ("88591", "iso-8859-1"),
    ("big5hkscs", "big5"),
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("euccn", "gbk"),
    ("eucjisx0213", "euc-jp"),
    ("eucjp", "euc-jp"),
    ("eucjpms", "euc-jp"),
    ("euckr", "euc-kr"),
    ("iso2022jp", "iso-2022-jp"),
    ("iso2022jp2", "iso-2022-jp"),
    ("koi8r", "koi8-r"),
    ("koi8u", "koi8-u"),
    ("latin7", "iso-8859-13"),
    ("latin8", "iso-8859-14"),
    ("latin9", "iso-8859-15"),
    ("latin10", "iso-8859-16"),
    ("ms936", "gbk"),
    ("shiftjis", "shift_jis"),
    ("shiftjisx0213", "shift_jis"),
    ("sjiswin", "shift_jis"),
    ("tis620", "windows-874"),
    ("uhc", "euc-kr"),
    ("ujis", "euc-jp"),
    ("windows936", "gbk"),
];

/// `None` for an unknown name, and for UTF-16, in which git cannot store a message.
pub fn named(name: &[u8]) -> Option<&'static Encoding> {
    // iconv takes options after the name, as in `ISO-8859-1//TRANSLIT`.
    let name = name.split(|&byte| byte == b'/').next()?;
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
    fn a_message_reads_as_git_shows_it() {
        let fixture = crate::git::fixture::Fixture::new();
        let tree = fixture.id(&format!("{}^{{tree}}", fixture.commit("First")));
        for (name, bytes) in [
            ("ISO-8859-1//TRANSLIT", &b"caf\xe9"[..]),
            ("latin-1", b"caf\xe9"),
            ("eucJP", b"\xc6\xfc\xcb\xdc"),
            ("CP932", b"\x93\xfa\x96\x7b"),
        ] {
            let person = "A <a@example.invalid> 1 +0000";
            let header =
                format!("tree {tree}\nauthor {person}\ncommitter {person}\nencoding {name}\n\n");
            let object = [header.as_bytes(), bytes].concat();
            let id = fixture
                .open()
                .git
                .odb()
                .unwrap()
                .write(git2::ObjectType::Commit, &object);
            let shown = fixture.git(&["log", "--format=%s", &id.unwrap().to_string()]);
            assert_eq!(crate::git::commit::decode(&object).message, shown.trim());
        }
    }

    #[test]
    fn iconvs_spellings_are_decoded() {
        for (name, bytes, wanted) in [
            ("latin-1", &b"caf\xe9"[..], "café"),
            ("LATIN-9", b"\xa4", "€"),
            ("eucJP", b"\xc6\xfc\xcb\xdc", "日本"),
            ("CP932", b"\x93\xfa\x96\x7b", "日本"),
            ("WINDOWS-936", b"\xc8\xd5", "日"),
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
