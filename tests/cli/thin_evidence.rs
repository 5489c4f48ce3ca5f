//! Histories in which the first thing that comes to mind is the wrong answer.

use serde_json::json;

use crate::lines::{FIX, on, release, released, table, verdict};
use crate::support::Repo;

#[test]
fn a_marked_generic_title_links_nothing() {
    let repo = released();
    repo.write("NEWS", FIX).commit("Update changelog (#1)");
    on(&repo, "release-1.0", |repo| {
        _ = repo
            .write("NEWS", "other")
            .commit("[1.0] Update changelog (#2)")
    });
    assert_eq!(repo.show("1")["backports"], json!([]));
}

#[test]
fn one_equal_line_by_another_author_is_chance() {
    for (lines, is_linked) in [("unlock();\n", false), ("unlock();\nlog();\n", true)] {
        let repo = released();
        repo.write("knot", lines).commit("Free the reel (#1)");
        on(&repo, "release-1.0", |repo| {
            repo.write("knot", lines).git(&[
                "commit",
                "--author=Bo Lark <bo@example.invalid>",
                "-m",
                "Free the sail (#2)",
            ]);
        });
        assert_eq!(repo.show("1")["backports"] != json!([]), is_linked);
    }
}

#[test]
fn a_stated_pick_of_a_side_commit_or_of_a_part_does_not_ship_the_pull() {
    let repo = released();
    repo.merge(
        "Merge pull request #1 from quill/sails\n\nAdd sails",
        |repo| {
            repo.write("sail", "cloth\n".repeat(50)).commit("Add sails");
            repo.write("knot", "tidy\n").commit("Tidy up on the way");
        },
    );
    repo.write("reel", FIX).commit("Mend the reel (#2)");
    on(&repo, "release-1.0", |repo| {
        repo.git(&["cherry-pick", "-x", "main^^2"]);
        repo.write("reel", "tight\n")
            .commit("Ease the reel (#3)\n\nA partial backport of #2.");
        release(repo, "v1.0.1");
    });
    for number in ["1", "2"] {
        assert_eq!(repo.show(number)["shipped_in"], json!([]));
        assert!(table(&repo, number)[1].ends_with("only in part"));
    }
}

#[test]
fn the_revert_of_a_backport_is_not_the_originals() {
    let repo = released();
    repo.write("knot", FIX).commit("Tighten knots (#1)");
    release(&repo, "v1.1.0");
    on(&repo, "release-1.0", |repo| {
        repo.commit("Pick (#2)\n\nBackport of #1");
        repo.commit("Undo (#3)\n\nReverts #2");
    });
    assert_eq!(
        verdict(&repo, "1"),
        "shipped in v1.1.0 · backported to release-1.0 (reverted)"
    );
}

#[test]
fn a_line_that_merges_the_default_branch_again_releases_for_it() {
    let repo = released();
    repo.git(&["branch", "release-1.1"]);
    on(&repo, "release-1.1", |repo| release(repo, "v1.1.0-rc.1"));
    repo.commit("Stop the leak (#1)");
    on(&repo, "release-1.1", |repo| {
        repo.git(&["merge", "--no-edit", "main"]);
        release(repo, "v1.1.0");
    });
    assert_eq!(
        table(&repo, "1")[..2],
        ["main #1 v1.1.0", "release-1.1 #1 v1.1.0"]
    );
}

#[test]
fn a_pull_that_is_tagged_before_its_merge_ships_in_that_tag() {
    let repo = Repo::new();
    repo.merge(
        "Merge pull request #1 from quill/cut\n\nCut a release",
        |repo| release(repo, "v1.0.0"),
    );
    release(&repo, "v1.0.1");
    assert_eq!(repo.show("1")["shipped_in"], json!(["v1.0.0"]));
}

#[test]
fn reverts_by_patch_take_several_targets_and_add_up() {
    let repo = Repo::new();
    let set = |repo: &Repo, file, text: &str, title| _ = repo.write(file, text).commit(title);
    ["a", "b", "c"]
        .into_iter()
        .for_each(|file| set(&repo, file, "", "Add a part"));
    repo.merge(
        "Merge pull request #1 from quill/both\n\nTighten both",
        |repo| {
            set(repo, "a", FIX, "One");
            set(repo, "b", FIX, "Two");
        },
    );
    set(&repo, "c", FIX, "Tighten the third (#2)");
    repo.merge(
        "Merge pull request #3 from quill/back\n\nUndo Monday",
        |repo| {
            set(repo, "a", "", "First");
            set(repo, "c", "", "Third");
        },
    );
    assert_eq!(
        [&repo.show("1")["status"], &repo.show("2")["status"]],
        ["partly-reverted", "reverted"]
    );
    set(&repo, "b", "", "Undo the rest (#4)");
    assert_eq!(repo.show("1")["status"], "reverted");
}

