//! Release notes.

use serde_json::json;

use crate::support::Repo;

/// The notes without their heading, the addresses of links, and blank lines.
pub fn outline(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let run = repo.run(&[&["notes"], arguments].concat());
    assert_eq!(run.code, Some(0), "{}", run.err);
    let without_addresses = |line: &str| {
        let mut parts = line.split("](https://");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |line, part| {
            line + "]" + part.split_once(')').unwrap().1
        })
    };
    let lines = run.out.lines().skip(1).filter(|line| !line.is_empty());
    lines.map(without_addresses).collect()
}

pub fn commit_by(repo: &Repo, name: &str, message: &str) -> String {
    let email = name.to_lowercase().replace(' ', ".");
    let author = format!("--author={name} <{email}@example.invalid>");
    repo.git(&["commit", "-q", "--allow-empty", &author, "-m", message]);
    repo.head()
}

pub fn tagged_start() -> Repo {
    let repo = Repo::new();
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["branch", "release-1.0"]);
    repo
}

#[test]
fn notes_are_grouped_and_leave_out_what_says_nothing() {
    let repo = Repo::new();
    repo.git(&["tag", "v1"]);
    repo.pull(1, "fix: retry <b>*all*</b> [uploads](x)\n\nFixes #9");
    repo.pull(2, "feat: resume\n\n```release-note\nUploads `resume`, see [the guide](https://example.org).\n```");
    repo.pull(3, "chore: tidy\n\n```release-note\nNONE\n```");
    repo.pull(4, "feat: compress");
    repo.pull(5, "Revert \"feat: compress\"");
    repo.pull(
        6,
        "fix: tokens\n\n```release-note\nAction required: rotate tokens.\n```",
    );
    repo.commit("A direct commit");
    let link = |number| format!("[#{number}](https://github.com/acme/kite/pull/{number}), quill");
    let wanted = [
        "## v1..HEAD\n\n### Action required\n".to_owned(),
        format!(
            "- Action required: rotate tokens. ({})\n\n### Features\n",
            link(6)
        ),
        format!(
            "- Uploads `resume`, see the guide (<https://example.org>). ({})\n\n### Fixes\n",
            link(2)
        ),
        format!(
            r"- fix: retry &lt;b&gt;\*all\*&lt;/b&gt; \[uploads\](x) ({}; fixes [#9](https://github.com/acme/kite/issues/9))",
            link(1)
        ),
    ];
    let run = repo.run(&["notes", "v1..HEAD"]);
    assert_eq!(run.out, wanted.join("\n") + "\n");
    assert_eq!(
        run.err,
        "mergelog: left out 1 direct commit, 1 whose note says \"none\", 2 reverted or reverting within the range; \
         --commits adds the commits, and `mergelog list --rev v1..HEAD` shows everything\n"
    );
    assert_eq!(
        repo.column("number", &["notes", "v1..", "--commits"]),
        json!([null, 6, 2, 1])
    );
    assert_eq!(
        repo.column("title", &["notes", "HEAD^..HEAD"]),
        json!(["A direct commit"])
    );
}

#[test]
fn a_re_land_cancels_the_revert_and_a_lone_revert_stays() {
    let repo = Repo::new();
    repo.pull(1, "Compress");
    repo.pull(2, "Revert \"Compress\"");
    assert_eq!(repo.column("number", &["notes", "HEAD^..HEAD"]), json!([2]));
    repo.pull(3, "Reapply \"Compress\"");
    assert_eq!(
        repo.column("number", &["notes", "HEAD~3..HEAD"]),
        json!([1])
    );
}

#[test]
fn a_backport_takes_its_originals_note() {
    let repo = Repo::new();
    repo.git(&["branch", "old"]);
    repo.pull(1, "Retry\n\n```release-note\nUploads are retried.\n```");
    repo.git(&["checkout", "-q", "old"]);
    repo.pull(2, "Automated cherry pick of #1");
    let notes = repo.run(&["notes", "old^..old"]).out;
    assert!(
        notes.contains("- Uploads are retried. ([#2]") && notes.contains("backport of [#1]"),
        "{notes}"
    );
    assert_eq!(
        repo.column("release_note", &["notes", "old^..old"]),
        json!(["Uploads are retried."])
    );
}

