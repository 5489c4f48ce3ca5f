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

#[test]
fn every_closing_number_of_a_marked_title_is_an_original() {
    let rows = [
        (
            "[Backport] Dry (#12) (#13) (#20)",
            "20: Backports #12, Backports #13",
        ),
        (
            "[1.0] Dry (#12, #13) (#20)",
            "20: Backports #12, Backports #13",
        ),
        (
            "[1.0] Dry (GH-12)(GH-13) (GH-20)",
            "20: Backports #12, Backports #13",
        ),
        (
            "[1.0] Dry as in #3 (#12) (#20)",
            "20: Mentions #3, Backports #12",
        ),
        (
            "[1.0] Dry (fixes #3) (#12) (#20)",
            "20: Fixes #3, Backports #12",
        ),
        ("Dry (#12) (#13) (#20)", "20: Mentions #12, Mentions #13"),
        ("Dry (copy #12) (#20)", "20: Backports #12"),
        (
            "Dry (#20)\n\nThis is an automatic copy of pull request #12 done by a bot.",
            "20: Backports #12",
        ),
        ("Dry (#20)\n\nThis is a copy of #12.", "20: Mentions #12"),
    ];
    check(&rows, |message| numbered(&direct(message)));
    let copy = merge("Merge pull request #20 from pot/mergify/copy/1.0/pr-12\n\nDry");
    assert_eq!(numbered(&copy), "20: Backports #12");
}

#[test]
fn a_vendors_patch_names_its_origin() {
    let of_commit = [
        "Origin: 1f0c9ab2e4d6",
        "Origin: upstream, commit:1f0c9ab2e4d6",
        "origin: backport, https://github.com/pot/kiln/commit/1f0c9ab2e4d6.patch",
        "Origin: upstream, https://git.example.org/kiln.git/commit/?h=main&id=1f0c9ab2e4d6",
        "Origin: https://example.org/git/?p=kiln.git;a=commitdiff;h=1f0c9ab2e4d6",
        "Upstream: https://git.example.org/kiln/+/1f0c9ab2e4d6",
        "Applied-Upstream: 1.2, commit:1f0c9ab2e4d6",
        "Upstream-Status: Backport [https://github.com/pot/kiln/commit/1f0c9ab2e4d6]",
        "commit 1f0c9ab2e4d6 upstream.",
        "[ Upstream commit 1f0c9ab2e4d6 ]",
    ];
    let read = |line: &str| cited(&direct(&format!("Dry\n\n{line}\nSigned-off-by: Moss")));
    check(&of_commit.map(|it| (it, "Backports 1f0c9ab2e4d6")), read);
    let rows = [
        (
            "Upstream: https://github.com/pot/kiln/pull/12",
            "Backports pot/kiln#12",
        ),
        (
            "Upstream: https://github.com/pot/kiln/issues/12",
            "Mentions pot/kiln#12",
        ),
        (
            "Upstream-Status: Submitted [https://github.com/pot/kiln/pull/12]",
            "Mentions pot/kiln#12",
        ),
        ("Origin: vendor, 1f0c9ab", "Mentions 1f0c9ab"),
        (
            "Upstream commit 1f0c9ab renamed the lid.",
            "Mentions 1f0c9ab",
        ),
    ];
    check(&rows, read);
}
