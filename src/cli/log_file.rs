//! The debug log that `MERGELOG_LOG=FILE` asks for.

use std::fs::File;
use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result};
use env_logger::Target;
use log::LevelFilter;

use crate::text;

const VARIABLE: &str = "MERGELOG_LOG";

/// Starts the log if the user asked for one. Runs append to the file, so that they can be compared.
pub fn start() -> Result<()> {
    let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = File::options().create(true).append(true).open(&path);
    let file = file.with_context(|| {
        let path = path.display();
        format!("cannot write the log '{path}' (set {VARIABLE} to a writable file, or unset it)")
    })?;
    let started = Instant::now();
    env_logger::Builder::new()
        // Libraries stay out of the log, because an HTTP client's lines could hold a token.
        .filter_module(env!("CARGO_CRATE_NAME"), LevelFilter::Debug)
        .target(Target::Pipe(Box::new(file)))
        .format(move |out, record| {
            let elapsed = started.elapsed().as_secs_f64() * 1000.0;
            let message = text::clean_line(&record.args().to_string());
            writeln!(out, "{elapsed:9.2} ms {:5} {message}", record.level())
        })
        .try_init()?;
    log::info!("mergelog {} starts", env!("CARGO_PKG_VERSION"));
    Ok(())
}
