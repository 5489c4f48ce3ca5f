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
        " in {} “Give it more slack”",
        &repo.git(&["rev-parse", "HEAD^2^"])[..7]
    );
    assert!(repo.run(&["show", "src/bënd.c:4"]).out.contains(&wanted));
    for (query, deed) in [
        ("src/bënd.c:4", "wrote the line"),
        ("src/bënd.c:3-5", "changed those lines"),
    ] {
        let told = repo.run(&["list", query]).err;
        assert!(
            told.contains(&format!("{deed}{wanted}")) && told.lines().count() == 1,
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

/// The number and the run of each object.
fn runs(repo: &Repo, arguments: &[&str]) -> String {
    let run = repo.run(&[&["--format", "{name} {run}"], arguments].concat());
    assert_eq!(run.code, Some(0), "{}", run.err);
    let objects = repo.json(arguments).into_iter();
    let runs = objects.map(|it| {
        format!(
            "{}@{}+{}",
            it["number"], it["run"]["start"], it["run"]["count"]
        )
    });
    runs.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_blame_gives_each_run_of_lines_its_entry() {
    let repo = sample();
    let whole = "13@1+2 11@3+1 null@4+1 11@5+1";
    assert_eq!(runs(&repo, &["list", "--blame", "src/bënd.c"]), whole);
    assert_eq!(runs(&repo.at("src"), &["--blame", "bënd.c:4"]), whole);
    let earlier = ["--blame", "knot.c", "--rev", "HEAD~3", "-n", "2"];
    assert_eq!(runs(&repo, &earlier), "11@1+1 12@2+1");
    assert_eq!(repo.show("11")["run"], json!(null));
    let text = repo.run(&["list", "--blame", "src/bënd.c"]).out;
    let rows: Vec<_> = text.lines().collect();
    assert!(
        rows.len() == 5 && rows[1].starts_with("#13     Add a preamble"),
        "{text}"
    );
    assert!(
        rows[2].ends_with("y v1.0.0   │ 3 int first;") && rows[3].contains("Give it more slack"),
        "{text}"
    );
}

#[test]
fn a_blame_passes_over_ignored_commits_also_inside_a_merge() {
    let repo = sample();
    repo.merge("Merge pull request #20 from quill/a\n\nFormat", |repo| {
        let tidied = repo
            .write("src/bënd.c", rope(2, 3).replace("int first", "int  first"))
            .commit("Format");
        fs::write(repo.dir.join(".git/ignored"), tidied).unwrap();
    });
    assert!(runs(&repo, &["--blame", "src/bënd.c"]).contains("20@3+1"));
    repo.git(&["config", "blame.ignoreRevsFile", ".git/ignored"]);
    assert!(runs(&repo, &["--blame", "src/bënd.c"]).contains("11@3+1"));
}

#[test]
fn a_blame_finds_the_prs_inside_few_merges_and_inside_many() {
    let repo = Repo::new();
    let mut lines = String::new();
    for number in 1..=20 {
        repo.merge("Merge branch 'stable'", |repo| {
            repo.merge(
                &format!("Merge pull request #{number} from quill/a\n\nKnot"),
                |repo| {
                    lines.insert_str(0, &format!("knot {number}\n"));
                    repo.write("knots", &lines).commit("Work");
                },
            );
        });
        if matches!(number, 3 | 20) {
            let wanted = json!(Vec::from_iter((1..=number).rev()));
            assert_eq!(repo.column("number", &["--blame", "knots"]), wanted);
            assert_eq!(repo.numbers("knots:1-20"), wanted);
        }
    }
}

#[test]
fn a_blame_marks_uncommitted_lines() {
    let repo = sample();
    fs::write(
        repo.dir.join("src/bënd.c"),
        format!("// New\n{}", rope(2, 3)),
    )
    .unwrap();
    let text = repo.run(&["--blame", "src/bënd.c"]).out;
    assert!(text.starts_with("+       Not committed yet"), "{text}");
    assert!(runs(&repo, &["--blame", "src/bënd.c"]).starts_with("13@2+2"));
    assert!(
        repo.run(&["--json", "--blame", "src/bënd.c"])
            .err
            .contains("1 uncommitted line")
    );
    #[cfg(unix)]
    {
        use crate::support::pty::Terminal;
        let mut terminal = Terminal::start(&repo.mergelog(&["--blame", "src/bënd.c"]), 120, 40);
        terminal.wait_for("+       Not committed yet");
        terminal.send(",");
        terminal.wait_for("line 1 of 5");
    }
}

#[test]
fn a_blame_refuses_what_it_cannot_show() {
    let repo = sample();
    repo.write("logo.png", "PNG\0")
        .write("empty", "")
        .commit("Add");
    fs::write(repo.dir.join("long"), "\n".repeat(250_001)).unwrap();
    fs::write(repo.dir.join("wide"), "a".repeat((16 << 20) + 1)).unwrap();
    fs::write(repo.dir.join("untracked"), "a\n").unwrap();
    for (arguments, cause) in [
        (&["logo.png"][..], "binary"),
        (&["long"], "too large"),
        (&["wide"], "too large"),
        (&["src"], "folder"),
        (&["gone.c"], "no file 'gone.c'"),
        (&["untracked"], "cannot blame untracked"),
        (&["notes.txt:2"], "no line 2"),
        (&["notes.txt", "word"], "no query"),
        (&["notes.txt", "show", "11"], "for list"),
    ] {
        repo.run(&[&["--blame"], arguments].concat())
            .assert_refused(cause);
    }
    assert_eq!(repo.run(&["--blame", "empty"]).code, Some(1));
}
