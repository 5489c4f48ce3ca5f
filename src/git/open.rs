//! Finds and opens a repository wherever git would.

use std::path::PathBuf;
use std::sync::{Arc, Once};

use anyhow::{Result, anyhow, bail};
use git2::{ErrorCode, Repository};

use super::location::Location;
use super::program;
use super::repo::Repo;
use super::rewrites::Rewrites;

/// Extensions that libgit2 refuses, although they do not change how objects are read.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "partialclone",
    "refstorage",
    "relativeworktrees",
    "preciousobjects",
    "compatobjectformat",
];

fn configure_libgit2() {
    // Each object is read once, and git itself does not re-hash what it reads.
    git2::opts::enable_caching(false);
    git2::opts::strict_hash_verification(false);
    // SAFETY: this runs once, before any thread has opened a repository.
    unsafe {
        git2::opts::set_extensions(HARMLESS_EXTENSIONS).ok();
    }
}

impl Location {
    fn open(&self) -> Result<Repository, git2::Error> {
        match self {
            Self::Surroundings => Repository::open_from_env(),
            Self::Exactly(path) => Repository::open(path),
        }
    }

    /// git has ways to trust a folder that libgit2 lacks, so git gets the last word.
    fn open_if_git_trusts(&self, refusal: &git2::Error) -> Result<Repository> {
        if program::run(self, &["rev-parse", "--git-dir"]).is_err() {
            let folder = refusal
                .message()
                .split_once('\'')
                .and_then(|(_, rest)| rest.rsplit_once('\''));
            let folder = folder.map_or(".", |(folder, _)| folder.trim_end_matches('/'));
            let quoted = if folder.contains(|c: char| !c.is_alphanumeric() && !"/._-:".contains(c))
            {
                format!("'{}'", folder.replace('\'', r"'\''"))
            } else {
                folder.to_owned()
            };
            bail!(
                "this repository belongs to another user; if you trust it, run: git config --global --add safe.directory {quoted}"
            );
        }
        // SAFETY: no other thread uses libgit2 before the first repository is open.
        unsafe { git2::opts::set_verify_owner_validation(false)? };
        Ok(self.open()?)
    }
}

impl Repo {
    pub fn open(location: Location) -> Result<Self> {
        static CONFIGURED: Once = Once::new();
        CONFIGURED.call_once(configure_libgit2);
        let git = match location.open() {
            Ok(git) => git,
            Err(error) if error.code() == ErrorCode::Owner => {
                location.open_if_git_trusts(&error)?
            }
            Err(error) if error.code() == ErrorCode::NotFound => {
                let here = std::env::var_os("GIT_DIR")
                    .map(PathBuf::from)
                    .or_else(|| std::env::current_dir().ok())
                    .unwrap_or_default();
                bail!(
                    "'{}' is not in a git repository; run mergelog in a checkout, or pass -C DIR or --demo",
                    here.display()
                )
            }
            Err(error) => {
                return Err(anyhow!(
                    "cannot open the git repository: {}; see whether `git status` can",
                    error.message()
                ));
            }
        };
        let mut repo = Self {
            git,
            location,
            rewrites: Arc::default(),
        };
        repo.rewrites = Arc::new(Rewrites::read(&repo)?);
        Ok(repo)
    }

    /// A handle for another thread. libgit2 serialises reads that share one.
    pub fn reopen(&self) -> Result<Self> {
        Ok(Self {
            git: self.location.open()?,
            location: self.location.clone(),
            rewrites: Arc::clone(&self.rewrites),
        })
    }

    pub fn location(&self) -> &Location {
        &self.location
    }
}
