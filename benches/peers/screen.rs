//! Times the screen in a pseudo-terminal, and fzf as the peer of a keypress.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::bench::{Bench, MERGELOG, median, millis, millis_since};
use super::pty::{self, Terminal};

impl Bench {
    pub fn first_rows(&self, words: &[&str], wanted: &str) -> Result<f64> {
        self.time(&[words[0], "--version"])?;
        let start = Instant::now();
        let terminal = Terminal::start(&self.command(words), 120, 40);
        terminal.wait_for(wanted);
        Ok(millis_since(start))
    }

    /// The slowest prefix, from the key's byte until the new count is on the emulated screen.
    pub fn keypress(&self, query: &str) -> Result<f64> {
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

    pub fn fzf(&self, query: &str) -> Result<f64> {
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
}
