//! `mergelog sync` as a command. The tests in `src/forge` cover the clients and the store.

#[allow(dead_code, reason = "the tests in src/forge use the rest")]
mod forge;
#[allow(dead_code, reason = "the tests in src/forge use the rest")]
mod server;

mod answers;
mod user;

use std::path::PathBuf;
use std::process::Stdio;

use crate::manual::{SYNC_PAGE, check_examples, page, printed_by};
use crate::support::{Run, contents};
use forge::{Forge, TOKEN};
use server::Response;
use user::{clone_of, command, holding, sync, without_secrets};

#[test]
fn only_sync_asks_and_it_says_what_it_read() {
    for kind in ["github", "gitlab", "forgejo"] {
        let forge = Forge::new(120, 1);
        let repo = clone_of(&forge, kind);
        repo.run(&["list"]);
        repo.run(&["show", "5"]);
        assert!(forge.take_requests().is_empty());
        let one = sync(&repo, &["!5", "#121"]);
        let told = "Synced acme/kite: 1 PR and 1 issue new or changed, 1 PR and 1 issue in all.\n";
        assert_eq!((one.code, &*one.out, &*one.err), (Some(0), told, ""));
        let all = sync(&repo, &[]).out;
        assert!(all.contains("119 PRs and 0 issues new or changed, 120 PRs and 1 issue in all"));
    }
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    let forge = Forge::new(2, 1);
    let repo = clone_of(&forge, "github");
    for (number, title, body, label) in [
        (1, "Add the uploader", "It sends each part.", "feature"),
        (2, "Retry a slow part", "Fixes #3", "bug"),
    ] {
        let commit = repo.pull(number, title);
        forge.edit(number, |item| {
            (item.title, item.body) = (title.to_owned(), body.to_owned());
            (item.commit, item.label) = (commit, label);
        });
    }
    forge.edit(3, |item| item.title = "Uploads hang".to_owned());
    let run = |arguments: &[&str]| {
        let mut command = without_secrets(repo.mergelog(arguments));
        command.env("MERGELOG_TOKEN", TOKEN);
        printed_by(command).replace(&forge.origin, "https://github.example.com")
    };
    assert!(check_examples(&page(SYNC_PAGE), run) > 0);
}

#[test]
fn bad_arguments_and_sites_are_refused_without_a_request() {
    let forge = Forge::new(1, 0);
    let repo = clone_of(&forge, "github");
    sync(&repo, &["uploads"]).assert_refused("'uploads' is not the number");
    sync(&repo, &["--demo"]).assert_refused("leave out --demo");
    for clash in [["--full", "--forget"], ["1", "--forget"], ["1", "--full"]] {
        assert!(sync(&repo, &clash).err.contains("cannot be used with"));
    }
    repo.git(&["config", "mergelog.forge", "azure"]);
    sync(&repo, &[]).assert_refused("Azure DevOps can't be synced");
    repo.git(&["config", "--unset", "mergelog.forge"]);
    sync(&repo, &[]).assert_refused("git config mergelog.forge");
    repo.git(&["remote", "set-url", "origin", "../mirror.git"]);
    sync(&repo, &[]).assert_refused("git config mergelog.url");
    assert!(forge.take_requests().is_empty());
    assert!(!repo.home("data").exists());
}

#[test]
fn a_configured_address_names_the_site() {
    let forge = Forge::new(1, 0);
    let repo = clone_of(&forge, "github");
    repo.git(&["remote", "set-url", "origin", "../mirror.git"]);
    repo.git(&[
        "config",
        "mergelog.url",
        &format!("{}/acme/kite", forge.origin),
    ]);
    assert!(sync(&repo, &[]).out.starts_with("Synced acme/kite: 1 PR"));
}

#[test]
fn the_kind_of_forge_is_guessed_from_the_merges() {
    let forge = Forge::new(1, 0);
    let repo = clone_of(&forge, "github");
    repo.git(&["config", "--unset", "mergelog.forge"]);
    let message = "Merge branch 'sail' into 'main'\n\nSew\n\nSee merge request acme/kite!1";
    repo.merge(message, |repo| _ = repo.commit("Sew"));
    assert_eq!(sync(&repo, &[]).code, Some(0));
    assert!(forge.take_requests()[0].path.starts_with("/api/v4/"));
}

