//! Tokens that may read only a part, and the better ones that come later.

use serde_json::{Value, json};

use super::forge::{Forge, TOKEN};
use super::server::{Request, Response};
use super::user::{NEWS, User, numbers};
use crate::forge::Mode;
use crate::model::Platform;

fn forbidden(path: Value) -> Value {
    json!({"type": "FORBIDDEN", "message": "Not accessible", "path": path})
}

/// GitHub refuses the commits of the chosen PRs, which leaves a null at `null_at` in each.
fn hide_commits(
    null_at: &'static str,
    is_chosen: fn(&Value) -> bool,
) -> impl FnMut(&Request, &mut Response) {
    move |_, answer| {
        answer.edit(|json| {
            let nodes = json["data"]["repository"]["list"]["nodes"].as_array_mut();
            let mut errors = Vec::new();
            for (place, node) in nodes.unwrap().iter_mut().enumerate() {
                if node.get("commits").is_some() && is_chosen(node) {
                    *node.pointer_mut(null_at).unwrap() = Value::Null;
                    errors.push(forbidden(json!([
                        "repository",
                        "list",
                        "nodes",
                        place,
                        "commits"
                    ])));
                }
            }
            json["errors"] = json!(errors);
        });
    }
}

fn cost_of_a_sync(forge: &Forge, user: &User) -> usize {
    forge.take_requests();
    user.sync(NEWS).unwrap();
    forge.take_requests().len()
}

#[test]
fn without_contents_the_rest_is_read_and_a_better_token_adds_the_commits() {
    for null_at in ["/commits/nodes/0", ""] {
        let forge = Forge::new(250, 1);
        forge.meddle(hide_commits(null_at, |_| true));
        let mut user = User::new(&forge, Platform::GitHub);
        user.rebased = vec![1];
        let summary = user.sync(NEWS).unwrap();
        assert!(summary.notices.len() == 1 && !summary.has_losses());
        assert!(summary.notices[0].to_string().contains("Contents: read"));
        assert_eq!((user.counts(), user.pull(2).subjects), ((250, 1), None));
        assert!(cost_of_a_sync(&forge, &user) <= 4);

        forge.meddle(|_, _| {});
        assert!(user.warnings().is_empty());
        assert!(user.pull(2).subjects.is_some());
        assert_eq!(cost_of_a_sync(&forge, &user), 3);
    }
}

#[test]
fn one_refused_pull_is_not_blamed_on_the_token() {
    let forge = Forge::new(250, 0);
    forge.meddle(hide_commits("", |node| node["number"] == 240));
    let user = User::new(&forge, Platform::GitHub);
    let told = "PR 240 could be read only in part (Not accessible)";
    assert_eq!(user.warnings(), [told]);
    assert!(user.pull(1).subjects.is_some());
}

fn withheld() -> Response {
    let errors = [forbidden(json!(["repository", "list"]))];
    Response::new(200, json!({"data": {"repository": null}, "errors": errors}))
}

#[test]
fn without_issues_all_pulls_are_read_and_a_better_token_adds_the_issues_and_links() {
    // The smaller list is read before the issues are first refused.
    for count in [3, 250] {
        let forge = Forge::new(count, 120);
        forge.fail(|asked| (asked.json["operationName"] == "Issues").then(withheld));
        forge.meddle(|_, answer| answer.body = answer.body.replace("closingIssues", "hidden"));
        let user = User::new(&forge, Platform::GitHub);
        assert!(user.warnings()[0].contains("Issues: read"));
        assert_eq!((user.counts(), user.pull(1).closes.len()), ((count, 0), 0));
        assert_eq!(cost_of_a_sync(&forge, &user), 3);

        forge.fail(|_| None);
        forge.meddle(|_, _| {});
        assert!(user.warnings().is_empty());
        assert_eq!(
            (user.counts(), user.pull(1).closes.len()),
            ((count, 120), 2)
        );
        assert_eq!(cost_of_a_sync(&forge, &user), 3);
    }
}

#[test]
fn a_weaker_token_takes_no_links_from_a_pull_that_has_not_changed() {
    let forge = Forge::new(250, 0);
    let user = User::new(&forge, Platform::GitHub);
    user.sync(NEWS).unwrap();
    forge.meddle(|_, answer| answer.body = answer.body.replace("closingIssues", "hidden"));
    user.sync(&numbers(&[1])).unwrap();
    assert_eq!(user.pull(1).closes.len(), 2);

    forge.edit(1, |_| {});
    user.sync(NEWS).unwrap();
    assert_eq!(user.pull(1).closes.len(), 0);
}

#[test]
fn a_refusal_of_the_chosen_pull_does_not_stop_the_lists() {
    let forge = Forge::new(3, 1);
    forge.fail(|asked| (asked.path.contains("/issues")).then(|| Response::new(403, "")));
    let user = User::new(&forge, Platform::Gitea);
    let summary = user.sync(&Mode::News { first: Some(999) }).unwrap();
    assert!(summary.notices[0].to_string().contains("read:issue"));
    assert_eq!(user.counts(), (3, 0));
}

#[test]
fn a_token_that_may_read_neither_list_is_an_error() {
    let forge = Forge::new(1, 1);
    forge.fail(|_| Some(withheld()));
    let failure = User::new(&forge, Platform::GitHub).failure();
    assert!(failure.contains("may read its PRs and issues"), "{failure}");
}

#[test]
fn a_gitlab_token_fetches_the_confidential_issues_that_anonymous_syncs_passed() {
    let forge = Forge::new(1, 250);
    forge.state().items.get_mut(&2).unwrap().is_confidential = true;
    let mut user = User::new(&forge, Platform::GitLab);
    user.token = None;
    assert!(user.warnings()[0].contains("confidential issues"));
    assert_eq!((user.counts().1, cost_of_a_sync(&forge, &user)), (249, 2));
    user.token = Some(TOKEN);
    // The debt outlasts a sync of one number, and one that is stopped.
    user.sync(&numbers(&[1])).unwrap();
    user.sync_part(NEWS, 3);
    assert_eq!((user.warnings(), user.counts().1), (vec![], 250));

    // After another anonymous sync, only what that one passed is read again.
    forge.edit(2, |item| item.title = "Secret".to_owned());
    forge.edit(3, |_| {});
    user.token = None;
    user.sync(NEWS).unwrap();
    user.token = Some(TOKEN);
    assert_eq!(cost_of_a_sync(&forge, &user), 3);
    assert_eq!(user.reader().issue(2).unwrap().unwrap().title, "Secret");
}

#[test]
fn commits_that_gitlab_or_gitea_refuses_are_told_once_and_fetched_later() {
    for (platform, scope) in [
        (Platform::GitLab, "read_api"),
        (Platform::Gitea, "read:repository"),
    ] {
        let forge = Forge::new(5, 0);
        forge.fail(|asked| (asked.path.ends_with("/commits")).then(|| Response::new(403, "")));
        let mut user = User::new(&forge, platform);
        user.rebased = (1..=5).collect();
        let warnings = user.warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(scope));
        forge.fail(|_| None);
        assert!(user.warnings().is_empty() && user.pull(1).subjects.is_some());
    }
}
