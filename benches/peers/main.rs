//! Measures mergelog beside git, tig and fzf on any repository. See `docs/performance.md`.

mod bench;
mod digging;
mod everyday;
mod histories;
mod lookups;
mod manage;
mod picks;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/support/pty.rs"]
mod pty;
mod scale;
mod screen;
mod shapes;
mod story;
mod synced;
mod wanted;

use std::path::PathBuf;

use anyhow::Result;
use bench::{Bench, MERGELOG};
use clap::Parser;
use wanted::{Choices, Wanted};

#[derive(Parser)]
struct Arguments {
    #[arg(default_value = ".")]
    repository: PathBuf,
    #[command(flatten)]
    choices: Choices,
    #[arg(long, default_value_t = 9)]
    runs: usize,
    /// Also compare generated histories of 25,000 and 250,000 merges
    #[arg(long)]
    scale: bool,
    /// Also compare awkward histories with ones a tenth of their size
    #[arg(long)]
    shapes: bool,
    /// Also measure a generated history with 60,000 synced PRs
    #[arg(long)]
    synced: bool,
    /// Also search the diffs for this text, and follow the path
    #[arg(long, value_name = "TEXT")]
    diff: Option<String>,
    /// Also blame this file
    #[arg(long, value_name = "FILE")]
    blame: Option<String>,
    /// Also measure `missing:` and `in:` with this release branch, and other questions about every entry
    #[arg(long, value_name = "BRANCH")]
    missing: Option<String>,
    /// Also judge 50 picks onto this release branch
    #[arg(long, value_name = "BRANCH")]
    picks: Option<String>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let bench = Bench {
        repository: arguments.repository.canonicalize()?,
        scratch: scratch.path().to_owned(),
        runs: arguments.runs.max(1),
    };
    let wanted = Wanted::pick(&bench, arguments.choices)?;
    println!(
        "{} entries; number {}; words '{}'; path {}; median of {} runs\n",
        wanted.entries, wanted.number, wanted.words, wanted.path, bench.runs
    );
    println!("| Work / against | mergelog | The other | Ratio | At most |\n|---|---|---|---|---|");
    lookups::compare(&bench, &wanted);
    everyday::compare(&bench, &wanted.number)?;
    story::compare(&bench, &wanted.number);
    if arguments.shapes {
        shapes::compare(&bench)?;
        manage::compare_notes(&bench)?;
    }
    if let Some(text) = &arguments.diff {
        digging::compare(&bench, text, &wanted.path)?;
    }
    if let Some(path) = &arguments.blame {
        digging::compare_blame(&bench, path)?;
    }
    if let Some(branch) = &arguments.missing {
        manage::compare_missing(&bench, branch)?;
        story::compare_whole_history(&bench, branch);
    }
    if let Some(branch) = &arguments.picks {
        picks::compare(&bench, branch)?;
    }
    if arguments.synced {
        synced::compare(&bench)?;
    }
    if arguments.scale {
        scale::compare(&bench)?;
    }
    Ok(())
}
