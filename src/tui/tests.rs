//! The UI on the demo history.

use std::sync::{Arc, LazyLock};

use crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent,
    MouseEventKind,
};
use proptest::prelude::*;

use super::Start;
use super::events::Event;
use super::key::Key;
use super::keys::Keymap;
use crate::config::Settings;
use crate::load::{CacheUse, Plan, Selection};
use crate::render::{Background, Depth, Theme};
use crate::testing::CRASHING_QUERY;
use crate::text;
use driver::{Demonstration, Driver};

#[allow(dead_code, reason = "the tests of the binary use the rest")]
#[path = "../../tests/cli/support/pty.rs"]
mod pty;

mod acting;
mod blame;
mod digging;
mod driver;
mod explaining;
mod plans;
mod reading;
mod release_lines;
mod typing;

#[test]
fn screens() {
    let history = Demonstration::new();
    let wide = || Driver::start(&history, 120, 40, "");
    insta::assert_snapshot!("opening", wide().screen());
    insta::assert_snapshot!("issue", wide().keys("3 9 8").screen());
    insta::assert_snapshot!("diff", wide().keys("3 9 8 Enter d").screen());
    let small = |config| Driver::start(&history, 80, 24, config);
    insta::assert_snapshot!(
        "reverted_80x24",
        small("date = 'relative'").keys("3 1 8").screen()
    );
    insta::assert_snapshot!("commits_zoomed", small("").keys("4 1 2 Enter c z").screen());
    insta::assert_snapshot!("no_match", small("").keys("9 9 9").screen());
    insta::assert_snapshot!(
        "help_rebound",
        small("[keys]\nhelp = 'F2'\nquit = ['x', 'Ctrl-Q']")
            .keys("F2")
            .screen()
    );
}

#[test]
fn typing_and_resizing_work_while_history_loads() {
    let history = Demonstration::new();
    let mut ui = Driver::loading(&history, 120, 40, "");
    ui.keys("3 9 8 Down")
        .send(Event::Terminal(Input::Resize(1, 1)))
        .buffer();
    let screen = ui
        .send(Event::Terminal(Input::Resize(80, 24)))
        .send(Event::Progress {
            commits_read: 1_200,
        })
        .screen();
    assert!(
        screen.contains("loading… 1,200 commits") && !screen.contains("No match"),
        "{screen}"
    );
    assert_eq!(
        ui.send(Event::Loaded(Arc::clone(&history.loaded)))
            .selected(),
        "#412"
    );
}

#[test]
fn references_are_followed_and_retraced() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert_eq!(
        ui.keys("3 9 8 Shift-Tab j Enter").selected(),
        "#420",
        "a backport is reached although it is on another branch"
    );
    assert_eq!(
        (
            ui.keys("[").selected().as_str(),
            ui.app.search.text(),
            ui.app.body.reference
        ),
        ("#412", "398", 1)
    );
    assert_eq!(ui.keys("]").selected(), "#420");
    ui.keys("[ k Enter");
    assert_eq!(
        (ui.app.search.text(), ui.app.list.hits().len()),
        ("#398", 3)
    );
}

#[test]
fn the_selection_stays_on_top_until_moved_then_follows_its_entry() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    assert_eq!(ui.keys("4 1 2 Ctrl-U").selected(), "#466");
    assert_eq!(ui.keys("3 9 8 Down Down Esc").selected(), "#403");
    assert_eq!(
        ui.keys("Esc R")
            .send(Event::Loaded(Demonstration::new().loaded))
            .selected(),
        "#403"
    );
    assert!(ui.screen().contains("Reloaded"));
}

#[test]
fn a_hit_in_the_body_scrolls_into_view() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 24, "");
    assert!(
        ui.send(Event::Terminal(Input::Paste("abandoned".into())))
            .screen()
            .contains("not abandoned")
    );
    assert!(
        ui.keys("Enter g").screen().contains("shipped in v2.4.0")
            && !ui.screen().contains("not abandoned")
    );
    assert!(ui.keys("n").screen().contains("hit 1 of 1") && ui.screen().contains("not abandoned"));
    assert!(
        ui.keys("r").screen().contains("```release-note")
            && ui.keys("g").screen().contains("Merge pull request #412")
    );
}

#[test]
fn a_diff_is_coloured_and_jumps_between_files() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 14, "");
    ui.app.theme = Arc::new(Theme::new(None, Depth::True));
    let screen = ui
        .send(Event::Background(Background::Dark))
        .keys("4 1 2 Enter d z } }")
        .screen();
    assert!(
        screen.lines().nth(2).unwrap().contains("━━ src/upload.rs")
            && screen.contains("file 2 of 2"),
        "{screen}"
    );
    let (row, line) = screen
        .lines()
        .enumerate()
        .find(|(_, line)| line.contains("for attempt"))
        .unwrap();
    let colour = |word| {
        ui.buffer()[(
            text::width(line.split(word).next().unwrap()) as u16,
            row as u16,
        )]
            .fg
    };
    assert_ne!(colour("for"), colour("attempt"));
}

