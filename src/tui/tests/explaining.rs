//! What the screen gives room to, and how it explains itself.

use super::{Demonstration, Driver};
use crate::git::fixture::Fixture;
use crate::query::{PROPERTIES, filter_names};

fn with_messages(messages: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    messages
        .iter()
        .for_each(|message| _ = fixture.commit(message));
    fixture
}

#[test]
fn a_title_gets_fifty_cells_from_120_columns() {
    let title = "Keep the winch from slipping when the rope is wet.";
    assert_eq!(title.len(), 50);
    let history = Demonstration::of(with_messages(&["Start", &format!("{title} (#123456)")]));
    for config in ["", "layout = 'side-by-side'"] {
        for (width, height) in [(120, 16), (120, 40), (140, 40), (160, 40), (200, 50)] {
            let ui = Driver::start(&history, width, height, config);
            assert!(ui.row_with("▌#123456").contains(title), "{}", ui.screen());
        }
    }
    let mut ui = Driver::start(&history, 120, 40, "");
    assert!(ui.types("123456").row_with("▌#123456").contains(title));
}

#[test]
fn an_empty_pane_takes_one_row() {
    let history = Demonstration::of(with_messages(&["Start (#1)"]));
    for (width, height) in [(80, 24), (120, 40), (200, 50)] {
        let mut ui = Driver::start(&history, width, height, "");
        let rows_of = |ui: &Driver, name| {
            let screen = ui.screen();
            let below = screen.lines().skip_while(|row| !row.contains(name)).skip(1);
            1 + below.take_while(|row| row.ends_with('│')).count()
        };
        assert!(
            ui.row_with("References").contains(" none "),
            "{}",
            ui.screen()
        );
        assert_eq!(rows_of(&ui, "References"), 1);
        ui.types("zzqq");
        assert_eq!(
            [rows_of(&ui, "Description"), rows_of(&ui, "References")],
            [1, 1]
        );
    }
}

#[test]
fn help_groups_the_keys_and_has_an_example_of_every_term() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 24, "");
    let mut pages = ui.keys("F1").screen();
    assert!(pages.contains("diff:retry_limit") && !pages.contains("move down"));
    (0..4).for_each(|_| pages += &ui.keys("PgDn").screen());
    let filters = filter_names().map(|name| format!("{name}:"));
    let properties = PROPERTIES.iter().map(|(name, _)| (*name).to_owned());
    for term in filters.chain(properties) {
        assert!(pages.contains(&term), "{term}");
    }
    assert!(
        ["A..B", "FILE:A-B", "In a diff", "Marks"]
            .iter()
            .all(|it| pages.contains(it))
    );
    let last = ui.screen();
    assert_ne!(ui.keys("Up").screen(), last, "scrolling stops at the end");
    assert!(ui.keys("Esc Tab ?").shows("move down"));
}

#[test]
fn the_search_box_tells_how_to_reach_the_panes_keys() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 24, "");
    assert!(ui.shows("Tab and then:  d diff"));
    assert!(!ui.keys("d").shows("went into the query"));
    assert!(ui.keys("Backspace Down d").shows("press Backspace, Tab, d"));
    assert!(
        ui.keys("Backspace Tab d").shows("#465 · diff"),
        "{}",
        ui.screen()
    );
}

#[test]
fn a_sync_is_offered_after_the_text_of_the_commits() {
    let fixture = with_messages(&["Start"]);
    fixture.git(&["checkout", "-q", "-b", "topic"]);
    fixture.commit("Work\n\nThe reel slipped under load.");
    fixture.git(&["checkout", "-q", "main"]);
    let message = "Merge pull request #9 from quill/topic\n\nHold the reel";
    fixture.git(&["merge", "-q", "--no-ff", "-m", message, "topic"]);
    let screen = Driver::start(&Demonstration::of(fixture), 120, 40, "").screen();
    let (above, below) = screen.split_once("slipped under load").unwrap();
    assert!(
        !above.contains("sync") && !screen.contains("no description"),
        "{screen}"
    );
    assert!(below.contains("mergelog sync"), "{screen}");
}

#[test]
fn a_list_of_commits_keeps_a_subject_to_a_line() {
    let subject = "reel: keep the winch from slipping whenever the rope is wet";
    for title in [
        "merge #5 into acme/kite:main",
        "Merge pull request #5 from quill/a\n\nWinch",
    ] {
        for list in [
            format!("Ada Quill (2):\n  {subject}\n  sail: hoist it"),
            format!("Wren (1):\n      a\nAda Quill (2):\n      {subject}\n      sail: hoist it"),
            format!("* topic:\n  {subject}\n  sail: hoist it"),
            format!("0a1b2c3 {subject}\n4d5e6f7 sail: hoist it"),
        ] {
            let history = Demonstration::of(with_messages(&[&format!("{title}\n\n{list}")]));
            let ui = Driver::start(&history, 99, 40, "");
            assert!(
                !ui.row_with("sail: hoist").contains("is wet"),
                "{}",
                ui.screen()
            );
        }
    }
}

#[test]
fn a_deploy_branch_mentions_nothing() {
    let fixture = with_messages(&["Start", "Mend the reel (#5)"]);
    let mended = fixture.id("HEAD");
    for (how, branch, message) in [
        ("--orphan", "gh-pages", format!("Site for {mended}")),
        ("-b", "site", format!("Deploying to site from {mended}")),
        ("-b", "spike", "Try another way than #5".to_owned()),
    ] {
        fixture.git(&["checkout", "-q", how, branch, "main"]);
        fixture.commit(&message);
    }
    fixture.git(&["checkout", "-q", "main"]);
    let screen = Driver::start(&Demonstration::of(fixture), 99, 40, "").screen();
    assert!(
        screen.contains("Try another way") && screen.matches("mentioned by").count() == 1,
        "{screen}"
    );
}

#[test]
fn a_diff_shows_a_change_of_mode_and_of_line_endings() {
    let fixture = Fixture::new();
    fixture.write("run.sh", "go\n");
    fixture.write("dos.txt", "one\r\n");
    fixture.commit("Start");
    fixture.write("dos.txt", "one\n");
    fixture.git(&["add", "dos.txt"]);
    fixture.git(&["update-index", "--chmod=+x", "run.sh"]);
    fixture.git(&["commit", "-q", "-m", "Tidy"]);
    let history = Demonstration::of(fixture);
    let mut ui = Driver::start(&history, 80, 24, "");
    assert!(
        ui.keys("Tab d")
            .row_with("run.sh")
            .contains("now executable")
    );
    assert!(ui.shows("-one␍") && ui.shows("CRLF → LF") && !ui.shows("+0 -0"));
}
