//! The rows for a generated history against one a tenth of its size.

use anyhow::Result;

use super::bench::{Bench, MERGELOG};
use super::histories;

/// A cold start of the larger history takes seconds, so it gets few runs.
const RUNS: usize = 3;

type Measure = fn(&Bench, &[&str]) -> Result<f64>;

pub fn compare(bench: &Bench) -> Result<()> {
    let [small, large] = ["small", "large"].map(|name| Bench {
        runs: RUNS,
        ..bench.at(&bench.scratch.join(name))
    });
    let cold = [MERGELOG, "list", "--no-cache", "40001"];
    let warm = [MERGELOG, "list", "40001"];
    for (history, merges) in [(&small, 25_000), (&large, 250_000)] {
        histories::generate(history, merges)?;
        history.time(&warm)?;
    }
    for (what, unit, most, measure, words) in [
        ("no cache", "ms", 12.0, Bench::time as Measure, &cold[..]),
        ("warm", "ms", 2.5, Bench::time, &warm),
        ("memory", "MB", 10.0, Bench::megabytes, &cold),
    ] {
        large.compare(
            &format!("Ten times the merges, {what} / itself"),
            unit,
            most,
            || measure(&large, words),
            || measure(&small, words),
        );
    }
    Ok(())
}
