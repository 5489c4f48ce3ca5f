//! What is cited, and with which claim.

use super::*;

#[track_caller]
fn bodies(rows: &[(&str, &str)]) {
    check(rows, |body| cited(&described(body)));
}

#[test]
fn closing_words_fix() {
    bodies(&[
        ("Fixes #1", "Fixes #1"),
        ("CLOSED: #1", "Fixes #1"),
        ("This resolves GH-1 at last", "Fixes #1"),
        ("A fix for the issue #1", "Fixes #1"),
        ("Fix the glaze timer issue #1", "Fixes #1"),
        ("Fixes pot/oven#1", "Fixes pot/oven#1"),
        ("Fix. #1", "Fixes #1"),
        ("This one fixes #1", "Fixes #1"),
        ("fix 4321. More below", "Fixes #4321"),
        ("It not only fixes #1", "Fixes #1"),
        ("Addresses #1, see #2", "Mentions #1, Mentions #2"),
    ]);
}

#[test]
fn lists_carry_their_claim() {
    bodies(&[
        ("Fixes #1, #2 and #3", "Fixes #1, Fixes #2, Fixes #3"),
        ("Fixes #1. #2 is next", "Fixes #1, Mentions #2"),
        ("Fixes #1\n#2 is next", "Fixes #1, Mentions #2"),
        ("Fixes #1, but not #2", "Fixes #1, Mentions #2"),
        (
            "Closes:\n\n- #1\n- #2\n\nAlso:\n- #3",
            "Fixes #1, Fixes #2, Mentions #3",
        ),
        ("- Fixes #1\n- #2", "Fixes #1, Mentions #2"),
        (
            "Should fix #1, fix #2 and fix #3",
            "MayFix #1, MayFix #2, MayFix #3",
        ),
    ]);
}

#[test]
fn a_verb_is_spent_on_its_first_number() {
    bodies(&[
        ("Fixes #1 first seen in #2", "Fixes #1, Mentions #2"),
        ("Doesn't fix #1 but fixes #2", "Mentions #1, Fixes #2"),
        ("Extends #1, which fixed #2", "Mentions #1, Mentions #2"),
        ("Fixes #1, partly fixes #2", "Fixes #1, MayFix #2"),
        ("Fixes UTF-8 labels in #2", "Fixes UTF-8, MayFix #2"),
    ]);
}

#[test]
fn a_bare_answer_to_the_issue_heading_fixes() {
    bodies(&[
        ("**Which issue this PR fixes**: #1", "Fixes #1"),
        (
            "#### Which issue(s) this PR fixes:\n\npot/oven#1\npot/oven#2",
            "Fixes pot/oven#1, Fixes pot/oven#2",
        ),
        ("**Which issue this PR fixes**: fixes\n#1", "Fixes #1"),
        ("**Which issue this PR fixes**: partly #1", "MayFix #1"),
        (
            "**Which issue this PR fixes**: related to #1",
            "Mentions #1",
        ),
        ("**Special notes for your reviewer**:\n#1", "Mentions #1"),
    ]);
}

#[test]
fn hedged_and_partial_claims_may_fix() {
    let claims = [
        "Partly fixes #1",
        "This should fix #1",
        "An attempt to close #1",
        "Tentatively: fixes #1",
        "Fixes (hopefully) #1",
        "Fixes #1 (I think)",
        "Fixes #1, partially.",
        "Fixes part of #1",
        "Fixes the second half of #1",
        "Part of the fix for #1",
        "A step towards fixing #1",
        "Fixes the wobble in #1",
        "Fix shelf wobble (#1)",
    ];
    bodies(&claims.map(|claim| (claim, "MayFix #1")));
}

#[test]
fn denials_causes_and_plans_only_mention() {
    let claims = [
        "This doesn't fix #1",
        "This doesn’t really fix #1",
        "Fixes a wobble introduced in #1",
        "Needed to fix #1",
        "After closing #1 I had tea",
        "~~Fixes #1~~",
        "- Fix shelf wobble (#1)",
        "It was reverted in #1",
        "We could revert #1",
        "Revert the timer in favor of #1",
        "I commented on the backport PR #1",
        "From the backport review:\n#1",
    ];
    bodies(&claims.map(|claim| (claim, "Mentions #1")));
}

