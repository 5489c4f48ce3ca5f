//! Every view of the model against what random histories really hold, and against each other.

mod generator;

use std::sync::Arc;

use proptest::prelude::*;

use self::generator::Generated;
use crate::git::Repo;
use crate::git::fixture::Fixture;
use crate::history::sample::Sample;
use crate::history::{EntryRef, History};
use crate::limits;
use crate::load::{self, CacheUse, Plan, Selection};
use crate::model::Status;
use crate::notes::{self, Bounds, Include};
use crate::query::{Control, Query, Searcher, Within};
use crate::render::words;
use crate::story::{Family, Finding, State};

fn load(repo: &Repo, rev: Option<String>) -> Arc<History> {
    let selection = Selection {
        all: rev.is_none(),
        rev,
        data_folder: None,
    };
    let plan = Plan::new(repo, &selection).unwrap();
    let loaded = load::run(repo, &plan, &CacheUse::Off, &mut |_| {});
    loaded.unwrap().history
}

/// The numbers of the entries that a query finds.
fn found(repo: &Repo, history: &Arc<History>, typed: &str) -> Vec<u32> {
    let control = Control {
        limit: None,
        abandoned: &|| false,
        report: &|_, _| {},
    };
    let mut searcher = Searcher::new(Within::default());
    let query = Query::parse(typed, jiff::Timestamp::UNIX_EPOCH).unwrap();
    let query = searcher.prepare(repo, history, query, &|| false).unwrap();
    let hits = searcher.find(repo, history, &query, control).unwrap().hits;
    let entries = hits.iter().map(|hit| history.entry(hit.entry));
    entries.filter_map(EntryRef::number).collect()
}

/// Each branch's name, whether it has the change, and its first release with it.
fn rows(entry: EntryRef<'_>) -> Vec<(String, State, Option<String>)> {
    let rows = Family::of(entry).lines().into_iter().map(|row| {
        let release = row.releases.first().map(|tag| tag.name().to_owned());
        (
            words::line_name(row.name).into_owned(),
            row.standing.state,
            release,
        )
    });
    rows.collect()
}

fn check_lines(
    truth: &Generated,
    repo: &Repo,
    history: &Arc<History>,
) -> Result<(), TestCaseError> {
    for line in &truth.lines {
        let inside = found(repo, history, &format!("in:{}", line.name));
        let missing = found(repo, history, &format!("missing:{}", line.name));
        for &change in &truth.changes {
            let (entry, is_held) = (history.pull(change).unwrap(), line.held.contains(&change));
            let row = rows(entry)
                .into_iter()
                .find(|row| row.0 == line.name)
                .unwrap();
            let among_branches = Family::of(entry)
                .branches()
                .any(|it| it.name() == line.name);
            let said = [
                row.1 == State::Has,
                inside.contains(&change),
                among_branches,
            ];
            prop_assert_eq!(said, [is_held; 3], "#{} on {}", change, &line.name);
            prop_assert!(!(is_held && missing.contains(&change)));
            prop_assert!(row.1 != State::Missing || missing.contains(&change));
            if let Some(minor) = line.name.strip_prefix("release-") {
                let mut own = truth
                    .tags
                    .iter()
                    .filter(|(tag, _)| tag.starts_with(&format!("v{minor}.")));
                let first = own.find(|(_, held)| held.contains(&change));
                prop_assert_eq!(
                    row.2.as_ref(),
                    first.map(|it| &it.0),
                    "#{} on {}",
                    change,
                    &line.name
                );
            }
        }
    }
    for &(copy, change) in &truth.copies {
        let copy = history.pull(copy).unwrap();
        // A silent pick of a change that was landed again counts as a copy of the nearer landing.
        if copy
            .originals()
            .iter()
            .all(|it| it.reverts().is_empty() && !it.title().starts_with("Once more"))
        {
            prop_assert_eq!(
                rows(copy),
                rows(history.pull(change).unwrap()),
                "a copy of #{}",
                change
            );
        }
    }
    Ok(())
}

fn check_releases(
    truth: &Generated,
    repo: &Repo,
    history: &Arc<History>,
) -> Result<(), TestCaseError> {
    let shipped = |change| Family::of(history.pull(change).unwrap()).shipped_in();
    for (tag, held) in &truth.tags {
        let inside = found(repo, history, &format!("in:{tag}"));
        let new = found(repo, history, &format!("release:{tag}"));
        for change in &truth.changes {
            prop_assert_eq!(
                inside.contains(change),
                held.contains(change),
                "#{} in {}",
                change,
                tag
            );
            if shipped(*change).iter().any(|it| it.name() == tag) {
                prop_assert!(
                    held.contains(change) && new.contains(change),
                    "#{} in {}",
                    change,
                    tag
                );
            }
        }
    }
    let (unreleased, reverted) = (
        found(repo, history, "is:unreleased"),
        found(repo, history, "is:reverted"),
    );
    let main = truth.lines.last().unwrap();
    for change in &truth.changes {
        let entry = history.pull(*change).unwrap();
        let was_released = truth.tags.iter().any(|(_, held)| held.contains(change));
        prop_assert_eq!(!shipped(*change).is_empty(), was_released, "#{}", change);
        let waits = Family::of(entry)
            .verdict()
            .iter()
            .any(|it| matches!(it, Finding::Unreleased { .. }));
        prop_assert!(!(was_released && (waits || unreleased.contains(change))));
        prop_assert_eq!(waits, unreleased.contains(change), "#{}", change);
        prop_assert_eq!(
            reverted.contains(change),
            entry.status() == Status::Reverted
        );
        if entry.is_viewed() {
            prop_assert_eq!(
                reverted.contains(change),
                !main.held.contains(change),
                "#{}",
                change
            );
        }
    }
    Ok(())
}

