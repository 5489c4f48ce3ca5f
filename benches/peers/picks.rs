//! The row for judging whether changes would apply to a release branch.

use std::time::Instant;

use anyhow::{Result, ensure};

use super::bench::{Bench, MERGELOG, millis_since};

const PICKS: usize = 50;

/// Takes the newest entries that the branch lacks.
pub fn compare(bench: &Bench, branch: &str) -> Result<()> {
    let is_local = bench.git(&["rev-parse", "--verify", branch]).is_ok();
    let tip = if is_local {
        branch.to_owned()
    } else {
        format!("origin/{branch}")
    };
    let (missing, applies) = (format!("missing:{branch}"), format!("applies:{branch}"));
    let list = [MERGELOG, "list", "--format={commit}"];
    let listed = bench.output(&[&list[..], &["-n", &PICKS.to_string(), &missing]].concat())?;
    let commits: Vec<_> = listed.lines().collect();
    ensure!(
        commits.len() == PICKS,
        "{branch} lacks fewer than {PICKS} entries"
    );
    let range = format!("{}^..HEAD", commits[PICKS - 1]);
    // Entries that one merge brought in may put a few more in the range.
    let listed = bench.output(&[&list[..], &[&range, &missing]].concat())?;
    let commits: Vec<_> = listed.lines().collect();
    let ours = [&list[..], &[&range, &applies]].concat();

    // git's merges write objects, which must stay out of the measured repository.
    let own = bench.git(&[
        "rev-parse",
        "--path-format=absolute",
        "--git-path",
        "objects",
    ])?;
    let clean_for_git = || {
        let (objects, mut clean) = (tempfile::tempdir_in(&bench.scratch)?, Vec::new());
        for &commit in &commits {
            let base = format!("--merge-base={commit}^");
            let mut merge = bench.command(&["git", "merge-tree", &base, &tip, commit]);
            merge.env("GIT_OBJECT_DIRECTORY", objects.path());
            merge.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", &own);
            clean.extend(merge.output()?.status.success().then_some(commit));
        }
        anyhow::Ok(clean)
    };
    ensure!(
        bench.output(&ours)?.lines().eq(clean_for_git()?),
        "{applies} and git merge-tree disagree in {range}"
    );
    let count = commits.len();
    bench.compare(
        &format!("Judging {count} picks, warm / {count} runs of `git merge-tree`"),
        "ms",
        1.0,
        || bench.time(&ours),
        || {
            let start = Instant::now();
            clean_for_git().map(|_| millis_since(start))
        },
    );
    Ok(())
}
