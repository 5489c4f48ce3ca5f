//! The plan of picks that `--onto` makes.

use serde_json::{Value, json};

use crate::applies::{tune, tuned};
use crate::lines::on;
use crate::standing::work;
use crate::support::Repo;

fn steps(repo: &Repo, query: &[&str]) -> Value {
    let steps = repo.json(&[&["list", "--onto", "release-1.0"], query].concat());
    let brief = |it: &Value| json!([it["number"], it["pick"]["role"], it["pick"]["result"]]);
    steps.iter().map(brief).collect()
}

#[test]
fn git_picks_a_plan_with_prerequisites_and_a_follow_up() {
    let repo = tuned();
    tune(&repo, "12", "Tune it again (#2)");
    repo.write("sail", work("sail")).commit("Add the sail (#3)");
    tune(&repo, "13", "Stop the slip (#4)");
    tune(&repo, "14", "Hold it longer (#5)\n\nFollow-up to #4");
    let wanted = json!([
        [1, "prerequisite", "clean"],
        [2, "prerequisite", "clean"],
        [4, "wanted", "clean"],
        [5, "follow-up", "clean"]
    ]);
    assert_eq!(steps(&repo, &["slip"]), wanted);
    assert_eq!(steps(&repo, &["slip", "-n", "1"]), wanted);
    let commits = repo
        .run(&[
            "list",
            "--onto",
            "release-1.0",
            "slip",
            "--format",
            "{commit}",
        ])
        .out;
    on(&repo, "release-1.0", |repo| {
        commits
            .lines()
            .for_each(|it| _ = repo.git(&["cherry-pick", "-x", it]))
    });
    assert_eq!(
        repo.git(&["diff", "--name-only", "main", "release-1.0"])
            .trim(),
        "sail"
    );
    assert_eq!(steps(&repo, &["slip"]), json!([]));
}

#[test]
fn a_conflict_comes_last_with_its_files_and_its_follow_up() {
    let repo = tuned();
    repo.write("knot", work("knot"))
        .commit("Tie it too (#2)\n\nFollow-up to #1");
    repo.write("sail", work("sail"))
        .commit("Tune the sail (#3)");
    on(&repo, "release-1.0", |repo| {
        tune(repo, "19", "Slow it down (#9)")
    });
    assert_eq!(
        steps(&repo, &["tune"]),
        json!([
            [3, "wanted", "clean"],
            [1, "wanted", "conflict"],
            [2, "follow-up", "conflict"]
        ])
    );
    let listed = repo
        .run(&["-C", "parts", "list", "--onto", "release-1.0", "tune"])
        .out;
    let told = "#1 conflicts in parts/reel. On the branch, #9 changed those lines.";
    assert!(listed.contains(told), "{listed}");
    assert!(listed.contains("[follow-up, waits]") && listed.contains("#2 follows up #1,"));
    let piped = repo.run(&["list", "--onto", "release-1.0", "tune", "--format={commit}"]);
    assert!(piped.err.contains(told), "{}", piped.err);
}

#[test]
fn a_conflict_in_a_moved_file_is_put_down_to_that_files_writers_alone() {
    let repo = tuned();
    repo.write("sail", "narrow\n").commit("Add the sail (#2)");
    repo.write("sail", "wide\n");
    tune(&repo, "12", "Stop the slip (#3)");
    on(&repo, "release-1.0", |repo| {
        tune(repo, "19", "Slow it down (#8)");
        repo.git(&["mv", "parts", "old"]);
        repo.write("sail", "wide\n").commit("Move the parts (#9)");
    });
    let listed = repo.run(&["list", "--onto", "release-1.0", "slip"]).out;
    let told = "#3 conflicts in old/reel. Before it, #1 changed those lines.";
    assert!(listed.contains(told), "{listed}");
}

