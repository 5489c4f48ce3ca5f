//! From a remote's URL to the site that it is on. Never touches the network.

use super::hosts::{self, Pages};
use crate::model::Platform;

/// Where a repository lives on the web.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// Scheme and host, without credentials.
    origin: String,
    /// Where the server lies on its host, such as `/gitlab`. It is empty for most.
    pub(super) sub_path: String,
    pub(super) pages: Pages,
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
        // A request's host ends at `?` or `#`, so what follows could win it another host's token.
        // A password with a slash in it puts the `@` in what looks like the path.
        let sound = !host.is_empty()
            && !host.contains(['?', '#'])
            && !path.is_empty()
            && !path.contains('@')
            && !path.split('/').any(|step| step == "." || step == "..")
            && port.bytes().all(|byte| byte.is_ascii_digit());
        let is_web = matches!(&*scheme, "http" | "https");
        // Any other scheme is a file or a remote helper's, such as `s3`, and names no host.
        let names_host = is_web || scheme == "git" || scheme.contains("ssh");
        if !sound || !names_host || !is_web_address(&format!("https://{host}/{path}")) {
            return None;
        }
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

    /// Takes the server's word that the repository has this name. Whatever stands before it in the
    /// path is then the server's sub-path.
    pub fn called(mut self, name: &str) -> Self {
        if let Some(sub_path) = self.path.strip_suffix(name).filter(|it| it.ends_with('/')) {
            self.move_to_sub_path(sub_path.matches('/').count());
        }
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

    /// Its paths on Azure DevOps' other host. The older one has the organisation in its name.
    pub fn paths_on_other_host(&self) -> Vec<String> {
        const COLLECTION: &str = "DefaultCollection/";
        if let Some(organisation) = self.host().strip_suffix(".visualstudio.com") {
            let path = self.path.trim_start_matches(COLLECTION);
            return vec![format!("{organisation}/{path}")];
        }
        match (self.host(), self.path.split_once('/')) {
            ("dev.azure.com", Some((_, path))) => vec![path.into(), format!("{COLLECTION}{path}")],
            _ => Vec::new(),
        }
    }

    /// All of the repository's web address after the host, from the first slash.
    pub fn full_path(&self) -> String {
        format!("{}/{}", self.sub_path, self.path)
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
