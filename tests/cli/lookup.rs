//! Queries.

use serde_json::json;

use crate::support::Repo;

#[test]
fn hits_for_a_number_rank_by_meaning() {
    let repo = Repo::new();
    for (number, text) in [
        (500, "The PR itself"),
        (1, "A\n\nFixes #500"),
        (2, "B\n\nShould fix #500"),
        (3, "C\n\nReverts #500"),
        (4, "D\n\nSee #500"),
        (6, "E\n\nWaits 500 ms"),
        (
            7,
            "Automatic merge from submit-queue (batch tested with PRs 500, 7)\n\nF",
        ),
        (5001, "G"),
        (8, "H\n\nSee acme/wind#500, v1.500, 15000 and #50"),
    ] {
        repo.pull(number, text);
    }
    let wanted = json!([
        "number", "fixes", "may-fix", "reverts", "mentions", "text", "batch", "prefix"
    ]);
    assert_eq!(
        [repo.numbers("acme#500"), repo.numbers("Kite#500")],
        [
            json!([500, 1, 2, 3, 4, 6, 7]),
            json!([500, 1, 2, 3, 4, 6, 7])
        ]
    );
    for typed in ["500", " #500 ", "gh-500"] {
        assert_eq!(repo.column("match", &["list", typed]), wanted, "{typed}");
    }
    assert_eq!(
        repo.numbers("https://github.com/acme/kite/issues/500#issuecomment-9"),
        json!([500, 1, 2, 3, 4, 6, 7])
    );
    assert_eq!(repo.numbers("acme/wind#500"), json!([8]));
}

#[test]
fn words_rank_exact_before_mistyped_and_title_before_body() {
    let repo = Repo::new();
    repo.pull(1, "Retry the café upload");
    repo.pull(
        2,
        "Tidy\n\n**What this PR does / why we need it**:\nAn upload needs a\nsecond retry.",
    );
    repo.pull(3, "Retry the uplaod");
    assert_eq!(repo.numbers("UPLOAD retry"), json!([1, 2, 3]));
    assert_eq!(
        repo.column("match", &["list", "upload", "retry"]),
        json!(["title", "body", "title"])
    );
    assert_eq!(
        [
            repo.numbers("cafe"),
            repo.numbers("rtry uplod"),
            repo.numbers("rtcu")
        ],
        [json!([1]), json!([3, 1]), json!([1])]
    );
    assert_eq!(
        [
            repo.numbers("\"a second retry\""),
            repo.numbers("retry -upload"),
            repo.numbers("\"why we need\"")
        ],
        [json!([2]), json!([3]), json!([])]
    );
}

#[test]
fn filters() {
    let repo = Repo::new();
    repo.pull(1, "One\n\nFixes #9\n\n```release-note\nOne.\n```");
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&[
        "commit",
        "--allow-empty",
        "-m",
        "Two (#2)",
        "--author",
        "Renée Bellamy <r@example.invalid>",
    ]);
    for (query, wanted) in [
        ("author:RENEE", json!([2])),
        ("author:@quill is:pr", json!([1])),
        ("is:direct", json!([null])),
        ("is:fix", json!([1])),
        ("has:note", json!([1])),
        ("is:pr -has:note", json!([2])),
        ("release:1.0.0 is:pr", json!([1])),
        ("is:unreleased", json!([2])),
        ("since:2023-11-15 until:2023-11", json!([2, 1, null])),
        ("until:2023-11-14", json!([])),
        ("since:1d", json!([])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
    repo.run(&["list", "release:v1.1"])
        .assert_refused("the nearest is v1.0.0");
    repo.run(&["list", "since:yesterday"])
        .assert_refused("since:yesterday");
}

#[test]
fn a_commit_leads_to_the_merge_that_landed_it() {
    let repo = Repo::new();
    repo.git(&["checkout", "-q", "-b", "topic"]);
    let work = repo.commit("Work");
    repo.git(&["checkout", "-q", "main"]);
    let other = repo.pull(1, "Meanwhile");
    repo.git(&["checkout", "-q", "topic"]);
    repo.git(&[
        "merge",
        "-q",
        "main",
        "-m",
        "Merge branch 'main' into topic",
    ]);
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&[
        "merge",
        "-q",
        "--no-ff",
        "topic",
        "-m",
        "Merge pull request #2 from quill/topic\n\nThe work",
    ]);
    assert_eq!(
        (
            &repo.show(&work)["number"],
            &repo.show(&format!("{other}^2"))["number"]
        ),
        (&json!(2), &json!(1))
    );
    assert_eq!(
        repo.column("match", &["list", &work[..12].to_uppercase()]),
        json!(["commit"])
    );
    let stray = repo.git(&[
        "commit-tree",
        "HEAD^{tree}",
        "-p",
        "HEAD",
        "-m",
        "On no branch",
    ]);
    assert_eq!(repo.show(&stray)["title"], "On no branch");
    assert_eq!(repo.json(&["list", "--all"]).len(), 3);
}
