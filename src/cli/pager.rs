//! Starts the pager that git would.

use std::env;
use std::process::{Child, Command, Stdio};

use crate::git::Repo;

/// `pager.mergelog` is either a boolean or a command.
fn chosen_command(repo: &Repo) -> Option<String> {
    let own = match repo.config_boolean("pager.mergelog") {
        Some(false) => return None,
        Some(true) => None,
        None => repo.config_value("pager.mergelog"),
    };
    let chosen = env::var("GIT_PAGER")
        .ok()
        .or(own)
        .or_else(|| repo.config_value("core.pager"))
        .or_else(|| env::var("PAGER").ok());
    Some(chosen.unwrap_or_else(|| "less".to_owned()))
}

/// `None` when paging is switched off or the pager is not installed.
pub fn start(repo: &Repo) -> Option<Child> {
    let command = chosen_command(repo)?;
    let command = if command.trim() == "true" {
        "less"
    } else {
        command.trim()
    };
    if matches!(command, "" | "cat" | "false") {
        return None;
    }
    // As in git, only a command with shell syntax gets a shell.
    let mut pager = if command.contains(|c: char| "|&;<>()$`\\\"'*?[#~=%".contains(c)) {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]);
        shell
    } else {
        let mut words = command.split_whitespace();
        let mut program = Command::new(words.next()?);
        program.args(words);
        program
    };
    let defaults = [("LESS", "FRX"), ("LV", "-c")]
        .into_iter()
        .filter(|(name, _)| env::var_os(name).is_none());
    let pager = pager
        .envs(defaults)
        .stdin(Stdio::piped())
        .spawn()
        .inspect_err(|error| log::warn!("printing without the pager '{command}': {error}"))
        .ok()?;
    // Ctrl-C is the pager's to handle. Dying before it would leave it fighting the shell for the terminal.
    #[cfg(unix)]
    if let Err(error) =
        signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default())
    {
        log::warn!("cannot leave Ctrl-C to the pager: {error}");
    }
    Some(pager)
}
