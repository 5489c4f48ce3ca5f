//! Which commit a synced PR becomes, on histories that are made in memory.

use super::copies::LONGEST_TRAIN_SECONDS;
use super::joins::SAME_MERGE_SECONDS;
use super::pushed::PUSH_SECONDS;
use crate::forge::{Account, Ending, Pull};
use crate::history::sample::Sample;
use crate::history::{self, EntryRef, History};
use crate::model::{ObjectId, Platform, Source, Status};

/// The date of a sample's first commit.
const START: i64 = 1_700_000_000;

fn pull(number: u32, title: &str, commit: Option<ObjectId>) -> Pull {
    Pull {
        number,
        title: title.to_owned(),
        merge_commit: commit,
        ..Pull::default()
    }
}

fn rebased(number: u32, last: ObjectId, subjects: &[&str]) -> Pull {
    Pull {
        subjects: Some(subjects.iter().map(|&it| it.to_owned()).collect()),
        ..pull(number, "New sails", Some(last))
    }
}

fn synced_on(platform: Platform, sample: &Sample, pulls: Vec<Pull>, issues: &[u32]) -> History {
    let rows = Sample::synced_rows(platform, pulls, issues);
    sample.history_of(sample.commits().with_synced(rows))
}

fn synced(sample: &Sample, pulls: Vec<Pull>) -> History {
    synced_on(Platform::GitHub, sample, pulls, &[])
}

fn entry_of(history: &History, commit: ObjectId) -> EntryRef<'_> {
    history.entry(history.commit(&commit).unwrap().entries().next().unwrap())
}

fn numbers(history: &History, commits: &[ObjectId]) -> Vec<Option<u32>> {
    let number = |&commit| entry_of(history, commit).number();
    commits.iter().map(number).collect()
}

fn merge_pull(sample: &mut Sample, base: ObjectId, number: u32, title: &str) -> ObjectId {
    let side = sample.commit(&[base], "Work");
    let message = format!("Merge pull request #{number} from quill/topic\n\n{title}");
    sample.merge(side, &message)
}

#[test]
fn of_two_entries_with_its_number_only_its_own_commit_is_joined() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let former = merge_pull(&mut sample, root, 1, "Sew");
    let own = merge_pull(&mut sample, former, 1, "Sew");
    let history = synced(&sample, vec![pull(1, "Sew the sail", Some(own))]);
    let titles = [former, own].map(|commit| entry_of(&history, commit).title());
    assert_eq!(titles, ["Sew", "Sew the sail"]);
    assert_eq!(history.pull(1).unwrap().commit().id(), own);
}

#[test]
fn without_its_commit_a_number_needs_the_same_title_day_or_branch() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let merge = merge_pull(&mut sample, root, 1, "Sew");
    let is_joined = |pull: Pull| {
        let history = synced(&sample, vec![pull]);
        entry_of(&history, merge).synced_pull().is_some()
    };
    let later = |seconds: u64| Pull {
        ended_at: Some(START + 2 * 3600 + seconds as i64),
        ..pull(1, "Reworded", None)
    };
    let from = |login: &str| Pull {
        head_branch: "topic".to_owned(),
        author: Some(Account {
            login: login.to_owned(),
            is_bot: false,
        }),
        ..pull(1, "Reworded", None)
    };
    assert!(is_joined(pull(1, "Sew", None)));
    assert!(is_joined(later(SAME_MERGE_SECONDS)));
    assert!(!is_joined(later(SAME_MERGE_SECONDS + 1)));
    assert!(is_joined(from("Quill")));
    assert!(!is_joined(from("reed")));
}

#[test]
fn a_commit_that_names_another_pr_keeps_it_but_an_issues_number_gives_way() {
    let mut sample = Sample::default();
    sample.land("Start");
    let commits = [sample.land("Sew (#1)"), sample.land("Mend (#2)")];
    let pulls = vec![
        pull(8, "Eight", Some(commits[0])),
        pull(9, "Nine", Some(commits[1])),
    ];
    let history = synced_on(Platform::GitHub, &sample, pulls, &[2]);
    assert_eq!(numbers(&history, &commits), [Some(1), Some(9)]);
}

#[test]
fn a_pr_inside_another_is_listed_unless_a_namesake_has_its_number() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let namesake = merge_pull(&mut sample, root, 1, "From a fork");
    let inner = sample.commit(&[namesake], "Hem");
    sample.merge(inner, "Merge pull request #3 from quill/all\n\nAll");
    let direct = sample.land("Sew");
    let number = |given, commit| {
        let history = synced(&sample, vec![pull(given, "Mend", Some(commit))]);
        entry_of(&history, commit).number()
    };
    assert_eq!([number(2, inner), number(1, inner)], [Some(2), Some(3)]);
    assert_eq!(number(1, direct), Some(1));
}