#[test]
fn commits_are_asked_for_only_where_a_rebase_is_possible() {
    let forge = Forge::new(4, 0);
    let repo = clone_of(&forge, "gitea");
    let landed = [
        repo.merge("Merge it", |repo| _ = repo.commit("Cut")),
        repo.commit("Squashed (#2)"),
        repo.commit("Sew the sail"),
    ];
    for (number, commit) in (1..).zip(landed) {
        forge.edit(number, |item| item.commit = commit);
    }
    sync(&repo, &[]);
    let mut paths: Vec<_> = forge
        .take_requests()
        .into_iter()
        .map(|asked| asked.path)
        .collect();
    paths.retain(|path| path.ends_with("/commits"));
    assert_eq!(paths, ["/api/v1/repos/acme/kite/pulls/3/commits"]);
}

#[test]
fn another_hosts_token_is_not_sent() {
    let forge = Forge::new(1, 0);
    let with_tokens = |kind| {
        let tokens = [
            "GH_TOKEN",
            "GITHUB_TOKEN",
            "GH_ENTERPRISE_TOKEN",
            "GITLAB_TOKEN",
        ];
        Run::of(command(&clone_of(&forge, kind), &[]).envs(tokens.map(|name| (name, TOKEN))))
    };
    with_tokens("github").assert_refused("set MERGELOG_TOKEN");
    assert_eq!(with_tokens("gitlab").code, Some(0));
    assert_eq!(with_tokens("gitea").code, Some(0));
    assert!(
        forge
            .take_requests()
            .iter()
            .all(|asked| asked.authorization.is_none())
    );

    let repo = clone_of(&forge, "gitlab");
    let own = [("GITLAB_TOKEN", TOKEN), ("GITLAB_HOST", &forge.origin)];
    Run::of(command(&repo, &[]).envs(own));
    assert!(forge.take_requests()[0].authorization.is_some());
}

#[cfg(unix)]
#[test]
fn a_login_with_gh_is_enough() {
    let forge = Forge::new(1, 0);
    let repo = clone_of(&forge, "github");
    let host = forge.origin.trim_start_matches("http://");
    // Like the real one, it prefers a variable to the login, whatever the host.
    let script = format!(
        "#!/bin/sh\n[ \"$*\" = 'auth token --hostname {host}' ] && echo ${{GH_ENTERPRISE_TOKEN:-{TOKEN}}}\n"
    );
    // A shell writes it, since a program can't run while another test's child inherits it open.
    let write = ["-c", "printf %s \"$0\" > gh && chmod +x gh", &script];
    assert!(repo.program("sh").args(write).status().unwrap().success());
    let path = format!("{}:{}", repo.dir.display(), std::env::var("PATH").unwrap());
    let variables = [("PATH", &*path), ("GH_ENTERPRISE_TOKEN", "another-hosts")];
    let run = Run::of(command(&repo, &[]).envs(variables));
    assert_eq!((run.code, &*run.err), (Some(0), ""));
}

#[test]
fn a_proxy_is_used_but_never_for_a_token_in_plain_http() {
    let forge = Forge::new(1, 0);
    let repo = clone_of(&forge, "gitea");
    let is_proxied = |variables: &[(&str, &str)]| {
        let mut sync = command(&repo, &[]);
        sync.env("http_proxy", &forge.origin)
            .envs(variables.iter().copied());
        assert_eq!(Run::of(&mut sync).code, Some(0));
        forge.take_requests()[0].is_proxied
    };
    assert!(is_proxied(&[]));
    assert!(!is_proxied(&[("no_proxy", "127.0.0.1")]));
    assert!(!is_proxied(&[("MERGELOG_TOKEN", TOKEN)]));
}

