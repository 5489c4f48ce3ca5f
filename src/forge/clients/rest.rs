//! Requests under one repository's address in a REST API, for GitLab and Gitea.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::forge::error::SyncError;
use crate::forge::net::{Http, Reply, Variables, find_token, persist};
use crate::forge::site::Site;
use crate::forge::watcher::Watcher;
use crate::model::Platform;

pub struct Rest<'a> {
    pub http: Http,
    watcher: &'a dyn Watcher,
    repository: String,
    /// The path of the repository in the API.
    base: String,
    /// Other paths that it may have, because a web address doesn't show where a sub-path ends.
    other_bases: Vec<String>,
    /// Whether `base` has answered. From then on, a 404 is about the thing that was asked for.
    is_confirmed: bool,
}

/// Both forges give a repository an `id`, which tells it from another program's page.
#[derive(Deserialize)]
struct Repository {
    id: u64,
}

impl<'a> Rest<'a> {
    pub fn new(
        site: &Site,
        platform: Platform,
        (base, other_bases): (String, Vec<String>),
        variable: Variables,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, SyncError> {
        let token = find_token(platform, site.host(), variable)?;
        Ok(Self {
            http: Http::new(site.origin(), token, variable)?,
            watcher,
            repository: site.path.clone(),
            base,
            other_bases,
            is_confirmed: false,
        })
    }

    /// `None` when the repository is there but this part of it is not.
    pub fn get<T: DeserializeOwned>(
        &mut self,
        tail: &str,
    ) -> Result<Option<(T, Reply)>, SyncError> {
        let answer = self.fetch(&format!("{}{tail}", self.base));
        if matches!(answer, Ok(Some(_))) {
            self.is_confirmed = true;
        }
        if self.is_confirmed || !may_be_the_wrong_place(&answer) {
            return answer;
        }
        if self.holds_the_repository(&self.base)? {
            self.is_confirmed = true;
            return answer;
        }
        for base in std::mem::take(&mut self.other_bases) {
            if self.holds_the_repository(&base)? {
                (self.base, self.is_confirmed) = (base, true);
                return self.get(tail);
            }
        }
        answer?;
        Err(self.http.no_repository(&self.repository))
    }

    /// Whether the repository itself has answered, so that a refusal is about one part of it.
    pub fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    fn holds_the_repository(&self, base: &str) -> Result<bool, SyncError> {
        match self.fetch::<Repository>(base) {
            Ok(Some((repository, _))) => {
                log::debug!("repository {} is at {base}", repository.id);
                Ok(true)
            }
            answer if may_be_the_wrong_place(&answer) => Ok(false),
            answer => answer.map(|_| false),
        }
    }

    fn fetch<T: DeserializeOwned>(&self, path: &str) -> Result<Option<(T, Reply)>, SyncError> {
        let reply = persist(self.http.host(), self.watcher, |time| {
            self.http.get(path, time)
        })?;
        if reply.status == 404 {
            return Ok(None);
        }
        Ok(Some((self.http.parse(&reply)?, reply)))
    }
}

/// How a server answers for a path outside its API, or for a repository that it doesn't have.
fn may_be_the_wrong_place<T>(answer: &Result<Option<T>, SyncError>) -> bool {
    matches!(
        answer,
        Ok(None)
            | Err(SyncError::Refused { .. }
                | SyncError::Unusable { .. }
                | SyncError::Redirected { .. })
    )
}
