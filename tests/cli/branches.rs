//! Naming branches, and comparing them by change.

use serde_json::json;

use crate::support::Repo;

#[test]
fn a_branch_is_found_on_its_only_remote_and_a_typo_is_named() {
    let repo = Repo::new();
    let start = repo.head();
    let tip = repo.commit("Tighten knots (#1)");
    repo.git(&["update-ref", "refs/remotes/origin/8-1-stable", &tip]);
    repo.commit("Mend the sail (#2)");
    assert_eq!(
        repo.column("number", &["--rev", "8-1-stable"]),
        json!([1, null])
    );
    assert_eq!(
        repo.column("number", &["notes", "8-1-stable~..8-1-stable"]),
        json!([1])
    );
    assert_eq!(repo.show("8-1-stable")["number"], 1);
    for command in ["--rev", "show"] {
        repo.run(&[command, "8-1-stabel"])
            .assert_refused("the nearest name is 8-1-stable");
    }

    repo.git(&["remote", "add", "fork", "https://github.com/lark/kite.git"]);
    repo.git(&["update-ref", "refs/remotes/fork/8-1-stable", &start]);
    repo.run(&["--rev", "8-1-stable"])
        .assert_refused("fork/8-1-stable, origin/8-1-stable");
    repo.git(&["update-ref", "refs/remotes/fork/topic", &tip]);
    assert_eq!(
        repo.column("url", &["--rev", "topic"])[0],
        "https://github.com/lark/kite/pull/1"
    );
}

/// Of the changes on main, the release branch has 1 as a silent pick, and had 2 until a revert.
fn two_lines() -> Repo {
    let repo = Repo::new();
    repo.pull(8, "Add a whistle");
    repo.pull(9, "Revert \"Add a whistle\"");
    repo.git(&["tag", "v1.0.0"]);
    let knot = repo.write("knot.c", "tight\n").commit("Tighten knots (#1)");
    let reel = repo.write("reel.c", "reel\n").commit("Add a reel (#2)");
    repo.merge(
        "Merge pull request #3 from quill/sail\n\nMend the sail",
        |repo| {
            repo.write("sail.c", "patched\n").commit("Patch it");
        },
    );
    repo.git(&["checkout", "-qb", "release-1.0", "v1.0.0"]);
    repo.git(&["cherry-pick", "-n", &knot]);
    repo.commit("Safer rigging (#4)");
    repo.git(&["cherry-pick", "-x", &reel]);
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["revert", "--no-edit", "HEAD"]);
    repo.write("pin.txt", "7\n").commit("Pin the compiler (#5)");
    repo.git(&["checkout", "-q", "main"]);
    repo
}

#[test]
fn lines_are_compared_by_change() {
    let repo = two_lines();
    repo.git(&[
        "update-ref",
        "refs/remotes/origin/release-1.0",
        "release-1.0",
    ]);
    repo.git(&["branch", "-qD", "release-1.0"]);
    assert_eq!(repo.numbers("is:pr in:release-1.0"), json!([1, 9]));
    assert_eq!(repo.numbers("missing:release-1.0"), json!([3, 2]));
    assert_eq!(repo.numbers("is:pr -in:release-1.0"), json!([3, 2, 8]));
    assert_eq!(repo.numbers("missing:v1.0.1"), json!([3]));
    assert_eq!(repo.numbers("is:backported"), json!([2, 1]));
    let forward = ["--rev", "release-1.0", "is:pr", "missing:main"];
    assert_eq!(repo.column("number", &forward), json!([5]));
    repo.run(&["missing:relaese-1.0"])
        .assert_refused("the nearest name is release-1.0");
}

#[test]
fn what_is_missing_can_be_picked() {
    let repo = two_lines();
    let queue = [
        "list",
        "--rev",
        "main",
        "missing:release-1.0",
        "--format",
        "{commit}",
    ];
    repo.git(&["checkout", "-q", "release-1.0"]);
    let commits = repo.run(&queue).out;
    assert_eq!(commits.lines().count(), 2);
    for commit in commits.lines().rev() {
        repo.git(&["cherry-pick", "-x", "-m1", commit]);
    }
    assert_eq!(repo.run(&queue).code, Some(1));
}

#[test]
fn a_shared_change_is_missing_where_it_alone_was_reverted() {
    let repo = Repo::new();
    let knot = repo.write("knot.c", "tight\n").commit("Tighten knots (#1)");
    repo.git(&["checkout", "-qb", "release-1.0"]);
    repo.git(&["revert", "-n", &knot]);
    repo.commit("Revert the rigging for now (#2)");
    repo.git(&["checkout", "-q", "main"]);
    assert_eq!(repo.numbers("missing:release-1.0"), json!([1]));
    assert_eq!(repo.numbers("is:pr in:release-1.0"), json!([]));
}
