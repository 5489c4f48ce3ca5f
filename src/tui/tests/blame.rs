//! Blame by PR, and diffs that open on a line.

use std::sync::Arc;

use crossterm::event::{MouseButton, MouseEventKind};

use super::{Demonstration, Driver, Event, Input};
use crate::git::Fetch;
use crate::git::fixture::Fixture;
use crate::render::{Background, Depth, Theme};

fn rope(above: usize, slack: &str) -> String {
    let above: String = (0..above)
        .map(|nth| format!("int above_{nth};\n"))
        .collect();
    format!("{above}int first;\nint slack = {slack};\nint last;\n")
}

fn merge(fixture: &Fixture, message: &str, work: impl FnOnce()) {
    fixture.git(&["checkout", "-q", "-B", "topic"]);
    work();
    fixture.git(&["checkout", "-q", "main"]);
    fixture.git(&["merge", "-q", "--no-ff", "-m", message, "topic"]);
}

/// The slack ends up on line 102 of `bend.c`.
fn knots() -> Demonstration {
    let fixture = Fixture::new();
    let save = |path: &str, content: String, message: &str| {
        fixture.write(path, content);
        fixture.commit(message);
    };
    save("knot.c", rope(0, "1"), "Tie the knot (#11)");
    fixture.git(&["tag", "v1.0.0"]);
    save(
        "knot.c",
        rope(0, "2"),
        "Loosen the knot (#12)\n\nIt jammed when wet. Fixes #7",
    );
    fixture.git(&["tag", "v1.1.0"]);
    fixture.write("a.txt", "padding\n".repeat(80));
    fixture.write("b.bin", "\0");
    save("knot.c", rope(100, "2"), "Add a preamble (#13)");
    // A rebased or merged PR is one step, however many of its commits changed the line.
    merge(
        &fixture,
        "Merge pull request #14 from quill/a\n\nLoosen it further",
        || {
            save("knot.c", rope(100, "30"), "Try");
            save("knot.c", rope(100, "3"), "Try again");
        },
    );
    fixture.git(&["mv", "knot.c", "bend.c"]);
    fixture.commit("Rename the file (#15)");
    merge(&fixture, "Merge branch 'tail'", || {
        save("bend.c", rope(100, "3") + "int tail;\n", "Leave a tail");
    });
    Demonstration::of(fixture)
}

fn blaming(history: &Demonstration, (width, height): (u16, u16), line: u32) -> Driver {
    let mut ui = Driver::loading(history, width, height, "");
    let version = ui.repo.version_of("bend.c", None).unwrap();
    let file = ui.repo.file_text(version, Fetch::Never).unwrap();
    ui.app.start_in_blame(file, line);
    ui
}

fn loaded(history: &Demonstration, line: u32) -> Driver {
    let mut ui = blaming(history, (120, 40), line);
    ui.send(Event::Loaded(Arc::clone(&history.loaded)));
    ui
}

impl Driver {
    #[track_caller]
    fn assert_marked(&self, texts: &[&str]) {
        let screen = self.screen();
        let mut marked = screen.lines().filter(|row| row.starts_with("│▌"));
        let is_it = |row: &str| texts.iter().all(|text| row.contains(text));
        assert!(marked.any(is_it), "{texts:?}\n{screen}");
    }
}

#[test]
fn the_text_shows_at_once_and_the_gutter_fills_in() {
    let history = knots();
    for size in [(80, 24), (120, 40), (200, 50)] {
        let mut ui = blaming(&history, size, 102);
        ui.assert_marked(&["102 int slack = 3;"]);
        assert!(ui.shows("blaming… 0%") && ui.shows("int above_99;") && !ui.shows("#14"));
        ui.send(Event::Loaded(Arc::clone(&history.loaded)));
        ui.assert_marked(&["#14", "102 int slack = 3;"]);
        assert!(
            ui.row_with("int first;").contains("now v1.0.0"),
            "{}",
            ui.screen()
        );
        assert!(ui.shows("Loosen it further") && !ui.shows("blaming…"));
    }
}

