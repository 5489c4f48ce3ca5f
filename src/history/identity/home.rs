//! What "this repository" is: its forge, its names past and present, and its tracker's keys.

use serde::{Deserialize, Serialize};

use crate::config::Project;
use crate::model::Platform;

/// What the history itself tells.
#[derive(Serialize, Deserialize)]
pub struct Learned {
    /// See `host_of`.
    pub host: Option<Platform>,
    /// The forge that most recent messages come from.
    pub written_on: Option<Platform>,
    pub names: Vec<String>,
    pub owners: Vec<String>,
    pub trackers: Vec<String>,
}

pub struct Home {
    project: Project,
    learned: Learned,
}

impl Home {
    pub(super) fn new(project: Project, learned: Learned) -> Self {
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
