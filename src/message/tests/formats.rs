//! One sample of every format, and what the formats do beyond it.

use super::*;
use crate::message::FormatId;

/// Parents, message, and `format | number | title | author | reviewers | body`.
pub const SAMPLES: &[(usize, &str, &str)] = &[
    (
        2,
        "Pull request #7: Dry the clay\n\nMerge in POT/kiln from dry to main\n\nSlowly.\n\n* commit '1f0c9ab':\n  wait",
        "bitbucket-server | 7 | Dry the clay |  |  | Slowly.",
    ),
    (
        2,
        "Merge pull request #7 in POT/kiln from dry to main\n\n* commit '1f0c9ab':\n  wait",
        "bitbucket-server | 7 |  |  |  | ",
    ),
    (
        2,
        "Merge pull request 'Don't crack' (#7) from quill/kiln:dry into main\n\nSlowly.\n\n\
         Reviewed-on: https://forge.example/pot/kiln/pulls/7\nReviewed-by: wren <wren@example.org>",
        "gitea | 7 | Don't crack | quill | wren | Slowly.",
    ),
    (
        2,
        "Merge pull request #7 from quill/dry\n\nAutomatic merge from submit-queue (batch tested with PRs 9, 7)\n\n\
         Dry the clay\n\nSlowly.",
        "submit-queue | 7 | Dry the clay | quill |  | Slowly.",
    ),
    (
        2,
        "Merge pull request #7 from quill/dry\n\nAuto commit by PR queue bot",
        "queue-bot | 7 |  | quill |  | ",
    ),
    (
        2,
        "Merge pull request #7 from quill/dry\n\nDry the clay",
        "github-merge | 7 | Dry the clay | quill |  | ",
    ),
    (
        2,
        "Merge pot/kiln#7: Dry the clay\n\n1f0c9ab wait (Quill)\n\nPull request description:\n\n  Slowly.\n\n\
         ACKs for top commit:\n  wren:\n    ACK 1f0c9ab\n  moss:\n    utACK\n\nTree-SHA512: 00ff",
        "bitcoin | 7 | Dry the clay |  | wren,moss | Slowly.",
    ),
    (
        2,
        "Merge pull request #7\n\n1f0c9ab wait (Quill)",
        "bitcoin | 7 |  |  |  | ",
    ),
    (
        2,
        "Auto merge of #7 - quill:dry, r=wren,moss\n\nDry the clay\n\nSlowly.\n\nr? `@wren`",
        "homu | 7 | Dry the clay | quill | wren,moss | Slowly.",
    ),
    (
        2,
        "Rollup merge of #7 - quill:dry, r=wren\n\nDry the clay\n\nSlowly.",
        "rollup-member | 7 | Dry the clay | quill | wren | Slowly.",
    ),
    (
        2,
        "Merge #7\n\n7: Dry the clay r=wren a=quill\n\nSlowly.\n\nbors r+\n\nCo-authored-by: Quill <quill@example.org>",
        "bors-ng | 7 | Dry the clay | quill | wren | Slowly.",
    ),
    (
        2,
        "Merged in dry clay (pull request #7)\n\nDry the clay\n\nApproved-by: Wren Ash <wren@example.org>",
        "bitbucket-cloud | 7 | Dry the clay |  | Wren Ash | ",
    ),
    (
        1,
        "Merged PR 7: Dry the clay\n\nSlowly.",
        "azure | 7 | Dry the clay |  |  | Slowly.",
    ),
    (
        2,
        "Merge branch 'it's-dry' into 'main'\n\nDry the clay\n\nSlowly.\n\nSee merge request pot/shed/kiln!7\n\n\
         Approved-by: Wren <wren@example.org>",
        "gitlab | 7 | Dry the clay |  | Wren | Slowly.",
    ),
    (
        2,
        "Merge remote-tracking branch 'origin/dry'\n\nDry the clay\n\n\
         See merge request https://lab.example/pot/kiln/-/merge_requests/7",
        "gitlab | 7 | Dry the clay |  |  | ",
    ),
    (
        1,
        "Merge branch 'dry'\n\nSee merge request !7",
        "gitlab | 7 | Merge branch 'dry' |  |  | ",
    ),
    (
        1,
        "Dry the clay (#7)\n\nSlowly.\n\nReviewed-on: https://forge.example/pot/kiln/pulls/7",
        "gitea-squash | 7 | Dry the clay |  |  | Slowly.",
    ),
    (
        1,
        "KILN-3: Dry the clay\n\nSlowly.\n\nAuthor: Quill <quill@example.org>\n\n\
         Closes #7 from quill/dry and squashes the following commits:\n\n1f0c9ab [Quill] wait",
        "apache | 7 | KILN-3: Dry the clay | quill |  | Slowly.",
    ),
    (
        1,
        "Dry the clay (#7)\n\nSummary: Slowly.\n\nPull Request resolved: https://github.com/pot/kiln/pull/7\n\n\
         Reviewed By: wren\n\nDifferential Revision: D55\n\nfbshipit-source-id: 00ff",
        "meta-export | 7 | Dry the clay |  | wren | Slowly.",
    ),
    (
        2,
        "Dry the clay (#7)\n\nSlowly.",
        "github-title | 7 | Dry the clay |  |  | Slowly.",
    ),
    (
        1,
        "Dry the clay (#3) (#7)\n\n* wait\n\n---------\n\nCo-authored-by: Moss <moss@example.org>",
        "github-squash | 7 | Dry the clay (#3) |  |  | * wait",
    ),
    (
        1,
        "Dry the clay\n\nSummary: Slowly.\n\nTest Plan: Poked it.\n\nReviewers: wren, moss\n\nReviewed By: wren, #potters\n\n\
         Maniphest Tasks: T4\n\nDifferential Revision: https://phab.example/D7",
        "phabricator | 7 | Dry the clay |  | wren | Slowly.\n\n**Test Plan:** Poked it.",
    ),
    (
        2,
        "Merge \"Dry the clay\" into stable",
        "gerrit-merge |  | Dry the clay |  |  | ",
    ),
    (
        1,
        "Dry the clay\n\nSlowly.\n\nChange-Id: I00ff\nReviewed-on: https://review.example/c/kiln/+/7\n\
         Reviewed-by: Wren <wren@example.org>\nApproved: Moss <moss@example.org>\nTested-by: Robot",
        "gerrit | 7 | Dry the clay |  | Wren | Slowly.",
    ),
    (
        2,
        "Merge tag 'dry' of git://example.org/kiln\n\nPull drying from Quill:\n \"Slowly.\n\n   - wait\"",
        "git-merge |  | Merge tag 'dry' of git://example.org/kiln |  |  | Pull drying from Quill:\n \"Slowly.\n\n   - wait\"",
    ),
    (
        1,
        "Dry the clay\nbefore firing\n\nSlowly.",
        "commit |  | Dry the clay before firing |  |  | Slowly.",
    ),
    (
        2,
        "Merge commit from fork\n\nLatch the door",
        "github-advisory |  | Latch the door |  |  | ",
    ),
    (
        1,
        "kiln: dry the clay\n\nSlowly.\n\nPR-URL: https://github.com/pot/kiln/pull/7\nReviewed-By: Wren <wren@example.org>",
        "pr-url | 7 | kiln: dry the clay |  | Wren | Slowly.",
    ),
    (
        2,
        "Merge pull request 7 from dry into main\n\nDry the clay",
        "azure | 7 | Dry the clay |  |  | ",
    ),
    (
        1,
        "Dry the clay (!7)",
        "bang-title | 7 | Dry the clay |  |  | ",
    ),
    (
        2,
        "bug #7 Dry the clay (quill)\n\nThis PR was merged into the main branch.\n\nDiscussion\n----------\n\nSlowly.",
        "kind-first | 7 | Dry the clay | quill |  | Slowly.",
    ),
    (
        2,
        "merge #7 into main\n\nAda Quill (1):\n  Dry the clay\n\nLGTMs: wren",
        "merge-script | 7 | Dry the clay | Ada Quill | wren | ",
    ),
    (
        1,
        "Dry the clay\n\nSlowly.\n\nLanded: change 7",
        "pull-pattern | 7 | Dry the clay |  |  | Slowly.",
    ),
    (
        1,
        "Dry the clay\n\nSlowly.\n\nPull-request: #7",
        "pull-trailer | 7 | Dry the clay |  |  | Slowly.",
    ),
    (0, "", "commit |  |  |  |  | "),
];

