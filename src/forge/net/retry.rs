//! Sends a request again after a failure that may pass, and waits out short rate limits.

use std::time::{Duration, Instant};

use crate::forge::error::SyncError;
use crate::forge::watcher::{Wait, Watcher};

/// The pause before each retry. Together they outlast a server's restart or a change of network.
const PAUSES: [Duration; 4] = [
    Duration::from_secs(1),
    Duration::from_secs(2),
    Duration::from_secs(4),
    Duration::from_secs(8),
];
/// One attempt may take this long. A small Gitea needs many seconds for a page of PRs.
const ATTEMPT_TIME: Duration = Duration::from_secs(45);
/// All attempts and their pauses end within this time, so a dead site is given up within 90 s.
const PATIENCE: Duration = Duration::from_secs(80);
/// GitHub's advice for a limit that names no time: a minute, and longer each time.
const FIRST_LIMIT_WAIT: Duration = Duration::from_secs(60);
/// A longer wait is better spent away from a blocked terminal.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// A server that still refuses after this many waits may ban a client that goes on.
const LIMIT_WAITS: u32 = 5;
/// How soon a pause notices that it should stop.
const SLICE: Duration = Duration::from_millis(100);

/// How one attempt failed.
pub enum Fault {
    /// Another attempt may work. The error is for when none does.
    Passing(SyncError),
    /// The server wants a pause, and may have said how long.
    Limited(Option<Duration>),
    Final(SyncError),
}

impl From<SyncError> for Fault {
    fn from(error: SyncError) -> Self {
        Self::Final(error)
    }
}

/// Runs `attempt`, which is told how long it may take, until it works or hope is gone.
pub fn persist<T>(
    host: &str,
    watcher: &dyn Watcher,
    mut attempt: impl FnMut(Duration) -> Result<T, Fault>,
) -> Result<T, SyncError> {
    let mut pauses = PAUSES.into_iter();
    let mut limit_waits = 0;
    let mut started = Instant::now();
    loop {
        if watcher.should_stop() {
            return Err(SyncError::Stopped);
        }
        let time_left = PATIENCE.saturating_sub(started.elapsed());
        match attempt(time_left.min(ATTEMPT_TIME)) {
            Ok(value) => return Ok(value),
            Err(Fault::Final(error)) => return Err(error),
            Err(Fault::Passing(error)) => {
                let in_time = |length: &Duration| started.elapsed() + *length < PATIENCE;
                let Some(length) = pauses.next().filter(in_time) else {
                    return Err(error);
                };
                log::warn!("trying again in {length:?}: {error}");
                pause(watcher, Wait::Retry, length);
            }
            Err(Fault::Limited(asked)) => {
                let wait = asked.unwrap_or(FIRST_LIMIT_WAIT * 2_u32.pow(limit_waits));
                let wait = wait.max(PAUSES[0]);
                if wait > LONGEST_WAIT || limit_waits == LIMIT_WAITS {
                    let host = host.to_owned();
                    return Err(SyncError::LimitSpent { host, wait });
                }
                log::warn!("{host} limits the rate of requests; waiting {wait:?}");
                limit_waits += 1;
                pause(watcher, Wait::RateLimit, wait);
                // A server that names a limit is alive, so its time starts anew.
                started = Instant::now();
            }
        }
    }
}

fn pause(watcher: &dyn Watcher, reason: Wait, length: Duration) {
    watcher.waiting(reason, length);
    let mut left = length;
    while !left.is_zero() && !watcher.should_stop() {
        let slice = left.min(SLICE);
        watcher.sleep(slice);
        left -= slice;
    }
}
