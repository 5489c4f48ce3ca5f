//! From a remote's URL to web addresses. Never touches the network.

use super::hosts::{self, Pages};
use crate::model::{Platform, Space};

/// Where a repository lives on the web.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// Scheme and host, without credentials.
    origin: String,
    /// Where the server lies on its host, such as `/gitlab`. It is empty for most.
    sub_path: String,
    pages: Pages,
    /// The repository's name on that server, such as `acme/kite`.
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
            && !path.split('/').any(|step| step == "." || step == "..")
            && port.bytes().all(|byte| byte.is_ascii_digit());
        if !sound || scheme == "file" || !is_web_address(&format!("https://{host}/{path}")) {
            return None;
        }
        let is_web = matches!(&*scheme, "http" | "https");
        let named = hosts::platform_named_in(host);
        let mut site = Self {
            origin: if is_web {
                hosts::web_origin(&scheme, host, port)
            } else {
                format!("https://{}", hosts::web_host(host))
            },
            sub_path: String::new(),
            pages: hosts::pages_of(host, path, scheme.contains("ssh")),
            path: path.to_owned(),
            platform: named.or_else(|| hosts::platform_hinted_by(port, path)),
        };
        if is_web
            && site.platform.is_none()
            && let Some(platform) = hosts::platform_under_sub_path(path)
        {
            site.platform = Some(platform);
            site.move_to_sub_path(1);
        }
        if let Some(platform) = site.platform {
            site.read_path_as(platform);
        }
        Some(site)
    }

    /// Takes the user's word that this host is a forge of that kind.
    pub fn known_as(mut self, platform: Platform) -> Self {
        if !self.is_alias() {
            self.pages = Pages::All;
        }
        self.read_path_as(platform);
        self
    }

    /// Whether the host is a name from the user's SSH config, which hides the web host.
    pub fn is_alias(&self) -> bool {
        self.pages == Pages::BehindAlias
    }

    pub fn has_pull_pages(&self) -> bool {
        self.pages == Pages::All
    }

    /// Finds the repository's name in the path, where that forge's addresses have one shape.
    fn read_path_as(&mut self, platform: Platform) {
        let whole = self.path.clone();
        match (platform, &whole.split('/').collect::<Vec<_>>()[..]) {
            (Platform::Azure, ["v3", organisation, project, repo]) => {
                self.origin = "https://dev.azure.com".to_owned();
                self.path = format!("{organisation}/{project}/_git/{repo}");
                self.pages = Pages::All;
            }
            (Platform::GitHub | Platform::Gitea, [before @ .., _, _]) => {
                self.move_to_sub_path(before.len());
            }
            (Platform::BitbucketServer, [before @ .., "scm", project, repo]) => {
                self.move_to_sub_path(before.len());
                self.path = format!("{project}/{repo}");
            }
            // These two are the addresses that a browser shows.
            (
                Platform::BitbucketServer,
                [before @ .., "projects", project, "repos", repo]
                | [before @ .., "projects", project, "repos", repo, "browse"],
            ) => {
                self.move_to_sub_path(before.len());
                self.path = format!("{project}/{repo}");
            }
            (
                Platform::BitbucketServer,
                [before @ .., "users", user, "repos", repo]
                | [before @ .., "users", user, "repos", repo, "browse"],
            ) => {
                self.move_to_sub_path(before.len());
                self.path = format!("~{user}/{repo}");
            }
            _ => {}
        }
    }

    fn move_to_sub_path(&mut self, segments: usize) {
        for _ in 0..segments {
            if let Some((first, rest)) = self.path.split_once('/') {
                self.sub_path += &format!("/{first}");
                self.path = rest.to_owned();
            }
        }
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
        format!("{}/{}", self.sub_path, self.path)
    }

    /// The address of a PR or issue of `repo`, or of this repository. `None` where the forge has no such page.
    pub fn address(
        &self,
        platform: Platform,
        repo: Option<&str>,
        space: Space,
        number: u32,
    ) -> Option<String> {
        if !self.has_pull_pages() {
            return None;
        }
        // The kind of forge may be known only now, from the messages.
        let site = self.clone().known_as(platform);
        let origin = format!("{}{}", site.origin, site.sub_path);
        let path = site.path_of(platform, repo)?;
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
                format!("{}/pull-requests", bitbucket_page(&path)?)
            }
            Platform::Azure if pull => format!("{path}/pullrequest"),
            Platform::Azure => format!("{}/_workitems/edit", path.split_once("/_git/")?.0),
            Platform::Gerrit if pull => {
                return Some(format!("{}/c/{number}", review_server(&origin)));
            }
            Platform::Phabricator => {
                return Some(format!("{origin}/{}{number}", platform.sigil(space)));
            }
            Platform::BitbucketServer | Platform::Gerrit => return None,
        };
        Some(format!("{origin}/{page}/{number}"))
    }

    /// The whole name of a repository that a text cites, or of this one.
    fn path_of(&self, platform: Platform, repo: Option<&str>) -> Option<String> {
        match repo {
            None => Some(self.path.clone()),
            Some(name) if name.contains('/') => Some(name.to_owned()),
            // GitLab reads a lone name as a project of the same group.
            Some(name) if platform == Platform::GitLab => {
                Some(format!("{}/{name}", self.path.rsplit_once('/')?.0))
            }
            Some(_) => None,
        }
    }

    /// The address of a commit of `repo`, or of this repository.
    pub fn commit_address(
        &self,
        platform: Platform,
        repo: Option<&str>,
        hash: &str,
    ) -> Option<String> {
        let site = self.clone().known_as(platform);
        let path = &site.path_of(platform, repo)?;
        let page = match (self.pages, platform) {
            (Pages::None | Pages::BehindAlias, _) => return None,
            (Pages::Commits, _) | (_, Platform::GitHub | Platform::Gitea | Platform::Azure) => {
                format!("{path}/commit")
            }
            (_, Platform::GitLab) => format!("{path}/-/commit"),
            (_, Platform::BitbucketCloud) => format!("{path}/commits"),
            (_, Platform::BitbucketServer) => format!("{}/commits", bitbucket_page(path)?),
            (_, Platform::Gerrit | Platform::Phabricator) => return None,
        };
        Some(format!("{}{}/{page}/{hash}", site.origin, site.sub_path))
    }
}

