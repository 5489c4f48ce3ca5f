//! What `git config` says about one repository: its remotes and the `mergelog.*` keys.

use anyhow::{Context, Result, bail};

use super::choose;
use crate::forge::{Site, is_web_address};
use crate::git::Repo;
use crate::message::PullPattern;
use crate::model::Platform;
use crate::text::{self, Glob};

#[derive(Clone, Copy)]
enum Key {
    Remote,
    Url,
    Forge,
    TrackerUrl,
    FormerName,
    ReleaseTags,
    Package,
    PullPattern,
    Changelog,
}

const KEYS: &[(&str, Key)] = &[
    ("mergelog.remote", Key::Remote),
    ("mergelog.url", Key::Url),
    ("mergelog.forge", Key::Forge),
    ("mergelog.trackerUrl", Key::TrackerUrl),
    ("mergelog.formerName", Key::FormerName),
    ("mergelog.releaseTags", Key::ReleaseTags),
    ("mergelog.package", Key::Package),
    ("mergelog.pullPattern", Key::PullPattern),
    ("mergelog.changelog", Key::Changelog),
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

#[derive(Clone, Debug, Default, Hash)]
pub struct Project {
    pub site: Option<Site>,
    pub platform: Option<Platform>,
    pub former_names: Vec<String>,
    pub release_tags: Vec<Glob>,
    pub pull_patterns: Vec<PullPattern>,
    /// For each path of a changelog, a pattern for each of its parts. `None` asks for the usual names.
    pub changelogs: Option<Vec<Vec<Glob>>>,
    /// A pattern of tags, and the folder that they release.
    packages: Vec<(Glob, String)>,
    tracker_url: Option<String>,
}

impl Project {
    /// `rev` is the revision or range that the user chose to view.
    pub fn read(repo: &Repo, rev: Option<&str>) -> Result<Self> {
        let viewed = rev.and_then(|rev| repo.remote_of(rev));
        Self::from_git_config(
            &repo.config_entries("mergelog"),
            &repo.remotes(),
            viewed.as_deref(),
        )
    }

    /// `remotes` holds each remote's name with its spellings of the URL.
    fn from_git_config(
        entries: &[(String, String)],
        remotes: &[(String, [String; 2])],
        viewed_remote: Option<&str>,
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
                    Key::Url => project.site = Some(site_at(value)?),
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
                    Key::Package => project.packages.push(package(value)?),
                    Key::PullPattern => project.pull_patterns.push(value.parse()?),
                    Key::Changelog => match &*value.to_ascii_lowercase() {
                        "false" | "no" | "off" | "0" | "" => project.changelogs = Some(Vec::new()),
                        "true" | "yes" | "on" | "1" => project.changelogs = None,
                        _ => {
                            (project.changelogs.get_or_insert_default()).push(path_pattern(value)?)
                        }
                    },
                    Key::ReleaseTags => project
                        .release_tags
                        .push(Glob::new(value).context("write a pattern such as v*")?),
                }
                Ok(())
            };
            choose("key", key, KEYS)
                .and_then(&mut apply)
                .with_context(|| format!("git config {key}"))?;
        }
        project.site = project
            .site
            .or_else(|| site_of_remotes(remotes, remote, viewed_remote));
        if let Some(platform) = project.platform {
            project.site = project.site.map(|site| site.known_as(platform));
        }
        Ok(project)
    }

    /// The kind of forge, as far as the settings or the address tell it.
    pub fn stated_platform(&self) -> Option<Platform> {
        self.platform.or_else(|| self.site.as_ref()?.platform)
    }

    /// The names by which a text can mean this repository. An address has the server's sub-path too.
    pub fn names(&self, host: Option<Platform>) -> Vec<String> {
        let mut names = Vec::new();
        if let Some(site) = self.site.clone() {
            let in_address = site.full_path()[1..].to_owned();
            let site = host.into_iter().fold(site, Site::known_as);
            names = vec![site.path.clone(), in_address];
            names.dedup();
            names.extend(site.paths_on_other_host());
        }
        names.extend_from_slice(&self.former_names);
        names
    }

    pub fn tracker_address(&self, id: &str) -> Option<String> {
        Some(self.tracker_url.as_ref()?.replace(PLACEHOLDER, id))
    }

    /// The folder that the user has tied a tag to.
    pub fn folder_of_tag(&self, tag: &str) -> Option<&str> {
        let found = self.packages.iter().find(|(tags, _)| tags.matches(tag));
        found.map(|(_, folder)| &**folder)
    }

    /// `None` when the user has not said which tags are releases.
    pub fn is_release(&self, tag: &str) -> Option<bool> {
        (!self.release_tags.is_empty())
            .then(|| self.release_tags.iter().any(|pattern| pattern.matches(tag)))
    }
}