#[test]
fn a_bad_range_is_refused() {
    let repo = Repo::new();
    repo.run(&["notes", "main"]).assert_refused("write A..B");
    repo.git(&["tag", "v1.0.0"]);
    repo.run(&["notes", "w1.0.0"])
        .assert_refused("the nearest name is v1.0.0");
    repo.run(&["notes", "nope..HEAD"])
        .assert_refused("unknown revision 'nope'");
    repo.run(&["notes", "HEAD...HEAD"])
        .assert_refused("two dots");
    assert_eq!(repo.run(&["notes", "HEAD..HEAD"]).code, Some(1));
}

#[test]
fn a_backport_appears_once_with_its_originals_title_and_author() {
    let repo = tagged_start();
    let merge = "Merge pull request #1 from lark/knots\n\nTighten knots\n\nFixes #9";
    let original = repo.merge(merge, |repo| _ = repo.commit("Pull harder"));
    let squash = commit_by(&repo, "Cy Wren", "Mend the sail (#2)");
    repo.git(&["checkout", "-q", "release-1.0"]);
    let outer = "Merge pull request #3 from helper-bot/pick\n\n[PR #1/1f0c9ab backport][1.0.x] Tighten knots";
    repo.merge(outer, |repo| {
        repo.commit(&format!(
            "{merge}\n\n(cherry picked from commit {original})"
        ));
    });
    repo.commit(&format!(
        "Mend the sail (#2)\n\n(cherry picked from commit {squash})"
    ));
    assert_eq!(
        outline(&repo, &["v1.0.0..", "-is:bot"]),
        [
            "### Fixes",
            "- Tighten knots ([#3], lark; backport of [#1]; fixes [#9])",
            "### Other changes",
            "- Mend the sail ([#2], Cy Wren)"
        ]
    );

    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-edit", "release-1.0"]);
    assert_eq!(repo.column("number", &["notes", "v1.0.0.."]), json!([2, 1]));
}

#[test]
fn a_batch_of_picks_gives_each_its_line() {
    let repo = tagged_start();
    commit_by(&repo, "Bo Lark", "Tighten knots (#1)\n\nFixes #8");
    commit_by(
        &repo,
        "Cy Wren",
        "Sail (#2)\n\n```release-note\nSails hold.\n```",
    );
    repo.git(&["checkout", "-q", "release-1.0"]);
    repo.pull(3, "Automated cherry pick of #1 #2");
    assert_eq!(
        outline(&repo, &["v1.0.0.."]),
        [
            "### Fixes",
            "- Tighten knots ([#3], Bo Lark; backport of [#1]; fixes [#8])",
            "### Other changes",
            "- Sails hold. ([#3], Cy Wren; backport of [#2])"
        ]
    );
}

#[test]
fn direct_commits_are_listed_above_a_third_of_the_work() {
    let repo = tagged_start();
    commit_by(&repo, "dependabot[bot]", "Bump twine from 1 to 2 (#1)");
    repo.commit("Add tails");
    repo.commit("Release 1.1.0");
    let titles = || repo.column("title", &["notes", "v1.0.0.."]);
    assert_eq!(titles(), json!(["Add tails", "Bump twine from 1 to 2"]));
    repo.pull(2, "Add bows");
    assert_eq!(titles()[1], "Add tails");
    repo.pull(3, "Add reels");
    assert_eq!(
        titles(),
        json!(["Add reels", "Add bows", "Bump twine from 1 to 2"])
    );
}

#[test]
fn a_direct_commit_that_is_news_is_always_listed() {
    let repo = tagged_start();
    (1..=9).for_each(|number| _ = repo.commit(&format!("Step (#{number})")));
    repo.commit("Sweep the floor");
    repo.commit("Untangle lines\n\nFixes #20");
    repo.commit("Retry uploads\n\nChangelog: fixed");
    repo.commit("Merge commit from fork\n\nRefuse paths outside the folder");
    let titles = repo.column("title", &["notes", "v1.0.0..", "-n4"]);
    assert_eq!(
        titles,
        json!([
            "Refuse paths outside the folder",
            "Retry uploads",
            "Untangle lines",
            "Step"
        ])
    );
    let mut headings = outline(&repo, &["v1.0.0.."]);
    headings.retain(|line| line.starts_with('#'));
    assert_eq!(headings, ["### Security", "### Fixes", "### Other changes"]);
}

