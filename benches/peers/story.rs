//! The rows for one entry's whole story, with file contents compared.

use super::bench::{Bench, MERGELOG};

pub fn compare(bench: &Bench, number: &str) {
    let grep = format!("--grep={number}");
    let cold = [MERGELOG, "show", "--no-cache", number];
    for (state, most, words) in [
        ("no cache", 2.0, &cold[..]),
        ("warm", 0.05, &[MERGELOG, "show", number]),
    ] {
        bench.compare(
            &format!("Whole story, {state} / `git log --all --grep`"),
            "ms",
            most,
            || bench.time(words),
            || bench.time(&["git", "log", "--all", &grep]),
        );
    }
}
