//! Items and pages that can't be read, and lists that lead nowhere. Each forge gets the same treatment.

use std::sync::mpsc;

use serde_json::{Value, json};

use super::forge::Forge;
use super::server::{Request, Response};
use super::user::{NEWS, PLATFORMS, User, numbers};
use crate::forge::SyncError;
use crate::limits;
use crate::model::Platform;

const REST: [Platform; 2] = [Platform::GitLab, Platform::Gitea];

/// Changes the items of an answer that is a page.
fn edit_items(answer: &mut Response, change: impl FnOnce(&mut Vec<Value>)) {
    answer.edit(|json| {
        let place = if json.is_array() {
            ""
        } else {
            "/data/repository/list/nodes"
        };
        json.pointer_mut(place)
            .and_then(Value::as_array_mut)
            .map(change);
    });
}

fn edit_item(answer: &mut Response, number: u32, change: impl Fn(&mut Value)) {
    let is_it = |item: &&mut Value| item["number"] == number || item["iid"] == number;
    edit_items(answer, |items| {
        items.iter_mut().filter(is_it).for_each(change)
    });
}

fn holds(answer: &Response, number: u32) -> bool {
    answer.body.contains(&format!("\"Title {number}\""))
}

/// The trouble lasts for three syncs, which must not grow dearer. Then one more must get everything,
/// and leave nothing to ask for. Gives the first sync's warnings.
#[track_caller]
fn heals(forge: &Forge, user: &User, stored: (u32, u32)) -> Vec<String> {
    let warnings = user.warnings();
    assert_eq!(user.counts(), stored, "{warnings:?}");
    let costs = [(); 2].map(|()| {
        forge.take_requests();
        assert!(!user.warnings().is_empty());
        forge.take_requests().len()
    });
    assert!(costs[1] <= costs[0], "{costs:?}");
    forge.meddle(|_, _| {});
    forge.fail(|_| None);
    assert_eq!(user.warnings(), [""; 0]);
    let (pulls, issues) = user.counts();
    assert_eq!((pulls + issues) as usize, forge.state().items.len());
    forge.take_requests();
    user.sync(NEWS).unwrap();
    assert_eq!(forge.take_requests().len(), user.least_requests());
    warnings
}

#[test]
fn an_odd_item_is_named_and_asked_for_again() {
    for platform in PLATFORMS {
        for (number, noun, stored) in [
            (1, "PR", (249, 90)),
            (120, "PR", (249, 90)),
            (250, "PR", (249, 90)),
            (270, "issue", (250, 89)),
        ] {
            let forge = Forge::new(250, 90);
            forge.meddle(move |_, answer| {
                edit_item(answer, number, |item| item["title"] = json!(7))
            });
            let warnings = heals(&forge, &User::new(&forge, platform), stored);
            let start = format!("{noun} {number} could not be read (invalid type");
            assert!(
                warnings.len() == 1 && warnings[0].starts_with(&start),
                "{warnings:?}"
            );
        }
    }
}

#[test]
fn asking_again_for_one_item_does_not_read_all_that_is_older() {
    for platform in PLATFORMS {
        let forge = Forge::new(900, 0);
        forge.meddle(|_, answer| edit_item(answer, 750, |item| item["title"] = json!(7)));
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        forge.take_requests();
        assert!(user.sync(NEWS).unwrap().has_losses());
        assert!(
            forge.take_requests().len() <= user.least_requests() + 3,
            "{platform:?}"
        );
    }
}

#[test]
fn an_item_that_is_owed_is_found_after_the_list_has_shifted() {
    for platform in PLATFORMS {
        let forge = Forge::new(400, 0);
        forge.meddle(|_, answer| edit_item(answer, 250, |item| item["title"] = json!(7)));
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        (1..=130).for_each(|number| forge.edit(number, |_| {}));
        forge.meddle(|_, _| {});
        assert_eq!((user.warnings(), user.counts().0), (vec![], 400));
    }
}

#[test]
fn an_item_that_fails_every_page_it_is_on_is_stepped_over() {
    for platform in PLATFORMS {
        for number in [1, 137, 250] {
            let forge = Forge::new(250, 0);
            forge.meddle(move |_, answer| {
                if holds(answer, number) {
                    *answer = Response::new(500, "");
                }
            });
            let warnings = heals(&forge, &User::new(&forge, platform), (249, 0));
            let name = match platform {
                Platform::GitHub => format!("PR {number}"),
                _ if number == 250 => "1 PR".to_owned(),
                _ => format!("1 PR listed after PR {}", number + 1),
            };
            assert_eq!(warnings, [format!("{name} could not be read (status 500)")]);
        }
    }
}

