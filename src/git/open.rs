//! Finds and opens a repository wherever git would.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};
use git2::{ErrorCode, Repository};

use super::config::Config;
use super::libgit2::{self, Owner};
use super::location::Location;
use super::packs::Packs;
use super::program;
use super::repo::Repo;
use super::rewrites::Rewrites;

impl Repo {
    pub fn open(location: Location) -> Result<Self> {
        let mut owner = Owner::Check;
        let mut opened = open_at(&location, owner);
        let is_refused = opened
            .as_ref()
            .is_err_and(|error| error.code() == ErrorCode::Owner);
        if is_refused && git_trusts(&location) {
            owner = Owner::TrustedByGit;
            opened = open_at(&location, owner);
        }
        let git = opened.map_err(explain)?;
        let config = Config::read(&git, &location).map_err(|error| {
            anyhow!("cannot read git's config: {error}; see `git config --list`")
        })?;
        let config = Arc::new(config);
        let mut repo = Self {
            packs: Packs::open(&git.commondir().join("objects")),
            git,
            location,
            owner,
            config,
            rewrites: Arc::default(),
        };
        let replace_refs = repo.replace_refs()?;
        repo.rewrites = Arc::new(Rewrites::read(repo.git.commondir(), &replace_refs));
        Ok(repo)
    }

    /// A handle for another thread. libgit2 serialises reads that share one.
    pub fn reopen(&self) -> Result<Self> {
        Ok(Self {
            git: open_at(&self.location, self.owner)?,
            location: self.location.clone(),
            owner: self.owner,
            packs: self.packs.clone(),
            config: Arc::clone(&self.config),
            rewrites: Arc::clone(&self.rewrites),
        })
    }
}

fn open_at(location: &Location, owner: Owner) -> Result<Repository, git2::Error> {
    libgit2::opening(owner, || match location {
        Location::CurrentFolder => Repository::open_from_env(),
        Location::Exactly(path) => Repository::open(path),
    })
}

/// git has ways to trust a folder that libgit2 lacks, so git gets the last word.
fn git_trusts(location: &Location) -> bool {
    program::run(location, &["rev-parse", "--git-dir"])
        .inspect_err(|error| log::debug!("git does not open the repository either: {error}"))
        .is_ok()
}

fn explain(error: git2::Error) -> Error {
    match error.code() {
        ErrorCode::Owner => anyhow!(
            "this repository belongs to another user; if you trust it, run: git config --global --add safe.directory {}",
            quoted_for_shell(refused_folder(error.message()))
        ),
        ErrorCode::NotFound => {
            let here = std::env::var_os("GIT_DIR")
                .map(PathBuf::from)
                .or_else(|| std::env::current_dir().ok())
                .unwrap_or_default();
            anyhow!(
                "'{}' is not in a git repository; run mergelog in a checkout, or pass -C DIR or --demo",
                here.display()
            )
        }
        _ => anyhow!(
            "cannot open the git repository: {}; see whether `git status` can",
            error.message()
        ),
    }
}

/// libgit2 tells which folder it refused only in its message, between quotes.
fn refused_folder(message: &str) -> &str {
    let quoted = message
        .split_once('\'')
        .and_then(|(_, rest)| rest.rsplit_once('\''));
    quoted.map_or(".", |(folder, _)| folder.trim_end_matches('/'))
}

fn quoted_for_shell(word: &str) -> String {
    if word.contains(|c: char| !c.is_alphanumeric() && !"/._-:".contains(c)) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        word.to_owned()
    }
}
