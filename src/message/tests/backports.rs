//! The ways in which a copy names its original.

use super::*;
use crate::message::title::without_backport_marks;

fn numbered(pull: &Pull) -> String {
    format!("{}: {}", pull.number.unwrap_or(0), cited(pull))
}

#[test]
fn a_copy_has_its_own_number_and_names_the_original() {
    let rows = [
        ("gh-3: Dry (GH-12)", "12: Mentions #3"),
        (
            "[1.0] gh-3: Dry (GH-12) (GH-15)",
            "15: Mentions #3, Backports #12",
        ),
        ("[1.0] Dry (GH-12) (#15)", "15: Backports #12"),
        ("Don't dry (backport #12) (#15)", "15: Backports #12"),
        ("Revert \"Dry\" (backport #12) (#15)", "15: Backports #12"),
        (
            "[1.0] Revert \"Dry (#3)\" (#12) (#15)",
            "15: Reverts #3, Backports #12",
        ),
        ("Backport #12: fix: dry (#15)", "15: Backports #12"),
        (
            "[PR #12/1f0c9ab2 backport][1.0.x] Dry (#15)",
            "15: Backports #12",
        ),
        (
            "[Backport release/1.0] Dry (#15)\n\nBackport of #12 to `release/1.0`.",
            "15: Backports #12",
        ),
        (
            "Dry (#15)\n\nSlowly.<hr>This is an automatic backport of pull request #12 done by a bot.",
            "15: Backports #12",
        ),
        (
            "Dry (#12) (#15)\n\n(cherry picked from commit 1f0c9ab)",
            "15: Backports #12, Backports 1f0c9ab",
        ),
        // With no sign of a copy, the first number is as likely an issue.
        ("Dry (#12) (#15)", "15: Mentions #12"),
        ("[kiln] Dry (#12) (#15)", "15: Mentions #12"),
        (
            "Dry\n\nFixes: #3\nPR-URL: https://github.com/pot/kiln/pull/12",
            "12: Fixes #3",
        ),
        (
            "Dry\n\nPR-URL: https://github.com/pot/kiln/pull/12\nBackport-PR-URL: https://github.com/pot/kiln/pull/15\nRefs: #3",
            "15: Mentions #3, Backports pot/kiln#12",
        ),
        (
            "Dry\n\nOriginal message:\n\n    PR-URL: #12",
            "0: Mentions #12",
        ),
    ];
    check(&rows, |message| numbered(&direct(message)));
    let patchback =
        merge("Merge pull request #15 from pot/patchback/backports/1.0.x/1f0c9ab/pr-12\n\nDry");
    assert_eq!(numbered(&patchback), "15: Backports #12");
}

#[test]
fn marks_come_off_a_title() {
    let marked = [
        "[1.0] Dry",
        "[v3.5.x]: Dry",
        "[release-3.5] Dry",
        "[Release 2.53] Dry",
        "[7-2-stable] Dry",
        "[beta] Dry",
        "[Backport release/1.0] Dry",
        "[PR #12/1f0c9ab backport][1.0.x] Dry",
        "Backport #12: Dry",
        "backport[2.53]: Dry",
        "Automated cherry pick of #12: Dry",
        "release-23.1: Dry",
        "Dry (backport #12) (backport #15)",
        "Dry (#3) (backport #12) (#15)",
        "[1.0] Dry (GH-12)",
    ];
    check(&marked.map(|title| (title, "Dry")), |title| {
        without_backport_marks(title).to_owned()
    });
    let unmarked = [
        "[kiln] Dry",
        "[2024-07-15] Dry",
        "[1/3] Dry",
        "[release] Dry",
        "release: v1.0",
        "[1.0]",
        "Backport the timer: it is needed",
        "Dry (backports are hard)",
    ];
    check(&unmarked.map(|title| (title, title)), |title| {
        without_backport_marks(title).to_owned()
    });
}
