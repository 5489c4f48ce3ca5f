//! The four readers of outside bytes, as functions for `fuzz/` and for the property tests below.

use std::sync::LazyLock;

use crate::commits::{ChunkBuilder, Store};
use crate::config::DateStyle;
use crate::model::{Commit, ObjectId};
use crate::query::{Highlighter, Query};
use crate::render::{self, Code, Dates, Depth, Look, Theme};
use crate::storage::snapshot::{self, Header};
use crate::{git, message, text};

const HEADER: Header<'static> = Header {
    repository: "kite",
    key: [1, 2],
};

fn store_of(commit: &Commit) -> Store {
    let mut store = Store::default();
    let node = store.node_for(&ObjectId::default());
    let mut chunk = ChunkBuilder::default();
    store.link(node, commit);
    chunk.add(node, commit);
    store.adopt(chunk);
    store
}

pub fn commit(bytes: &[u8]) {
    let commit = git::decode_commit(bytes);
    assert_eq!(text::clean(&commit.message), commit.message);
    assert!(commit.committed.zoned().year() >= 1969);
    assert!(store_of(&commit).chunk_count() == 1);
}

/// Parses and renders. The first byte is the width.
pub fn message(bytes: &[u8]) {
    static THEME: LazyLock<Theme> = LazyLock::new(|| Theme::new(None, Depth::Ansi16));
    let Some((&width, bytes)) = bytes.split_first() else {
        return;
    };
    let commit = Commit {
        message: text::normalize(&String::from_utf8_lossy(bytes)),
        ..Commit::default()
    };
    let dates = Dates {
        style: DateStyle::Iso,
        now: jiff::Timestamp::UNIX_EPOCH,
    };
    let look = Look {
        theme: &THEME,
        dates,
        width: width.into(),
        code: Code::Plain,
    };
    for pull in message::parse(&commit) {
        for line in render::loose_body(&pull.body, pull.markup(), look) {
            assert_eq!(text::clean_line(&line.text()), line.text());
        }
    }
}

/// The first line is the query, and the rest a title to highlight.
pub fn query(bytes: &[u8]) {
    let input = String::from_utf8_lossy(bytes);
    let (typed, title) = input.split_once('\n').unwrap_or((&input, &input));
    if let Ok(query) = Query::parse(typed, jiff::Timestamp::UNIX_EPOCH) {
        assert!(
            Highlighter::new(&query)
                .in_title(title)
                .into_iter()
                .all(|range| title.get(range).is_some())
        );
    }
}

/// Every three bytes are a place in a sound snapshot and a value to put there.
pub fn snapshot(bytes: &[u8]) {
    static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let message = "Merge #1 #2\n\n1: One r=a a=b\n\nFixes a/b#3\n\n2: Two r=a a=c\n".to_owned();
        let mut file = Vec::new();
        snapshot::encode(
            &store_of(&Commit {
                message,
                ..Commit::default()
            })
            .sections(),
            &HEADER,
            &mut file,
        )
        .expect("memory takes any write");
        file
    });
    let mut file = SOUND.clone();
    for change in bytes.chunks_exact(3) {
        file[usize::from(u16::from_le_bytes([change[0], change[1]])) % SOUND.len()] = change[2];
    }
    assert!(snapshot::decode(&bytes.to_vec().into(), &HEADER).is_none() || bytes == *SOUND);
    assert_eq!(
        snapshot::decode(&file.clone().into(), &HEADER).is_some(),
        file == *SOUND
    );
    let Some(store) = snapshot::decode_unchecked(&file)
        .and_then(|mut sections| Store::from_sections(&mut sections))
    else {
        return;
    };
    store.scan(
        b"o",
        |_, _| true,
        |record| assert!(record.node.index() < store.len()),
    );
    for node in store.ids.starting_with("0000000") {
        for row in store.rows_of(node).map(|row| store.row(row)) {
            std::hint::black_box((
                row.title(),
                row.repo(),
                row.batch(),
                row.folded_branch(),
                row.reference(0),
                store.tree(node),
                store.parents(node),
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const MARKUP: &str = r"(Merge pull request #1 from a/b\n\nT\n\n)?([-*>#|`~<\[\]()!&:;\n\t ]|\n\n|```|<a href=|<b>|&#27;|&#x202e;|fixes #12|1\. |日|é|\u{200b}|\PC){0,60}";

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn no_bytes_break_a_reader(bytes: Vec<u8>) {
            [super::commit, super::message, super::query, super::snapshot].iter().for_each(|read| read(&bytes));
        }

        #[test]
        fn no_markup_breaks_the_renderer_or_smuggles_a_control(width: u8, text in MARKUP) {
            super::message(&[&[width], text.as_bytes()].concat());
        }

        #[test]
        fn a_little_damage_never_breaks_the_snapshot_reader(change: [u8; 3]) {
            super::snapshot(&change);
        }
    }
}
