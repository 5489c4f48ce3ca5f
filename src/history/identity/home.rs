//! What "this repository" is: its forge, its names past and present, and its tracker's keys.

use serde::{Deserialize, Serialize};

use crate::config::Project;
use crate::forge::platform_named_in;
use crate::message::Cited;
use crate::model::Platform;

/// What the history itself tells.
#[derive(Serialize, Deserialize)]
pub struct Learned {
    /// See `host_of`.
    pub(super) host: Option<Platform>,
    /// The forge that most recent messages come from.
    pub(super) written_on: Option<Platform>,
    /// Every forge that some message comes from.
    pub(super) forges: Vec<Platform>,
    /// What the server calls the repository, where that is only the end of the remote's path.
    pub(super) name_on_server: Option<String>,
    pub(super) names: Vec<String>,
    pub(super) owners: Vec<String>,
    pub(super) trackers: Vec<String>,
}

pub struct Home {
    project: Project,
    learned: Learned,
}

impl Home {
    pub(super) fn new(mut project: Project, learned: Learned) -> Self {
        if let Some(name) = &learned.name_on_server {
            project.site = project.site.map(|site| site.called(name));
        }
        Self { project, learned }
    }

    pub(super) fn learned(&self) -> &Learned {
        &self.learned
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The forge that it is on, if anything shows that.
    pub(in crate::history) fn host(&self) -> Option<Platform> {
        self.learned.host
    }

    /// The forge of messages whose format names none.
    pub fn platform(&self) -> Platform {
        let written_on = self.learned.written_on;
        written_on.unwrap_or_else(|| self.site_platform())
    }

    /// The forge that the remote's addresses are built for.
    pub fn site_platform(&self) -> Platform {
        (self.host())
            .or(self.learned.written_on)
            .unwrap_or(Platform::GitHub)
    }

    /// Whether a spelled-out repository is this one. No spelling at all means this one too.
    pub fn is_own(&self, repo: &str) -> bool {
        // Forges read a lone word as the owner or as the project, and fill in the other.
        let is_named = |name: &String| {
            let owner = name.split('/').next().unwrap_or(name);
            let spellings = [name, last_segment(name), owner];
            spellings.iter().any(|part| part.eq_ignore_ascii_case(repo))
        };
        repo.is_empty() || self.learned.names.iter().any(is_named)
    }

    /// Whether a spelled-out repository is surely not this one. Without a name of its own, none is.
    pub(in crate::history) fn is_another(&self, repo: &str) -> bool {
        !self.learned.names.is_empty() && !self.is_own(repo)
    }

    /// Whether an address is on a kind of server that this project has never been on. A repository
    /// there may have the same name, but its numbers are its own.
    pub fn is_elsewhere(&self, cited: Cited<'_>) -> bool {
        let host = cited.url.split('/').nth(2);
        let Some((host, site)) = host.zip(self.project.site.as_ref()) else {
            return false;
        };
        if host.eq_ignore_ascii_case(site.host()) {
            return false;
        }
        let has_been_on =
            |forge| forge == self.site_platform() || self.learned.forges.contains(&forge);
        match platform_named_in(&host.to_ascii_lowercase()) {
            Some(forge) => !has_been_on(forge),
            // Such a page names no repository. It is ours where the forge leaves issues to a tracker.
            None if cited.name.is_empty() => ![
                Platform::Gerrit,
                Platform::BitbucketServer,
                Platform::Azure,
                Platform::Phabricator,
            ]
            .into_iter()
            .any(has_been_on),
            None => false,
        }
    }

    pub fn is_owner(&self, login: &str) -> bool {
        let mut owners = self.learned.owners.iter();
        owners.any(|owner| owner.eq_ignore_ascii_case(login))
    }

    /// For a key in upper case.
    pub fn is_tracker_key(&self, key: &str) -> bool {
        let mut trackers = self.learned.trackers.iter();
        trackers.any(|prefix| prefix == key_prefix(key))
    }
}

pub fn last_segment(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

pub fn key_prefix(key: &str) -> &str {
    key.split('-').next().unwrap_or(key)
}
