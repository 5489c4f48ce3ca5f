//! What is an entry, whose it is, and where its links lead.

use serde_json::json;

use crate::support::Repo;

#[test]
fn an_entry_has_every_field() {
    let repo = Repo::new();
    let commit =
        repo.pull(12, "Retry uploads\r\n\r\nFixes #7, see ACME/kite#8 and acme/wind#9\r\n\r\n```release-note\r\nRetries.\r\n```");
    repo.git(&["tag", "v1.0.0"]);
    let reference = |kind, repo: Option<&str>, number| {
        let url = format!(
            "https://github.com/{}/issues/{number}",
            repo.unwrap_or("acme/kite")
        );
        json!({"kind": kind, "repo": repo, "number": number, "key": null, "commit": null, "url": url, "source": "message", "title": null})
    };
    let wanted = json!({
        "commit": commit, "merged_at": repo.git(&["log", "-1", "--format=%cd", "--date=format:%Y-%m-%dT%H:%M:%S+00:00"]),
        "number": 12, "label": "#12", "name": "#12", "url": "https://github.com/acme/kite/pull/12", "title": "Retry uploads",
        "body": "Fixes #7, see ACME/kite#8 and acme/wind#9\n\n```release-note\nRetries.\n```", "author": "quill", "format": "github-merge",
        "merged_by": "Ada Quill", "labels": [], "milestone": null,
        "nested_in": null, "foreign": false, "batch": [], "release_note": "Retries.", "notes": null,
        "refs": [reference("fixes", None, 7), reference("mentions", None, 8), reference("mentions", Some("acme/wind"), 9)],
        "backlinks": [], "causes": [], "follow_ups": [], "status": "landed", "first_tag": "v1.0.0", "first_release": "v1.0.0", "backports": [], "branches": ["main"], "shipped_in": ["v1.0.0"], "later": null,
        "lines": [{"line": "main", "state": "has", "by": {"number": 12, "commit": commit}, "release": "v1.0.0", "route": "landed", "evidence": "ancestry"}], "run": null, "pick": null, "match": "fixes",
    });
    assert_eq!(repo.json(&["list", "7"]), std::slice::from_ref(&wanted));
    for field in wanted.as_object().unwrap().keys() {
        assert!(
            include_str!("../../docs/json.md").contains(&format!("`{field}`")),
            "{field}"
        );
    }
}

#[test]
fn nested_pulls_follow_the_entry_that_brought_them_in() {
    let repo = Repo::new();
    repo.commit("Squashed work (#1)");
    let rollup = repo.merge("Auto merge of #4 - quill:rollup, r=okoro\n\nRollup of 2 pull requests\n\nSuccessful merges:\n\n - #2 (Two)\n - #3 (Three)", |repo| {
        repo.merge("Rollup merge of #2 - a:two, r=b\n\nTwo", |repo| _ = repo.commit("Inner work (#77)\n\nFixes #50"));
        repo.merge("Rollup merge of #3 - a:three, r=b\n\nThree", |repo| _ = repo.commit("More work"));
    });
    assert_eq!(repo.numbers(""), json!([4, 3, 2, 1, null]));
    assert_eq!(
        repo.column("nested_in", &["list"]),
        json!([null, rollup, rollup, null, null])
    );
    assert_eq!(
        repo.column("foreign", &["list"]),
        json!([false, false, false, false, false])
    );
    assert_eq!(
        repo.numbers("50"),
        json!([2]),
        "a commit belongs to the innermost PR"
    );
    assert_eq!(
        repo.column("match", &["list", "2"]),
        json!(["number", "includes"])
    );
}

#[test]
fn a_batch_is_one_entry_for_each_pull_with_its_own_commits() {
    let repo = Repo::new();
    let heads = ["Fixes #60", "Fixes #61"]
        .map(|message| repo.git(&["commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", message]));
    let message = "Merge #5 #6\n\n5: Five r=okoro a=quill\n\n6: Six r=okoro a=marrow\n";
    let merge = repo.git(&[
        "commit-tree",
        "HEAD^{tree}",
        "-p",
        "HEAD",
        "-p",
        &heads[0],
        "-p",
        &heads[1],
        "-m",
        message,
    ]);
    repo.git(&["reset", "-q", &merge]);
    assert_eq!(
        repo.column("author", &["show", &merge]),
        json!(["quill", "marrow"])
    );
    assert_eq!(
        (repo.numbers("60"), repo.numbers("61")),
        (json!([5]), json!([6]))
    );
}

#[test]
fn a_merge_without_words_borrows_them_from_its_commits() {
    let repo = Repo::new();
    repo.merge(
        "Merge pull request #3 from acme/issue-41\n\nAuto commit by PR queue bot",
        |repo| {
            repo.commit("First step\n\nWith a reason.");
            repo.commit("Last step");
        },
    );
    let entry = repo.show("41");
    assert_eq!(
        (
            &entry["title"],
            &entry["author"],
            &entry["refs"][0]["source"]
        ),
        (&json!("Last step"), &json!("Ada Quill"), &json!("branch"))
    );
    assert_eq!(
        entry["body"],
        "- First step\n\n  With a reason.\n\n- Last step"
    );
}

