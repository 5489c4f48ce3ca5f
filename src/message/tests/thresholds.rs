//! A case on either side of each threshold in the parser.

use super::*;
use crate::text;

#[track_caller]
fn check_bodies(rows: &[(&str, &str)]) {
    check(rows, |body| cited(&described(body)));
}

#[test]
fn small_numbers_count_other_things() {
    check_bodies(&[
        ("take #99", ""),
        ("take #100", "Mentions #100"),
        ("see issue 99", ""),
        ("see issue 100", "Mentions #100"),
        ("see PR 99", ""),
        ("see PR 100", "Mentions #100"),
        ("Fixes 999.", ""),
        ("Fixes 1000.", "Fixes #1000"),
        ("Reverts 9999", ""),
        ("Reverts 10000", "Reverts #10000"),
    ]);
}

#[test]
fn hashes_and_keys_have_their_lengths() {
    let counts = |word: String| described(&format!("see {word}")).refs.len();
    let hash = |length: usize| counts(format!("1{}", "a".repeat(length - 1)));
    assert_eq!([6, 7, 64, 65].map(hash), [0, 1, 1, 0]);
    assert_eq!([39, 40].map(|length| counts("1".repeat(length))), [0, 1]);
    let key = |length| counts(format!("{}-3", "K".repeat(length)));
    assert_eq!([1, 2, 20, 21].map(key), [0, 1, 1, 0]);
}

#[test]
fn numbers_in_branch_names() {
    let rows = [
        ("fix-9", ""),
        ("fix-10", "MayFix #10"),
        ("backport-9", ""),
        ("backport-10", "Backports #10"),
        ("2099-05-tidy", ""),
        ("2100-05-tidy", "Mentions #2100"),
        ("19700100-tidy", "Mentions #19700100"),
        ("19700101-tidy", ""),
        ("21000101-tidy", ""),
        ("21000102-tidy", "Mentions #21000102"),
    ];
    check(&rows, |branch| {
        cited(&merge(&format!(
            "Merge pull request #7 from quill/{branch}"
        )))
    });
}

#[test]
fn words_reach_only_so_far() {
    check_bodies(&[
        ("Does not really fully fix #1", "Mentions #1"),
        ("Does not really very fully fix #1", "Fixes #1"),
        ("I think this one really fixes #1", "MayFix #1"),
        ("I think this one really truly fixes #1", "Fixes #1"),
        ("Fixes b c d e f g h i in #1", "MayFix #1"),
        ("Fixes b c d e f g h i j in #1", "Mentions #1"),
        ("Reverts in #1", "Mentions #1"),
        ("Reverts retries in #1", "PartlyReverts #1"),
        ("Reverts b c d retries in #1", "PartlyReverts #1"),
        ("Reverts b c d e retries in #1", "Mentions #1"),
        ("This fixes\n#1", "Fixes #1"),
        ("This now fixes\n#1", "Mentions #1"),
        ("Backports to beta\n- #1", "Backports #1"),
        ("Backports to our beta\n- #1", "Mentions #1"),
        ("Backports to b c d e f g:\n- #1", "Backports #1"),
        ("Backports to b c d e f g h:\n- #1", "Mentions #1"),
    ]);
}

/// `before` and `after` with enough spaces between them that `before` and the spaces take `bytes`.
fn padded(before: &str, bytes: usize, after: &str) -> String {
    format!("{before:bytes$}{after}")
}

