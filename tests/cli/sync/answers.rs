//! What the other commands make of the synced data.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::forge::{Forge, Kind};
use super::user::{clone_of, sync};
use crate::support::{Repo, Run, contents};

/// PR 1 is a merge whose description fixes issue 3, and PR 2 is a rebase of two commits.
fn project(kind: &str) -> (Forge, Repo) {
    let forge = Forge::new(2, 1);
    let repo = clone_of(&forge, kind);
    let merge = repo.merge("Merge branch 'knots'", |repo| _ = repo.commit("Tie"));
    repo.write("cloth.txt", "cut\n").commit("Cut the sail");
    let last = repo.write("seam.txt", "sewn\n").commit("Sew the sail");
    forge.edit(1, |item| {
        item.commit = merge;
        item.body =
            "<!-- Say why -->A bowline.\n\nFixes #3\n\n```release-note\nKnots hold.\n```".into();
    });
    forge.edit(2, |item| item.commit = last);
    forge.edit(3, |item| item.title = "The tail slips".to_owned());
    (forge, repo)
}

fn synced_project() -> (Forge, Repo) {
    let (forge, repo) = project("github");
    assert_eq!(sync(&repo, &[]).code, Some(0));
    (forge, repo)
}

fn file_ending(repo: &Repo, folder: &str, ending: &str) -> PathBuf {
    let mut files = contents(&repo.home(folder)).into_keys();
    let found = files.find(|file| file.to_string_lossy().ends_with(ending));
    found.unwrap()
}

#[test]
fn an_issues_number_or_words_find_its_fix_on_every_forge() {
    for kind in ["github", "gitlab", "gitea"] {
        let (_forge, repo) = project(kind);
        assert_eq!(repo.run(&["list", "slips"]).code, Some(1));
        sync(&repo, &[]);
        for (query, why) in [("#3", "fixes"), ("slips", "issue"), ("bowline", "body")] {
            let found = &repo.json(&["list", query])[0];
            let found = (&found["number"], &found["match"]);
            assert_eq!(found, (&json!(1), &json!(why)), "{kind} {query}");
        }
        let fix = repo.show("3");
        assert_eq!(fix["refs"][0]["source"], "forge");
        assert_eq!(fix["refs"][0]["title"], "The tail slips");
        assert_eq!(fix["release_note"], "Knots hold.");
        assert_eq!(fix["author"], "project_7_bot_a1");
        assert_eq!(repo.numbers("has:note"), json!([1]));
        let page = repo.run(&["show", "3"]).out;
        for words in ["[cloth] · milestone Autumn", "A bowline.", "The tail slips"] {
            assert!(page.contains(words), "{kind}: {page}");
        }
        assert!(!page.contains("Say why"));
    }
}

#[test]
fn the_forges_fields_filter_in_any_case_and_need_a_sync() {
    let (_forge, repo) = project("github");
    let name = repo.git(&["log", "-1", "--format=%an"]);
    let by_name = format!("author:\"{name}\" is:pr");
    repo.run(&["list", "label:cloth"])
        .assert_refused("needs `mergelog sync`");
    sync(&repo, &[]);
    for query in [
        "label:CLOTH",
        "milestone:autumn",
        "merged-by:@Ree",
        &by_name,
    ] {
        assert_eq!(repo.numbers(query), json!([2, 1]), "{query}");
    }
    for query in ["label:clot", "label:autumn", "is:pr -label:cloth"] {
        assert_eq!(repo.run(&["list", query]).code, Some(1), "{query}");
    }
}

