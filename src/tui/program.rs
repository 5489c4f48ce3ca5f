//! Finds a program by the name that the user gave it.

use std::process::Command;

#[cfg(not(windows))]
pub fn named(name: &str) -> Command {
    Command::new(name)
}

/// Windows itself looks only for an `.exe`, but editors such as VS Code install a `code.cmd`.
#[cfg(windows)]
pub fn named(name: &str) -> Command {
    Command::new(which::which(name).unwrap_or_else(|_| name.into()))
}
