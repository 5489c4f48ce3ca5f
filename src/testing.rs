//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that a failure can be repeated.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(31_134),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Searching for this panics, to test what the UI does then.
pub const CRASHING_QUERY: &str = "crash-the-worker";
