//! The cache never changes an answer.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;

use crate::support::{Repo, Run, contents, seeded};

fn cache_files(repo: &Repo) -> Vec<PathBuf> {
    contents(&repo.home("cache")).into_keys().collect()
}

fn files_ending(repo: &Repo, ending: &str) -> Vec<PathBuf> {
    let mut files = cache_files(repo);
    files.retain(|file| file.to_string_lossy().ends_with(ending));
    files
}

/// What a run writes to the debug log.
fn log_of(repo: &Repo, arguments: &[&str]) -> String {
    let log = repo.home("log");
    fs::write(&log, "").unwrap();
    let run = Run::of(repo.mergelog(arguments).env("MERGELOG_LOG", &log));
    assert_eq!((run.code, &*run.err), (Some(0), ""));
    fs::read_to_string(log).unwrap()
}

#[track_caller]
fn assert_logs(repo: &Repo, wanted: &[&str]) {
    let log = log_of(repo, &["list"]);
    assert!(wanted.iter().all(|line| log.contains(line)), "{log}");
}

#[track_caller]
fn assert_warm_equals_cold(repo: &Repo) {
    let cold = repo.json(&["list", "--all", "--no-cache"]);
    assert!(!cold.is_empty());
    // The first run saves the new commits, the second the tables, and the third reads all of it.
    for _ in 0..3 {
        assert_eq!(repo.json(&["list", "--all"]), cold);
    }
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Commit,
    Edit,
    Merge,
    Backport,
    Tag,
    Untag,
    Reset,
    Switch,
    Gc,
    MoveRemote,
    Configure,
    CutFile,
    FlipBit,
    RemoveFile,
}

impl Step {
    #[rustfmt::skip]
    const ALL: [Self; 18] = {
        use Step::*;
        [
            Commit, Edit, Edit, Edit, Merge, Merge, Backport, Tag, Untag, Reset, Switch, Gc,
            MoveRemote, Configure, CutFile, FlipBit, FlipBit, RemoveFile,
        ]
    };

    /// `number` is new for each step. `choice` is random.
    fn apply(self, repo: &Repo, number: u32, choice: usize) {
        // Some steps can't be taken in some states, such as a reset at the root.
        let try_git = |arguments: &[&str]| _ = Run::of(repo.program("git").args(arguments));
        let (other, tag) = (1 + choice % 12, format!("v1.{}", choice % 3));
        match self {
            Self::Commit => _ = repo.commit(&format!("Undo (#{number})\n\nReverts #{other}")),
            // Two contents make many equal and inverse patches, which only the memo knows of.
            Self::Edit => {
                repo.write("knot", ["tight\nand dry\n", "loose\n"][choice % 2]);
                repo.commit(&format!("Undo the last knot (#{number})"));
            }
            Self::Merge => _ = repo.pull(number, &format!("Change {number}\n\nFixes #{other}")),
            Self::Backport => _ = repo.pull(number, &format!("Backport of #{other}")),
            Self::Tag => try_git(&["tag", "-fam", "A release", &tag]),
            Self::Untag => try_git(&["tag", "-d", &tag]),
            Self::Reset => try_git(&["reset", "--hard", "HEAD^"]),
            Self::Switch => {
                let branch = ["main", "release-1.0", "old"][choice % 3];
                try_git(&["branch", branch, "HEAD^"]);
                try_git(&["checkout", branch]);
            }
            Self::Gc => {
                try_git(&["reflog", "expire", "--expire=now", "--all"]);
                try_git(&["gc", "--prune=now"]);
            }
            Self::MoveRemote => {
                let url = format!("https://gitlab.com/quill/kite{other}");
                try_git(&["remote", "set-url", "origin", &url]);
            }
            Self::Configure => try_git(&["config", "mergelog.releaseTags", &tag]),
            Self::CutFile | Self::FlipBit | Self::RemoveFile => self.damage(repo, choice),
        }
    }