#[test]
fn bytes_reach_only_so_far() {
    let line = |bytes: usize| format!("{} so it fixes\n#1", "x".repeat(bytes - 12));
    check_bodies(&[
        (&padded("Fix", 160, "#1"), "Fixes #1"),
        (&padded("Fix", 161, "#1"), "Mentions #1"),
        (&format!("~~{} fix #1", "x".repeat(313)), "Mentions #1"),
        (&format!("~~{} fix #1", "x".repeat(314)), "Fixes #1"),
        (
            &format!("Fixes #1{}", padded(",", 40, "#2")),
            "Fixes #1, Fixes #2",
        ),
        (
            &format!("Fixes #1{}", padded(",", 41, "#2")),
            "Fixes #1, Mentions #2",
        ),
        (
            &format!("Fixes #1{}", padded("", 34, "partly")),
            "MayFix #1",
        ),
        (&format!("Fixes #1{}", padded("", 35, "partly")), "Fixes #1"),
        (&line(55), "Fixes #1"),
        (&line(54), "Mentions #1"),
        (&padded("see issue", 28, "100"), "Mentions #100"),
        (&padded("see issue", 29, "100"), ""),
    ]);
}

#[test]
fn addresses_and_link_labels_have_their_lengths() {
    let nested = |groups| format!("https://forge.example/{}issues/1", "g/".repeat(groups));
    assert_eq!(
        [30, 31].map(|groups| described(&nested(groups)).refs.len()),
        [1, 0]
    );
    let link = |bytes| padded("[#1", bytes, "](https://forge.example/pot/oven/pull/1)");
    assert_eq!(
        [120, 121].map(|bytes| described(&link(bytes)).refs.len()),
        [1, 2]
    );
}

#[test]
fn a_quoted_subject_is_only_so_long() {
    let quoting = |bytes: usize| {
        format!(
            "See 1f0c9ab{}",
            padded(" (Fix #1", bytes - 13, ", 2024-01-05)")
        )
    };
    check_bodies(&[
        (&quoting(300), "Mentions 1f0c9ab, Mentions #1"),
        (&quoting(301), "Mentions 1f0c9ab, Fixes #1"),
    ]);
}

#[test]
fn a_quote_is_cut_beyond_its_reach() {
    let is_cut = |bytes| {
        let pull = described(&padded("See", bytes, "#1"));
        pull.quote(&pull.refs[0]).starts_with('…')
    };
    assert_eq!([48, 49].map(is_cut), [false, true]);
}

#[test]
fn commands_take_only_so_many_arguments() {
    let rows = [
        ("/sig pottery", ""),
        ("/sig pottery too", "/sig pottery too"),
        ("@rustbot label +a -b", ""),
        ("@rustbot label +a -b -c", "@rustbot label +a -b -c"),
        ("``\n/sig pottery", "``"),
        ("```\n/sig pottery", "```\n/sig pottery"),
    ];
    check(&rows, |body| described(body).body);
}

#[test]
fn a_long_text_is_a_note_whatever_it_says() {
    let note = |bytes| described(&format!("changelog: {:.<bytes$}", "none")).release_note;
    assert_eq!(note(60), Note::Declined);
    assert!(note(61).text().is_some());
}

#[test]
fn a_bors_header_spans_only_so_many_lines() {
    let author = |breaks| {
        let gap = "\n".repeat(breaks);
        merge(&format!("Merge #7\n\n7: Dry{gap} r=wren a=quill")).author
    };
    assert_eq!([3, 4].map(author), ["quill", ""]);
}

#[test]
fn a_hint_compares_only_the_start_of_what_was_typed() {
    let nearest = |bytes| {
        let start = "x".repeat(bytes);
        let choices = [format!("{start}a"), format!("{start}b")];
        let best = text::nearest(&choices[0], choices.iter().map(String::as_str));
        best == Some(&choices[0])
    };
    assert_eq!([99, 100].map(nearest), [true, false]);
}

#[test]
fn homu_wrote_titles_from_a_certain_day() {
    let message = "Auto merge of #7 - quill:topic, r=bo\n\nDry the sails";
    let title = |seconds| parse_at(message, 2, seconds).remove(0).title;
    assert_eq!(
        [1_457_308_799, 1_457_308_800].map(title),
        ["", "Dry the sails"]
    );
}

#[test]
fn a_thousand_references_are_kept_whole() {
    let is_cut = |count| described(&"#101 ".repeat(count)).refs_cut;
    assert_eq!([1_000, 1_001].map(is_cut), [false, true]);
}