#[test]
fn a_bare_merge_lists_its_commits() {
    let repo = tagged_start();
    repo.merge("Merge branch 'tails'", |repo| {
        repo.commit("Cut tails");
        commit_by(repo, "Bo Lark", "Tie tails");
    });
    let lines = outline(&repo, &["v1.0.0.."]);
    assert!(lines[0].starts_with("- Tie tails (") && lines[0].ends_with("Bo Lark)"));
    assert!(lines[1].starts_with("- Cut tails (") && lines.len() == 2);
}

#[test]
fn breaks_come_first_and_bumps_last() {
    let repo = tagged_start();
    commit_by(&repo, "renovate[bot]", "fix(deps): update twine (#1)");
    repo.commit("keys!: rotate them (#2)");
    repo.merge(
        "Merge pull request #3 from quill/wind\n\nfeat: gusts",
        |repo| {
            repo.commit("Drop wind\n\nBREAKING CHANGE: `wind` is gone");
        },
    );
    repo.commit("feat: tails (#4)\n\n* feat: tails\n\n* fix: measure tails\n\n* wip");
    repo.commit("fix: bows (#5)\n\n* fix: tie bows\n\n* wip");
    assert_eq!(
        outline(&repo, &["v1.0.0.."]),
        [
            "### Action required",
            "- feat: gusts ([#3], quill)",
            "  - `wind` is gone",
            "- keys!: rotate them ([#2], Ada Quill)",
            "### Features",
            "- feat: tails ([#4], Ada Quill)",
            "### Fixes",
            "- fix: bows ([#5], Ada Quill)",
            "- fix: measure tails ([#4], Ada Quill)",
            "### Dependencies",
            r"- fix(deps): update twine ([#1], renovate\[bot\])",
        ]
    );
}

#[test]
fn types_group_the_notes_from_half_of_the_titles() {
    let repo = tagged_start();
    repo.commit("docs: knots (#1)");
    repo.commit("Bows (#2)");
    assert_eq!(outline(&repo, &["v1.0.0.."])[0], "### Documentation");
    repo.commit("Reels (#3)");
    assert_eq!(outline(&repo, &["v1.0.0.."]).len(), 3);
}

#[test]
fn a_query_and_paths_narrow_the_notes() {
    let repo = tagged_start();
    repo.write("core/knot.rs", "1").commit("Tighten knots (#1)");
    repo.write("core/lock", "2");
    commit_by(&repo, "dependabot[bot]", "Bump twine (#2)");
    repo.write("guide.md", "3").commit("Explain knots (#3)");
    repo.write("core/sail.rs", "4").commit("Add sails (#4)");
    repo.commit("Revert \"Add sails\" (#5)");
    let numbers = |more: &[&str]| repo.column("number", &[&["notes", "v1.0.0.."], more].concat());
    assert_eq!(numbers(&["-is:bot", "-n", "5", "--", "core"]), json!([1]));
    assert_eq!(numbers(&["-path:core"]), json!([3]));
    assert_eq!(numbers(&["is:bot"]), json!([2]));
    let none = repo.run(&["notes", "v1.0.0..", "zeppelin"]);
    assert!(none.code == Some(1) && none.err.contains("nothing in it matches"));
    let template = repo.run(&["list", "1", "--format", "-n:{number}"]);
    assert!(!template.out.starts_with(' '), "{}", template.out);
}

#[test]
fn contributors_include_co_authors_and_mark_who_is_new() {
    let repo = Repo::new();
    repo.write(".mailmap", "Ada Quill <aq@example.invalid>\n");
    repo.commit("Pair\n\nCo-authored-by: Cy Wren <cy@example.invalid>");
    repo.git(&["tag", "v1.0.0"]);
    commit_by(&repo, "dependabot[bot]", "Bump twine (#1)");
    repo.merge("Merge pull request #2 from lark/knots\n\nKnots", |repo| {
        commit_by(
            repo,
            "Bo Lark",
            "Tie\n\nCo-authored-by: @di <di@example.invalid>",
        );
    });
    commit_by(
        &repo,
        "Cy Wren",
        "Sails (#3)\n\nCo-authored-by: aq <aq@example.invalid>",
    );
    let lines = outline(&repo, &["v1.0.0..", "--contributors"]);
    assert_eq!(
        lines[lines.len() - 5..],
        [
            "### Contributors",
            "- `@di` (first contribution)",
            "- Ada Quill",
            "- Bo Lark (first contribution)",
            "- Cy Wren"
        ]
    );
}

