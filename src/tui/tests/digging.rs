//! Searching diffs, following the code, and forgiving words.

use std::sync::Arc;

use super::{Demonstration, Driver, Event, Input};
use crate::query::{Progress, Task};
use crate::render::words;
use crate::tui::events::Results;

fn searching(history: &Demonstration, typed: &str) -> Driver {
    let mut ui = Driver::start(history, 120, 40, "");
    ui.send(Event::Terminal(Input::Paste(typed.to_owned())));
    ui
}

/// The names of the hits, each of which must be on the screen.
fn listed(ui: &Driver) -> Vec<String> {
    let Results { history, hits, .. } = ui.app.list.results.as_ref().unwrap();
    let names = hits.iter().map(|hit| words::name(history.entry(hit.entry)));
    let screen = ui.screen();
    names
        .inspect(|name| assert!(screen.contains(name), "{screen}"))
        .collect()
}

#[test]
fn diffs_files_ranges_and_lines_are_searched_from_the_box() {
    let history = Demonstration::new();
    let found = |typed| listed(&searching(&history, typed));
    assert_eq!(found("diff:MAX_LINK_DEPTH"), ["#336"]);
    assert_eq!(found("src/verify.rs:3"), ["#330"]);
    assert_eq!(found("v2.3.0-rc.1..v2.3.0 is:pr"), ["#336"]);
    let (mut since, until) = (found("path:docs/manual.md"), found("path:docs/guide.md"));
    assert_eq!(
        (since.pop().unwrap(), until.len() > 1),
        ("#342".to_owned(), true)
    );
    assert_eq!(found("follow:docs/manual.md"), [since, until].concat());
}

#[test]
fn a_short_list_has_room_for_its_hits_and_their_releases() {
    let history = Demonstration::new();
    let mut ui = searching(&history, "path:src/scan.rs v2.3.0-rc.1..v2.4.0");
    ui.keys("Enter d");
    let screen = ui.screen();
    assert!(
        listed(&ui).len() > 1 && screen.matches("│ ── v2.").count() > 1,
        "{screen}"
    );
}

#[test]
fn a_running_scan_shows_its_progress_and_the_hits_so_far() {
    let history = Demonstration::new();
    let mut ui = searching(&history, "diff:pub");
    let whole = ui.app.list.results.take().unwrap();
    let so_far = |hits: usize, done| {
        Event::Searched(Results {
            history: Arc::clone(&whole.history),
            query: Arc::clone(&whole.query),
            hits: whole.hits[..hits].to_vec(),
            problem: None,
            miss: None,
            mistyped: Vec::new(),
            progress: Some(Progress {
                task: Task::Search,
                done,
                total: 40,
            }),
            onto: None,
            conflicts: Vec::new(),
            ..whole
        })
    };
    let screen = ui.send(so_far(0, 4)).screen();
    assert!(screen.contains("searching… 10%") && !screen.contains("No match"));
    let second = ui.send(so_far(2, 20)).keys("Down").selected();
    assert!(ui.screen().contains("searching… 50%  2 of"));
    assert_eq!(ui.send(Event::Searched(whole)).selected(), second);
    assert!(!ui.screen().contains("searching…"));
}

#[test]
fn what_became_of_a_change_leads_to_the_entry_that_undid_it() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 24, "");
    insta::assert_snapshot!("later_80x24", ui.keys("3 1 8 Enter l").screen());
    assert_eq!(ui.keys("Tab Enter").selected(), "#321");
    let mut ui = Driver::start(&history, 120, 40, "");
    let screen = ui.keys("3 9 8 Down Enter l").screen();
    assert!(
        screen.contains("cannot tell what became of #420"),
        "{screen}"
    );
}

/// The letters that are marked as hits in the titles of the list.
fn marked(ui: &Driver) -> Vec<String> {
    let Results { history, hits, .. } = ui.app.list.results.as_ref().unwrap();
    let titles = hits.iter().map(|hit| history.entry(hit.entry).title());
    let marks = |title: &str| {
        let ranges = ui.app.list.highlighter.in_title(title).into_iter();
        ranges.map(|range| &title[range]).collect()
    };
    titles.map(marks).collect()
}

#[test]
fn other_forms_are_marked_and_look_alikes_only_without_the_word_itself() {
    let history = Demonstration::new();
    let ui = searching(&history, "stopping looped");
    assert_eq!(
        (listed(&ui), marked(&ui)),
        (vec!["#336".into()], vec!["stoploops".into()])
    );
    assert_eq!(marked(&searching(&history, "symlnik")), ["symlink"]);
    let ui = searching(&history, "loop");
    assert_eq!(marked(&ui)[0], "loop");
    let ui = searching(&history, "logs");
    let logo = listed(&ui).iter().position(|name| name == "#342").unwrap();
    assert_eq!(marked(&ui)[logo], "");
    let screen = ui.screen();
    assert!(
        screen
            .lines()
            .any(|row| row.contains("#342") && row.contains("similar")),
        "{screen}"
    );
}

#[test]
fn near_misses_are_offered_as_such() {
    let history = Demonstration::new();
    let mut ui = searching(&history, "symlink loops zeppelin");
    ui.send(Event::Terminal(Input::Resize(80, 24)));
    insta::assert_snapshot!("near_misses_80x24", ui.screen());
}

#[test]
fn a_miss_says_why() {
    let history = Demonstration::new();
    for (typed, wanted) in [
        ("#420 is:pr", "is on release-2.3"),
        ("412 in:v2.3.0", "in:v2.3.0 leaves out #412"),
        ("MAX_LINK_DEPTH", "diff:MAX_LINK_DEPTH"),
        ("symlink MAX_LINK_DEPTH", "diff:MAX_LINK_DEPTH"),
        ("verify.rs", "path:src/verify.rs"),
    ] {
        let mut ui = searching(&history, typed);
        ui.send(Event::Terminal(Input::Resize(99, 24)));
        assert!(
            ui.shows(wanted) && !ui.shows("no record"),
            "{}",
            ui.screen()
        );
    }
}

#[test]
fn a_bar_lists_the_hits_of_both_sides() {
    let history = Demonstration::new();
    let ui = searching(&history, "diff:MAX_LINK_DEPTH | src/verify.rs:3");
    assert_eq!(listed(&ui), ["#336", "#330"]);
}
