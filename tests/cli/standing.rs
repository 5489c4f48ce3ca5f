//! Histories that take more than one link to tell how a change stands.

use serde_json::{Value, json};

use crate::lines::{FIX, on, release, released, table, verdict};
use crate::support::Repo;

/// Six lines that no other change would add.
pub fn work(part: &str) -> String {
    String::from_iter((0..6).map(|nth| format!("wind_the_{part}(step, {nth}, evenly);\n")))
}

pub fn row(repo: &Repo, subject: &str, line: &str) -> Value {
    let rows = repo.show(subject)["lines"].clone();
    let mut rows = rows.as_array().unwrap().iter();
    let row = rows.find(|row| row["line"] == line).unwrap();
    json!([row["state"], row["release"], row["route"], row["evidence"]])
}

#[test]
fn a_tag_inside_a_merged_branch_ships_the_picks_before_it() {
    let repo = released();
    let fix = repo
        .write("reel", work("reel"))
        .commit("Stop the leak (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.merge(
            "Merge pull request #2 from quill/cut\n\nPrepare a patch",
            |repo| {
                repo.git(&["cherry-pick", "-x", &fix]);
                release(repo, "v1.0.1");
                repo.write("VERSION", "next").commit("Back to work");
            },
        );
        release(repo, "v1.0.2");
    });
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.0.1"]));
    assert_eq!(repo.numbers("missing:v1.0.1"), json!([]));
    let blame = ["--rev", "release-1.0", "--blame", "reel"];
    for view in [&["show", "1"][..], &["list", "--all", "2"], &blame] {
        let out = repo.run(view).out;
        assert!(out.contains("v1.0.1") && !out.contains("v1.0.2"), "{out}");
    }
    assert!(
        !repo
            .run(&["notes", "v1.0.2", "--commits"])
            .out
            .contains("Prepare")
    );
}

#[test]
fn a_patch_release_that_is_merged_back_by_a_pull_ships_its_picks() {
    let repo = released();
    let start = repo.head();
    repo.merge(
        "Merge pull request #1 from quill/leak\n\nStop the leak",
        |repo| {
            repo.write("reel", work("reel")).commit("Wind evenly");
            repo.write("sail", work("sail")).commit("Furl evenly");
        },
    );
    let picks = format!("{start}..{}^2", repo.head());
    repo.git(&["checkout", "-q", "-b", "patch", &start]);
    repo.write("VERSION", "1.0.1").commit("Count up");
    repo.git(&["cherry-pick", &picks]);
    release(&repo, "v1.0.1");
    repo.git(&["merge", "-q", "--no-edit", "main"]);
    repo.git(&["checkout", "-q", "main"]);
    let message = "Merge pull request #2 from quill/patch\n\nPrepare a patch";
    repo.git(&["merge", "-q", "--no-ff", "-m", message, "patch"]);
    repo.git(&["branch", "-D", "patch"]);
    release(&repo, "v1.1.0");
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.0.1", "v1.1.0"]));
    assert_eq!(repo.numbers("is:pr in:v1.0.1"), json!([2, 1]));
}

#[test]
fn a_branch_that_has_every_member_of_a_rollup_has_the_rollup() {
    let repo = released();
    repo.merge(
        "Merge pull request #3 from quill/rollup\n\nRoll up",
        |repo| {
            for (number, part) in [(1, "reel"), (2, "sail")] {
                let message =
                    format!("Merge pull request #{number} from quill/{part}\n\nMend the {part}");
                repo.merge(&message, |repo| {
                    _ = repo.write(part, work(part)).commit("Work")
                });
            }
        },
    );
    for (number, state) in [(1, "part"), (2, "has")] {
        on(&repo, "release-1.0", |repo| {
            _ = repo.commit(&format!("Pick (#1{number})\n\nBackport of #{number}"))
        });
        assert_eq!(row(&repo, "3", "release-1.0")[0], state);
    }
}

#[test]
fn backports_of_backports_reach_any_depth_and_any_number_of_lines() {
    let repo = released();
    repo.commit("Stop the leak (#1)");
    for minor in 1..=70 {
        let branch = format!("release-0.{minor}");
        repo.git(&["branch", &branch, "v1.0.0"]);
        let message = format!("Pick (#{})\n\nBackport of #{minor}", minor + 1);
        repo.import(&branch, [(message, String::new())]);
    }
    let (first, last) = (repo.show("1"), repo.show("71"));
    assert_eq!(first["branches"].as_array().unwrap().len(), 71);
    assert_eq!(last["lines"], first["lines"]);
}

