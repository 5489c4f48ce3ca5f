//! Every route by which a change reaches a release line, and the table that shows them.

use serde_json::json;

use crate::support::Repo;

pub const FIX: &str = "check the knot\nand then again\nbefore it is pulled\ntight\n";

/// A repository with `v1.0.0`, and `release-1.0` cut there.
pub fn released() -> Repo {
    let repo = Repo::new();
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["branch", "release-1.0"]);
    repo
}

pub fn on(repo: &Repo, branch: &str, work: impl FnOnce(&Repo)) {
    repo.git(&["checkout", "-q", branch]);
    work(repo);
    repo.git(&["checkout", "-q", "main"]);
}

pub fn release(repo: &Repo, tag: &str) {
    repo.commit(&format!("Release {tag}"));
    repo.git(&["tag", tag]);
}

pub fn verdict(repo: &Repo, subject: &str) -> String {
    let shown = repo.run(&["show", subject]).out;
    shown.lines().nth(3).unwrap().to_owned()
}

/// With single spaces between its cells.
pub fn table(repo: &Repo, subject: &str) -> Vec<String> {
    let shown = repo.run(&["show", subject]).out;
    let rows = shown.lines().skip_while(|&line| line != "Release lines");
    let cells = |row: &str| Vec::from_iter(row.split_whitespace()).join(" ");
    rows.skip(1).map(cells).collect()
}

#[test]
fn a_release_branchs_commits_stay_entries_whatever_its_merge_is_called() {
    let repo = released();
    on(&repo, "release-1.0", |repo| {
        _ = repo.commit("Stop the leak (#1)")
    });
    repo.git(&[
        "merge",
        "--no-ff",
        "-m",
        "Merge pull request #2 from quill/catch-up",
        "release-1.0",
    ]);
    assert_eq!(repo.numbers("is:pr"), json!([2, 1]));
    repo.git(&["branch", "-m", "release-1.0", "topic"]);
    assert_eq!(repo.numbers("is:pr"), json!([2]));
}

#[test]
fn a_fix_that_is_merged_forward_ships_on_each_line() {
    let repo = released();
    release(&repo, "v1.1.0");
    repo.git(&["branch", "1.1.x"]);
    repo.commit("Add tails");
    on(&repo, "release-1.0", |repo| {
        repo.write("knot", FIX)
            .commit("Stop the leak\n\nCloses gh-40");
        release(repo, "v1.0.1");
    });
    let merge =
        |repo: &Repo, from, message| _ = repo.git(&["merge", "--no-ff", "-m", message, from]);
    on(&repo, "1.1.x", |repo| {
        merge(repo, "v1.0.1^", "Merge branch 'release-1.0' into 1.1.x");
        release(repo, "v1.1.1");
    });
    merge(&repo, "1.1.x", "Merge branch '1.1.x'\n\nCloses gh-40");
    assert_eq!(
        table(&repo, "40")[0].split_once(' ').unwrap().1[8..],
        *"not released yet"
    );
    release(&repo, "v1.2.0");
    release(&repo, "v1.3.0");
    let fix = repo.show("40");
    assert_eq!(
        (&fix["title"], fix["nested_in"].is_string()),
        (&json!("Stop the leak"), true)
    );
    assert_eq!(fix["shipped_in"], json!(["v1.0.1", "v1.1.1", "v1.2.0"]));
    let name = &fix["commit"].as_str().unwrap()[..7];
    assert_eq!(
        table(&repo, "40"),
        [
            format!("main {name} v1.2.0 merged forward"),
            format!("1.1.x {name} v1.1.1 merged forward"),
            format!("release-1.0 {name} v1.0.1"),
        ]
    );
    repo.git(&["branch", "-D", "release-1.0", "1.1.x"]);
    assert_eq!(repo.show("40")["shipped_in"], fix["shipped_in"]);
    assert_eq!(table(&repo, "40")[2], format!("1.0.x {name} v1.0.1"));
}

#[test]
fn on_one_line_of_history_only_the_next_release_counts() {
    let repo = released();
    repo.commit("Stop the leak (#1)");
    for tag in ["v1.0.1", "v1.1.0", "v2.0.0"] {
        release(&repo, tag);
    }
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.0.1"]));
}

