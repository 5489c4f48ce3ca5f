//! What happens while file contents are slow to read.

use std::fs;

use crate::lines::{FIX, on, released};
use crate::support::pty::Terminal;
use crate::support::{Repo, Run};

/// The object never arrives, since opening a named pipe waits for a writer.
fn block(repo: &Repo, object: &str) {
    let file = repo.loose_object(object);
    fs::remove_file(&file).unwrap();
    assert_eq!(Run::of(repo.program("mkfifo").arg(file)).code, Some(0));
}

/// Two branches change one file, and on one of them it never arrives.
fn with_a_file_stuck_on(branch: &str) -> Repo {
    let repo = released();
    repo.configure("theme = 'dark'");
    repo.write("rig/knot", FIX)
        .commit("Tighten knots (#1)\n\nThey slipped. Fixes #7");
    on(&repo, "release-1.0", |repo| {
        _ = repo
            .write("rig/knot", "tight\n")
            .commit("Safer rigging (#2)")
    });
    repo.commit("Mend the sail (#3)");
    block(&repo, &format!("{branch}:rig/knot"));
    repo
}

#[test]
fn a_text_list_reads_no_file() {
    let repo = with_a_file_stuck_on("main");
    for query in ["", "7", "knots", "is:pr path:rig"] {
        let mut terminal = Terminal::start(&repo.mergelog(&["--no-pager", "list", query]), 100, 24);
        terminal.wait_for("Tighten knots");
        assert!(terminal.child.wait().unwrap().success(), "{query}");
    }
}

#[test]
fn loading_does_not_look_whether_there_are_files() {
    let repo = Repo::new();
    repo.write("knot", "slack\n").commit("Tie (#1)");
    block(&repo, "HEAD:knot");
    Terminal::start(&repo.mergelog(&["--no-pager", "list"]), 100, 24).wait_for("Tie");
}

#[test]
fn a_command_that_waits_for_a_file_says_so() {
    for branch in ["main", "release-1.0"] {
        let repo = with_a_file_stuck_on(branch);
        Terminal::start(&repo.mergelog(&["show", "1"]), 100, 24).wait_for("Comparing files: ");
    }
}

#[test]
fn following_lines_tells_how_far_it_has_come() {
    let repo = Repo::new();
    repo.write("knot", "slack\n").commit("Tie (#1)");
    repo.commit("Rest (#2)");
    repo.write("knot", "tight\n").commit("Tighten (#3)");
    block(&repo, "HEAD:knot");
    Terminal::start(&repo.mergelog(&["show", "1", "--later"]), 100, 24)
        .wait_for("Following its lines: 1 of 2 later commits");
}

#[test]
fn rows_typing_and_the_description_do_not_wait_for_a_file() {
    let repo = with_a_file_stuck_on("main");
    let mut terminal = Terminal::start(&repo.mergelog(&[]), 120, 30);
    terminal.wait_for("Tighten knots");
    terminal.send("7");
    terminal.wait_for("They slipped.");
    terminal.wait_for("comparing files…");
    terminal.send("\x7fsail");
    terminal.wait_until("the next search", |output| {
        let screen = output.parser.screen().contents();
        screen.contains("Mend the sail") && !screen.contains("Tighten knots")
    });
}
