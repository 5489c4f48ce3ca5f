//! Picking an entry, and the user's commands.

use std::sync::Arc;

use super::{Demonstration, Driver, Event};
use crate::tui::app::Picking;

#[test]
fn an_enter_typed_ahead_picks_the_hit_and_not_the_top_of_the_list() {
    let history = Demonstration::new();
    let mut ui = Driver::loading(&history, 80, 24, "");
    ui.app.picking = Picking::Open;
    assert!(ui.shows("Enter pick") && ui.keys("3 9 8 Enter").handed_over.is_empty());
    assert_eq!(
        ui.send(Event::Loaded(Arc::clone(&history.loaded)))
            .handed_over,
        ["#412"]
    );
    assert!(ui.keys("9 9 Enter").shows("Nothing to pick"));
}

#[test]
fn a_command_is_in_the_help_and_its_letter_still_types() {
    let history = Demonstration::new();
    let config = "[[commands]]\nkey = 'X'\nname = 'cherry-pick'\nrun = ['true']";
    let mut ui = Driver::start(&history, 80, 24, config);
    assert!(ui.keys("F1").row_with("cherry-pick").contains("│ X "));
    assert!(ui.keys("Esc X").handed_over.is_empty());
    assert_eq!(ui.keys("Backspace Tab X").handed_over, ["cherry-pick"]);
}

#[test]
fn a_command_runs_during_a_reload_but_not_on_the_hits_of_an_older_query() {
    let history = Demonstration::new();
    let mut ui = Driver::start(&history, 80, 24, "[[commands]]\nkey = 'F5'\nrun = ['true']");
    // The searches that these two updates ask for are never answered.
    ui.app.update(Event::Loaded(Arc::clone(&history.loaded)));
    assert_eq!(ui.keys("F5").handed_over, ["true"]);
    ui.app
        .update(Event::Terminal(super::Input::Paste("398".into())));
    assert!(ui.keys("F5").shows("Still loading"));
}