/// Bitbucket Server's page for `project/repo`. A tilde marks a person's own repository.
fn bitbucket_page(path: &str) -> Option<String> {
    let (project, repo) = path.split_once('/')?;
    Some(match project.strip_prefix('~') {
        Some(user) => format!("users/{user}/repos/{repo}"),
        None => format!("projects/{}/repos/{repo}", project.to_uppercase()),
    })
}

/// Google serves each project's reviews from a second host, which people clone from too.
fn review_server(origin: &str) -> String {
    match origin.strip_suffix(".googlesource.com") {
        Some(project) if !project.ends_with("-review") => {
            format!("{project}-review.googlesource.com")
        }
        _ => origin.to_owned(),
    }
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
                "https://code.example.org/projects/AB/repos/kite/browse",
                "https://code.example.org/projects/AB/repos/kite/pull-requests/7",
            ),
            (
                "https://example.org/git/users/ada/repos/kite",
                "https://example.org/git/users/ada/repos/kite/pull-requests/7",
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
    fn only_a_forges_own_names_stand_for_it() {
        for (remote, origin) in [
            ("git@work.github.com:a/b", "https://github.com"),
            ("git@altssh.gitlab.com:a/b", "https://gitlab.com"),
            ("https://www.github.com:443/a/b", "https://github.com"),
            ("git@github.company:a/b", "https://github.company"),
            ("git@notgithub.com:a/b", "https://notgithub.com"),
            (
                "git@github.com-x.example:a/b",
                "https://github.com-x.example",
            ),
        ] {
            assert_eq!(Site::from_remote(remote).unwrap().origin(), origin);
        }
        assert_eq!(
            pull_address("https://acme-review.googlesource.com/kite").unwrap(),
            "https://acme-review.googlesource.com/c/7"
        );
    }

    #[test]
    fn an_alias_or_a_host_without_pull_pages_gets_no_address() {
        for remote in [
            "git@github-work:acme/kite.git",
            "ssh://work/acme/kite",
            "https://git.kernel.org/pub/scm/kite/kite.git",
            "https://cgit.example.org/kite",
            "https://example.org/cgit/kite.git",
        ] {
            let site = Site::from_remote(remote).unwrap();
            assert_eq!(pull_address(remote), None, "{remote}");
            assert_eq!(site.commit_address(Platform::GitHub, None, "abc"), None);
        }
        let sourcehut = Site::from_remote("git@git.sr.ht:~ada/kite").unwrap();
        assert!(!sourcehut.has_pull_pages());
        assert_eq!(
            sourcehut
                .commit_address(Platform::GitLab, None, "abc")
                .unwrap(),
            "https://git.sr.ht/~ada/kite/commit/abc"
        );
        for remote in [
            "http://forge:3000/acme/kite",
            "https://github.com/cgit/kite",
        ] {
            assert!(pull_address(remote).is_some(), "{remote}");
        }
    }

    #[test]
    fn a_sub_path_stays_in_the_addresses_of_other_repositories() {
        for (platform, path, page) in [
            (
                Platform::GitLab,
                "gitlab/acme/kite",
                "gitlab/acme/other/-/merge_requests",
            ),
            (
                Platform::GitLab,
                "gitlab/kite",
                "acme/other/-/merge_requests",
            ),
            (
                Platform::GitLab,
                "group/acme/kite",
                "acme/other/-/merge_requests",
            ),
            (
                Platform::Gitea,
                "tools/code/acme/kite",
                "tools/code/acme/other/pulls",
            ),
            (
                Platform::BitbucketServer,
                "stash/scm/~ada/kite",
                "stash/projects/ACME/repos/other/pull-requests",
            ),
        ] {
            let site = Site::from_remote(&format!("https://example.org/{path}.git")).unwrap();
            let address = site.address(platform, Some("acme/other"), Space::Pull, 3);
            assert_eq!(address.unwrap(), format!("https://example.org/{page}/3"));
        }
        let site = Site::from_remote("https://example.org/gitlab/acme/kite").unwrap();
        assert_eq!(
            (&*site.path, site.platform),
            ("acme/kite", Some(Platform::GitLab))
        );
        assert_eq!(
            pull_address("https://example.org/stash/scm/~ada/kite").unwrap(),
            "https://example.org/stash/users/ada/repos/kite/pull-requests/7"
        );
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
            "https://x/a/../b",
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
