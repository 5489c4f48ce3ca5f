//! Reverts as people write them.

use super::*;
use crate::message::title::{Layers, mentions_revert};

fn undoes(revert: &str, original: &str) -> bool {
    Layers::of(revert).undone().map(Layers::key) == Some(Layers::of(original).key())
}

#[test]
fn a_title_finds_what_it_undoes() {
    let original = "fix(door): latch it (#7)";
    let reverts = [
        "Revert \"fix(door): latch it\"",
        "revert(door): latch it (#9)",
        "revert: fix(door): latch it",
        "revert!: \"fix(door): latch it (#7)\"",
        "chore: revert \"fix(door): latch it\"",
        "fix: revert, \"fix(door): latch it\"",
        "fix(door): revert latch it",
        "door: Revert \"latch it\" changes",
        "[1.0] Revert \"fix(door): latch it\"",
        "revert(door): revert latch it",
        "Partial revert of \"fix(door): latch it\"",
        "revert(door): latch it (partially)",
    ];
    for revert in reverts {
        assert!(undoes(revert, original), "{revert}");
    }
    for other in [
        "revert(shelf): latch it",
        "revert: latch it",
        "fix(door): latch it",
        "Revertible latch it",
    ] {
        assert!(!undoes(other, original), "{other}");
    }
    assert!(undoes(
        "Revert \"revert(door): latch it\"",
        "revert(door): latch it"
    ));
    assert!(undoes("Revert \"Latch it\"", "[1.0] Latch it"));
}

#[test]
fn a_title_can_call_a_revert_partial() {
    let partial = [
        "Revert \"Dry\" (partially) (#4)",
        "Partly revert \"Dry\"",
        "fix: revert part of \"Dry\"",
        "Revert \"Dry\" in part",
    ];
    let whole = [
        "Revert \"Dry (partially)\"",
        "Revert \"Partly revert \"Dry\"\"",
        "Dry (partially)",
        "Revert \"Dry\", partial loads crack",
    ];
    assert_eq!(partial.map(|title| Layers::of(title).is_partial), [true; 4]);
    assert_eq!(whole.map(|title| Layers::of(title).is_partial), [false; 4]);
}

#[test]
fn any_wording_is_a_reason_to_compare_patches() {
    let titles = [
        "fix: dry again (reverts #1)",
        "Roll back the timer",
        "Make drying revertible",
        "Dry",
    ];
    assert_eq!(titles.map(mentions_revert), [true, true, false, false]);
}

#[test]
fn a_revert_names_its_target() {
    let rows = [
        ("chore: revert #12 (#20)", "Reverts #12"),
        ("fix: avoid rewriting it (reverts #12) (#20)", "Reverts #12"),
        (
            "revert: open it\n\nRef: https://github.com/mill/oven/commit/1f0c9ab",
            "Mentions 1f0c9ab",
        ),
        ("revert(door): #12 (#20)", "Reverts #12"),
        ("fix: revert #12, fix #3 (#20)", "Reverts #12, Fixes #3"),
        ("fix: revert latch it (#12) (#20)", "Reverts #12"),
        ("fix: revert to the old latch (#3) (#20)", "Mentions #3"),
        (
            "fix: revert \"fix: latch it, fixes #3 (#12)\"",
            "Mentions #3, Reverts #12",
        ),
        (
            "revert: fix: latch it, fixes #3 (#12) (#20)",
            "Mentions #3, Reverts #12",
        ),
        ("Revert \"Latch it (pull request #12)\"", "Reverts #12"),
        ("Revert \"Latch it (#12)\" (partially)", "PartlyReverts #12"),
        (
            "Partly revert \"Latch it\"\n\nThis reverts commit 1f0c9ab.",
            "PartlyReverts 1f0c9ab",
        ),
        (
            "revert: open it\n\nRefs: 1f0c9ab, 2e4d6c8, #3",
            "Reverts 1f0c9ab, Reverts 2e4d6c8, Mentions #3",
        ),
        (
            "revert: open it\n\nReverts #12\n\nRefs: 1f0c9ab",
            "Reverts #12, Mentions 1f0c9ab",
        ),
        ("fix: open it\n\nRefs: 1f0c9ab", "Mentions 1f0c9ab"),
        (
            "Open it\n\nReverts https://github.com/pot/kiln/pull/12/commits/1f0c9ab",
            "Reverts 1f0c9ab, Mentions pot/kiln#12",
        ),
        (
            "Merged in revert-pr-12 (pull request #20)\n\nOpen it",
            "Reverts #12",
        ),
    ];
    check(&rows, |message| cited(&direct(message)));
}

