//! Words as people remember them.

use serde_json::json;

use crate::support::Repo;

#[test]
fn other_forms_rank_below_the_word_itself_however_many_entries_are_left() {
    let repo = Repo::new();
    repo.pull(1, "Mend the reel\n\nIt kept spinning.");
    repo.pull(2, "Stop a spin loop in the reel");
    repo.pull(3, "Oil the reel\n\nIt spins now, and can shut down.");
    repo.pull(4, "Plant spinach by the reel");
    repo.pull(5, "Wind the reel\n\nIt spins, and goes on spinning.");
    for nth in 0..50 {
        repo.commit(&format!("Sail {nth}"));
    }
    // After a filter, the few entries that are left are read one by one.
    for query in ["spinning", "spinning is:pr"] {
        assert_eq!(repo.numbers(query), json!([5, 1, 2, 3]), "{query}");
    }
    assert_eq!(repo.numbers("\"spinning\""), json!([5, 1]));
    assert_eq!(repo.numbers("reel -spinning"), json!([4, 3, 2]));
    assert_eq!(repo.column("match", &["list", "shutdown"]), json!(["body"]));
}

#[test]
fn near_misses_go_to_stderr_and_count_as_no_match() {
    let repo = Repo::new();
    repo.pull(1, "Tighten the bowline knot");
    repo.pull(2, "Tighten the reel");
    for options in [&[][..], &["--json"]] {
        let run = repo.run(&[&["list", "tighten bowline zeppelin"], options].concat());
        let wanted = "mergelog: No match. These near misses have 2 of the 3 words:\n\
                      mergelog:   #1  Tighten the bowline knot\n";
        assert_eq!((run.code, &*run.out, &*run.err), (Some(1), "", wanted));
    }
    let offered = |query: &str| repo.run(&["list", query]).err;
    assert!(
        offered("tighten bowline zeppelin -knot").contains("1 of the 3 words:\nmergelog:   #2")
    );
    assert_eq!(offered("zeppelin gondola"), "mergelog: No match.\n");
    assert!(offered(&("zeppelin ".repeat(11) + "reel")).contains("#2"));
    assert!(!offered(&("zeppelin ".repeat(12) + "reel")).contains("#2"));
}

#[test]
fn a_look_alike_is_highlighted_only_where_no_hit_has_the_word() {
    let repo = Repo::new();
    repo.pull(1, "Catch the wind");
    let listed = || repo.run(&["list", "--color", "always", "watch"]).out;
    assert!(!listed().contains("Catch the wind") && !listed().contains("[similar]"));
    repo.pull(2, "Watch the sky");
    assert!(listed().contains("Catch the wind") && listed().contains("[similar]"));
    assert_eq!(
        repo.column("match", &["list", "watch"]),
        json!(["title", "title"])
    );
}

#[test]
fn show_says_when_the_number_is_only_in_the_text() {
    let repo = Repo::new();
    repo.pull(1, "Answer 404 for a lost kite\n\nFixes #7");
    let caveat = "No entry is 404 or says that it fixes it. #1 only has it somewhere in its text";
    assert!(repo.run(&["show", "404"]).out.starts_with(caveat));
    assert!(repo.run(&["show", "404", "--json"]).err.contains(caveat));
    assert!(repo.run(&["show", "7"]).out.starts_with("#1 "));
}