#[test]
fn the_token_reaches_no_file_and_no_output() {
    let forge = Forge::new(1, 1);
    forge.edit(1, |item| item.body = format!("I tried it with {TOKEN}"));
    forge.fail(|asked| {
        let echo = Response::new(403, format!("{{\"message\": \"Not with {TOKEN}\"}}"));
        (asked.json["operationName"] == "Issues").then_some(echo)
    });
    let repo = clone_of(&forge, "github");
    let mut sync = command(&repo, &[]);
    sync.env("MERGELOG_TOKEN", TOKEN)
        .env("MERGELOG_LOG", repo.home("log"));
    let run = Run::of(&mut sync);
    run.assert_refused("Not with [token]");
    assert!(run.err.contains("what was read is kept"));
    assert_eq!(holding(&repo, "I tried it with [token]").len(), 1);
    assert_eq!(holding(&repo, TOKEN), [] as [PathBuf; 0]);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_store() {
    use std::os::unix::fs::PermissionsExt;

    let forge = Forge::new(1, 0);
    let repo = clone_of(&forge, "github");
    sync(&repo, &[]);
    let folder = repo.home("data/mergelog");
    let files = contents(&folder);
    assert!(!files.is_empty());
    for path in files.keys().chain([&folder]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn syncs_at_once_leave_a_whole_store() {
    let forge = Forge::new(400, 150);
    let repo = clone_of(&forge, "gitea");
    let start = |_| command(&repo, &[]).stdout(Stdio::null()).spawn().unwrap();
    for mut child in [(); 4].map(start) {
        assert!(child.wait().unwrap().success());
    }
    let told = sync(&repo, &[]).out;
    assert!(told.contains("0 PRs and 0 issues new or changed, 400 PRs and 150 issues in all"));
}

#[test]
fn forgetting_deletes_this_store_and_what_every_clone_cached_of_it() {
    let (forge, other) = (Forge::new(1, 0), Forge::new(1, 0));
    for (forge, words) in [(&forge, "A secret knot"), (&other, "A neighbour's knot")] {
        forge.edit(1, |item| item.body = words.to_owned());
    }
    let repo = clone_of(&forge, "github");
    repo.pull(1, "Title 1");
    let clone = |name: &str, forge: &Forge| {
        let (place, remote) = (format!("../{name}"), format!("{}/acme/kite", forge.origin));
        repo.git(&["clone", "-q", "-c", "mergelog.forge=github", ".", &place]);
        let clone = repo.at(&place);
        clone.git(&["remote", "set-url", "origin", &remote]);
        clone
    };
    let (sibling, neighbour) = (clone("sibling", &forge), clone("neighbour", &other));
    sync(&neighbour, &[]);
    assert_eq!(neighbour.show("1")["body"], "A neighbour's knot");
    let neighbours = contents(&repo.home("cache"));
    let login = "project_7_bot_a1";
    let holding_login = holding(&repo, login);
    sync(&repo, &[]);
    assert_eq!(repo.show("1")["body"], "A secret knot");
    assert_eq!(sibling.show("1")["body"], "A secret knot");
    assert_eq!(holding(&repo, "secret knot").len(), 2);
    forge.take_requests();

    let forget = || Run::of(&mut command(&repo, &["--forget"])).out;
    assert_eq!(forget(), "Deleted what was synced from acme/kite.\n");
    assert_eq!(holding(&repo, "secret knot").len(), 0);
    assert_eq!(holding(&repo, login), holding_login);
    assert!(neighbours.keys().all(|file| file.exists()));
    assert_eq!(sibling.show("1")["labels"], serde_json::json!([]));
    assert_eq!(forget(), "Nothing was synced from acme/kite.\n");
    assert!(forge.take_requests().is_empty());
}

#[test]
fn a_sync_that_lost_something_says_what_and_fails() {
    let forge = Forge::new(60, 0);
    forge.meddle(|_, answer| {
        answer.edit(|json| {
            let items = json.as_array_mut().unwrap().iter_mut();
            let even = items.filter(|item| item["number"].as_u64().unwrap() % 2 == 0);
            even.for_each(|item| item["updated_at"] = "yesterday".into());
        });
    });
    let run = sync(&clone_of(&forge, "gitea"), &[]);
    assert_eq!(run.code, Some(2));
    assert!(
        run.out.contains("30 PRs and 0 issues in all"),
        "{}",
        run.out
    );
    for words in ["PR 60 could not be read", "and 10 more", "again later"] {
        assert!(run.err.contains(words), "{}", run.err);
    }
}