#[test]
fn a_revert_and_a_reland_inside_a_plain_merge_each_count_from_their_commit() {
    let repo = released();
    let fix = repo.write("knot", FIX).commit("Tighten knots (#1)");
    release(&repo, "v1.1.0");
    repo.merge("Merge branch 'odds-and-ends'", |repo| {
        repo.write("sail", "wide").commit("Mend the sail");
        repo.git(&["revert", "--no-edit", &fix]);
        release(repo, "v1.1.1");
    });
    assert_eq!(repo.show("1")["status"], "reverted");
    assert_eq!(repo.numbers("is:pr in:v1.1.1"), json!([]));
    repo.merge("Merge branch 'second-thoughts'", |repo| {
        repo.write("sail", "wider").commit("Mend the sail again");
        repo.git(&["cherry-pick", "-x", &fix]);
    });
    assert_eq!(repo.show(&fix)["status"], "re-landed");
    // The sail was mended beside the revert, and that stays.
    assert_eq!(repo.show("HEAD~1")["status"], "partly-reverted");
}

#[test]
fn a_backport_that_takes_its_own_pick_out_again_ships_nothing() {
    let repo = released();
    let fix = repo.write("knot", FIX).commit("Tighten the knots (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.merge("Merge branch 'picks'", |repo| {
            repo.write("sail", "wide").commit("Mend the sail");
            repo.write("knot", FIX).commit(&format!(
                "Safer rigging\n\n(cherry picked from commit {fix})"
            ));
            repo.git(&["revert", "--no-edit", "HEAD"]);
        });
        release(repo, "v1.0.1");
    });
    assert_eq!(repo.show("1")["shipped_in"], json!([]));
}

#[test]
fn a_revert_and_a_reland_on_a_release_branch_show_in_the_header_and_the_table() {
    let repo = released();
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.git(&["branch", "release-1.1"]);
    on(&repo, "release-1.1", |repo| {
        repo.write("knot", "").commit("Undo (#2)\n\nReverts #1");
        release(repo, "v1.1.0");
    });
    release(&repo, "v1.2.0");
    assert_eq!(
        verdict(&repo, "1"),
        "shipped in v1.2.0 · reverted on release-1.1"
    );
    assert!(
        repo.run(&["notes", "v1.1.0..v1.2.0"])
            .out
            .contains("Tighten knots")
    );
    on(&repo, "release-1.1", |repo| {
        repo.write("knot", FIX).commit("Reland #1 (#3)");
        release(repo, "v1.1.1");
    });
    assert_eq!(
        row(&repo, "1", "release-1.1"),
        json!(["has", "v1.1.1", "reland", "message"])
    );
}

#[test]
fn a_reland_is_on_the_lines_that_never_lost_its_first_landing() {
    let repo = Repo::new();
    repo.write("knot", "").commit("Add knots");
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.git(&["branch", "release-1.0"]);
    repo.write("knot", "").commit("Undo (#2)\n\nReverts #1");
    repo.write("knot", FIX).commit("Reland #1 (#3)");
    assert_eq!(repo.numbers("is:pr in:release-1.0"), json!([3, 1]));
}

#[test]
fn a_reland_of_one_change_leaves_the_others_of_its_revert_out() {
    let repo = Repo::new();
    repo.commit("Tighten knots (#1)");
    repo.commit("Mend the sail (#2)");
    repo.commit("Undo (#3)\n\nReverts #1 and #2");
    repo.commit("Reland #1 (#4)");
    assert_eq!(
        [&repo.show("1")["status"], &repo.show("2")["status"]],
        ["re-landed", "reverted"]
    );
}

#[test]
fn a_partial_revert_leaves_a_part_on_its_line() {
    let repo = released();
    repo.commit("Tighten knots (#1)");
    repo.commit("Partly revert \"Tighten knots\" (#2)");
    release(&repo, "v1.1.0");
    assert_eq!(
        row(&repo, "1", "main"),
        json!(["part", "v1.1.0", "landed", "title"])
    );
    assert_eq!(
        table(&repo, "1")[0],
        "main #1 v1.1.0 partly reverted by #2 (by title)"
    );
}

