//! Every form of repository that git can read.

use std::fs;

use serde_json::json;

use crate::support::{Repo, Run, contents};

fn three_pulls(repo: Repo) -> Repo {
    repo.write("docs/guide.txt", "guide\n").commit("Guide");
    for number in 1..=3 {
        let message = format!("Merge pull request #{number} from acme/topic\n\nPart {number}");
        repo.merge(&message, |repo| {
            _ = repo
                .write(&format!("src/{number}.txt"), format!("part {number}\n"))
                .commit("Work")
        });
    }
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&["config", "uploadpack.allowAnySHA1InWant", "true"]);
    repo
}

fn cloned(repo: &Repo, name: &str, options: &[&str]) -> Repo {
    repo.git(
        &[
            &["clone", "-q"],
            options,
            &[&format!("file://{}", repo.dir.display()), name],
        ]
        .concat(),
    );
    repo.at(name)
}

#[track_caller]
fn assert_reads_like_git(repo: &Repo) {
    let line: Vec<_> = repo
        .git(&[
            "-c",
            "advice.graftFileDeprecated=false",
            "rev-list",
            "--first-parent",
            "HEAD",
        ])
        .lines()
        .map(str::to_owned)
        .collect();
    assert_eq!(repo.column("commit", &["list"]), json!(line));
    assert!(repo.run(&["show", "3", "--patch"]).out.contains("+part 3"));
}

