//! Finds the token that belongs to a site.
//!
//! The site comes from the repository's config, which is not trusted. So each token but
//! `MERGELOG_TOKEN` is tied to its host by something that the repository cannot set.

use std::process::{Command, Stdio};

use crate::forge::error::SyncError;
use crate::model::Platform;

/// `gh` would hand these out for hosts that they don't belong to.
const GH_VARIABLES: [&str; 4] = [
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    "GITHUB_ENTERPRISE_TOKEN",
];

/// It has neither `Debug` nor `Display`, so that it can't be printed by accident.
pub struct Token {
    secret: String,
    source: &'static str,
}

impl Token {
    fn new(secret: &str, source: &'static str) -> Result<Self, SyncError> {
        let secret = secret.trim_start_matches('\u{feff}').trim().to_owned();
        if secret.is_empty() || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(SyncError::MalformedToken(source));
        }
        log::debug!("the token comes from {source}");
        Ok(Self { secret, source })
    }

    pub(super) fn secret(&self) -> &str {
        &self.secret
    }

    /// The variable or command that gave it.
    pub(super) fn source(&self) -> &'static str {
        self.source
    }
}

/// `host` has its port, if that is not the usual one.
pub fn find_token(
    platform: Platform,
    host: &str,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Option<Token>, SyncError> {
    for name in variables_for(platform, host, variable) {
        if let Some(secret) = variable(name) {
            return Token::new(&secret, name).map(Some);
        }
    }
    // gh answers for any subdomain of github.com with the token of github.com itself.
    if platform != Platform::GitHub || host.contains(".github.com") {
        return Ok(None);
    }
    ask_gh(host)
        .map(|secret| Token::new(&secret, "`gh auth token`"))
        .transpose()
}

/// The variables whose token may go to this host, in the order in which they are tried.
fn variables_for(
    platform: Platform,
    host: &str,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Vec<&'static str> {
    let named_by = |name| variable(name).map(|address| host_of(&address));
    let gitlab_host = named_by("GITLAB_HOST").unwrap_or_else(|| "gitlab.com".to_owned());
    let own: &[&str] = match platform {
        Platform::GitHub if host == "github.com" => &["GH_TOKEN", "GITHUB_TOKEN"],
        Platform::GitHub if named_by("GH_HOST").as_deref() == Some(host) => {
            &["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
        }
        Platform::GitLab if host == gitlab_host => &["GITLAB_TOKEN"],
        _ => &[],
    };
    // GitHub runs these sites too, and gh gives them the same variables as github.com.
    let in_cloud: &[&str] = match platform {
        Platform::GitHub if host.ends_with(".ghe.com") => &["GH_TOKEN", "GITHUB_TOKEN"],
        _ => &[],
    };
    [&["MERGELOG_TOKEN"], own, in_cloud].concat()
}

/// People write these variables as a bare host or as a whole address.
fn host_of(address: &str) -> String {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let host = rest.split_once('/').map_or(rest, |(host, _)| host);
    host.trim_end_matches(":443").to_ascii_lowercase()
}

fn ask_gh(host: &str) -> Option<String> {
    let mut gh = Command::new("gh");
    gh.args(["auth", "token", "--hostname", host]);
    for name in GH_VARIABLES {
        gh.env_remove(name);
    }
    match gh.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            Some(String::from_utf8_lossy(&output.stdout).into_owned())
        }
        Ok(output) => {
            log::debug!("gh has no token for {host}: {}", output.status);
            None
        }
        Err(error) => {
            log::debug!("cannot run gh: {error}");
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(platform: Platform, host: &str, set: &[(&str, &str)]) -> String {
        let variable = |name: &str| {
            let found = set.iter().find(|(key, _)| *key == name);
            found.map(|(_, value)| (*value).to_owned())
        };
        variables_for(platform, host, &variable)[1..].join(" ")
    }

    #[test]
    fn githubs_tokens_go_only_to_their_host() {
        let own = allowed(Platform::GitHub, "github.com", &[]);
        assert_eq!(own, "GH_TOKEN GITHUB_TOKEN");
        assert_eq!(allowed(Platform::GitHub, "acme.ghe.com", &[]), own);
        for host in [
            "acme.ghe.com.example.org",
            "acmeghe.com",
            "github.com.example.org",
            "github.com:8443",
            "github.company",
        ] {
            assert_eq!(allowed(Platform::GitHub, host, &[]), "", "{host}");
        }
        let set = [("GH_HOST", "code.example.org")];
        assert_eq!(
            allowed(Platform::GitHub, "code.example.org", &set),
            "GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"
        );
        assert_eq!(allowed(Platform::GitHub, "other.example.org", &set), "");
    }

    #[test]
    fn gitlabs_token_goes_to_gitlab_host_or_else_to_gitlab_com() {
        let set = [("GITLAB_HOST", "https://Code.example.org/")];
        assert_eq!(allowed(Platform::GitLab, "gitlab.com", &[]), "GITLAB_TOKEN");
        assert_eq!(allowed(Platform::GitLab, "code.example.org", &[]), "");
        assert_eq!(allowed(Platform::GitLab, "gitlab.com", &set), "");
        assert_eq!(
            allowed(Platform::GitLab, "code.example.org", &set),
            "GITLAB_TOKEN"
        );
    }

    #[test]
    fn a_token_that_would_break_its_header_is_refused_unseen() {
        let refusal = Token::new("one\r\ntwo", "MERGELOG_TOKEN").err().unwrap();
        assert!(!refusal.to_string().contains("two"));
        let token = Token::new("\u{feff} one\r\n", "MERGELOG_TOKEN").unwrap();
        assert_eq!(token.secret(), "one");
    }
}
