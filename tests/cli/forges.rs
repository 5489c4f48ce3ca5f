//! A message means what its forge documents, even where it doesn't show which forge that is.

use serde_json::{Value, json};

use crate::support::{Repo, Run};

const GITLAB: &str = "https://gitlab.com/acme/kite";
const AZURE: &str = "https://dev.azure.com/acme/sky/_git/kite";

fn hosted_at(remote: &str) -> Repo {
    let repo = Repo::new();
    repo.git(&["remote", "set-url", "origin", remote]);
    repo
}

/// Each reference of the newest entry as its kind, its repository if that is another, and its address.
fn cited(repo: &Repo) -> String {
    let entry = repo.json(&["list", "-n", "1"]).remove(0);
    let line = |reference: &Value| {
        let parts = ["kind", "repo", "url"].map(|field| reference[field].as_str());
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let references = entry["refs"].as_array().unwrap().iter();
    references.map(line).collect::<Vec<_>>().join(", ")
}

/// Each row has a description, and what it cites. There, `~` stands for `origin`.
#[track_caller]
fn check(repo: &Repo, origin: &str, rows: &[(&str, &str)]) {
    for (text, wanted) in rows {
        repo.commit(&format!("Sew\n\n{}", text.replace('~', origin)));
        assert_eq!(cited(repo), wanted.replace('~', origin), "{text}");
    }
}

#[test]
fn githubs_spellings() {
    let rows = [
        ("Closed: GH-4", "fixes ~/acme/kite/issues/4"),
        ("RESOLVES acme#4", "fixes ~/acme/kite/issues/4"),
        ("Fixed bo/reel#4", "fixes bo/reel ~/bo/reel/issues/4"),
        (
            "Like bo/reel@1f0c9ab",
            "mentions bo/reel ~/bo/reel/commit/1f0c9ab",
        ),
        (
            "Like ~/bo/reel/commit/1f0c9ab",
            "mentions bo/reel ~/bo/reel/commit/1f0c9ab",
        ),
        ("Pin example.org/reel@1f0c9ab", ""),
        ("Implements #4", "mentions ~/acme/kite/issues/4"),
        ("Fixes GL-4, AB#4 and !4", ""),
    ];
    check(&Repo::new(), "https://github.com", &rows);
}

#[test]
fn an_address_on_a_forge_that_the_project_was_never_on_is_not_ours() {
    let repo = Repo::new();
    repo.commit("Sew (#4)");
    let elsewhere = "https://gitlab.example.org/acme/kite/-";
    for (text, wanted) in [
        ("Fixes ~/issues/7", "fixes acme/kite ~/issues/7"),
        (
            "Reverts ~/merge_requests/4",
            "reverts acme/kite ~/merge_requests/4",
        ),
    ] {
        check(&repo, elsewhere, &[(text, wanted)]);
    }
    let tracker = "https://bugs.example.org/reel/+bug/7";
    check(&repo, tracker, &[("Fixes ~", "fixes unknown ~")]);
    assert_eq!(repo.show("4")["status"], "landed");
    let fixes = || {
        repo.column("match", &["list", "7"])
            .to_string()
            .contains("fixes")
    };
    assert!(!fixes());

    repo.merge(
        "Merge branch 'hem' into 'main'\n\nHem\n\nSee merge request acme/kite!2",
        |repo| _ = repo.commit("Hem"),
    );
    assert!(fixes(), "it has moved");
}

#[test]
fn gitlab_under_any_sub_path_is_known_from_a_merge_request() {
    let origin = "https://example.org/git";
    let repo = hosted_at(&format!("{origin}/acme/kite"));
    let request = "Merge branch 'hem' into 'main'\n\nHem\n\nSee merge request acme/kite!2";
    repo.merge(request, |repo| _ = repo.commit("Hem"));
    assert_eq!(
        repo.show("!2")["url"],
        format!("{origin}/acme/kite/-/merge_requests/2")
    );
    check(
        &repo,
        origin,
        &[(
            "Closes acme/reel#3",
            "fixes acme/reel ~/acme/reel/-/issues/3",
        )],
    );
}

#[test]
fn gitlabs_spellings() {
    let issue = "fixes ~/acme/kite/-/issues/4";
    let rows = [
        ("Implements #4", issue),
        ("Implementing GL-4", issue),
        ("Resolving issues [issue:4]", issue),
        ("Closes [work_item:kite/4]", issue),
        ("Closes #4+s", issue),
        ("Closes ~/acme/kite/-/issues/4#note_1", issue),
        ("Closes ~/acme/kite/-/work_items/4", issue),
        ("Closes ~/acme/kite/-/issues/incident/4", issue),
        ("See !4", "mentions ~/acme/kite/-/merge_requests/4"),
        ("See reel!4", "mentions reel ~/acme/reel/-/merge_requests/4"),
        ("Fixes a/b/reel#4", "fixes a/b/reel ~/a/b/reel/-/issues/4"),
        (
            "Reverts reel@1f0c9ab",
            "reverts reel ~/acme/reel/-/commit/1f0c9ab",
        ),
        (
            "See $4 &4 %4 ^alert#4 bo/reel^alert#4 bo/reel@1f0c9ab...2e4d6c8",
            "",
        ),
    ];
    for origin in ["https://gitlab.com", "https://example.org/gitlab"] {
        check(&hosted_at(&format!("{origin}/acme/kite")), origin, &rows);
    }
}

#[test]
fn giteas_spellings_under_a_sub_path_that_only_its_merges_give_away() {
    let origin = "https://example.org/code";
    let repo = hosted_at(&format!("{origin}/acme/kite"));
    repo.commit("Merge pull request 'Hem' (#1) from hem into main");
    let rows = [
        ("Closes: #4", "fixes ~/acme/kite/issues/4"),
        ("Closes acme/kite#4", "fixes ~/acme/kite/issues/4"),
        ("Closes ~/acme/kite/issues/4", "fixes ~/acme/kite/issues/4"),
        ("Reopens #4", "mentions ~/acme/kite/issues/4"),
        ("See bo/reel!4", "mentions bo/reel ~/bo/reel/pulls/4"),
    ];
    check(&repo, origin, &rows);
}

#[test]
fn azures_spellings() {
    let rows = [
        ("Fixes #4", "fixes ~/_workitems/edit/4"),
        ("Fixed AB#4", "fixes ~/_workitems/edit/4"),
        ("fixed ab#4", "fixes ~/_workitems/edit/4"),
        (
            "See https://acme.visualstudio.com/sky/_git/kite/pullrequest/4",
            "mentions ~/_git/kite/pullrequest/4",
        ),
        ("Related work items: #4", "mentions ~/_workitems/edit/4"),
        ("See !4", "mentions ~/_git/kite/pullrequest/4"),
        (
            "See ~/_git/kite/pullrequest/4",
            "mentions ~/_git/kite/pullrequest/4",
        ),
    ];
    check(&hosted_at(AZURE), "https://dev.azure.com/acme/sky", &rows);
    let older = "https://acme.visualstudio.com/DefaultCollection/sky/_git/kite";
    let row = (
        &*format!("See {AZURE}/pullrequest/4"),
        "mentions ~/pullrequest/4",
    );
    check(&hosted_at(older), older, &[row]);
}

#[test]
fn bitbucket_clouds_spellings() {
    let origin = "https://bitbucket.org/acme/kite";
    let rows = [
        ("resolve ticket #4", "fixes ~/issues/4"),
        ("fixing bug #4", "fixes ~/issues/4"),
        ("reopening issue #4", "mentions ~/issues/4"),
        ("wontfix #4", "mentions ~/issues/4"),
        ("See pull request #4", "mentions ~/pull-requests/4"),
    ];
    check(&hosted_at(origin), origin, &rows);
}

#[test]
fn bitbucket_servers_links_to_itself_are_its_own() {
    let origin = "https://example.org/git/projects/AB/repos";
    for remote in [
        "https://example.org/git/scm/ab/kite.git",
        &format!("{origin}/kite/browse"),
    ] {
        let repo = hosted_at(remote);
        repo.commit("Pull request #4: Hem\n\nMerge in AB/kite from hem to main");
        let rows = [
            (
                "See ~/kite/pull-requests/4/overview",
                "mentions ~/kite/pull-requests/4",
            ),
            (
                "See ~/reel/pull-requests/4",
                "mentions AB/reel ~/reel/pull-requests/4",
            ),
        ];
        check(&repo, origin, &rows);
    }
}

#[test]
fn a_forges_own_spelling_can_be_typed_and_is_quoted() {
    for (remote, spelling) in [(GITLAB, "GL-40"), (AZURE, "AB#40")] {
        let repo = hosted_at(remote);
        repo.commit(&format!("Sew\n\nFixes {spelling} at last"));
        assert_eq!(repo.column("match", &["list", spelling]), json!(["fixes"]));
        let shown = repo.run(&["show", "40"]).out;
        assert_eq!(shown.matches("at last").count(), 2, "{shown}");
    }
}

#[test]
fn a_number_that_ends_a_title_is_an_issue_where_the_forge_counts_them_apart() {
    let repo = hosted_at(GITLAB);
    let request = "Merge branch 'hem' into 'main'\n\nHem\n\nSee merge request acme/kite!40";
    repo.merge(request, |repo| _ = repo.commit("Pin (#41)"));
    assert_eq!(cited(&repo), format!("mentions {GITLAB}/-/issues/41"));
    repo.commit("Mend (#40)");
    let entry = repo.json(&["list", "#40"]).remove(0);
    assert_eq!(
        (&entry["number"], &entry["format"]),
        (&Value::Null, &json!("commit"))
    );
    assert_eq!(cited(&repo), format!("mentions {GITLAB}/-/issues/40"));
    assert_eq!(repo.show("!40")["title"], "Hem");

    let mut by_github = repo.program("git");
    by_github.envs([
        ("GIT_COMMITTER_NAME", "GitHub"),
        ("GIT_COMMITTER_EMAIL", "noreply@github.com"),
    ]);
    Run::of(by_github.args(["commit", "--allow-empty", "-m", "Before the move (#7)"]));
    assert_eq!(repo.column("number", &["list", "move"]), json!([7]));
}

#[test]
fn another_repositorys_commit_is_not_ours() {
    for (spelled, status) in [
        ("acme/kite@HASH", "reverted"),
        ("https://github.com/Acme/kite/commit/HASH", "reverted"),
        ("bo/reel@HASH", "landed"),
        ("https://github.com/bo/reel/commit/HASH", "landed"),
        ("https://github.com/bo/reel/pull/3/commits/HASH", "landed"),
    ] {
        let repo = Repo::new();
        let spelled = spelled.replace("HASH", &repo.commit("Sew (#12)"));
        repo.commit(&format!("Undo (#13)\n\nReverts {spelled}"));
        assert_eq!(repo.show("12")["status"], status, "{spelled}");
        repo.git(&["remote", "remove", "origin"]);
        assert_eq!(repo.show("12")["status"], "reverted", "{spelled}");
    }
}

#[test]
fn links_lead_to_the_remote_whose_branch_is_viewed() {
    let repo = Repo::new();
    repo.commit("Sew (#1)");
    for (remote, owner) in [("other", "bo"), ("upstream", "cy")] {
        repo.git(&[
            "remote",
            "add",
            remote,
            &format!("https://github.com/{owner}/kite"),
        ]);
    }
    for name in [
        "remotes/other/topic",
        "remotes/origin/main",
        "heads/other/mine",
    ] {
        repo.git(&["update-ref", &format!("refs/{name}"), "HEAD"]);
    }
    let owner = |rev| {
        let url = repo.column("url", &["list", "--rev", rev])[0].clone();
        url.as_str().unwrap().split('/').nth(3).unwrap().to_owned()
    };
    let theirs = ["other/topic", "HEAD~..remotes/other/topic", "other/topic^!"];
    assert_eq!(theirs.map(owner), ["bo"; 3]);
    repo.git(&["branch", "--track", "copy", "other/topic"]);
    assert_eq!(owner("copy@{u}"), "bo");
    let shown = repo.show("other/topic");
    assert_eq!(shown["url"], "https://github.com/bo/kite/pull/1");
    assert_eq!(["main", "other/mine", "origin/main"].map(owner), ["cy"; 3]);
    repo.git(&["config", "mergelog.remote", "origin"]);
    assert_eq!(owner("other/topic"), "acme");
}

#[test]
fn a_batch_past_the_limit_has_a_notice() {
    let repo = Repo::new();
    for (first, size) in [(1_000, 500), (2_000, 501)] {
        let numbers: String = (first..first + size)
            .map(|number| format!(" #{number}"))
            .collect();
        repo.merge(&format!("Merge{numbers}"), |repo| _ = repo.commit("Sew"));
        let shown = repo.run(&["show", &first.to_string()]).out;
        assert_eq!(shown.contains("first 500 PRs of its batch"), size > 500);
        for command in [["list", "-n1"], ["notes", "HEAD^!"], ["show", "2500"]] {
            assert_eq!(repo.run(&command).err.contains("first 500 PRs"), size > 500);
        }
    }
}
