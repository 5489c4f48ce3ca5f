//! How a command ends, and what it says on stderr.

use std::io::{self, Write};

use crate::text;

pub enum Outcome {
    Found,
    NoMatch,
    NothingPicked,
    Signalled(u8),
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
