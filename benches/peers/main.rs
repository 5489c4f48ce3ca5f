//! Measures mergelog beside git, tig and fzf on any repository. See `docs/performance.md`.

mod histories;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/support/pty.rs"]
mod pty;
mod synced;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use pty::Terminal;
use serde_json::Value;

const MERGELOG: &str = env!("CARGO_BIN_EXE_mergelog");

#[derive(Parser)]
struct Arguments {
    #[arg(default_value = ".")]
    repository: PathBuf,
    /// The issue to look up [default: the number of an entry halfway down]
    #[arg(long)]
    number: Option<String>,
    /// Words to search for [default: three from that entry's title, one mistyped]
    #[arg(long)]
    words: Option<String>,
    /// The path to filter by [default: a file halfway through the tree]
    #[arg(long)]
    path: Option<String>,
    #[arg(long, default_value_t = 9)]
    runs: usize,
    /// Also compare generated histories of 25,000 and 250,000 merges
    #[arg(long)]
    scale: bool,
    /// Also measure a generated history with 60,000 synced PRs
    #[arg(long)]
    synced: bool,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

struct Bench {
    repository: PathBuf,
    scratch: PathBuf,
    runs: usize,
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn millis_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn millis(mut command: Command) -> Result<f64> {
    let start = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .with_context(|| format!("{:?} is not installed", command.get_program()))?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed");
    Ok(millis_since(start))
}

impl Bench {
    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.repository);
        command
            .env("XDG_CACHE_HOME", self.scratch.join("cache"))
            .env("XDG_DATA_HOME", self.scratch.join("data"))
            .env("XDG_CONFIG_HOME", self.scratch.join("config"));
        command
    }

    fn output(&self, words: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.command(words).output()?.stdout).into_owned())
    }

    fn time(&self, words: &[&str]) -> Result<f64> {
        millis(self.command(words))
    }

    fn megabytes(&self, words: &[&str]) -> Result<f64> {
        let report = self
            .command(&[&["/usr/bin/time", "-f", "%M"], words].concat())
            .output()
            .context("GNU time is not installed")?;
        Ok(String::from_utf8_lossy(&report.stderr)
            .lines()
            .last()
            .context("no report")?
            .parse::<f64>()?
            / 1024.0)
    }

    fn first_rows(&self, words: &[&str], wanted: &str) -> Result<f64> {
        self.time(&[words[0], "--version"])?;
        let start = Instant::now();
        let terminal = Terminal::start(&self.command(words), 120, 40);
        terminal.wait_for(wanted);
        Ok(millis_since(start))
    }

    /// Takes the two sides in turn, so that a busy machine slows both.
    fn compare(
        &self,
        work: &str,
        unit: &str,
        most: f64,
        ours: impl Fn() -> Result<f64>,
        theirs: impl Fn() -> Result<f64>,
    ) {
        match (0..self.runs)
            .map(|_| Ok((ours()?, theirs()?)))
            .collect::<Result<Vec<_>>>()
        {
            Ok(pairs) => {
                let of = |side: fn(&(f64, f64)) -> f64| median(pairs.iter().map(side).collect());
                println!(
                    "| {work} | {:.1} {unit} | {:.1} {unit} | {:.3} | {most} |",
                    of(|pair| pair.0),
                    of(|pair| pair.1),
                    of(|pair| pair.0 / pair.1)
                );
            }
            Err(error) => println!("| {work} | skipped: {error} | | | {most} |"),
        }
    }

    /// The slowest prefix, from the key's byte until the new count is on the emulated screen.
    fn keypress(&self, query: &str) -> Result<f64> {
        let mut terminal = Terminal::start(&self.command(&[MERGELOG]), 120, 40);
        let wait_for_count = |terminal: &Terminal, count: usize| {
            let top_row = |output: &pty::Output| {
                output
                    .parser
                    .screen()
                    .rows(0, 120)
                    .next()
                    .unwrap_or_default()
                    .replace(',', "")
            };
            terminal.wait_until("the count", |output| {
                top_row(output).contains(&format!(" {count} of "))
            });
        };
        wait_for_count(&terminal, self.output(&[MERGELOG, "list"])?.lines().count());
        let mut slowest: f64 = 0.0;
        for (at, letter) in query.char_indices() {
            let count = self
                .output(&[MERGELOG, "list", &query[..at + letter.len_utf8()]])?
                .lines()
                .count();
            // Two prefixes can have the same count, so each is reached by deleting a sign that matches nothing.
            terminal.send(&letter.to_string());
            let mut times = Vec::new();
            for _ in 0..3 {
                terminal.send("§0");
                wait_for_count(&terminal, 0);
                terminal.send("\x08");
                std::thread::sleep(Duration::from_millis(40));
                let start = Instant::now();
                terminal.send("\x08");
                wait_for_count(&terminal, count);
                times.push(millis_since(start));
            }
            slowest = slowest.max(median(times));
        }
        Ok(slowest)
    }

    fn fzf(&self, query: &str) -> Result<f64> {
        let messages = self.scratch.join("messages");
        if !messages.exists() {
            fs::write(
                &messages,
                self.output(&["git", "log", "--first-parent", "-z", "--format=%B"])?,
            )?;
        }
        let mut fzf = self.command(&["fzf", "--read0", "--filter", query]);
        fzf.stdin(File::open(messages)?);
        millis(fzf)
    }

    fn at(&self, repository: &Path) -> Self {
        Self {
            repository: repository.to_owned(),
            scratch: self.scratch.clone(),
            runs: self.runs,
        }
    }
}

