//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout, Write};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, terminal};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

type Screen = Terminal<CrosstermBackend<BufWriter<Stdout>>>;

pub struct Session {
    /// Never dropped: that would print to a terminal that may be gone, and panic.
    pub screen: std::mem::ManuallyDrop<Screen>,
    mouse: bool,
}

fn blank_screen() -> io::Result<std::mem::ManuallyDrop<Screen>> {
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 16,
        io::stdout(),
    )))
    .map(std::mem::ManuallyDrop::new)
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
        let mut session = Self {
            screen: blank_screen()?,
            mouse,
        };
        session.enter()?;
        Ok(session)
    }

    /// Also after a stop, when the shell has had the terminal.
    pub fn enter(&mut self) -> io::Result<()> {
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
        // Older Windows consoles have no bracketed paste.
        carry_on(
            "switch bracketed paste on",
            execute!(io::stdout(), EnableBracketedPaste),
        );
        if self.mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        // Forgetting both frames makes the next draw a full one.
        self.screen.swap_buffers();
        self.screen.swap_buffers();
        Ok(())
    }

    /// Goes on after an error, since the terminal may be half gone.
    fn leave(&self) {
        if self.mouse {
            carry_on(
                "release the mouse",
                execute!(io::stdout(), DisableMouseCapture),
            );
        }
        carry_on(
            "switch bracketed paste off",
            execute!(io::stdout(), DisableBracketedPaste),
        );
        carry_on(
            "leave the screen",
            execute!(io::stdout(), LeaveAlternateScreen, cursor::Show),
        );
        carry_on("leave raw mode", terminal::disable_raw_mode());
    }

    /// Returns when the shell resumes the job.
    pub fn suspend(&mut self) -> io::Result<()> {
        self.leave();
        // The whole group, as the terminal would, so that a wrapper script stops too.
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.enter()
    }

    pub fn ask_background(&self) -> io::Result<()> {
        io::stdout().write_all(super::listen::BACKGROUND_QUERY)?;
        io::stdout().flush()
    }

    pub fn copy(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.leave();
    }
}