#[test]
fn the_search_box_edits_one_line() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    ui.send(Event::Terminal(Input::Paste(
        "retry\r\nq\x1b\nauthor:quill\n".into(),
    )));
    assert_eq!(ui.app.search.text(), "retry q␛ author:quill");
    assert_eq!(
        ui.keys("Ctrl-W Ctrl-W Ctrl-A x Ctrl-E y Ctrl-M")
            .app
            .search
            .text(),
        "xretry y"
    );
    let release = KeyEvent::new_with_kind(
        KeyCode::Char('z'),
        KeyModifiers::NONE,
        KeyEventKind::Release,
    );
    assert_eq!(
        ui.send(Event::Terminal(Input::Key(release)))
            .app
            .search
            .text(),
        "xretry y"
    );
    assert!(
        ui.keys("Ctrl-U i s : x")
            .screen()
            .contains("unknown filter 'is:x'")
    );
    assert!(
        ui.keys("Ctrl-U")
            .send(Event::Terminal(Input::Paste("a".repeat(100_000))))
            .screen()
            .contains("longer than 500")
    );
}

#[test]
fn the_mouse_selects_and_scrolls_the_pane_under_it() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 16, "");
    assert_eq!(
        ui.mouse(MouseEventKind::ScrollDown, 100, 4).app.body.scroll,
        3
    );
    assert_eq!(ui.selected(), "#466");
    assert_eq!(
        ui.mouse(MouseEventKind::Down(MouseButton::Left), 10, 5)
            .selected(),
        "#463"
    );
    assert_eq!(
        ui.mouse(MouseEventKind::ScrollDown, 10, 5).selected(),
        "#462"
    );
}

#[test]
fn links_and_hashes_are_those_of_the_selection() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 120, 40, "");
    ui.keys("4 1 2 Enter o Y Tab y");
    let hash = history
        .loaded
        .entry(ui.app.list.selected_entry().unwrap())
        .commit()
        .id()
        .to_string();
    let site = "https://github.example.com/paperkite/kite";
    assert_eq!(
        ui.handed_over,
        [
            format!("{site}/pull/412"),
            hash,
            format!("{site}/issues/398")
        ]
    );
}

/// Runs itself again in a pseudo-terminal, where a search panics.
#[cfg(unix)]
#[test]
fn a_workers_panic_restores_the_terminal_and_is_reported() {
    const INNER: &str = "MERGELOG_TEST_INNER";
    if std::env::var_os(INNER).is_some() {
        let history = Demonstration::new();
        let (repo, selection) = (history.repo(), Selection::default());
        let plan = Plan::new(&repo, &selection).unwrap();
        let (query, settings, keymap) = (
            CRASHING_QUERY.to_owned(),
            Settings::default(),
            Keymap::default(),
        );
        let start = Start {
            onto: None,
            repo,
            plan,
            selection,
            cache: CacheUse::Off,
            query,
            within: Default::default(),
            blame: None,
            limit: None,
            settings,
            keymap,
            depth: Depth::None,
            pick: false,
        };
        return println!("{}", super::run(start).err().unwrap());
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command
        .args(["a_workers_panic_restores", "--nocapture"])
        .env(INNER, "1");
    let mut terminal = pty::Terminal::start(&command, 400, 24);
    terminal.wait_until("the report", |output| {
        let screen = output.parser.screen();
        screen.contents().contains("internal error: panicked at")
            && !screen.alternate_screen()
            && !screen.hide_cursor()
    });
    assert!(terminal.child.wait().unwrap().success());
}

fn any_input() -> impl Strategy<Value = Input> {
    static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        "Tab Shift-Tab Enter Esc F1 Up Down PgUp PgDn Backspace Ctrl-R Right Ctrl-U Ctrl-W Ctrl-D j k g G z r c d b , n N f s a [ ] { } ( ) / o y Y R 3 4 e 日".split(' ').collect()
    });
    let kinds = [
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
        MouseEventKind::Down(MouseButton::Left),
    ];
    let size = || prop_oneof![0..6_u16, 0..130_u16];
    prop_oneof![
        10 => prop::sample::select(&**KEYS).prop_map(|name| Input::Key(Key::parse(name).unwrap().event())),
        3 => (size(), size()).prop_map(|(width, height)| Input::Resize(width, height / 2)),
        2 => (prop::sample::select(kinds.to_vec()), size(), size()).prop_map(|(kind, column, row)| Input::Mouse(MouseEvent { kind, column, row: row / 2, modifiers: KeyModifiers::NONE })),
        1 => "(\\PC|\u{200b}|\n|👩‍👩‍👧){0,8}".prop_map(Input::Paste),
    ]
}

#[test]
fn no_keys_and_sizes_break_the_ui() {
    let history = Demonstration::new();
    proptest!(crate::testing::seeded(48), |(inputs in prop::collection::vec(any_input(), 60), layout in "auto|stacked|side-by-side")| {
        let mut ui = Driver::start(&history, 100, 30, &format!("layout = '{layout}'"));
        for input in inputs {
            let buffer = ui.send(Event::Terminal(input)).buffer();
            prop_assert!(buffer.content.iter().all(|cell| text::clean_line(cell.symbol()) == cell.symbol()));
        }
        // A long notice would cover the lowest border.
        ui.app.notice = None;
        let screen = ui.send(Event::Terminal(Input::Resize(80, 24))).screen();
        prop_assert!(screen.lines().skip(1).take(22).all(|line| text::width(line) == 80), "{screen}");
    });
}
