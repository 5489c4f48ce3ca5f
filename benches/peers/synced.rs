//! The rows for a large store: a generated history, synced from a server on this machine.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/sync/server.rs"]
mod server;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Bench, MERGELOG, histories};
use server::{Response, serve};

/// PRs have the even numbers, and each of the first fixes the issue with the number before its own.
const PULLS: u64 = 60_000;
const ISSUES: u64 = 45_000;
/// With a space after each, these make a description of 1 kB.
const DESCRIPTION_WORDS: u64 = 108;
const PAGE: u64 = 100;
const FIRST_DATE: u64 = 1_000_000_000;
const ISSUE: u64 = 40_001;

pub fn compare(bench: &Bench) -> Result<()> {
    let repository = bench.scratch.join("synced");
    let [with, without] = ["with", "without"].map(|name| Bench {
        scratch: bench.scratch.join(name),
        ..bench.at(&repository)
    });
    generate(&with)?;
    sync(&with)?;
    let (issue, pull) = (ISSUE.to_string(), (ISSUE + 1).to_string());
    let found = with.output(&[MERGELOG, "list", &issue])?;
    ensure!(found.contains(&pull), "the issue's fix was not found");
    // Git knows only the PR's number, and both sides should find something.
    let lookup = [MERGELOG, "list", &pull];
    without.time(&lookup)?;
    with.compare(
        "Number, warm, 60,000 PRs synced / not synced",
        "ms",
        2.0,
        || with.time(&lookup),
        || without.time(&lookup),
    );
    write_text_for_fzf(&with)?;
    let words = super::wanted::mistyped(&title(ISSUE + 1));
    for (kind, query) in [("words", &words), ("number", &issue)] {
        with.compare(
            &format!("Slowest keypress, {kind}, synced / `fzf --filter`"),
            "ms",
            0.05,
            || with.keypress(query),
            || with.fzf(query),
        );
    }
    Ok(())
}

fn title(number: u64) -> String {
    histories::words(&mut number.wrapping_mul(0x9e37_79b9_7f4a_7c15), 6)
}

fn description(number: u64) -> String {
    let words = histories::words(
        &mut number.wrapping_mul(0xc2b2_ae3d_27d4_eb4f),
        DESCRIPTION_WORDS,
    );
    match number / 2 <= ISSUES {
        true => format!("{words}\n\nFixes #{}", number - 1),
        false => words,
    }
}

/// Squashes in GitHub's default form, which leaves the description out.
fn generate(bench: &Bench) -> Result<()> {
    histories::init(bench, "sha1")?;
    let mut import = bench.command(&["git", "fast-import", "--quiet"]);
    let mut import = import.stdin(Stdio::piped()).spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("no pipe")?);
    for number in (1..=PULLS).map(|nth| 2 * nth) {
        let (message, date) = (
            format!("{} (#{number})", title(number)),
            FIRST_DATE + number,
        );
        writeln!(stream, "commit refs/heads/main")?;
        writeln!(stream, "committer A <a@example.invalid> {date} +0000")?;
        writeln!(stream, "data {}\n{message}", message.len())?;
    }
    drop(stream);
    ensure!(import.wait()?.success(), "git fast-import failed");
    Ok(())
}

fn sync(bench: &Bench) -> Result<()> {
    let commits = bench.output(&["git", "rev-list", "--reverse", "HEAD"])?;
    let commits: Vec<_> = commits.lines().map(str::to_owned).collect();
    let origin = serve(move |request| Response::new(200, page(&request.json, &commits)));
    let url = format!("{origin}/acme/kite");
    bench.time(&["git", "config", "mergelog.url", &url])?;
    bench.time(&["git", "config", "mergelog.forge", "github"])?;
    let mut sync = bench.command(&[MERGELOG, "sync"]);
    let output = sync.env("MERGELOG_TOKEN", "invented").output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "the sync failed: {complaint}");
    Ok(())
}

/// GitHub's answer. A cursor is the count of the items that are left.
fn page(request: &Value, commits: &[String]) -> Value {
    let is_pulls = request["operationName"] == "Pulls";
    let total = match request["variables"]["state"].as_str() {
        Some("MERGED") => PULLS,
        Some(_) => 0,
        None => ISSUES,
    };
    let cursor = request["variables"]["cursor"].as_str();
    let left = cursor.and_then(|left| left.parse().ok()).unwrap_or(total);
    let rest = left.saturating_sub(PAGE);
    let node = |nth: u64| match is_pulls {
        true => pull(2 * nth, &commits[nth as usize - 1]),
        false => issue(2 * nth - 1),
    };
    json!({"data": {"repository": {"list": {
        "totalCount": total,
        "pageInfo": {"hasNextPage": rest > 0, "endCursor": rest.to_string()},
        "nodes": (rest + 1..=left).rev().map(node).collect::<Value>(),
    }}}})
}

fn date(number: u64) -> String {
    let moment = jiff::Timestamp::from_second((FIRST_DATE + number) as i64);
    moment.unwrap_or_default().to_string()
}

fn issue(number: u64) -> Value {
    json!({
        "__typename": "Issue", "number": number, "title": title(number),
        "state": "CLOSED", "updatedAt": date(number),
    })
}

fn pull(number: u64, commit: &str) -> Value {
    let user = |among| json!({"__typename": "User", "login": format!("user{}", number % among)});
    let label = |among| json!({"name": format!("area/{}", number % among)});
    json!({
        "__typename": "PullRequest", "number": number,
        "title": title(number), "body": description(number),
        "merged": true, "mergedAt": date(number), "updatedAt": date(number),
        "baseRefName": "main", "headRefName": "topic",
        "repository": {"nameWithOwner": "acme/kite"},
        "author": user(3001), "mergedBy": user(31),
        "mergeCommit": {"oid": commit}, "milestone": null,
        "labels": {"nodes": [label(7), label(101)]},
        "closingIssuesReferences": {"nodes": []},
        "commits": {"nodes": [{"commit": {"message": title(number)}}]},
    })
}

/// Puts the synced text where `Bench::fzf` reads it.
fn write_text_for_fzf(bench: &Bench) -> Result<()> {
    fs::create_dir_all(&bench.scratch)?;
    let mut file = BufWriter::new(File::create(bench.scratch.join("messages"))?);
    for number in (1..=PULLS).map(|nth| 2 * nth) {
        let (title, description) = (title(number), description(number));
        write!(file, "#{number} {title}\n{description}\0")?;
    }
    for number in (1..=ISSUES).map(|nth| 2 * nth - 1) {
        write!(file, "#{number} {}\0", title(number))?;
    }
    Ok(file.flush()?)
}
