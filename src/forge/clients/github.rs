//! GitHub and GitHub Enterprise, through the queries in `github.graphql`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Client, Page, owner_and_name, reaches_before, written_time};
use super::github_nodes::{Item, Repository};
use crate::forge::error::SyncError;
use crate::forge::net::{Fault, Http, Reply, Variables, find_token, persist};
use crate::forge::records::{List, Number, Record};
use crate::forge::site::Site;
use crate::forge::watcher::Watcher;
use crate::model::{Platform, Space};

const QUERIES: &str = include_str!("github.graphql");
/// The most that GitHub allows.
const LARGEST_PAGE: u32 = 100;
/// A page that timed out grows back by this much after each success, so one heavy PR doesn't slow the rest.
const PAGE_GROWTH: u32 = 10;

pub struct GitHub<'a> {
    http: Http,
    watcher: &'a dyn Watcher,
    endpoint: String,
    owner: String,
    name: String,
    page_size: u32,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    data: Value,
    errors: Option<Vec<Complaint>>,
}

#[derive(Deserialize)]
struct Complaint {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    message: String,
    path: Option<Vec<Value>>,
}

impl<'a> GitHub<'a> {
    pub fn new(
        site: &Site,
        variable: Variables,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, SyncError> {
        let path = site.full_path();
        let (sub_path, owner, name) = owner_and_name(&path)?;
        let host = site.host().to_owned();
        let token = find_token(Platform::GitHub, &host, variable)?;
        let token = token.ok_or(SyncError::NoToken { host })?;
        let (origin, endpoint) = endpoint(site, sub_path);
        Ok(Self {
            http: Http::new(&origin, Some(token), variable)?,
            watcher,
            endpoint,
            owner: owner.to_owned(),
            name: name.to_owned(),
            page_size: LARGEST_PAGE,
        })
    }

    /// Gives the answer and the forge's clock. Each failure that may pass halves the page.
    fn query(
        &mut self,
        operation: &str,
        mut variables: Value,
    ) -> Result<(Repository, Option<i64>), SyncError> {
        variables["owner"] = json!(self.owner);
        variables["name"] = json!(self.name);
        let mut size = self.page_size;
        let answer = persist(self.http.host(), self.watcher, |time| {
            variables["size"] = json!(size);
            let request =
                json!({"query": QUERIES, "operationName": operation, "variables": variables});
            let reply = self.http.post(&self.endpoint, &request, time);
            let answer = reply.and_then(|reply| Ok((self.read(&reply)?, reply.clock())));
            if matches!(answer, Err(Fault::Passing(_))) {
                size = size.div_ceil(2);
            }
            answer
        });
        self.page_size = (size + PAGE_GROWTH).min(LARGEST_PAGE);
        answer
    }

    /// GitHub reports most failures inside a 200, often beside a part of the data.
    fn read(&self, reply: &Reply) -> Result<Repository, Fault> {
        if reply.status == 404 {
            let cause = format!("it has no GitHub API at {}", self.endpoint);
            return Err(self.http.unusable(&cause).into());
        }
        let mut answer: Answer = self.http.parse(reply).map_err(Fault::Passing)?;
        for complaint in answer.errors.iter().flatten() {
            self.weigh(complaint, reply)?;
        }
        let repository = answer.data.get_mut("repository").map(Value::take);
        serde_json::from_value(repository.unwrap_or_default())
            .map_err(|error| Fault::Passing(self.http.unusable(&error.to_string())))
    }

    /// `Ok` for a complaint that leaves the rest of the answer whole.
    fn weigh(&self, complaint: &Complaint, reply: &Reply) -> Result<(), Fault> {
        let said = &complaint.message;
        let is_about = |field: &str| complaint.path.iter().flatten().any(|step| step == field);
        let kind = complaint.kind.as_deref().unwrap_or("");
        if kind.starts_with("RATE_LIMIT") || said.to_lowercase().contains("rate limit") {
            return Err(Fault::Limited(reply.asked_wait()));
        }
        match kind {
            "NOT_FOUND" | "FORBIDDEN" if is_about("closingIssuesReferences") => {
                let said = self.http.quote(said);
                log::warn!("left out a link to an issue that this token can't see: {said}");
                Ok(())
            }
            "NOT_FOUND" if complaint.path == Some(vec![json!("repository"), json!("item")]) => {
                Ok(())
            }
            "NOT_FOUND" if !is_about("list") && !is_about("item") => {
                let path = format!("{}/{}", self.owner, self.name);
                Err(self.http.no_repository(&path).into())
            }
            "FORBIDDEN" | "INSUFFICIENT_SCOPES" => Err(self.http.refused(said).into()),
            "INVALID_CURSOR_ARGUMENTS" => Err(self.http.unusable(said).into()),
            _ => Err(match reply.asked_wait() {
                Some(wait) => Fault::Limited(Some(wait)),
                None => Fault::Passing(self.http.failing(said)),
            }),
        }
    }
}

impl Client for GitHub<'_> {
    fn page(
        &mut self,
        list: List,
        since: Option<i64>,
        cursor: Option<&str>,
    ) -> Result<Option<Page>, SyncError> {
        let (repository, clock) = match list {
            List::Pulls => self.query("Pulls", json!({"cursor": cursor}))?,
            List::Issues => {
                let since = since.map(written_time);
                self.query("Issues", json!({"cursor": cursor, "since": since}))?
            }
        };
        let Some(found) = repository.list else {
            return Err(self.http.unusable("the list is missing"));
        };
        let records: Vec<_> = found.nodes.into_iter().map(Item::into_record).collect();
        let goes_on = found.page_info.has_next_page && !reaches_before(&records, since);
        if goes_on && found.page_info.end_cursor.is_none() {
            return Err(self.http.unusable("the next page has no cursor"));
        }
        // PRs have no filter by time, so their count is always of all of them.
        let is_counted = list == List::Issues || since.is_none();
        Ok(Some(Page {
            records,
            next: found.page_info.end_cursor.filter(|_| goes_on),
            total: is_counted.then_some(found.total_count),
            clock,
        }))
    }

