//! The table of release lines, and the rules of a package.

use super::*;

#[test]
fn enter_follows_a_row_of_the_table() {
    let demo = Demonstration::new();
    let mut ui = Driver::start(&demo, 120, 40, "");
    ui.types("398").keys("Tab Tab Tab End Up");
    assert!(ui.shows("▌release-2.3  #420  v2.3.2   backport"));
    assert_eq!(ui.keys("Enter").selected(), "#420");
    let listed = demo.loaded.listed().len();
    assert!(
        ui.shows(&format!(" {listed} of {listed} ")),
        "{}",
        ui.screen()
    );
}

#[test]
fn a_click_selects_a_row_of_the_table() {
    let demo = Demonstration::new();
    let mut ui = Driver::start(&demo, 120, 40, "");
    let lines = ui.types("433").app.areas().lines_inside();
    assert!(ui.row_with(" main   ").contains("#437  not released yet"));
    ui.mouse(
        MouseEventKind::Down(MouseButton::Left),
        lines.x,
        lines.y + 1,
    );
    assert!(ui.shows("▌release-2.4  #437  v2.4.1"));
}

#[test]
fn the_rules_mark_a_packages_releases_when_the_query_names_its_folder() {
    let demo = Demonstration::new();
    let mut ui = Driver::start(&demo, 120, 40, "");
    assert!(ui.shows("── v2.4.0") && !ui.shows("── kite-signer"));
    ui.types("path:crates/signer");
    assert!(ui.shows("── kite-signer-0.1.0") && ui.shows("shipped in kite-signer-0.1.0"));
}