#[test]
fn another_clause_neither_denies_nor_hedges() {
    bodies(&[
        ("Do not reheat (fixes #1)", "Fixes #1"),
        ("Don't reheat, closes #1", "Fixes #1"),
        ("Shorten the help - fixes #1", "Fixes #1"),
        (
            "The shelves used to tip over whenever the door was not latched\nfixes #1",
            "Fixes #1",
        ),
    ]);
}

#[test]
fn wrapping_breaks_no_sentence() {
    bodies(&[
        (
            "The kiln now cools for an hour before its door opens, and so this fixes\n#1.",
            "Fixes #1",
        ),
        (
            "The kiln now cools for an hour before its door opens, but this does not\nfix #1.",
            "Mentions #1",
        ),
        (
            "The kiln now cools for an hour before its door opens, and this partly\nfixes #1.",
            "MayFix #1",
        ),
        (
            "The kiln now cools for an hour before its door opens. Fixes #1 and\n#2.",
            "Fixes #1, Fixes #2",
        ),
    ]);
}

#[test]
fn reverts_relands_and_backports() {
    bodies(&[
        ("Reverts pot/kiln#1", "Reverts pot/kiln#1"),
        ("Rolls back #1", "Reverts #1"),
        ("Revert 54321 by hand", "Reverts #54321"),
        ("This reverts commit 1f0c9ab.", "Reverts 1f0c9ab"),
        (
            "This reverts commit 1f0c9ab (#1).",
            "Reverts 1f0c9ab, Reverts #1",
        ),
        (
            "Reverts 1f0c9ab from #1",
            "Reverts 1f0c9ab, PartlyReverts #1",
        ),
        ("Partially reverts #1", "PartlyReverts #1"),
        ("This partly reverted #1", "PartlyReverts #1"),
        ("#2 reverted #1", "Mentions #2, Mentions #1"),
        ("Mostly a revert of #1", "PartlyReverts #1"),
        ("Reverts the timer from #1", "PartlyReverts #1"),
        ("Reverts the revert #2", "Reverts #2"),
        ("Reverts the revert of #1", "Relands #1"),
        (
            "Reapplies #1, which was reverted in #2",
            "Relands #1, Mentions #2",
        ),
        (
            "Cherry pick of #1 #2 on release-3.",
            "Backports #1, Backports #2",
        ),
        ("Backport the fix from #1", "Backports #1"),
        (
            "Backports to stable:\n* #1 timer\n* #2 door",
            "Backports #1, Backports #2",
        ),
        (
            "Beta backports\n\n- #1 timer, which\nwraps (see #5)\n- #2\n\nRelated:\n- #3",
            "Backports #1, Mentions #5, Backports #2, Mentions #3",
        ),
        (
            "So that the tests pass, these two are also cherry-picked:\n\n- #1",
            "Backports #1",
        ),
        ("A back port of #1", "Backports #1"),
        ("(cherry picked from commit 1f0c9ab)", "Backports 1f0c9ab"),
    ]);
}

#[test]
fn a_quoted_title_makes_no_claims() {
    let rows = [
        ("Revert \"Fix #1\"", "Mentions #1"),
        ("Revert \"Dry the clay (#1)\"", "Reverts #1"),
        (
            "Revert \"Merge pull request #1 from quill/dry\"",
            "Reverts #1",
        ),
        ("Revert \"#1\"", "Reverts #1"),
        ("Reapply \"Dry the clay (#1)\"", "Relands #1"),
        ("Revert \"Dry the clay\" to fix #2", "Fixes #2"),
        ("Fix shelf wobble (#1)", "Mentions #1"),
        ("Dry the clay as asked in #1…", ""),
    ];
    check(&rows, |title| cited(&merge(&format!("{title} (#900)"))));
}