#[test]
fn a_rebase_is_one_entry_and_stops_at_the_first_stranger() {
    let mut sample = Sample::default();
    let commits = ["Cut", "Sweep", "Hem", "Sew"].map(|subject| sample.land(subject));
    let subjects = ["Cut", "Hem", "Merge branch 'main'", "Sew"];
    let history = synced(&sample, vec![rebased(5, commits[3], &subjects)]);
    assert_eq!(numbers(&history, &commits), [None, None, Some(5), Some(5)]);
    let entry = history.pull(5).unwrap();
    assert_eq!((history.listed().len(), entry.title()), (3, "New sails"));
    assert_eq!(entry.first_commit().id(), commits[2]);
}

#[test]
fn a_rebase_takes_neither_another_pr_nor_a_subject_twice() {
    let mut sample = Sample::default();
    sample.land("Start");
    let commits = ["Sew", "Sew", "Sew", "Sew"].map(|subject| sample.land(subject));
    let pulls = vec![
        rebased(5, commits[2], &["Sew", "Sew"]),
        rebased(6, commits[3], &["Sew", "Sew"]),
    ];
    let history = synced(&sample, pulls);
    assert_eq!(
        numbers(&history, &commits),
        [None, Some(5), Some(5), Some(6)]
    );
}

#[test]
fn a_squash_takes_nothing_before_it() {
    for squash in ["Sew (#5)", "New sails"] {
        let mut sample = Sample::default();
        let commits = ["Start", "Hem", squash].map(|subject| sample.land(subject));
        let history = synced(&sample, vec![rebased(5, commits[2], &["Hem", "Sew"])]);
        assert_eq!(numbers(&history, &commits), [None, None, Some(5)]);
    }
}

#[test]
fn a_rebase_onto_a_merged_branch_stays_inside_that_merge() {
    let mut sample = Sample::default();
    sample.land("Start");
    let on_main = sample.land("Cut");
    let hem = sample.commit(&[on_main], "Hem");
    let sew = sample.commit(&[hem], "Sew");
    let merge = sample.merge(sew, "Merge branch 'sails'");
    let history = synced(&sample, vec![rebased(5, sew, &["Cut", "Hem", "Sew"])]);
    let commits = [on_main, hem, sew, merge];
    assert_eq!(numbers(&history, &commits), [None, Some(5), Some(5), None]);
    assert!(history.pull(5).unwrap().nested_in().is_some());
}

#[test]
fn a_rebased_pr_is_reverted_only_when_all_of_it_is() {
    let status = |reverts: &dyn Fn([ObjectId; 2]) -> Vec<String>| {
        let mut sample = Sample::default();
        sample.land("Start");
        let commits = ["Hem", "Sew"].map(|subject| sample.land(subject));
        for message in reverts(commits) {
            sample.land(&message);
        }
        let history = synced(&sample, vec![rebased(5, commits[1], &["Hem", "Sew"])]);
        history.pull(5).unwrap().status()
    };
    let undo = |commit| format!("Undo\n\nThis reverts commit {commit}.");
    assert_eq!(status(&|[_, sew]| vec![undo(sew)]), Status::PartlyReverted);
    assert_eq!(status(&|[hem, _]| vec![undo(hem)]), Status::PartlyReverted);
    assert_eq!(status(&|both| both.map(undo).to_vec()), Status::Reverted);
    let by_title = |_| vec!["Revert \"New sails\"".to_owned()];
    assert_eq!(status(&by_title), Status::Reverted);
}

#[test]
fn a_description_reverts_and_fixes_beside_what_git_says() {
    let mut sample = Sample::default();
    sample.land("Start");
    let (first, second) = (sample.land("Sew (#1)"), sample.land("Undo (#2)\n\nSee #7"));
    let undo = Pull {
        description: "Reverts acme/kite#1\n\nFixes #8".to_owned(),
        ..pull(2, "Undo", Some(second))
    };
    let pulls = vec![pull(1, "Sew", Some(first)), undo];
    let history = synced_on(Platform::GitHub, &sample, pulls, &[7, 8]);
    assert_eq!(history.pull(1).unwrap().status(), Status::Reverted);
    let entry = history.pull(2).unwrap();
    let references = history::cited_references(entry);
    let cited = references.iter().map(|it| (it.source, entry.title_of(it)));
    let wanted = [
        (Source::Message, Some("Tear 7")),
        (Source::Forge, Some("Sew")),
        (Source::Forge, Some("Tear 8")),
    ];
    assert_eq!(Vec::from_iter(cited), wanted);
    assert_eq!(Vec::from_iter(entry.folded_issue_titles()), [b"tear 8"]);
}

