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

#[track_caller]
fn assert_warm_equals_cold(repo: &Repo) {
    let cold = repo.json(&["list", "--all", "--no-cache"]);
    assert!(!cold.is_empty());
    // The first run updates the cache, and the second reads all of it.
    assert_eq!(repo.json(&["list", "--all"]), cold);
    assert_eq!(repo.json(&["list", "--all"]), cold);
}

#[test]
fn warm_equals_cold_through_random_changes() {
    proptest!(seeded(5), |(changes in prop::collection::vec((0..10, 1..12_u32), 12))| {
        let repo = Repo::new();
        for (number, (change, other)) in (1..).zip(changes) {
            let try_git = |arguments: &[&str]| Run::of(repo.program("git").args(arguments));
            match change {
                0 | 1 => _ = repo.pull(number, &format!("Change {number}\n\nFixes #{other}")),
                2 => _ = repo.commit(&format!("Undo (#{number})\n\nReverts #{other}")),
                3 => _ = repo.pull(number, &format!("Backport of #{other}")),
                4 => _ = try_git(&["tag", "-f", &format!("v1.{}", other % 3)]),
                5 => _ = try_git(&["tag", "-d", &format!("v1.{}", other % 3)]),
                6 => _ = try_git(&["reset", "--hard", "HEAD^"]),
                7 => _ = try_git(&["checkout", "-B", &format!("line-{}", other % 2), "HEAD^"]),
                8 => _ = try_git(&["remote", "set-url", "origin", &format!("https://gitlab.com/quill/kite{other}")]),
                _ => _ = try_git(&["config", "mergelog.releaseTags", &format!("v1.{}", other % 3)]),
            }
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
    fs::remove_file(
        repo.dir
            .join(".git/objects")
            .join(&old[..2])
            .join(&old[2..]),
    )
    .unwrap();
    assert_eq!(
        (
            repo.run(&["list"]).out.lines().count(),
            repo.run(&["list", "--no-cache"]).out.lines().count()
        ),
        (4, 2)
    );
}

#[test]
fn a_damaged_cut_or_other_version_file_is_rebuilt() {
    let repo = Repo::new();
    repo.pull(1, "Retry\n\nFixes #2");
    let version_at = |file: &[u8]| {
        24 + repo
            .dir
            .join(".git")
            .as_os_str()
            .len()
            .next_multiple_of(8)
            .min(file.len())
    };
    type Damage<'a> = &'a dyn Fn(&mut Vec<u8>);
    let damages: [Damage<'_>; 4] = [
        &|file| file.truncate(file.len() / 2),
        &Vec::clear,
        &|file| *file.iter_mut().nth_back(40).unwrap() ^= 1,
        &|file| {
            let at = version_at(file);
            file[at] = b'z';
        },
    ];
    for (damage, nth) in damages
        .into_iter()
        .flat_map(|damage| [(damage, 0), (damage, 1)])
    {
        repo.run(&["list"]);
        let path = cache_files(&repo).remove(nth);
        let mut file = fs::read(&path).unwrap();
        damage(&mut file);
        fs::write(&path, &file).unwrap();
        assert_warm_equals_cold(&repo);
        assert_ne!(fs::read(&path).unwrap(), file);
    }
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
    assert_eq!(cache_files(&repo).len(), 2);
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
    assert_eq!(repo.run(&["list"]).err, "");
}

/// A size limit of zero fails each write as a full disk does, or kills the writer if the signal is left on.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_in_mid_write_loses_nothing() {
    for (signal, code) in [("trap '' XFSZ;", Some(0)), ("", None)] {
        let repo = Repo::new();
        repo.run(&["list"]);
        repo.pull(1, "Retry");
        let script = format!("{signal} ulimit -c 0; ulimit -f 0; exec \"$0\" list");
        assert_eq!(
            Run::of(
                repo.program("sh")
                    .args(["-c", &script, env!("CARGO_BIN_EXE_mergelog")])
            )
            .code,
            code
        );
        assert_warm_equals_cold(&repo);
    }
}

#[test]
fn files_of_gone_or_long_unused_repositories_are_removed() {
    let repo = Repo::new();
    for name in ["../unused", "../gone"] {
        repo.git(&["clone", "-q", ".", name]);
    }
    repo.at("../gone").run(&["list"]);
    let of_gone = cache_files(&repo);
    repo.at("../unused").run(&["list"]);
    fs::write(repo.home("cache/mergelog/killed.draft"), "half").unwrap();
    let stale = cache_files(&repo);
    for path in stale.iter().filter(|path| !of_gone.contains(path)) {
        File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(100 * 86_400))
            .unwrap();
    }
    fs::remove_dir_all(repo.at("../gone").dir).unwrap();
    repo.run(&["list"]);
    assert_eq!((stale.len(), cache_files(&repo).len()), (5, 2));
    assert!(stale.iter().all(|path| !path.exists()));
}
