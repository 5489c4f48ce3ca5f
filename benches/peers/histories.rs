//! Scratch repositories for the rows that need a history to change or to grow.

use std::fs;
use std::io::{BufWriter, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::Bench;

pub fn init(bench: &Bench, object_format: &str) -> Result<()> {
    fs::remove_dir_all(&bench.repository).ok();
    fs::create_dir_all(&bench.repository)?;
    bench
        .time(&[
            "git",
            "init",
            "--bare",
            "--initial-branch=main",
            "--ref-format=files",
            "--object-format",
            object_format,
        ])
        .map(drop)
}

/// A repository that reads the source's objects, and has its branches, tags and site.
pub fn borrow_whole(source: &Bench, copy: &Bench) -> Result<()> {
    let from = source.git(&["rev-parse", "--absolute-git-dir"])?;
    let to = copy.repository.to_string_lossy();
    source.git(&["clone", "--quiet", "--bare", "--shared", &from, &to])?;
    if let Ok(url) = source.git(&["remote", "get-url", "origin"]) {
        copy.git(&["remote", "set-url", "origin", &url])?;
    }
    Ok(())
}

/// A repository that reads the source's objects, and stands 100 entries behind it.
pub fn borrow_rewound(source: &Bench, copy: &Bench) -> Result<()> {
    let git = |words: &[&str]| {
        anyhow::Ok(
            source
                .output(&[&["git"], words].concat())?
                .trim()
                .to_owned(),
        )
    };
    let rewound = git(&["rev-parse", "--verify", "--quiet", "HEAD~100"])?;
    ensure!(
        !rewound.is_empty(),
        "the history is shorter than 100 entries"
    );
    init(copy, &git(&["rev-parse", "--show-object-format"])?)?;
    fs::write(
        copy.repository.join("objects/info/alternates"),
        git(&[
            "rev-parse",
            "--path-format=absolute",
            "--git-path",
            "objects",
        ])?,
    )?;
    let tags = git(&[
        "for-each-ref",
        "--no-contains",
        "HEAD~99",
        "--format=%(objectname) %(refname)",
        "refs/tags",
    ])?;
    fs::write(
        copy.repository.join("packed-refs"),
        format!("{rewound} refs/heads/main\n{tags}")
            .trim()
            .to_owned()
            + "\n",
    )?;
    copy.time(&["git", "pack-refs", "--all"]).map(drop)
}

pub fn catch_up(source: &Bench, copy: &Bench) -> Result<()> {
    copy.time(&[
        "git",
        "update-ref",
        "refs/heads/main",
        source.output(&["git", "rev-parse", "HEAD"])?.trim(),
    ])
    .map(drop)
}

/// Random words from a vocabulary of 20,000. `state` is the generator's.
pub fn words(state: &mut u64, count: u64) -> String {
    let word = |_| {
        *state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        let nth = 1000 + (*state >> 33) % 20_000;
        (nth * nth)
            .to_string()
            .bytes()
            .map(|digit| char::from(b"etaoinshrd"[usize::from(digit - b'0')]))
            .collect::<String>()
    };
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

/// One-commit PRs of random words, with a tag every 100.
pub fn generate(bench: &Bench, merges: u64) -> Result<()> {
    init(bench, "sha1")?;
    let mut import = bench
        .command(&["git", "fast-import", "--quiet"])
        .stdin(Stdio::piped())
        .spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("no pipe")?);
    let mut state = merges;
    let mut words = |count| words(&mut state, count);
    for mark in 1..=2 * merges + 1 {
        let (message, links) = match (mark, mark % 2) {
            (1, _) => ("Start".to_owned(), String::new()),
            (_, 0) => (words(6), format!("from :{}\n", mark - 1)),
            _ => (
                format!(
                    "Merge pull request #{} from quill/topic\n\n{}\n\n{}\n\nFixes #{}",
                    mark - 1,
                    words(6),
                    words(40),
                    mark - 2
                ),
                format!("from :{}\nmerge :{}\n", mark - 2, mark - 1),
            ),
        };
        writeln!(
            stream,
            "commit refs/heads/main\nmark :{mark}\ncommitter A <a@example.invalid> {} +0000",
            1_000_000_000 + mark
        )?;
        writeln!(stream, "data {}\n{message}\n{links}", message.len())?;
        if mark % 200 == 1 {
            writeln!(
                stream,
                "reset refs/tags/v1.{}.0\nfrom :{mark}\n",
                mark / 200
            )?;
        }
    }
    drop(stream);
    ensure!(import.wait()?.success(), "git fast-import failed");
    bench.time(&["git", "pack-refs", "--all"]).map(drop)
}
