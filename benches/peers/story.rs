//! The rows for one entry's whole story, and for questions about the stories of all entries.

use super::bench::{Bench, MERGELOG};

pub fn compare(bench: &Bench, number: &str) {
    let grep = format!("--grep={number}");
    let cold = [MERGELOG, "show", "--no-cache", number];
    for (state, most, words) in [
        ("no cache", 2.0, &cold[..]),
        ("warm", 0.05, &[MERGELOG, "show", number]),
    ] {
        bench.compare(
            &format!("Whole story, {state} / `git log --all --grep`"),
            "ms",
            most,
            || bench.time(words),
            || bench.time(&["git", "log", "--all", &grep]),
        );
    }
}

/// Each is set beside the git command that reads as much. They take seconds, so they get few runs.
pub fn compare_whole_history(source: &Bench, branch: &str) {
    let bench = Bench {
        runs: source.runs.min(3),
        ..source.at(&source.repository)
    };
    let is_local = bench.git(&["rev-parse", "--verify", branch]).is_ok();
    let (remote, term) = (format!("origin/{branch}"), format!("in:{branch}"));
    let cherry = ["git", "cherry", if is_local { branch } else { &remote }];
    let raw = [
        "git",
        "log",
        "--all",
        "--no-renames",
        "--raw",
        "--format=%H",
    ];
    let (cherry, raw) = (
        ("git cherry", &cherry[..]),
        ("git log --all --raw", &raw[..]),
    );
    let hashes = "--format={commit}";
    for (work, most, words, (name, theirs)) in [
        (
            "`in:BRANCH`, no cache",
            3.0,
            &[hashes, "--no-cache", &term][..],
            cherry,
        ),
        ("`in:BRANCH`, warm", 0.5, &[hashes, &term], cherry),
        (
            "`is:backported`, no cache",
            1.5,
            &[hashes, "--no-cache", "is:backported"],
            raw,
        ),
        (
            "`is:backported`, warm",
            0.1,
            &[hashes, "is:backported"],
            raw,
        ),
        ("`list --json`, warm", 0.75, &["--json"], raw),
        (
            "`is:unreleased -n 5`, warm",
            0.1,
            &["-n", "5", "is:unreleased"],
            raw,
        ),
    ] {
        let ours = || bench.time(&[&[MERGELOG, "list"], words].concat());
        // The first run of a warm row fills the cache. If it fails, the row says so.
        if !words.contains(&"--no-cache") {
            drop(ours());
        }
        bench.compare(&format!("{work} / `{name}`"), "ms", most, ours, || {
            bench.time(theirs)
        });
    }
}