#[test]
fn an_empty_plan_says_why() {
    let repo = tuned();
    let plan = || repo.run(&["list", "--onto", "release-1.0", "1"]);
    let tuning = repo.head();
    repo.git(&["revert", "--no-edit", "HEAD"]);
    let reverted = repo.run(&["list", "--onto", "release-1.0", "tune", "-is:revert"]);
    assert_eq!(reverted.code, Some(1));
    let told = reverted.err;
    assert!(told.ends_with("Nothing is left to pick.\n"), "{told}");
    repo.git(&["reset", "-q", "--hard", &tuning]);
    on(&repo, "release-1.0", |repo| {
        _ = repo.git(&["cherry-pick", "-x", &tuning])
    });
    let told = plan().err;
    assert!(told.contains("only what release-1.0 is missing"), "{told}");
}

#[test]
fn a_reverted_hit_is_left_out_and_counted() {
    let repo = tuned();
    repo.git(&["revert", "--no-edit", "HEAD"]);
    repo.write("sail", work("sail"))
        .commit("Tune the sail (#3)");
    let run = repo.run(&[
        "list",
        "--onto",
        "release-1.0",
        "tune",
        "--format",
        "{number}",
        "-is:revert",
    ]);
    assert_eq!(run.out, "3\n");
    assert!(run.err.contains("Left out 1 reverted hit."), "{}", run.err);
}

#[test]
fn a_hit_gets_five_prerequisites_at_most() {
    let repo = tuned();
    (2..=7).for_each(|it| tune(&repo, &format!("1{it}"), &format!("Turn it (#{it})")));
    assert_eq!(steps(&repo, &["#6"]).as_array().unwrap().len(), 6);
    assert_eq!(steps(&repo, &["#7"]), json!([[7, "wanted", "conflict"]]));
}

#[test]
fn no_prerequisite_comes_without_the_hit_that_needs_it() {
    let repo = tuned();
    tune(&repo, "12", "Tune it again (#2)");
    // After #1 alone, this would change nothing and be left out.
    tune(&repo, "11", "Stop the slip (#3)");
    assert_eq!(
        steps(&repo, &["slip"]),
        json!([
            [1, "prerequisite", "clean"],
            [2, "prerequisite", "clean"],
            [3, "wanted", "clean"]
        ])
    );
}

#[test]
fn a_change_that_landed_again_is_picked_as_it_landed_last() {
    let repo = tuned();
    repo.git(&["revert", "--no-edit", "HEAD"]);
    tune(
        &repo,
        "12",
        "Reapply \"Tune the reel (#1)\" (#3)\n\nRelands #1, with one more turn.",
    );
    for query in ["#1", "#3", "tune"] {
        assert_eq!(
            steps(&repo, &[query]),
            json!([[3, "wanted", "clean"]]),
            "{query}"
        );
    }
}

#[test]
fn the_revert_of_a_part_follows_its_change() {
    let repo = tuned();
    repo.write("sail", work("sail"))
        .write("knot", work("knot"))
        .commit("Rig it (#2)");
    repo.git(&["rm", "-q", "knot"]);
    repo.commit("Untie (#3)\n\nPartially reverts #2.");
    let wanted = json!([[2, "wanted", "clean"], [3, "follow-up", "clean"]]);
    assert_eq!(steps(&repo, &["rig"]), wanted);
}

#[test]
fn a_fix_for_a_bug_that_the_branch_lacks_is_pointed_out() {
    let repo = tuned();
    tune(&repo, "12", "Stop the slip (#2)\n\nRegression from #1.");
    let told = |query| repo.run(&["list", "--onto", "release-1.0", query]).err;
    assert!(told("slip").contains("not affected by what #2 fixed"));
    assert_eq!(told("is:pr"), "");
    assert_eq!(steps(&repo, &["slip"]), json!([[2, "wanted", "conflict"]]));
    let with_cause = json!([[1, "prerequisite", "clean"], [2, "wanted", "clean"]]);
    assert_eq!(steps(&repo, &["#2"]), with_cause);
}

#[test]
fn a_number_asks_for_its_pr_and_not_for_what_mentions_it() {
    let repo = tuned();
    repo.write("sail", work("sail"))
        .commit("Add the sail (#2)\n\nSee #1.");
    let run = repo.run(&["list", "--onto", "release-1.0", "#1", "--format={number}"]);
    assert_eq!(run.out, "1\n");
    assert!(run.err.contains("1 hit with only a mention"), "{}", run.err);
}
