//! Runs commands in one repository, measures them, and prints a row of the table.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub const MERGELOG: &str = env!("CARGO_BIN_EXE_mergelog");

pub struct Bench {
    pub repository: PathBuf,
    pub scratch: PathBuf,
    pub runs: usize,
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn millis_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn millis(mut command: Command) -> Result<f64> {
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
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.repository);
        command
            .env("XDG_CACHE_HOME", self.scratch.join("cache"))
            .env("XDG_DATA_HOME", self.scratch.join("data"))
            .env("XDG_CONFIG_HOME", self.scratch.join("config"));
        command
    }

    pub fn output(&self, words: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.command(words).output()?.stdout).into_owned())
    }

    pub fn time(&self, words: &[&str]) -> Result<f64> {
        millis(self.command(words))
    }

    /// Fails unless git does what it is told. Gives its output without the last line break.
    pub fn git(&self, words: &[&str]) -> Result<String> {
        let output = self.command(&[&["git"], words].concat()).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "git {}: {}",
            words[0],
            complaint.trim()
        );
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    pub fn megabytes(&self, words: &[&str]) -> Result<f64> {
        Ok(self.usage("%M", words)? / 1024.0)
    }

    /// User and system time, of all threads together.
    pub fn cpu_millis(&self, words: &[&str]) -> Result<f64> {
        Ok(self.usage("%U %S", words)? * 1000.0)
    }

    /// The sum of the figures that GNU time gives for a format.
    pub fn usage(&self, format: &str, words: &[&str]) -> Result<f64> {
        let mut time = self.command(&[&["/usr/bin/time", "-f", format], words].concat());
        let output = time.stdout(Stdio::null()).output();
        let output = output.context("GNU time is not installed")?;
        let report = String::from_utf8_lossy(&output.stderr);
        let figures = report.lines().last().context("no report")?.split(' ');
        figures.map(|figure| Ok(figure.parse::<f64>()?)).sum()
    }

    /// Takes the two sides in turn, so that a busy machine slows both.
    pub fn compare(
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

    pub fn at(&self, repository: &Path) -> Self {
        Self {
            repository: repository.to_owned(),
            scratch: self.scratch.clone(),
            runs: self.runs,
        }
    }
}