#[test]
fn without_a_sync_the_merger_is_whoever_made_the_commit() {
    let repo = Repo::new();
    let commit_as = |name: &str, email: &str, message: &str| {
        let mut git = repo.program("git");
        git.args(["commit", "-q", "--allow-empty", "-m", message]);
        git.envs([("GIT_COMMITTER_NAME", name), ("GIT_COMMITTER_EMAIL", email)]);
        assert_eq!(Run::of(&mut git).code, Some(0));
        repo.show("HEAD")["merged_by"].clone()
    };
    assert_eq!(
        commit_as("Cy Wren", "cy@example.org", "Sew (#1)"),
        "Cy Wren"
    );
    assert!(commit_as("Cy Wren", "cy@example.org", "Sweep").is_null());
    assert!(commit_as("GitHub", "noreply@github.com", "Hem (#2)").is_null());
    assert!(commit_as("GitLab", "noreply@gitlab.com", "Cut (#3)").is_null());
    repo.pull(4, "Tie");
    let maker = repo.git(&["log", "-1", "--format=%an"]);
    assert_eq!(repo.show("4")["merged_by"], maker);
    assert_eq!(repo.numbers("merged-by:wren"), json!([1]));
}

#[test]
fn an_empty_description_leaves_gits_text_whatever_the_title() {
    let (forge, repo) = project("github");
    forge.edit(1, |item| {
        (item.title, item.body) = ("Tie".to_owned(), "<!-- Say why -->".to_owned());
    });
    sync(&repo, &[]);
    assert_eq!(repo.show("1")["body"], "- Tie");
}

#[test]
fn a_rebased_pr_has_the_files_of_all_its_commits() {
    let (_forge, repo) = synced_project();
    assert_eq!(repo.show("HEAD~1")["number"], 2);
    assert_eq!(repo.numbers("path:cloth.txt"), json!([2]));
    let page = repo.run(&["show", "--stat", "2"]).out;
    assert!(page.contains("cloth.txt") && page.contains("seam.txt"));
}

fn time_of_head(repo: &Repo) -> i64 {
    repo.git(&["log", "-1", "--format=%ct"]).parse().unwrap()
}

#[test]
fn a_merge_request_that_gitlab_rebased_is_the_copy_that_landed() {
    for keeps_the_branch in [false, true] {
        let forge = Forge::new(1, 0);
        let repo = clone_of(&forge, "gitlab");
        repo.git(&["switch", "-qc", "sail"]);
        repo.write("cloth.txt", "cut\n").commit("Cut the sail");
        let tip = repo.write("seam.txt", "sewn\n").commit("Sew the sail");
        repo.git(&["switch", "-q", "main"]);
        repo.commit("Sweep");
        repo.git(&["cherry-pick", "main..sail"]);
        let ended = time_of_head(&repo) + 600;
        forge.edit(1, |item| {
            item.ended = ended;
            if keeps_the_branch {
                item.commit = tip;
            }
        });
        if !keeps_the_branch {
            repo.git(&["branch", "-qD", "sail"]);
        }
        sync(&repo, &[]);
        let entry = repo.show("!1");
        assert_eq!(entry["commit"], repo.git(&["rev-parse", "main"]));
        assert_eq!(entry["backports"], json!([]));
        assert_eq!(repo.show("main~1")["number"], 1);
    }
}

#[test]
fn a_closed_pr_counts_only_if_a_commit_closes_it() {
    for (kind, sign) in [("github", '#'), ("gitea", '#'), ("gitlab", '!')] {
        let forge = Forge::new(2, 1);
        let repo = clone_of(&forge, kind);
        let commit = repo.commit(&format!("Tie\n\nCloses {sign}1"));
        for (number, body) in [(1, "A bowline. Fixes #3"), (2, "A granny knot. Fixes #3")] {
            let ended = time_of_head(&repo);
            forge.edit(number, |item| {
                (item.kind, item.ended, item.body) = (Kind::Closed, ended, body.to_owned());
            });
        }
        sync(&repo, &[]);
        assert_eq!(repo.numbers("#3"), json!([1]), "{kind}");
        assert_eq!(repo.json(&["list", "bowline"])[0]["commit"], commit);
        assert_eq!(repo.run(&["list", "\"granny\""]).code, Some(1));
        let told = repo.run(&["list", &format!("{sign}2")]).err;
        assert!(
            told.contains("“Title 2” was closed without a merge"),
            "{told}"
        );
    }
}