#[test]
fn a_page_over_the_size_limit_is_read_in_parts_and_an_item_over_it_is_skipped() {
    let forge = Forge::new(3, 0);
    forge.meddle(|_, answer| {
        if holds(answer, 2) {
            answer.body += &" ".repeat(limits::REPLY_BYTES);
        }
    });
    let user = User::new(&forge, Platform::GitLab);
    let told = "1 PR listed after PR 3 could not be read (it is larger than 32 MiB)";
    assert_eq!(user.warnings(), [told]);
    assert_eq!(user.counts().0, 2);
}

#[test]
fn a_server_that_fails_throughout_is_not_taken_for_bad_items() {
    for platform in PLATFORMS {
        let forge = Forge::new(3, 0);
        forge.fail(|_| Some(Response::new(502, "")));
        let user = User::new(&forge, platform);
        assert!(user.failure().contains("keeps failing"));
        assert_eq!(user.slept.get().as_secs(), 15);
    }
}

#[test]
fn one_list_that_fails_throughout_does_not_stop_the_other() {
    for platform in REST {
        let forge = Forge::new(250, 9);
        forge.fail(|asked| (asked.path.ends_with("/issues")).then(|| Response::new(500, "")));
        let warnings = heals(&forge, &User::new(&forge, platform), (250, 0));
        assert!(warnings[1].contains("pages of issues stop"), "{warnings:?}");
    }
}

#[test]
fn half_a_character_costs_only_itself() {
    for platform in PLATFORMS {
        let forge = Forge::new(3, 0);
        forge.meddle(|_, answer| answer.body = answer.body.replace("Body", r"\ud83e\ude81\ud83e"));
        let user = User::new(&forge, platform);
        assert!(user.warnings().is_empty());
        assert_eq!(user.pull(2).description, "🪁\u{fffd}\n2");
    }
}

#[test]
fn a_null_is_named_by_its_neighbour() {
    for platform in REST {
        let forge = Forge::new(200, 0);
        forge.meddle(|_, answer| edit_item(answer, 150, |item| *item = Value::Null));
        let warnings = heals(&forge, &User::new(&forge, platform), (199, 0));
        let told = "1 PR listed after PR 151 could not be read (the server sent no data)";
        assert_eq!(warnings, [told]);
    }
}

#[test]
fn an_empty_or_short_page_on_gitea_is_not_the_end() {
    for (kept, told) in [
        (0, "40 PRs listed after PR 161"),
        (30, "10 PRs listed after PR 131"),
    ] {
        let forge = Forge::new(200, 0);
        forge.meddle(move |_, answer| {
            if holds(answer, 150) {
                edit_items(answer, |items| items.truncate(kept));
            }
        });
        let user = User::new(&forge, Platform::Gitea);
        let warnings = heals(&forge, &user, (160 + kept as u32, 0));
        assert!(warnings[0].starts_with(told), "{warnings:?}");
    }
}

#[test]
fn an_empty_first_page_hides_no_limit_on_the_size_of_giteas_pages() {
    let forge = Forge::new(200, 0);
    forge.meddle(|asked, answer| {
        if asked.query["page"] == "1" {
            edit_items(answer, Vec::clear);
        }
    });
    heals(&forge, &User::new(&forge, Platform::Gitea), (150, 0));
}

#[test]
fn an_empty_page_that_leads_on_is_not_the_end() {
    // GitLab's pages overlap by one item.
    for (platform, stored) in [(Platform::GitHub, 250), (Platform::GitLab, 251)] {
        let forge = Forge::new(350, 0);
        forge.meddle(|_, answer| {
            if holds(answer, 200) {
                edit_items(answer, Vec::clear);
            }
        });
        heals(&forge, &User::new(&forge, platform), (stored, 0));
    }
}

#[test]
fn an_empty_page_without_headers_is_measured_by_giteas_earlier_count() {
    let forge = Forge::new(200, 0);
    forge.fail(|asked| (asked.query["page"] == "2").then(|| Response::new(200, "[]")));
    heals(&forge, &User::new(&forge, Platform::Gitea), (160, 0));
}

