//! The rows for the start that people really get: they commit, tag, switch and pull between runs.

use std::cell::Cell;
use std::fs;

use anyhow::Result;

use super::bench::{Bench, MERGELOG};
use super::histories;

/// How far behind the other branches are, which is about as far as the last release's.
const OLDER_BY: usize = 300;
const BRANCHES: [&str; 2] = ["refs/heads/bench/newer", "refs/heads/bench/older"];

pub fn compare(source: &Bench, number: &str) -> Result<()> {
    after_small_changes(source, number)?;
    after_a_fetch(source, number);
    Ok(())
}

fn after_small_changes(source: &Bench, number: &str) -> Result<()> {
    let copy = source.at(&source.scratch.join("everyday"));
    histories::borrow_whole(source, &copy)?;
    let (lookup, grep) = (
        [MERGELOG, "list", number],
        ["git", "log", &format!("--grep={number}")],
    );
    let line: usize = copy
        .git(&["rev-list", "--first-parent", "--count", "HEAD"])?
        .parse()?;
    let older = copy.git(&["rev-parse", &format!("HEAD~{}", OLDER_BY.min(line / 2))])?;
    let view = |branch: &str| copy.git(&["symbolic-ref", "HEAD", branch]);
    copy.git(&["update-ref", BRANCHES[0], "HEAD"])?;
    copy.git(&["update-ref", BRANCHES[1], &older])?;
    view(BRANCHES[0])?;
    copy.time(&lookup)?;

    let row = |what: &str, change: &dyn Fn(usize) -> Result<String>| {
        let run = Cell::new(0);
        let changed = || change(run.replace(run.get() + 1)).and_then(|_| copy.time(&lookup));
        let work = format!("Number, after {what} / `git log --grep`");
        copy.compare(&work, "ms", 0.05, changed, || copy.time(&grep));
    };
    row("a commit", &|_| {
        let author = [
            "-c",
            "user.name=Ada",
            "-c",
            "user.email=ada@example.invalid",
        ];
        let commit = [
            "commit-tree",
            "-p",
            "HEAD",
            "-m",
            "Tie knots",
            "HEAD^{tree}",
        ];
        let commit = copy.git(&[&author[..], &commit].concat())?;
        copy.git(&["update-ref", "HEAD", &commit])
    });
    row("a tag", &|run| {
        copy.git(&["update-ref", &format!("refs/tags/v99.{run}.0"), "HEAD"])
    });
    row("a branch switch", &|run| view(BRANCHES[(run + 1) % 2]));
    row("a switch to a branch never viewed", &|run| {
        let branch = format!("refs/heads/bench/unseen-{run}");
        copy.git(&["update-ref", &branch, &older])?;
        view(&branch)
    });
    Ok(())
}

fn after_a_fetch(source: &Bench, number: &str) {
    let copy = source.at(&source.scratch.join("copy"));
    let lookup = [MERGELOG, "list", number];
    let clear_cache = || fs::remove_dir_all(source.scratch.join("cache"));
    let caught_up = || {
        // The run before has cached the new merges.
        clear_cache()?;
        histories::borrow_rewound(source, &copy)?;
        copy.time(&lookup)?;
        histories::catch_up(source, &copy)?;
        copy.time(&lookup)
    };
    let first_start = || {
        clear_cache()?;
        copy.time(&lookup)
    };
    let work = "After 100 new merges / a first start";
    copy.compare(work, "ms", 0.25, caught_up, first_start);
}