#[test]
fn a_missing_answer_offers_a_sync_or_tells_its_age() {
    let (forge, repo) = project("github");
    repo.merge("Merge pull request #9 from quill/x\n\nDye", |repo| {
        repo.commit("Dye");
    });
    let said = || {
        let page = repo.run(&["show", "9"]).out.replace('\n', " ");
        (repo.run(&["list", "77"]).err, page)
    };
    let (number, page) = said();
    assert!(number.contains("Run `mergelog sync` to fetch it."));
    assert!(page.contains("Git holds no description. Run `mergelog sync` to fetch it."));
    let direct = repo.run(&["show", &repo.commit("Rinse")]).out;
    assert!(direct.contains("A PR may have one. Run `mergelog sync`"));
    sync(&repo, &["1"]);
    assert!(said().0.contains("No sync has finished."));
    sync(&repo, &[]);
    let (number, page) = said();
    assert!(number.contains("The last sync was "));
    assert!(!page.contains("mergelog sync"), "{page}");

    forge.edit(1, |item| item.body.clear());
    sync(&repo, &[]);
    let unfixed = "Nothing here cites the issue “The tail slips”. The last sync";
    assert!(repo.run(&["list", "#3"]).err.contains(unfixed));
    repo.git(&["reset", "-q", "--hard", "HEAD~3"]);
    let absent = "The PR “Title 2” was merged, but";
    assert!(repo.run(&["list", "#2"]).err.contains(absent));

    repo.git(&["config", "mergelog.forge", "azure"]);
    assert!(!said().0.contains("mergelog sync"));
}

/// Tables are saved by the second start with the same refs, so a sync can come before, between or after.
#[test]
fn a_start_is_right_whenever_a_sync_or_a_forgetting_comes() {
    let (forge, repo) = project("github");
    repo.run(&["list"]);
    for starts in 0..3 {
        let title = format!("Renamed {starts}");
        forge.edit(1, |item| item.title.clone_from(&title));
        for (arguments, is_synced) in [(&["--full"], true), (&["--forget"], false)] {
            repo.commit("Tidy");
            (0..starts).for_each(|_| _ = repo.run(&["list"]));
            assert_eq!(sync(&repo, arguments).code, Some(0));
            let cold = repo.run(&["list", "--json", "--no-cache"]).out;
            assert_eq!(cold.contains(&title), is_synced);
            for _ in 0..3 {
                assert_eq!(repo.run(&["list", "--json"]).out, cold);
            }
        }
        assert!(super::holding(&repo, "Renamed").is_empty());
    }
}

#[test]
fn only_news_in_the_store_has_it_parsed_again() {
    let (forge, repo) = synced_project();
    let log = repo.home("log");
    let parses = |arguments: &[&str]| {
        fs::write(&log, "").unwrap();
        let run = Run::of(repo.mergelog(arguments).env("MERGELOG_LOG", &log));
        assert!(run.out.contains("Title 1"));
        let log = fs::read_to_string(&log).unwrap();
        log.contains("parsing the synced data")
    };
    assert!(!parses(&["list"]));
    repo.commit("Sweep");
    sync(&repo, &[]);
    assert!(!parses(&["list"]));
    assert!(parses(&["list", "--no-cache"]));
    forge.edit(3, |item| item.title = "The tail frays".to_owned());
    sync(&repo, &["--no-cache"]);
    assert!(parses(&["list", "frays"]));
    assert!(!parses(&["list", "frays"]));
}

