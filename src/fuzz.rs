//! The four readers of outside bytes, as functions for `fuzz/` and for the property tests below.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Once};

use bytes::Bytes;

use crate::commits::{self, Commits, Counts, Segment, SyncedRows};
use crate::config::DateStyle;
use crate::forge::{Account, Pull};
use crate::history::sample::Sample;
use crate::history::{Completeness, History, Scope, Tables};
use crate::model::{Commit, ObjectId, Platform};
use crate::query::{self, Among, Context, Highlighter, Query};
use crate::render::{self, Code, Dates, Depth, Look, Theme, addresses};
use crate::storage::{FileReader, FileWriter, Miss, OUT_OF_RANGE, catch_damage};
use crate::{git, message, story, text};

fn look(width: usize) -> Look<'static> {
    static THEME: LazyLock<Theme> = LazyLock::new(|| Theme::new(None, Depth::Ansi16));
    Look {
        theme: &THEME,
        dates: Dates {
            style: DateStyle::Iso,
            now: jiff::Timestamp::UNIX_EPOCH,
        },
        width,
        code: Code::Plain,
        sync_key: None,
    }
}

pub fn commit(bytes: &[u8]) {
    let commit = git::decode_commit(bytes);
    assert_eq!(text::clean(&commit.message), commit.message);
    assert!(commit.committed.zoned().year() >= 1969);
    assert!(commits::from_memory(&[(ObjectId::default(), commit)]).row_count() > 0);
}

/// Parses and renders. The first byte is the width.
pub fn message(bytes: &[u8]) {
    let Some((&width, bytes)) = bytes.split_first() else {
        return;
    };
    let commit = Commit {
        message: text::normalize(&String::from_utf8_lossy(bytes)),
        ..Commit::default()
    };
    for pull in message::parse(&commit, &[]) {
        for line in render::loose_body(&pull.body, pull.markup(), look(width.into())) {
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
                .forgiving(&Vec::from_iter(
                    query.wanted().filter_map(|it| Some(it.word()?.to_owned()))
                ))
                .in_title(title)
                .into_iter()
                .all(|range| title.get(range).is_some())
        );
    }
}

/// Every four bytes are a column of the cache, a place in it, and a value to put there. The checksums
/// are made afterwards, so only the checks of values stand between that and the questions.
pub fn cache(bytes: &[u8]) {
    static SOUND: LazyLock<(History, SyncedRows)> = LazyLock::new(eventful_history);
    let (sound, synced) = &*SOUND;
    let mut file = FileWriter::default();
    for segment in sound.messages().segments() {
        segment.write(&mut file);
    }
    synced.write(&mut file);
    sound.tables().write(&mut file);
    for change in bytes.chunks_exact(4) {
        let at = u16::from_le_bytes([change[1], change[2]]);
        file.falsify(change[0].into(), at.into(), change[3]);
    }
    let mut encoded = Vec::new();
    file.finish(&mut encoded).expect("memory takes any write");
    let ask = || reopen_and_ask(encoded.into(), sound.scope());
    match bytes.len() {
        ..4 => ask().expect("nothing was changed"),
        _ => allowing_false_positions(|| drop(ask())),
    }
    assert!(reopen_and_ask(Bytes::copy_from_slice(bytes), sound.scope()).is_err());
}

/// Only a bug writes a false position under a right checksum, so a column panics at one.
fn allowing_false_positions(work: impl FnOnce()) {
    fn is_allowed(payload: &(dyn Any + Send)) -> bool {
        let message = payload.downcast_ref::<String>();
        message.is_some_and(|it| it.starts_with(OUT_OF_RANGE))
    }
    // The fuzzer's hook aborts at any panic, even one that is caught.
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !(cfg!(fuzzing) && is_allowed(info.payload())) {
                usual(info);
            }
        }));
    });
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Err(payload) if !is_allowed(&*payload) => panic::resume_unwind(payload),
        _ => {}
    }
}

