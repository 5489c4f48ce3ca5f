//! Shows that file contents are being compared, when that takes long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::ProgressBar;

use crate::history::History;
use crate::text;

/// Work that ends sooner shows no progress, which would only flicker.
pub const PATIENCE: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(80);

pub fn with_progress<T>(history: &History, work: impl FnOnce() -> T) -> T {
    let Some(changes) = history.changes().filter(|_| io::stderr().is_terminal()) else {
        return work();
    };
    let (running, ended) = mpsc::channel::<()>();
    let show = move || {
        let (mut spinner, mut wait) = (None, PATIENCE);
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            wait = TICK;
            if changes.compared() > 0 {
                let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
                let count = text::counted(changes.compared(), "change");
                spinner.set_message(format!("Comparing files: {count}"));
                spinner.tick();
            }
        }
        spinner.inspect(ProgressBar::finish_and_clear);
    };
    std::thread::scope(|scope| {
        let _running = running;
        scope.spawn(show);
        work()
    })
}
