//! Diffs, commits, and finding text in them.

use std::sync::Arc;

use ratatui::buffer::Cell;
use ratatui::style::Modifier;

use super::{Demonstration, Driver, Event, Input};
use crate::render::{Background, Depth, Theme};
use crate::text;

impl Driver {
    pub(super) fn types(&mut self, text: &str) -> &mut Self {
        self.send(Event::Terminal(Input::Paste(text.to_owned())))
    }

    /// The first row that holds the text.
    #[track_caller]
    pub(super) fn row_with(&self, text: &str) -> String {
        let screen = self.screen();
        let row = screen.lines().find(|row| row.contains(text));
        row.unwrap_or_else(|| panic!("no '{text}' in\n{screen}"))
            .to_owned()
    }

    pub(super) fn shows(&self, text: &str) -> bool {
        self.screen().contains(text)
    }

    /// Where the text first starts below the search box.
    pub(super) fn cell_at(&self, text: &str) -> Cell {
        let screen = self.screen();
        let mut rows = screen.lines().enumerate().skip(1);
        let (row, (before, _)) = rows
            .find_map(|(at, row)| Some((at, row.split_once(text)?)))
            .unwrap();
        self.buffer()[(text::width(before) as u16, row as u16)].clone()
    }
}

#[test]
fn old_and_new_go_side_by_side_and_the_place_is_kept() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 24, "");
    insta::assert_snapshot!("side_by_side", ui.keys("4 1 2 Enter s").screen());
    let mut ui = Driver::start(&history, 120, 12, "");
    ui.keys("4 1 2 Enter d } }");
    for _ in 0..2 {
        assert!(
            ui.keys("s")
                .screen()
                .lines()
                .nth(2)
                .unwrap()
                .contains("━━ src/upload.rs")
        );
    }
}

#[test]
fn changed_words_stand_out_in_their_lines() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    ui.app.theme = Arc::new(Theme::new(None, Depth::True));
    ui.send(Event::Background(Background::Dark))
        .keys("4 1 2 Enter d");
    let theme = &ui.app.theme;
    assert_eq!(Some(ui.cell_at("match bucket").bg), theme.added_word.bg);
    assert_eq!(Some(ui.cell_at("bucket.put(part) {").bg), theme.added.bg);
}

#[test]
fn a_diff_keeps_to_the_querys_paths_until_all_files_are_asked_for() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    ui.types("412").keys("Enter d");
    assert!(ui.shows("README.md") && !ui.shows("hidden"));
    ui.keys("/").types(" path:src").keys("Enter");
    assert!(ui.shows("1 file hidden") && ui.shows("━━ src/upload.rs") && !ui.shows("README.md"));
    assert!(ui.shows("a all files") && ui.keys("a").shows("━━ README.md"));
}

#[test]
fn a_diff_opens_on_the_changed_line_that_was_searched_for() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 100, 12, "");
    ui.types("412 diff:Error::Timeout").keys("Enter d");
    assert!(ui.row_with("pause(1").starts_with("│▌") && !ui.shows("files changed"));
    assert!(
        ui.cell_at("Error::Timeout")
            .modifier
            .contains(Modifier::UNDERLINED)
    );
    assert!(ui.keys("n").shows("hit 2 of 2"));
}

#[test]
fn find_goes_to_each_hit_and_gives_the_place_back_when_cancelled() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 100, 12, "");
    ui.keys("4 1 2 Enter d f t i m e o");
    assert!(ui.shows("Find: timeo") && ui.row_with("pause(1").starts_with("│▌"));
    assert!(ui.keys("Esc").shows("2 files changed") && !ui.shows("Find:"));
    assert!(
        ui.keys("f")
            .types("timeout")
            .keys("Enter")
            .shows("timeout: 2 hits")
    );
    assert!(ui.keys("n").row_with("+    Err(").starts_with("│▌"));
    assert!(ui.keys("N").shows("hit 1 of 2"));
    assert!(
        ui.keys("f 1 4").shows("14: no match"),
        "line numbers are no text"
    );
    assert!(
        ui.keys("Esc Esc f")
            .types("abandoned")
            .shows("abandoned: 1 hit")
    );
}

#[test]
fn enter_opens_the_selected_commit_and_escape_returns_to_it() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 24, "");
    let screen = ui.keys("4 1 2 Enter c j").screen();
    let (_, selected) = screen.rsplit_once("│▌").unwrap();
    let hash = &selected[..7];
    assert!(ui.keys("Y").handed_over[0].starts_with(hash));
    assert!(ui.keys("Enter").shows(&format!("#412 · commit {hash}")) && ui.shows("━━ README.md"));
    assert!(ui.keys("Esc").row_with(hash).starts_with("│▌"));
    assert!(ui.keys("Enter / Ctrl-U").shows("#466 · commits"));
}