fn drop_object(repo: &Repo, revision: &str) {
    let id = repo.git(&["rev-parse", revision]);
    fs::remove_file(repo.dir.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
}

#[test]
fn worktrees_submodules_bare_and_alternates() {
    let repo = three_pulls(Repo::new());
    repo.git(&["worktree", "add", "-q", "../side"]);
    assert_reads_like_git(&repo.at("../side"));
    assert_reads_like_git(&cloned(&repo, "../bare", &["--bare"]));
    repo.git(&["clone", "-q", "--shared", ".", "../shared"]);
    assert_reads_like_git(&repo.at("../shared"));
    let outer = Repo::new();
    outer.git(&["submodule", "-q", "add", repo.dir.to_str().unwrap(), "sub"]);
    assert_reads_like_git(&outer.at("sub"));
    assert!(
        Run::of(
            outer
                .mergelog(&["list"])
                .env("GIT_DIR", repo.dir.join(".git"))
        )
        .out
        .contains("Part 3")
    );
}

#[test]
fn sparse_and_split_indexes() {
    for setup in [
        &["sparse-checkout", "set", "--cone", "--sparse-index", "src"][..],
        &["update-index", "--split-index"],
    ] {
        let repo = three_pulls(Repo::new());
        repo.git(setup);
        assert_reads_like_git(&repo);
    }
}

#[test]
fn reftable_and_sha256_loose_and_packed() {
    let has_reftable = Repo::new()
        .program("git")
        .args(["init", "-h"])
        .output()
        .is_ok_and(|help| String::from_utf8_lossy(&help.stdout).contains("ref-format"));
    for form in ["--object-format=sha256"]
        .into_iter()
        .chain(has_reftable.then_some("--ref-format=reftable"))
    {
        let repo = three_pulls(Repo::init(&[form]));
        repo.git(&["tag", "-a", "-m", "x", "v1.0"]);
        assert_reads_like_git(&repo);
        repo.git(&["gc", "-q"]);
        assert_eq!(
            repo.column(
                "first_release",
                &["list", "--no-cache", "--rev", "HEAD^..main", "--", "src"]
            ),
            json!(["v1.0"]),
            "{form}"
        );
        assert_eq!(repo.show("src/2.txt:1")["number"], 2);
    }
}

#[test]
fn replace_refs_and_grafts() {
    let repo = three_pulls(Repo::new());
    assert_reads_like_git(&repo);
    repo.git(&["replace", "--graft", "HEAD^"]);
    assert_reads_like_git(&repo);
    repo.git(&["replace", "-d", "HEAD^"]);
    fs::create_dir_all(repo.dir.join(".git/info")).unwrap();
    fs::write(
        repo.dir.join(".git/info/grafts"),
        repo.git(&["rev-parse", "HEAD~2"]),
    )
    .unwrap();
    assert_reads_like_git(&repo);
    assert_eq!(repo.numbers(""), json!([3, 2, 1]));
}

#[test]
fn a_shallow_clone_says_so_until_it_is_deepened() {
    let shallow = cloned(&three_pulls(Repo::new()), "../shallow", &["--depth", "2"]);
    assert_reads_like_git(&shallow);
    assert!(
        shallow
            .run(&["list"])
            .err
            .contains("history is cut and releases may be incomplete")
    );
    shallow.git(&["fetch", "-q", "--unshallow"]);
    assert_reads_like_git(&shallow);
    assert_eq!(shallow.run(&["list"]).err, "");
}

#[test]
fn a_partial_clone_fetches_only_for_a_diff_and_says_so() {
    let repo = three_pulls(Repo::new());
    for (name, filter) in [
        ("../blobless", "--filter=blob:none"),
        ("../treeless", "--filter=tree:0"),
    ] {
        let partial = cloned(&repo, name, &[filter, "--no-checkout"]);
        let before = contents(&partial.dir);
        assert_eq!(
            (partial.numbers("is:pr"), &partial.show("2")["title"]),
            (json!([3, 2, 1]), &json!("Part 2"))
        );
        assert!(contents(&partial.dir) == before);
        let run = Run::of(
            partial
                .mergelog(&["show", "2", "--patch"])
                .env("GIT_ALLOW_PROTOCOL", "file"),
        );
        assert!(
            run.err.contains("git may fetch") && run.out.contains("+part 2"),
            "{}{}",
            run.err,
            run.out
        );
    }
}

#[test]
fn missing_objects_keep_all_that_can_be_read() {
    let repo = three_pulls(Repo::new());
    drop_object(&repo, "HEAD:src/3.txt");
    let patch = repo.run(&["show", "3", "--patch"]).out;
    assert!(patch.contains("lacks the contents") && patch.contains("src/3.txt"));
    drop_object(&repo, "HEAD^^{tree}");
    assert!(
        repo.run(&["show", "2", "--stat"])
            .out
            .contains("lacks the commit's trees")
    );
    assert!(
        repo.run(&["list", "--", "src"])
            .err
            .contains("some trees are missing")
    );
    drop_object(&repo, "HEAD~2^2");
    let run = repo.run(&["list", "--no-cache"]);
    assert_eq!(
        (run.code, run.out.lines().count(), run.err.lines().count()),
        (Some(0), 5, 1),
        "{}",
        run.err
    );
}

#[test]
fn the_mailmap_applies_also_to_cached_commits() {
    let repo = three_pulls(Repo::new());
    assert_eq!(repo.show("3")["author"], "Ada Quill");
    repo.write(".mailmap", "Adaline Feather <ada@example.invalid>\n")
        .commit("Map");
    assert_eq!(repo.numbers("author:feather is:pr"), json!([3, 2, 1]));
    assert_eq!(
        cloned(&repo, "../bare", &["--bare"]).show("HEAD")["author"],
        "Adaline Feather"
    );
}

#[test]
fn odd_commit_objects() {
    let repo = Repo::new();
    let tree = repo.git(&["rev-parse", "HEAD^{tree}"]);
    let cases: [(&[u8], &str); 4] = [
        (b"author Ren\xe9e <r@x> 1 +0000\ncommitter A <a@x> 1 +0000\nencoding ISO-8859-1\n\nCaf\xe9", "Café"),
        (b"committer A <a@x> 99999999999999999 +0000\nencoding Shift_JIS\n\n\x93\xfa\x96\x7b", "日本"),
        (b"author Ada soon\ncommitter <> -5 +9999\n\nBroken \xff\0", "Broken \u{fffd}␀"),
        (b"author A <a@x> 1 +0000\n\n", ""),
    ];
    for (rest, title) in cases {
        let parent = fs::read_to_string(repo.dir.join(".git/refs/heads/main")).unwrap();
        let object = [
            format!("tree {tree}\nparent {}\n", parent.trim()).as_bytes(),
            rest,
        ]
        .concat();
        fs::write(
            repo.dir.join(".git/refs/heads/main"),
            repo.git_with_input(
                &[
                    "hash-object",
                    "-t",
                    "commit",
                    "-w",
                    "--literally",
                    "--stdin",
                ],
                &object,
            ),
        )
        .unwrap();
        assert_eq!(repo.show("HEAD")["title"], title);
    }
    assert_eq!(repo.json(&["list"]).len(), 5);
}

#[cfg(unix)]
#[test]
fn another_users_repository_is_refused_until_git_trusts_it() {
    let repo = three_pulls(Repo::new());
    // Only root can give a folder away.
    if std::os::unix::fs::chown(&repo.dir, Some(54_321), None).is_err() {
        return eprintln!("skipped: needs root");
    }
    repo.run(&["list"]).assert_refused(&format!(
        "git config --global --add safe.directory {}",
        repo.dir.display()
    ));
    let trust = [
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "safe.directory"),
        ("GIT_CONFIG_VALUE_0", "*"),
    ];
    assert!(
        Run::of(repo.mergelog(&["list"]).envs(trust))
            .out
            .contains("Part 3")
    );
}

