//! Which words, footers and issues go on which line of the release notes.

use serde_json::{Value, json};

use crate::notes::{commit_by, outline, tagged_start};
use crate::support::Repo;

/// The group, the text and the warnings of each line.
pub fn lines(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let records = repo.json(&[&["notes"], arguments].concat());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let describe = |line: &Value| {
        let mut parts = vec![text(&line["group"]), text(&line["text"])];
        parts.extend(line["warnings"].as_array().unwrap().iter().map(text));
        parts.join(" | ")
    };
    let lines = records
        .iter()
        .flat_map(|it| it["notes"].as_array().unwrap());
    lines.map(describe).collect()
}

#[test]
fn each_commit_of_a_bare_merge_keeps_its_footer_issue_and_link() {
    let repo = tagged_start();
    let mut hashes = Vec::new();
    repo.merge("Merge branch 'tails'", |repo| {
        hashes.push(repo.commit("refactor: rename a key\n\nBREAKING CHANGE: `tail` is `tails`"));
        hashes.push(repo.commit("Stop a leak\n\nFixes #40\n\nChangelog: fixed"));
        hashes.push(repo.commit("docs: typo"));
    });
    let short = |at: usize| &hashes[at][..7];
    assert_eq!(
        outline(&repo, &["v1.0.0.."]),
        [
            "### Action required",
            &format!("- refactor: rename a key ([{}], Ada Quill)", short(0)),
            "  - `tail` is `tails`",
            "### Fixes",
            &format!("- Stop a leak ([{}], Ada Quill; fixes [#40])", short(1)),
            "### Documentation",
            &format!("- docs: typo ([{}], Ada Quill)", short(2)),
        ]
    );
}

#[test]
fn each_change_of_a_squash_keeps_its_footer() {
    let repo = tagged_start();
    repo.commit(
        "Tidy (#1)\n\n* feat!: drop bows\n\nBREAKING CHANGE: no bows\n\n\
         * fix: drop reels\n\nBREAKING CHANGE: no reels\n\n* docs: knots",
    );
    assert_eq!(
        lines(&repo, &["v1.0.0.."]),
        [
            "Other changes | Tidy",
            "Action required | feat!: drop bows | no bows",
            "Action required | fix: drop reels | no reels",
            "Documentation | docs: knots",
        ]
    );
}

#[test]
fn paths_and_reverts_narrow_a_bare_merge() {
    let repo = tagged_start();
    repo.merge("Merge branch 'tails'", |repo| {
        repo.write("core/knot", "1");
        repo.commit("Tie knots");
        let slip = repo
            .write("core/slip", "2")
            .commit("feat: slip\n\nBREAKING CHANGE: it slips");
        repo.git(&["revert", "--no-edit", &slip]);
        repo.write("guide", "3").commit("Explain knots");
    });
    let (guide, core) = ("Other changes | Explain knots", "Other changes | Tie knots");
    assert_eq!(lines(&repo, &["v1.0.0.."]), [guide, core]);
    assert_eq!(lines(&repo, &["v1.0.0..", "--", "core"]), [core]);
    assert!(repo.run(&["notes", "v1.0.0.."]).err.contains("2 reverted"));
}

#[test]
fn a_feature_inside_a_merged_pull_is_not_hidden() {
    let repo = tagged_start();
    repo.merge(
        "Merge pull request #1 from lark/a\n\nMend the manual",
        |repo| {
            repo.commit("feat: expose usage");
            repo.commit("fix: print usage");
        },
    );
    repo.merge("Merge pull request #2 from lark/b\n\nAdd bows", |repo| {
        repo.commit("test: bows");
        repo.commit("feat: bows");
    });
    assert_eq!(
        lines(&repo, &["v1.0.0.."]),
        [
            "Features | Add bows",
            "Other changes | Mend the manual",
            "Features | feat: expose usage"
        ]
    );
}

#[test]
fn a_direct_revert_or_advisory_is_news() {
    let repo = Repo::new();
    let shipped = repo.write("bow", "1").commit("Add bows (#1)");
    repo.git(&["tag", "v1.0.0"]);
    (2..=9).for_each(|number| _ = repo.commit(&format!("Step (#{number})")));
    repo.git(&["revert", "--no-edit", &shipped]);
    repo.commit("Mend CVE-2024-1234");
    repo.commit("Mend GHSA-2c3f-4g5h-6j7m");
    repo.commit("Sweep the CVE-list");
    let run = repo.run(&["notes", "v1.0.0..", "--format", "{notes}"]);
    let wanted = "Mend GHSA-2c3f-4g5h-6j7m\nMend CVE-2024-1234\nRevert \"Add bows";
    assert!(run.out.starts_with(wanted), "{}", run.out);
}

