//! An open repository. The other files of this folder add its methods, by subject.

use std::path::PathBuf;
use std::sync::Arc;

use super::config::{Config, as_boolean};
use super::convert::real_path;
use super::libgit2::Owner;
use super::location::Location;
use super::packs::Packs;
use super::rewrites::Rewrites;

/// One thread's handle on the repository.
pub struct Repo {
    pub(super) git: git2::Repository,
    pub(super) location: Location,
    pub(super) owner: Owner,
    pub(super) config: Arc<Config>,
    /// One mapping serves every thread, since each further one would count as memory again.
    pub(super) packs: Packs,
    pub(super) rewrites: Arc<Rewrites>,
}

impl Repo {
    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        real_path(self.git.commondir())
    }

    /// Gives back the memory that reading many objects took.
    pub fn release_packs(&self) {
        self.packs.release_all();
    }

    pub fn is_shallow(&self) -> bool {
        self.rewrites.shallow
    }

    pub fn rewrites_digest(&self) -> u64 {
        self.rewrites.digest()
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn is_partial_clone(&self) -> bool {
        let is_promisor = |(key, value): &(String, String)| {
            key.ends_with(".promisor") && as_boolean(value) == Some(true)
        };
        self.config.value("extensions.partialClone").is_some()
            || self.config.section("remote").iter().any(is_promisor)
    }

    pub fn config_value(&self, key: &str) -> Option<String> {
        self.config.value(key)
    }

    /// `None` when the key is unset or is not one of git's booleans.
    pub fn config_boolean(&self, key: &str) -> Option<bool> {
        self.config.boolean(key)
    }

    /// A section's keys, in lower case where git ignores it, with their values.
    pub fn config_entries(&self, section: &str) -> Vec<(String, String)> {
        self.config.section(section)
    }

    /// Each remote's name and URLs: first with `insteadOf` applied, then as written.
    pub fn remotes(&self) -> Vec<(String, [String; 2])> {
        let mut remotes = Vec::new();
        for (key, written) in self.config.section("remote") {
            let name = key
                .strip_prefix("remote.")
                .and_then(|rest| rest.strip_suffix(".url"));
            match name {
                // As in git, an empty value clears the URLs before it.
                Some(name) if written.is_empty() => remotes.retain(|(other, _)| other != name),
                Some(name) => {
                    remotes.push((name.to_owned(), [self.rewritten_url(&written), written]))
                }
                None => {}
            }
        }
        remotes
    }

    /// As in git, the longest `url.BASE.insteadOf` that starts the URL is replaced by its base.
    fn rewritten_url(&self, url: &str) -> String {
        let rules = self.config.section("url");
        let rewritten = rules.iter().filter_map(|(key, start)| {
            let base = key.strip_prefix("url.")?.strip_suffix(".insteadof")?;
            Some((base, url.strip_prefix(start)?))
        });
        match rewritten.min_by_key(|(_, rest)| rest.len()) {
            Some((base, rest)) => format!("{base}{rest}"),
            None => url.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::git::fixture::Fixture;

    #[test]
    fn an_empty_url_clears_those_before_it() {
        let fixture = Fixture::new();
        for url in ["old:kite", "", "new:kite"] {
            fixture.git(&["config", "--add", "remote.origin.url", url]);
        }
        let urls = ["new:kite"; 2].map(str::to_owned);
        assert_eq!(fixture.open().remotes(), [("origin".to_owned(), urls)]);
    }

    #[test]
    fn urls_are_rewritten_as_git_rewrites_them() {
        let fixture = Fixture::new();
        fixture.git(&["config", "url.https://Short.invalid/.insteadOf", "work:"]);
        fixture.git(&["config", "url.https://Long.invalid/.insteadOf", "work:kit/"]);
        for (name, url) in [("a", "work:kit/x"), ("B.b", "work:y"), ("c", "other:z")] {
            fixture.git(&["remote", "add", name, url]);
        }
        let remotes = fixture.open().remotes();
        assert_eq!(remotes.len(), 3);
        for (name, [rewritten, _]) in remotes {
            assert_eq!(rewritten, fixture.git(&["remote", "get-url", &name]).trim());
        }
    }
}