#[test]
fn an_inverse_patch_is_looked_for_over_two_years() {
    for (days, status) in [(725, "reverted"), (735, "landed")] {
        let repo = Repo::new();
        repo.write("knot", "").commit("Add knots");
        repo.write("knot", FIX).commit("Tighten knots (#1)");
        repo.wait_days(days);
        repo.write("knot", "").commit("Undo that (#2)");
        assert_eq!(repo.show("1")["status"], status);
    }
}

#[test]
fn a_batch_that_holds_a_change_and_its_revert_makes_no_circle() {
    let repo = Repo::new();
    let start = repo.write("knot", "").commit("Add knots");
    let change = repo.write("knot", FIX).commit("Tighten knots");
    let revert = repo.write("knot", "").commit("Undo that");
    let message = "Merge #1 #2\n\n1: Tighten knots r=bo a=cy\n\n2: Undo that r=bo a=cy\n";
    let batch = repo.git(&[
        "commit-tree",
        "-p",
        &start,
        "-p",
        &change,
        "-p",
        &revert,
        "-m",
        message,
        "HEAD^{tree}",
    ]);
    repo.git(&["reset", "--hard", &batch]);
    assert_eq!(repo.numbers("is:pr"), json!([1, 2]));
}

#[test]
fn restoring_what_was_reverted_lands_it_again() {
    for (title, status) in [
        ("Restore the changes from #1, with a test", "re-landed"),
        ("Reintroduce tight knots (PR #1)", "re-landed"),
        ("Add back \"Wind evenly (#1)\"", "re-landed"),
        ("reel: bring back #1", "re-landed"),
        ("Put Back PR #1", "re-landed"),
        ("Add back the tests removed in #1", "reverted"),
        ("Fall back to the reel of #1", "reverted"),
        ("Restore the test that was disabled for #1", "reverted"),
        ("Restore the docs that were lost because of #1", "reverted"),
    ] {
        let repo = Repo::new();
        repo.commit("Tighten knots (#1)");
        repo.commit("Undo (#2)\n\nReverts #1");
        repo.commit(&format!("{title} (#3)"));
        assert_eq!(repo.show("1")["status"], status, "{title}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_news_fragment_adds_its_issue_and_no_text() {
    let repo = Repo::new();
    repo.write("changelog/40.bugfix.rst", "No leak.");
    std::os::unix::fs::symlink("40.bugfix.rst", repo.dir.join("changelog/41.bugfix.rst")).unwrap();
    repo.git(&["add", "."]);
    repo.commit("Stop the leak (#1)");
    assert_eq!(repo.show("41")["release_note"], "No leak.");
}

#[test]
fn a_fix_that_landed_on_the_line_first_is_still_the_default_branchs() {
    let repo = released();
    on(&repo, "release-1.0", |repo| {
        repo.write("knot", FIX).commit("Stop the leak");
        release(repo, "v1.0.1");
    });
    repo.commit("Add tails");
    repo.git(&["cherry-pick", "v1.0.1^"]);
    for view in ["main", "v1.0.1"] {
        let copies = repo.json(&["list", "--all", "--rev", view, "is:backport"]);
        assert_eq!(
            Vec::from_iter(copies.iter().map(|it| &it["first_release"])),
            ["v1.0.1"]
        );
    }
}

#[test]
fn the_end_of_a_shallow_clone_claims_no_news_fragment() {
    let repo = Repo::new();
    repo.write("changelog/40.bugfix.rst", "No leak.")
        .commit("Stop the leak (#1)");
    repo.commit("Mend the sail (#2)");
    let url = format!("file://{}", repo.dir.display());
    repo.git(&["clone", "-q", "--depth=1", &url, "../shallow"]);
    assert_eq!(repo.at("../shallow").run(&["list", "40"]).code, Some(1));
}

#[test]
fn a_module_that_is_tagged_between_releases_ships_in_both() {
    let repo = Repo::new();
    let tag = |names: &[&str]| names.iter().for_each(|name| _ = repo.git(&["tag", name]));
    tag(&["v1.0.0", "exp/v0.1.0"]);
    repo.write("exp/a.go", "1").commit("Mend it at once (#1)");
    tag(&["exp/v0.1.1"]);
    repo.write("exp/a.go", "2").commit("Mend it in time (#2)");
    tag(&["v1.1.0", "exp/v0.2.0"]);
    assert_eq!(
        repo.show("1")["shipped_in"],
        json!(["v1.1.0", "exp/v0.1.1"])
    );
    assert_eq!(repo.show("2")["shipped_in"], json!(["v1.1.0"]));
}

#[test]
fn a_pull_on_another_branch_comes_before_its_picks() {
    let repo = released();
    repo.git(&["branch", "release-0.9"]);
    for (branch, tag) in [("release-1.0", "v1.0.1"), ("release-0.9", "v0.9.1")] {
        on(&repo, branch, |repo| {
            repo.commit("Stop the leak (#1)");
            release(repo, tag);
        });
    }
    assert_eq!(repo.show("1")["first_release"], "v1.0.1");
}

#[test]
fn a_backport_that_only_mentions_a_pull_needs_a_fifth_of_its_lines() {
    for (own_lines, is_linked) in [(4, true), (5, false)] {
        let repo = released();
        let numbered =
            |word: &str, count| String::from_iter((0..count).map(|nth| format!("{word} {nth}\n")));
        repo.write("knot", numbered("pull", 20))
            .commit("Tighten knots (#1)");
        on(&repo, "release-1.0", |repo| {
            repo.write("knot", numbered("pull", 1) + &numbered("ease", own_lines))
                .commit("[1.0] Backport the slack (#2)\n\nThis line lacks the helper from #1.");
        });
        assert_eq!(repo.show("1")["backports"] != json!([]), is_linked);
    }
}

#[test]
fn a_line_replaced_in_two_ways_is_an_adjusted_pick_unless_it_is_an_upgrade() {
    for (title, is_linked) in [
        ("Stop the twine fraying", true),
        ("Upgrade the braided twine", false),
    ] {
        let repo = Repo::new();
        repo.write("pins", "twine 1.0\n").commit("Pin the twine");
        repo.git(&["branch", "release-1.0"]);
        repo.write("pins", "twine 2.0\n")
            .commit(&format!("{title} (#1)"));
        on(&repo, "release-1.0", |repo| {
            _ = repo
                .write("pins", "twine 1.1\n")
                .commit(&format!("{title} (#2)"))
        });
        assert_eq!(repo.show("1")["backports"] != json!([]), is_linked);
    }
}

#[test]
fn a_commit_that_was_released_before_its_merge_says_so() {
    let repo = released();
    let mut early = String::new();
    let merge = repo.merge(
        "Merge pull request #1 from quill/catch-up\n\nCatch up",
        |repo| {
            early = repo.write("knot", FIX).commit("Stop the leak");
            release(repo, "v1.0.1");
            repo.commit("Begin the next patch");
        },
    );
    release(&repo, "v1.1.0");
    assert!(
        repo.run(&["show", &early])
            .out
            .contains("is in v1.0.1 already")
    );
    assert!(!repo.run(&["show", &merge]).out.contains("already"));
}

#[test]
fn two_bumps_of_a_version_that_share_half_their_lines_are_no_backport() {
    let repo = Repo::new();
    let version = |repo: &Repo, minor: u8, patch: u8| {
        let text = format!(
            "name = 1.{minor}.{patch}\nid = 1{minor}{patch}\npatch = {patch}\nis_next = {patch}\n"
        );
        repo.write("version", text)
            .commit(["Start", "Bump version"][usize::from(patch)]);
    };
    version(&repo, 0, 0);
    repo.git(&["branch", "release-1.0"]);
    on(&repo, "release-1.0", |repo| version(repo, 0, 1));
    version(&repo, 1, 0);
    version(&repo, 1, 1);
    assert_eq!(repo.numbers("is:backported"), json!([]));
}

#[test]
fn the_filter_sees_a_pick_that_shares_only_its_title_and_its_tests() {
    let repo = released();
    let fix = |repo: &Repo, file, number| {
        repo.write(file, format!("{file}();\n"))
            .write("tests/knot.c", FIX);
        repo.commit(&format!("Tie the second knot twice (#{number})"));
    };
    fix(&repo, "knot.c", 1);
    on(&repo, "release-1.0", |it| fix(it, "older.c", 2));
    assert_eq!(repo.show("1")["branches"], json!(["main", "release-1.0"]));
    assert_eq!(repo.numbers("in:release-1.0 knot"), json!([1]));
}