fn mistyped(title: &str) -> String {
    let mut words: Vec<Vec<char>> = title
        .split(|c: char| !c.is_alphabetic())
        .map(|word| word.chars().collect())
        .collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    words
        .iter_mut()
        .take(1)
        .filter(|word| word.len() > 3)
        .for_each(|word| word.swap(2, 3));
    words
        .iter()
        .take(3)
        .map(String::from_iter)
        .collect::<Vec<_>>()
        .join(" ")
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let bench = Bench {
        repository: arguments.repository.canonicalize()?,
        scratch: scratch.path().to_owned(),
        runs: arguments.runs.max(1),
    };
    // Only two entries are kept: a large process is slow to fork, and that would be timed too.
    let (count, [newest, middle]) = {
        let listed = bench.output(&[MERGELOG, "list", "--json"])?;
        let count = listed.lines().count();
        let entry = |nth| {
            anyhow::Ok(serde_json::from_str::<Value>(
                listed
                    .lines()
                    .nth(nth)
                    .context("mergelog lists nothing there")?,
            )?)
        };
        (count, [entry(0)?, entry(count / 2)?])
    };
    let number = arguments
        .number
        .unwrap_or_else(|| middle["number"].as_u64().unwrap_or(1).to_string());
    let words = arguments
        .words
        .unwrap_or_else(|| mistyped(middle["title"].as_str().unwrap_or("")));
    let files = bench.output(&["git", "ls-tree", "-r", "--name-only", "HEAD"])?;
    let path = arguments.path.unwrap_or_else(|| {
        files
            .lines()
            .nth(files.lines().count() / 2)
            .unwrap_or(".")
            .to_owned()
    });
    let start_of = |text: &str| text.trim().chars().take(25).collect::<String>();
    let (title, subject) = (
        start_of(newest["title"].as_str().unwrap_or("")),
        start_of(&bench.output(&["git", "log", "-1", "--format=%s"])?),
    );

    println!(
        "{count} entries; number {number}; words '{words}'; path {path}; median of {} runs\n",
        bench.runs
    );
    println!("| Work / against | mergelog | The other | Ratio | At most |\n|---|---|---|---|---|");
    let (grep, cold) = (
        ["git", "log", &format!("--grep={number}")],
        [MERGELOG, "list", "--no-cache", &number],
    );
    let b = &bench;
    b.compare(
        "First rows, no cache / tig",
        "ms",
        0.1,
        || b.first_rows(&[MERGELOG, "--no-cache"], &title),
        || b.first_rows(&["tig"], &subject),
    );
    b.compare(
        "Number, no cache / `git log --grep`",
        "ms",
        1.0,
        || b.time(&cold),
        || b.time(&grep),
    );
    b.compare(
        "Number, warm / `git log --grep`",
        "ms",
        0.04,
        || b.time(&[MERGELOG, "list", &number]),
        || b.time(&grep),
    );
    b.compare(
        "Mistyped words, warm / `git log --grep`",
        "ms",
        0.06,
        || b.time(&[MERGELOG, "list", "-n", "40", &words]),
        || b.time(&grep),
    );
    let git_path = ["git", "log", "--first-parent", "--", &path];
    b.compare(
        "Path, warm / `git log --first-parent`",
        "ms",
        1.0,
        || b.time(&[MERGELOG, "list", "--", &path]),
        || b.time(&git_path),
    );
    b.compare(
        "Peak memory, no cache / `git log --grep`",
        "MB",
        1.25,
        || b.megabytes(&cold),
        || b.megabytes(&grep),
    );
    for (kind, query) in [("words", &words), ("number", &number)] {
        b.compare(
            &format!("Slowest keypress, {kind} / `fzf --filter`"),
            "ms",
            0.05,
            || b.keypress(query),
            || b.fzf(query),
        );
    }

    let copy = b.at(&scratch.path().join("copy"));
    let after_fetch = || {
        histories::borrow_rewound(b, &copy)?;
        copy.time(&[MERGELOG, "list", &number])?;
        histories::catch_up(b, &copy)?;
        copy.time(&[MERGELOG, "list", &number])
    };
    let first_start = || {
        fs::remove_dir_all(b.scratch.join("cache"))?;
        copy.time(&[MERGELOG, "list", &number])
    };
    b.compare(
        "After 100 new merges / a first start",
        "ms",
        0.25,
        after_fetch,
        first_start,
    );

    if arguments.synced {
        synced::compare(b)?;
    }
    if arguments.scale {
        let [small, large] = ["small", "large"].map(|name| Bench {
            runs: 3,
            ..b.at(&scratch.path().join(name))
        });
        histories::generate(&small, 25_000)?;
        histories::generate(&large, 250_000)?;
        let (cold, warm) = (
            [MERGELOG, "list", "--no-cache", "40001"],
            [MERGELOG, "list", "40001"],
        );
        large.compare(
            "Ten times the merges, no cache / itself",
            "ms",
            13.0,
            || large.time(&cold),
            || small.time(&cold),
        );
        large.compare(
            "Ten times the merges, warm / itself",
            "ms",
            13.0,
            || large.time(&warm),
            || small.time(&warm),
        );
        large.compare(
            "Ten times the merges, memory / itself",
            "MB",
            13.0,
            || large.megabytes(&cold),
            || small.megabytes(&cold),
        );
    }
    Ok(())
}