#[test]
fn a_comma_steps_back_across_a_rename_and_brackets_retrace() {
    let history = knots();
    let mut ui = loaded(&history, 102);
    ui.keys(",")
        .assert_marked(&["#12", "Loosen the knot", "v1.1.0", "102 int slack = 2;"]);
    assert!(ui.shows("knot.c at ") && ui.shows("It jammed when wet."));
    assert!(ui.row_with("“Fixes #7”").contains("fixes"));
    ui.keys(",").assert_marked(&["#11", "2 int slack = 1;"]);
    assert!(ui.keys(",").shows("that change added the file"));
    ui.keys("[").assert_marked(&["#12", "slack = 2;"]);
    ui.keys("[").assert_marked(&["#14", "slack = 3;"]);
    ui.keys("] ]").assert_marked(&["#11", "slack = 1;"]);
    assert!(
        loaded(&history, 50)
            .keys(",")
            .shows("That change added the line")
    );
}

#[test]
fn steps_that_are_typed_ahead_wait_for_the_blame() {
    let history = knots();
    let mut ui = blaming(&history, (120, 40), 102);
    ui.keys(", ,")
        .send(Event::Loaded(Arc::clone(&history.loaded)));
    ui.assert_marked(&["#11", "slack = 1;"]);
}

#[test]
fn the_usual_keys_act_on_the_selected_line() {
    let history = knots();
    let mut ui = loaded(&history, 102);
    let page = |number| format!("https://github.com/acme/kite/pull/{number}");
    assert_eq!(ui.keys("o k y , e").handed_over[..2], [page(14), page(11)]);
    ui.keys("j , e");
    assert_eq!(ui.handed_over[2..], ["edit bend.c:101", "edit bend.c:102"]);
    ui.keys("f")
        .types("above_7")
        .keys("Enter")
        .assert_marked(&["8 int above_7;"]);
    assert!(ui.keys("n").shows("hit 2 of 11"));
    ui.keys("d").assert_marked(&["+int above_70;"]);
    ui.keys("Esc j").assert_marked(&["72 int above_71;"]);
    ui.mouse(MouseEventKind::Down(MouseButton::Left), 60, 6);
    assert!(ui.screen().lines().nth(6).unwrap().starts_with("│▌#13"));
    assert_eq!(ui.keys("Esc Esc").selected(), "#13");
    assert!(ui.shows("▸ Merges") && ui.keys("[").shows("▸ knot.c"));
    assert!(ui.keys("/ 1 5").shows("Rename the file") && !ui.shows("knot.c"));
}

#[test]
fn b_blames_the_line_of_a_diff_and_a_removed_one_as_it_was() {
    let history = knots();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert!(ui.keys("1 4 Enter b").shows("open the diff first"));
    ui.keys("d ) b")
        .assert_marked(&["#12", "102 int slack = 2;"]);
    ui.keys("[").assert_marked(&["@@"]);
    ui.keys("j j j j j").assert_marked(&["+int slack = 3;"]);
    ui.keys("b").assert_marked(&["#14", "102 int slack = 3;"]);
    ui.keys(", , Esc").assert_marked(&["+int slack = 3;"]);
    assert!(ui.shows("> 14"));
}

#[test]
fn the_commit_that_wrote_a_line_stands_for_a_plain_merge() {
    let history = knots();
    let writer = history.repo().resolve("topic").unwrap().unwrap().short();
    let mut ui = loaded(&history, 104);
    ui.assert_marked(&[&writer, "Leave a tail", "int tail;"]);
    let sentence = format!("Ada Quill wrote the line in {writer}");
    assert!(ui.shows(&sentence) && ui.keys("Y").handed_over[0].starts_with(&writer));
    assert!(ui.keys("/").types("bend.c:104").shows(&sentence));
    assert!(ui.types("-103").shows("Ada Quill changed those lines in"));
}

#[test]
fn a_diff_opens_on_the_lines_that_were_asked_about() {
    let history = knots();
    let mut ui = Driver::start(&history, 80, 24, "");
    ui.types("bend.c:60")
        .keys("Tab d")
        .assert_marked(&["+int above_59;"]);
    ui.keys("/ Ctrl-U").types("bend.c:100-102").keys("Tab");
    ui.assert_marked(&["+int slack = 3;"]);
    ui.keys("j").assert_marked(&["+int above_99;"]);
    ui.keys("j").assert_marked(&["+int slack = 2;"]);
}

