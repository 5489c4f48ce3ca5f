//! Standard output as git treats it: paged and coloured on a terminal, plain in a pipe.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::Child;

use terminal_colorsaurus::{QueryOptions, ThemeMode};

use super::args::{Options, When};
use super::pager;
use super::resumable::Resumable;
use crate::config::{Settings, ThemeChoice};
use crate::git::Repo;
use crate::output::Ink;
use crate::output::text::Printer;
use crate::render::{Background, Code, Dates, Depth, Look, Theme, UNLIMITED};

/// Prose is hard to read in longer lines.
const WIDEST: usize = 160;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

fn is_dumb() -> bool {
    variable("TERM").is_some_and(|term| term == "dumb")
}

/// `--color` comes first, then `NO_COLOR`, `CLICOLOR_FORCE`, git's `color.ui` and the terminal.
pub fn depth(when: When, on_terminal: bool, repo: &Repo) -> Depth {
    let given = |name| variable(name).filter(|value| !value.is_empty());
    let is_off_in_git = || {
        let says_never = repo
            .config_value("color.ui")
            .is_some_and(|value| value.eq_ignore_ascii_case("never"));
        says_never || repo.config_boolean("color.ui") == Some(false)
    };
    let is_wanted = match when {
        When::Always => true,
        When::Never => false,
        When::Auto if given("NO_COLOR").is_some() => false,
        When::Auto if given("CLICOLOR_FORCE").is_some_and(|value| value != "0") => true,
        When::Auto => on_terminal && !is_dumb() && !is_off_in_git(),
    };
    if is_wanted {
        Depth::of_terminal()
    } else {
        Depth::None
    }
}

pub struct Stdout {
    writer: Resumable<Box<dyn Write>>,
    pager: Option<Child>,
    theme: Theme,
    dates: Dates,
    width: usize,
    ink: Ink,
}

impl Stdout {
    pub fn open(options: &Options, settings: &Settings, repo: &Repo) -> Self {
        let on_terminal = io::stdout().is_terminal();
        let depth = depth(options.color, on_terminal, repo);
        let may_ask = on_terminal
            && settings.theme == ThemeChoice::Auto
            && matches!(depth, Depth::Ansi256 | Depth::True)
            && !options.wants_records();
        let background = may_ask
            .then(ask_background)
            .flatten()
            .or(Background::without_asking(settings.theme));
        let columns = on_terminal
            .then(crossterm::terminal::size)
            .and_then(|size| {
                size.inspect_err(|error| log::warn!("printing unwrapped: {error}"))
                    .ok()
            })
            .map(|(columns, _)| columns)
            .filter(|&columns| columns > 0);
        let ink = match depth {
            Depth::None => Ink::Plain,
            _ if on_terminal && supports_hyperlinks::supports_hyperlinks() => Ink::Linked,
            _ => Ink::Styled,
        };
        let mut pager = (on_terminal && !options.no_pager && !is_dumb())
            .then(|| pager::start(repo))
            .flatten();
        let writer: Box<dyn Write> = match pager.as_mut().and_then(|pager| pager.stdin.take()) {
            Some(pipe) => Box::new(BufWriter::new(pipe)),
            None => Box::new(BufWriter::with_capacity(1 << 16, io::stdout())),
        };
        let dates = Dates {
            style: settings.date,
            now: jiff::Timestamp::now(),
        };
        let width = columns.map_or(UNLIMITED, |columns| usize::from(columns).min(WIDEST));
        Self {
            writer: Resumable::new(writer),
            pager,
            theme: Theme::new(background, depth),
            dates,
            width,
            ink,
        }
    }

    pub fn start_over(&mut self) {
        self.writer.start_over();
    }

    pub fn require_caught_up(&self) -> io::Result<()> {
        self.writer.require_caught_up()
    }

    pub fn print(
        &mut self,
        print: impl FnOnce(&mut Printer<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let look = Look {
            theme: &self.theme,
            dates: self.dates,
            width: self.width,
            code: Code::Highlighted,
            sync_key: None,
        };
        print(&mut Printer {
            out: &mut self.writer,
            look,
            ink: self.ink,
        })?;
        self.flush()
    }
}

fn ask_background() -> Option<Background> {
    let mut options = QueryOptions::default();
    options.timeout = std::time::Duration::from_millis(250);
    let mode = terminal_colorsaurus::theme_mode(options)
        .inspect_err(|error| log::info!("the terminal's background is unknown: {error}"))
        .ok()?;
    Some(if mode == ThemeMode::Light {
        Background::Light
    } else {
        Background::Dark
    })
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Drop for Stdout {
    fn drop(&mut self) {
        // The pager ends once its input is closed and the user has left it.
        self.writer = Resumable::new(Box::new(io::sink()));
        if let Some(Err(error)) = self.pager.take().map(|mut pager| pager.wait()) {
            log::warn!("cannot wait for the pager: {error}");
        }
    }
}
