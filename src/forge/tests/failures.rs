//! Servers that fail, limit, redirect and lie.

use serde_json::{Value, json};

use super::forge::{Forge, TOKEN, github_node};
use super::server::Response;
use super::user::{NEWS, PLATFORMS, User, numbers};
use crate::limits;
use crate::model::Platform;

/// 1,445,412,480 seconds after the epoch.
const DATE: &str = "Wed, 21 Oct 2015 07:28:00 GMT";

fn github_page(nodes: Value, errors: Value) -> Response {
    let list = json!({"totalCount": 1, "pageInfo": {"hasNextPage": false}, "nodes": nodes});
    let answer = json!({"data": {"repository": {"list": list}}, "errors": errors});
    Response::new(200, answer)
}

#[test]
fn four_failures_are_retried_and_a_fifth_is_not() {
    for platform in PLATFORMS {
        let forge = Forge::new(3, 1);
        let user = User::new(&forge, platform);
        let failures = [502, 0, 504, 500, 0].map(|status| Response::new(status, "<html>"));
        forge.fail_with(failures[..4].to_vec());
        user.sync(NEWS).unwrap();
        assert_eq!(user.slept.take().as_secs(), 15);
        forge.fail_with(failures.to_vec());
        assert!(user.failure().starts_with("cannot reach 127.0.0.1:"));
        assert_eq!(user.counts(), (3, 1));
    }
}

#[test]
fn a_page_that_times_out_is_asked_for_in_halves() {
    let forge = Forge::new(70, 0);
    forge.fail_with(vec![Response::new(502, ""); 2]);
    User::new(&forge, Platform::GitHub).sync(NEWS).unwrap();
    let requests = forge.take_requests();
    let sizes = requests
        .iter()
        .map(|asked| asked.json["variables"]["size"].clone());
    assert_eq!(
        sizes.collect::<Value>(),
        json!([100, 50, 25, 100, 25, 25, 100])
    );
}

#[test]
fn an_answer_with_holes_is_not_taken_for_a_page() {
    let heavy = json!([{"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Too heavy"}]);
    for answer in [
        github_page(json!([]), heavy),
        github_page(json!([null]), json!(null)),
        Response::new(200, json!({"data": null})),
        Response::new(200, json!({"data": 3})),
        Response::new(200, "{\"data\": {\"repo"),
    ] {
        let forge = Forge::new(3, 0);
        forge.fail_with(vec![answer]);
        let user = User::new(&forge, Platform::GitHub);
        user.sync(NEWS).unwrap();
        assert_eq!(user.counts(), (3, 0));
    }
}

#[test]
fn a_link_to_a_hidden_issue_does_not_block_the_sync() {
    let forge = Forge::new(1, 0);
    let mut node = github_node(&forge.state().items[&1]);
    node["closingIssuesReferences"]["nodes"][1] = json!(null);
    let path = json!([
        "repository",
        "list",
        "nodes",
        0,
        "closingIssuesReferences",
        "nodes",
        1
    ]);
    let errors = json!([{"type": "FORBIDDEN", "message": "Hidden", "path": path}]);
    forge.fail_with(vec![github_page(json!([node]), errors)]);
    let user = User::new(&forge, Platform::GitHub);
    user.sync(NEWS).unwrap();
    assert_eq!(user.pull(1).closes.len(), 1);
}

#[test]
fn each_way_to_ask_for_a_pause_is_obeyed() {
    let limited = json!({"errors": [{"type": "RATE_LIMITED", "message": "Spent"}]});
    let secondary = json!({"message": "You have exceeded a secondary rate limit."});
    let dated = |status| Response::new(status, &limited).with("Date", DATE);
    for (answers, seconds) in [
        (vec![Response::new(429, "").with("Retry-After", 300)], 300),
        (vec![Response::new(503, "").with("Retry-After", 7)], 7),
        (
            vec![dated(403).with("Retry-After", DATE.replace(":00", ":09"))],
            9,
        ),
        (vec![dated(200).with("Retry-After", 3)], 3),
        (vec![Response::new(403, secondary); 2], 60 + 120),
        (
            vec![
                dated(429)
                    .with("RateLimit-Remaining", 0)
                    .with("RateLimit-Reset", 1_445_412_500),
            ],
            20,
        ),
    ] {
        let forge = Forge::new(1, 0);
        forge.fail_with(answers);
        let user = User::new(&forge, Platform::GitHub);
        user.sync(NEWS).unwrap();
        assert_eq!(user.slept.get().as_secs(), seconds);
    }
}