#[test]
fn imported_and_synced_pulls_are_foreign() {
    let repo = Repo::new();
    repo.pull(2, "Our own\n\nFixes #1");
    repo.git(&["checkout", "-q", "--orphan", "other"]);
    repo.commit("Another root");
    repo.pull(2, "Theirs\n\nFixes #1");
    repo.pull(9, "Theirs too");
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&[
        "merge",
        "-q",
        "--allow-unrelated-histories",
        "-m",
        "Import the helper",
        "other",
    ]);
    repo.merge("Merge pull request #10 from quill/sync\n\nSync", |repo| {
        _ = repo.pull(90_000, "Upstream's work")
    });
    assert_eq!(
        repo.column("foreign", &["list", "is:pr"]),
        json!([false, true, true, true, false])
    );
    assert_eq!(
        repo.column("title", &["list", "2"]),
        json!(["Our own", "Theirs"])
    );
    assert_eq!(
        repo.column("title", &["list", "fixes", "#1", "is:fix"]),
        json!(["Our own"])
    );
    assert_eq!(repo.show("9")["url"], json!(null));
}

#[test]
fn a_pull_from_a_private_fork_does_not_make_its_neighbours_foreign() {
    let repo = Repo::new();
    repo.git(&[
        "remote",
        "set-url",
        "origin",
        "git@gitlab.com:acme/kite.git",
    ]);
    let request = |repo: &Repo, id: &str| {
        repo.merge(
            &format!("Merge branch 'a' into 'main'\n\nTitle {id}\n\nSee merge request {id}"),
            |repo| _ = repo.commit("Work"),
        )
    };
    request(&repo, "acme/kite!3000");
    repo.merge("Merge branch 'stable'", |repo| {
        ["acme/kite!3001", "acme/security/kite!4"]
            .iter()
            .for_each(|id| _ = request(repo, id))
    });
    assert_eq!(
        repo.column("foreign", &["list", "is:pr"]),
        json!([true, false, false])
    );
}

#[test]
fn gitlab_keeps_issues_and_merge_requests_apart() {
    let repo = Repo::new();
    repo.git(&[
        "remote",
        "add",
        "upstream",
        "ssh://git@code.example.org:2222/group/sub/kite.git",
    ]);
    repo.merge(
        "Merge branch 'a' into 'main'\n\nFirst\n\nSee merge request group/sub/kite!12",
        |repo| _ = repo.commit("Work"),
    );
    repo.merge("Merge branch 'b' into 'main'\n\nSecond\n\nCloses #12\n\nSee merge request group/sub/kite!13", |repo| {
        _ = repo.commit("Work")
    });
    assert_eq!(
        [repo.numbers("!12"), repo.numbers("#12"), repo.numbers("12")],
        [json!([12]), json!([13]), json!([12, 13])]
    );
    assert_eq!(repo.show("!12")["backlinks"], json!([]));
    assert_eq!(
        repo.show("!12")["url"],
        "https://code.example.org/group/sub/kite/-/merge_requests/12"
    );
}

#[test]
fn remotes_and_git_config_decide_the_links() {
    let repo = Repo::new();
    repo.commit("KITE-7: Support UTF-8 names (#5)\n\nFixes oldco/glider#4");
    repo.git(&["remote", "add", "work", "short:team/kite"]);
    repo.git(&[
        "config",
        "url.https://ada:secret@forge.example.org/.insteadOf",
        "short:",
    ]);
    for (key, value) in [
        ("remote", "work"),
        ("forge", " Forgejo "),
        ("trackerUrl", "https://bugs.example.org/{id}"),
        ("formerName", "oldco/glider"),
    ] {
        repo.git(&["config", &format!("mergelog.{key}"), value]);
    }
    let entry = repo.show("kite-7");
    assert_eq!(entry["url"], "https://forge.example.org/team/kite/pulls/5");
    let urls: Vec<_> = entry["refs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cited| (&cited["repo"], &cited["url"]))
        .collect();
    assert_eq!(
        json!(urls),
        json!([
            [null, "https://bugs.example.org/KITE-7"],
            [null, "https://forge.example.org/team/kite/issues/4"]
        ])
    );
    repo.git(&["config", "mergelog.forge", "gitlap"]);
    repo.run(&["list"])
        .assert_refused("mergelog.forge: unknown forge 'gitlap'; did you mean 'gitlab'?");
}

#[test]
fn without_a_remote_everything_but_links_works() {
    let repo = Repo::new();
    repo.git(&["remote", "remove", "origin"]);
    repo.pull(12, "Retry\n\nFixes #7");
    let entry = repo.show("7");
    assert_eq!(
        (&entry["number"], &entry["url"], &entry["refs"][0]["url"]),
        (&json!(12), &json!(null), &json!(null))
    );
}

#[test]
fn a_former_owner_is_learned_from_its_revert_branches() {
    let repo = Repo::new();
    for number in 1..=10 {
        repo.commit(&format!(
            "Merge pull request #{} from oldco/revert-{number}-topic\n\nUndo",
            number + 20
        ));
    }
    repo.pull(40, "Retry\n\nFixes oldco/kite#15, not marrow/kite#16");
    assert_eq!(
        (
            repo.numbers("#15"),
            repo.numbers("#16"),
            &repo.show("30")["author"]
        ),
        (json!([40]), json!([]), &json!("Ada Quill"))
    );
}

#[test]
fn an_empty_template_heading_before_the_note_is_dropped() {
    let repo = Repo::new();
    repo.pull(1, "Retry\n\n**Special notes for your reviewer**:\n\n**Release note**:\n```release-note\nRetries.\n```");
    assert_eq!(repo.show("1")["body"], "```release-note\nRetries.\n```");
}
