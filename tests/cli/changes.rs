//! Paths, lines and diffs.

use serde_json::json;

use crate::support::{Repo, Run};

fn two_pulls() -> Repo {
    let repo = Repo::new();
    repo.merge("Merge pull request #1 from quill/a\n\nAdd", |repo| {
        _ = repo
            .write("src/a.rs", "one\ntwo\n")
            .write("docs/x.md", "long\nenough\n")
            .commit("Work")
    });
    repo.merge("Merge pull request #2 from quill/b\n\nEdit", |repo| {
        repo.git(&["mv", "docs/x.md", "docs/y.md"]);
        repo.write("src/a.rs", "one\n2\n")
            .write("-logo.png", b"\0\x01")
            .commit("Work");
    });
    repo
}

#[test]
fn paths_are_relative_to_the_current_folder() {
    let repo = two_pulls();
    let inside = repo.at("src");
    for (from, path, wanted) in [
        (&repo, "src/", json!([2, 1])),
        (&inside, "a.rs", json!([2, 1])),
        (&inside, "../docs/y.md", json!([2])),
        (&repo, "*.png", json!([2])),
        (&repo, "-logo.png", json!([2])),
    ] {
        assert_eq!(
            from.column("number", &["list", "--", path]),
            wanted,
            "{path}"
        );
        assert_eq!(from.numbers(&format!("path:{path}")), wanted, "{path}");
    }
    assert_eq!(
        repo.column("number", &["--", "docs/y.md", "notes.txt"]),
        json!([2, null])
    );
    assert_eq!(
        (
            repo.at(".git").numbers("path:src"),
            &repo.at(".git").show("src/a.rs:1")["number"]
        ),
        (json!([2, 1]), &json!(1))
    );
    repo.run(&["list", "--", "nope"])
        .assert_refused("no file or folder 'nope'");
    repo.run(&["list", "--", "../out"])
        .assert_refused("outside the repository");
}

#[test]
fn a_line_leads_to_its_pull_whatever_the_users_git_config() {
    let repo = two_pulls();
    for (key, value) in [
        ("color.ui", "always"),
        ("log.showSignature", "true"),
        ("core.pager", "false"),
        ("diff.external", "false"),
        ("blame.ignoreRevsFile", "missing"),
    ] {
        repo.git(&["config", key, value]);
    }
    assert_eq!(
        (
            &repo.show("src/a.rs:1")["number"],
            &repo.at("src").show("a.rs:2:7:")["number"]
        ),
        (&json!(1), &json!(2))
    );
    assert_eq!(
        repo.column("number", &["show", "--rev", "HEAD^", "src/a.rs:2"]),
        json!([1])
    );
    repo.run(&["show", "src/a.rs:9"])
        .assert_refused("cannot blame src/a.rs:9");
    repo.run(&["show", "nope.rs:1"])
        .assert_refused("cannot blame nope.rs:1");
    repo.write("src/a.rs", "new\none\n2\n");
    repo.run(&["show", "src/a.rs:1"])
        .assert_refused("not committed yet");
    assert_eq!(repo.show("src/a.rs:2")["number"], 1);
}

#[test]
fn only_blame_needs_the_git_program() {
    let repo = two_pulls();
    let without_git = |arguments: &[&str]| Run::of(repo.mergelog(arguments).env("PATH", ""));
    without_git(&["show", "src/a.rs:1"]).assert_refused("needs the git program");
    assert!(without_git(&["show", "2", "--patch"]).out.contains("+2"));
}

#[test]
fn stat_and_patch_name_renames_and_binaries() {
    let repo = two_pulls();
    let stat = "3 files changed  +1 -1\nbinary  -logo.png (new)\n+0 -0   docs/y.md (renamed from docs/x.md)\n+1 -1   src/a.rs\n";
    assert!(repo.run(&["show", "2", "--stat"]).out.ends_with(stat));
    assert!(repo.run(&["show", "2", "--patch"]).out.ends_with(&format!(
        "{stat}\n━━ src/a.rs\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n"
    )));
}

#[test]
fn a_diff_past_the_limit_is_cut_with_a_notice() {
    let repo = Repo::new();
    repo.write("big.txt", "line\n".repeat(250_100))
        .commit("Big (#1)");
    let patch = repo.run(&["show", "1", "--patch"]).out;
    assert!(patch.contains("Diff cut") && patch.contains("+250100 -0"));
    assert_eq!(patch.matches("+line\n").count(), 250_000);
}

#[test]
fn a_diff_is_coloured_alike_on_either_side_of_its_thousandth_line() {
    let repo = Repo::new();
    repo.write("sail.rs", "let knot = 1;\n".repeat(1_100));
    repo.commit("Tie knots (#1)");
    let shown = repo.run(&["show", "1", "-p", "--color=always"]).out;
    let lines = shown.lines().skip_while(|line| !line.contains("@@"));
    let code: Vec<_> = lines
        .filter_map(|line| Some(line.split_once("let")?.1))
        .collect();
    assert_eq!(code.len(), 1_100);
    assert!(code[0].starts_with('\x1b') && code.iter().all(|line| *line == code[0]));
}

#[test]
fn syntax_and_changed_words_are_coloured_up_to_a_size() {
    let marks_words = |bytes: usize| {
        let repo = Repo::new();
        repo.write("a.c", "int slack;\n").commit("Before");
        // The two hunks' headings and the lines of a.c take this much.
        let filler = bytes - "@@ -1 +1 @@\nint slack;\nint taut;\n@@ -0,0 +1,100 @@\n".len();
        let lines = ("x".repeat(4_999) + "\n").repeat(100);
        repo.write("a.c", "int taut;\n")
            .write("b.txt", &lines[lines.len() - filler..])
            .commit("After (#1)");
        let patch = repo.run(&["show", "1", "-p", "--color=always"]).out;
        assert!(patch.contains("\x1b[32m+"));
        !patch.contains("int taut")
    };
    assert!(marks_words(500_000) && !marks_words(500_001));
}

#[test]
fn git_notes_come_from_the_refs_that_git_shows() {
    let repo = two_pulls();
    repo.git(&["notes", "add", "-m", "Tested in a \x1b[2Jgale"]);
    repo.git(&["notes", "--ref=ci", "add", "-m", "All green"]);
    let shown = || repo.run(&["show", "2"]).out;
    assert!(shown().ends_with("Notes:\n  Tested in a ␛[2Jgale\n"));
    repo.git(&["config", "notes.displayRef", "refs/notes/*"]);
    assert!(shown().ends_with("gale\nNotes (ci):\n  All green\n"));
    // Git spreads many notes over folders.
    let hash = repo.head();
    let import = format!(
        "commit refs/notes/many\ncommitter A <a@example.org> 1 +0000\ndata 0\nM 644 inline {}/{}\ndata 4\nDeep\n",
        &hash[..2],
        &hash[2..]
    );
    repo.git_with_input(&["fast-import", "--quiet"], import.as_bytes());
    assert!(shown().ends_with("Notes (many):\n  Deep\n"));
}
