//! Changes that one line has and another lacks, because a revert or a forward merge left them behind.

use serde_json::json;

use crate::lines::{FIX, on, release, released, table, verdict};
use crate::support::Repo;

fn merge_keeping_our_files(repo: &Repo) {
    repo.git(&["merge", "-s", "ours", "--no-edit", "release-1.0"]);
}

/// #1 is in `v1.0.1`, and `v1.1.0` descends from it without its changes.
fn kept_on_the_old_line() -> Repo {
    let repo = released();
    repo.write("tail", "long").commit("Add tails (#2)");
    on(&repo, "release-1.0", |repo| {
        repo.write("knot", FIX).commit("Pin the old twine (#1)");
        release(repo, "v1.0.1");
    });
    merge_keeping_our_files(&repo);
    release(&repo, "v1.1.0");
    repo
}

#[test]
fn a_forward_merge_that_keeps_our_files_carries_nothing_whatever_is_checked_out() {
    let repo = kept_on_the_old_line();
    for branch in ["main", "release-1.0"] {
        repo.git(&["checkout", "-q", branch]);
        assert_eq!(repo.show("1")["shipped_in"], json!(["v1.0.1"]), "{branch}");
        assert_eq!(table(&repo, "1")[0], "main missing", "{branch}");
    }
}

#[test]
fn a_forward_merge_that_changes_nothing_carries_what_both_lines_did() {
    let on_main = |old_line: &str, main: &str| {
        let repo = Repo::new();
        repo.write("knot", "bow\nreef\n").commit("Tie knots");
        repo.git(&["tag", "v1.0.0"]);
        repo.git(&["branch", "release-1.0"]);
        repo.write("knot", main).commit("Rework the knots (#2)");
        on(&repo, "release-1.0", |repo| {
            repo.write("knot", old_line).commit("Mend a knot (#1)");
            release(repo, "v1.0.1");
        });
        merge_keeping_our_files(&repo);
        let state = repo.show("1")["lines"][0]["state"].clone();
        assert_eq!(
            repo.numbers("missing:main") == json!([1]),
            state == "missing"
        );
        state
    };
    assert_eq!(on_main("bow\nhitch\n", "loop\nbow\nhitch\n"), "has");
    assert_eq!(on_main("bow\n", "bow\nreefs\n"), "missing");
    assert_eq!(on_main("bow\nhitch\n", "bow\nreef\nhitch\n"), "missing");
    assert_eq!(on_main("bow\nhitch\n", "bow\nloop\n"), "missing");
    assert_eq!(on_main("reef\nbow\n", "loop\nbow\nreef\n"), "missing");
    assert_eq!(on_main("\0hitch", "\0loop"), "missing");
}

#[test]
fn notes_leave_out_what_a_forward_merge_dropped() {
    let run = kept_on_the_old_line().run(&["notes", "v1.0.0..v1.1.0"]);
    assert!(run.out.contains("Add tails") && !run.out.contains("twine"));
    assert!(run.err.contains("whose merge changed no file"));
}

#[test]
fn a_dropped_change_without_a_release_on_its_line_is_unreleased() {
    let repo = released();
    repo.commit("Add tails");
    on(&repo, "release-1.0", |repo| {
        _ = repo.write("knot", FIX).commit("Pin the old twine (#1)")
    });
    merge_keeping_our_files(&repo);
    release(&repo, "v1.1.0");
    assert_eq!(verdict(&repo, "1"), "in no release yet · no revert found");
    assert_eq!(repo.numbers("is:pr release:v1.1.0"), json!([]));
    // This field is ancestry, as `git tag --contains` tells it.
    assert_eq!(repo.show("1")["first_release"], "v1.1.0");
}

#[test]
fn a_dropped_revert_leaves_the_change_standing() {
    let repo = Repo::new();
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.git(&["branch", "release-1.0"]);
    repo.write("tail", "long").commit("Add tails");
    on(&repo, "release-1.0", |repo| {
        repo.write("knot", "").commit("Undo (#2)\n\nReverts #1");
        release(repo, "v1.0.0");
    });
    merge_keeping_our_files(&repo);
    release(&repo, "v1.1.0");
    assert_eq!(repo.show("1")["status"], "landed");
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.1.0"]));
}

#[test]
fn a_change_that_only_its_first_line_reverted_ships_in_the_next() {
    let repo = released();
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.git(&["branch", "release-1.1"]);
    on(&repo, "release-1.1", |repo| {
        repo.write("knot", "").commit("Undo (#2)\n\nReverts #1");
        release(repo, "v1.1.0");
    });
    release(&repo, "v1.2.0");
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.2.0"]));
    assert_eq!(table(&repo, "1")[0], "main #1 v1.2.0");
}

#[test]
fn a_partial_pick_that_was_reverted_is_missing() {
    let repo = released();
    repo.write("reel", FIX).commit("Mend the reel (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel", "tight\n")
            .commit("Ease the reel (#2)\n\nA partial backport of #1.");
        repo.write("reel", "").commit("Undo (#3)\n\nReverts #2");
    });
    assert_eq!(table(&repo, "1")[1], "release-1.0 missing");
}

#[test]
fn a_pick_on_a_topic_branch_is_no_backport_in_the_verdict() {
    let repo = released();
    repo.git(&["branch", "try-it"]);
    repo.commit("Add tails");
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    on(&repo, "try-it", |repo| {
        _ = repo.git(&["cherry-pick", "main"])
    });
    assert!(!verdict(&repo, "1").contains("backported"));
}

fn fixed_on_the_oldest_of_three_lines() -> Repo {
    let repo = released();
    repo.write("tail", "long").commit("Add tails (#2)");
    repo.git(&["branch", "release-1.1"]);
    on(&repo, "release-1.0", |repo| {
        _ = repo.write("knot", FIX).commit("Stop the leak (#1)")
    });
    repo
}

#[test]
fn a_line_that_has_a_change_keeps_it_whatever_another_line_dropped() {
    let repo = fixed_on_the_oldest_of_three_lines();
    repo.git(&["merge", "--no-edit", "release-1.0"]);
    on(&repo, "release-1.1", merge_keeping_our_files);
    repo.git(&["merge", "-s", "ours", "--no-edit", "release-1.1"]);
    release(&repo, "v1.2.0");
    assert_eq!(
        table(&repo, "1")[..2],
        ["main #1 v1.2.0 merged forward", "release-1.1 missing"]
    );
}

#[test]
fn a_change_that_one_line_dropped_does_not_reach_the_next() {
    let repo = fixed_on_the_oldest_of_three_lines();
    on(&repo, "release-1.1", |repo| {
        merge_keeping_our_files(repo);
        repo.write("sail", "wide").commit("Mend the sail (#3)");
    });
    repo.git(&["merge", "--no-ff", "--no-edit", "release-1.1"]);
    assert_eq!(
        table(&repo, "1")[..2],
        ["main missing", "release-1.1 missing"]
    );
}
