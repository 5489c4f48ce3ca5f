//! One invented repository, `acme/kite`, served in the dialects of all three forges at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::server::{Request, Response, serve};

pub const TOKEN: &str = "invented-token-for-the-kite";
/// Item N was last changed N hours after this.
pub const START: i64 = 1_600_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Merged,
    Closed,
    Open,
    Issue,
}

#[derive(Clone)]
pub struct Item {
    pub number: u32,
    pub kind: Kind,
    pub title: String,
    pub body: String,
    pub commit: String,
    pub label: &'static str,
    pub updated: i64,
    pub ended: i64,
    /// GitLab shows it only to those who have a token.
    pub is_confidential: bool,
}

type Fault = Box<dyn FnMut(&Request) -> Option<Response> + Send>;
type Meddling = Box<dyn FnMut(&Request, &mut Response) + Send>;

#[derive(Default)]
pub struct State {
    pub items: BTreeMap<u32, Item>,
    pub requests: Vec<Request>,
    pub sub_path: &'static str,
    /// The name of the repository that this one is a fork of.
    pub parent: Option<&'static str>,
    fault: Option<Fault>,
    meddling: Option<Meddling>,
    edits: i64,
}

pub struct Forge {
    pub origin: String,
    state: Arc<Mutex<State>>,
}

