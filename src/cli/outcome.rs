//! How a command ends, and what it says on stderr.

use std::io::{self, Write};

use crate::text;

pub enum Outcome {
    Found,
    NoMatch,
    NothingPicked,
    Signalled(u8),
}

/// Writes one line on stderr.
pub fn tell(message: &str) {
    if let Err(error) = writeln!(io::stderr(), "mergelog: {}", text::clean_line(message)) {
        log::warn!("cannot write '{message}' to stderr: {error}");
    }
}
