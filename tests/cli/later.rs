//! What became of the lines that an entry added, and the commits that blame ignores.

use serde_json::{Value, json};

use crate::support::Repo;

const FILLER: &str = "int reel;\nint twine;\nint sail;\nint spar;\nint tail;\n";

fn later(repo: &Repo, arguments: &[&str]) -> Value {
    repo.json(&[&["show", "--later"], arguments].concat())[0]["later"].clone()
}

#[test]
fn lines_are_followed_across_a_rename_to_the_entries_that_end_them() {
    let repo = Repo::new();
    repo.write("a.c", FILLER).commit("Declare (#1)");
    repo.write("a.c", format!("one\ntwo\n{FILLER}three\n"))
        .write("b.c", "four\n")
        .write("logo.png", "\0\n\n")
        .commit("Count (#2)");
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["rm", "-q", "a.c"]);
    let moved = repo
        .write("src/c.c", format!("zero\none\n2\n{FILLER}three\n"))
        .commit("Move (#3)");
    let tidied = repo.merge("Merge pull request #4 from quill/a\n\nTidy", |repo| {
        repo.git(&["rm", "-q", "b.c"]);
        repo.write("src/c.c", format!("zero\n2\n{FILLER}three\n"))
            .commit("Work");
    });
    let changed_by = json!([
        {"number": 3, "commit": moved, "lines": 1},
        {"number": 4, "commit": tidied, "lines": 2},
    ]);
    assert_eq!(
        later(&repo, &["2"]),
        json!({"added": 4, "kept": 1, "changed_by": changed_by})
    );
    assert_eq!(
        later(&repo, &["2", "--rev", "v1.0.0"]),
        json!({"added": 4, "kept": 4, "changed_by": []})
    );
    assert_eq!(later(&repo, &["3"])["added"], 2);
    assert_eq!(repo.show("2").get("later"), Some(&Value::Null));
    let text = repo.run(&["show", "2", "--later"]).out;
    for wanted in [
        "1 of the 4 lines that it added is untouched at main.\n",
        "  2  #4  Tidy\n",
        "unreleased  b.c, src/c.c\n",
        "  1  src/c.c:8\n",
    ] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
    repo.run(&["show", "4", "--later", "--rev", "v1.0.0"])
        .assert_refused("not in the history of v1.0.0");
}

#[test]
fn a_nested_entry_is_followed_through_the_branch_that_landed_it() {
    let repo = Repo::new();
    repo.merge("Merge pull request #3 from quill/next\n\nCollect", |repo| {
        for (number, text) in [(1, "one\ntwo\n"), (2, "one\n")] {
            let message = format!("Merge pull request #{number} from quill/a\n\nCount");
            repo.merge(&message, |repo| _ = repo.write("a.c", text).commit("Work"));
        }
    });
    let found = later(&repo, &["1"]);
    assert_eq!(
        (&found["kept"], &found["changed_by"][0]["number"]),
        (&json!(1), &json!(2))
    );
}

#[test]
fn ignored_revisions_neither_take_the_blame_nor_end_a_line() {
    let repo = Repo::new();
    repo.write("src/a.c", "tie(knot,reel);\n")
        .commit("Tie (#1)");
    repo.merge("Merge pull request #2 from quill/a\n\nFormat", |repo| {
        repo.write("src/a.c", "tie(knot, reel);\n").commit("Work");
    });
    let list = format!("# Formatting\r\n{}\r\n", repo.git(&["rev-parse", "HEAD^2"]));
    repo.write(".ignored", list).commit("Ignore it");
    let inside = repo.at("src");
    let blamed_and_kept = || {
        json!([
            inside.show("a.c:1")["number"],
            inside.numbers("a.c:1")[0],
            later(&inside, &["1"])["kept"]
        ])
    };
    assert_eq!(blamed_and_kept(), json!([2, 2, 0]));
    for file in [".ignored", "absent"] {
        repo.git(&["config", "--add", "blame.ignoreRevsFile", file]);
    }
    assert_eq!(blamed_and_kept(), json!([1, 1, 1]));
    repo.write(".ignored", "abc\n");
    inside
        .run(&["show", "a.c:1"])
        .assert_refused("must be a full hash");
}

#[test]
fn a_formatting_pr_may_change_other_files_too() {
    for (second_file, kept) in [("notes.txt", 1), ("a.c", 0)] {
        let repo = Repo::new();
        repo.git(&["config", "blame.ignoreRevsFile", ".ignored"]);
        repo.write("a.c", "tie(knot,reel);\n").commit("Tie (#1)");
        repo.merge("Merge pull request #2 from quill/a\n\nFormat", |repo| {
            let formatting = repo.write("a.c", "tie(knot, reel);\n").commit("Work");
            repo.write(".ignored", formatting + "\n")
                .write(second_file, "untie();\n")
                .commit("Ignore it");
        });
        assert_eq!(later(&repo, &["1"])["kept"], kept, "{second_file}");
    }
}
