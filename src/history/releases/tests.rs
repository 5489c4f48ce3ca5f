//! The rules that sort tags into series, and tell release branches from topics.

use crate::history::sample::Sample;
use crate::history::{History, Tag};

const HOURS_IN_A_YEAR: usize = 365 * 24;

/// Each word is a commit an hour after the last, with the tags that commas join. A number is that many hours.
fn tagged(script: &str) -> History {
    let mut sample = Sample::default();
    for word in script.split_whitespace() {
        for _ in 0..word.parse().unwrap_or(1_usize) {
            sample.land("Step");
        }
        let tags = word.split(',').filter(|tag| tag.parse::<usize>().is_err());
        tags.for_each(|tag| sample.tag(tag));
    }
    sample.history()
}

fn main_releases(script: &str) -> String {
    let history = tagged(script);
    Vec::from_iter(history.main_series().releases().map(Tag::name)).join(" ")
}

fn numbered(pattern: &str, count: usize) -> String {
    Vec::from_iter((0..count).map(|nth| pattern.replace('N', &nth.to_string()))).join(" ")
}

#[test]
fn the_main_series_is_the_plain_one_or_what_carries_it_on() {
    for (script, wanted) in [
        ("v1.0 reel-0.1 v1.1 reel-0.2", "v1.0 v1.1"),
        ("reel-0.1 kite-1.0 reel-0.2", "kite-1.0"),
        ("reel-0.1 sail-1.0 reel-0.2", "reel-0.1 reel-0.2"),
        ("glider-1.0 v1.1", "glider-1.0 v1.1"),
        ("glider-1.0 v1.2", "v1.2"),
        ("glider-0.1 glider-0.2 glider-0.3 v2.0", "v2.0"),
        ("reel-0.1 reel-0.2 v1.0", "v1.0"),
        (
            "glider-0.1 glider-0.2 glider-0.3 v1.0",
            "glider-0.1 glider-0.2 glider-0.3 v1.0",
        ),
        ("v0.2 reel-1.0 reel-1.1", "v0.2"),
        (
            "kite-1.0 acme-kite-1.1 acme-kite-1.2",
            "kite-1.0 acme-kite-1.1 acme-kite-1.2",
        ),
        (
            "kite1_1.0 kite2_2.0 kite1_1.1",
            "kite1_1.0 kite2_2.0 kite1_1.1",
        ),
        (
            "red-wing-1.0 red-wing-1.1 sky-wing-2.0 red-wing-1.2 sky-wing-2.1 sky-wing-2.2 sky-wing-2.3",
            "red-wing-1.0 red-wing-1.1 sky-wing-2.0 red-wing-1.2 sky-wing-2.1 sky-wing-2.2 sky-wing-2.3",
        ),
        ("oauth2-2.0 oauth-1.0 oauth2-2.1", "oauth2-2.0 oauth2-2.1"),
        (
            "old-wing1_1.0 old-wing2_2.0 old-wing2_2.1 sky-wing3_3.0 sky-wing4_4.0 sky-wing4_4.1 sky-wing4_4.2",
            "old-wing1_1.0 old-wing2_2.0 old-wing2_2.1 sky-wing3_3.0 sky-wing4_4.0 sky-wing4_4.1 sky-wing4_4.2",
        ),
        ("v1.0 backup-2025-06-18", "v1.0"),
        ("v1.0,2025-06-18 v1.1,2025-07-18 v1.2", "v1.0 v1.1 v1.2"),
        ("v1.0 @acme/core@1.1", "v1.0 @acme/core@1.1"),
        ("v1.0 kite-1.1 v1.2", "v1.0 kite-1.1 v1.2"),
        ("v1.0 kite-4.0 v1.1 kite-4.1 v1.2", "v1.0 v1.1 v1.2"),
        ("v2.0,v0.200,api/v2.0 v2.1,v0.201,v2", "v2.0 v2.1"),
        ("v2.0,v0.200 v2.1,v0.201 v2.2 v0.202", "v2.0 v2.1 v2.2"),
        ("v1.0+slim v1.0 v1.1+slim", "v1.0 v1.1+slim"),
        ("v1.0.0-0 v1.0.0 v1.0.0-1", "v1.0.0 v1.0.0-1"),
    ] {
        assert_eq!(main_releases(script), wanted, "{script}");
    }
}

#[test]
fn ten_numbered_builds_without_a_plain_version_are_releases() {
    assert_eq!(main_releases(&numbered("7.1.0-N", 9)), "");
    assert_eq!(
        main_releases(&numbered("7.1.0-N", 10)),
        numbered("7.1.0-N", 10)
    );
}

#[test]
fn a_package_takes_over_with_ten_releases_and_a_year() {
    let takes_over = |hours, count| {
        main_releases(&format!("v5.0 {hours} {}", numbered("reel-0.N", count))) != "v5.0"
    };
    assert!(takes_over(HOURS_IN_A_YEAR, 10));
    assert!(!takes_over(HOURS_IN_A_YEAR, 9) && !takes_over(HOURS_IN_A_YEAR - 20, 10));
}

#[test]
fn a_new_name_outweighs_one_straggler_from_four_releases_on() {
    let is_main = |later| {
        main_releases(&format!(
            "v1.0 core-2.0.0 v1.1 {}",
            numbered("core-2.1.N", later)
        ))
        .contains("core")
    };
    assert!(is_main(3) && !is_main(2));
}

#[test]
fn a_word_before_a_version_is_a_products_name_on_three_branches() {
    let branches = |names: &[&str]| {
        let mut sample = Sample::default();
        let start = sample.land("Start");
        names.iter().for_each(|name| sample.branch(name, start));
        let history = sample.history();
        let branches = history.tables().facts.branches.iter();
        Vec::from_iter(branches.map(|branch| branch.name())).join(" ")
    };
    assert_eq!(
        branches(&["1.9.x", "kite-1.10", "main", "reel-1.0", "reel-1.1"]),
        "main kite-1.10 1.9.x"
    );
    assert_eq!(
        branches(&["reel-1.0", "reel-1.1", "reel-1.2"]),
        "reel-1.2 reel-1.1 reel-1.0"
    );
    assert_eq!(branches(&["bump-1.0", "bump-1.1", "bump-1.2"]), "");
}

#[test]
fn a_build_with_the_repositorys_name_is_no_package() {
    let history = tagged("kite-0.9-nightly v1.0");
    assert!(history.tags().all(|tag| tag.series().is_main()));
}