#[test]
fn a_vendors_silent_pick_tells_its_originals_story() {
    let repo = released();
    repo.git(&["branch", "acme-build"]);
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    release(&repo, "v1.1.0");
    on(&repo, "acme-build", |repo| {
        _ = repo.write("knot", FIX).commit("Carry a patch")
    });
    assert_eq!(repo.show("acme-build")["lines"], repo.show("1")["lines"]);
    assert_eq!(repo.numbers("is:pr in:acme-build"), json!([1]));
    assert_eq!(repo.show("1")["backports"], json!([]));
}

#[test]
fn two_updates_of_one_submodule_are_no_backport() {
    let repo = Repo::new();
    let point = |repo: &Repo, digit: &str, message: &str| {
        let item = format!("160000,{},reel", digit.repeat(40));
        repo.git(&["update-index", "--add", "--cacheinfo", &item]);
        repo.git(&["commit", "-qm", message]);
    };
    point(&repo, "1", "Add the reel");
    repo.git(&["branch", "release-1.0"]);
    point(&repo, "2", "Take in the newer reel (#1)");
    on(&repo, "release-1.0", |repo| {
        point(repo, "3", "Take in the newer reel (#2)")
    });
    assert_eq!(repo.show("1")["backports"], json!([]));
}

#[test]
fn an_issue_leads_to_the_fix_that_stands() {
    let repo = Repo::new();
    repo.commit("Stop the leak (#2)\n\nFixes #1");
    repo.commit("Stop it sooner (#3)\n\nFixes #1");
    repo.commit("Undo (#4)\n\nReverts #3");
    assert_eq!(repo.show("1")["number"], 2);
}

#[test]
fn a_change_that_only_a_backport_has_shipped_is_released() {
    let repo = released();
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.write("sail", "wide").commit("Mend the sail (#2)");
    on(&repo, "release-1.0", |repo| {
        repo.write("knot", FIX).commit("Safer rigging (#3)");
        release(repo, "v1.0.1");
    });
    assert_eq!(repo.numbers("is:unreleased"), json!([2]));
    assert_eq!(repo.numbers("release:v1.0.1"), json!([1]));
    assert_eq!(
        verdict(&repo, "1"),
        "not yet released on its own line · backported to release-1.0 (v1.0.1) · no revert found"
    );
    assert!(
        repo.run(&["show", "1", "--why"])
            .out
            .contains("#3 has the same patch as #1.")
    );
}

#[test]
fn a_release_branch_is_known_by_its_tags_and_has_one_row() {
    for (name, is_line) in [
        ("v1.0-fixes", true),
        ("legacy", true),
        ("prepare-1.0", false),
    ] {
        let repo = released();
        repo.git(&["branch", "-m", "release-1.0", name]);
        repo.commit("Stop the leak (#1)");
        on(&repo, name, |repo| {
            repo.commit("Pick (#2)\n\nBackport of #1");
            release(repo, "v1.0.1");
        });
        let line = if is_line { name } else { "1.0.x" };
        assert_eq!(
            table(&repo, "1")[1..],
            [format!("{line} #2 v1.0.1 backport")]
        );
    }
}

#[test]
fn a_package_that_was_tagged_once_leaves_its_changes_to_the_main_series() {
    let repo = released();
    repo.write("reel/a.txt", "1").commit("Add the reel");
    repo.git(&["tag", "reel-0.1.0"]);
    repo.write("reel/a.txt", "2").commit("Mend the reel (#1)");
    release(&repo, "v1.1.0");
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.1.0"]));
}

#[test]
fn a_branch_wins_over_a_tag_of_its_name_with_a_warning() {
    let repo = released();
    repo.git(&["tag", "release-1.0"]);
    let fix = repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.git(&["update-ref", "refs/heads/release-1.0", &fix]);
    let run = repo.run(&["list", "is:pr", "in:release-1.0"]);
    assert!(run.out.contains("#1") && run.err.contains("write tags/release-1.0"));
    assert_eq!(repo.numbers("is:pr in:tags/release-1.0"), json!([]));
}

