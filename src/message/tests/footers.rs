//! What a message says for the changelog.

use super::*;
use crate::message::title::conventional_type;

#[test]
fn breaking_footers_are_collected() {
    let rows = [
        (
            "feat: dry\n\nBREAKING CHANGE: the timer\nis gone\n\nThanks.",
            "the timer\nis gone",
        ),
        ("feat: dry\nBREAKING-CHANGE: no timer\nRefs: #3", "no timer"),
        (
            "feat: dry\n\n**BREAKING CHANGE:** these go:\n\n- timer\n- bell",
            "these go:\n- timer\n- bell",
        ),
        (
            "feat: dry (#7)\n\n* fix: weigh\n\nBREAKING CHANGE: in grams\n* fix: time\n\nBREAKING CHANGE:\n\nin hours",
            "in grams | in hours",
        ),
        ("feat: dry\n\nBREAKING CHANGE: none", ""),
        (
            "feat: dry\n\nBreaking change: unlikely. No BREAKING CHANGE: here",
            "",
        ),
        ("docs: dry\n\n```\nBREAKING CHANGE: a sample\n```", ""),
        (
            "Bump glaze (#7)\n\nBumps [glaze](x).\n<details>\nBREAKING CHANGE: theirs\n</details>",
            "",
        ),
    ];
    check(&rows, |message| direct(message).breaking.join(" | "));
}

#[test]
fn a_category_is_no_release_note() {
    let rows = [
        ("Changelog: fixed", "fixed | "),
        ("changelog: Added\nEE: true", "added | "),
        ("changelog: fixed the timer", " | fixed the timer"),
        ("Changelog: skip", " | "),
    ];
    check(&rows, |body| {
        let pull = direct(&format!("Dry\n\n{body}"));
        format!(
            "{} | {}",
            pull.category,
            pull.release_note.text().unwrap_or("")
        )
    });
}

#[test]
fn co_authors_are_named_once() {
    let pull = direct(
        "Dry (#7)\n\n* wait\n\nCo-authored-by: Moss <moss@example.org>\n\n* turn\n\n---------\n\n\
         Co-Authored-By: M. Moss <Moss@example.org>\nCo-authored-by: Fern\nCo-authored-by:",
    );
    let people = pull.co_authors();
    let people: Vec<_> = people
        .iter()
        .map(|person| (&*person.name, &*person.email))
        .collect();
    assert_eq!(people, [("Moss", "moss@example.org"), ("Fern", "")]);
}

#[test]
fn a_squash_lists_its_conventional_changes() {
    let pull = direct(
        "feat: dry (#7)\n\n* feat: dry\n\n* wip\n\n* fix(door): latch\n\n  - fix: a detail\n\n* Note: prose\n\n\
         * keys!: rotate\n\n* feat: dry",
    );
    assert_eq!(
        pull.listed_changes(),
        ["feat: dry", "fix(door): latch", "keys!: rotate"]
    );
}

#[test]
fn any_one_word_type_can_break() {
    let titles = [
        "security!: rotate",
        "fix(a b)!: latch",
        "fix: latch!",
        "Look out!: hot",
    ];
    let wanted = [
        Some(("security", true)),
        Some(("fix", true)),
        Some(("fix", false)),
        None,
    ];
    assert_eq!(titles.map(conventional_type), wanted);
}
