//! From a remote's URL to web addresses. Never touches the network.

use crate::model::{Platform, Space};

/// Where a repository lives on the web.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// Scheme and host, without credentials.
    origin: String,
    /// The repository's path in web addresses.
    pub path: String,
    /// `None` for a self-hosted server whose address gives no hint.
    pub platform: Option<Platform>,
}

impl Site {
    pub fn from_remote(url: &str) -> Option<Self> {
        let url = url.trim();
        let (scheme, authority, path) = match url.split_once("://") {
            Some((scheme, rest)) => rest
                .split_once('/')
                .map(|(authority, path)| (scheme.to_ascii_lowercase(), authority, path))?,
            // As in git, it is scp syntax only when no slash precedes the colon.
            None => url
                .split_once(':')
                .filter(|(host, _)| host.len() > 1 && !host.contains('/'))
                .map(|(a, p)| ("ssh".to_owned(), a, p))?,
        };
        let authority = authority.rsplit('@').next()?.to_ascii_lowercase();
        let (host, port) = authority.split_once(':').unwrap_or((&authority, ""));
        let path = path.split(['?', '#']).next()?.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        // A password with a slash in it puts the `@` in what looks like the path.
        let sound = !host.is_empty()
            && !path.is_empty()
            && !path.contains('@')
            && port.bytes().all(|byte| byte.is_ascii_digit());
        if !sound || scheme == "file" || !is_web_address(&format!("https://{host}/{path}")) {
            return None;
        }
        let origin = if scheme.starts_with("http") {
            format!("{scheme}://{authority}")
        } else {
            format!("https://{}", web_host(host))
        };
        let site = Self {
            origin,
            path: path.to_owned(),
            platform: platform_of(host, port, path),
        };
        Some(
            match (
                site.platform,
                path.split('/').collect::<Vec<_>>().as_slice(),
            ) {
                (Some(Platform::Azure), ["v3", organisation, project, repo]) => Self {
                    origin: "https://dev.azure.com".to_owned(),
                    path: format!("{organisation}/{project}/_git/{repo}"),
                    ..site
                },
                _ => site,
            },
        )
    }

    /// The scheme and the host.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The host, with its port if the address has one.
    pub fn host(&self) -> &str {
        let split = self.origin.split_once("://");
        split.map_or(&self.origin, |(_, host)| host)
    }

    /// All of the repository's web address after the host, from the first slash.
    pub fn full_path(&self) -> String {
        format!("/{}", self.path)
    }

    /// The address of a PR or issue of `repo`, or of this repository. `None` where the forge has no such page.
    pub fn address(
        &self,
        platform: Platform,
        repo: Option<&str>,
        space: Space,
        number: u32,
    ) -> Option<String> {
        let origin = &self.origin;
        let path = match repo {
            Some(name) if name.contains('/') => name.to_owned(),
            // GitLab reads a lone name as a project of the same group.
            Some(name) if platform == Platform::GitLab => {
                format!("{}/{name}", self.path.rsplit_once('/')?.0)
            }
            Some(_) => return None,
            None => self.path.clone(),
        };
        let pull = space == Space::Pull;
        let page = match platform {
            Platform::GitHub if pull => format!("{path}/pull"),
            Platform::Gitea if pull => format!("{path}/pulls"),
            Platform::BitbucketCloud if pull => format!("{path}/pull-requests"),
            Platform::GitHub | Platform::Gitea | Platform::BitbucketCloud => {
                format!("{path}/issues")
            }
            Platform::GitLab => format!(
                "{path}/-/{}",
                if pull { "merge_requests" } else { "issues" }
            ),
            Platform::BitbucketServer if pull => {
                format!("{}/pull-requests", self.bitbucket_path()?)
            }
            Platform::Azure if pull => format!("{path}/pullrequest"),
            Platform::Azure => format!("{}/_workitems/edit", path.split_once("/_git/")?.0),
            Platform::Gerrit if pull => {
                return Some(format!(
                    "{}/c/{number}",
                    origin.replace(".googlesource.", "-review.googlesource.")
                ));
            }
            Platform::Phabricator => {
                return Some(format!("{origin}/{}{number}", platform.sigil(space)));
            }
            Platform::BitbucketServer | Platform::Gerrit => return None,
        };
        Some(format!("{origin}/{page}/{number}"))
    }

    pub fn commit_address(&self, platform: Platform, hash: &str) -> Option<String> {
        let page = match platform {
            Platform::GitHub | Platform::Gitea | Platform::Azure => format!("{}/commit", self.path),
            Platform::GitLab => format!("{}/-/commit", self.path),
            Platform::BitbucketCloud => format!("{}/commits", self.path),
            Platform::BitbucketServer => format!("{}/commits", self.bitbucket_path()?),
            Platform::Gerrit | Platform::Phabricator => return None,
        };
        Some(format!("{}/{page}/{hash}", self.origin))
    }