#[test]
fn damage_anywhere_in_the_cached_columns_changes_no_answer() {
    let (_forge, repo) = synced_project();
    let answers = || repo.json(&["list", "label:cloth", "tail"]);
    let (right, file) = (answers(), file_ending(&repo, "cache", "synced"));
    let size = fs::read(&file).unwrap().len();
    for at in (0..size).step_by(size / 24) {
        let mut bytes = fs::read(&file).unwrap();
        bytes[at] ^= 0x55;
        fs::write(&file, bytes).unwrap();
        assert_eq!(answers(), right, "byte {at}");
    }
}

#[test]
fn an_unusable_store_is_named_and_gits_answers_still_come() {
    let (_forge, repo) = project("github");
    let from_git = repo.run(&["list"]).out;
    sync(&repo, &[]);
    assert_ne!(repo.run(&["list"]).out, from_git);
    let store = file_ending(&repo, "data", ".sqlite");
    let mut newer = fs::read(&store).unwrap();
    // SQLite keeps `user_version` in these bytes of its header.
    newer[60..64].copy_from_slice(&99_u32.to_be_bytes());
    let cases = [
        (newer, "upgrade mergelog"),
        (b"no database".repeat(500), "mergelog sync --forget"),
    ];
    for (bytes, remedy) in cases {
        fs::write(&store, &bytes).unwrap();
        // A clock may tick too slowly to show that the file has changed.
        let file = fs::File::options().write(true).open(&store).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let run = repo.run(&["list"]);
        assert_eq!((run.code, &run.out), (Some(0), &from_git));
        assert!(run.err.contains(".sqlite") && run.err.contains(remedy));
        assert_eq!(fs::read(&store).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn the_screen_syncs_the_selected_pr_first_and_shows_it_while_the_rest_waits() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::forge::TOKEN;
    use super::server::Response;
    use super::user::without_secrets;
    use crate::support::pty::Terminal;

    let (forge, repo) = project("github");
    repo.git(&["reset", "-q", "--hard", "HEAD~3"]);
    let merge = repo.pull(1, "Knots");
    forge.edit(1, |item| item.commit = merge);
    let is_held = Arc::new(AtomicBool::new(true));
    let holds = Arc::clone(&is_held);
    forge.fail(move |asked| {
        let is_list = asked.json["operationName"] != "Numbered";
        let wait = Response::new(429, "{}").with("Retry-After", 200);
        (is_list && holds.load(Ordering::Relaxed)).then_some(wait)
    });
    let mut command = without_secrets(repo.mergelog(&[]));
    let mut terminal = Terminal::start(command.env("MERGELOG_TOKEN", TOKEN), 200, 30);
    terminal.wait_for("Press S in a pane");
    assert!(forge.take_requests().is_empty());
    terminal.send("\tS");
    terminal.wait_for("A bowline.");
    terminal.wait_for("sync: rate limit");
    terminal.send("S");
    terminal.wait_for("Stopped");
    is_held.store(false, Ordering::Relaxed);
    terminal.send("S");
    terminal.wait_for("The tail slips");
    terminal.wait_for("Synced: 1 PR and 1 issue");
}

#[cfg(unix)]
#[test]
fn a_narrow_screen_shows_the_whole_remedy_for_a_failed_sync() {
    use crate::support::pty::Terminal;

    let (_forge, repo) = project("github");
    repo.configure("theme = 'dark'");
    let command = super::user::without_secrets(repo.mergelog(&[]));
    let mut terminal = Terminal::start(&command, 80, 24);
    terminal.wait_for("Git holds no description");
    terminal.send("\tS");
    terminal.wait_for("needs a token");
    terminal.wait_for("mergelog.forge");
}

#[test]
fn labels_group_the_notes() {
    let (forge, repo) = project("github");
    forge.edit(1, |item| item.label = "kind/bug");
    forge.edit(2, |item| item.label = "enhancement");
    sync(&repo, &[]);
    let notes = repo.run(&["notes", "HEAD~3..HEAD"]).out;
    for section in [
        "### Features\n\n- Title 2 (",
        "### Fixes\n\n- Knots hold. (",
    ] {
        assert!(notes.contains(section), "{notes}");
    }
}
