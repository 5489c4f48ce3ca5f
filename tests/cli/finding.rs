//! Alternatives, empty values, and what a search says when it finds nothing.

use serde_json::json;

use crate::support::Repo;

fn sample() -> Repo {
    let repo = Repo::new();
    repo.git(&["tag", "v1.0.0"]);
    for (branch, message) in [
        ("release-1.0", "Mend the reel (#13)\n\nFixes #7"),
        ("spike", "Try a winch (#14)"),
    ] {
        repo.git(&["checkout", "-q", "-b", branch, "main"]);
        repo.commit(message);
    }
    repo.git(&["checkout", "-q", "main"]);
    repo.write("src/reel.c", "wind_up();\n")
        .commit("Add a reel (#20)");
    repo.write("doc/a.md", "gently\n")
        .commit("Explain (#21)\n\nThe reel is new.");
    repo.git(&["tag", "v1.1.0"]);
    repo.write("src/sail.c", "hoist();\n")
        .commit("Add a sail (#22)");
    repo
}

#[test]
fn a_bar_means_either_for_every_kind_of_term() {
    let repo = sample();
    for (query, wanted) in [
        ("zzqq | sail", json!([22])),
        ("reel | sail", json!([22, 20, 21])),
        ("20 | 22", json!([22, 20])),
        ("path:src reel | explain", json!([20])),
        ("is:pr path:doc | diff:hoist", json!([22, 21])),
        ("is:pr -reel | explain", json!([22, 21])),
        ("main..spike | v1.1.0..main", json!([22, 14])),
        ("sail |", json!([22])),
    ] {
        assert_eq!(repo.numbers(query), wanted, "{query}");
    }
    let within = ["list", "-n", "1", "explain | reel", "--", "src"];
    assert_eq!(repo.column("number", &within), json!([20]));
}

#[test]
fn an_empty_value_is_an_error_on_the_command_line() {
    let repo = sample();
    for term in ["missing:", "-in:", "Path:\"\"", "diff:", "author:@"] {
        repo.run(&["list", "is:pr", term])
            .assert_refused("has no value");
    }
    repo.run(&["missing:", "--format", "{commit}"])
        .assert_refused("'missing:'");
    repo.run(&["notes", "v1.1.0", "label:"])
        .assert_refused("'label:'");
    repo.run(&["list", "#"]).assert_refused("'#'");
    assert_eq!(repo.numbers("add - sail"), json!([22]));
}

#[test]
fn a_miss_says_why() {
    let repo = sample();
    for (arguments, wanted) in [
        (&["13"][..], "#13 “Mend the reel” is on release-1.0"),
        (&["7"], "which fixes it, is on release-1.0"),
        (&["#14", "is:pr"], "is on spike"),
        (&["22", "--rev", "release-1.0"], "is on main"),
        (
            &["20", "--rev", "v1.1.0..main"],
            "landed before v1.1.0..main",
        ),
        (&["22", "in:v1.1.0"], "in:v1.1.0 leaves out #22"),
        (
            &["reel", "is:pr", "is:revert"],
            "is:revert leaves out #20 “Add a reel” and 1 other.",
        ),
        (&["sail -add"], "-add leaves out #22"),
        (&["sail", "--", "doc"], "-- doc leaves out #22"),
        (
            &["author:wren", "is:pr"],
            "Even by itself, author:wren has no match",
        ),
        (&["wind_up"], "try diff:wind_up"),
        (&["windUp()"], "try diff:windUp()"),
        (&["Sail.c"], "try path:src/sail.c"),
        (&["nope.py:1-3"], "There is no file nope.py;"),
        (&["sail.c:1"], "Try src/sail.c:1"),
        (&["notes.txt"], "try path:notes.txt"),
    ] {
        let run = repo.run(&[&["list"], arguments].concat());
        assert!(
            run.code == Some(1) && run.err.contains(wanted) && !run.err.contains("no record"),
            "{arguments:?}: {}",
            run.err
        );
    }
    assert!(repo.run(&["list", "99", "is:pr"]).err.contains("no record"));
    assert_eq!(repo.run(&["list", "zzqq"]).err, "mergelog: No match.\n");
}

#[test]
fn a_files_bare_name_is_answered_with_its_path() {
    let repo = sample();
    for term in ["path:sail.c", "follow:sail.c"] {
        repo.run(&["list", term])
            .assert_refused("did you mean 'src/sail.c'?");
    }
}
