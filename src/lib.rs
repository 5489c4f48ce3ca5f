//! The `mergelog` program. The library exists for its binary and has no other interface.
//!
//! Each module imports only those listed above it; `docs/architecture.md` explains them.

mod limits;
mod model;
mod stopwatch;
mod text;
mod threads;

mod storage;

mod git;

mod message;

mod forge;

mod config;

mod sync;

mod commits;

mod history;

mod story;

mod demo;
mod load;

mod detail;
mod query;

mod notes;

mod render;

mod output;
mod tui;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(test)]
mod testing;

/// Runs the program with the process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
