//! The rows for a repository that stays as it is.

use super::bench::{Bench, MERGELOG};
use super::wanted::Wanted;

pub fn compare(bench: &Bench, wanted: &Wanted) {
    let Wanted {
        number,
        words,
        path,
        ..
    } = wanted;
    let grep = ["git", "log", &format!("--grep={number}")];
    let cold = [MERGELOG, "list", "--no-cache", number];
    bench.compare(
        "First rows, no cache / tig",
        "ms",
        0.06,
        || bench.first_rows(&[MERGELOG, "--no-cache"], &wanted.title),
        || bench.first_rows(&["tig"], &wanted.subject),
    );
    for (work, most, ours) in [
        ("Number, no cache", 0.8, &cold[..]),
        ("Number, warm", 0.015, &[MERGELOG, "list", number]),
        (
            "Mistyped words, warm",
            0.045,
            &[MERGELOG, "list", "-n", "40", words],
        ),
    ] {
        let work = format!("{work} / `git log --grep`");
        bench.compare(&work, "ms", most, || bench.time(ours), || bench.time(&grep));
    }
    bench.compare(
        "Path, warm / `git log --first-parent`",
        "ms",
        0.6,
        || bench.time(&[MERGELOG, "list", "--", path]),
        || bench.time(&["git", "log", "--first-parent", "--", path]),
    );
    bench.compare(
        "CPU time, no cache / `git log --grep`",
        "ms",
        1.0,
        || bench.cpu_millis(&cold),
        || bench.cpu_millis(&grep),
    );
    bench.compare(
        "Peak memory, no cache / `git log --grep`",
        "MB",
        0.9,
        || bench.megabytes(&cold),
        || bench.megabytes(&grep),
    );
    for (kind, query) in [("words", words), ("number", number)] {
        bench.compare(
            &format!("Slowest keypress, {kind} / `fzf --filter`"),
            "ms",
            0.05,
            || bench.keypress(query),
            || bench.fzf(query),
        );
    }
}
