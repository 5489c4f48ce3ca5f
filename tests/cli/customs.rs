//! A project's own ways: its numbers, its fixes and advisories, its changelog and its tags.

use serde_json::json;

use crate::note_lines::lines;
use crate::notes::tagged_start;
use crate::support::Repo;

#[test]
fn a_pull_pattern_applies_to_commits_that_were_cached_without_it() {
    let repo = Repo::new();
    repo.commit("Wind once\n\nFixes #4\nLanded: change 12");
    assert_eq!(repo.numbers("wind"), json!([null]));
    repo.git(&["config", "mergelog.pullPattern", "landed: change {number}"]);
    let pull = repo.show("12");
    assert_eq!(
        [&pull["number"], &pull["body"]],
        [&json!(12), &json!("Fixes #4")]
    );
    repo.git(&["config", "mergelog.pullPattern", "Closes #12"]);
    repo.run(&["list"])
        .assert_refused("must hold {number} once");
}

#[test]
fn a_guessed_fix_must_change_more_than_tests_and_documents() {
    let repo = tagged_start();
    repo.write("docs/guide.txt", "Wind.")
        .commit("Fix the winding chapter (#1)");
    repo.write("src/reel.c", "wind();")
        .commit("Avoid winding twice (#2)");
    repo.write("src/sail.c", "hoist();")
        .commit("Hoist the sail (#3)");
    assert_eq!(repo.numbers("is:fix"), json!([2]));
    assert_eq!(
        lines(&repo, &["v1.0.0.."]),
        [
            "Other changes | Hoist the sail",
            "Fixes | Avoid winding twice",
            "Other changes | Fix the winding chapter"
        ]
    );
}

#[test]
fn an_advisory_leads_to_its_fix_and_not_to_a_later_mention() {
    let repo = tagged_start();
    repo.commit("Bound the reel (#1)\n\nFixes CVE-2099-12345.");
    repo.commit("Bound the sail (#2)\n\nIt is like CVE-2099-12345.");
    repo.commit("docs: explain CVE-2099-12345 (#3)");
    let fix = repo.show("cve-2099-12345");
    assert_eq!(
        [&fix["number"], &fix["refs"][0]["key"]],
        [&json!(1), &json!("CVE-2099-12345")]
    );
    assert_eq!(repo.numbers("is:security"), json!([1]));
    assert_eq!(
        lines(&repo, &["v1.0.0..", "#1"]),
        ["Security | Bound the reel"]
    );
    assert_eq!(repo.run(&["show", "CVE-2099-54321"]).code, Some(1));
    repo.commit("Bound the mast (CVE-2099-54321) (#4)");
    repo.commit("Simplify the check for CVE-2099-54321 (#5)");
    assert_eq!(repo.show("CVE-2099-54321")["number"], 4);
}

#[test]
fn a_security_fix_has_a_title_under_any_untitled_merges() {
    let repo = Repo::new();
    let tree = "HEAD^{tree}";
    let mut head = repo.git(&["commit-tree", tree, "-p", "HEAD", "-m", "Bound the reel"]);
    for _ in 0..2 {
        head = repo.git(&[
            "commit-tree",
            tree,
            "-p",
            "HEAD",
            "-p",
            head.trim(),
            "-m",
            "Merge commit from fork",
        ]);
    }
    repo.git(&["reset", "--hard", head.trim()]);
    assert_eq!(repo.show("HEAD")["title"], "Bound the reel");
}

/// "Wind once" is in two releases, and the changelog gives each its own number.
fn with_changelog(path: &str) -> (Repo, [String; 3]) {
    let repo = tagged_start();
    let first = repo.commit("Wind once");
    repo.git(&["tag", "v1.1.0"]);
    let (second, sail) = (repo.commit("reel: wind once"), repo.commit("Hem"));
    let changelog = format!(
        "## v1.2.0\r\n\r\n- **[reel]** Wind once (#41, @quill)\r\n- Sails hold (CVE-2099-1234, {sail})\r\n\
         - Knots no longer slip (#43)\r\n\r\n## v1.1.0\r\n\r\n- Wind once (#40)\r\n"
    );
    repo.write(path, changelog).commit("Release");
    repo.git(&["tag", "v1.2.0"]);
    (repo, [first, second, sail])
}