#[test]
fn a_long_limit_ends_the_sync_with_the_time_to_come_back() {
    let spent = Response::new(200, json!({"errors": [{"type": "RATE_LIMITED"}]}))
        .with("Date", DATE)
        .with("X-RateLimit-Remaining", 0)
        .with("X-RateLimit-Reset", 1_445_412_480 + 3_000);
    let asks_for = |seconds: u64| Response::new(429, "").with("Retry-After", seconds);
    for (answer, told, requests) in [
        (spent, "in 50 minutes, after ", 1),
        (asks_for(301), "in 6 minutes", 1),
        (asks_for(u64::MAX), "minutes", 1),
        (asks_for(0), "in 1 minute", 6),
    ] {
        let forge = Forge::new(1, 0);
        forge.fail(move |_| Some(answer.clone()));
        let failure = User::new(&forge, Platform::GitHub).failure();
        assert!(failure.contains(told), "{failure}");
        assert_eq!(forge.take_requests().len(), requests);
    }
}

#[test]
fn a_wrong_token_is_blamed_once() {
    for platform in PLATFORMS {
        let forge = Forge::new(1, 0);
        let mut user = User::new(&forge, platform);
        user.token = Some("expired");
        assert!(user.failure().contains("the token from MERGELOG_TOKEN"));
        assert_eq!(forge.take_requests().len(), 1);
    }
}

#[test]
fn no_token_follows_a_redirect_and_no_request_leaves_the_server() {
    for platform in PLATFORMS {
        let (forge, other) = (Forge::new(1, 0), Forge::new(1, 0));
        let elsewhere = format!("{}/api", other.origin);
        for location in [elsewhere.replace("http:", ""), elsewhere] {
            forge.fail(move |_| Some(Response::new(307, "").with("Location", &location)));
            assert!(
                User::new(&forge, platform)
                    .failure()
                    .contains("redirects to")
            );
        }
        assert!(other.take_requests().is_empty());
    }
}

#[test]
fn a_renamed_gitlab_project_is_asked_again_under_its_id_with_the_token() {
    let forge = Forge::new(1, 1);
    forge.edit(2, |item| item.is_confidential = true);
    // As behind a proxy, it doesn't know its own scheme.
    let origin = forge.origin.replace("http:", "https:");
    forge.fail(move |asked| {
        let tail = asked.path.strip_prefix("/api/v4/projects/acme%2Fkite")?;
        let location = format!("{origin}/api/v4/projects/7{tail}?page=1");
        Some(Response::new(301, "").with("Location", location))
    });
    let user = User::new(&forge, Platform::GitLab);
    assert!(user.warnings().is_empty());
    assert_eq!((user.counts(), forge.take_requests().len()), ((1, 1), 3));
}

#[test]
fn a_redirect_is_taken_only_for_a_new_name_in_the_same_api() {
    for (location, is_taken) in [
        ("/api/v1/repos/acme/kite/pulls/1", true),
        ("/user/login", false),
        ("/pages/pulls/1", false),
        ("/api/v1/repos/../../../pages/pulls/1", false),
    ] {
        let forge = Forge::new(1, 0);
        let moved = Response::new(301, "").with("Location", location);
        forge.fail(move |asked| asked.path.contains("/glider").then(|| moved.clone()));
        let mut user = User::new(&forge, Platform::Gitea);
        user.site.path = "acme/glider".to_owned();
        assert_eq!(user.sync(&numbers(&[1])).is_ok(), is_taken, "{location}");
        let requests = forge.take_requests();
        let is_followed = requests.iter().any(|asked| asked.path == location);
        assert_eq!(is_followed, is_taken, "{location}");
        assert!(requests.iter().all(|asked| asked.authorization.is_some()));
    }
}

#[test]
fn a_spent_limit_suggests_a_token_to_those_without_one() {
    for token in [None, Some(TOKEN)] {
        let forge = Forge::new(1, 0);
        forge.fail(|_| Some(Response::new(429, "").with("Retry-After", 3_000)));
        let mut user = User::new(&forge, Platform::GitLab);
        user.token = token;
        assert_eq!(user.failure().contains("MERGELOG_TOKEN"), token.is_none());
    }
}

#[test]
fn the_forges_words_are_passed_on_without_the_token_or_escapes() {
    for platform in PLATFORMS {
        let forge = Forge::new(1, 0);
        let said = json!({"message": format!("Policy \x1b[2J forbids {TOKEN}")});
        // JSON can spell a token so that it shows only once it is decoded.
        let said = said.to_string().replace("invented", "\\u0069nvented");
        forge.fail(move |_| Some(Response::new(403, &said)));
        let failure = User::new(&forge, platform).failure();
        assert!(failure.contains("Policy ␛[2J forbids [token]"), "{failure}");
    }
}

