//! Requests under one repository's address in a REST API, for GitLab and Gitea.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::{Item, Page};
use crate::forge::error::SyncError;
use crate::forge::net::{Attempt, Fault, Http, Reply, Variables, find_token};
use crate::forge::site::Site;
use crate::model::Platform;

/// A repository that was renamed and then moved takes two redirects. More are a loop.
const REDIRECTS: usize = 3;

/// `None` is a 404.
type Answer<T> = Result<Option<(T, Reply)>, Fault>;

pub struct Rest {
    pub http: Http,
    repository: String,
    paths: Paths,
    /// Whether `paths.base` has answered. From then on, a 404 is about the thing that was asked for.
    is_confirmed: bool,
}

pub struct Paths {
    /// What the path of every repository holds, such as `/api/v1/repos/`.
    pub api: &'static str,
    /// The path of this one.
    pub base: String,
    /// Other paths that it may have, because a web address doesn't show where a sub-path ends.
    pub others: Vec<String>,
}

/// Both forges give a repository an `id`, which tells it from another program's page.
#[derive(Deserialize)]
struct Repository {
    id: u64,
    #[serde(alias = "forked_from_project")]
    parent: Option<Parent>,
}

#[derive(Deserialize)]
struct Parent {
    #[serde(alias = "web_url")]
    html_url: Option<String>,
}

/// The page that starts at an offset. These APIs can only count pages from the top, so its size
/// must divide the offset.
pub struct Window {
    pub size: u64,
    pub page: u64,
}

impl Window {
    pub fn at(offset: u64, largest: u64) -> Self {
        let size = (1..=largest).rfind(|&size| offset.is_multiple_of(size));
        let size = size.unwrap_or(1);
        let page = (offset / size).saturating_add(1);
        Self { size, page }
    }
}

impl Rest {
    pub fn new(
        site: &Site,
        platform: Platform,
        paths: Paths,
        variable: Variables,
    ) -> Result<Self, SyncError> {
        let token = find_token(platform, site.host(), variable)?;
        Ok(Self {
            http: Http::new(site.origin(), token, variable)?,
            repository: site.path.clone(),
            paths,
            is_confirmed: false,
        })
    }

    /// `None` when the repository is there but this part of it is not.
    pub fn get<T: DeserializeOwned>(&mut self, tail: &str, attempt: &Attempt) -> Answer<T> {
        let answer = self.fetch(tail, attempt);
        if matches!(answer, Ok(Some(_))) {
            self.is_confirmed = true;
        }
        if self.is_confirmed || !may_be_the_wrong_place(&answer) {
            return answer;
        }
        if self.confirm(attempt)? {
            return answer;
        }
        let likeliest = self.paths.base.clone();
        for base in self.paths.others.clone() {
            self.paths.base = base;
            match self.confirm(attempt) {
                Ok(true) => return self.get(tail, attempt),
                outcome => {
                    // The next attempt starts from the likeliest path again.
                    self.paths.base.clone_from(&likeliest);
                    outcome?;
                }
            }
        }
        Err(match answer {
            Err(Fault::Passing(error) | Fault::Final(error)) => error.into(),
            _ => self.http.no_repository(&self.repository).into(),
        })
    }

    /// Like `get`, but a part that is kept from this token counts as absent too.
    pub fn get_if_allowed(&mut self, tail: &str, attempt: &Attempt) -> Answer<Value> {
        match self.get(tail, attempt) {
            Err(Fault::Final(error @ SyncError::Refused { .. })) if self.is_confirmed => {
                log::warn!("{error}");
                Ok(None)
            }
            answer => answer,
        }
    }

    /// One page of a list, with its items not yet decoded.
    pub fn list(&mut self, tail: &str, attempt: &Attempt) -> Answer<Vec<Value>> {
        match self.get_if_allowed(tail, attempt)? {
            Some((Value::Array(items), reply)) => Ok(Some((items, reply))),
            Some(_) => Err(Fault::Passing(self.http.unusable("it is no list"))),
            None => Ok(None),
        }
    }

    /// The page of one unread item, which leads to `next`, if the repository itself answers.
    pub fn step_over(
        &mut self,
        next: &impl Serialize,
        cause: &str,
        attempt: &Attempt,
    ) -> Result<Page, Fault> {
        match self.fetch::<Repository>("", attempt)? {
            Some(_) => Ok(Page {
                items: vec![Item::unnamed(cause)],
                next: Some(written_cursor(next)),
                ..Page::default()
            }),
            None => Err(self.http.no_repository(&self.repository).into()),
        }
    }

    pub fn parent(&mut self, attempt: &Attempt) -> Result<Option<String>, Fault> {
        let found = self.get::<Repository>("", attempt)?;
        Ok(found.and_then(|(repository, _)| repository.parent?.html_url))
    }

    /// The default stands for the top of a list.
    pub fn cursor<T: DeserializeOwned + Default>(&self, saved: Option<&str>) -> Result<T, Fault> {
        let read = saved.map_or(Ok(T::default()), serde_json::from_str);
        Ok(read.map_err(|_| self.http.unusable("the saved place is another forge's"))?)
    }

    /// Whether the repository is at `paths.base`.
    fn confirm(&mut self, attempt: &Attempt) -> Result<bool, Fault> {
        match self.fetch::<Repository>("", attempt) {
            Ok(Some((repository, _))) => {
                log::debug!("repository {} is at {}", repository.id, self.paths.base);
                self.is_confirmed = true;
                Ok(true)
            }
            answer if may_be_the_wrong_place(&answer) => Ok(false),
            answer => answer.map(|_| false),
        }
    }

    fn fetch<T: DeserializeOwned>(&mut self, tail: &str, attempt: &Attempt) -> Answer<T> {
        let mut reply = (self.http).get(&format!("{}{tail}", self.paths.base), attempt)?;
        for _ in 0..REDIRECTS {
            let Some(base) = self.new_base(&reply, tail) else {
                break;
            };
            reply = self.http.get(&format!("{base}{tail}"), attempt)?;
            self.paths.base = base;
        }
        let reply = self.http.judge(reply)?;
        if reply.status == 404 {
            return Ok(None);
        }
        Ok(Some((self.http.parse(&reply)?, reply)))
    }

    /// A renamed repository redirects to its new name or its id. Only that is taken from the
    /// redirect, so the same question goes to the same API on the same server.
    fn new_base(&self, reply: &Reply, tail: &str) -> Option<String> {
        let path = without_query(self.http.redirect_on_this_host(reply)?);
        let base = path.strip_suffix(without_query(tail))?;
        let is_in_the_api = base.contains(self.paths.api) && !base.contains("/../");
        is_in_the_api.then(|| base.to_owned())
    }
}

pub fn written_cursor(cursor: &impl Serialize) -> String {
    serde_json::json!(cursor).to_string()
}

fn without_query(address: &str) -> &str {
    address.split_once('?').map_or(address, |(path, _)| path)
}

/// How a server answers for a path outside its API, or for a repository that it doesn't have.
fn may_be_the_wrong_place<T>(answer: &Answer<T>) -> bool {
    use SyncError::{Redirected, Refused, Unusable};
    matches!(
        answer,
        Ok(None)
            | Err(Fault::Passing(Unusable { .. })
                | Fault::Final(Refused { .. } | Unusable { .. } | Redirected { .. }))
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_window_starts_at_its_offset(offset in 0..100_000_u64, largest in 1..=100_u64) {
            let Window { size, page } = Window::at(offset, largest);
            prop_assert!(size <= largest);
            prop_assert_eq!((page - 1) * size, offset);
        }
    }
}