#[test]
fn the_file_is_coloured_and_survives_any_size() {
    let history = knots();
    let mut ui = loaded(&history, 102);
    ui.app.theme = Arc::new(Theme::new(None, Depth::True));
    ui.send(Event::Background(Background::Dark));
    assert_ne!(ui.cell_at("int first").fg, ui.cell_at("first;").fg);
    for (width, height) in [(0, 0), (1, 9), (9, 3), (24, 14), (101, 7), (100, 24)] {
        ui.send(Event::Terminal(Input::Resize(width, height)))
            .keys("G PgUp g z z")
            .buffer();
    }
    ui.assert_marked(&["1 int above_0;"]);
}

#[test]
fn a_step_back_passes_a_pr_that_moved_the_file_and_rewrote_it() {
    let fixture = Fixture::new();
    fixture.write("knot.c", rope(0, "1"));
    fixture.commit("Tie the knot (#11)");
    merge(
        &fixture,
        "Merge pull request #12 from quill/a\n\nRework",
        || {
            fixture.git(&["mv", "knot.c", "bend.c"]);
            fixture.commit("Move");
            fixture.write("bend.c", rope(40, "2"));
            fixture.commit("Rewrite");
        },
    );
    let history = Demonstration::of(fixture);
    loaded(&history, 41)
        .keys(",")
        .assert_marked(&["#11", "1 int first;"]);
    loaded(&history, 42)
        .keys(",")
        .assert_marked(&["#11", "2 int slack = 1;"]);
}

#[test]
fn a_step_back_follows_a_moved_line_to_the_place_that_it_left() {
    let fixture = Fixture::new();
    let hitch = "void hitch(struct rope *standing_part) {\n  pass_around_the_post(standing_part);\n  pull(1);\n}\n";
    fixture.write("knot.c", rope(9, "1") + hitch);
    fixture.commit("Tie the knot (#11)");
    fixture.write("knot.c", rope(20, "1") + hitch);
    let parent = fixture.commit("Add a preamble (#12)").short();
    fixture.write("knot.c", rope(20, "1"));
    let edited = hitch.replace(
        "pull(1);",
        "pull(2);\n  tuck_the_tail_under(standing_part);",
    );
    fixture.write("bend.c", edited.replace("post", "posts"));
    fixture.commit("Split the file (#13)");
    let history = Demonstration::of(fixture);
    for (line, was) in [
        (1, "24 void hitch"),
        (2, "25   pass_around"),
        (3, "26   pull(1)"),
    ] {
        let mut ui = loaded(&history, line);
        ui.keys(",").assert_marked(&["#11", was]);
        assert!(ui.shows(&format!("▸ knot.c at {parent}")));
    }
    assert!(loaded(&history, 4).keys(",").shows("added the file"));
}

#[test]
fn a_narrow_gutter_starts_the_title_below_the_selected_line() {
    let history = knots();
    let mut ui = blaming(&history, (80, 24), 2);
    ui.send(Event::Loaded(Arc::clone(&history.loaded)));
    ui.assert_marked(&["#13", "2 int above_1;"]);
    assert!(ui.row_with("3 int above_2;").contains("Add a preamble"));
}

#[test]
fn the_gutter_has_the_release_of_a_backport() {
    let fixture = Fixture::new();
    fixture.write("bend.c", rope(0, "1"));
    fixture.commit("Tie the knot (#11)");
    fixture.git(&["tag", "v1.0.0"]);
    fixture.git(&["branch", "release-1.0"]);
    fixture.write("bend.c", rope(0, "2"));
    fixture.commit("Loosen the knot (#12)");
    fixture.git(&["checkout", "-q", "release-1.0"]);
    fixture.git(&["cherry-pick", "-x", "main"]);
    fixture.git(&["tag", "v1.0.1"]);
    fixture.git(&["checkout", "-q", "main"]);
    loaded(&Demonstration::of(fixture), 2).assert_marked(&["#12", "v1.0.1"]);
}

#[test]
fn a_diffs_border_names_the_file_of_the_marked_line() {
    let history = knots();
    let mut ui = Driver::start(&history, 120, 40, "");
    ui.types("bend.c:1")
        .keys("Tab d")
        .assert_marked(&["+int above_0;"]);
    assert!(ui.shows("+padding") && ui.row_with("#13 · diff").contains("knot.c"));
}