    fn numbered(&mut self, number: Number) -> Result<Vec<Record>, SyncError> {
        // GraphQL's integers have 32 bits with a sign, so nothing has a larger number.
        let Ok(number) = i32::try_from(number.value) else {
            return Ok(Vec::new());
        };
        let (repository, _) = self.query("Numbered", json!({"number": number}))?;
        Ok(repository.item.into_iter().map(Item::into_record).collect())
    }

    fn commit_messages(&mut self, value: u32) -> Result<Vec<String>, SyncError> {
        let space = Space::Pull;
        Ok(match self.numbered(Number { space, value })?.pop() {
            Some(Record::Pull(pull)) => pull.subjects.unwrap_or_default(),
            _ => Vec::new(),
        })
    }
}

/// The API's origin and path. GitHub's own sites have a host for it, and a private server a path.
fn endpoint(site: &Site, sub_path: &str) -> (String, String) {
    let host = site.host();
    if host == "github.com" || host.ends_with(".ghe.com") {
        (format!("https://api.{host}"), "/graphql".to_owned())
    } else {
        (site.origin().to_owned(), format!("{sub_path}/api/graphql"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_site_has_its_endpoint() {
        for (host, address) in [
            ("github.com", "https://api.github.com/graphql"),
            ("acme.ghe.com", "https://api.acme.ghe.com/graphql"),
            ("code.example.org", "https://code.example.org/api/graphql"),
        ] {
            let site = Site::from_remote(&format!("git@{host}:acme/kite")).unwrap();
            let (origin, path) = endpoint(&site, "");
            assert_eq!(origin + &path, address);
        }
    }
}