    fn damage(self, repo: &Repo, choice: usize) {
        let mut files = Vec::from_iter(contents(&repo.home("cache")));
        files.retain(|(_, bytes)| !bytes.is_empty());
        let (path, mut bytes) = files.swap_remove(choice % files.len());
        let at = choice / 64 % bytes.len();
        match self {
            Self::CutFile => bytes.truncate(at),
            Self::FlipBit => bytes[at] ^= 1 << (choice % 8),
            _ => return fs::remove_file(path).unwrap(),
        }
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn warm_equals_cold_through_random_changes_and_damage() {
    let step = (prop::sample::select(&Step::ALL[..]), 0..1_usize << 24);
    proptest!(seeded(8), |(steps in prop::collection::vec(step, 20))| {
        let repo = Repo::new();
        assert_warm_equals_cold(&repo);
        for (number, (step, choice)) in (1..).zip(steps) {
            step.apply(&repo, number, choice);
            assert_warm_equals_cold(&repo);
        }
    });
}

#[test]
fn a_warm_start_reads_only_new_commits() {
    let repo = Repo::new();
    let old = repo.commit("Old (#1)");
    repo.commit("Middle (#2)");
    assert_eq!(repo.run(&["list"]).out.lines().count(), 3);
    repo.commit("New (#3)");
    fs::remove_file(repo.loose_object(&old)).unwrap();
    assert_eq!(
        (
            repo.run(&["list"]).out.lines().count(),
            repo.run(&["list", "--no-cache"]).out.lines().count()
        ),
        (4, 2)
    );
}

/// Damage near the end of a file is found only after some of the answer has been printed.
#[test]
fn damage_anywhere_in_any_file_is_found_and_mended() {
    let repo = Repo::new();
    repo.pull(1, "Retry\n\nFixes #2");
    repo.commit("Undo (#3)\n\nReverts #1");
    repo.write("knot", "tight\n").commit("Tie a knot (#4)");
    repo.git(&["rm", "knot"]);
    repo.commit("Undo that (#5)");
    let cold = repo.run(&["list", "--json", "--no-cache"]).out;
    let mut restarts = 0;
    for ending in [".commits", ".history", ".memo"] {
        for twentieth in 0..20 {
            fs::remove_dir_all(repo.home("cache")).ok();
            repo.run(&["list", "--json"]);
            let path = files_ending(&repo, ending).remove(0);
            let mut file = fs::read(&path).unwrap();
            let at = file.len() * twentieth / 20;
            file[at] ^= 0x10;
            fs::write(&path, &file).unwrap();
            let log = repo.home("log");
            fs::write(&log, "").unwrap();
            let run = Run::of(repo.mergelog(&["list", "--json"]).env("MERGELOG_LOG", &log));
            assert_eq!((&run.out, &*run.err), (&cold, ""), "byte {at} of {ending}");
            restarts += usize::from(fs::read_to_string(log).unwrap().contains("starts over"));
            repo.run(&["list", "--json"]);
            assert!(log_of(&repo, &["list", "--json"]).contains("cache hit: the tables"));
        }
    }
    assert!(restarts > 0, "all damage was found on opening the files");
}

#[test]
fn the_log_names_each_hit_each_miss_and_each_stage() {
    let repo = Repo::new();
    assert_logs(
        &repo,
        &[
            "the commits: there is no such file",
            "stage graph took",
            "stage relations took",
        ],
    );
    assert_logs(&repo, &["cache hit: the tables"]);
    repo.git(&["tag", "v1.0.0"]);
    assert_logs(&repo, &["a branch or tag changed", "cache hit: 1 commits"]);
    repo.commit("More");
    assert_logs(&repo, &["the viewed commit changed", "read 1 new commits"]);
    Run::of(repo.mergelog(&["list"]).env("MERGELOG_LOG", repo.home("")))
        .assert_refused("MERGELOG_LOG");
}

#[test]
fn a_file_of_another_build_is_a_miss_for_that_reason() {
    const FINGERPRINT_AT: usize = 8;
    let repo = Repo::new();
    repo.run(&["list"]);
    for path in [
        files_ending(&repo, ".history"),
        files_ending(&repo, "manifest"),
    ]
    .concat()
    {
        let mut file = fs::read(&path).unwrap();
        file[FINGERPRINT_AT] ^= 1;
        fs::write(path, file).unwrap();
    }
    assert_logs(
        &repo,
        &[".history: another build", "the commits: another build"],
    );
    assert_logs(&repo, &["cache hit: the tables"]);
}

#[test]
fn new_commits_leave_the_large_segment_as_it_is() {
    let repo = Repo::new();
    (1..=8).for_each(|number| _ = repo.pull(number, "Retry"));
    repo.run(&["list"]);
    let base = files_ending(&repo, ".commits").remove(0);
    let written = || fs::metadata(&base).unwrap().modified().unwrap();
    let before = written();
    for _ in 0..7 {
        repo.commit("One more");
        assert_warm_equals_cold(&repo);
        assert!(written() == before && files_ending(&repo, ".commits").len() <= 4);
    }
}

#[test]
fn worktrees_and_revisions_do_not_evict_each_other() {
    let repo = Repo::new();
    repo.pull(1, "Retry");
    repo.git(&["worktree", "add", "-q", "../side", "-b", "side", "HEAD^"]);
    let side = repo.at("../side");
    let views = [
        (&repo, &["list"][..]),
        (&side, &["list"]),
        (&repo, &["list", "--rev", "HEAD^2"]),
    ];
    let are_warm =
        || views.map(|(repo, arguments)| log_of(repo, arguments).contains("cache hit: the tables"));
    assert_eq!(are_warm(), [false; 3]);
    // A commit that is no branch's tip is seldom viewed again, so its first start saves nothing.
    assert_eq!(are_warm(), [true, true, false]);
    assert_eq!(are_warm(), [true; 3]);
    // The first start after a change can't know that the refs have come to rest, but the next can.
    repo.git(&["tag", "v1.0.0"]);
    assert_eq!(are_warm(), [false; 3]);
    assert_eq!(are_warm(), [false, true, false]);
    assert_eq!(are_warm(), [true; 3]);
}

#[test]
fn only_the_twelve_views_last_used_are_kept() {
    let repo = Repo::new();
    for count in 1..=13 {
        repo.run(&["list", "--rev", &format!("HEAD{}", "^0".repeat(count))]);
        assert_eq!(files_ending(&repo, ".history").len(), count.min(12));
    }
}

#[test]
fn a_commit_that_was_missing_is_read_once_it_arrives() {
    let repo = Repo::new();
    let old = repo.commit("Old (#1)");
    repo.git(&["tag", "v1.0.0"]);
    repo.commit("New (#2)");
    let object = repo.loose_object(&old);
    fs::rename(&object, repo.home("aside")).unwrap();
    assert_warm_equals_cold(&repo);
    assert_eq!(repo.json(&["list"]).len(), 1);
    fs::rename(repo.home("aside"), &object).unwrap();
    assert_warm_equals_cold(&repo);
    assert_eq!(repo.show("1")["first_release"], "v1.0.0");
}

#[test]
fn a_cached_commit_that_can_no_longer_be_read_is_said_to_be_so() {
    let repo = Repo::new();
    let old = repo.commit("Old (#1)\n\nWith a reason.");
    repo.commit("New (#2)");
    repo.run(&["list"]);
    fs::remove_file(repo.loose_object(&old)).unwrap();
    let shown = repo.run(&["show", "1"]).out;
    assert!(shown.contains("can no longer be read") && !shown.contains("no description"));
    assert!(
        repo.run(&["list", "--json"])
            .err
            .contains("can no longer be read")
    );
}

#[test]
fn a_merged_commit_that_can_no_longer_be_read_is_said_to_be_so() {
    let repo = Repo::new();
    repo.pull(1, "Retry");
    repo.run(&["list"]);
    fs::remove_file(repo.loose_object("HEAD^2")).unwrap();
    assert!(
        repo.run(&["show", "1"])
            .out
            .contains("can no longer be read")
    );
    assert!(
        repo.run(&["show", "1", "--json"])
            .err
            .contains("can no longer be read")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_repository_whose_path_is_not_utf_8_starts_warm() {
    let mut repo = Repo::new();
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9");
    let moved = repo.dir.with_file_name(name);
    fs::rename(&repo.dir, &moved).unwrap();
    repo.dir = moved;
    repo.run(&["list"]);
    assert_logs(&repo, &["cache hit: the tables"]);
}

#[test]
fn instances_at_once_agree_and_worktrees_share_the_files() {
    let repo = Repo::new();
    repo.pull(1, "Retry");
    repo.git(&["worktree", "add", "-q", "../side"]);
    let cold = repo.run(&["list", "--no-cache"]).out;
    assert!(cache_files(&repo).is_empty());
    let start = |nth: usize| {
        repo.at(["../side", "."][nth % 2])
            .mergelog(&["list"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for child in (0..8).map(start).collect::<Vec<_>>() {
        assert_eq!(child.wait_with_output().unwrap().stdout, cold.as_bytes());
    }
    assert_eq!(files_ending(&repo, ".commits").len(), 1);
    #[cfg(unix)]
    for path in cache_files(&repo)
        .into_iter()
        .chain([repo.home("cache/mergelog")])
    {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o077,
            0
        );
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_no_error() {
    let repo = Repo::new();
    fs::write(repo.home("cache"), "a file in the way").unwrap();
    assert_warm_equals_cold(&repo);
    assert_logs(&repo, &["cannot save it"]);
}

/// A size limit fails a write as a full disk does: at once, or half way through a file.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_limit_on_file_sizes_loses_nothing() {
    for blocks in [0, 1] {
        let repo = Repo::new();
        repo.run(&["list"]);
        repo.pull(1, "Retry");
        let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" list");
        let arguments = ["-c", &script, env!("CARGO_BIN_EXE_mergelog")];
        let run = Run::of(repo.program("sh").args(arguments));
        assert_eq!((run.code, &*run.err), (Some(0), ""));
        assert!(run.out.contains("Retry"));
        assert_warm_equals_cold(&repo);
    }
}

#[test]
fn the_caches_of_gone_or_long_unused_repositories_are_removed() {
    let repo = Repo::new();
    let cache_of = |name: &str, days_unused: u64| {
        repo.git(&["clone", "-q", ".", name]);
        let before = files_ending(&repo, "repository");
        repo.at(name).run(&["list"]);
        let mut labels = files_ending(&repo, "repository");
        labels.retain(|label| !before.contains(label));
        (labels.remove(0), Duration::from_secs(days_unused * 86_400))
    };
    let caches = [
        cache_of("../gone", 0),
        cache_of("../unused", 91),
        cache_of("../resting", 89),
    ];
    for (label, unused) in &caches {
        let label = File::open(label).unwrap();
        label.set_modified(SystemTime::now() - *unused).unwrap();
    }
    fs::remove_dir_all(repo.at("../gone").dir).unwrap();
    let of_first_release = repo.home("cache/mergelog/0123.snapshot");
    fs::write(&of_first_release, "mergelog").unwrap();
    repo.run(&["list"]);
    let kept = caches.map(|(label, _)| label.parent().unwrap().exists());
    assert_eq!(
        (kept, of_first_release.exists()),
        ([false, false, true], false)
    );
}

#[cfg(unix)]
#[test]
fn a_build_that_cannot_unwind_is_refused() {
    let is_refused = |strategy: &str| {
        let mut rustc = std::process::Command::new("rustc");
        rustc.current_dir(env!("CARGO_MANIFEST_DIR"));
        rustc.args(["--crate-type=lib", "--emit=dep-info=-", "-C", strategy]);
        let complaints = Run::of(rustc.arg("src/storage/damage.rs")).err;
        complaints.contains("build it with panic = \"unwind\"")
    };
    assert_eq!(
        ["panic=abort", "panic=unwind"].map(is_refused),
        [true, false]
    );
}
