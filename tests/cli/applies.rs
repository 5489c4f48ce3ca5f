//! Whether a change would apply to a line that lacks it.

use serde_json::json;

use crate::lines::on;
use crate::standing::work;
use crate::support::{Repo, contents};

/// `release-1.0` has the reel, which #1 then tunes on `main`.
pub fn tuned() -> Repo {
    let repo = Repo::new();
    repo.write("parts/reel", work("reel"))
        .commit("Add the reel");
    repo.git(&["tag", "v1.0.0"]);
    repo.git(&["branch", "release-1.0"]);
    tune(&repo, "11", "Tune the reel (#1)");
    repo
}

pub fn tune(repo: &Repo, to: &str, message: &str) {
    let tuned = work("reel").replace("step, 1", &format!("step, {to}"));
    repo.write("parts/reel", tuned).commit(message);
}

fn explained(repo: &Repo, subject: &str) -> String {
    repo.run(&["show", subject, "--why"]).out
}

#[test]
fn a_missing_row_says_whether_a_pick_applies_and_nothing_is_written() {
    let repo = tuned();
    tune(&repo, "12", "Tune it again (#2)");
    repo.write("sail", work("sail")).commit("Add the sail (#3)");
    let folder = repo.git(&["rev-parse", "--absolute-git-dir"]);
    let folder = std::path::Path::new(folder.trim());
    let before = contents(folder);
    assert_eq!(repo.numbers("applies:release-1.0"), json!([3, 1]));
    assert!(explained(&repo, "1").contains("missing, applies cleanly\n"));
    assert!(explained(&repo, "2").contains("missing, conflicts in 1 file\n"));
    assert!(before == contents(folder));
}

#[test]
fn a_pick_follows_a_rename_and_what_the_branch_has_is_left_out() {
    let repo = tuned();
    on(&repo, "release-1.0", |repo| {
        repo.git(&["mv", "parts/reel", "spool"]);
        repo.commit("Rename the reel");
    });
    assert_eq!(repo.numbers("applies:release-1.0"), json!([1]));
    on(&repo, "release-1.0", |repo| {
        _ = repo.git(&["cherry-pick", "-x", "main"])
    });
    assert_eq!(repo.numbers("applies:release-1.0"), json!([]));
}

#[test]
fn a_partial_clone_is_not_judged() {
    let repo = tuned();
    repo.git(&["config", "remote.origin.promisor", "true"]);
    let refusal = "can't be judged in a partial clone";
    repo.run(&["list", "applies:release-1.0"])
        .assert_refused(refusal);
    assert!(explained(&repo, "1").contains(refusal));
}

#[test]
fn a_pick_obeys_the_branchs_attributes_and_starts_no_merge_driver() {
    let repo = tuned();
    let with_attributes = |attributes: &str| {
        on(&repo, "release-1.0", |repo| {
            tune(
                repo.write(".gitattributes", attributes),
                "19",
                "Slow it down",
            )
        });
        repo.numbers("applies:release-1.0")
    };
    assert_eq!(with_attributes("reel merge=union\n"), json!([1]));
    let trace = repo.home("driven");
    repo.git(&[
        "config",
        "merge.own.driver",
        &format!("touch '{}'", trace.display()),
    ]);
    assert_eq!(with_attributes("reel merge=own\n"), json!([]));
    assert!(!trace.exists());
}

#[cfg(unix)]
#[test]
fn the_folder_that_an_interrupted_run_left_is_removed_later() {
    use std::time::{Duration, SystemTime};

    let repo = tuned();
    let temporary = repo.home("temporary");
    let names = ["mergelog-picks-old", "mergelog-picks-busy", "other"];
    for (name, hours) in names.into_iter().zip([25, 1, 25]) {
        let then = SystemTime::now() - Duration::from_secs(hours * 3600);
        std::fs::create_dir_all(temporary.join(name)).unwrap();
        let folder = std::fs::File::open(temporary.join(name)).unwrap();
        folder.set_modified(then).unwrap();
    }
    let mut command = repo.mergelog(&["list", "applies:release-1.0"]);
    assert!(
        command
            .env("TMPDIR", &temporary)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(
        names.map(|it| temporary.join(it).exists()),
        [false, true, true]
    );
    assert_eq!(temporary.read_dir().unwrap().count(), 2);
}

#[test]
fn picks_that_are_tried_together_get_the_answers_that_they_get_alone() {
    let repo = tuned();
    for number in 2..20 {
        let (message, sail) = (format!("Work on it (#{number})"), format!("sail{number}"));
        match number % 3 {
            0 => _ = repo.write(&sail, work(&sail)).commit(&message),
            _ => tune(&repo, &format!("1{number}"), &message),
        }
    }
    for query in [
        "applies:release-1.0",
        "missing:release-1.0 applies:release-1.0",
    ] {
        assert_eq!(
            repo.numbers(query),
            json!([18, 15, 12, 9, 6, 3, 1]),
            "{query}"
        );
    }
}