#[test]
fn a_picked_copy_is_still_a_backport_when_the_forge_has_another_title() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let original = sample.land("Sew (#1)");
    let copy = sample.commit(&[root], "Sew (#1)");
    sample.branch("release-1", copy);
    let history = synced(&sample, vec![pull(1, "Sew the sail", Some(original))]);
    let backports = entry_of(&history, original).backports();
    let backports = backports.iter().map(|(it, _)| it.commit().id());
    assert_eq!(Vec::from_iter(backports), [copy]);
}

#[test]
fn a_former_forges_numbers_get_no_titles() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let old = merge_pull(&mut sample, root, 1, "Sew\n\nFixes #7");
    let new = sample.land("Mend\n\nFixes #7");
    let pulls = vec![pull(1, "Mend", Some(new))];
    let history = synced_on(Platform::GitLab, &sample, pulls, &[7]);
    let title = |commit| {
        let entry = entry_of(&history, commit);
        entry.title_of(&history::cited_references(entry)[0])
    };
    assert_eq!([title(old), title(new)], [None, Some("Tear 7")]);
    assert_eq!(entry_of(&history, new).platform(), Platform::GitLab);
}

/// GitLab names `tip`, and merged it some hours after a sample's first commit.
fn fast_forwarded(number: u32, tip: Option<ObjectId>, subjects: &[&str], hours: i64) -> Pull {
    Pull {
        ending: Ending::FastForwarded,
        base_branch: "main".to_owned(),
        ended_at: Some(START + hours * 3600),
        merge_commit: tip,
        ..rebased(number, ObjectId::default(), subjects)
    }
}

fn on_gitlab(sample: &Sample, pulls: Vec<Pull>) -> History {
    synced_on(Platform::GitLab, sample, pulls, &[])
}

#[test]
fn gitlabs_own_rebase_is_found_by_its_subjects_shortly_before_the_merge() {
    let mut sample = Sample::default();
    let commits = ["Start", "Hem", "Sew", "Sweep"].map(|subject| sample.land(subject));
    sample.branch("main", commits[3]);
    let found = |hours| {
        let pull = fast_forwarded(5, None, &["Hem", "Sew", "Merge branch 'main'"], hours);
        numbers(&on_gitlab(&sample, vec![pull]), &commits)
    };
    let longest = LONGEST_TRAIN_SECONDS / 3600;
    assert_eq!(found(2), [None, Some(5), Some(5), None]);
    assert_eq!(found(2 + longest), found(2));
    assert_eq!([found(0), found(3 + longest)], [[None; 4]; 2]);
}

#[test]
fn a_branch_that_gitlab_rebased_is_not_backported_to_its_own_target() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let tip = sample.commit(&[root], "Sew");
    sample.branch("sail", tip);
    sample.land("Sweep");
    let copy = sample.land("Sew");
    sample.branch("main", copy);
    let history = on_gitlab(&sample, vec![fast_forwarded(5, Some(tip), &["Sew"], 3)]);
    assert_eq!(history.pull(5).unwrap().commit().id(), copy);
    assert!(entry_of(&history, tip).synced_pull().is_none());
}

#[test]
fn a_backport_on_gitlab_never_takes_its_original() {
    for is_fetched in [true, false] {
        let mut sample = Sample::default();
        let root = sample.land("Start");
        let original = sample.land("Sew");
        sample.branch("main", original);
        let pick = sample.commit(&[root], "Sew");
        if is_fetched {
            sample.branch("release-1.0", pick);
        }
        let backport = Pull {
            base_branch: "release-1.0".to_owned(),
            ..fast_forwarded(5, None, &["Sew"], 2)
        };
        let history = on_gitlab(&sample, vec![backport]);
        let found = history.pull(5).map(|entry| entry.commit().id());
        assert_eq!(found, is_fetched.then_some(pick));
    }
}

#[test]
fn the_cars_of_a_train_keep_their_order_and_a_squash_is_found_by_its_title() {
    let mut sample = Sample::default();
    let commits = ["Start", "Sew", "Sew", "New sails"].map(|subject| sample.land(subject));
    sample.branch("main", commits[3]);
    let pulls = vec![
        fast_forwarded(5, None, &["Sew"], 5),
        fast_forwarded(6, None, &["Sew"], 4),
        fast_forwarded(7, None, &[], 6),
    ];
    let found = numbers(&on_gitlab(&sample, pulls), &commits);
    assert_eq!(found, [None, Some(6), Some(5), Some(7)]);
}

