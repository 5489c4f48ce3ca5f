//! Reverts, backports and releases.

use serde_json::{Value, json};

use crate::support::Repo;

fn fate(repo: &Repo, number: &str) -> Value {
    let entry = repo.show(number);
    json!([entry["status"], entry["shipped_in"]])
}

#[test]
fn every_form_of_revert_finds_its_target() {
    let repo = Repo::new();
    let merges: Vec<_> = (1..=6)
        .map(|number| repo.pull(number, &format!("Change number {number}")))
        .collect();
    repo.pull(11, "Back out\n\nReverts acme/kite#1");
    repo.pull_from(12, "revert-2-topic", "Back out");
    repo.commit(&format!(
        "Back out\n\nThis reverts commit {}, reversing\nchanges made to {}.",
        merges[2], merges[1]
    ));
    let inner = repo.git(&["rev-parse", &format!("{}^2", merges[3])]);
    repo.merge("Merge pull request #14 from quill/x\n\nBack out", |repo| {
        _ = repo.commit(&format!("Undo\n\nThis reverts commit {inner}."))
    });
    repo.pull(15, "Revert \"Change number 5\"");
    assert_eq!(repo.numbers("is:reverted"), json!([5, 4, 3, 2, 1]));
    assert_eq!(repo.numbers("is:revert"), json!([15, 14, null, 12, 11]));
    assert_eq!(repo.show("15")["refs"][0]["source"], "inferred");
    assert!(
        repo.run(&["show", "5"])
            .out
            .contains("reverted by #15 (inferred)")
            && repo.run(&["show", "6"]).out.contains("no revert found")
    );
}

#[test]
fn chains_decide_which_releases_have_a_change() {
    let repo = Repo::new();
    repo.pull(1, "Compress");
    repo.pull(2, "Revert \"Compress\"");
    repo.git(&["tag", "v1.0.0"]);
    assert_eq!(fate(&repo, "1"), json!(["reverted", []]));
    assert!(
        repo.run(&["show", "1"])
            .out
            .contains("reverted by #2 before v1.0.0")
    );
    repo.pull(3, "Reapply \"Compress\"");
    repo.git(&["tag", "v1.1.0"]);
    assert_eq!(fate(&repo, "1"), json!(["re-landed", ["v1.1.0"]]));
    repo.pull(4, "Once more\n\nReverts #3");
    repo.git(&["tag", "v1.2.0"]);
    assert_eq!(fate(&repo, "1"), json!(["reverted", ["v1.1.0"]]));
}

#[test]
fn explaining_a_revert_does_not_repeat_it() {
    let repo = Repo::new();
    repo.pull(1, "Compress");
    repo.pull(2, "Back out\n\nReverts #1");
    repo.pull(3, "Again\n\nReverts #2.\n\nThis reverts the revert of #1.");
    assert_eq!(repo.show("1")["status"], "re-landed");
}

#[test]
fn a_revert_is_partial_until_every_commit_is_out() {
    let repo = Repo::new();
    let mut commits = Vec::new();
    repo.merge(
        "Merge pull request #1 from quill/two\n\nTwo things",
        |repo| commits.extend(["One", "Two"].map(|title| repo.commit(title))),
    );
    for (commit, status) in commits.iter().zip(["partly-reverted", "reverted"]) {
        repo.commit(&format!("Undo\n\nThis reverts commit {commit}."));
        assert_eq!(repo.show("1")["status"], status);
    }
}

#[test]
fn ambiguous_titles_and_unmerged_reverts_change_nothing() {
    let repo = Repo::new();
    repo.pull(1, "Update docs");
    repo.pull(2, "Update docs");
    repo.pull(3, "Revert \"Update docs\"");
    repo.git(&["checkout", "-q", "-b", "proposal"]);
    repo.commit("Undo\n\nReverts #1");
    repo.git(&["checkout", "-q", "main"]);
    assert_eq!(repo.numbers("is:reverted"), json!([]));
}

