//! What a sync reads, and in how many requests.

use serde_json::json;

use super::forge::{Forge, Kind, START, gitlab_json};
use super::server::Response;
use super::user::{NEWS, PLATFORMS, User, numbers};
use crate::forge::notice::Notice;
use crate::forge::records::{Account, ClosingLink, Ending, IssueState, Permission, Pull};
use crate::forge::{Mode, Site, Stage, SyncError};
use crate::model::{ObjectId, Platform};

#[test]
fn every_forge_gives_the_same_records() {
    for platform in PLATFORMS {
        let forge = Forge::new(230, 120);
        forge.edit(9, |item| item.kind = Kind::Open);
        let mut user = User::new(&forge, platform);
        user.rebased = vec![5];
        let changes = user.sync(NEWS).unwrap().changes;
        assert_eq!((changes.pulls, changes.issues), (229, 120), "{platform:?}");
        let links = [None, Some("acme/string".to_owned())];
        let links = links.map(|repo| ClosingLink { repo, number: 900 });
        let is_github = platform == Platform::GitHub;
        let expected = Pull {
            number: 5,
            title: "Title 5".to_owned(),
            description: "Body\n5".to_owned(),
            author: Some(Account {
                login: "project_7_bot_a1".to_owned(),
                is_bot: true,
            }),
            merged_by: (platform != Platform::Gitea).then(|| "reed".to_owned()),
            labels: vec!["cloth".to_owned()],
            milestone: Some("Autumn".to_owned()),
            merge_commit: ObjectId::from_hex(format!("{:040x}", 5).as_bytes()),
            squash_commit: None,
            base_branch: "main".to_owned(),
            head_branch: "sail".to_owned(),
            ending: match platform {
                Platform::GitLab => Ending::FastForwarded,
                _ => Ending::Merged,
            },
            ended_at: Some(START),
            updated_at: START + 5 * 3600,
            closes: links.into_iter().filter(|_| is_github).collect(),
            subjects: Some(vec!["Cut the sail".to_owned(), "Sew the sail".to_owned()]),
        };
        assert_eq!(user.pull(5), expected);
        assert_eq!(user.pull(6).subjects.is_some(), is_github);
        let issue = user.reader().issue(231).unwrap().unwrap();
        assert_eq!(
            (&*issue.title, issue.state),
            ("Title 231", IssueState::Closed)
        );
    }
}

#[test]
fn progress_counts_up_to_the_total() {
    let forge = Forge::new(230, 120);
    let user = User::new(&forge, Platform::GitHub);
    user.sync(NEWS).unwrap();
    let mut progress = user.progress.take();
    assert_eq!(progress.pop().unwrap().stage, Stage::ClosedPulls);
    let counts: Vec<_> = progress.iter().map(|step| step.count).collect();
    assert_eq!(counts, [100, 200, 300, 320, 350]);
    assert!(progress[1..].iter().all(|step| step.total == Some(350)));
}

#[test]
fn a_later_sync_takes_a_request_for_each_list_and_moves_the_revision_only_for_news() {
    for platform in PLATFORMS {
        let forge = Forge::new(230, 120);
        let mut user = User::new(&forge, platform);
        user.rebased = vec![1];
        user.sync(NEWS).unwrap();
        let revision = user.reader().status().revision;
        forge.take_requests();
        // A new comment moves only the time.
        forge.edit(1, |_| {});
        user.sync(NEWS).unwrap();
        assert_eq!(user.reader().status().revision, revision, "{platform:?}");
        forge.edit(1, |item| item.body = "Rewritten".to_owned());
        forge.edit(231, |item| item.title = "Renamed".to_owned());
        let changes = user.sync(NEWS).unwrap().changes;
        assert_eq!((changes.pulls, changes.issues), (1, 1));
        assert_eq!(forge.take_requests().len(), 2 * user.least_requests());
        assert_eq!(user.pull(1).description, "Rewritten");
        assert!(user.pull(1).subjects.is_some());
        assert_ne!(user.reader().status().revision, revision);
    }
}