#[test]
fn a_backport_that_names_nothing_is_found_by_its_patch() {
    let repo = released();
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.write("sail", "patched").commit("Mend the sail (#2)");
    on(&repo, "release-1.0", |repo| {
        repo.write("knot", FIX).commit("Safer rigging (#3)");
        release(repo, "v1.0.1");
    });
    let fix = repo.show("1");
    assert_eq!(fix["backports"][0]["branch"], "release-1.0");
    assert_eq!(fix["branches"], json!(["main", "release-1.0"]));
    assert_eq!(repo.show("3")["branches"], fix["branches"]);
    assert_eq!(
        table(&repo, "1"),
        ["main #1 not released yet", "release-1.0 #3 v1.0.1 backport"]
    );
    assert_eq!(table(&repo, "2")[1], "release-1.0 missing");

    on(&repo, "release-1.0", |repo| {
        _ = repo.commit("Undo (#4)\n\nReverts #3")
    });
    assert_eq!(repo.show("1")["branches"], json!(["main"]));
    assert_eq!(
        table(&repo, "1")[1],
        "release-1.0 #3 reverted by #4 after v1.0.1"
    );
}

#[test]
fn a_title_links_an_adjusted_pick_only_with_half_its_lines() {
    for (title, picked, is_linked) in [
        (
            "Tell of knots",
            "check the knot\nand then again\na\nb\n",
            true,
        ),
        (
            "Update changelog",
            "check the knot\nand then again\na\nb\n",
            false,
        ),
        (
            "Update changelog",
            "check the knot\nand then again\ntight\nb\n",
            true,
        ),
        ("Tell of knots", "tight\na\nb\nc\n", false),
    ] {
        let repo = released();
        repo.write("NEWS", FIX).commit(title);
        on(&repo, "release-1.0", |repo| {
            _ = repo.write("NEWS", picked).commit(title)
        });
        assert_eq!(repo.show("main")["backports"] != json!([]), is_linked);
    }
}

#[test]
fn a_copy_is_looked_for_from_half_a_year_before_until_two_years_after() {
    for (days, is_copy_first, is_linked) in [
        (725, false, true),
        (735, false, false),
        (180, true, true),
        (185, true, false),
    ] {
        let repo = released();
        let mut steps = [
            ("main", "Tighten knots (#1)"),
            ("release-1.0", "Safer rigging (#2)"),
        ];
        steps.rotate_left(is_copy_first.into());
        for (branch, title) in steps {
            on(&repo, branch, |repo| {
                _ = repo.write("knot", FIX).commit(title)
            });
            repo.wait_days(days);
        }
        assert_eq!(
            repo.show("1")["backports"] != json!([]),
            is_linked,
            "{days}"
        );
    }
}

#[test]
fn a_pick_that_leaves_out_a_quarter_of_a_pull_does_not_ship_it() {
    for (other_lines, wanted) in [(1, json!(["v1.0.1"])), (2, json!([]))] {
        let repo = released();
        repo.merge(
            "Merge pull request #1 from quill/sails\n\nAdd sails",
            |repo| {
                repo.write("knot", FIX).commit("Tidy up on the way");
                repo.write("sail", "cloth\n".repeat(other_lines))
                    .commit("Add sails");
            },
        );
        on(&repo, "release-1.0", |repo| {
            repo.write("knot", FIX).commit("Safer rigging (#2)");
            release(repo, "v1.0.1");
        });
        assert_eq!(repo.show("1")["shipped_in"], wanted);
        assert_eq!(
            table(&repo, "1")[1].contains("only in part"),
            wanted == json!([])
        );
    }
}

#[test]
fn picks_are_weighed_by_their_lines_however_many_commits_are_left_out() {
    let repo = released();
    repo.merge(
        "Merge pull request #1 from quill/sails\n\nAdd sails",
        |repo| {
            repo.write("knot", FIX.repeat(50)).commit("Tighten knots");
            (0..25).for_each(|nth| _ = repo.write("sail", nth.to_string()).commit("Trim"));
        },
    );
    on(&repo, "release-1.0", |repo| {
        _ = repo
            .write("knot", FIX.repeat(50))
            .commit("Safer rigging (#2)")
    });
    assert_eq!(repo.show("1")["lines"][1]["state"], "has");
}