#[test]
fn the_changelog_leads_to_the_entry_of_that_release() {
    let (repo, commits) = with_changelog("CHANGELOG.md");
    for (typed, commit) in ["40", "41", "CVE-2099-1234"].into_iter().zip(commits) {
        let entry = repo.show(typed);
        assert_eq!([&entry["commit"], &entry["match"]], [&commit, "changelog"]);
    }
    let shown = repo.run(&["show", "40"]).out;
    assert!(shown.contains("comes from the changelog"), "{shown}");
    let run = repo.run(&["list", "43"]);
    assert_eq!(run.code, Some(1));
    assert!(
        run.err
            .contains("CHANGELOG.md says, under v1.2.0: “Knots no longer slip (#43)”"),
        "{}",
        run.err
    );
    repo.git(&["config", "mergelog.changelog", "false"]);
    assert_eq!(repo.run(&["show", "40"]).code, Some(1));
}

#[test]
fn an_advisory_in_a_sphinx_role_leads_to_its_fix() {
    let repo = tagged_start();
    repo.commit("Bound the reel (#1)");
    repo.commit("Bound the sail (#2)");
    let changelog = "1.1.0\n=====\n\n- Reels stop in time (:cve:`2099-1234`, :pr:`1`)\n\
                     - Sails hold (:ghsa:`2c3f-4g5h-6j7m`, :pr:`2`)\n";
    repo.write("CHANGES.rst", changelog).commit("Release");
    assert_eq!(repo.show("CVE-2099-1234")["number"], 1);
    assert_eq!(repo.show("GHSA-2c3f-4g5h-6j7m")["number"], 2);
}

#[test]
fn a_changelog_is_read_where_the_user_says_and_up_to_a_size() {
    let (repo, [first, ..]) = with_changelog("site/log/all.md");
    assert_eq!(repo.run(&["show", "40"]).code, Some(1));
    repo.git(&["config", "mergelog.changelog", "./site/*/*.md"]);
    assert_eq!(repo.show("40")["commit"], first);
    repo.write("site/log/all.md", "- Wind once (#40)\n".repeat(1 << 18))
        .commit("Grow");
    let run = repo.run(&["show", "40"]);
    assert!(
        run.err.contains("site/log/all.md was not read"),
        "{}",
        run.err
    );
}

#[test]
fn a_version_means_the_main_series_tag_wherever_a_revision_is_taken() {
    let repo = Repo::new();
    for (number, tag) in (1..).zip(["kite-1_1_0", "reel-1_2_0", "kite-1_2_0", "reel-1_3_0"]) {
        repo.commit(&format!("Knot {number} (#{number})"));
        repo.git(&["tag", tag]);
    }
    assert_eq!(repo.show("1.2.0")["number"], 3);
    for query in ["1.1.0..v1.2.0", "in:1.2.0 missing:1.1.0", "release:1.2.0"] {
        assert_eq!(repo.numbers(query), json!([3, 2]), "{query}");
    }
    assert_eq!(repo.column("number", &["notes", "1.2.0"]), json!([3, 2]));
    assert_eq!(
        repo.column("number", &["list", "--rev", "1.2.0^!"]),
        json!([3])
    );
    repo.run(&["show", "1.3.0"])
        .assert_refused("unknown revision '1.3.0'");
}

#[test]
fn a_suffix_after_a_final_version_is_a_release_and_before_it_is_none() {
    let repo = Repo::new();
    let tags = [
        "2023.9.1",
        "1.0.0a",
        "1.0.0-p1",
        "1.0.0",
        "1.0.0b",
        "1.0.0-p2",
        "1.0.0.SP1",
    ];
    for (number, tag) in (1..).zip(tags) {
        repo.commit(&format!("Knot {number} (#{number})"));
        repo.git(&["tag", tag]);
    }
    assert_eq!(
        repo.column("first_release", &["list", "is:pr"]),
        json!([
            tags[6], tags[5], tags[4], tags[3], tags[3], tags[3], tags[0]
        ])
    );
    assert_eq!(repo.column("number", &["notes", "1.0.0"]), json!([4, 3, 2]));
}