#[test]
fn an_edit_in_the_second_of_the_mark_is_read() {
    for platform in PLATFORMS {
        let forge = Forge::new(3, 0);
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        forge.state().items.get_mut(&3).unwrap().title = "Again".to_owned();
        user.sync(NEWS).unwrap();
        assert_eq!(user.pull(3).title, "Again");
    }
}

#[test]
fn interrupted_syncs_carry_on_and_miss_no_edit() {
    for platform in PLATFORMS {
        let forge = Forge::new(450, 0);
        let user = User::new(&forge, platform);
        user.sync_part(NEWS, 3);
        assert_eq!(user.pull(450).title, "Title 450");
        assert_eq!(user.reader().status().last_sync(), None);
        // More than a page jumps from the unread part to the top, and that pass is stopped too.
        (1..=110).for_each(|number| forge.edit(number, |item| item.title = "Edited".to_owned()));
        user.sync_part(NEWS, 1);
        forge.edit(120, |item| item.title = "Edited".to_owned());
        user.sync(NEWS).unwrap();
        let mut edited = 0;
        let count = |pull: Pull| edited += usize::from(pull.title == "Edited");
        user.reader().each_pull(count).unwrap();
        assert_eq!((user.counts().0, edited), (450, 111), "{platform:?}");
        assert!(user.reader().status().last_sync().is_some());
    }
}

#[test]
fn resuming_reads_only_the_top_page_again() {
    let forge = Forge::new(450, 0);
    let user = User::new(&forge, Platform::GitHub);
    user.sync_part(NEWS, 4);
    user.sync(NEWS).unwrap();
    let counts = user.progress.take().into_iter().map(|step| step.count);
    assert_eq!(counts.max(), Some(100 + 150));
}

#[test]
fn an_item_that_leaves_the_list_hides_no_other() {
    for platform in PLATFORMS {
        let forge = Forge::new(250, 0);
        let user = User::new(&forge, platform);
        user.sync_part(NEWS, 3);
        forge.state().items.remove(&249);
        user.sync(NEWS).unwrap();
        assert_eq!(user.counts().0, 250, "{platform:?}");
    }
}

#[test]
fn pages_of_items_with_one_time_are_all_read() {
    for platform in PLATFORMS {
        let forge = Forge::new(330, 0);
        for item in forge.state().items.values_mut().skip(10) {
            item.updated = START + 3600 * 500;
        }
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        assert_eq!(user.counts().0, 330, "{platform:?}");
    }
}

#[test]
fn a_full_sync_finds_silent_changes_even_when_it_is_interrupted() {
    for platform in PLATFORMS {
        let forge = Forge::new(230, 0);
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        forge.state().items.get_mut(&1).unwrap().title = "Silent".to_owned();
        user.sync(NEWS).unwrap();
        assert_eq!(user.pull(1).title, "Title 1");
        user.sync_part(&Mode::Full, 1);
        user.sync(NEWS).unwrap();
        assert_eq!(user.pull(1).title, "Silent");
    }
}

#[test]
fn numbers_are_read_alone_and_leave_the_mark() {
    for platform in PLATFORMS {
        let forge = Forge::new(5, 2);
        forge.edit(2, |item| item.kind = Kind::Open);
        let user = User::new(&forge, platform);
        let notices = user.sync(&numbers(&[2, 5])).unwrap().notices;
        assert_eq!(notices, [Notice::StillOpen(2)]);
        let refusal = user.sync(&numbers(&[99, 7])).unwrap_err();
        assert!(matches!(refusal, SyncError::NoSuchNumbers { numbers, .. } if numbers == [99]));
        assert_eq!(user.counts(), (1, 1), "{platform:?}");
        user.sync(NEWS).unwrap();
        assert_eq!(user.counts(), (4, 2));
        assert_eq!(user.pull(5).merged_by.as_deref(), Some("reed"));
    }
}

#[test]
fn a_chosen_pull_comes_first() {
    let forge = Forge::new(230, 0);
    let user = User::new(&forge, Platform::GitHub);
    user.sync_part(&Mode::News { first: Some(3) }, 1);
    assert_eq!((user.counts().0, user.pull(3).number), (1, 3));
    user.sync(&Mode::News { first: Some(999) }).unwrap();
    assert_eq!(user.counts().0, 230);
}