#[test]
fn show_keeps_a_comment_in_indented_code() {
    let repo = Repo::new();
    for (number, before) in [
        (1, "Write:\n\n"),
        (2, ""),
        (3, "- Write:\n\n  "),
        (4, "## Use\n"),
        (5, "> "),
    ] {
        repo.pull(
            number,
            &format!("Mark pages\n\n{before}    <!-- kite -->\n    <p>\n\n<!-- hint -->Done"),
        );
        let shown = repo.run(&["show", &number.to_string()]).out;
        assert!(
            shown.contains("<!-- kite -->") && !shown.contains("hint"),
            "{shown}"
        );
    }
}

#[test]
fn a_tag_starts_at_the_release_before_it_and_leaves_out_what_was_picked() {
    let repo = tagged_start();
    let fix = repo.write("knot.c", "tight\n").commit("Tighten knots (#1)");
    let gone = repo.write("reel.c", "reel\n").commit("Add a reel (#2)");
    repo.write("bow.c", "bow\n").commit("Add bows (#3)");
    repo.git(&["revert", "--no-edit", &gone]);
    repo.git(&["commit", "--amend", "-qm", "Revert \"Add a reel\" (#4)"]);
    repo.git(&["checkout", "-q", "release-1.0"]);
    repo.git(&["cherry-pick", "-n", &fix]);
    repo.commit("Safer rigging (#5)");
    repo.git(&["cherry-pick", "-x", &gone]);
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["tag", "v1.1.0", "main"]);

    let numbers = |range| repo.column("number", &["notes", range]);
    assert_eq!(numbers("v1.0.1"), json!([2, 5]));
    assert_eq!(numbers("v1.1.0"), json!([3, 1]));
    assert_eq!(numbers("v1.0.1..v1.1.0"), json!([4, 3]));
    let patch = repo.run(&["notes", "v1.0.1"]).out;
    assert!(patch.starts_with("## v1.0.0..v1.0.1\n") && patch.contains("- Tighten knots ([#5]"));
    let err = |range| repo.run(&["notes", range]).err;
    assert!(err("v1.0.1..v1.1.0").contains("2 that the range's start already has"));
    assert!(err("v1.0.0").contains("no release comes before v1.0.0"));
}

#[test]
fn a_packages_tag_keeps_to_that_package() {
    let repo = Repo::new();
    repo.write("packages/reel/package.json", r#"{"name": "reel"}"#)
        .commit("Add a package");
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["tag", "reel@0.1.0"]);
    repo.write("packages/reel/wind.js", "1")
        .commit("Wind faster (#1)");
    repo.write("kite.js", "2").commit("Fly higher (#2)");
    repo.git(&["tag", "v1.1.0"]);
    repo.write("packages/reel/stop.js", "3")
        .commit("Stop sooner (#3)");
    repo.git(&["tag", "reel@0.2.0"]);
    let numbers = |arguments: &[&str]| repo.column("number", &[&["notes"], arguments].concat());
    assert_eq!(numbers(&["reel@0.2.0"]), json!([3, 1]));
    assert_eq!(numbers(&["reel@0.1.0..HEAD"]), json!([3, 1]));
    assert_eq!(numbers(&["v1.1.0"]), json!([2]));
    assert_eq!(numbers(&["v1.1.0", "--", "packages"]), json!([1]));
    assert_eq!(numbers(&["v1.0.0..v1.1.0"]), json!([2, 1]));
}

#[test]
fn a_news_fragment_gives_the_note_the_group_and_the_issue() {
    let repo = tagged_start();
    repo.write("changelog/8.bugfix.rst", "Knots hold in ``wet`` weather.\n")
        .commit("Knots (#1)");
    repo.write("changelog/9.doc.rst", "Tails are explained.\n");
    repo.write("changelog/9.feature.rst", "Kites have tails.\n")
        .commit("Tails (#2)");
    assert_eq!(
        outline(&repo, &["v1.0.0.."]),
        [
            "### Features",
            "- Kites have tails. ([#2], Ada Quill; for [#9])",
            "### Fixes",
            "- Knots hold in `wet` weather. ([#1], Ada Quill; fixes [#8])",
            "### Documentation",
            "- Tails are explained. ([#2], Ada Quill; for [#9])",
        ]
    );
}

#[test]
fn a_fix_that_also_reverts_stays() {
    let repo = tagged_start();
    repo.commit("perf: skip checks (#1)");
    repo.commit("fix: resolve paths in another way (#2)\n\nReverts #1");
    assert_eq!(repo.column("number", &["notes", "v1.0.0.."]), json!([2]));
}
