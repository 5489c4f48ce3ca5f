//! No input panics, and none takes more than linear time: at this size, a quadratic step would hang the test.

use proptest::prelude::*;
use proptest::sample::select;

use super::formats::SAMPLES;
use super::*;
use crate::limits;
use crate::message::cited_spans;
use crate::message::title::Layers;
use crate::model::Platform;

/// What the parser looks for, and characters of every length to stand next to it.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "\n", "\n\n", "    ", "\t", "\r", "é", "—", "’", "…", "🤖", "İ", "\u{a0}", "\u{2003}", "#", "!", "1", "54321", "#12",
    "(#12)", "(", ")", "[", "](", "\"", "\">", "'", ":", ",", ".", ". ", "-", "- ", "/", "*", "**", "**:", "## ", "`", "```",
    "~~", "~~~", "<!--", "-->", "---", "&", "@a", "fixes ", "Revert ", "Revert \"", "cherry ", "backport", "from ", "in ",
    "not ", "part of ", "which ", "https://", "github.com/", "a/b", "/pull/", "/issues/", "1f0c9ab", "KILN-3", "D3", "none",
    "release-note", "**Release note**:", "changelog:", "**Which issue this PR fixes**", "*(optional", ")*", "Bumps [",
    "<details>", "---\nupdated-dependencies:\n", "\n...", "Signed-off-by: ", "Successful merges:", "7: ", " r=", " a=",
    "revert: ", "revert(a): ", "fix: ", "(partially)", "[1.0] ", "(backport #3)", "Backport #3: ", "(GH-4)", "Refs: ",
    ", 2024-01-05)", "/commits/", "PR-URL: ", "Closes gh-7", "* a:\n  ", "Rollback plan: ",
    "BREAKING CHANGE: ", "Changelog: fixed", "Co-authored-by: ", "AB#", "GL-", "[issue:", "]", "a/b@",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn any_text_is_an_entry(text in any::<String>(), parents in 0..3usize) {
        prop_assert!(!parse_at(&text, parents, RECENT).is_empty());
    }

    #[test]
    fn any_damaged_sample_is_an_entry(sample in select(SAMPLES), at in 0..250usize, damage in soup(), cut in any::<bool>()) {
        let head = crate::text::prefix(sample.1, at);
        let message = [head, &damage, if cut { "" } else { &sample.1[head.len()..] }].concat();
        prop_assert!(!parse_at(&message, sample.0, RECENT).is_empty());
    }

    #[test]
    fn any_title_and_description_are_read(title in soup(), body in soup()) {
        let pull = merge(&format!("Merge pull request #7 from quill/dry\n\nRevert \"{title}\n\n{body}"));
        prop_assert_eq!(pull.number, Some(7));
        prop_assert!(Layers::of(&pull.title).depth > 0);
        pull.searchable_body();
    }

    #[test]
    fn any_title_is_taken_apart(title in soup(), parents in 1..3usize) {
        let pull = parse_at(&title, parents, RECENT).remove(0);
        prop_assert!(pull.title.contains(Layers::of(&pull.title).core));
        prop_assert!(title.contains(crate::message::title::without_backport_marks(&title)));
        prop_assert!(pull.refs.iter().all(|cited| !pull.quote(cited).is_empty()));
    }

    #[test]
    fn any_fragment_is_clean_text(content in soup(), path in select(&[
        "news/1.fix.rst", ".changeset/a.md", "changelog.d/a.md", "changelog.d/a.rst", ".changelog/1.txt",
        "releasenotes/notes/a.yaml",
    ][..])) {
        let note = crate::message::fragment::read(path, &content).unwrap_or_default().note;
        prop_assert_eq!(crate::text::clean(&note), note.trim());
    }

    #[test]
    fn cited_spans_can_be_sliced(text in soup()) {
        prop_assert!(cited_spans(&text, Platform::Phabricator).into_iter().all(|(span, _)| text.get(span).is_some()));
    }
}

fn megabyte(piece: &str) -> String {
    piece.repeat(limits::MESSAGE_BYTES / piece.len())
}

#[test]
fn long_text_without_references_keeps_its_last_words() {
    let pieces = [
        "1",
        "#",
        "é",
        "1 ",
        "a/1",
        "a@1",
        "[1](",
        "<!--",
        "<!---->",
        "\n",
        "```\n\n```\n",
        "**Release note**:\n",
        "/cc @a\n",
        "---\n\n",
        "https://a.b/1/",
        "---\nupdated-dependencies:\n",
        "**Which issue**\n",
        "changelog: a\n",
        "BREAKING CHANGE: a:\n\nb\n",
    ];
    for piece in pieces {
        let pull = described(&format!("{}\n\nFixes #7", megabyte(piece)));
        assert_eq!(cited(&pull), "Fixes #7", "{piece:?}");
    }
}

#[test]
fn references_stop_at_the_limit() {
    for piece in [
        "#1,",
        "fixes #1 ",
        "- #1\n",
        "#1\n```\n```\n",
        "[#1](https://a.b/c/d/pull/1)",
    ] {
        let pull = described(&megabyte(piece));
        assert_eq!(
            (pull.refs.len(), pull.refs_cut),
            (limits::REFERENCES, true),
            "{piece:?}"
        );
    }
}

#[test]
fn a_long_title_overflows_into_the_body() {
    let title = megabyte("Revert\"é");
    let pull = merge(&title);
    assert!(pull.title.len() <= limits::TITLE_BYTES + '…'.len_utf8());
    assert_eq!([pull.title, pull.body].concat().replace('…', ""), title);
}

#[test]
fn batches_and_reviewers_stop_at_the_limit() {
    let numbers: String = (1..100_000).map(|number| format!(" #{number}")).collect();
    assert_eq!(
        parse_at(
            &format!("Merge{numbers}\n\n{}", "1: a\n".repeat(20_000)),
            2,
            RECENT
        )
        .len(),
        limits::BATCH
    );
    let trailers: String = (1..50_000)
        .map(|number| format!("Reviewed-by: r{number}\n"))
        .collect();
    assert_eq!(described(&trailers).reviewers.len(), limits::BATCH);
}
