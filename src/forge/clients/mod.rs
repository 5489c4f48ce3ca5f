//! A client for each forge that can be synced, behind one interface.

mod client;
mod gitea;
mod github;
mod github_nodes;
mod gitlab;
mod rest;

pub use client::{Client, Page};

use super::error::SyncError;
use super::net::Variables;
use super::site::Site;
use super::watcher::Watcher;
use crate::model::Platform;

pub fn can_be_synced(platform: Platform) -> bool {
    matches!(
        platform,
        Platform::GitHub | Platform::GitLab | Platform::Gitea
    )
}

/// Finds the site's token and prepares its client. It makes no request yet.
pub fn connect<'a>(
    site: &Site,
    platform: Platform,
    variable: Variables,
    watcher: &'a dyn Watcher,
) -> Result<Box<dyn Client + 'a>, SyncError> {
    Ok(match platform {
        Platform::GitHub => Box::new(github::GitHub::new(site, variable, watcher)?),
        Platform::GitLab => Box::new(gitlab::GitLab::new(site, variable, watcher)?),
        Platform::Gitea => Box::new(gitea::Gitea::new(site, variable, watcher)?),
        other => return Err(SyncError::Unsupported(other)),
    })
}
