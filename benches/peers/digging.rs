//! The rows for the searches that read file contents.

use anyhow::{Result, ensure};

use super::bench::{Bench, MERGELOG};

/// As many hits as a person looks at first.
const FIRST_HITS: &str = "5";

pub fn compare(bench: &Bench, text: &str, path: &str) -> Result<()> {
    let term = format!(r#"diff:"{}""#, escaped(text, r#""\"#));
    let pattern = format!("-G{}", escaped(text, r"\.[]{}()*+?^$|"));
    let ours = [MERGELOG, "list", "--no-cache", &term];
    let theirs = ["git", "log", "--first-parent", "--no-patch", &pattern];
    ensure!(
        landings(bench, &ours)? == bench.git(&[&theirs[1..], &["--format=%H"]].concat())?,
        "{term} and git log {pattern} find different commits"
    );
    let work = |what: &str| format!("{what} / `git log -G`");
    bench.compare(
        &work("`diff:`, no cache"),
        "ms",
        0.6,
        || bench.time(&ours),
        || bench.time(&theirs),
    );
    bench.compare(
        &work("`diff:`, CPU time, no cache"),
        "ms",
        1.0,
        || bench.cpu_millis(&ours),
        || bench.cpu_millis(&theirs),
    );
    bench.compare(
        &work("`diff:`, peak memory, no cache"),
        "MB",
        1.0,
        || bench.megabytes(&ours),
        || bench.megabytes(&theirs),
    );
    bench.compare(
        &work(&format!("`diff:`, first {FIRST_HITS} hits, warm")),
        "ms",
        1.0,
        || bench.time(&[MERGELOG, "list", "-n", FIRST_HITS, &term]),
        || bench.time(&[&theirs[..], &["-n", FIRST_HITS]].concat()),
    );
    bench.compare(
        "`--follow`, warm / `git log --first-parent --follow`",
        "ms",
        1.0,
        || bench.time(&[MERGELOG, "list", "--follow", "--", path]),
        || bench.time(&["git", "log", "--first-parent", "--follow", "--", path]),
    );
    Ok(())
}

pub fn compare_blame(bench: &Bench, path: &str) -> Result<()> {
    let ours = [MERGELOG, "list", "--rev", "HEAD", "--blame", path];
    let theirs = ["git", "blame", "--first-parent", "HEAD", "--", path];
    ensure!(
        bench.output(&ours)?.lines().count() == bench.git(&theirs[1..])?.lines().count(),
        "--blame and git blame give different numbers of lines for {path}"
    );
    bench.compare(
        "`--blame`, warm / `git blame --first-parent`",
        "ms",
        1.2,
        || bench.time(&ours),
        || bench.time(&theirs),
    );
    Ok(())
}

fn escaped(text: &str, special: &str) -> String {
    let escape = |c| special.contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

/// The first-parent commits of the hits, one a line.
fn landings(bench: &Bench, command: &[&str]) -> Result<String> {
    let listed = bench.output(&[command, &["--format", "{nested_in} {commit}"]].concat())?;
    let lines = listed.lines();
    let mut commits: Vec<_> = lines
        .filter_map(|it| it.split_whitespace().next())
        .collect();
    commits.dedup();
    Ok(commits.join("\n"))
}
