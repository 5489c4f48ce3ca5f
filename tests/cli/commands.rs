//! Options, exit codes and what is printed.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Repo, Run, contents};

#[test]
fn options_go_before_or_after_the_command() {
    let repo = Repo::new();
    repo.pull(1, "One");
    repo.git(&["checkout", "-q", "-b", "side"]);
    repo.pull(2, "Two");
    repo.git(&["checkout", "-q", "main"]);
    let outside = repo.at("..");
    assert_eq!(
        outside.column("number", &["-C", "kite", "--all", "list", "-n", "2"]),
        json!([2, 1])
    );
    assert_eq!(
        outside.column("number", &["list", "-C", "kite", "--rev", "main..side"]),
        json!([2])
    );
    assert_eq!(
        repo.run(&["one"]).out,
        format!(
            "#1  {}  quill  One\n",
            repo.git(&["log", "-1", "--format=%cs"])
        )
    );
    assert!(
        repo.run(&["list", "--color", "always"])
            .out
            .contains("\x1b[")
            && !repo.run(&["show", "1"]).out.contains('\x1b')
    );
}

#[test]
fn nothing_found_is_exit_1_with_the_issues_link() {
    let repo = Repo::new();
    for command in ["list", "show"] {
        let run = repo.run(&[command, "404"]);
        assert!(
            run.code == Some(1)
                && run.err.contains("no record")
                && run.err.contains("https://github.com/acme/kite/issues/404"),
            "{}",
            run.err
        );
    }
}

#[test]
fn mistakes_are_one_line_and_exit_2() {
    let repo = Repo::new();
    Run::of(
        repo.at("..")
            .mergelog(&["list"])
            .env("GIT_CEILING_DIRECTORIES", std::env::temp_dir()),
    )
    .assert_refused("not in a git repository");
    Repo::init(&[]).run(&[]).assert_refused("no commits yet");
    repo.run(&["-C", "nowhere"])
        .assert_refused("cannot enter 'nowhere'");
    repo.run(&["retry", "--all", "list"])
        .assert_refused("put the query after it");
    repo.run(&["--rev", "nope"])
        .assert_refused("unknown revision 'nope'");
    repo.run(&["show", "deadbeef1"])
        .assert_refused("unknown revision 'deadbeef1'");
    repo.run(&["--rev=--output=x"])
        .assert_refused("unknown revision '--output=x'");
    assert!(!repo.dir.join("x").exists());
}

#[test]
fn a_closed_pipe_is_quiet() {
    let repo = Repo::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for arguments in [
        &["list"][..],
        &["list", "--json"],
        &["show", "HEAD"],
        &["man"],
        &["completions", "bash"],
    ] {
        let output = repo
            .mergelog(arguments)
            .stdout(writer.try_clone().unwrap())
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), Vec::new()),
            "{arguments:?}"
        );
    }
}

#[test]
fn the_demo_shows_every_feature_and_leaves_nothing_behind() {
    let outside = Repo::init(&[]);
    let numbers = |query| outside.column("number", &["--demo", "list", query]);
    assert!(outside.json(&["--demo"]).len() >= 40);
    assert_eq!(
        [
            numbers("398"),
            numbers("is:reverted"),
            numbers("path:src/watch.rs")
        ],
        [
            json!([412, 420, 403]),
            json!([453, 374, 356, 321]),
            json!([440])
        ]
    );
    assert_eq!(
        outside.column("shipped_in", &["--demo", "show", "345"]),
        json!([["v2.2.1", "v2.3.1", "v2.4.0"]])
    );
    assert_eq!(
        outside.column("number", &["--demo", "show", "src/upload.rs:10"]),
        json!([412])
    );
    let before = contents(&outside.home(""));
    assert!(
        Run::of(
            outside
                .mergelog(&["--demo", "notes", "v2.3.0..v2.4.0"])
                .env("TMPDIR", outside.home(""))
        )
        .out
        .contains("### Action required")
    );
    assert!(contents(&outside.home("")) == before);
}

#[test]
fn help_completions_and_the_manual_need_no_repository() {
    let outside = Repo::init(&[]).at("..");
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        assert!(
            outside
                .run(&["completions", shell])
                .out
                .contains("no-cache"),
            "{shell}"
        );
    }
    let manual = outside.run(&["man"]).out;
    assert!(
        manual.contains(".TH mergelog")
            && manual.contains(r"\-\-patch")
            && manual.contains(".SH EXAMPLES")
    );
    assert!(outside.run(&["--help"]).out.contains("Examples:"));
    assert_eq!(
        outside.run(&["--version"]).out.trim(),
        concat!("mergelog ", env!("CARGO_PKG_VERSION"))
    );
}
