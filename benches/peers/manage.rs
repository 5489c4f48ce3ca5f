//! The rows for a release manager's work: what a branch lacks, and notes with very many issues.

use std::fs;
use std::io::{BufWriter, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::bench::{Bench, MERGELOG};
use super::histories;

/// `git cherry` takes seconds on a large repository, so these rows get few runs.
const RUNS: usize = 3;
/// Well below the limit on references in one message.
const ISSUES_PER_COMMIT: usize = 500;

pub fn compare_missing(source: &Bench, branch: &str) -> Result<()> {
    let bench = Bench {
        runs: RUNS,
        ..source.at(&source.repository)
    };
    let remote = format!("origin/{branch}");
    let is_local = bench.git(&["rev-parse", "--verify", branch]).is_ok();
    let cherry = ["git", "cherry", if is_local { branch } else { &remote }];
    let missing = [MERGELOG, "list", "-n", "50", &format!("missing:{branch}")];
    let first_start = || {
        let cache = bench.scratch.join("cache");
        if cache.exists() {
            fs::remove_dir_all(cache)?;
        }
        bench.time(&missing)
    };
    let work = |state| format!("50 missing from a branch, {state} / `git cherry`");
    bench.compare(&work("no cache"), "ms", 2.0, first_start, || {
        bench.time(&cherry)
    });
    // The tables are saved on the second start.
    bench.time(&missing)?;
    bench.compare(
        &work("warm"),
        "ms",
        0.1,
        || bench.time(&missing),
        || bench.time(&cherry),
    );
    Ok(())
}

pub fn compare_notes(bench: &Bench) -> Result<()> {
    let [small, large] = ["few-issues", "many-issues"].map(|name| Bench {
        runs: RUNS,
        ..bench.at(&bench.scratch.join(name))
    });
    let notes = [MERGELOG, "notes", "--no-cache", "main^..main"];
    for (history, issues) in [(&small, 10_000), (&large, 100_000)] {
        generate(history, issues)?;
        let links = history.output(&notes)?.matches("/issues/").count();
        ensure!(links == issues, "the notes link {links} of {issues} issues");
    }
    let work = "Notes of a PR that fixes ten times the issues / itself";
    large.compare(
        work,
        "ms",
        15.0,
        || large.time(&notes),
        || small.time(&notes),
    );
    Ok(())
}

/// One PR whose commits fix that many issues.
fn generate(bench: &Bench, issues: usize) -> Result<()> {
    histories::init(bench, "sha1")?;
    bench.git(&[
        "config",
        "remote.origin.url",
        "https://github.com/acme/kite",
    ])?;
    let mut import = bench.command(&["git", "fast-import", "--quiet"]);
    let mut import = import.stdin(Stdio::piped()).spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("no pipe")?);
    let mut commit = |mark: usize, message: &str, parents: &str| {
        writeln!(
            stream,
            "commit refs/heads/main\nmark :{mark}\ncommitter A <a@example.invalid> {} +0000\ndata {}\n{message}\n{parents}",
            1_000_000_000 + mark,
            message.len()
        )
    };
    commit(1, "Start", "")?;
    let numbers: Vec<_> = (2..issues + 2).collect();
    let mut last = 1;
    for fixed in numbers.chunks(ISSUES_PER_COMMIT) {
        let lines: String = fixed.iter().map(|it| format!("Fixes #{it}\n")).collect();
        last += 1;
        commit(last, &format!("Mend part {last}\n\n{lines}"), "")?;
    }
    let merge = "Merge pull request #1 from quill/all\n\nMend everything";
    commit(last + 1, merge, &format!("from :1\nmerge :{last}\n"))?;
    stream.flush()?;
    drop(stream);
    ensure!(import.wait()?.success(), "git fast-import failed");
    Ok(())
}