fn summary(pull: &Pull) -> String {
    let number = pull
        .number
        .map(|number| number.to_string())
        .unwrap_or_default();
    [
        pull.format.name(),
        &number,
        &pull.title,
        &pull.author,
        &pull.reviewers.join(","),
        &pull.body,
    ]
    .join(" | ")
}

#[test]
fn every_sample_is_read() {
    for &(parents, message, wanted) in SAMPLES {
        let pulls = parse_at(message, parents, RECENT);
        assert_eq!(pulls.iter().map(summary).collect::<Vec<_>>(), [wanted]);
    }
}

#[test]
fn every_format_has_a_sample_and_a_row_in_the_manual() {
    let manual = include_str!("../../../docs/formats.md");
    for name in FormatId::all().map(FormatId::name) {
        assert!(
            SAMPLES
                .iter()
                .any(|(.., wanted)| wanted.starts_with(&format!("{name} |"))),
            "no sample of {name}"
        );
        assert!(
            manual.contains(&format!("| `{name}` |")),
            "docs/formats.md lacks {name}"
        );
    }
}

#[test]
fn windows_text_reads_like_clean_text() {
    let rich = "Dry (#7)\n\n<!-- hint -->\nFixes #1,\n#2\n\n```\n#3\n```\n\n```release-note\nDrier.\n```\n/cc @wren\n";
    for (parents, message) in SAMPLES
        .iter()
        .map(|&(parents, message, _)| (parents, message))
        .chain([(2, rich)])
    {
        let windows = format!("\u{feff}{}", message.replace('\n', "\r\n"));
        assert_eq!(
            format!("{:?}", parse_at(&windows, parents, RECENT)),
            format!("{:?}", parse_at(message, parents, RECENT))
        );
    }
}

