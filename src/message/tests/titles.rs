//! Subjects that are no titles, and what a plain merge's title says.

use super::*;

fn heading(pull: &Pull) -> String {
    format!("{} | {} | {}", pull.title, pull.author, pull.body)
}

#[test]
fn a_merge_made_by_hand_finds_its_title_and_author() {
    let rows = [
        (
            "Merge pull request #7 from quill\n\nCloses gh-7\n\n* dry:\n  Polish \"Dry\"\n  Dry",
            "Dry | quill | Closes gh-7",
        ),
        (
            "Merge pull request #7 from quill\n\n* pr/7:\n  Dry\n\nFixes gh-3",
            "Dry | quill | Fixes gh-3",
        ),
        (
            "Merge pull request #7 from quill\n\n* pr/7: (25 commits)\n  Polish\n  ...",
            " | quill | ",
        ),
        (
            "Merge pull request #7 from quill/dry\n\nCloses #3",
            " | quill | Closes #3",
        ),
        (
            "Merge pull request #7 from quill/dry\n\nCloses #3 by drying",
            "Closes #3 by drying | quill | ",
        ),
        ("Merge pull request #7 from dry\n\nDry", "Dry |  | "),
        (
            "Merge pull request #7 from Ada Quill\n\n# By Ada\n# Via Wren\n* dry:\n  Dry",
            "Dry | Ada Quill | ",
        ),
        (
            "Merge pull request #7 from quill/dry\n\nCloses #3\n\nDry",
            "Dry | quill | Closes #3",
        ),
        ("Merge pull request #7\n\n* dry:\n  Dry", "Dry |  | "),
        ("Closes gh-3", " |  | Closes gh-3"),
        ("Merge commit from fork", " |  | "),
        (
            "Merge pull request from GHSA-2222-3333-4444\n\nLatch it\n\nFirmly.",
            "Latch it |  | Firmly.",
        ),
    ];
    check(&rows, |message| heading(&merge(message)));
}

#[test]
fn a_lone_commit_is_never_left_without_a_title() {
    let rows = [
        ("Closes gh-3\n\nDry", "Dry"),
        ("Closes gh-3", "Closes gh-3"),
        (
            "Merge commit from fork\n\n* Latch it\n\n* Test it",
            "Latch it",
        ),
        (
            "Merge commit from fork\n\nThe door could be\nopened. No more.",
            "The door could be opened",
        ),
        (
            "Merge commit from fork\n\nCo-authored-by: Moss <moss@example.org>",
            "Merge commit from fork",
        ),
    ];
    check(&rows, |message| direct(message).title);
}

#[test]
fn a_plain_merge_names_its_branches() {
    let rows = [
        ("Merge branch '1.0.x' into 1.1.x", "1.0.x > 1.1.x"),
        ("Merge branch '1.0.x'", "1.0.x > "),
        ("Merge branch 'it's' into 'main'", "it's > main"),
        (
            "Merge branch '1.0' of example.org:pot/kiln into next",
            "1.0 > next",
        ),
        (
            "Merge remote-tracking branch 'origin/release/1.0' into main",
            "release/1.0 > main",
        ),
        ("Merge branches 'a' and 'b'", ""),
        ("Merge tag 'v1.0'", ""),
    ];
    check(&rows, |message| {
        let pull = merge(message);
        let sides = crate::message::title::merged_branches(&pull.title);
        sides.map_or(String::new(), |sides| {
            format!("{} > {}", sides.source, sides.target.unwrap_or(""))
        })
    });
}
