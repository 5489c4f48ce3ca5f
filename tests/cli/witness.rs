//! What a release's files tell where no link does.

use serde_json::json;

use crate::lines::{on, release, released, table, verdict};
use crate::standing::{row, work};
use crate::support::Repo;

/// #1 is on `main`, and `v1.0.1` has `picked` among other work.
fn buried(added: &str, picked: &str) -> Repo {
    let repo = released();
    repo.write("reel.c", added)
        .write("tests/reel.c", work("test"));
    repo.commit("Stop the leak (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel.c", picked).write("sail.c", work("sail"));
        repo.commit("Bring over some work (#2)");
        release(repo, "v1.0.1");
    });
    repo
}

fn lines(count: usize) -> String {
    String::from_iter((0..count).map(|nth| format!("check_the_knot(step, {nth});\n")))
}

#[test]
fn a_pick_that_is_buried_in_other_work_is_found_without_its_tests() {
    let repo = buried(&work("reel"), &work("reel"));
    assert_eq!(
        row(&repo, "1", "release-1.0"),
        json!(["has", "v1.0.1", "backport", "files"])
    );
    assert_eq!(
        table(&repo, "1")[1],
        "release-1.0 #2 v1.0.1 backport (by files)"
    );
    assert_eq!(repo.numbers("missing:release-1.0"), json!([]));
    assert!(
        repo.run(&["show", "1", "--why"])
            .out
            .contains("6 of its 6 telling lines")
    );
    assert_eq!(
        row(&repo, "2", "main")[0],
        "missing",
        "the other work is not on main"
    );
}

#[test]
fn it_takes_four_lines_and_nine_tenths_of_them() {
    for (added, picked, state) in [
        (4, 4, "has"),
        (3, 3, "missing"),
        (20, 18, "has"),
        (20, 17, "missing"),
    ] {
        let repo = buried(&lines(added), &lines(picked));
        assert_eq!(
            row(&repo, "1", "release-1.0")[0],
            state,
            "{picked} of {added}"
        );
    }
}

#[test]
fn lines_that_arrive_bit_by_bit_count_from_the_last_and_outlast_a_rewrite() {
    let repo = buried(&lines(8), &lines(4));
    on(&repo, "release-1.0", |repo| {
        repo.write("reel.c", lines(8))
            .commit("Bring over the rest (#3)");
        release(repo, "v1.0.2");
        repo.write("reel.c", work("spool"))
            .commit("Rewrite the reel (#4)");
    });
    assert_eq!(
        row(&repo, "1", "release-1.0"),
        json!(["has", "v1.0.2", "backport", "files"])
    );
}

#[test]
fn a_patch_is_found_in_a_moved_file_but_not_in_a_namesake() {
    for (is_moved, state) in [(true, "has"), (false, "missing")] {
        let repo = Repo::new();
        repo.write("old/reel.c", work("reel"))
            .commit("Add the reel");
        repo.git(&["branch", "release-1.0"]);
        repo.write("new/reel.c", work("spool"));
        if is_moved {
            repo.git(&["rm", "-q", "old/reel.c"]);
        }
        repo.commit("Make room");
        repo.write("new/reel.c", work("spool") + "lock;\nfree;\n")
            .commit("Stop the leak (#1)");
        on(&repo, "release-1.0", |repo| {
            _ = repo
                .write("old/reel.c", work("reel") + "lock;\nfree;\n")
                .commit("Safer rigging (#2)")
        });
        assert_eq!(row(&repo, "1", "release-1.0")[0], state);
    }
}

#[test]
fn a_tag_on_a_snapshot_ships_what_its_files_hold() {
    let repo = Repo::new();
    repo.write("reel.c", work("reel"))
        .commit("Stop the leak (#1)");
    let snapshot = repo.git(&["commit-tree", "-m", "Build", "HEAD^{tree}"]);
    repo.git(&["tag", "v1.1.0", &snapshot]);
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.1.0"]));
}

