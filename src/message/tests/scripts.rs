//! The numbers that projects' own scripts write in a subject or on a closing line.

use super::*;

fn told(pull: &Pull) -> String {
    let Some(number) = pull.number else {
        return "none".to_owned();
    };
    let (title, author, body) = (&pull.title, &pull.author, pull.body.trim());
    format!("{}#{number} | {title} | {author} | {body}", pull.repo)
}

#[test]
fn a_kind_before_the_number_is_a_category() {
    let message = "bug #12 [Kiln] Dry (slowly) (quill, Bo Lark)\n\nThis PR was merged into the 1.0 branch.\n\n\
                   Discussion\n----------\n\n[Kiln] Dry (slowly)\n\nFixes #3\n\nCommits\n-------\n\n1f0c9ab Dry";
    for pull in [merge(message), direct(message)] {
        assert_eq!(told(&pull), "#12 | [Kiln] Dry (slowly) | quill | Fixes #3");
        assert_eq!((&*pull.category, &*cited(&pull)), ("bug", "Fixes #3"));
    }
    assert_eq!(
        told(&merge("feature #12 Dry (quill)")),
        "#12 | Dry | quill | "
    );
    assert_eq!(told(&direct("bug #12 Dry (quill)")), "none");
}

#[test]
fn a_merges_subject_gives_its_own_number() {
    let rows = [
        (
            "merge #12 into pot/kiln:main\n\nBo Lark (1):\n  Test\n\nAda Quill (2):\n  Dry\n  Wax\n\nLGTMs: wren moss",
            "#12 | Dry | Ada Quill | ",
        ),
        (
            "Merge PR #12 into main\n\n* refs/pull/12/head:\n\tWax\n\tDry",
            "#12 | Dry |  | ",
        ),
        ("Merge PR #12: Dry\n\nSlowly.", "#12 | Dry |  | Slowly."),
        ("Merged MR !12\n\nDry\n\nSlowly.", "#12 | Dry |  | Slowly."),
        ("Land #12, Dry", "#12 | Dry |  | "),
        ("merge branch 'pr-12'", "#12 |  |  | "),
        (
            "Merge remote-tracking branch 'origin/pr/12'",
            "#12 |  |  | ",
        ),
        (
            "Merge commit 'refs/merge-requests/12/head' of example.org:pot/kiln",
            "#12 |  |  | ",
        ),
        ("merged branch quill/dry (PR #12)", "#12 |  | quill | "),
        (
            "merged branch quill/dry (PR #12)\n\nThis PR was merged into the main branch.\n\n\
             Discussion\n----------\n\nDry\n\nSlowly.\n\nCommits\n-------\n\n1f0c9ab Wax",
            "#12 | Dry | quill | Slowly.",
        ),
        (
            "merged branch quill/dry (PR #12)\n\nCommits\n-------\n\n1f0c9ab Wax\n\n\
             Discussion\n----------\n\nDry\n\nSlowly.",
            "#12 | Dry | quill | Slowly.",
        ),
        (
            "Merge 'Dry' from Bo Lark\n\nSlowly.\n\nPull-request: #12",
            "#12 | Dry | Bo Lark | Slowly.",
        ),
        (
            "Merge topic 'dry'\n\nDry\n\nMerge-request: !12",
            "#12 | Dry |  | ",
        ),
        ("Merge branch 'fix-#12' into main", "none"),
        ("Merge branch 'revert-pr-12'", "none"),
        ("Merge branch 'backport-pr/12'", "none"),
        ("Merge #12 and #13 by hand", "none"),
        ("Merge the fix for #12", "none"),
        ("fix #12 at last (again)", "none"),
    ];
    check(&rows, |message| told(&merge(message)));
    assert_eq!(merge(rows[0].0).reviewers, ["wren", "moss"]);
    let rows = [
        ("PR #12: Dry", "#12 | Dry |  | "),
        ("Dry (PR #12)", "#12 | Dry |  | "),
        ("Dry (pot/shed/kiln!12)", "pot/shed/kiln#12 | Dry |  | "),
        ("Dry (see pot/kiln!12)", "none"),
        ("Merge #12 into the guide", "none"),
        ("PR #12 broke the lid", "none"),
        ("Revert Dry (PR #12)", "none"),
    ];
    check(&rows, |message| told(&direct(message)));
}

#[test]
fn a_closing_line_names_the_pull_request_by_word_or_address() {
    let read = |line: &str| {
        told(&direct(&format!(
            "Dry\n\nSlowly.\n\n{line}\nSigned-off-by: Moss"
        )))
    };
    let by_address = [
        "Pull-request: https://github.com/pot/kiln/pull/12",
        "Pull Request:\thttps://forge.example/pot/kiln/pulls/12/",
        "Part-of: <https://gitlab.example/pot/kiln/-/merge_requests/12>",
        "(Merged from https://github.com/pot/kiln/pull/12)",
        "GitHub-PR: pot/kiln#12",
    ];
    check(
        &by_address.map(|it| (it, "pot/kiln#12 | Dry |  | Slowly.")),
        read,
    );
    let by_word = [
        "PR: #12",
        "PR Close #12",
        "Pull request 12",
        "MR: !12",
        "Merges #12",
    ];
    check(&by_word.map(|it| (it, "#12 | Dry |  | Slowly.")), read);
    for line in [
        "Closes !12",
        "Resolves: https://github.com/pot/kiln/pull/12.",
    ] {
        assert_eq!(direct(&format!("Dry\n\n{line}")).number, Some(12), "{line}");
    }
    let others = [
        "Closes #12",
        "Closes: https://github.com/pot/kiln/issues/12",
        "PR: 12345",
        "Part of #12",
        "Related-PR: #12",
        "Ref: https://github.com/pot/kiln/pull/12",
        "    PR: #12",
        "> PR: #12",
        "This was suggested in\nPR #12.",
        "As in https://github.com/pot/kiln/pull/12",
    ];
    check(&others.map(|it| (it, "none")), read);
}

#[test]
fn the_users_pattern_takes_the_last_line_that_fits() {
    let read = |message: &str| {
        let commit = Commit {
            message: message.to_owned(),
            ..Commit::default()
        };
        told(&parse(&commit, &["Closes #{number}".parse().unwrap()])[0])
    };
    let rows = [
        (
            "Dry\n\nCloses #3\nCloses #12",
            "#12 | Dry |  | Closes #3\nCloses #12",
        ),
        ("Dry (#12)\n\nCloses #3", "#12 | Dry |  | Closes #3"),
        ("Dry\n\nFixes #3", "none"),
    ];
    check(&rows, read);
}