#[test]
fn every_form_of_backport_links_to_its_original() {
    let repo = Repo::new();
    repo.git(&["branch", "old"]);
    let merge_of = |number: u32, text: &str| {
        let message = format!("Merge pull request #{number} from quill/t{number}\n\n{text}");
        repo.merge(&message, |repo| {
            _ = repo
                .write(&format!("{number}.txt"), "x")
                .commit(&format!("Work n{number}"))
        })
    };
    let merges: Vec<_> = (101..=106)
        .map(|number| {
            merge_of(
                number,
                &format!("Change {number}\n\nFixes #{}", number + 100),
            )
        })
        .collect();
    let untitled = merge_of(107, "Auto commit by PR queue bot");
    repo.git(&["tag", "v2.0.0"]);
    repo.git(&["checkout", "-q", "old"]);
    repo.pull_from(
        111,
        "automated-cherry-pick-of-#101-#102-upstream-old",
        "Automated cherry pick of #101 #102",
    );
    repo.pull(
        112,
        "[1.0] The fix\n\nhttps://github.com/acme/kite/pull/103",
    );
    repo.git(&["cherry-pick", "-x", &format!("{}^2", merges[3])]);
    repo.merge(
        "Merge pull request #113 from quill/batch\n\nA batch",
        |repo| _ = repo.git(&["cherry-pick", "-m", "1", &merges[4], &untitled]),
    );
    repo.git(&["cherry-pick", &format!("{}^2", merges[5])]);
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["checkout", "-q", "main"]);
    let copies: Vec<_> = (101..=107)
        .map(|number| repo.show(&number.to_string()))
        .map(|entry| json!([entry["backports"][0]["number"], entry["shipped_in"]]))
        .collect();
    let wanted = [
        json!(111),
        json!(111),
        json!(112),
        json!(null),
        json!(105),
        json!(null),
        json!(107),
    ];
    assert_eq!(
        copies,
        wanted.map(|number| json!([number, ["v1.0.1", "v2.0.0"]]))
    );
    assert_eq!(
        repo.column("match", &["list", "201"]),
        json!(["fixes", "backports"])
    );
    assert_eq!(
        repo.column("title", &["list", "--all", "107"]),
        json!(["Work n107", "Work n107"])
    );
    assert_eq!(repo.show("111")["first_release"], "v1.0.1");
    assert_eq!(repo.json(&["list", "--all", "is:backport"]).len(), 6);
}

#[test]
fn a_reverted_backport_did_not_ship() {
    let repo = Repo::new();
    repo.git(&["branch", "old"]);
    repo.pull(1, "Change");
    repo.git(&["checkout", "-q", "old"]);
    repo.pull(2, "Pick\n\nBackport of #1");
    repo.pull(3, "Undo\n\nReverts #1");
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["checkout", "-q", "main"]);
    assert_eq!(
        (fate(&repo, "1"), fate(&repo, "2")),
        (json!(["landed", []]), json!(["reverted", []]))
    );
}

#[test]
fn releases_go_by_ancestry_and_not_by_date() {
    let repo = Repo::new();
    repo.git(&["branch", "old"]);
    repo.pull(1, "Change");
    repo.git(&["checkout", "-q", "old"]);
    repo.commit("Patch");
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["checkout", "-q", "main"]);
    for tag in [
        &["deployed"][..],
        &["-a", "-m", "x", "v2.0.0-rc.1"],
        &["-a", "-m", "x", "kite-2.0.0"],
        &["2024.03"],
    ] {
        repo.commit("Step");
        repo.git(&[&["tag"], tag].concat());
    }
    repo.git(&["tag", "a-tree", "HEAD^{tree}"]);
    let entry = repo.show("1");
    assert_eq!(
        (&entry["first_tag"], &entry["first_release"]),
        (&json!("deployed"), &json!("kite-2.0.0"))
    );
    repo.git(&["config", "mergelog.releaseTags", "20*"]);
    assert_eq!(repo.show("1")["first_release"], "2024.03");
}
