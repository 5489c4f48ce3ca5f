//! How a command ends, and what it says on stderr.

use std::io::{self, Write};

use crate::text;

pub enum Outcome {
    Found,
    NoMatch,
    NothingPicked,
    Signalled(u8),
}

/// Whoever was reading has seen enough. That is no failure, and nothing more is said.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<io::Error>();
    error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(unix)]
pub fn signal_name(signal: u8) -> String {
    let name = signal_hook::low_level::signal_name(signal.into());
    name.map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// Only a console that is gone counts as a signal here.
#[cfg(not(unix))]
pub fn signal_name(_signal: u8) -> String {
    "the loss of its console".to_owned()
}

/// Writes one line on stderr.
pub fn tell(message: &str) {
    if let Err(error) = writeln!(io::stderr(), "mergelog: {}", text::clean_line(message)) {
        log::warn!("cannot write '{message}' to stderr: {error}");
    }
}