#[test]
fn lines_that_had_ended_and_many_later_ones_are_folded() {
    let repo = released();
    release(&repo, "v1.1.0");
    repo.git(&["branch", "release-1.1"]);
    repo.wait_days(88);
    repo.commit("Stop the leak (#1)");
    repo.wait_days(5);
    repo.commit("Mend the sail (#2)");
    for minor in [2, 3] {
        release(&repo, &format!("v1.{minor}.0"));
        repo.git(&["branch", &format!("release-1.{minor}")]);
    }
    let rows = [
        "main #1 v1.2.0",
        "release-1.3 #1 v1.3.0",
        "release-1.2 #1 v1.2.0",
        "release-1.1 missing",
        "release-1.0 missing",
    ];
    assert_eq!(table(&repo, "1"), rows);
    repo.git(&["branch", "release-1.4"]);
    let rows = [
        "main #2 v1.2.0",
        "later lines the same in release-1.4 … release-1.2 (3)",
        "release-1.1 missing",
    ];
    assert_eq!(table(&repo, "2"), rows);
    on(&repo, "release-1.1", |repo| {
        _ = repo.commit("Pick (#3)\n\nBackport of #2")
    });
    assert_eq!(table(&repo, "2")[3], "older lines missing from release-1.0");
}

#[test]
fn an_inverse_patch_settles_a_revert_and_the_same_patch_lands_it_again() {
    let repo = Repo::new();
    repo.write("knot", "loose\n").commit("Add knots");
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    repo.write("knot", "loose\n")
        .commit("Revert the change from Monday (#2)");
    assert_eq!(repo.show("1")["status"], "reverted");
    assert_eq!(repo.show("2")["refs"][0]["number"], 1);
    repo.write("knot", FIX).commit("Safer rigging (#3)");
    release(&repo, "v1.0.0");
    let first = repo.show("1");
    assert_eq!(
        (&first["status"], &first["shipped_in"]),
        (&json!("re-landed"), &json!(["v1.0.0"]))
    );
    repo.write("knot", "loose\n").commit("Ease the knots (#4)");
    assert_eq!(
        repo.show("3")["status"],
        "landed",
        "a patch alone makes no revert"
    );
}

#[test]
fn a_fix_needs_no_issue() {
    let repo = Repo::new();
    repo.commit("fix(reel): stop the leak (#1)");
    repo.commit("docs: fix a typo (#2)");
    assert_eq!(repo.numbers("is:fix"), json!([1]));
    for (number, name) in [(3, "40.bugfix"), (4, "4.bugfix"), (5, "5.doc")] {
        repo.write(&format!("changelog/{name}.rst"), format!("Knot {number}."))
            .commit(&format!("Tie knot {number} (#{number})"));
    }
    assert_eq!(repo.numbers("is:fix"), json!([4, 3, 1]));
}

#[test]
fn a_news_fragment_gives_the_issue_and_the_note() {
    let repo = Repo::new();
    repo.write("changelog/40.bugfix.rst", "Lines no longer leak.\r\n")
        .commit("Stop the leak (#1)");
    repo.write("changelog/2.doc.rst", "Knots are explained.")
        .commit("Explain knots (#2)");
    repo.git(&["mv", "changelog/40.bugfix.rst", "changelog/40.bugfix.1.rst"]);
    repo.commit("Tidy the notes (#3)");
    assert_eq!(repo.numbers("40"), json!([1]));
    assert_eq!(repo.numbers("is:fix"), json!([1]));
    let fix = repo.show("40");
    assert_eq!(
        [
            &fix["match"],
            &fix["release_note"],
            &fix["refs"][0]["source"]
        ],
        ["fixes", "Lines no longer leak.", "fragment"]
    );
    assert!(
        repo.run(&["show", "1"])
            .out
            .contains("Lines no longer leak.")
    );
    assert_eq!(repo.show("2")["refs"], json!([]), "that is its own number");
}

#[test]
fn a_release_that_is_tagged_on_its_branchs_merge_is_the_default_branchs_too() {
    let repo = Repo::new();
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["branch", "release/1.1"]);
    on(&repo, "release/1.1", |repo| {
        _ = repo.write("knot", FIX).commit("Stop the leak (#1)")
    });
    repo.git(&["merge", "--no-ff", "--no-edit", "release/1.1"]);
    repo.git(&["tag", "v1.1.0"]);
    assert!(table(&repo, "1")[0].starts_with("main #1 v1.1.0"));
}

#[test]
fn work_on_develop_is_released_there_whatever_is_checked_out() {
    let repo = Repo::new();
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["branch", "develop"]);
    on(&repo, "develop", |repo| {
        repo.commit("Add tails (#1)");
        repo.git(&["branch", "release/1.1"]);
    });
    repo.git(&["merge", "--no-ff", "--no-edit", "release/1.1"]);
    repo.git(&["tag", "v1.1.0"]);
    on(&repo, "develop", |repo| _ = repo.commit("Add wings (#2)"));
    for branch in ["main", "develop"] {
        repo.git(&["checkout", "-q", branch]);
        assert_eq!(table(&repo, "1")[0], "develop #1 v1.1.0", "{branch}");
    }
}