/// GitHub answers with a null for the whole item if a field that must be there fails.
fn fail_field(number: u32, field: &'static str) -> impl FnMut(&Request, &mut Response) {
    move |_, answer| {
        answer.edit(|json| {
            let nodes = json["data"]["repository"]["list"]["nodes"]
                .as_array_mut()
                .unwrap();
            let fails = |node: &Value| node["number"] == number && node.get(field).is_some();
            if let Some(place) = nodes.iter().position(fails) {
                nodes[place] = Value::Null;
                let path = json!(["repository", "list", "nodes", place, field]);
                json["errors"] = json!([{"type": "INTERNAL", "message": "Lost", "path": path}]);
            }
        });
    }
}

#[test]
fn a_null_on_github_is_read_with_fewer_fields_or_at_least_named() {
    for (field, stored, told) in [
        ("commits", 250, "PR 120 could be read only in part (Lost)"),
        ("body", 249, "PR 120 could not be read (Lost)"),
    ] {
        let forge = Forge::new(250, 0);
        forge.meddle(fail_field(120, field));
        let user = User::new(&forge, Platform::GitHub);
        assert_eq!(heals(&forge, &user, (stored, 0)), [told]);
        assert!((119..=121).all(|number| user.pull(number).subjects.is_some()));
        assert!(user.slept.get().is_zero());
    }
}

#[test]
fn a_server_that_ignores_the_place_asked_for_is_given_up_and_loses_nothing() {
    for platform in PLATFORMS {
        // Gitea's count of the smaller list runs out before the patience does.
        for count in [130, 900] {
            let forge = Forge::new(count, 0);
            let mut first = None;
            forge.meddle(move |asked, answer| {
                let is_pulls = ["/pulls", "/merge_requests"]
                    .iter()
                    .any(|it| asked.path.ends_with(it));
                if is_pulls || asked.json["variables"]["state"] == "MERGED" {
                    *answer = first.get_or_insert(answer.clone()).clone();
                }
            });
            let user = User::new(&forge, platform);
            assert!(user.sync(NEWS).unwrap().has_losses());
            assert!(forge.take_requests().len() <= 8, "{platform:?}");
            assert_eq!(user.reader().status().last_sync(), None);
            let page = if platform == Platform::Gitea { 40 } else { 100 };
            let warnings = heals(&forge, &user, (page, 0));
            assert!(warnings[0].contains("older ones are missing"));
        }
    }
}

#[test]
fn cursors_that_go_in_a_circle_are_given_up() {
    let forge = Forge::new(450, 0);
    let mut first = None;
    forge.meddle(move |asked, answer| {
        let is_third = holds(answer, 200);
        answer.edit(|json| {
            let cursor = &mut json["data"]["repository"]["list"]["pageInfo"]["endCursor"];
            let first = first.get_or_insert(cursor.clone());
            if is_third && asked.json["operationName"] == "Pulls" {
                *cursor = first.clone();
            }
        });
    });
    let user = User::new(&forge, Platform::GitHub);
    assert!(user.warnings()[0].contains("older ones are missing"));
    assert_eq!((user.counts().0, forge.take_requests().len()), (300, 10));
    forge.meddle(|_, _| {});
    assert_eq!((user.warnings(), user.counts().0), (vec![], 450));
}

#[test]
fn one_number_that_fails_does_not_stop_the_others() {
    for platform in PLATFORMS {
        let forge = Forge::new(3, 0);
        forge.meddle(|_, answer| {
            if holds(answer, 2) {
                *answer = Response::new(500, "");
            }
        });
        let user = User::new(&forge, platform);
        let summary = user.sync(&numbers(&[2, 3])).unwrap();
        let told = "number 2 could not be read (status 500)";
        assert_eq!(summary.notices[0].to_string(), told);
        assert!(summary.has_losses() && user.counts().0 == 1);
    }
}

#[test]
fn stopping_does_not_wait_for_a_silent_server() {
    let forge = Forge::new(1, 0);
    let user = User::new(&forge, Platform::Gitea);
    let (is_stopped, (release, released)) = (user.is_stopped.clone(), mpsc::channel::<()>());
    forge.fail(move |_| {
        is_stopped.store(true, std::sync::atomic::Ordering::Relaxed);
        released.recv().ok().map(|()| Response::new(0, ""))
    });
    assert!(matches!(user.sync(NEWS), Err(SyncError::Stopped)));
    // Waiting for the request's own time to run out would have led to a retry.
    assert!(user.waits.get() == 0);
    drop(release);
}
