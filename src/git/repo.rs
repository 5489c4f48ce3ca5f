//! An open repository. The other files of this folder add its methods, by subject.

use std::path::PathBuf;
use std::sync::Arc;

use super::convert::{lossy_line, real_path};
use super::location::Location;
use super::rewrites::Rewrites;

/// One thread's handle on the repository.
pub struct Repo {
    pub(super) git: git2::Repository,
    pub(super) location: Location,
    pub(super) rewrites: Arc<Rewrites>,
}

impl Repo {
    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        real_path(self.git.commondir())
    }

    pub fn is_shallow(&self) -> bool {
        self.rewrites.shallow
    }

    pub fn rewrites_digest(&self) -> u64 {
        self.rewrites.digest()
    }

    pub fn is_partial_clone(&self) -> bool {
        self.config_value("extensions.partialclone").is_some()
            || self
                .config_entries(r"^remote\..*\.promisor$")
                .iter()
                .any(|(_, value)| value == "true")
    }

    pub fn config_value(&self, key: &str) -> Option<String> {
        self.git.config().ok()?.get_string(key).ok()
    }

    /// Keys, in lower case where git ignores it, with their values.
    pub fn config_entries(&self, pattern: &str) -> Vec<(String, String)> {
        let mut found = Vec::new();
        if let Ok(config) = self.git.config()
            && let Ok(mut entries) = config.entries(Some(pattern))
        {
            while let Some(Ok(entry)) = entries.next() {
                let value = if entry.has_value() {
                    entry.value_bytes()
                } else {
                    b"true"
                };
                found.push((lossy_line(entry.name_bytes()), lossy_line(value)));
            }
        }
        found
    }

    /// Each remote's name and URLs: first with `insteadOf` applied, then as written.
    pub fn remotes(&self) -> Vec<(String, [String; 2])> {
        let urls = self.config_entries(r"^remote\..*\.url$").into_iter();
        urls.filter_map(|(key, written)| {
            let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
            let rewritten = self
                .git
                .find_remote(name)
                .map(|remote| lossy_line(remote.url_bytes()))
                .unwrap_or_default();
            Some((name.to_owned(), [rewritten, written]))
        })
        .collect()
    }
}
