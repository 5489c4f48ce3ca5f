//! Takes the terminal over, and gives it back on every way out.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::process::{Command, ExitStatus};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, terminal};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

#[cfg(unix)]
use super::fatal;
use super::tty;

/// Undoes what a program may have left on: colours, line-drawing characters, a scrolling region,
/// insert mode, the lack of wrapping, and reports of focus. The cursor stays where it is.
const USUAL_MODES: &str = "\x1b[0m\x1b(B\x0f\x1b7\x1b[r\x1b8\x1b[4l\x1b[?7h\x1b[?1004l";

type Screen = Terminal<CrosstermBackend<BufWriter<File>>>;

pub struct Session {
    /// Never dropped: that would print to a terminal that may be gone, and panic.
    pub screen: std::mem::ManuallyDrop<Screen>,
    tty: File,
    mouse: bool,
    /// Held while the screen is ours.
    utf8: Option<tty::Utf8>,
    /// The terminal's own screen is shown, so nothing may be drawn.
    pub shows_output: bool,
}

fn blank_screen(frames: File) -> io::Result<std::mem::ManuallyDrop<Screen>> {
    let buffered = BufWriter::with_capacity(1 << 16, frames);
    Terminal::new(CrosstermBackend::new(buffered)).map(std::mem::ManuallyDrop::new)
}

fn carry_on(step: &str, outcome: io::Result<()>) {
    if let Err(error) = outcome {
        log::warn!("cannot {step}: {error}");
    }
}

impl Session {
    pub fn start(mouse: bool) -> io::Result<Self> {
        // The theme has dealt with NO_COLOR. crossterm's own handling would also reset bold and underline.
        crossterm::style::force_color_output(true);
        let (tty, frames) = (tty::open()?, tty::open()?);
        #[cfg(unix)]
        fatal::remember_terminal(&tty, &frames)?;
        let mut session = Self {
            screen: blank_screen(frames)?,
            tty,
            mouse,
            utf8: None,
            shows_output: false,
        };
        session.enter()?;
        Ok(session)
    }

    /// Also after a stop, when the shell has had the terminal.
    pub fn enter(&mut self) -> io::Result<()> {
        self.shows_output = false;
        self.utf8.get_or_insert_with(tty::Utf8::switch_on);
        #[cfg(unix)]
        fatal::note_taken(fatal::Taken::Screen);
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        execute!(&self.tty, EnterAlternateScreen, Clear(ClearType::All))?;
        // Older Windows consoles have no bracketed paste.
        carry_on(
            "switch bracketed paste on",
            execute!(&self.tty, EnableBracketedPaste),
        );
        if self.mouse {
            execute!(&self.tty, EnableMouseCapture)?;
        }
        // Forgetting both frames makes the next draw a full one.
        self.screen.swap_buffers();
        self.screen.swap_buffers();
        Ok(())
    }

    /// Goes on after an error, since the terminal may be half gone.
    fn leave(&mut self) {
        if self.mouse {
            carry_on(
                "release the mouse",
                execute!(&self.tty, DisableMouseCapture),
            );
        }
        carry_on(
            "switch bracketed paste off",
            execute!(&self.tty, DisableBracketedPaste),
        );
        if !self.shows_output {
            carry_on(
                "leave the screen",
                execute!(&self.tty, LeaveAlternateScreen, cursor::Show),
            );
        }
        carry_on("leave raw mode", terminal::disable_raw_mode());
        self.utf8 = None;
        #[cfg(unix)]
        fatal::note_taken(fatal::Taken::Nothing);
    }

    /// Returns when the shell resumes the job.
    pub fn suspend(&mut self) -> io::Result<()> {
        self.leave();
        // The whole group, as the terminal would, so that a wrapper script stops too.
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.enter()
    }

    /// Gives a program the terminal until it ends. The inner result is the program's.
    pub fn lend(&mut self, command: &mut Command) -> io::Result<io::Result<ExitStatus>> {
        self.leave();
        let status = tty::run(&self.tty, command);
        carry_on(
            "reset the terminal's modes",
            execute!(&self.tty, Print(USUAL_MODES), DisableMouseCapture),
        );
        self.enter()?;
        Ok(status)
    }

    pub fn show_output(&mut self) -> io::Result<()> {
        self.leave();
        self.shows_output = true;
        #[cfg(unix)]
        fatal::note_taken(fatal::Taken::Keyboard);
        terminal::enable_raw_mode()?;
        execute!(
            &self.tty,
            cursor::SavePosition,
            Print("[Press a key to go back to mergelog]")
        )
    }

    pub fn hide_output(&mut self) -> io::Result<()> {
        execute!(
            &self.tty,
            cursor::RestorePosition,
            Clear(ClearType::UntilNewLine)
        )?;
        self.enter()
    }

    pub fn ask_background(&self) -> io::Result<()> {
        (&self.tty).write_all(super::listen::BACKGROUND_QUERY)
    }

    pub fn copy(&self, text: &str) -> io::Result<()> {
        execute!(&self.tty, CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.leave();
    }
}
