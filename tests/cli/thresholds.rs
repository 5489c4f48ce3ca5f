//! A case on either side of the thresholds that take a repository with files.

use serde_json::json;

use crate::lines::{FIX, on, release, released, table};
use crate::support::Repo;

/// An order to `git fast-import`.
fn put(path: &str, text: &str) -> String {
    format!("M 644 inline {path}\ndata {}\n{text}\n", text.len())
}

fn merge_of_many(count: usize) -> Repo {
    let repo = Repo::new();
    repo.git(&["branch", "topic"]);
    repo.import(
        "topic",
        (0..count).map(|nth| (format!("Step {nth}"), String::new())),
    );
    let message = "Merge pull request #1 from quill/topic\n\nWalk";
    repo.git(&["merge", "--no-ff", "-m", message, "topic"]);
    repo
}

#[test]
fn the_newest_line_is_alive_for_a_year_after_its_last_release() {
    for (days, is_alive) in [(360, true), (370, false)] {
        let repo = released();
        repo.wait_days(days);
        repo.commit("Stop the leak (#1)");
        assert_eq!(
            table(&repo, "1").contains(&"release-1.0 missing".to_owned()),
            is_alive
        );
    }
}

#[test]
fn a_revert_may_be_dated_up_to_a_day_before_its_target() {
    // Each step of the fixture also takes an hour.
    for (days, status) in [(-1, "reverted"), (-2, "landed")] {
        let repo = Repo::new();
        repo.write("knot", "").commit("Add knots");
        repo.write("knot", FIX).commit("Tighten knots (#1)");
        repo.wait_days(days);
        repo.write("knot", "").commit("Undo that (#2)");
        assert_eq!(repo.show("1")["status"], status);
    }
}

#[test]
fn a_silent_reland_is_looked_for_over_two_years() {
    for (days, status) in [(725, "re-landed"), (735, "reverted")] {
        let repo = Repo::new();
        repo.write("knot", "").commit("Add knots");
        repo.write("knot", FIX).commit("Tighten knots (#1)");
        repo.write("knot", "").commit("Undo that (#2)");
        repo.wait_days(days);
        repo.write("knot", FIX).commit("Safer rigging (#3)");
        assert_eq!(repo.show("1")["status"], status);
    }
}

#[test]
fn a_patch_or_a_title_that_a_script_repeats_links_none() {
    // That is 64, and one for each of the two branches and the one line.
    for (count, is_linked) in [(67, true), (68, false)] {
        let repo = released();
        repo.write("knot", FIX).commit("Tighten knots (#1)");
        let flip = |nth| {
            [
                (format!("Tie {nth}"), put("knot", FIX)),
                (format!("Cut {nth}"), "D knot\n".to_owned()),
            ]
        };
        repo.import("release-1.0", (0..count).flat_map(flip));
        assert_eq!(
            repo.show("1")["backports"] != json!([]),
            is_linked,
            "by patch"
        );

        let repo = released();
        let title = "Tell of knots";
        repo.write("NEWS", FIX).commit(title);
        on(&repo, "release-1.0", |repo| {
            _ = repo.write("NEWS", format!("{FIX}too\n")).commit(title)
        });
        repo.import(
            "release-1.0",
            (2..count).map(|_| (title.to_owned(), String::new())),
        );
        assert_eq!(
            repo.show("main")["backports"] != json!([]),
            is_linked,
            "by title"
        );
    }
}

#[test]
fn fragments_are_looked_for_shortly_before_the_last_release() {
    for (steps, found) in [(4, json!([1])), (5, json!([]))] {
        let repo = Repo::new();
        repo.write("changelog/40.bugfix.rst", "No leak.")
            .commit("Stop the leak (#1)");
        repo.git(&["rm", "-r", "changelog"]);
        (0..steps).for_each(|_| _ = repo.commit("Prepare"));
        release(&repo, "v1.0.0");
        assert_eq!(repo.numbers("40"), found);
    }
}

#[test]
fn a_folder_of_fragments_lies_near_the_root_and_is_half_fragments() {
    for (folder, others, is_found) in [
        ("packages/reel/changelog", 0, true),
        ("packages/reel/more/changelog", 0, false),
        ("changelog", 1, true),
        ("changelog", 2, false),
    ] {
        let repo = Repo::new();
        for nth in 0..others {
            repo.write(&format!("{folder}/v1.{nth}.0.md"), "A whole release.");
        }
        repo.write(&format!("{folder}/40.bugfix.rst"), "No leak.")
            .commit("Stop the leak (#1)");
        assert_eq!(
            repo.numbers("40") == json!([1]),
            is_found,
            "{folder} {others}"
        );
    }
}

#[test]
fn a_merge_borrows_the_words_of_fifty_commits() {
    let body = |count| {
        merge_of_many(count).show("1")["body"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(body(50).ends_with("- Step 49"));
    assert!(body(51).ends_with("- Step 49\n- … and 1 more"));
}

#[cfg(unix)]
#[test]
fn two_thousand_commits_are_listed() {
    use crate::support::pty::Terminal;

    for (count, is_cut) in [(2_000, false), (2_001, true)] {
        let repo = merge_of_many(count);
        repo.configure("theme = 'dark'");
        let mut terminal = Terminal::start(&repo.mergelog(&[]), 120, 30);
        terminal.wait_for("no revert found");
        terminal.send("\rc");
        terminal.wait_for(&format!("Step {}", count - 1));
        terminal.wait_until("the notice, or none", |output| {
            output
                .parser
                .screen()
                .contents()
                .contains("Only the newest")
                == is_cut
        });
    }
}

#[test]
fn a_diff_is_cut_past_twenty_thousand_files() {
    for (count, is_cut) in [(20_000, false), (20_001, true)] {
        let repo = Repo::new();
        let files = (0..count).map(|nth| put(&format!("{}/{nth}", nth % 100), ""));
        repo.import("main", [("Add many (#1)".to_owned(), files.collect())]);
        assert_eq!(
            repo.run(&["show", "1", "--stat"]).out.contains("Diff cut"),
            is_cut
        );
    }
}
