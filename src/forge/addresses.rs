//! The addresses of a site's PRs, issues and commits, as each forge lays them out.

use super::hosts::Pages;
use super::site::Site;
use crate::model::{Platform, Space};

impl Site {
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
        let origin = format!("{}{}", site.origin(), site.sub_path);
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
            // These forges have no repository without an owner, so this host is not one of them.
            None if !self.path.contains('/')
                && matches!(
                    platform,
                    Platform::GitHub | Platform::GitLab | Platform::Gitea
                ) =>
            {
                None
            }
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
        Some(format!("{}{}/{page}/{hash}", site.origin(), site.sub_path))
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
