//! A user who syncs a clone with the invented forge.

use std::path::PathBuf;
use std::process::Command;

use super::forge::{Forge, TOKEN};
use crate::support::{Repo, Run, contents};

pub fn clone_of(forge: &Forge, kind: &str) -> Repo {
    let repo = Repo::new();
    let remote = format!("{}/acme/kite.git", forge.origin);
    repo.git(&["remote", "set-url", "origin", &remote]);
    repo.git(&["config", "mergelog.forge", kind]);
    repo
}

pub fn command(repo: &Repo, arguments: &[&str]) -> Command {
    without_secrets(repo.mergelog(&[&["sync"], arguments].concat()))
}

/// Without the tokens and proxies of whoever runs the tests.
pub fn without_secrets(mut command: Command) -> Command {
    for (name, _) in std::env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        if upper.ends_with("_TOKEN") || upper.ends_with("_PROXY") || upper.starts_with("GH_") {
            command.env_remove(name);
        }
    }
    command
}

pub fn sync(repo: &Repo, arguments: &[&str]) -> Run {
    Run::of(command(repo, arguments).env("MERGELOG_TOKEN", TOKEN))
}

/// The files under the user's home that hold the text.
pub fn holding(repo: &Repo, text: &str) -> Vec<PathBuf> {
    let mut files = contents(&repo.home(""));
    files.retain(|_, bytes| String::from_utf8_lossy(bytes).contains(text));
    files.into_keys().collect()
}
