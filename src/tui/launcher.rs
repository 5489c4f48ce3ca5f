//! Runs the editor and the user's commands, on the terminal that the screen gives up meanwhile.

use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::command::UserCommand;
use super::events::{Choice, Failure, Launch};
use super::terminal::Session;
use super::{editor, program};
use crate::git::{Location, Repo};
use crate::text;

/// A Ctrl-C for the program reaches this process too, and is heard only just after the program's end.
const INTERRUPT_ECHO: Duration = Duration::from_secs(1);

pub struct Launcher {
    location: Location,
    last_end: Option<Instant>,
}

impl Launcher {
    pub fn new(location: Location) -> Self {
        Self {
            location,
            last_end: None,
        }
    }

    pub fn has_just_ended(&self) -> bool {
        self.last_end
            .is_some_and(|end| end.elapsed() < INTERRUPT_ECHO)
    }

    /// An error means that the terminal could not be taken back.
    pub fn run(&mut self, launch: &Launch, session: &mut Session) -> io::Result<Option<Failure>> {
        let not_started = |why: String| Some(Failure::NotStarted(text::clean_line(&why)));
        let mut command = match self.command(launch) {
            Ok(command) => command,
            Err(error) => return Ok(not_started(format!("{error:#}"))),
        };
        let status = session.lend(&mut command)?;
        self.last_end = Some(Instant::now());
        Ok(match status {
            Ok(status) => (!status.success()).then_some(Failure::Ended(status)),
            Err(error) => not_started(format!(
                "cannot start '{}': {error}",
                command.get_program().display()
            )),
        })
    }

    fn command(&self, launch: &Launch) -> Result<Command> {
        let repo = Repo::open(self.location.clone())?;
        match launch {
            Launch::Editor(spot, commit) => editor::command(&repo, spot, *commit),
            Launch::Command(own, choice) => self.filled(&repo, own, choice),
        }
    }

    fn filled(&self, repo: &Repo, own: &UserCommand, choice: &Choice) -> Result<Command> {
        let words = choice.with_record(repo, |record| own.arguments(record))?;
        let mut command = program::named(&words[0]);
        command.args(&words[1..]);
        // A command tried on the demo must not act on the repository in the current folder.
        if let Location::Exactly(folder) = &self.location {
            command
                .current_dir(folder)
                .env("GIT_DIR", folder)
                .env_remove("GIT_WORK_TREE");
        }
        Ok(command)
    }
}
