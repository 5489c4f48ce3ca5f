//! GitHub and GitHub Enterprise, through the queries in `github.graphql`.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Ask, Client, Item, Listing, Page, owner_and_name, written_time};
use super::github_errors::{Complaint, Damage};
use super::github_nodes::{Node, Repository};
use crate::forge::error::SyncError;
use crate::forge::net::{Attempt, Fault, Http, Variables, find_token};
use crate::forge::records::{List, Number, Permission, Record};
use crate::forge::site::Site;
use crate::model::{Platform, Space};

const QUERIES: &str = include_str!("github.graphql");
/// The most that GitHub allows.
const LARGEST_PAGE: u32 = 100;

pub struct GitHub {
    http: Http,
    endpoint: String,
    owner: String,
    name: String,
    /// What the token has been found to lack.
    lacks: Vec<Permission>,
}

struct Query {
    operation: &'static str,
    variables: Value,
}

/// How much of each item is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Whole,
    WithoutCommits,
    NumberAlone,
}

#[derive(Deserialize)]
struct Answer {
    data: Option<Data>,
    errors: Option<Vec<Complaint>>,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<Repository>,
}

impl GitHub {
    pub fn new(site: &Site, variable: Variables) -> Result<Self, SyncError> {
        let path = site.full_path();
        let (sub_path, owner, name) = owner_and_name(&path)?;
        let host = site.host().to_owned();
        let token = find_token(Platform::GitHub, &host, variable)?;
        let token = token.ok_or(SyncError::NoToken { host })?;
        let (origin, endpoint) = endpoint(site, sub_path);
        Ok(Self {
            http: Http::new(&origin, Some(token), variable)?,
            endpoint,
            owner: owner.to_owned(),
            name: name.to_owned(),
            lacks: Vec::new(),
        })
    }

    /// Also gives the forge's clock.
    fn send(
        &self,
        query: &Query,
        detail: Detail,
        attempt: &Attempt,
    ) -> Result<(Option<Repository>, Damage, Option<i64>), Fault> {
        let mut variables = query.variables.clone();
        variables["owner"] = json!(self.owner);
        variables["name"] = json!(self.name);
        variables["commits"] = json!(detail == Detail::Whole && self.may_read_commits());
        variables["fields"] = json!(detail != Detail::NumberAlone);
        let request =
            json!({"query": QUERIES, "operationName": query.operation, "variables": variables});
        let reply = self.http.post(&self.endpoint, &request, attempt)?;
        let reply = self.http.judge(reply)?;
        if reply.status == 404 {
            let cause = format!("it has no GitHub API at {}", self.endpoint);
            return Err(self.http.unusable(&cause).into());
        }
        let answer: Answer = self.http.parse(&reply)?;
        let path = format!("{}/{}", self.owner, self.name);
        let complaints = answer.errors.unwrap_or_default();
        let damage = Damage::of(&complaints, &reply, &self.http, &path)?;
        let repository = answer.data.and_then(|data| data.repository);
        Ok((repository, damage, reply.clock()))
    }

    fn may_read_commits(&self) -> bool {
        !self.lacks.contains(&Permission::Contents)
    }

    /// `None` when the list is kept from this token, or nothing has the number.
    fn read(
        &mut self,
        query: &Query,
        detail: Detail,
        attempt: &Attempt,
    ) -> Result<Option<Page>, Fault> {
        let (repository, damage, clock) = self.send(query, detail, attempt)?;
        if damage.is_absent {
            return Ok(None);
        }
        let unusable = |cause| Fault::Passing(self.http.unusable(cause));
        let repository = repository.ok_or_else(|| unusable("the repository is missing"))?;
        let (nodes, next, total) = match repository.list {
            Some(list) => {
                let next = list.page_info.next().map_err(unusable)?;
                (list.nodes, next, Some(list.total_count))
            }
            None if query.variables["number"].is_number() => (vec![repository.item], None, None),
            None => return Err(unusable("the list is missing")),
        };
        // Every sync reads a list's first page, so each one judges the token by the same evidence.
        if query.variables["cursor"].is_null() {
            for permission in [Permission::Contents, Permission::Issues] {
                if damage.mostly_needs(permission, nodes.len()) && !self.lacks.contains(&permission)
                {
                    self.lacks.push(permission);
                }
            }
        }
        let flaws = damage.flaws.iter();
        let flaws = flaws.filter(|flaw| flaw.needs.is_none_or(|it| !self.lacks.contains(&it)));
        let causes: FxHashMap<_, _> = flaws.map(|flaw| (flaw.place, &flaw.cause)).collect();
        let items = nodes.iter().enumerate().map(|(place, node)| {
            let item = Item::decode(node, Node::into_record, &self.http);
            match causes.get(&place) {
                Some(cause) => item.flawed(cause),
                None => item,
            }
        });
        Ok(Some(Page {
            items: items.collect(),
            next,
            total,
            clock,
            lacks: self.lacks.clone(),
        }))
    }

