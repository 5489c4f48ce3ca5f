//! Shows on a terminal that long work is going on.

use std::cell::OnceCell;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::history::History;
use crate::text;

/// Work that ends sooner shows no progress, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(80);

/// A line on stderr that appears once the work has taken long, and goes when this is dropped.
pub struct Spinner {
    started: Instant,
    line: OnceCell<ProgressBar>,
}

impl Spinner {
    pub fn start() -> Self {
        Self {
            started: Instant::now(),
            line: OnceCell::new(),
        }
    }

    /// indicatif draws nothing where stderr is no terminal.
    pub fn show(&self, message: impl FnOnce() -> String) {
        if self.started.elapsed() > PATIENCE {
            let line = self.line.get_or_init(ProgressBar::new_spinner);
            line.set_message(message());
            line.tick();
        }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.line.get().inspect(|line| line.finish_and_clear());
    }
}

/// For work that may compare file contents, which reports nothing by itself.
pub fn with_progress<T>(history: &History, work: impl FnOnce() -> T) -> T {
    let Some(changes) = history.changes() else {
        return work();
    };
    let message = || match changes.compared() {
        0 => "Searching".to_owned(),
        count => format!("Comparing files: {}", text::counted(count, "change")),
    };
    with_spinner(message, work)
}

/// The spinner has a thread of its own, so it turns even while one step of the work takes long.
pub fn with_spinner<T>(message: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    let show = move || {
        let spinner = Spinner::start();
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            spinner.show(&message);
        }
    };
    std::thread::scope(|scope| {
        let _running = running;
        scope.spawn(show);
        work()
    })
}