#[test]
fn addresses_name_their_repository() {
    bodies(&[
        (
            "Fixes https://github.com/pot/oven/issues/1#issuecomment-22.",
            "Fixes pot/oven#1",
        ),
        (
            "<https://github.com/pot/oven/pull/1/files#diff-22>",
            "Mentions pot/oven#1",
        ),
        (
            "https://lab.example/pot/shed/oven/-/merge_requests/1#note_22",
            "Mentions pot/shed/oven#1",
        ),
        (
            "Fixes [#1](https://github.com/pot/oven/issues/1)",
            "Fixes pot/oven#1",
        ),
        (
            "<a href=\"https://github.com/pot/oven/pull/1\">#1</a>",
            "Mentions pot/oven#1",
        ),
        (
            "Fixes pot/oven/issues/1, see pull/2",
            "Fixes pot/oven#1, Mentions #2",
        ),
        ("https://tracker.example/browse/KILN-3", "Mentions KILN-3"),
        (
            "https://github.com/pot/oven/commit/1f0c9ab",
            "Mentions 1f0c9ab",
        ),
    ]);
    assert_eq!(
        described("https://me:secret@forge.example/pot/oven/issues/1").refs[0].url,
        ""
    );
}

#[test]
fn look_alikes_are_no_references() {
    let traps = [
        "fixes #<issue number>",
        "main.rs#L12 and #0 and #12ab and #1.5",
        "&#8203; and {closure#3}",
        "take #2, step#3, build #4567",
        "#1 SMP",
        "NEWS.md#12-spring",
        "https://example.org/guide#12",
        "https://ci.example/logs/all/pull/12/unit-tests/3",
        "Fix 404 pages, revert 2019 prices",
        "<!-- Fixes #1 -->",
        "```\nFixes #1\n```",
        "Log:\n\n    Fixes #1",
        "#99999999999",
    ];
    bodies(&traps.map(|trap| (trap, "")));
}

#[test]
fn prose_resumes_around_code() {
    bodies(&[
        ("```release-note\nFixes #1\n```", "Fixes #1"),
        ("- item\n\n    Fixes #1", "Fixes #1"),
        ("Log:\n\n    ```\n\nFixes #1", "Fixes #1"),
    ]);
}

#[test]
fn a_dependency_bot_quotes_another_project() {
    bodies(&[
        (
            "Bumps [glaze](https://example.org) for #1.\n<details>\nFixes #2\n</details>",
            "Mentions #1",
        ),
        (
            "This PR contains the following updates:\n\n### Release Notes\n\nFixes #2",
            "",
        ),
        ("<details>\nFixes #2\n</details>", "Fixes #2"),
    ]);
}

#[test]
fn forges_have_their_own_spellings() {
    let rows = [
        (
            "Dry\n\nImplements #1, after !2\n\nSee merge request !7",
            "Fixes #1, Mentions !2",
        ),
        ("Dry\n\nImplements #1", "Implements #1"),
        (
            "Dry\n\nFixes T1, see D2#3\n\nManiphest Tasks: T4\n\nDifferential Revision: D7",
            "Fixes #1, Mentions #2, Mentions #4",
        ),
        (
            "Dry\n\nCloses-Bug: #1\nPartial-Bug: 2\nRelated-Bug: #3\nChange-Id: I00ff",
            "Fixes #1, MayFix #2, Mentions #3",
        ),
        ("Dry\n\nCloses #7 from quill/dry", ""),
    ];
    check(&rows, |message| cited(&merge(message)));
}

#[test]
fn branch_names_cite() {
    let rows = [
        ("revert-12-fix-34", "Reverts #12"),
        (
            "automated-cherry-pick-of-#12-#34-origin-release-1.2",
            "Backports #12, Backports #34",
        ),
        ("cherry-pick-12-to-release-1.2", "Backports #12"),
        ("fix-12", "MayFix #12"),
        ("issue-3", "Mentions #3"),
        ("topic/12-dry", "Mentions #12"),
        ("KILN-3-dry", "Mentions KILN-3"),
        ("fix-2", ""),
        ("2024-03-05-notes", ""),
        ("release-1.12", ""),
    ];
    check(&rows, |branch| {
        let pull = merge(&format!(
            "Merge pull request #900 from quill/{branch}\n\nDry"
        ));
        assert!(pull.refs.iter().all(|cited| cited.place == Place::Branch));
        cited(&pull)
    });
}

#[test]
fn a_reference_quotes_its_sentence() {
    let pull = described(
        "Cools slowly. This fixes #1 for good. Really.\n\n**Which issue this PR fixes**: see #2",
    );
    assert_eq!(
        pull.refs
            .iter()
            .map(|cited| pull.quote(cited))
            .collect::<Vec<_>>(),
        ["This fixes #1 for good", "see #2"]
    );
}