impl Forge {
    /// The merged PRs have the first numbers, and the issues the next.
    pub fn new(pulls: u32, issues: u32) -> Self {
        let item = |number: u32| Item {
            number,
            kind: if number <= pulls {
                Kind::Merged
            } else {
                Kind::Issue
            },
            title: format!("Title {number}"),
            body: format!("Body\r\n{number}"),
            commit: format!("{number:040x}"),
            label: "cloth",
            updated: START + 3600 * i64::from(number),
            ended: START,
            is_confidential: false,
        };
        let state = Arc::new(Mutex::new(State {
            items: (1..=pulls + issues)
                .map(|number| (number, item(number)))
                .collect(),
            ..State::default()
        }));
        let served = Arc::clone(&state);
        let origin = serve(move |request| served.lock().unwrap().answer(&request));
        Self { origin, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Changes an item, which makes it the newest.
    pub fn edit(&self, number: u32, change: impl FnOnce(&mut Item)) {
        let mut state = self.state();
        state.edits += 1;
        let updated = START + 3600 * (10_000 + state.edits);
        let item = state.items.get_mut(&number).unwrap();
        item.updated = updated;
        change(item);
    }

    /// `fault` sees each request first, and may answer it.
    pub fn fail(&self, fault: impl FnMut(&Request) -> Option<Response> + Send + 'static) {
        self.state().fault = Some(Box::new(fault));
    }

    /// `meddling` sees each answer that no fault gave, and may change it.
    pub fn meddle(&self, meddling: impl FnMut(&Request, &mut Response) + Send + 'static) {
        self.state().meddling = Some(Box::new(meddling));
    }

    /// The next requests get these answers.
    pub fn fail_with(&self, responses: Vec<Response>) {
        let mut responses = responses.into_iter();
        self.fail(move |_| responses.next());
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state().requests)
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Response {
        self.requests.push(request.clone());
        if let Some(response) = self.fault.as_mut().and_then(|fault| fault(request)) {
            return response;
        }
        let sent = request.authorization.as_ref();
        if sent.is_some_and(|sent| *sent != format!("Bearer {TOKEN}")) {
            return Response::new(401, json!({"message": "Bad credentials"}));
        }
        let path = request.path.strip_prefix(self.sub_path).unwrap_or("");
        let found = if path == "/api/graphql" {
            Some(Response::new(200, self.github(&request.json)))
        } else if let Some(tail) = path.strip_prefix("/api/v4/projects/acme%2Fkite") {
            self.gitlab(tail, request)
        } else if let Some(tail) = path.strip_prefix("/api/v4/projects/7") {
            self.gitlab(tail, request)
        } else if let Some(tail) = path.strip_prefix("/api/v1/repos/acme/kite") {
            self.gitea(tail, request)
        } else {
            None
        };
        let mut response = found.unwrap_or(Response::new(404, json!({"message": "Not found"})));
        if let Some(meddling) = &mut self.meddling {
            meddling(request, &mut response);
        }
        response
    }

    /// `field` is what the forge calls a web address.
    fn parent(&self, field: &str) -> Option<Value> {
        Some(json!({field: format!("https://code.invalid/{}", self.parent?)}))
    }

    fn newest_first(&self, kinds: &[Kind], since: Option<&str>) -> Vec<&Item> {
        let since = since.map_or(0, seconds);
        let mut items: Vec<_> = self.items.values().collect();
        items.retain(|item| kinds.contains(&item.kind) && item.updated >= since);
        items.sort_by_key(|item| Reverse((item.updated, item.number)));
        items
    }

    fn one(&self, number: &str, is_issue: bool) -> Option<&Item> {
        let item = self.items.get(&number.parse().ok()?);
        item.filter(|item| (item.kind == Kind::Issue) == is_issue)
    }

    fn github(&self, request: &Value) -> Value {
        let variables = &request["variables"];
        let missing = |path: &[&str]| json!([{"type": "NOT_FOUND", "message": "No", "path": path}]);
        if variables["name"] != "kite" {
            return json!({"data": {"repository": null}, "errors": missing(&["repository"])});
        }
        if request["operationName"] == "Parent" {
            return json!({"data": {"repository": {"parent": self.parent("url")}}});
        }
        let node = |item: &Item| {
            let mut node = github_node(item);
            node.as_object_mut()
                .unwrap()
                .retain(|field, _| match &**field {
                    "__typename" | "number" => true,
                    "commits" => variables["commits"] == true,
                    _ => variables["fields"] == true,
                });
            node
        };
        if let Some(number) = variables["number"].as_u64() {
            let item = self.items.get(&(number as u32)).map(node);
            let errors = item.is_none().then(|| missing(&["repository", "item"]));
            return json!({"data": {"repository": {"item": item}}, "errors": errors});
        }
        let mut items = match variables["state"].as_str() {
            Some("MERGED") => self.newest_first(&[Kind::Merged], None),
            Some(_) => self.newest_first(&[Kind::Closed], None),
            None => self.newest_first(&[Kind::Issue], variables["since"].as_str()),
        };
        let total = items.len();
        if let Some(cursor) = variables["cursor"].as_str() {
            let cursor = serde_json::from_str(cursor).unwrap();
            items.retain(|item| (item.updated, item.number) < cursor);
        }
        let page = &items[..items
            .len()
            .min(variables["size"].as_u64().unwrap() as usize)];
        let end = page
            .last()
            .map(|item| json!([item.updated, item.number]).to_string());
        json!({"data": {"repository": {"list": {
            "totalCount": total,
            "pageInfo": {"hasNextPage": page.len() < items.len(), "endCursor": end},
            "nodes": page.iter().copied().map(node).collect::<Value>(),
        }}}})
    }

    fn gitlab(&self, tail: &str, request: &Request) -> Option<Response> {
        let repository = json!({"id": 7, "forked_from_project": self.parent("web_url")});
        let kinds: &[_] = match tail.split('/').skip(1).collect::<Vec<_>>()[..] {
            [] => return Some(Response::new(200, repository)),
            ["merge_requests"] => &[Kind::Merged, Kind::Closed, Kind::Open],
            ["issues"] => &[Kind::Issue],
            [list, number] => {
                let item = self.one(number, list == "issues")?;
                return Some(Response::new(200, gitlab_json(item)));
            }
            _ => {
                return Some(Response::new(
                    200,
                    json!([{"message": LAST}, {"message": FIRST}]),
                ));
            }
        };
        let parameter = |name: &str| request.query.get(name).map(String::as_str);
        let mut items = self.newest_first(kinds, parameter("updated_after"));
        items.retain(|item| !item.is_confidential || request.authorization.is_some());
        items.retain(|item| item.updated <= parameter("updated_before").map_or(i64::MAX, seconds));
        let page: usize = request.query["page"].parse().unwrap();
        let size: usize = request.query["per_page"].parse().unwrap();
        let shown = items.iter().skip((page - 1) * size).take(size);
        let next = (page * size < items.len()).then(|| (page + 1).to_string());
        let response = Response::new(200, shown.copied().map(gitlab_json).collect::<Value>());
        let response = response.with("X-Next-Page", next.unwrap_or_default());
        Some(response.with("X-Total", items.len()))
    }

    /// Like a server whose administrator lowered the limit, it cuts pages to 40 without a word.
    fn gitea(&self, tail: &str, request: &Request) -> Option<Response> {
        let since = request.query.get("since").map(String::as_str);
        let repository = json!({"id": 7, "parent": self.parent("html_url")});
        let items = match tail.split('/').skip(1).collect::<Vec<_>>()[..] {
            [] => return Some(Response::new(200, repository)),
            ["pulls"] => self.newest_first(&[Kind::Merged, Kind::Closed], None),
            ["issues"] => {
                let mut issues = self.newest_first(&[Kind::Issue], since);
                issues.sort_by_key(|issue| Reverse(issue.number));
                issues
            }
            [list, number] => {
                let mut json = gitea_json(self.one(number, list == "issues")?);
                json["merged_by"] = json!({"id": 2, "login": "reed"});
                return Some(Response::new(200, json));
            }
            _ => {
                let commits = [LAST, FIRST].map(|message| json!({"commit": {"message": message}}));
                return Some(Response::new(200, json!(commits)).with("X-Total-Count", 2));
            }
        };
        let page: usize = request.query["page"].parse().unwrap();
        let size = request.query["limit"].parse::<usize>().unwrap().min(40);
        let shown = items.iter().skip((page - 1) * size).take(size);
        let response = Response::new(200, shown.copied().map(gitea_json).collect::<Value>());
        Some(response.with("X-Total-Count", items.len()))
    }
}

/// The messages of each PR's two commits.
const FIRST: &str = "Cut the sail\n\nTo size.";
const LAST: &str = "Sew the sail\n";

fn seconds(written: &str) -> i64 {
    written.parse::<Timestamp>().unwrap().as_second()
}

fn written(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap().to_string()
}

impl Item {
    fn merged<T>(&self, value: T) -> Option<T> {
        (self.kind == Kind::Merged).then_some(value)
    }

    fn closed_at(&self) -> Option<String> {
        (self.kind != Kind::Open).then(|| written(self.ended))
    }
}

pub fn github_node(item: &Item) -> Value {
    let link = |repo| json!({"number": 900, "repository": {"nameWithOwner": repo}});
    json!({
        "__typename": if item.kind == Kind::Issue { "Issue" } else { "PullRequest" },
        "number": item.number, "title": item.title, "body": item.body, "state": "CLOSED",
        "merged": item.kind == Kind::Merged,
        "mergedAt": item.merged(written(item.ended)), "closedAt": item.closed_at(),
        "updatedAt": written(item.updated),
        "baseRefName": "main", "headRefName": "sail",
        "repository": {"nameWithOwner": "Acme/Kite"},
        "author": {"__typename": "Bot", "login": "project_7_bot_a1"},
        "mergedBy": {"__typename": "User", "login": "reed"},
        "mergeCommit": item.merged(json!({"oid": item.commit})),
        "milestone": {"title": "Autumn"},
        "labels": {"nodes": [{"name": item.label}]},
        "closingIssuesReferences": {"nodes": [link("Acme/Kite"), link("acme/string")]},
        "commits": {"nodes": [{"commit": {"message": FIRST}}, {"commit": {"message": LAST}}]},
    })
}

pub fn gitlab_json(item: &Item) -> Value {
    json!({
        "id": 5_000 + item.number, "iid": item.number,
        "title": item.title, "description": item.body,
        "state": match item.kind {
            Kind::Merged => "merged",
            Kind::Open => "opened",
            _ => "closed",
        },
        "merged_at": item.merged(written(item.ended)), "closed_at": item.closed_at(),
        "updated_at": written(item.updated),
        "target_branch": "main", "source_branch": "sail",
        "author": {"username": "project_7_bot_a1"}, "merge_user": {"username": "reed"},
        "merge_commit_sha": null, "squash_commit_sha": null, "sha": item.commit,
        "milestone": {"title": "Autumn"}, "labels": [item.label],
    })
}

fn gitea_json(item: &Item) -> Value {
    json!({
        "number": item.number, "title": item.title, "body": item.body,
        "state": if item.kind == Kind::Open { "open" } else { "closed" },
        "merged": item.kind == Kind::Merged,
        "merged_at": item.merged("2020-09-13T14:26:40+02:00"), "closed_at": item.closed_at(),
        "updated_at": written(item.updated),
        "base": {"label": "main"}, "head": {"label": "sail", "ref": "refs/pull/1/head"},
        "user": {"id": -2, "login": "project_7_bot_a1"}, "merged_by": null,
        "merge_commit_sha": item.merged(&item.commit),
        "milestone": {"title": "Autumn"}, "labels": [{"name": item.label}],
    })
}
