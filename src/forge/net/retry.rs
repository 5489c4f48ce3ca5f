//! Sends a request again after a failure that may pass, and waits out short rate limits.

use std::sync::mpsc::{self, RecvTimeoutError};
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
/// That outlasts one of GitHub's timeouts and a light query after it.
const ONLY_ATTEMPT_TIME: Duration = Duration::from_secs(20);
/// All attempts and their pauses end within this time, so a dead site is given up within 90 s.
const PATIENCE: Duration = Duration::from_secs(80);
/// GitHub's advice for a limit that names no time: a minute, and longer each time.
const FIRST_LIMIT_WAIT: Duration = Duration::from_secs(60);
/// A longer wait is better spent away from a blocked terminal.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// A server that still refuses after this many waits may ban a client that goes on.
const LIMIT_WAITS: u32 = 5;
/// How soon a pause or a request notices that it should stop.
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

/// One try, which may take several requests.
pub struct Attempt<'a> {
    watcher: &'a dyn Watcher,
    deadline: Instant,
    /// Whether a failure will be the end of it.
    pub is_last: bool,
}

impl Attempt<'_> {
    pub(super) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// A blocked request can't be interrupted, so it runs on a thread that a stop leaves behind.
    pub(super) fn unless_stopped<T: Send + 'static>(
        &self,
        request: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, SyncError> {
        if self.watcher.should_stop() {
            return Err(SyncError::Stopped);
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(request()).ok());
        loop {
            match receiver.recv_timeout(SLICE) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Disconnected) => panic!("a request's thread has panicked"),
                Err(_) if self.watcher.should_stop() => return Err(SyncError::Stopped),
                Err(_) => {}
            }
        }
    }
}

/// Makes the attempts for one server.
pub struct Patience<'a> {
    pub host: String,
    pub has_token: bool,
    pub watcher: &'a dyn Watcher,
}

impl Patience<'_> {
    /// For a request that is not worth a retry.
    pub fn only_attempt(&self) -> Attempt<'_> {
        self.attempt(ONLY_ATTEMPT_TIME, true)
    }

    /// Runs `action` until it works or hope is gone.
    pub fn persist<T>(
        &self,
        mut action: impl FnMut(&Attempt) -> Result<T, Fault>,
    ) -> Result<T, SyncError> {
        let mut pauses = PAUSES.into_iter();
        let mut limit_waits = 0;
        let mut started = Instant::now();
        loop {
            let time = PATIENCE.saturating_sub(started.elapsed()).min(ATTEMPT_TIME);
            match action(&self.attempt(time, pauses.len() == 0)) {
                Ok(value) => return Ok(value),
                Err(Fault::Final(error)) => return Err(error),
                Err(Fault::Passing(error)) => {
                    let in_time = |length: &Duration| started.elapsed() + *length < PATIENCE;
                    let Some(length) = pauses.next().filter(in_time) else {
                        return Err(error);
                    };
                    log::warn!("trying again in {length:?}: {error}");
                    pause(self.watcher, Wait::Retry, length);
                }
                Err(Fault::Limited(asked)) => {
                    let wait = asked.unwrap_or(FIRST_LIMIT_WAIT * 2_u32.pow(limit_waits));
                    let wait = wait.max(PAUSES[0]);
                    if wait > LONGEST_WAIT || limit_waits == LIMIT_WAITS {
                        return Err(SyncError::LimitSpent {
                            host: self.host.clone(),
                            wait,
                            has_token: self.has_token,
                        });
                    }
                    log::warn!("{} limits the rate; waiting {wait:?}", self.host);
                    limit_waits += 1;
                    pause(self.watcher, Wait::RateLimit, wait);
                    // A server that names a limit is alive, so its time starts anew.
                    started = Instant::now();
                }
            }
        }
    }

    fn attempt(&self, time: Duration, is_last: bool) -> Attempt<'_> {
        Attempt {
            watcher: self.watcher,
            deadline: Instant::now() + time,
            is_last,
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