/// It was closed some seconds after a sample's second commit.
fn closed(number: u32, seconds: u64) -> Pull {
    Pull {
        ending: Ending::Closed,
        ended_at: Some(START + 3600 + seconds as i64),
        ..pull(number, "New sails", None)
    }
}

fn is_joined_to(history: &History, commit: ObjectId, number: u32) -> bool {
    let pull = entry_of(history, commit).synced_pull();
    pull.is_some_and(|pull| pull.number() == number)
}

#[test]
fn a_closed_pr_is_the_commit_that_closes_it() {
    for (message, seconds, is_joined) in [
        ("Sew\n\nFixes #4\nCloses #5", 0, true),
        ("Sew\n\nCloses gh-5", 0, true),
        (
            "Sew\n\nCloses: https://github.com/acme/kite/pull/5",
            0,
            true,
        ),
        ("Sew, and so close #5", PUSH_SECONDS, true),
        ("Sew, and so close #5", PUSH_SECONDS + 1, false),
        ("New sails\n\nFixes #5", PUSH_SECONDS + 1, true),
        ("Sew\n\nFixes quill/reel#5", PUSH_SECONDS, false),
        ("Sew (#5)", PUSH_SECONDS, true),
        ("Sew\n\nPR Close #5", PUSH_SECONDS, true),
        (
            "Sew\n\nPR-URL: https://github.com/acme/kite/pull/5",
            0,
            true,
        ),
        ("Sew\n\nFixes #5\nPR Close #6", 0, false),
        ("Sew\n\nSee #5", 0, false),
        ("Sew (#6)\n\nCloses #5", 0, false),
    ] {
        let mut sample = Sample::default();
        sample.land("Start");
        let commit = sample.land(message);
        let history = synced_on(Platform::GitHub, &sample, vec![closed(5, seconds)], &[4]);
        assert_eq!(is_joined_to(&history, commit, 5), is_joined, "{message}");
    }
}

#[test]
fn a_merged_pr_without_its_commit_is_found_by_a_trailer_but_not_by_its_fix() {
    for (message, is_joined) in [("Sew\n\nPR Close #5", true), ("Sew\n\nFixes #5", false)] {
        let mut sample = Sample::default();
        sample.land("Start");
        let commit = sample.land(message);
        let merged = Pull {
            ending: Ending::Merged,
            ..closed(5, 0)
        };
        let history = synced(&sample, vec![merged]);
        assert_eq!(is_joined_to(&history, commit, 5), is_joined, "{message}");
    }
}

#[test]
fn on_gitlab_only_a_merge_requests_own_sign_closes_it() {
    for (message, is_joined) in [("Sew\n\nCloses !5", true), ("Sew\n\nCloses #5", false)] {
        let mut sample = Sample::default();
        sample.land("Start");
        let commit = sample.land(message);
        let history = on_gitlab(&sample, vec![closed(5, 0)]);
        assert_eq!(is_joined_to(&history, commit, 5), is_joined, "{message}");
    }
}

#[test]
fn a_pushed_pr_has_all_its_commits_but_no_pick() {
    let mut sample = Sample::default();
    let root = sample.land("Start");
    let subjects = ["Cut", "Hem it\n\nFixes #5", "Sew it\n\nFixes #5"];
    let commits = subjects.map(|subject| sample.land(subject));
    let pick = sample.commit(&[root], subjects[2]);
    sample.branch("release-1.0", pick);
    let pull = Pull {
        subjects: Some(["Cut", "Hem", "Sew"].map(str::to_owned).to_vec()),
        ..closed(5, 0)
    };
    let history = synced(&sample, vec![pull]);
    assert_eq!(numbers(&history, &commits), [Some(5); 3]);
    assert_eq!(history.pull(5).unwrap().commit().id(), commits[2]);
    assert!(!is_joined_to(&history, pick, 5));
}

#[test]
fn a_pr_that_supersedes_a_closed_one_does_not_become_it() {
    for (merge, is_joined) in [
        ("Merge pull request #6 from quill/topic\n\nBetter", false),
        ("Merge branch 'topic'", true),
    ] {
        let mut sample = Sample::default();
        let root = sample.land("Start");
        let inner = sample.commit(&[root], "Sew\n\nFixes #5");
        sample.merge(inner, merge);
        let history = synced(&sample, vec![closed(5, 0)]);
        assert_eq!(is_joined_to(&history, inner, 5), is_joined, "{merge}");
    }
}
