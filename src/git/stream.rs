//! The output of a git command that takes long, read while it runs.

use std::io::{BufRead, BufReader, Read};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::location::Location;
use super::program::{self, Fetch, ProgramError};

/// A caller that waits is asked this often whether it still wants the output.
const PATIENCE: Duration = Duration::from_millis(50);
/// Lines that follow each other this closely were written together, and are handed over together.
const PAUSE: Duration = Duration::from_millis(2);

/// Dropping it stops git.
pub struct Stream {
    git: Child,
    lines: Receiver<Vec<Vec<u8>>>,
}

impl Stream {
    pub fn start(
        location: &Location,
        fetch: Fetch,
        arguments: &[&str],
    ) -> Result<Self, ProgramError> {
        program::start(location, fetch, arguments).map(Self::of)
    }

    pub fn of(mut git: Child) -> Self {
        let ((sender, lines), output) = (mpsc::channel(), git.stdout.take());
        // With a thread for the reading, git goes on while the caller is busy with something else.
        std::thread::spawn(move || hand_over(output?, &sender));
        Self { git, lines }
    }

    /// Waits for more lines. `None` at the end, and when the caller has lost interest.
    pub fn next_lines(
        &mut self,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<Vec<u8>>>, ProgramError> {
        while !abandoned() {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(first) => {
                    let (mut lines, start) = (first, Instant::now());
                    while start.elapsed() < PATIENCE
                        && let Ok(more) = self.lines.recv_timeout(PAUSE)
                    {
                        lines.extend(more);
                    }
                    return Ok(Some(lines));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.finish().map(|()| None),
            }
        }
        Ok(None)
    }

    fn finish(&mut self) -> Result<(), ProgramError> {
        let mut complaint = Vec::new();
        if let Some(mut stderr) = self.git.stderr.take() {
            let read = stderr.read_to_end(&mut complaint);
            read.map_err(ProgramError::CannotStart)?;
        }
        match self.git.wait().map_err(ProgramError::CannotStart)? {
            status if status.success() => Ok(()),
            _ => Err(program::failure(&complaint)),
        }
    }
}

/// Sends the lines that git wrote together as one message, since waking the caller for each line
/// slows a blame. `None` when the output can't be read or nobody wants it.
fn hand_over(output: impl Read, sender: &Sender<Vec<Vec<u8>>>) -> Option<()> {
    let (mut output, mut lines) = (BufReader::new(output), Vec::new());
    loop {
        let mut line = Vec::new();
        if output.read_until(b'\n', &mut line).ok()? == 0 {
            return Some(());
        }
        line.pop_if(|last| *last == b'\n');
        lines.push(line);
        if !output.buffer().contains(&b'\n') {
            sender.send(std::mem::take(&mut lines)).ok()?;
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if let Err(error) = self.git.kill().and_then(|()| self.git.wait()) {
            log::warn!("cannot stop git: {error}");
        }
    }
}

/// A path in git's output, which puts an unusual one in quotes and escapes its bytes.
pub fn unquoted(path: &[u8]) -> String {
    match gix_quote::ansi_c::undo(path.into()) {
        Ok((plain, _)) => String::from_utf8_lossy(&plain).into_owned(),
        Err(_) => String::from_utf8_lossy(path).into_owned(),
    }
}