    /// One failing field turns its whole item into a null, so a page with nulls is asked for again
    /// with fewer fields. The list may have moved meanwhile, so the later page counts, with the
    /// fuller items of the earlier one.
    fn read_most(&mut self, query: &Query, attempt: &Attempt) -> Result<Option<Page>, Fault> {
        let Some(mut page) = self.read(query, Detail::Whole, attempt)? else {
            return Ok(None);
        };
        for detail in [Detail::WithoutCommits, Detail::NumberAlone] {
            let null = page.items.iter().find(|item| item.number().is_none());
            let Some(Item::Unread { cause, .. }) = null else {
                break;
            };
            let cause = cause.clone();
            let Some(later) = self.read(query, detail, attempt)? else {
                break;
            };
            let numbered = |item: Item| Some((item.number()?, item));
            let mut fuller: FxHashMap<_, _> = page.items.into_iter().filter_map(numbered).collect();
            let items = later.items.into_iter().map(|item| {
                let earlier = item.number().and_then(|number| fuller.remove(&number));
                earlier.unwrap_or_else(|| self.lessened(item, &cause))
            });
            page = Page {
                items: items.collect(),
                ..later
            };
        }
        Ok(Some(page))
    }

    /// An item that came with fewer fields, because of `cause`.
    fn lessened(&self, item: Item, cause: &str) -> Item {
        match item {
            Item::Whole(Record::Issue(_)) => item,
            Item::Whole(_) if !self.may_read_commits() => item,
            _ => item.flawed(cause),
        }
    }
}

impl Query {
    fn for_page(ask: Ask) -> Self {
        let (operation, state) = match ask.list {
            List::Pulls => ("Pulls", Some("MERGED")),
            List::ClosedPulls => ("Pulls", Some("CLOSED")),
            List::Issues => ("Issues", None),
        };
        let (cursor, since) = (ask.cursor, ask.since.map(written_time));
        Self {
            operation,
            variables: json!({"state": state, "cursor": cursor, "size": ask.size, "since": since}),
        }
    }
}

impl Client for GitHub {
    fn http(&self) -> &Http {
        &self.http
    }

    fn listing(&self, list: List) -> Option<Listing> {
        Some(Listing {
            largest_page: LARGEST_PAGE,
            is_by_change: true,
            obeys_since: list == List::Issues,
        })
    }

    fn page(&mut self, ask: Ask, attempt: &Attempt) -> Result<Option<Page>, Fault> {
        self.read_most(&Query::for_page(ask), attempt)
    }

    fn step_over(&mut self, ask: Ask, cause: &str, attempt: &Attempt) -> Result<Page, Fault> {
        let query = Query::for_page(ask);
        let page = match self.read(&query, Detail::WithoutCommits, attempt) {
            Err(Fault::Passing(_)) => self.read(&query, Detail::NumberAlone, attempt),
            page => page,
        };
        let page = page?.ok_or_else(|| self.http.failing(cause))?;
        let items = page.items.into_iter();
        Ok(Page {
            items: items.map(|item| self.lessened(item, cause)).collect(),
            ..page
        })
    }

    fn numbered(&mut self, number: Number, attempt: &Attempt) -> Result<Page, Fault> {
        // GraphQL's integers have 32 bits with a sign, so nothing has a larger number.
        let Ok(number) = i32::try_from(number.value) else {
            return Ok(Page::default());
        };
        let query = Query {
            operation: "Numbered",
            variables: json!({"number": number}),
        };
        Ok(self.read_most(&query, attempt)?.unwrap_or_default())
    }

    fn commit_messages(&mut self, value: u32, attempt: &Attempt) -> Result<Vec<String>, Fault> {
        let space = Space::Pull;
        match self.numbered(Number { space, value }, attempt)?.items.pop() {
            _ if !self.may_read_commits() => Err(self.http.refused("the commits").into()),
            Some(Item::Whole(Record::Pull(pull))) => Ok(pull.subjects.unwrap_or_default()),
            Some(Item::Partial { cause, .. } | Item::Unread { cause, .. }) => {
                Err(self.http.failing(&cause).into())
            }
            _ => Ok(Vec::new()),
        }
    }

    fn parent(&mut self, attempt: &Attempt) -> Result<Option<String>, Fault> {
        let query = Query {
            operation: "Parent",
            variables: json!({}),
        };
        let (repository, ..) = self.send(&query, Detail::Whole, attempt)?;
        Ok(repository.and_then(|repository| Some(repository.parent?.url)))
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
