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