fn changeset(repo: &Repo, name: &str, bump: &str, note: &str) {
    repo.write(
        &format!(".changeset/{name}.md"),
        format!("---\n{bump}\n---\n\n{note}\n"),
    );
}

#[test]
fn a_changeset_goes_to_the_packages_that_it_names() {
    let repo = Repo::new();
    repo.write("packages/reel/package.json", r#"{"name": "@acme/reel"}"#);
    repo.write("packages/kite/package.json", r#"{"name": "@acme/kite"}"#)
        .commit("Start");
    repo.git(&["tag", "@acme/kite@1.0.0"]);
    repo.git(&["tag", "@acme/reel@0.1.0"]);
    changeset(&repo, "one", "'@acme/kite': patch", "Kites fly.");
    changeset(&repo, "two", "'@acme/reel': major", "Reels wind back.");
    repo.commit("Both (#1)");
    changeset(&repo, "three", "'@acme/reel': patch", "Reels stop.");
    repo.write("guide.md", "1").commit("Stop (#2)");
    repo.git(&["tag", "@acme/kite@1.0.1"]);
    repo.commit("Version Packages (#3)");
    repo.git(&["tag", "@acme/reel@0.2.0"]);
    for range in ["@acme/kite@1.0.1", "@acme/kite@1.0.0..@acme/kite@1.0.1"] {
        assert_eq!(lines(&repo, &[range]), ["Other changes | Kites fly."]);
        assert_eq!(
            repo.column("release_note", &["notes", range]),
            json!(["Kites fly."])
        );
    }
    assert_eq!(
        lines(&repo, &["@acme/reel@0.2.0"]),
        [
            "Other changes | Reels stop.",
            "Action required | Reels wind back."
        ]
    );
}

#[test]
fn a_breaking_fragment_leaves_its_siblings_in_their_groups() {
    for title in ["breaking: no bows (#1)", "feat!: no bows (#1)"] {
        let repo = tagged_start();
        changeset(&repo, "one", "kite: major", "Bows are gone.");
        changeset(&repo, "two", "kite: patch", "chore: reword the guide");
        repo.commit(title);
        assert_eq!(
            lines(&repo, &["v1.0.0.."]),
            [
                "Action required | Bows are gone.",
                "Maintenance | chore: reword the guide"
            ]
        );
    }
}

#[test]
fn a_limit_narrows_the_contributors_and_a_revision_is_warned_of() {
    let repo = tagged_start();
    commit_by(&repo, "Bo Lark", "Knots (#1)");
    commit_by(&repo, "Cy Wren", "Sails (#2)");
    assert_eq!(
        outline(&repo, &["v1.0.0..", "-n1", "--contributors"])[1..],
        ["### Contributors", "- Cy Wren (first contribution)"]
    );
    let run = repo.run(&["notes", "v1.0.0..", "--rev", "main"]);
    assert!(run.err.contains("--rev and --all have no effect"));
}

#[test]
fn a_direct_commit_is_named_by_its_hash() {
    let repo = Repo::new();
    let hash = repo.commit("Sweep");
    let run = repo.run(&["list", "-n1", "--format", "{name}"]);
    assert_eq!(run.out.trim(), &hash[..7]);
}

/// The lines of a patch release that picked each commit of one PR.
fn lines_of_picks(text: &str, options: &[&str]) -> Vec<String> {
    let repo = tagged_start();
    let mut hashes = Vec::new();
    let message = format!("Merge pull request #1 from lark/a\n\n{text}");
    repo.merge(&message, |repo| {
        for title in ["Bound the reel", "Wax the line", "Address review comments"] {
            hashes.push(repo.write(title, title).commit(title));
        }
    });
    repo.git(&["checkout", "-q", "release-1.0"]);
    repo.wait_days(1);
    for hash in &hashes {
        repo.git(&[&["cherry-pick"], options, &[hash.as_str()]].concat());
    }
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["checkout", "-q", "-"]);
    lines(&repo, &["v1.0.1"])
}

#[test]
fn commits_picked_from_one_pull_are_no_repeats_of_each_other() {
    let both = [
        "Other changes | Wax the line",
        "Other changes | Bound the reel",
    ];
    assert_eq!(lines_of_picks("Mend reels", &["-x"]), both);
    assert_eq!(lines_of_picks("Bound the reel", &[]), both);
    assert_eq!(
        lines_of_picks("Mend reels\n\n```release-note\nReels hold.\n```", &["-x"]),
        ["Other changes | Reels hold."]
    );
}
