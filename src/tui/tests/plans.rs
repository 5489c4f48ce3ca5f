//! Causes, picks that are tried, and the plan as the list.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Demonstration, Driver, Event};
use crate::git::fixture::Fixture;
use crate::query::Task;
use crate::tui::events::SearchRequest;
use crate::tui::workers::Searches;

fn planning(history: &Demonstration, (width, height): (u16, u16), onto: &str) -> Driver {
    let mut ui = Driver::loading(history, width, height, "");
    ui.onto = Some(onto.to_owned());
    ui.send(Event::Loaded(Arc::clone(&history.loaded)));
    ui
}

#[test]
fn enter_follows_a_fix_to_its_cause_and_back() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert!(ui.types("#464").shows("affects v2.3.0 to v2.4.1"));
    assert!(ui.row_with("release-2.2").contains("not affected"));
    assert!(ui.row_with("release-2.4").contains("conflicts in 1 file"));
    assert_eq!(ui.keys("Tab Tab Tab Enter").selected(), "#330");
    assert!(ui.shows("fixed later by #464 (unreleased)"));
}

#[test]
fn typing_narrows_the_plan_and_each_step_has_its_role_and_result() {
    let history = Demonstration::new();
    for size in [(80, 24), (120, 40), (200, 50)] {
        let mut ui = planning(&history, size, "release-2.4");
        assert!(ui.shows("Picks onto release-2.4") && ui.shows("#431"));
        ui.types("#464");
        let screen = ui.screen();
        let steps = [
            ("#463", "prerequisite, clean"),
            ("#464", "wanted, clean"),
            ("#465", "follow-up, clean"),
        ];
        for (row, (name, step)) in screen.lines().skip(2).zip(steps) {
            assert!(row.contains(name) && row.contains(step), "{screen}");
        }
        assert!(!ui.shows("#431"), "{screen}");
    }
}

#[test]
fn the_selected_conflict_names_its_files_and_both_sides() {
    let fixture = Fixture::new();
    let save = |turns: &str, message| {
        fixture.write("reel.c", format!("int turns = {turns};\n"));
        fixture.commit(message);
    };
    save("1", "Add the reel (#1)");
    fixture.git(&["checkout", "-q", "-b", "release-1.0"]);
    save("9", "Slow it down (#9)");
    fixture.git(&["checkout", "-q", "main"]);
    save("2", "Wind twice (#2)");
    save("3", "Stop the slip (#3)");
    let history = Demonstration::of(fixture);
    let mut ui = planning(&history, (120, 40), "release-1.0");
    assert!(
        ui.types("slip").shows("wanted, conflict"),
        "{}",
        ui.screen()
    );
    for words in ["#3 conflicts in reel.c.", "Before it, #2", "the branch, #9"] {
        assert!(ui.shows(words), "{}", ui.screen());
    }
}

#[test]
fn a_plan_reports_its_progress_and_ends_when_it_is_abandoned() {
    let history = Demonstration::new();
    let request = SearchRequest {
        serial: 1,
        history: Arc::clone(&history.loaded),
        typed: String::new(),
    };
    let (is_abandoned, steps) = (AtomicBool::new(false), RefCell::new(Vec::new()));
    let send = |event| match event {
        Event::Searched(results) if results.progress.unwrap().task == Task::Plan => {
            steps.borrow_mut().push(results.hits.len());
            is_abandoned.store(results.hits.len() == 2, Ordering::Relaxed);
        }
        _ => {}
    };
    let mut searches = Searches::new(Default::default(), None).onto(Some("release-2.4".into()));
    let abandoned = || is_abandoned.load(Ordering::Relaxed);
    searches.serve(&history.repo(), &request, &abandoned, &send);
    assert_eq!(steps.take(), [0, 1, 2]);
}
