//! What `git config` says about one repository: its remotes and the `mergelog.*` keys.

use anyhow::{Context, Result, bail};

use super::choose;
use crate::forge::{Site, is_web_address};
use crate::model::Platform;

#[derive(Clone, Copy)]
enum Key {
    Remote,
    Forge,
    TrackerUrl,
    FormerName,
    ReleaseTags,
}

const KEYS: &[(&str, Key)] = &[
    ("mergelog.remote", Key::Remote),
    ("mergelog.forge", Key::Forge),
    ("mergelog.trackerUrl", Key::TrackerUrl),
    ("mergelog.formerName", Key::FormerName),
    ("mergelog.releaseTags", Key::ReleaseTags),
];

const FORGES: &[(&str, Platform)] = &[
    ("github", Platform::GitHub),
    ("gitlab", Platform::GitLab),
    ("gitea", Platform::Gitea),
    ("forgejo", Platform::Gitea),
    ("bitbucket-cloud", Platform::BitbucketCloud),
    ("bitbucket-server", Platform::BitbucketServer),
    ("azure", Platform::Azure),
    ("gerrit", Platform::Gerrit),
    ("phabricator", Platform::Phabricator),
];

const PLACEHOLDER: &str = "{id}";

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub site: Option<Site>,
    pub platform: Option<Platform>,
    pub former_names: Vec<String>,
    pub release_tags: Vec<glob::Pattern>,
    tracker_url: Option<String>,
}

impl Project {
    /// `remotes` holds each remote's name with its spellings of the URL.
    pub fn from_git_config(
        entries: &[(String, String)],
        remotes: &[(String, [String; 2])],
    ) -> Result<Self> {
        let mut project = Self::default();
        let mut remote = None;
        for (key, value) in entries {
            let value = value.trim();
            let mut apply = |known| {
                match known {
                    Key::Remote if remotes.iter().any(|(name, _)| name == value) => {
                        remote = Some(value)
                    }
                    Key::Remote => {
                        remote = Some(choose(
                            "remote",
                            value,
                            &remotes
                                .iter()
                                .map(|(name, _)| (&**name, &**name))
                                .collect::<Vec<_>>(),
                        )?)
                    }
                    Key::Forge => project.platform = Some(choose("forge", value, FORGES)?),
                    Key::TrackerUrl
                        if value.contains(PLACEHOLDER)
                            && is_web_address(&value.replace(PLACEHOLDER, "1")) =>
                    {
                        project.tracker_url = Some(value.to_owned());
                    }
                    Key::TrackerUrl => {
                        bail!(
                            "'{value}' is no link pattern; write one such as https://example.org/browse/{PLACEHOLDER}"
                        )
                    }
                    Key::FormerName => project.former_names.push(
                        Site::from_remote(value).map_or_else(|| value.to_owned(), |site| site.path),
                    ),
                    Key::ReleaseTags => project
                        .release_tags
                        .push(value.parse().context("write a pattern such as v*")?),
                }
                Ok(())
            };
            choose("key", key, KEYS)
                .and_then(&mut apply)
                .with_context(|| format!("git config {key}"))?;
        }
        let preference = |name: &str| {
            [remote, Some("upstream"), Some("origin")]
                .iter()
                .position(|&liked| liked == Some(name))
                .unwrap_or(usize::MAX)
        };
        let sites = remotes.iter().filter_map(|(name, urls)| {
            Some((
                preference(name),
                urls.iter().find_map(|url| Site::from_remote(url))?,
            ))
        });
        project.site = sites
            .min_by_key(|&(preference, _)| preference)
            .map(|(_, site)| site);
        Ok(project)
    }

    pub fn tracker_address(&self, id: &str) -> Option<String> {
        Some(self.tracker_url.as_ref()?.replace(PLACEHOLDER, id))
    }

    /// `None` when the user has not said which tags are releases.
    pub fn is_release(&self, tag: &str) -> Option<bool> {
        (!self.release_tags.is_empty())
            .then(|| self.release_tags.iter().any(|pattern| pattern.matches(tag)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_shows_every_key_and_forge() {
        for name in super::KEYS
            .iter()
            .map(|key| key.0)
            .chain(super::FORGES.iter().map(|forge| forge.0))
        {
            assert!(
                include_str!("../../docs/configuration.md").contains(&format!("`{name}`")),
                "{name}"
            );
        }
    }
}
