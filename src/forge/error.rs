//! Why a sync ended early. Each message names the cause and the remedy.
//!
//! Any text in here that came from the network has been through `Http::quote`.

use std::time::Duration;

use jiff::Timestamp;
use thiserror::Error;

use super::store::StoreError;
use crate::model::Platform;
use crate::text;

#[derive(Debug, Error)]
pub enum SyncError {
    #[error(
        "{} can't be synced, only GitHub, GitLab, Gitea and Forgejo can; if it is one of those, say which with `git config mergelog.forge`",
        name_of(*.0)
    )]
    Unsupported(Platform),
    #[error(
        "'{0}' is not a repository's OWNER/NAME; give its web address with `git config mergelog.url`"
    )]
    NoRepositoryName(String),
    #[error(
        "{host} needs a token, even for public data; set MERGELOG_TOKEN, or run `gh auth login --hostname {host}`{}",
        if .host == "github.com" { "" } else { "; if it isn't GitHub, say what it is with `git config mergelog.forge`" }
    )]
    NoToken { host: String },
    #[error("the token from {0} has characters that no token has; copy it again")]
    MalformedToken(&'static str),
    #[error(
        "the token from {token} would reach {host} unencrypted; give an https address with `git config mergelog.url`, or sync without the token"
    )]
    PlainHttp { host: String, token: &'static str },
    #[error("{0} is not a proxy's address; write one such as http://proxy.example.org:3128")]
    BadProxy(&'static str),
    #[error("{host} {}", unauthorized(*.token))]
    Unauthorized {
        host: String,
        /// Where the token came from, if one was sent.
        token: Option<&'static str>,
    },
    #[error("{host} refused: {said}; {}", access_remedy(*.token))]
    Refused {
        host: String,
        said: String,
        token: Option<&'static str>,
    },
    #[error(
        "{host} has no repository {path}, or keeps it private; {}, and check the remote, mergelog.url and mergelog.forge",
        access_remedy(*.token)
    )]
    NoRepository {
        host: String,
        path: String,
        token: Option<&'static str>,
    },
    #[error("{path} has no PR or issue {}; check the number", listed(.numbers))]
    NoSuchNumbers { path: String, numbers: Vec<u32> },
    #[error(
        "{host} redirects to {to}, which is not followed; if the repository has moved, change the remote or mergelog.url"
    )]
    Redirected { host: String, to: String },
    #[error(
        "the rate limit of {host} is spent; run `mergelog sync` again {}{}",
        come_back(*.wait),
        if *.has_token { "" } else { ", or set MERGELOG_TOKEN, since a token has a higher limit" }
    )]
    LimitSpent {
        host: String,
        wait: Duration,
        has_token: bool,
    },
    #[error(
        "cannot reach {host}: {cause}; check the connection and the proxy variables, then run `mergelog sync` again"
    )]
    Unreachable { host: String, cause: String },
    #[error(
        "no secure connection to {host}: {cause}; if it has a private authority, add that to the system's certificates"
    )]
    Tls { host: String, cause: String },
    #[error("{host} keeps failing: {said}; run `mergelog sync` again later")]
    Failing { host: String, said: String },
    #[error(
        "{host} gave an answer that mergelog can't use: {cause}; check mergelog.url and mergelog.forge, or start again with `mergelog sync --full`"
    )]
    Unusable { host: String, cause: String },
    #[error("the sync was stopped; `mergelog sync` carries on from there")]
    Stopped,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl SyncError {
    /// The server's part in it, if it answered and the answer was bad. One item may be to blame for that.
    pub(super) fn bad_answer(&self) -> Option<&str> {
        match self {
            Self::Failing { said: cause, .. } | Self::Unusable { cause, .. } => Some(cause),
            _ => None,
        }
    }
}

fn name_of(platform: Platform) -> &'static str {
    match platform {
        Platform::GitHub => "GitHub",
        Platform::GitLab => "GitLab",
        Platform::Gitea => "Gitea",
        Platform::BitbucketCloud | Platform::BitbucketServer => "Bitbucket",
        Platform::Azure => "Azure DevOps",
        Platform::Gerrit => "Gerrit",
        Platform::Phabricator => "Phabricator",
    }
}

fn unauthorized(token: Option<&str>) -> String {
    match token {
        Some(source) => {
            format!("does not accept the token from {source}; renew it if it has expired")
        }
        None => "needs a token; set MERGELOG_TOKEN".to_owned(),
    }
}

fn access_remedy(token: Option<&str>) -> String {
    match token {
        Some(source) => format!("see that the token from {source} may read its PRs and issues"),
        None => "set MERGELOG_TOKEN to a token that may read it".to_owned(),
    }
}

fn listed(numbers: &[u32]) -> String {
    let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
    numbers.join(", ")
}

fn come_back(wait: Duration) -> String {
    let minutes = wait.as_secs().div_ceil(60);
    let after = text::counted(usize::try_from(minutes).unwrap_or(usize::MAX), "minute");
    match Timestamp::now().checked_add(wait) {
        Ok(moment) => format!("in {after}, after {} UTC", moment.strftime("%H:%M")),
        Err(_) => format!("in {after}"),
    }
}