#[test]
fn a_fragment_counts_as_it_stood_when_it_was_released() {
    let repo = tagged_start();
    let changeset = |name: &str, bump: &str, note: &str| {
        repo.write(
            &format!(".changeset/{name}.md"),
            format!("---\nkite: {bump}\n---\n\n{note}\n"),
        )
    };
    let remove = |name: &str| repo.git(&["rm", &format!(".changeset/{name}.md")]);
    changeset("reel", "major", "Reels take 30 metres.").commit("Reel (#1)");
    changeset("sail", "patch", "Sails hold.").commit("Sail (#2)");
    changeset("knot", "patch", "Knots hold.").commit("Knot (#3)");
    changeset("reel", "minor", "Reels take 50 metres.");
    remove("sail");
    remove("knot");
    repo.commit("Tidy (#4)");
    changeset("knot", "patch", "Knots hold.").commit("Put it back (#5)");
    remove("reel");
    remove("knot");
    repo.write("CHANGELOG.md", "Much.")
        .commit("Version Packages (#6)");
    let notes = [
        "Put it back",
        "Tidy",
        "Knots hold.",
        "Sail",
        "Reels take 50 metres.",
    ];
    let lines = lines(&repo, &["v1.0.0.."]);
    let (groups, texts): (Vec<_>, Vec<_>) =
        lines.iter().filter_map(|it| it.split_once(" | ")).unzip();
    assert_eq!(texts, notes);
    assert!(!groups.contains(&"Action required"));
    assert_eq!(repo.numbers("is:breaking"), json!([]));
}

#[test]
fn the_notes_name_the_issue_that_a_fragment_had_at_the_release() {
    let repo = tagged_start();
    repo.write("changelog/12.feature.rst", "Reels stop.")
        .commit("Reel (#1)");
    repo.write("changelog/14.bugfix.rst", "Sails hold.")
        .commit("Sail (#2)");
    repo.git(&["mv", "changelog/12.feature.rst", "changelog/13.bugfix.rst"]);
    // A PR's own number is no issue.
    repo.git(&["mv", "changelog/14.bugfix.rst", "changelog/1.bugfix.rst"]);
    repo.commit("Tidy (#3)");
    let notes = repo.run(&["notes", "v1.0.0.."]).out;
    let issues = |note: &str| {
        let line = notes.lines().find(|it| it.contains(note)).unwrap();
        [1, 12, 13, 14].map(|number| line.contains(&format!("/issues/{number})")))
    };
    assert_eq!(issues("Reels stop."), [false, false, true, false]);
    assert_eq!(issues("Sails hold."), [false; 4]);
}

#[test]
fn a_fragment_about_a_removal_asks_for_action() {
    let repo = tagged_start();
    for (number, category) in (1..).zip(["removal", "expired", "compatibility", "deprecation"]) {
        repo.write(&format!("changes/4{number}.{category}.rst"), category)
            .commit(&format!("Knot (#{number})"));
    }
    assert_eq!(repo.numbers("is:breaking"), json!([3, 2, 1]));
    assert_eq!(
        lines(&repo, &["v1.0.0..", "is:breaking"])[0],
        "Action required | compatibility"
    );
}

#[test]
fn a_squash_gives_no_line_to_its_drafts_reverts_and_repeats() {
    let repo = tagged_start();
    repo.commit(
        "KITE-3 | feat: add tails (#1)\n\n* feat: Add tails.\n\n* feat!: add ribbons\n\n\
         * fix: address review comments\n\n* Revert \"feat!: add ribbons\"\n\n* fix: measure tails",
    );
    repo.commit("chore: regenerate (#2)\n\nfeat: add a crank\nfix: #4");
    assert_eq!(
        lines(&repo, &["v1.0.0.."]),
        [
            "Maintenance | chore: regenerate",
            "Features | feat: add a crank",
            "Features | KITE-3 | feat: add tails",
            "Fixes | fix: measure tails",
        ]
    );
}

#[test]
fn a_scripts_merge_without_a_number_gives_the_lines_of_its_commits() {
    let repo = tagged_start();
    repo.merge(
        "merge security release into acme/kite:main\n\nFixes CVE-2099-1234",
        |repo| {
            for title in ["Bound the reel", "Fix merge", "Bound the sail"] {
                repo.commit(title);
            }
        },
    );
    assert_eq!(
        lines(&repo, &["v1.0.0.."]),
        ["Security | Bound the sail", "Security | Bound the reel"]
    );
}