/// The notes from the last release but one to the last name no change that isn't new, and each that is.
fn check_notes(truth: &Generated, repo: &Repo) -> Result<(), TestCaseError> {
    let [.., (start, before), (end, after)] = &truth.tags[..] else {
        return Ok(());
    };
    let history = load(repo, Some(format!("{start}..{end}")));
    let (objects, bounds) = (repo.objects().unwrap(), Bounds::new(&history, None));
    let notes = notes::select(&objects, &history, &bounds, |_| true, Include::CommitsToo);
    let told: Vec<_> = notes.work.iter().filter_map(|it| it.number()).collect();
    for change in &truth.changes {
        let is_new = after.contains(change) && !before.contains(change);
        let entry = history.pull(*change).unwrap();
        // Where it was landed again, the notes name that landing.
        let carrier = Family::of(entry).at_home().by();
        let carrier = carrier.and_then(|it| history.entry(it).number());
        let mut copies = truth.copies.iter().filter(|it| it.1 == *change);
        prop_assert!(
            is_new || !copies.any(|it| told.contains(&it.0)),
            "a copy of #{}",
            change
        );
        prop_assert!(
            is_new || !told.contains(change),
            "#{} in {}..{}",
            change,
            start,
            end
        );
        prop_assert!(
            !(is_new && entry.is_viewed())
                || told.iter().any(|&it| it == *change || Some(it) == carrier),
            "#{} in {}..{}",
            change,
            start,
            end
        );
    }
    Ok(())
}

fn check_history(seed: u64, steps: usize) -> Result<(), TestCaseError> {
    let truth = Generated::new(seed, steps);
    let fixture = truth.repository();
    let (repo, history) = (fixture.open(), load(&fixture.open(), None));
    check_lines(&truth, &repo, &history)
        .and_then(|()| check_releases(&truth, &repo, &history))
        .and_then(|()| check_notes(&truth, &repo))
        .map_err(|fault| TestCaseError::fail(format!("{fault}\n{}", truth.log)))
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn every_view_agrees_with_what_each_commit_holds(seed in 0..u64::from(u32::MAX), steps in 10..60_usize) {
        check_history(seed, steps)?;
    }
}

#[test]
fn the_views_agree_in_histories_that_few_seeds_give() {
    let rare = [
        (
            "a silent revert hits a copy beside its original",
            237_571,
            45,
        ),
        (
            "a silent revert hits the original beside its copy",
            3_151_763,
            53,
        ),
        (
            "a silent revert follows a forward merge of one change",
            7_713_107,
            44,
        ),
        (
            "a copy of a copy is merged forward to the original",
            1_053_228,
            58,
        ),
        ("the notes' start alone has a reverted copy", 8_118_977, 50),
        (
            "both ends of the notes have a copy and its original",
            4_198_204_129,
            54,
        ),
        (
            "a fix that was brought forward is landed again",
            12_403_156,
            51,
        ),
        (
            "such a re-land names the release branch's fix",
            10_249_189,
            49,
        ),
        ("its revert names the release branch's fix", 7_358_754, 44),
    ];
    for (what, seed, steps) in rare {
        check_history(seed, steps).unwrap_or_else(|fault| panic!("{what}: {fault}"));
    }
}

#[test]
fn a_chain_of_reverts_decides_the_status_at_any_length_and_says_when_it_is_cut() {
    let after = |turns: usize| {
        let mut sample = Sample::default();
        sample.land("Tie knots (#1)");
        for number in 1..=turns {
            sample.land(&format!("Turn (#{})\n\nReverts #{number}", number + 1));
        }
        let history = sample.history();
        let first = history.pull(1).unwrap();
        (first.status(), Family::of(first).is_cut())
    };
    let lengths = [1, 2, 3, 50].map(|more| limits::CHAINED_REVERTS + more);
    let (out, back) = (Status::Reverted, Status::ReLanded);
    assert_eq!(
        lengths.map(after),
        [(out, false), (back, true), (out, true), (back, true)]
    );
}

#[test]
fn a_search_finds_a_pick_whose_main_file_shares_no_line_with_the_original() {
    let (original, older) = ("tie_the_first_knot(rope);\n", "tie_an_older_knot(rope);\n");
    let adjusted = [(older, "Tie a knot")];
    let rewritten = [(original, "Bring it over"), (older, "Use the older call")];
    for picks in [&adjusted[..], &rewritten] {
        let fixture = Fixture::new();
        let tie = |code: &str, title: &str| {
            fixture.write("knot.c", format!("top\n{code}"));
            fixture.write("tests/knot.c", "pull();\nshake();\nease();\n");
            fixture.commit(title);
        };
        fixture.write("knot.c", "top\n");
        fixture.commit("Start");
        fixture.git(&["branch", "release-1.0"]);
        tie(original, "Tie a knot (#1)");
        fixture.git(&["checkout", "-qb", "picks", "release-1.0"]);
        picks.iter().for_each(|(code, title)| tie(code, title));
        fixture.git(&["checkout", "-q", "release-1.0"]);
        let title = "Merge pull request #2 from ada/picks";
        fixture.git(&["merge", "-q", "--no-ff", "picks", "-m", title]);
        fixture.git(&["checkout", "-q", "main"]);

        let (repo, history) = (fixture.open(), load(&fixture.open(), None));
        assert!(found(&repo, &history, "in:release-1.0").contains(&1));
        let has_it = ("release-1.0".to_owned(), State::Has, None);
        assert!(rows(history.pull(1).unwrap()).contains(&has_it));
    }
}