#[test]
fn a_quoted_subject_claims_no_fix() {
    let rows = [
        (
            "This reverts commit 1f0c9ab (Fix #3: latch it (#12), 2024-01-05). Fixes #4",
            "Reverts 1f0c9ab, Mentions #3, Mentions #12, Fixes #4",
        ),
        (
            "This reverts commit 1f0c9ab (\"Fix #3\").",
            "Reverts 1f0c9ab, Mentions #3",
        ),
        (
            "This reverts commit 1f0c9ab (fixes #3).",
            "Reverts 1f0c9ab, Fixes #3",
        ),
        ("* Revert \"Latch it, fixes #3\"", "Mentions #3"),
        ("* Revert \"Latch it\", fixes #3", "Fixes #3"),
    ];
    check(&rows, |body| cited(&described(body)));
}

#[test]
fn plans_and_alternatives_are_no_reverts() {
    let plans = [
        "Rollback plan: revert #1.",
        "**Rollback**: revert #1",
        "## Rollback plan\n\nRevert #1.",
        "How to revert:\n- revert #1",
        "To roll back, revert #1.",
        "If the shelves crack in the night, just revert #1.",
        "Alternative to reverting #1.",
        "Latch it instead of reverting #1.",
        "This avoids reverting #1.",
    ];
    check(&plans.map(|plan| (plan, "Mentions #1")), |body| {
        cited(&described(body))
    });
    let reverts = [
        "Rollback: #1",
        "To keep it shut, revert #1.",
        "If wet it cracks every time, so revert #1.",
    ];
    check(&reverts.map(|revert| (revert, "Reverts #1")), |body| {
        cited(&described(body))
    });
}

#[test]
fn mercurial_backs_changesets_out() {
    let both = "Reverts 1f0c9ab2e4d6, Reverts 123456789012";
    let rows = [
        (
            "Backed out changeset 1f0c9ab2e4d6 for cracks",
            "Reverts 1f0c9ab2e4d6",
        ),
        ("Back out changeset 1f0c9ab2e4d6", "Reverts 1f0c9ab2e4d6"),
        (
            "Backed out 2 changesets (bug 7) for cracks\n\n\
             Backed out changeset 1f0c9ab2e4d6 (bug 7)\nBacked out changeset 123456789012 (bug 7)",
            both,
        ),
        (
            "Backed out 2 changesets for cracks\n\
             Backed out changeset 1f0c9ab2e4d6\nBacked out changeset 123456789012",
            both,
        ),
        (
            "Backed out 2 changesets 1f0c9ab, 2e4d6c8",
            "Reverts 1f0c9ab, Reverts 2e4d6c8",
        ),
        (
            "Dry\n\nThe lid was backed out in 1f0c9ab",
            "Mentions 1f0c9ab",
        ),
    ];
    check(&rows, |message| cited(&direct(message)));
}

#[test]
fn a_revert_does_not_fix_what_it_quotes() {
    let rows = [
        (
            "Revert \"Dry\"\n\nThis reverts commit 1f0c9ab.\n\nFixes #5\n\n\
             Original change's description:\n> Dry\n>\n> Fixes #1",
            "Reverts 1f0c9ab, Fixes #5, Mentions #1",
        ),
        (
            "Stop drying\n\nReverts #2\n\n> Fixes #1",
            "Reverts #2, Mentions #1",
        ),
        (
            "Revert \"Revert \"Dry\"\"\n\nThis reverts commit 2e4d6c8.\n\n\
             Original change's description:\n> This reverts commit 1f0c9ab.\n>\n> > Fixes #1",
            "Reverts 2e4d6c8, Mentions 1f0c9ab, Fixes #1",
        ),
        ("Revert 'Dry, fixes #1'", "Mentions #1"),
        ("Revert fix for #1", "Mentions #1"),
        ("Revert the timer, fixes #1", "Fixes #1"),
        ("Dry again\n\nre-fix #1\nRefixes #2", "Fixes #1, Fixes #2"),
    ];
    check(&rows, |message| cited(&direct(message)));
}
