//! The history of a few lines, and blame by PR.

use std::fs;

use serde_json::json;

use crate::support::Repo;

fn rope(above: usize, slack: u32) -> String {
    let above: String = (0..above)
        .map(|nth| format!("int above_{nth};\n"))
        .collect();
    format!("{above}int first;\nint slack = {slack};\nint last;\n")
}

/// The slack is on line 4 in the end, after a move, a rename and a plain merge.
fn sample() -> Repo {
    let repo = Repo::new();
    repo.write("knot.c", rope(0, 1)).commit("Tie (#11)");
    repo.git(&["tag", "v1.0.0"]);
    repo.merge("Merge pull request #12 from quill/a\n\nLoosen", |repo| {
        repo.write("knot.c", rope(0, 2)).commit("Work");
    });
    repo.write("knot.c", rope(2, 2))
        .commit("Add a preamble (#13)");
    repo.git(&["rm", "-q", "knot.c"]);
    repo.write("src/bënd.c", rope(2, 2)).commit("Rename (#14)");
    repo.merge("Merge branch 'slack'", |repo| {
        repo.write("src/bënd.c", rope(2, 3))
            .commit("Give it more slack");
        repo.commit("Say nothing");
    });
    repo
}

#[test]
fn a_range_of_lines_lists_every_entry_that_changed_them() {
    let repo = sample();
    for (query, wanted) in [
        ("src/bënd.c:4-4", json!([null, 12, 11])),
        ("src/bënd.c:3,2", json!([13, 11])),
        ("src/bënd.c:5-99", json!([11])),
        ("src/bënd.c:3-5 loosen", json!([12])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
    assert_eq!(repo.at("src").numbers("bënd.c:1-2"), json!([13]));
    let earlier = repo.column("number", &["list", "--rev", "v1.0.0", "knot.c:1-3"]);
    assert_eq!(earlier, json!([11]));
    repo.run(&["list", "src/bënd.c:6-9"])
        .assert_refused("has no line 6");
    repo.run(&["show", "src/bënd.c:1-2"])
        .assert_refused("use list");
}

#[test]
fn a_range_is_counted_in_the_working_file() {
    let repo = sample();
    let edited = format!("// One\n// Two\n{}", rope(2, 3)).replace('\n', "\r\n");
    fs::write(repo.dir.join("src/bënd.c"), edited).unwrap();
    assert_eq!(repo.numbers("src/bënd.c:2-4"), json!([13]));
    repo.run(&["list", "src/bënd.c:1-2"])
        .assert_refused("not committed yet");
}

#[test]
fn the_commit_that_wrote_a_line_is_named_when_a_plain_merge_landed_it() {
    let repo = sample();
    let wanted = format!(
        "wrote it in {} “Give it more slack”",
        &repo.git(&["rev-parse", "HEAD^2^"])[..7]
    );
    assert!(repo.run(&["show", "src/bënd.c:4"]).out.contains(&wanted));
    for query in ["src/bënd.c:4", "src/bënd.c:3-5"] {
        let told = repo.run(&["list", query]).err;
        assert!(
            told.contains(&wanted) && told.lines().count() == 1,
            "{told}"
        );
    }
}

#[test]
fn a_diff_shows_a_change_of_mode_and_of_line_endings() {
    let repo = Repo::new();
    repo.write("run.sh", "go\n")
        .write("dos.txt", "one\r\ntwo\r\n")
        .write("still.txt", "one\r\ntwo\r\n")
        .commit("Add");
    repo.write("dos.txt", "one\ntwo\n")
        .write("still.txt", "one\r\n2");
    repo.git(&["update-index", "--chmod=+x", "run.sh"]);
    repo.commit("Tidy (#2)");
    let shown = repo.run(&["show", "2", "-p"]).out;
    for wanted in [
        "mode   run.sh (mode 100644 → 100755, now executable)",
        "━━ dos.txt (line endings CRLF → LF)\n@@ -1,2 +1,2 @@\n-one␍\n-two␍\n+one\n",
        "━━ still.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n",
    ] {
        assert!(shown.contains(wanted), "{shown}");
    }
}
