//! Release notes.

use serde_json::json;

use crate::support::Repo;

#[test]
fn notes_are_grouped_and_leave_out_what_says_nothing() {
    let repo = Repo::new();
    repo.git(&["tag", "v1"]);
    repo.pull(1, "fix: retry <b>*all*</b> [uploads](x)\n\nFixes #9");
    repo.pull(2, "feat: resume\n\n```release-note\nUploads `resume`, see [the guide](https://example.org).\n```");
    repo.pull(3, "chore: tidy\n\n```release-note\nNONE\n```");
    repo.pull(4, "feat: compress");
    repo.pull(5, "Revert \"feat: compress\"");
    repo.pull(
        6,
        "fix: tokens\n\n```release-note\nAction required: rotate tokens.\n```",
    );
    repo.commit("A direct commit");
    let link = |number| format!("[#{number}](https://github.com/acme/kite/pull/{number}), quill");
    let wanted = [
        "## v1..HEAD\n\n### Action required\n".to_owned(),
        format!(
            "- Action required: rotate tokens. ({})\n\n### Features\n",
            link(6)
        ),
        format!(
            "- Uploads `resume`, see the guide (https://example.org). ({})\n\n### Fixes\n",
            link(2)
        ),
        format!(
            r"- fix: retry &lt;b&gt;\*all\*&lt;/b&gt; \[uploads\](x) ({}; fixes [#9](https://github.com/acme/kite/issues/9))",
            link(1)
        ),
    ];
    assert_eq!(
        repo.run(&["notes", "v1..HEAD"]).out,
        wanted.join("\n") + "\n"
    );
    assert_eq!(
        repo.column("number", &["notes", "v1..", "--commits"]),
        json!([null, 6, 2, 1])
    );
    assert_eq!(
        repo.column("title", &["notes", "HEAD^..HEAD"]),
        json!(["A direct commit"])
    );
}

#[test]
fn a_re_land_cancels_the_revert_and_a_lone_revert_stays() {
    let repo = Repo::new();
    repo.pull(1, "Compress");
    repo.pull(2, "Revert \"Compress\"");
    assert_eq!(repo.column("number", &["notes", "HEAD^..HEAD"]), json!([2]));
    repo.pull(3, "Reapply \"Compress\"");
    assert_eq!(
        repo.column("number", &["notes", "HEAD~3..HEAD"]),
        json!([1])
    );
}

#[test]
fn a_backport_takes_its_originals_note() {
    let repo = Repo::new();
    repo.git(&["branch", "old"]);
    repo.pull(1, "Retry\n\n```release-note\nUploads are retried.\n```");
    repo.git(&["checkout", "-q", "old"]);
    repo.pull(2, "Automated cherry pick of #1");
    let notes = repo.run(&["notes", "old^..old"]).out;
    assert!(
        notes.contains("- Uploads are retried. ([#2]") && notes.contains("backport of [#1]"),
        "{notes}"
    );
}

#[test]
fn a_bad_range_is_refused() {
    let repo = Repo::new();
    repo.run(&["notes", "v1"]).assert_refused("write A..B");
    repo.run(&["notes", "nope..HEAD"])
        .assert_refused("unknown revision 'nope'");
    repo.run(&["notes", "HEAD...HEAD"])
        .assert_refused("two dots");
    assert_eq!(repo.run(&["notes", "HEAD..HEAD"]).code, Some(1));
}