#[test]
fn a_copy_that_is_merged_forward_to_its_original_adds_no_release() {
    let repo = released();
    repo.write("reel", work("reel"))
        .commit("Stop the leak (#1)");
    release(&repo, "v1.1.0");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel", work("reel"));
        repo.commit("Pick it (#2)\n\nBackport of #1");
        repo.write("mast", work("mast"))
            .commit("Mend the mast (#3)");
    });
    repo.git(&["merge", "--no-edit", "release-1.0"]);
    release(&repo, "v1.2.0");
    assert_eq!(repo.show("2")["shipped_in"], json!(["v1.1.0"]));
    assert_eq!(repo.show("2")["lines"], repo.show("1")["lines"]);
    let header = verdict(&repo, "2");
    assert!(header.starts_with("shipped in v1.1.0 ·"), "{header}");
}

#[test]
fn two_backports_of_one_change_are_not_backports_of_each_other() {
    let repo = released();
    repo.commit("Stop the leak (#1)");
    for (branch, number, original) in [("0.9", 2, 1), ("0.8", 3, 1), ("0.7", 4, 2)] {
        let branch = format!("release-{branch}");
        repo.git(&["branch", &branch, "v1.0.0"]);
        let message = format!("Pick {number} (#{number})\n\nBackport of #{original}");
        repo.import(&branch, [(message, String::new())]);
    }
    let page = repo.run(&["show", "2"]).out;
    let relation = |name| {
        Some(
            page.lines()
                .find(|it| it.contains(name))?
                .split_once("  ")?
                .0,
        )
    };
    assert_eq!(relation("Pick 3"), Some("also backported"));
    assert_eq!(relation("Pick 4"), Some("backported"));
}

#[test]
fn a_minor_release_from_the_branch_of_the_last_one_is_no_new_route() {
    let repo = released();
    on(&repo, "release-1.0", |repo| {
        repo.write("mast", work("mast"))
            .commit("Mend the mast (#9)");
    });
    repo.git(&["branch", "2.x"]);
    repo.write("reel", work("reel"))
        .commit("Stop the leak (#1)");
    for (branch, number) in [("2.x", 2), ("release-1.0", 3)] {
        on(&repo, branch, |repo| {
            repo.write("reel", work("reel"));
            repo.commit(&format!("Pick it (#{number})\n\nBackport of #1"));
        });
    }
    on(&repo, "2.x", |repo| {
        release(repo, "v2.0.0");
        repo.git(&["merge", "--no-edit", "release-1.0"]);
        release(repo, "v2.1.0");
    });
    assert_eq!(repo.show("1")["shipped_in"], json!(["v2.0.0"]));
}

#[test]
fn a_change_ships_in_the_lower_of_two_releases_that_were_tagged_out_of_order() {
    let repo = released();
    let fix = repo.commit("Stop the leak (#1)");
    for tag in ["v1.0.2", "v1.0.1"] {
        repo.git(&["checkout", "-q", "--detach", &fix]);
        release(&repo, tag);
    }
    repo.git(&["checkout", "-q", "main"]);
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.0.1"]));
}

#[test]
fn why_names_a_pick_of_the_tests_alone() {
    let (repo, mut tests) = (released(), String::new());
    repo.merge(
        "Merge pull request #1 from quill/leak\n\nStop the leak",
        |repo| {
            repo.write("reel.c", work("reel")).commit("Mend the reel");
            tests = repo.write("tests/reel.c", work("test")).commit("Test it");
        },
    );
    on(&repo, "release-1.0", |repo| {
        repo.git(&["cherry-pick", "-x", &tests]);
    });
    assert_eq!(row(&repo, "1", "release-1.0")[0], "missing");
    let why = repo.run(&["show", "1", "--why"]).out;
    assert!(why.contains("is a copy of a commit of #1."), "{why}");
    assert!(why.contains("leaves none of it there"), "{why}");
}

#[test]
fn a_silent_pick_on_a_topic_branch_is_no_backport_to_the_filter_either() {
    let repo = released();
    let fix = repo
        .write("reel.c", work("reel"))
        .commit("Stop the leak (#1)");
    repo.git(&["branch", "side-work", "v1.0.0"]);
    on(&repo, "side-work", |repo| {
        repo.merge(
            "Merge pull request #2 from quill/sync\n\nCatch up",
            |repo| {
                repo.write("sail.c", work("sail")).commit("Trim the sail");
                repo.git(&["cherry-pick", &fix]);
            },
        );
    });
    assert_eq!(repo.show("1")["backports"], json!([]));
    assert_eq!(repo.numbers("is:backported"), json!([]));
}