#[test]
fn a_revert_that_a_merge_left_out_counts_only_on_its_own_line() {
    let repo = Repo::new();
    repo.write("reel.c", lines(2)).commit("Stop the leak (#1)");
    repo.git(&["branch", "release-1.0"]);
    repo.write("tail", "long").commit("Add tails");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel.c", "")
            .write("NEWS", "Undone")
            .commit("Undo (#2)\n\nReverts #1");
        release(repo, "v1.0.0");
    });
    repo.git(&["merge", "--no-commit", "release-1.0"]);
    repo.write("reel.c", lines(1) + "check_the_knot(\n  step, 1);\n")
        .commit("Merge branch 'release-1.0'");
    release(&repo, "v1.1.0");
    assert_eq!(repo.show("1")["status"], "landed");
    assert_eq!(
        verdict(&repo, "1"),
        "shipped in v1.1.0 · its lines outlasted the revert #2 · reverted on release-1.0"
    );
    assert_eq!(repo.numbers("is:pr in:v1.0.0"), json!([2]));
}

#[test]
fn one_unreadable_file_weakens_only_the_answers_that_needed_it() {
    let repo = released();
    repo.write("a.c", work("anchor"))
        .commit("Weigh the anchor (#1)");
    repo.write("reel.c", work("reel"))
        .commit("Stop the leak (#2)");
    on(&repo, "release-1.0", |repo| {
        repo.write("a.c", work("anchor") + "more")
            .write("reel.c", work("reel"));
        repo.commit("Bring over some work (#3)");
    });
    let file = repo.loose_object("main:a.c");
    let content = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();
    assert_eq!(repo.numbers("is:pr in:release-1.0"), json!([2]));
    assert!(
        repo.run(&["show", "1", "--why"])
            .out
            .contains("can't be read")
    );
    std::fs::write(&file, content).unwrap();
    assert_eq!(repo.numbers("is:pr in:release-1.0"), json!([2, 1]));
}

#[test]
fn a_revert_of_the_one_line_that_calls_the_rest_counts() {
    let repo = released();
    let fix = repo
        .write("reel.c", lines(12) + "go();\n")
        .commit("Stop the leak (#1)");
    repo.write("reel.c", lines(12))
        .commit(&format!("Back off (#2)\n\nThis reverts commit {fix}."));
    assert_eq!(repo.show("1")["status"], "reverted");
}

#[test]
fn why_tells_of_a_revert_that_left_over_a_quarter_of_the_lines() {
    for (written, left, is_told) in [(15, 4, true), (16, 4, false), (8, 3, false)] {
        let repo = released();
        let fix = repo
            .write("reel.c", lines(written))
            .commit("Stop the leak (#1)");
        repo.write("reel.c", lines(left)).commit(&format!(
            "Revert \"Stop the leak (#1)\"\n\nThis reverts commit {fix}."
        ));
        assert_eq!(
            verdict(&repo, "1"),
            "reverted by ".to_owned() + &repo.git(&["rev-parse", "--short=7", "HEAD"])
        );
        let why = repo.run(&["show", "1", "--why"]).out;
        let why = Vec::from_iter(why.split_whitespace()).join(" ");
        let doubt = format!(
            "But {left} of its {written} telling lines were still there once that had landed. \
             The revert may be a partial one."
        );
        assert_eq!(why.contains(&doubt), is_told, "{why}");
    }
}

#[test]
fn a_few_added_lines_are_no_pick_of_a_change_that_mostly_removes() {
    let repo = Repo::new();
    repo.write("loader.c", lines(30)).commit("Load anything");
    release(&repo, "v1.0.0");
    repo.git(&["branch", "release-1.0"]);
    repo.write("loader.c", "")
        .write("reel.c", work("reel"))
        .commit("Remove the loader (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel.c", work("reel"))
            .commit("Bring over some work (#2)");
    });
    assert_eq!(repo.numbers("is:pr missing:release-1.0"), json!([1]));
}

