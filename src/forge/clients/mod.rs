//! A client for each forge that can be synced, behind one interface.

mod client;
mod gitea;
mod github;
mod github_errors;
mod github_nodes;
mod gitlab;
mod rest;

pub use client::{Ask, Client, Item, Listing, Page};

use super::error::SyncError;
use super::net::Variables;
use super::site::Site;
use crate::model::Platform;

pub fn can_be_synced(platform: Platform) -> bool {
    matches!(
        platform,
        Platform::GitHub | Platform::GitLab | Platform::Gitea
    )
}

/// Finds the site's token and prepares its client. It makes no request yet.
pub fn connect(
    site: &Site,
    platform: Platform,
    variable: Variables,
) -> Result<Box<dyn Client>, SyncError> {
    Ok(match platform {
        Platform::GitHub => Box::new(github::GitHub::new(site, variable)?),
        Platform::GitLab => Box::new(gitlab::GitLab::new(site, variable)?),
        Platform::Gitea => Box::new(gitea::Gitea::new(site, variable)?),
        other => return Err(SyncError::Unsupported(other)),
    })
}