#[test]
fn early_homu_wrote_no_title() {
    let pulls = parse_at(
        "auto merge of #7 : quill/kiln/dry, r=wren\n\nSlowly.",
        2,
        1_410_000_000,
    );
    assert_eq!(summary(&pulls[0]), "homu | 7 |  | quill | wren | Slowly.");
}

#[test]
fn a_bors_batch_gives_each_pull_its_own_text() {
    let message = "Merge #7 #9\n\n7: Dry the clay\n\n r=wren a=quill\n\n8: not a header\n\nFixes #1\n\n\
                   9: Mix the glaze r=moss,wren a=fern\n\nSee #2\n\nCo-authored-by: Fern <fern@example.org>";
    let pulls = parse_at(message, 3, RECENT);
    let wanted = [
        "bors-ng | 7 | Dry the clay | quill | wren | 8: not a header\n\nFixes #1",
        "bors-ng | 9 | Mix the glaze | fern | moss,wren | See #2",
    ];
    assert_eq!(pulls.iter().map(summary).collect::<Vec<_>>(), wanted);
    assert_eq!(
        pulls.iter().map(cited).collect::<Vec<_>>(),
        ["Fixes #1", "Mentions #2"]
    );
    assert!(pulls.iter().all(|pull| pull.batch == [7, 9]));
}

#[test]
fn a_queue_batch_holds_no_references() {
    let pull = merge(
        "Merge pull request #7 from a/b\n\nAutomatic merge from submit-queue (batch tested with PRs 9, 7). More.\n\nDry",
    );
    assert_eq!((cited(&pull), pull.batch), (String::new(), vec![9, 7]));
}

#[test]
fn a_rollup_includes_only_what_merged() {
    let pull = merge(
        "Auto merge of #20 - wren:rollup-x, r=wren\n\nRollup of 2 pull requests\n\nSuccessful merges:\n\n \
         - #7 (Fix #1)\n - pot/kiln#9 (Mix the glaze)\n\nFailed merges:\n\n - #11 (Stack shelves)\n\n\
         r? `@ghost`\n`@rustbot` modify labels: rollup",
    );
    assert_eq!(
        cited(&pull),
        "Includes #7, Mentions #1, Includes pot/kiln#9, Mentions #11"
    );
    assert!(pull.body.ends_with("(Stack shelves)"));
}

#[test]
fn a_cut_title_is_rejoined() {
    let pull = merge("Merge pull request #7 from quill/dry\n\nDry the cl…\n\n…ay first\n\nSlowly.");
    assert_eq!(
        (&*pull.title, &*pull.body),
        ("Dry the clay first", "Slowly.")
    );
}

#[test]
fn a_squash_log_becomes_a_list() {
    let log = "Squashed commit of the following:\n\ncommit 1f0c9ab\nAuthor: Quill\nDate: today\n\n    wait\n\n    a day";
    assert_eq!(
        merge(&format!("Pull request 7: Dry\n\n{log}")).body,
        "- wait\n  a day"
    );
}

#[test]
fn a_stored_format_beyond_the_table_is_refused() {
    let read = |byte: u8| bytemuck::checked::try_cast::<u8, FormatId>(byte).ok();
    let rows = FormatId::all().count() as u8;
    assert_eq!(read(rows - 1).map(FormatId::name), Some("commit"));
    assert_eq!(read(rows), None);
}
