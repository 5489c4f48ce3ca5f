//! `--format`.

use crate::support::Repo;

fn printed(repo: &Repo, command: &[&str], template: &str) -> String {
    let run = repo.run(&[command, &["--format", template]].concat());
    assert_eq!(run.code, Some(0), "{}", run.err);
    run.out
}

#[test]
fn each_command_prints_a_line_for_each_entry() {
    let repo = Repo::new();
    repo.git(&["tag", "v1.0.0"]);
    let merge = repo.pull(7, "Trim sails\n\nFixes #3, fixes tern/mast#4.");
    repo.git(&["tag", "v1.1.0"]);
    for command in [
        &["list", "sails"][..],
        &["sails"],
        &["show", "7"],
        &["notes", "v1.0.0..v1.1.0"],
    ] {
        assert_eq!(
            printed(
                &repo,
                command,
                r"- {commit}\t{ Number }|{milestone}|{refs}|{shipped_in} {{é}}\\n"
            ),
            format!("- {merge}\t7||3,tern/mast#4|v1.1.0 {{é}}\\n\n")
        );
    }
}

#[test]
fn every_json_field_works_and_stays_on_its_line() {
    let repo = Repo::new();
    repo.pull(7, "Trim \x1b[2Jsails\n\nFirst\tline.\nSecond {title}.");
    assert_eq!(
        printed(&repo, &["show", "7"], "{title}: {body}"),
        "Trim ␛[2Jsails: First line. Second {title}.\n"
    );
    for field in repo.show("7").as_object().unwrap().keys() {
        let line = printed(&repo, &["show", "7"], &format!("{{{field}}}"));
        assert_eq!(line.matches(char::is_control).count(), 1, "{field}");
    }
}

#[test]
fn a_mistake_is_named_even_when_nothing_matches() {
    let repo = Repo::new();
    for (template, wanted) in [
        ("{titel}", "unknown field 'titel'; did you mean 'title'?"),
        ("{title", "a '{' stands alone"),
        ("title}", "a '}' stands alone"),
    ] {
        let run = repo.run(&["list", "absent", "--format", template]);
        assert!(
            run.code == Some(2) && run.err.contains(wanted),
            "{}",
            run.err
        );
    }
}
