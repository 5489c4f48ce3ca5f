//! Histories in which a revert and a copy of one change meet.

use serde_json::json;

use crate::lines::{on, release, released, verdict};
use crate::standing::{row, work};
use crate::support::Repo;

fn revert(repo: &Repo, commit: &str, title: &str) {
    repo.git(&["revert", "--no-commit", commit]);
    repo.commit(&format!("{title}\n\nThis reverts commit {commit}."));
}

#[test]
fn a_silent_pick_of_a_revert_takes_the_change_out_of_its_line() {
    for adds_a_test in [false, true] {
        let repo = released();
        let fix = repo
            .write("reel", work("reel"))
            .commit("Stop the leak (#1)");
        repo.git(&["branch", "release-1.1"]);
        let take_out = |repo: &Repo, message: &str| {
            repo.git(&["revert", "--no-commit", &fix]);
            if adds_a_test {
                repo.write("tests/reel", work("test"));
            }
            repo.commit(message);
        };
        take_out(&repo, "Go back to the old reel (#2)\n\nReverts #1");
        on(&repo, "release-1.1", |it| {
            take_out(it, "Go back to the old reel (#3)")
        });
        assert_eq!(row(&repo, "1", "release-1.1")[0], "reverted");
        assert_eq!(repo.numbers("in:release-1.1 leak"), json!([]));
        let backlinks = repo.show("1")["backlinks"].clone();
        let kinds = [0, 1].map(|at| json!([backlinks[at]["number"], backlinks[at]["kind"]]));
        assert_eq!(kinds, [json!([2, "reverts"]), json!([3, "reverts"])]);
    }
}

#[test]
fn a_rollup_without_commits_of_its_own_is_reverted_by_its_inverse() {
    let repo = released();
    let rollup = repo.merge("Merge pull request #3 from quill/all\n\nRig it", |repo| {
        for (number, part) in [(1, "reel"), (2, "mast")] {
            let title = format!("Merge pull request #{number} from quill/{part}\n\nMend it");
            repo.merge(&title, |it| _ = it.write(part, work(part)).commit("Work"));
        }
    });
    repo.git(&["revert", "--no-commit", "-m1", &rollup]);
    repo.commit("Revert the rigging (#4)");
    assert_eq!(
        repo.column("status", &["list"]).as_array().unwrap()[1..4],
        ["reverted"; 3]
    );
}

#[test]
fn a_reland_of_a_fix_that_was_brought_forward_is_on_the_line_that_it_came_from() {
    let (repo, short) = (released(), "x = 1\ny = 2\n");
    on(&repo, "release-1.0", |it| {
        _ = it.write("reel", short).commit("Stop the leak (#1)")
    });
    let copy = repo
        .write("reel", short)
        .commit("Bring it forward (#2)\n\nBackport of #1");
    revert(&repo, &copy, "Step back (#3)");
    repo.write("reel", short).commit("Close the reel (#4)");
    assert_eq!(row(&repo, "4", "release-1.0")[0], "has");
}

#[test]
fn the_notes_regain_every_original_of_a_reverted_copy() {
    let (repo, mut copy) = (released(), String::new());
    repo.write("reel", work("reel"))
        .commit("Stop the leak (#1)");
    repo.write("mast", work("mast"))
        .commit("Mend the mast (#2)");
    on(&repo, "release-1.0", |repo| {
        repo.write("reel", work("reel")).write("mast", work("mast"));
        copy = repo.commit("Two picks (#3)\n\nBackport of #1\nBackport of #2");
        repo.write("sail", work("sail"))
            .commit("Trim the sail (#4)");
    });
    repo.git(&["merge", "--no-edit", "release-1.0"]);
    release(&repo, "v1.1.0");
    repo.git(&["branch", "release-1.1"]);
    on(&repo, "release-1.1", |repo| {
        revert(repo, &copy, "Step back (#5)");
        release(repo, "v1.1.1");
    });
    release(&repo, "v1.2.0");
    assert_eq!(row(&repo, "1", "release-1.1")[0], "reverted");
    let notes = repo.run(&["notes", "v1.1.1..v1.2.0"]).out;
    assert_eq!(
        ["Stop the leak", "Mend the mast", "Two picks"].map(|it| notes.contains(it)),
        [true, true, false]
    );
}

#[test]
fn the_header_names_the_revert_that_took_the_change_out_last() {
    let (repo, mut copy) = (released(), String::new());
    let fix = repo
        .write("reel", work("reel"))
        .commit("Stop the leak (#1)");
    revert(&repo, &fix, "Step back (#2)");
    on(&repo, "release-1.0", |repo| {
        copy = repo
            .write("reel", work("reel"))
            .commit("Pick it (#3)\n\nBackport of #1");
    });
    repo.git(&["merge", "--no-edit", "release-1.0"]);
    on(&repo, "release-1.0", |it| {
        revert(it, &copy, "Step back again (#4)")
    });
    repo.git(&["merge", "--no-edit", "release-1.0"]);
    let header = verdict(&repo, "1");
    assert!(header.starts_with("reverted by #4"), "{header}");
}

#[test]
fn a_reland_counts_from_its_merge_when_its_branch_was_cut_before_the_revert() {
    let repo = released();
    let fix = repo
        .write("reel", work("reel"))
        .commit("Stop the leak (#1)");
    revert(&repo, &fix, "Revert \"Stop the leak\" (#2)");
    let undone = repo.head();
    repo.git(&["branch", "again", "v1.0.0"]);
    on(&repo, "again", |repo| {
        repo.write("reel", "x = 1\n");
        repo.commit(&format!("Once more\n\nThis reverts commit {undone}."));
        repo.write("mast", work("mast")).commit("Mend the mast too");
    });
    repo.git(&[
        "merge",
        "-m",
        "Merge pull request #3 from quill/again",
        "again",
    ]);
    assert_eq!(repo.show("1")["status"], "re-landed");
    assert_eq!(repo.show("2")["status"], "reverted");
}

#[test]
fn the_filter_sees_a_revert_that_names_a_silent_copy_on_another_line() {
    let (repo, mut copy) = (released(), String::new());
    let fix = |repo: &Repo, title| {
        repo.write("reel", work("reel")).write("mast", "x = 1\n");
        repo.commit(title)
    };
    fix(&repo, "Stop the leak (#1)");
    on(&repo, "release-1.0", |it| {
        copy = fix(it, "Bring it over (#2)")
    });
    repo.git(&["rm", "-q", "reel"]);
    repo.commit(&format!("Step back (#3)\n\nThis reverts commit {copy}."));
    assert_eq!(row(&repo, "1", "main")[0], "reverted");
    assert_eq!(repo.numbers("in:main leak"), json!([]));
}
