//! How a sync tells its caller what it is doing, and how the caller stops it.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Reading PRs and issues.
    Items,
    /// Reading the PRs that were closed without a merge, where those are a list of their own.
    ClosedPulls,
    /// Reading the commits of PRs that may have been rebased.
    Commits,
}

/// How far this run has come in a stage. All that it counts is in the store already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub count: u64,
    /// `None` while the forge has not said how much is left.
    pub total: Option<u64>,
}

/// Why a sync pauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The forge asked for fewer requests.
    RateLimit,
    /// A request failed, and will be sent again.
    Retry,
}

pub trait Watcher {
    fn progress(&self, progress: Progress);

    fn waiting(&self, reason: Wait, length: Duration);

    /// Asked before each request, and often during a request or a pause.
    fn should_stop(&self) -> bool {
        false
    }

    /// Tests replace this, so that they need not wait.
    fn sleep(&self, length: Duration) {
        std::thread::sleep(length);
    }
}