/// It fills each column of the commits, the synced data and the tables.
fn eventful_history() -> (History, SyncedRows) {
    let mut sample = Sample::default();
    let start = sample.land("KITE-1: Start");
    let work = sample.commit(&[start], "Tie 12 knots\n\nFixes #3 and quill/reel#4");
    let merge = sample.merge(work, "Merge pull request #5 from quill/knots\n\nTie knots");
    sample.land("Merge #6 #7\n\n6: One r=a a=b\n\n7: Two r=a a=c\n");
    sample.land(&format!("Undo (#8)\n\nThis reverts commit {merge}."));
    sample.tag("v1.1.0");
    let copy = sample.commit(&[start], "Pick (#9)\n\nBackport of #5");
    sample.branch("release-1.0", copy);
    let pull = Pull {
        number: 5,
        title: "Tie better knots".to_owned(),
        description: "Closes #3.".to_owned(),
        author: Some(Account {
            login: "quill".to_owned(),
            is_bot: false,
        }),
        merged_by: Some("wren".to_owned()),
        labels: vec!["bug".to_owned()],
        milestone: Some("1.1".to_owned()),
        merge_commit: Some(merge),
        subjects: Some(vec!["Tie 12 knots".to_owned()]),
        ..Pull::default()
    };
    let synced = Sample::synced_rows(Platform::GitHub, vec![pull], &[3]).expect("it is small");
    let commits = sample.commits().with_synced(Some(synced.clone()));
    (sample.history_of(commits), synced)
}

fn reopen_and_ask(file: Bytes, scope: &Scope) -> Result<(), Miss> {
    let mut file = FileReader::new(file)?;
    let mut commits = Commits::default();
    commits.push(Segment::read(&mut file, Counts::default())?);
    let commits = commits.with_synced(Some(SyncedRows::read(&mut file, Sample::store())?));
    let tables = Tables::read(&mut file, commits, &Sample::project(), Completeness::Whole)?;
    let scope = Scope {
        all: true,
        ..scope.clone()
    };
    Ok(catch_damage(|| {
        ask_everything(&History::new(tables, scope))
    })?)
}

fn ask_everything(history: &History) {
    let context = Context {
        among: Among::Listed,
        selected: &|_| None,
        abandoned: &|| false,
    };
    for typed in [
        "5",
        "3",
        "12",
        "7",
        "kite-1",
        "reel#4",
        "knot",
        "author:q is:revert",
        "release:1.1",
        "tear",
        "label:bug milestone:1 merged-by:w",
    ] {
        let query = Query::parse(typed, jiff::Timestamp::UNIX_EPOCH).expect("it is well formed");
        std::hint::black_box(query::search(history, &query, &context).is_ok());
    }
    for entry in history.all().map(|id| history.entry(id)) {
        let family = story::Family::of(entry);
        let references = story::references(entry);
        let pages = references
            .iter()
            .map(|cited| addresses::reference_page(entry, cited));
        std::hint::black_box((
            pages.count(),
            history.find(entry.key()),
            entry.backlinks(),
            entry.commit().tree(),
            render::commits::list(entry, &|_| Vec::new(), look(80)).0,
            family.verdict().len(),
            render::why(&family, look(80)),
            entry.status(),
            entry.is_unreleased(),
            family.lines().len(),
        ));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const MARKUP: &str = r"(Merge pull request #1 from a/b\n\nT\n\n)?([-*>#|`~<\[\]()!&:;\n\t ]|\n\n|```|<a href=|<b>|&#27;|&#x202e;|fixes #12|1\. |日|é|\u{200b}|\PC){0,60}";

    /// In the column of parents, this makes a commit its own ancestor.
    #[test]
    fn a_later_position_at_the_start_of_any_column_ends_every_question() {
        (0..=u8::MAX).for_each(|column| super::cache(&[column, 0, 0, 4]));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn no_bytes_break_a_reader(bytes: Vec<u8>) {
            for read in [super::commit, super::message, super::query, super::cache] {
                read(&bytes);
            }
        }

        #[test]
        fn no_markup_breaks_the_renderer_or_smuggles_a_control(width: u8, text in MARKUP) {
            super::message(&[&[width], text.as_bytes()].concat());
        }

        #[test]
        fn a_false_value_under_a_right_checksum_breaks_nothing(
            column: u8,
            at: u16,
            byte in prop_oneof![0..12_u8, any::<u8>()],
        ) {
            let [low, high] = at.to_le_bytes();
            super::cache(&[column, low, high, byte]);
        }
    }
}
