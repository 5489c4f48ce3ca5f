//! Decodes a raw commit object. libgit2's parser refuses malformed author lines and other encodings.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::model::{Commit, ObjectId, Person, Time};
use crate::{limits, text};

/// Far more than a name, an address and a date need. The rest of a longer line is not decoded.
const SIGNATURE_BYTES: usize = 4096;
/// A zone is written as `+HHMM`, and none is a whole day from UTC.
const FURTHEST_ZONE: i16 = 2359;

pub fn decode(object: &[u8]) -> Commit {
    let mut commit = Commit::default();
    let (mut author, mut committer, mut encoding) = (None, None, None);
    let mut rest = object;
    while !rest.is_empty() {
        let end = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let line = &rest[..end];
        rest = rest.get(end + 1..).unwrap_or_default();
        let Some(space) = memchr::memchr(b' ', line) else {
            if line.is_empty() {
                break;
            }
            continue;
        };
        let value = &line[space + 1..];
        match &line[..space] {
            b"tree" => commit.tree = ObjectId::from_hex(value).unwrap_or(commit.tree),
            b"parent" => commit.parents.extend(ObjectId::from_hex(value)),
            b"author" => author = author.or(Some(value)),
            b"committer" => committer = committer.or(Some(value)),
            b"encoding" => encoding = super::encoding::named(value),
            _ => {}
        }
    }
    let [author, committer] = [author, committer].map(|line: Option<&[u8]>| {
        to_text(
            line.map_or(&[], |line| &line[..line.len().min(SIGNATURE_BYTES)]),
            encoding,
        )
    });
    let (author, committer) = (Signature::read(&author), Signature::read(&committer));
    let field = |field: &str| text::clean_line(text::prefix(field, limits::NAME_BYTES));
    let name = [author.name, author.email, committer.name]
        .into_iter()
        .find(|name| !name.is_empty());
    commit.author = Person {
        name: field(name.unwrap_or("")),
        email: field(author.email),
    };
    (commit.authored, commit.committed) = (author.time, committer.time);
    commit.by_github = committer.email == "noreply@github.com";
    commit.committer = (!commit.by_github && committer.email != author.email).then(|| Person {
        name: field(committer.name),
        email: field(committer.email),
    });
    commit.message = text::normalize(&to_text(
        &rest[..rest.len().min(limits::MESSAGE_BYTES)],
        encoding,
    ));
    if rest.len() > limits::MESSAGE_BYTES {
        commit.message += &format!(
            "\n\n[Message cut: it is longer than {} bytes.]\n",
            text::grouped(limits::MESSAGE_BYTES)
        );
    }
    commit
}

fn to_text<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> Cow<'a, str> {
    encoding
        .unwrap_or(encoding_rs::UTF_8)
        .decode_without_bom_handling(bytes)
        .0
}

struct Signature<'a> {
    name: &'a str,
    email: &'a str,
    time: Time,
}

impl<'a> Signature<'a> {
    /// `Name <email> seconds zone`, of which any part may be missing.
    fn read(line: &'a str) -> Self {
        let (identity, date) = memchr::memrchr(b'>', line.as_bytes())
            .map(|at| (&line[..at], &line[at + 1..]))
            .unwrap_or_else(|| {
                let date = line
                    .rmatch_indices(' ')
                    .nth(1)
                    .filter(|_| line.ends_with(|c: char| c.is_ascii_digit()));
                line.split_at(date.map_or(line.len(), |(at, _)| at))
            });
        let (name, email) = text::split_at_byte(identity, b'<').unwrap_or((identity, ""));
        let mut date = date.split_ascii_whitespace();
        let seconds = date
            .next()
            .and_then(|seconds| seconds.parse().ok())
            .unwrap_or(0);
        let zone: i16 = date
            .next()
            .and_then(|zone| zone.parse().ok())
            .filter(|zone| (-FURTHEST_ZONE..=FURTHEST_ZONE).contains(zone))
            .unwrap_or(0);
        Self {
            name: name.trim(),
            email: email.trim(),
            time: Time {
                seconds,
                offset_minutes: zone / 100 * 60 + zone % 100,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn malformed_author_lines_keep_what_they_have() {
        for (line, seconds, offset) in [
            ("Ada Quill <a@example.invalid> 60 -0130", 60, -90),
            ("Ada Quill 60 +0100", 60, 60),
            ("Ada Quill <a@example.invalid> 60 +2359", 60, 1439),
            ("Ada Quill <a@example.invalid> 60 +2400", 60, 0),
            ("Ada Quill <a@example.invalid 60 +0000", 60, 0),
            ("Ada Quill <a@example.invalid>", 0, 0),
            (
                "Ada Quill <a@example.invalid> 99999999999999999999 +051800",
                0,
                0,
            ),
        ] {
            let Signature { name, time, .. } = Signature::read(line);
            assert_eq!(
                (name, time.seconds, time.offset_minutes),
                ("Ada Quill", seconds, offset),
                "{line}"
            );
        }
    }

    #[test]
    fn an_author_line_is_read_up_to_its_limit() {
        let seconds_in_line_of = |bytes: usize| {
            let line = format!("author {:>bytes$}\n", "A <a@example.invalid> 67");
            decode(line.as_bytes()).authored.seconds
        };
        assert_eq!(seconds_in_line_of(SIGNATURE_BYTES), 67);
        assert_eq!(seconds_in_line_of(SIGNATURE_BYTES + 1), 6);
    }

    #[test]
    fn declared_encodings_are_decoded_and_broken_bytes_marked() {
        let latin = decode(b"author Ren\xe9e <r@x> 1 +0000\nencoding ISO-8859-1\n\nCaf\xe9");
        assert_eq!((&*latin.author.name, &*latin.message), ("Renée", "Café"));
        assert_eq!(
            decode(b"encoding Shift_JIS\n\n\x93\xfa\x96\x7b").message,
            "日本"
        );
        assert_eq!(
            decode(b"gpgsig a\n \n b\n\nBroken \xff").message,
            "Broken \u{fffd}"
        );
    }

    #[test]
    fn an_overlong_message_is_cut_with_a_notice() {
        let decoded = |bytes| decode(&[b"\n", &vec![b'a'; bytes][..]].concat()).message;
        assert_eq!(decoded(limits::MESSAGE_BYTES).len(), limits::MESSAGE_BYTES);
        assert!(decoded(limits::MESSAGE_BYTES + 1).contains("Message cut"));
        let message = decoded(2 * limits::MESSAGE_BYTES);
        assert!(message.len() < limits::MESSAGE_BYTES + 100 && message.contains("Message cut"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_bytes_decode_to_clean_text(header in "(author|committer|encoding|parent) ", bytes: Vec<u8>, message: Vec<u8>) {
            let commit = decode(&[header.as_bytes(), &bytes, b"\n\n", &message].concat());
            prop_assert_eq!(text::clean(&commit.message), &*commit.message);
            prop_assert_eq!(text::clean_line(&commit.author.name), commit.author.name);
        }
    }
}
