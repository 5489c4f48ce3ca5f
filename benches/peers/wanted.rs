//! Picks what to look for in a repository.

use anyhow::{Context, Result};
use serde_json::Value;

use super::bench::{Bench, MERGELOG};

/// This much of a title fits in the list of either program.
const VISIBLE_CHARS: usize = 25;

#[derive(clap::Args)]
pub struct Choices {
    /// The issue to look up [default: the number of an entry halfway down]
    #[arg(long)]
    number: Option<String>,
    /// Words to search for [default: three from that entry's title, one mistyped]
    #[arg(long)]
    words: Option<String>,
    /// The path to filter by [default: a file halfway through the tree]
    #[arg(long)]
    path: Option<String>,
}

pub struct Wanted {
    pub entries: usize,
    pub number: String,
    pub words: String,
    pub path: String,
    /// How the first row starts in mergelog, and in tig.
    pub title: String,
    pub subject: String,
}

impl Wanted {
    /// The whole list is dropped on return: a large process is slow to fork, and that would be timed too.
    pub fn pick(bench: &Bench, choices: Choices) -> Result<Self> {
        let listed = bench.output(&[MERGELOG, "list", "--json"])?;
        let entries = listed.lines().count();
        let entry = |nth| {
            let line = listed
                .lines()
                .nth(nth)
                .context("mergelog lists nothing there")?;
            anyhow::Ok(serde_json::from_str::<Value>(line)?)
        };
        let (newest, middle) = (entry(0)?, entry(entries / 2)?);
        let files = bench.output(&["git", "ls-tree", "-r", "--name-only", "HEAD"])?;
        let file = files.lines().nth(files.lines().count() / 2).unwrap_or(".");
        let number = middle["number"].as_u64().unwrap_or(1);
        let words = mistyped(middle["title"].as_str().unwrap_or(""));
        let start_of = |text: &str| text.trim().chars().take(VISIBLE_CHARS).collect();
        Ok(Self {
            entries,
            number: choices.number.unwrap_or(number.to_string()),
            words: choices.words.unwrap_or(words),
            path: choices.path.unwrap_or(file.to_owned()),
            title: start_of(newest["title"].as_str().unwrap_or("")),
            subject: start_of(&bench.git(&["log", "-1", "--format=%s"])?),
        })
    }
}

/// A title's three longest words, with two letters of the longest swapped.
pub fn mistyped(title: &str) -> String {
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
