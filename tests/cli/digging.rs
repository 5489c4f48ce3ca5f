//! Searching diffs, following a file, ranges and lines in a query.

use serde_json::json;

use crate::support::Repo;

fn knots(count: usize) -> String {
    (0..count)
        .map(|nth| format!("knot {nth} holds\n"))
        .collect()
}

/// A file is added, edited, moved with an edit, and edited again.
fn moved_file() -> Repo {
    let repo = Repo::new();
    repo.write("knot.c", knots(20)).commit("Add knots (#1)");
    repo.git(&["tag", "v1.0.0"]);
    repo.write("knot.c", knots(20) + "pull(\"tight\")\n")
        .commit("Tighten (#2)");
    repo.write("doc/a.md", "pull gently\n")
        .commit("Explain (#3)");
    repo.git(&["tag", "v1.1.0"]);
    repo.merge("Merge pull request #4 from quill/a\n\nMove", |repo| {
        repo.git(&["rm", "-q", "knot.c"]);
        let moved = knots(21) + "pull(\"tight\")\n";
        repo.write("src/tie.c", moved).commit("Work");
    });
    repo.write("src/tie.c", knots(21)).commit("Loosen (#5)");
    repo
}

fn without_blobs(repo: &Repo) -> Repo {
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", repo.dir.display());
    repo.git(&[
        "clone",
        "-q",
        "--bare",
        "--filter=blob:none",
        &url,
        "../thin",
    ]);
    repo.at("../thin")
}