fn package(value: &str) -> Result<(Glob, String)> {
    let remedy = || format!("'{value}' is no GLOB=FOLDER; write one such as reel-*=crates/reel");
    let (tags, folder) = value.split_once('=').with_context(remedy)?;
    let parts = folder.trim().split(['/', '\\']);
    let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
    if tags.trim().is_empty() || parts.is_empty() {
        bail!(remedy());
    }
    Ok((
        Glob::new(tags.trim()).with_context(remedy)?,
        parts.join("/"),
    ))
}

fn path_pattern(value: &str) -> Result<Vec<Glob>> {
    let remedy =
        || format!("'{value}' is no path or glob; write one such as docs/news/*.md, without **");
    let parts = value
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."));
    let parts = parts.map(|part| Glob::new(part).filter(|_| !part.contains("**")));
    parts.collect::<Option<_>>().with_context(remedy)
}

/// The error leaves the value out, because an address may hold a password.
fn site_at(address: &str) -> Result<Site> {
    let is_web = ["https://", "http://"]
        .iter()
        .any(|scheme| text::strip_prefix_ci(address, scheme).is_some());
    Site::from_remote(address).filter(|_| is_web).context(
        "this is no repository's web address; write one such as https://example.org/acme/kite",
    )
}

/// The site of the chosen remote, else of the viewed one, of `upstream`, of `origin`, or of any.
fn site_of_remotes(
    remotes: &[(String, [String; 2])],
    chosen: Option<&str>,
    viewed: Option<&str>,
) -> Option<Site> {
    // Beside an `upstream`, `origin` is the user's fork, which has none of the PRs.
    let viewed = viewed.filter(|&name| name != "origin");
    let liked = [chosen, viewed, Some("upstream"), Some("origin")]
        .into_iter()
        .flatten();
    let mut names = liked.chain(remotes.iter().map(|(name, _)| name.as_str()));
    names.find_map(|wanted| {
        // Git fetches from a remote's first URL, and only pushes to the others.
        let (_, [rewritten, written]) = remotes.iter().find(|(name, _)| name == wanted)?;
        // `insteadOf` often leads to a mirror, so it counts only where it expands a shorthand.
        match Site::from_remote(written) {
            Some(site) if !site.is_alias() => Some(site),
            shorthand => Site::from_remote(rewritten).or(shorthand),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Space;

    /// Each URL of `origin` is given with `insteadOf` applied, and then as written.
    fn project(config: &[(&str, &str)], urls: &[[&str; 2]]) -> Result<Project> {
        let entries = config
            .iter()
            .map(|&(key, value)| (key.to_owned(), value.to_owned()));
        let remotes = urls
            .iter()
            .map(|url| ("origin".to_owned(), url.map(str::to_owned)));
        Project::from_git_config(&Vec::from_iter(entries), &Vec::from_iter(remotes), None)
    }

    fn link(config: &[(&str, &str)], urls: &[[&str; 2]]) -> Option<String> {
        let site = project(config, urls).unwrap().site?;
        site.address(Platform::GitHub, None, Space::Pull, 7)
    }

    const KITE: &str = "https://github.com/acme/kite";
    const KITE_PULL: &str = "https://github.com/acme/kite/pull/7";

    #[test]
    fn a_configured_address_wins_over_the_remotes() {
        let mirror = ["https://mirror.example.org/kite"; 2];
        let config = [("mergelog.url", " HTTPS://github.com/acme/kite/ ")];
        assert_eq!(link(&config, &[mirror]).unwrap(), KITE_PULL);
        assert_eq!(link(&[], &[[KITE; 2]]).unwrap(), KITE_PULL);
        for wrong in [
            "git@github.com:acme/kite",
            "https://ada:secret@github.com",
            "kite",
        ] {
            let refusal = format!(
                "{:#}",
                project(&[("mergelog.url", wrong)], &[]).unwrap_err()
            );
            assert!(refusal.contains("mergelog.url: this is no") && !refusal.contains("secret"));
        }
    }

    #[test]
    fn a_remote_leads_to_its_first_url() {
        let other = ["https://gitlab.com/acme/kite"; 2];
        assert_eq!(link(&[], &[[KITE; 2], other]).unwrap(), KITE_PULL);
        assert_eq!(link(&[], &[["/srv/kite.git"; 2], other]), None);
    }

    #[test]
    fn a_rewritten_url_counts_only_for_a_shorthand() {
        for urls in [
            ["git@github-work:acme/kite", KITE],
            ["https://mirror.example.org/acme/kite", KITE],
            [KITE, "gh:acme/kite"],
            [KITE, "kite"],
        ] {
            assert_eq!(link(&[], &[urls]).unwrap(), KITE_PULL, "{urls:?}");
        }
    }

    #[test]
    fn a_configured_forge_gives_a_host_its_pages() {
        let urls = [["https://cgit.example.org/acme/kite"; 2]];
        assert_eq!(link(&[], &urls), None);
        assert!(link(&[("mergelog.forge", "github")], &urls).is_some());
    }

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