    fn bitbucket_path(&self) -> Option<String> {
        let (context, path) = self.path.split_once("scm/").unwrap_or(("", &self.path));
        let (project, repo) = path.split_once('/')?;
        Some(format!(
            "{context}projects/{}/repos/{repo}",
            project.to_uppercase()
        ))
    }
}

/// SSH has hosts of its own, and people alias them (`github.com-work`) to pick a key.
fn web_host(host: &str) -> &str {
    ["github.com", "gitlab.com", "bitbucket.org"]
        .into_iter()
        .find(|known| {
            host.trim_start_matches("ssh.")
                .trim_start_matches("altssh.")
                .strip_prefix(known)
                .is_some_and(|rest| !rest.contains('.'))
        })
        .unwrap_or(host)
}

fn platform_of(host: &str, port: &str, path: &str) -> Option<Platform> {
    let named = |words: &[&str]| words.iter().any(|word| host.contains(word));
    Some(match () {
        () if named(&["github"]) => Platform::GitHub,
        () if named(&["gitlab"]) => Platform::GitLab,
        () if web_host(host) == "bitbucket.org" => Platform::BitbucketCloud,
        () if named(&["dev.azure.com", "visualstudio.com"]) || path.contains("/_git/") => {
            Platform::Azure
        }
        () if named(&["bitbucket"]) || port == "7999" || path.starts_with("scm/") => {
            Platform::BitbucketServer
        }
        () if named(&["gitea", "forgejo", "codeberg.org"]) => Platform::Gitea,
        () if named(&["gerrit", "googlesource.com"]) || port == "29418" => Platform::Gerrit,
        () if named(&["phabricator", "phorge"]) => Platform::Phabricator,
        () => return None,
    })
}

/// Whether an address is safe to hand to a browser, a terminal's hyperlink or a Markdown link.
pub fn is_web_address(url: &str) -> bool {
    let rest = url
        .strip_prefix("https://")
        .or_else(|| url.strip_prefix("http://"));
    let harmless = |c: char| c.is_alphanumeric() || "-._~:/?#@!$&*+,;=%".contains(c);
    rest.is_some_and(|rest| !rest.is_empty() && rest.chars().all(harmless))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pull_address(remote: &str) -> Option<String> {
        let site = Site::from_remote(remote)?;
        site.address(
            site.platform.unwrap_or(Platform::Gitea),
            None,
            Space::Pull,
            7,
        )
    }

    #[test]
    fn every_spelling_of_a_remote_leads_to_the_pull_request() {
        for (remote, address) in [
            (
                "https://github.com/acme/kite.git",
                "https://github.com/acme/kite/pull/7",
            ),
            (
                " https://ada:hunter2@GitHub.com/acme/kite/ ",
                "https://github.com/acme/kite/pull/7",
            ),
            (
                "git@github.com-work:acme/kite.git",
                "https://github.com/acme/kite/pull/7",
            ),
            (
                "ssh://git@ssh.github.com:443/acme/kite",
                "https://github.com/acme/kite/pull/7",
            ),
            (
                "ssh://git@gitlab.example.org:2222/a/b/kite.git",
                "https://gitlab.example.org/a/b/kite/-/merge_requests/7",
            ),
            (
                "http://code.example.org:3000/acme/kite",
                "http://code.example.org:3000/acme/kite/pulls/7",
            ),
            (
                "git@bitbucket.org:acme/kite.git",
                "https://bitbucket.org/acme/kite/pull-requests/7",
            ),
            (
                "https://code.example.org/scm/ab/kite.git",
                "https://code.example.org/projects/AB/repos/kite/pull-requests/7",
            ),
            (
                "git@ssh.dev.azure.com:v3/acme/sky/kite",
                "https://dev.azure.com/acme/sky/_git/kite/pullrequest/7",
            ),
            (
                "https://acme.googlesource.com/kite",
                "https://acme-review.googlesource.com/c/7",
            ),
        ] {
            assert_eq!(pull_address(remote).as_deref(), Some(address), "{remote}");
        }
    }

    #[test]
    fn local_and_unsound_remotes_have_no_site() {
        for remote in [
            "/srv/kite.git",
            "../kite",
            "file:///srv/kite",
            "C:\\kite",
            "https://ada:pa/ss@example.org/a/b",
            "https://x/a b",
        ] {
            assert_eq!(Site::from_remote(remote), None, "{remote}");
        }
    }

    #[test]
    fn only_http_addresses_are_web_addresses() {
        assert!(is_web_address("https://example.org/a?b=1#c"));
        for url in [
            "file:///etc/passwd",
            "javascript:alert(1)",
            "https://a/\x1b",
            "https://a/)[x](y",
            "-https://a",
        ] {
            assert!(!is_web_address(url), "{url}");
        }
    }
}