#[test]
fn a_diff_search_finds_added_and_removed_lines_but_not_moved_files() {
    let repo = moved_file();
    for (query, wanted) in [
        ("diff:pull", json!([5, 3, 2])),
        ("diff:Pull", json!([])),
        ("diff:(\"tight\")", json!([5, 2])),
        ("diff:\"knot 20\"", json!([4])),
        ("diff:pull -diff:tight", json!([3])),
        ("diff:pull loosen", json!([5])),
        ("diff:pull path:doc", json!([3])),
        ("diff:holds follow:src/tie.c", json!([4, 1])),
        ("diff:pull v1.0.0..v1.1.0", json!([3, 2])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
    let limited = repo.column("number", &["list", "-n", "2", "diff:pull"]);
    assert_eq!(limited, json!([5, 3]));
}

#[test]
fn a_diff_search_keeps_to_the_paths_and_skips_what_git_calls_binary() {
    let repo = Repo::new();
    repo.write("a.c", "reel\n")
        .write("b.c", "twine\n")
        .write("c.bin", "sail\0")
        .write("d.lock", "sail\n")
        .write(".gitattributes", "*.lock -diff\n")
        .commit("Add (#1)");
    let within = |path| repo.column("number", &["list", "diff:reel", "--", path]);
    assert_eq!((within("a.c"), within("b.c")), (json!([1]), json!([])));
    assert_eq!(repo.git(&["log", "-Gsail"]), "");
    assert_eq!(repo.numbers("diff:sail"), json!([]));
}

#[test]
fn a_partial_clone_says_what_it_lacks_and_fetches_nothing() {
    let thin = without_blobs(&moved_file());
    let objects = || thin.git(&["count-objects", "-v"]);
    let before = objects();
    for query in ["diff:pull", "-diff:pull is:pr"] {
        thin.run(&["list", &format!(" {query}")])
            .assert_refused("partial clone lacks their contents");
    }
    thin.run(&["list", "src/tie.c:1"])
        .assert_refused("a search fetches nothing");
    thin.run(&["show", "2", "--later"])
        .assert_refused("nothing is fetched");
    let followed = thin.run(&["list", "follow:src/tie.c"]);
    assert!(
        followed
            .err
            .contains("earlier names of 'src/tie.c' may be missed")
    );
    assert_eq!(followed.out.lines().count(), 2);
    assert_eq!(objects(), before);
}

#[test]
fn a_file_is_followed_through_renames_and_copies() {
    let repo = moved_file();
    let followed = repo.column("number", &["list", "--follow", "--", "src/tie.c"]);
    assert_eq!(followed, json!([5, 4, 2, 1]));
    assert_eq!(repo.at("src").numbers("follow:tie.c"), followed);
    // A new file of the old name is not the followed one.
    repo.write("knot.c", "other\n")
        .commit("Reuse the name (#6)");
    assert_eq!(repo.numbers("follow:src/tie.c"), followed);
    repo.write("bend.c", knots(22)).commit("Copy (#7)");
    assert_eq!(repo.numbers("follow:bend.c"), json!([7, 5, 4, 2, 1]));
    repo.run(&["list", "--follow"])
        .assert_refused("exactly one file");
    repo.run(&["show", "--follow", "1"])
        .assert_refused("--follow is for");
    repo.run(&["list", "follow:nope.c"])
        .assert_refused("no file 'nope.c'");
}

#[test]
fn a_range_may_end_on_another_branch() {
    let repo = moved_file();
    repo.git(&["switch", "-qc", "Stable", "v1.1.0"]);
    repo.write("doc/a.md", "mended\n").commit("Mend (#8)");
    repo.git(&["switch", "-q", "main"]);
    for (query, wanted) in [
        ("v1.0.0..v1.1.0", json!([3, 2])),
        ("v1.1.0..", json!([5, 4])),
        ("is:pr -v1.0.0..v1.1.0", json!([5, 4, 1])),
        ("v1.0.0..Stable", json!([8, 3, 2])),
        ("v1.0.0..Stable path:doc", json!([8, 3])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
    let chosen = repo.column("number", &["list", "--rev", "main", "v1.0.0..Stable"]);
    assert_eq!(chosen, json!([3, 2]));
    let inside_a_merge = repo.run(&["list", "v1.1.0..main~^2"]);
    assert!(
        inside_a_merge
            .err
            .contains("1 commit that a later merge landed")
    );
}

#[test]
fn gits_other_ranges_work_or_are_explained() {
    let repo = moved_file();
    for range in ["v1.1.0^!", "v1.1.0^-", "v1.1.0^-1"] {
        assert_eq!(repo.numbers(range), json!([3]), "{range}");
    }
    assert_eq!(repo.show("v1.1.0^!")["number"], 3);
    repo.run(&["list", "v1.0.0...v1.1.0"])
        .assert_refused("a range takes two dots");
    for range in ["v1.0.0..v1.1.0", "v1.0.0...v1.1.0", "v1.1.0^-"] {
        repo.run(&["show", range]).assert_refused("is a range");
    }
    for (query, is_hinted) in [
        ("v1.0.0..v1.1.1", true),
        ("v1.1.1^!", true),
        ("wait...", false),
        ("x..y", false),
    ] {
        let run = repo.run(&["list", query]);
        let has_hint = run.err.contains("the nearest name is v1.1.0");
        assert_eq!((run.code, has_hint), (Some(1), is_hinted), "{}", run.err);
    }
}

#[test]
fn a_line_leads_to_its_entry_and_what_names_nothing_is_text() {
    let repo = moved_file();
    repo.write("My Notes.txt", "one\n")
        .commit("Allow 1..5 at gone.c:7 (#6)");
    for (query, wanted) in [
        ("src/tie.c:1", json!([1])),
        ("src/tie.c:21:4:", json!([4])),
        ("\"My Notes.txt\":1", json!([6])),
        ("\"src/tie.c:1\"", json!([])),
        ("gone.c:7", json!([6])),
        ("1..5", json!([6])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
    repo.run(&["list", "src/tie.c:99"])
        .assert_refused("cannot blame src/tie.c:99");
}

#[test]
fn a_nested_entry_counts_only_where_its_change_landed() {
    let repo = Repo::new();
    let pull = |number| format!("Merge pull request #{number} from quill/a\n\nWork");
    repo.git(&["branch", "next"]);
    repo.write("a.c", "reel\n").commit("Wind (#1)");
    repo.git(&["switch", "-q", "next"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", &pull(2), "main"]);
    repo.merge(&pull(3), |repo| {
        _ = repo.write("b.c", "twine\n").commit("Work")
    });
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", &pull(4), "next"]);
    for (query, wanted) in [
        ("is:pr", json!([4, 3, 2, 1])),
        ("diff:reel", json!([1])),
        ("follow:a.c", json!([1])),
        ("diff:twine", json!([4, 3])),
        ("follow:b.c", json!([4, 3])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
}
