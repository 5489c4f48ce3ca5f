//! The earlier changes that a message blames, or carries on from.

use super::*;
use crate::message::Bearing;

fn bearings(message: &str) -> String {
    let pull = direct(message);
    let marked = pull.refs.iter().filter(|it| it.bearing != Bearing::None);
    let spelled = marked.map(|it| match it.form {
        Form::Commit => format!("{:?} {}", it.bearing, it.name),
        _ => format!("{:?} #{}", it.bearing, it.number),
    });
    spelled.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn bodies(rows: &[(&str, &str)]) {
    check(rows, |body| bearings(&format!("Tune the kiln\n\n{body}")));
}

#[test]
fn a_cause_is_read_in_its_usual_spellings() {
    let by_number = [
        "Regression from #12",
        "This is a regression from #12.",
        "Fix a regression introduced in #12",
        "It regressed in PR #12",
        "Introduced in #12",
        "This was introduced by https://github.com/pot/kiln/pull/12",
        "The leak was introduced with #12",
        "Broken by #12",
        "The lid has been broken since #12",
        "The crack is caused by #12",
        "Caused-by: #12",
        "Regressed-by: #12",
        "Regression from\n#12",
        "Fixes: https://github.com/pot/kiln/pull/12",
        "Regression brought in #12",
        "The regression was added with #12",
        "Regression in 2.1.0, from #12",
        "Introduced at #12",
        "The leak was introduced by mistake in #12",
        "A bug introduced in v2.1 by #12",
        "The crash was introduced as part of #12",
        "Broken a few days ago in #12",
        "I broke it in #12",
        "The lid is broken after #12",
        "Caused by me in #12",
        "Caused by the recent PR #12",
        "Bisected to #12",
        "Mend two bugs due to #12",
        "Regression from [#12](https://github.com/pot/kiln/pull/12)",
        "#12 broke the lid.",
        "PR #12 introduced a small leak.",
    ];
    bodies(&by_number.map(|body| (body, "Cause #12")));
    let by_hash = [
        "Fixes: 1f0c9ab (\"Fix the lid, broken by #3 (#4)\")",
        "fixes: 1f0c9ab(\"Add a lid\")",
        "Fixes commit 1f0c9ab.",
        "Fixes: commit 1f0c9ab (\"Add a lid\")",
        "Fixes: 1f0c9ab (Add a lid, 2024-01-05)",
        "Fixes: 1f0c9ab (\"Add a lid that is\n long\")",
        "Introduced in pot/kiln@1f0c9ab",
        "Regression from 1f0c9ab #12 (shipped in 1.2)",
        "Bug introduced in commit 1f0c9ab",
        "Caused by https://github.com/pot/kiln/commit/1f0c9ab",
        "Broken by https://github.com/pot/kiln/pull/12/commits/1f0c9ab",
        "Commit 1f0c9ab (\"Add a lid\") broke the vent.",
    ];
    bodies(&by_hash.map(|body| (body, "Cause 1f0c9ab")));
    bodies(&[("Fixes: 123456789012 (\"Add a lid\")", "Cause 123456789012")]);
}

#[test]
fn a_follow_up_is_read_in_its_usual_spellings() {
    let spellings = [
        "Follow-up to #12",
        "A small followup of #12",
        "Follow up on PR #12",
        "Following up on #12",
        "Follow-up: #12",
        "Follow-up-to: #12",
        "This amends #12",
        "Follow-up fix for #12",
        "Follow up PR to #12",
        "A follow-up commit after #12",
        "Follow-up to the previous PR #12",
    ];
    bodies(&spellings.map(|body| (body, "FollowUp #12")));
    assert_eq!(bearings("Dry (follow-up to #12) (#15)"), "FollowUp #12");
}

#[test]
fn a_list_carries_its_bearing() {
    bodies(&[
        ("Caused by #1, #2 and #3", "Cause #1, Cause #2, Cause #3"),
        ("Follow-up to:\n- #1\n- #2", "FollowUp #1, FollowUp #2"),
        ("Follow-up to #1\nCloses #2", "FollowUp #1"),
        ("Broken by #1 in #2", "Cause #1"),
        ("Broken by #1. #2 is next", "Cause #1"),
        ("Broken by #1\n#2 is next", "Cause #1"),
    ]);
}

#[test]
fn guesses_and_other_uses_of_the_words_name_nothing() {
    let neither = [
        "Fixes #12",
        "Closes: #12",
        "It was fixed in 1f0c9ab",
        "Probably caused by #12",
        "This may have been introduced in #12",
        "This is not a regression from #12",
        "Use the helper introduced in #12",
        "The helper was introduced in #12",
        "#12 introduced a helper.",
        "Use the helper introduced in 2.1 by #12",
        "The regression was fixed in #12",
        "A regression test was added in #12",
        "A follow-up fix came in #12",
        "Mend a regression in 2.1 (#12)",
        "Regression, probably from #12",
        "The rest is left for a follow-up #12",
        "* Revert \"Mend what was broken by #12\"",
    ];
    bodies(&neither.map(|body| (body, "")));
    assert_eq!(bearings("Revert \"Fix a regression from #12\""), "");
    let in_a_fix = "Fix the lid\n\nThe double latch was introduced in #12";
    assert_eq!(bearings(in_a_fix), "Cause #12");
}

#[test]
fn a_quoted_subject_may_end_in_any_letter() {
    bodies(&[("Fixes: 1f0c9ab \"Open the café\"", "Cause 1f0c9ab")]);
}

#[test]
fn a_reviewers_comment_and_a_plain_reason_are_no_causes() {
    let bodies = [
        "Fixes https://github.com/pot/kiln/pull/12#discussion_r4",
        "Fixes: https://github.com/pot/kiln/pull/12/files#r4",
        "Fixes https://github.com/pot/kiln/pull/12#issuecomment-4",
        "Fix the lid, which is wider due to #12",
    ];
    for body in bodies {
        let found = bearings(&format!("Tune the kiln\n\n{body}"));
        assert!(!found.contains("Cause"), "{body}: {found}");
    }
}