#[test]
fn no_command_changes_a_byte_of_the_repository() {
    let repo = three_pulls(Repo::new());
    let before = contents(&repo.dir);
    for arguments in [
        &["list", "--all", "--", "src"][..],
        &["show", "3", "--patch"],
        &["show", "src/1.txt:1"],
        &["notes", "HEAD~2..HEAD"],
    ] {
        assert_eq!(repo.run(arguments).code, Some(0));
    }
    assert!(contents(&repo.dir) == before);
}

#[test]
fn the_extension_for_the_paths_of_submodules_is_no_obstacle() {
    let repo = three_pulls(Repo::new());
    let before = repo.run(&["list"]).out;
    // An older git refuses the repository from here on.
    repo.git(&["config", "core.repositoryFormatVersion", "1"]);
    repo.git(&["config", "extensions.submodulePathConfig", "true"]);
    assert!(before.contains("Part 3"));
    assert_eq!(repo.run(&["list", "--no-cache"]).out, before);
}

#[cfg(unix)]
#[test]
fn a_git_that_refuses_an_option_is_blamed_if_it_is_too_old() {
    let repo = three_pulls(Repo::new());
    let path = format!("{}:{}", repo.dir.display(), std::env::var("PATH").unwrap());
    for (version, told) in [
        ("2.29.2.windows.1", "git 2.30 or later, and PATH has 2.29"),
        ("2.30.0 (Apple Git-1)", "usage: git"),
    ] {
        let script = format!(
            "#!/bin/sh\n[ $1 = version ] && exec echo 'git version {version}'\necho 'usage: git' >&2; exit 129\n"
        );
        // A shell writes it, since a program can't run while another test's child inherits it open.
        let write = ["-c", "printf %s \"$0\" > git && chmod +x git", &script];
        assert!(repo.program("sh").args(write).status().unwrap().success());
        Run::of(repo.mergelog(&["show", "src/1.txt:1"]).env("PATH", &path)).assert_refused(told);
    }
}

#[test]
fn a_ref_of_notes_may_be_named_without_its_first_folder() {
    let repo = Repo::new();
    repo.git(&["notes", "--ref=trials", "add", "-m", "Flew at dusk"]);
    for (name, is_shown) in [("notes/*", true), ("notes/trials", true), ("trials", false)] {
        repo.git(&["config", "notes.displayRef", name]);
        assert_eq!(repo.git(&["log", "-1"]).contains("at dusk"), is_shown);
        let page = repo.run(&["show", "HEAD"]).out;
        assert_eq!(page.contains("at dusk"), is_shown, "{name}");
    }
}

#[test]
fn a_tag_on_a_tree_or_a_file_is_called_that() {
    let repo = Repo::new();
    repo.git(&["tag", "-am", "A tree", "snapshot", "HEAD^{tree}"]);
    repo.git(&["tag", "key", "HEAD:notes.txt"]);
    for (arguments, name) in [
        (&["show", "snapshot"][..], "snapshot"),
        (&["show", "key"], "key"),
        (&["show", "HEAD^{tree}"], "HEAD^{tree}"),
        (&["list", "--rev", "snapshot~1"], "snapshot~1"),
        (&["list", "in:snapshot"], "snapshot"),
        (&["notes", "snapshot..main"], "snapshot"),
    ] {
        let cause = format!("'{name}' names a tree or a file");
        repo.run(arguments).assert_refused(&cause);
    }
    fs::remove_file(repo.loose_object("snapshot")).unwrap();
    let lost = repo.run(&["list", "--rev", "snapshot"]);
    lost.assert_refused("unknown revision 'snapshot'; name a branch");
}
