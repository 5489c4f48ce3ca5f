//! Which releases and lines have the bug that a fix is for.

use serde_json::json;

use crate::lines::{on, release, released, table, verdict};
use crate::standing::{row, work};
use crate::support::Repo;

/// The reel comes after `release-1.0` and before `release-1.1`. Returns its commit too.
fn with_reel() -> (Repo, String) {
    let repo = released();
    let cause = repo.write("reel", work("reel")).commit("Add the reel (#1)");
    release(&repo, "v1.1.0");
    repo.git(&["branch", "release-1.1"]);
    (repo, cause)
}

fn mend(repo: &Repo, remark: &str) -> String {
    let mended = work("reel").replace("step, 2", "step, 22");
    repo.write("reel", mended)
        .commit(&format!("Stop the slip (#2)\n\n{remark}"))
}

#[test]
fn a_line_from_before_the_cause_is_not_affected() {
    let (repo, cause) = with_reel();
    mend(&repo, &format!("Fixes: {cause:.12} (\"Add the reel\")"));
    assert_eq!(row(&repo, "2", "release-1.1")[0], "missing");
    assert_eq!(row(&repo, "2", "release-1.0")[0], "not-affected");
    assert!(table(&repo, "2").contains(&"release-1.0 not affected".to_owned()));
    assert_eq!(repo.numbers("affects:v1.1.0"), json!([2]));
    assert_eq!(repo.numbers("affects:1.0.0"), json!([]));
    assert_eq!(repo.numbers("affects:main"), json!([]));
    let why = repo.run(&["show", "2", "--why"]).out;
    assert!(why.contains("release-1.0: not affected"), "{why}");
    assert!(why.contains("The line has #1, which it names"), "{why}");
    assert!(!why.contains("Leads"), "{why}");
    assert!(why.contains("\ncaused by  #1  Add the reel"), "{why}");
    let cause = repo.run(&["show", "1"]).out;
    assert!(cause.contains("\nfixed later by  #2  Stop"), "{cause}");
}

#[test]
fn a_backport_of_the_cause_affects_its_line_until_it_is_reverted() {
    let (repo, cause) = with_reel();
    mend(&repo, "Regression from #1.");
    on(&repo, "release-1.0", |repo| {
        _ = repo.git(&["cherry-pick", "-x", &cause])
    });
    assert_eq!(row(&repo, "2", "release-1.0")[0], "missing");
    assert_eq!(repo.numbers("affects:release-1.0"), json!([2]));
    on(&repo, "release-1.0", |repo| {
        _ = repo.git(&["revert", "--no-edit", "HEAD"])
    });
    assert_eq!(row(&repo, "2", "release-1.0")[0], "not-affected");
}

#[test]
fn the_header_leaves_out_the_releases_that_got_the_fix() {
    let (repo, _) = with_reel();
    on(&repo, "release-1.1", |repo| release(repo, "v1.1.1"));
    release(&repo, "v1.2.0");
    let fix = mend(&repo, "Regression from #1.");
    assert!(verdict(&repo, "2").contains("affects v1.1.0 to v1.2.0"));
    assert!(verdict(&repo, "1").contains("fixed later by #2 (unreleased)"));
    release(&repo, "v1.3.0");
    on(&repo, "release-1.1", |repo| {
        repo.git(&["cherry-pick", "-x", &fix]);
        release(repo, "v1.1.2");
    });
    let header = verdict(&repo, "2");
    assert!(
        header.contains("affects v1.1.0 to v1.1.1, v1.2.0 ·"),
        "{header}"
    );
    let header = verdict(&repo, "1");
    assert!(header.contains("fixed later by #2 (v1.3.0) ·"), "{header}");
}

#[test]
fn a_bug_that_was_fixed_before_its_release_affects_none() {
    let repo = released();
    repo.write("reel", work("reel")).commit("Add the reel (#1)");
    mend(&repo, "Broken by #1.");
    assert!(verdict(&repo, "2").contains("affects no release"));
}

#[test]
fn a_cause_that_is_not_in_the_clone_clears_no_line() {
    let (repo, cause) = with_reel();
    mend(&repo, &format!("Fixes: {cause:.12}\nFixes: 1f0c9ab2e4d6"));
    assert_eq!(row(&repo, "2", "release-1.0")[0], "missing");
    assert!(verdict(&repo, "2").contains("affects at least v1.1.0"));
}

#[test]
fn a_pr_that_mends_its_own_commit_is_not_its_own_cause() {
    let repo = released();
    repo.merge(
        "Merge pull request #2 from quill/reel\n\nAdd the reel",
        |repo| {
            let cause = repo.write("reel", work("reel")).commit("Add the reel");
            mend(repo, &format!("Fixes: {cause:.12}"));
        },
    );
    let shown = repo.show("2");
    assert_eq!([&shown["causes"], &shown["follow_ups"]], [&json!([]); 2]);
}

#[test]
fn a_follow_up_is_needed_where_its_change_was_backported() {
    let (repo, first) = with_reel();
    repo.write("sail", work("sail"))
        .commit("Trim the sail too (#3)\n\nFollow-up to #1");
    assert_eq!(repo.numbers("affects:release-1.0"), json!([]));
    on(&repo, "release-1.0", |repo| {
        _ = repo.git(&["cherry-pick", "-x", &first])
    });
    assert_eq!(repo.numbers("affects:release-1.0"), json!([3]));
    assert_eq!(repo.numbers("affects:release-1.1"), json!([]));
}

#[test]
fn without_a_stated_cause_the_files_give_only_leads() {
    let (repo, _) = with_reel();
    mend(&repo, "It slipped.");
    assert_eq!(row(&repo, "2", "release-1.0")[0], "missing");
    assert!(!verdict(&repo, "2").contains("affects"));
    let why = repo.run(&["show", "2", "--why"]).out;
    assert!(why.contains("last wrote the changed lines"), "{why}");
    assert!(why.contains("#1 (1 line, v1.1.0) Add the reel"), "{why}");
}