#[test]
fn a_reply_may_be_as_large_as_the_limit_and_no_larger() {
    let forge = Forge::new(0, 0);
    let user = User::new(&forge, Platform::Gitea);
    let padded = |bytes| Response::new(200, format!("[]{}", " ".repeat(bytes - 2)));
    forge.fail_with(vec![padded(limits::REPLY_BYTES)]);
    user.sync(NEWS).unwrap();
    assert!(user.slept.get().is_zero());
    forge.fail_with(vec![padded(limits::REPLY_BYTES + 1)]);
    user.sync(NEWS).unwrap();
    assert_eq!(user.slept.get().as_secs(), 1);
}

#[test]
fn a_missing_page_is_not_the_end_of_the_list() {
    let forge = Forge::new(50, 0);
    forge.fail(|asked| (asked.query["page"] == "2").then(|| Response::new(404, "")));
    let user = User::new(&forge, Platform::Gitea);
    assert!(user.warnings()[0].contains("older ones are missing"));
    assert_eq!(user.reader().status().last_sync(), None);
}

#[test]
fn unreadable_commits_are_told_and_asked_for_again() {
    let forge = Forge::new(2, 0);
    forge.fail(|asked| {
        asked
            .path
            .ends_with("/commits")
            .then(|| Response::new(500, ""))
    });
    let mut user = User::new(&forge, Platform::Gitea);
    user.rebased = vec![2];
    assert_eq!(
        user.warnings(),
        ["PR 2 could be read only in part (status 500)"]
    );
    forge.fail(|_| None);
    user.sync(NEWS).unwrap();
    assert_eq!(user.pull(2).subjects.unwrap().len(), 2);
}

#[test]
fn unreadable_commits_block_no_others_however_many_they_are() {
    for platform in [Platform::GitLab, Platform::Gitea] {
        let forge = Forge::new(9, 0);
        (2..=9).for_each(|number| forge.edit(number, |item| item.ended += 60));
        forge.fail(|asked| {
            let fails = asked.path.ends_with("/commits") && !asked.path.ends_with("/1/commits");
            fails.then(|| Response::new(500, ""))
        });
        let mut user = User::new(&forge, platform);
        user.rebased = (1..=9).collect();
        assert_eq!(user.warnings().len(), 8);
        assert!(user.pull(1).subjects.is_some());
        // Only the first three are retried.
        assert_eq!(user.slept.get().as_secs(), 3 * 15);
    }
}

#[test]
fn a_server_that_goes_down_among_the_commits_ends_the_sync() {
    let forge = Forge::new(9, 0);
    let mut is_down = false;
    forge.fail(move |asked| {
        is_down |= asked.path.ends_with("/commits");
        is_down.then(|| Response::new(500, ""))
    });
    let mut user = User::new(&forge, Platform::Gitea);
    user.rebased = (1..=9).collect();
    assert!(user.failure().contains("keeps failing"));
    assert_eq!(user.slept.get().as_secs(), 4 * 15);
}

#[test]
fn three_redirects_are_followed_and_a_fourth_is_not() {
    for (count, is_followed) in [(3, true), (4, false)] {
        let forge = Forge::new(1, 0);
        let moved = |_| Response::new(301, "").with("Location", "/api/v1/repos/acme/kite/pulls/1");
        forge.fail_with((0..count).map(moved).collect());
        let user = User::new(&forge, Platform::Gitea);
        assert_eq!(user.sync(&numbers(&[1])).is_ok(), is_followed);
    }
}

#[test]
fn a_token_of_twenty_letters_is_kept_out_of_the_store() {
    for (token, is_hidden) in [
        ("nineteen-letter-key", false),
        ("twenty-letter-secret", true),
    ] {
        let forge = Forge::new(1, 0);
        let mut node = github_node(&forge.state().items[&1]);
        node["body"] = json!(token);
        let page = || github_page(json!([node]), Value::Null);
        let empty = github_page(json!([]), Value::Null);
        forge.fail_with(vec![page(), empty.clone(), empty]);
        let mut user = User::new(&forge, Platform::GitHub);
        user.token = Some(token);
        user.sync(NEWS).unwrap();
        assert_eq!(user.pull(1).description == "[token]", is_hidden);
    }
}
