//! Earlier queries, offered values, and what the rows show.

use super::{Demonstration, Driver, Event};

fn offers(ui: &Driver) -> String {
    let row = ui.screen().lines().nth(1).unwrap().to_owned();
    row.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn rows_have_dates_at_every_usual_width() {
    let history = Demonstration::new();
    for width in [80, 110, 120, 130, 140, 200] {
        let mut ui = Driver::start(&history, width, 40, "");
        assert!(ui.row_with("▌#466").contains(" 2026-0"), "{width}");
        assert!(
            ui.types("398").row_with("▌#412").contains(" 2026-0"),
            "{width}"
        );
    }
}

#[test]
fn an_erased_query_comes_back_with_its_selection() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert!(
        ui.keys("3 9 8 Down Enter Esc Esc Esc")
            .shows("[ brings the query back")
    );
    for keys in ["[", "Esc Esc G ["] {
        assert!(ui.keys(keys).shows("> 398"), "{keys}");
        assert_eq!(ui.selected(), "#420");
    }
    assert_eq!(ui.keys("/ Esc x Backspace [").app.search.text(), "[");
}

#[test]
fn ctrl_r_goes_round_the_earlier_queries() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert!(ui.keys("Ctrl-R").shows("No earlier query"));
    ui.keys("1 Esc 2 2 Ctrl-U 3 Enter / Backspace 4");
    for wanted in ["3", "22", "1", "4"] {
        assert_eq!(ui.keys("Ctrl-R").app.search.text(), wanted);
    }
}

#[test]
fn a_filters_name_offers_its_values_and_tab_takes_one() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert!(offers(ui.types("is:")).starts_with("pr direct fix"));
    assert!(offers(ui.types("rev")).starts_with("revert reverted") && !ui.shows(" ! "));
    assert_eq!(ui.keys("Right Tab").app.search.text(), "is:reverted ");
    assert_eq!(
        ui.types("-Author:soren").keys("Tab").app.search.text(),
        "is:reverted -Author:\"Søren Lindqvist\" "
    );
    assert!(offers(ui.keys("Ctrl-U").types("release:v2.3")).ends_with("v2.3.0 v2.3.0-rc.1"));
    ui.send(Event::Branches(vec!["main".into(), "release-2.3".into()]));
    assert!(offers(ui.keys("Ctrl-U").types("missing:2.3")).starts_with("release-2.3 v2.3"));
    assert!(
        ui.keys("Ctrl-U")
            .types("is:revert")
            .keys("Tab")
            .shows("▸ Merges"),
        "a whole value leaves Tab to the panes"
    );
}

#[test]
fn each_target_has_one_row_among_the_references() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    for _ in ui.app.list.hits().to_vec() {
        let rows = ui.app.body.related().iter();
        let related: Vec<_> = rows.filter(|it| !it.is_release_line()).collect();
        let targets: rustc_hash::FxHashSet<_> = related.iter().map(|it| &it.destination).collect();
        assert_eq!(targets.len(), related.len(), "{}", ui.screen());
        ui.keys("Down");
    }
}

#[test]
fn paths_complete_by_folder_or_by_any_part_of_a_name() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert_eq!(
        ui.types("path:sr").keys("Tab").app.search.text(),
        "path:src/"
    );
    assert!(offers(ui.types("up")).starts_with("upload.rs"));
    assert_eq!(ui.keys("Tab").app.search.text(), "path:src/upload.rs ");
    let ui = ui.keys("Ctrl-U").types("path:src");
    assert!(
        ui.keys("Tab").shows("▸ Merges"),
        "a folder is a whole value"
    );
    ui.keys("/");
    for (typed, wanted) in [
        ("follow:manual", "follow:docs/manual.md "),
        ("path:readme.md", "path:README.md "),
    ] {
        assert_eq!(
            ui.keys("Ctrl-U").types(typed).keys("Tab").app.search.text(),
            wanted
        );
    }
}