#[test]
fn the_trunk_is_no_backport_of_what_buried_its_change() {
    let repo = released();
    repo.write("reel.c", work("reel"))
        .write("mast.c", work("mast"))
        .commit("Stop the leak (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel.c", work("reel"))
            .commit("Bring over some work (#2)");
    });
    assert_eq!(repo.show("2")["backports"], json!([]));
    assert!(
        verdict(&repo, "2").contains("also in main"),
        "{}",
        verdict(&repo, "2")
    );
}

#[test]
fn shared_lines_make_no_two_changes_backports_of_each_other() {
    let repo = released();
    let fix_on = |line: &str, message: &str| {
        let branch = format!("release-{line}");
        repo.git(&["checkout", "-qb", &branch, "v1.0.0"]);
        repo.write("reel.c", work("reel"))
            .write(&format!("{line}.c"), "x\n");
        repo.write("tests/reel.c", work(line)).commit(message);
        release(&repo, &format!("v{line}.1"));
        repo.git(&["checkout", "-q", "main"]);
    };
    let backports = |number| {
        let all = repo.show(number)["backports"].clone();
        Vec::from_iter(
            all.as_array()
                .unwrap()
                .iter()
                .map(|it| it["number"].clone()),
        )
    };
    fix_on("1.3", "Stop the leak (#1)");
    fix_on("1.2", "Mend the reel (#2)");
    assert_eq!(["1", "2"].map(backports), [vec![json!(2)], vec![]]);
    let header = verdict(&repo, "2");
    assert!(header.contains("also in release-1.3"), "{header}");

    fix_on("1.1", "Pick it (#3)\n\nBackport of #1");
    assert_eq!(backports("1"), [2, 3]);
    assert!(backports("3").is_empty());
}

#[test]
fn a_silent_copy_of_a_backport_in_other_files_is_in_its_line() {
    let repo = released();
    repo.git(&["branch", "release-0.9", "release-1.0"]);
    repo.write("src/reel.c", work("reel"))
        .commit("Stop the leak (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.write("lib/old.c", work("old"))
            .commit("Mend it here too (#2)\n\nBackport of #1");
    });
    on(&repo, "release-0.9", |repo| {
        repo.write("lib/old.c", work("old"))
            .commit("Safer winding (#3)");
    });
    assert_eq!(repo.numbers("is:pr in:release-0.9"), json!([1]));
}

#[test]
fn a_filter_follows_a_silent_backport_to_its_reworked_copy() {
    let repo = released();
    repo.git(&["branch", "release-0.9", "release-1.0"]);
    repo.write("src/reel.c", work("reel"))
        .commit("Stop the leak (#1)");
    on(&repo, "release-1.0", |repo| {
        repo.write("src/reel.c", work("reel"))
            .commit("Safer winding (#2)");
    });
    on(&repo, "release-0.9", |repo| {
        repo.write("lib/old.c", work("old"))
            .commit("Mend it here too (#3)\n\nBackport of #2");
    });
    assert_eq!(row(&repo, "1", "release-0.9")[0], "has");
    assert_eq!(repo.numbers("is:pr in:release-0.9"), json!([1]));
    assert_eq!(repo.numbers("is:pr missing:release-0.9"), json!([]));
}

#[test]
fn a_local_branch_that_is_behind_gets_a_warning() {
    let repo = buried(&work("reel"), &work("reel"));
    repo.git(&[
        "update-ref",
        "refs/remotes/origin/release-1.0",
        "release-1.0",
    ]);
    assert_eq!(repo.run(&["list", "in:release-1.0"]).err, "");
    repo.git(&["branch", "-f", "release-1.0", "release-1.0~1"]);
    let warned = repo.run(&["list", "in:release-1.0"]).err;
    assert!(warned.contains("is behind origin/release-1.0"), "{warned}");
}