#[test]
fn a_server_under_a_sub_path_is_found() {
    for platform in PLATFORMS {
        let forge = Forge::new(2, 1);
        forge.state().sub_path = "/tools/code";
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        assert_eq!(user.counts(), (2, 1), "{platform:?}");
    }
}

#[test]
fn issues_that_are_turned_off_are_told_and_the_rest_is_read() {
    for (platform, status) in [
        (Platform::GitLab, 403),
        (Platform::Gitea, 404),
        (Platform::Gitea, 403),
    ] {
        let forge = Forge::new(2, 1);
        forge.fail(move |asked| {
            asked
                .path
                .ends_with("/issues")
                .then(|| Response::new(status, ""))
        });
        let user = User::new(&forge, platform);
        let notices = user.sync(NEWS).unwrap().notices;
        assert_eq!(notices, [Notice::Lacks(Permission::Issues, platform)]);
        assert_eq!(user.counts(), (2, 0));
    }
}

#[test]
fn an_unknown_repository_is_named() {
    for platform in PLATFORMS {
        let forge = Forge::new(2, 1);
        let mut user = User::new(&forge, platform);
        user.site = Site::from_remote(&format!("{}/acme/gone", forge.origin)).unwrap();
        assert!(user.failure().contains("no repository acme/gone"));
    }
}

#[test]
fn gitlabs_squash_is_kept_beside_its_merge() {
    let forge = Forge::new(1, 0);
    let (merge, squash) = ("a".repeat(40), "b".repeat(40));
    let user = User::new(&forge, Platform::GitLab);
    for (merge_sha, landed) in [(json!(merge), &merge), (json!(null), &squash)] {
        let mut request = gitlab_json(&forge.state().items[&1]);
        request["merge_commit_sha"] = merge_sha;
        request["squash_commit_sha"] = json!(squash);
        request["description"] = json!(null);
        forge.fail_with(vec![Response::new(200, request)]);
        user.sync(&numbers(&[1])).unwrap();
        assert_eq!(user.pull(1).merge_commit.unwrap().to_string(), *landed);
        assert_eq!(user.pull(1).squash_commit.unwrap().to_string(), squash);
    }
}

#[test]
fn a_closed_pull_is_kept_until_it_is_merged_after_all() {
    for platform in PLATFORMS {
        let forge = Forge::new(2, 0);
        forge.edit(1, |item| item.kind = Kind::Closed);
        let user = User::new(&forge, platform);
        user.sync(NEWS).unwrap();
        let closed = user.pull(1);
        assert_eq!(
            (closed.ending, closed.ended_at, closed.merge_commit),
            (Ending::Closed, Some(START), None)
        );
        forge.edit(1, |item| item.kind = Kind::Merged);
        user.sync(NEWS).unwrap();
        assert!(user.pull(1).ending != Ending::Closed && user.pull(1).merge_commit.is_some());
    }
}

#[test]
fn a_fork_without_merged_pulls_names_its_parent_on_its_own_host() {
    for platform in PLATFORMS {
        let forge = Forge::new(1, 0);
        let user = User::new(&forge, platform);
        forge.edit(1, |item| item.kind = Kind::Closed);
        assert!(user.warnings().is_empty());
        forge.state().parent = Some("quill/$(kite)");
        assert!(user.warnings().is_empty());
        forge.state().parent = Some("quill/kite");
        let command = format!("`git config mergelog.url {}/quill/kite`", forge.origin);
        assert!(user.warnings()[0].ends_with(&command), "{platform:?}");
        forge.edit(1, |item| item.kind = Kind::Merged);
        assert!(user.warnings().is_empty());
    }
}

#[test]
fn gitlabs_ghosts_are_nobody() {
    let forge = Forge::new(1, 0);
    let user = User::new(&forge, Platform::GitLab);
    for (login, is_somebody) in [("ghost", false), ("ghost1", false), ("ghostly", true)] {
        forge.meddle(move |_, answer| answer.body = answer.body.replace("project_7_bot_a1", login));
        user.sync(NEWS).unwrap();
        assert_eq!(user.pull(1).author.is_some(), is_somebody, "{login}");
    }
}
