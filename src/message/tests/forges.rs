//! The spellings and words of each forge.

use super::*;
use crate::limits;
use crate::message::{Cited, Claim, cited_spans};
use crate::model::Platform;

fn on_gitlab(body: &str) -> Pull {
    merge(&format!(
        "Merge branch 'dry' into 'main'\n\nDry\n\n{body}\n\nSee merge request pot/kiln!7"
    ))
}

#[test]
fn gitlab_has_more_spellings() {
    let rows = [
        ("Closes GL-40", "Fixes #40"),
        (
            "Closes [issue:40] and [work_item:41].",
            "Fixes #40, Fixes #41",
        ),
        ("See [issue:pot/shed/oven/40]", "Mentions pot/shed/oven#40"),
        ("Implements issues #1, #2+", "Fixes #1, Fixes #2"),
        ("Reverts oven@1f0c9ab.", "Reverts 1f0c9ab"),
        (
            "^alert#4 &4 $4 ~4 %4 [epic:4] [vulnerability:4] 1f0c9ab...2e4d6c8 glaze@20240105",
            "",
        ),
    ];
    check(&rows, |body| cited(&on_gitlab(body)));
}

#[test]
fn the_host_decides_what_a_plain_commit_means() {
    let pull = direct("Dry\n\nImplements GL-40. Fixes AB#41. Partly implements #42");
    assert_eq!(cited(&pull), "Implements GL-40, Fixes AB#41, Mentions #42");
    let hosts = [Platform::GitLab, Platform::Azure, Platform::GitHub];
    let number_on = |key| hosts.map(|host| Cited::named(Form::Key, key).on(host).number);
    assert_eq!(["GL-40", "AB#41"].map(number_on), [[40, 0, 0], [0, 41, 0]]);
    assert_eq!(
        hosts.map(|host| Claim::Implements.on(host)),
        [Claim::Fixes, Claim::Mentions, Claim::Mentions]
    );
    let is_issue = |message| hosts.map(|host| direct(message).format.number_is_issue_on(host));
    assert_eq!(
        ["Dry (#40)", "Dry (!40)"].map(is_issue),
        [[true, true, false], [false; 3]]
    );
    assert_eq!(
        cited(&direct("Merged PR 7: Dry\n\nFixes AB#41")),
        "Fixes #41"
    );
}

#[test]
fn a_commit_can_name_its_repository() {
    let rows = [
        ("pot/oven@1f0c9ab", "pot/oven"),
        (
            "https://lab.example/pot/oven/-/commit/1f0c9ab?w=1",
            "pot/oven",
        ),
        (
            "https://code.example/pot/commits/commit/1f0c9ab",
            "pot/commits",
        ),
        (
            "https://code.example/projects/POT/repos/oven/commits/1f0c9ab",
            "POT/oven",
        ),
        ("1f0c9ab", ""),
    ];
    check(&rows, |text| {
        cited_spans(text, Platform::GitHub)[0]
            .1
            .commit_repo()
            .into_owned()
    });
}

#[test]
fn bitbucket_server_links_name_their_repository() {
    let rows = [
        (
            "git/projects/POT/repos/kiln/pull-requests/1/overview",
            "Mentions POT/kiln#1",
        ),
        (
            "users/quill/repos/kiln/pull-requests/1",
            "Mentions ~quill/kiln#1",
        ),
    ];
    check(&rows, |path| {
        cited(&described(&format!("https://code.example/{path}")))
    });
}

#[test]
fn branches_hold_hashes_numbers_or_dates() {
    let rows = [
        ("revert-12345678", "Reverts 12345678"),
        ("revert-1f0c9ab2-2", "Reverts 1f0c9ab2"),
        ("cherry-pick-01234567", "Backports 01234567"),
        ("revert-57-123-login", "Reverts #57"),
        ("revert-2024-12-login", "Reverts #2024"),
        ("revert-2024-01-05", ""),
        ("revert-20240105", ""),
        ("revert-7-2-stable", ""),
        ("backport-20240105", ""),
    ];
    check(&rows, |branch| {
        cited(&merge(&format!(
            "Merge pull request #7 from quill/{branch}\n\nDry"
        )))
    });
}

#[test]
fn a_typed_revert_branch_may_name_a_version() {
    let pull =
        merge("Merge branch 'revert-16-11-merge' into 'main'\n\nDry\n\nSee merge request !7");
    assert_eq!(cited(&pull), "");
}

#[test]
fn a_pick_remark_is_no_title() {
    let pull = direct(
        "Merge branch 'dry' into 'main'\n\nSee merge request !7\n\n(cherry-picked from commit 1f0c9ab)",
    );
    assert_eq!(pull.title, "Merge branch 'dry' into 'main'");
    assert_eq!(cited(&pull), "Backports 1f0c9ab");
}

#[test]
fn a_comment_in_a_code_span_stays() {
    for body in ["Write ``a ` <!-- dry -->``.", "Write `a\nb <!-- dry -->`."] {
        assert_eq!(described(body).body, body);
    }
    let rows = [
        ("A stray `\nand <!-- hint -->", "A stray `\nand"),
        ("A stray `\n<!-- `hint` -->", "A stray `"),
    ];
    check(&rows, |body| described(body).body);
}

#[test]
fn a_comment_in_indented_code_stays() {
    let rows = [
        (
            "Write:\n\n    <!-- dry -->\n    <p>",
            "Write:\n\n    <!-- dry -->\n    <p>",
        ),
        ("- item\n\n    <!-- hint -->", "- item"),
    ];
    check(&rows, |body| described(body).body);
    for before in [
        "```\nx\n```\n",
        "Title\n===\n",
        "- a\n  - b\n\n  text\n\n  ",
    ] {
        let body = format!("{before}    <!-- dry -->");
        assert_eq!(described(&body).body, body);
    }
}

#[test]
fn a_batch_past_the_limit_says_so() {
    let batch = |size: usize| {
        let numbers: String = (1..=size).map(|number| format!(" #{number}")).collect();
        let sections: String = (1..=size)
            .map(|number| format!("{number}: Dry\n\nFixes #9{number}\n\n"))
            .collect();
        let pulls = parse_at(&format!("Merge{numbers}\n\n{sections}"), 2, RECENT);
        assert_eq!(pulls.len(), limits::BATCH);
        assert_eq!(
            cited(&pulls[limits::BATCH - 1]),
            format!("Fixes #9{}", limits::BATCH)
        );
        pulls[0].batch_cut
    };
    assert_eq!([limits::BATCH, limits::BATCH + 1].map(batch), [false, true]);
}
