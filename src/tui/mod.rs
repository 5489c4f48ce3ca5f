//! The terminal UI. One channel carries every event; the loop waits for one, drains the rest and draws once.

mod app;
mod command;
mod editor;
mod events;
#[cfg(unix)]
mod fatal;
mod help;
mod key;
mod keys;
mod launcher;
mod layout;
mod listen;
mod needle;
mod program;
mod shells;
mod terminal;
#[cfg(test)]
mod tests;
mod tty;
mod view;
mod workers;

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossterm::event::Event as Input;

#[cfg(unix)]
pub use fatal::handle_faults;
pub use keys::Keymap;

use crate::config::{Settings, ThemeChoice};
use crate::git::{FileText, Repo};
use crate::load::{CacheUse, Plan, Selection};
use crate::query::Within;
use crate::render::{Background, Dates, Depth, Theme};
use crate::storage::catch_damage;
use app::{App, Picking};
use events::{BlameJob, Choice, Effect, Event, Events};
use launcher::Launcher;
use terminal::Session;
use workers::{Load, Loader, Searches, Workers};

/// A flood of input must not keep the screen from being drawn.
const EVENTS_PER_FRAME: usize = 256;
/// A blame that is ready this soon is shown whole. The text alone would only flicker.
const BLAME_PATIENCE: Duration = Duration::from_millis(100);

pub struct Start {
    pub repo: Repo,
    pub plan: Plan,
    pub selection: Selection,
    pub cache: CacheUse,
    pub query: String,
    pub within: Within,
    /// The list is then the plan of picks onto this branch.
    pub onto: Option<String>,
    /// A file to open on, and the line to select in it.
    pub blame: Option<(FileText, u32)>,
    pub limit: Option<usize>,
    pub settings: Settings,
    pub keymap: Keymap,
    pub depth: Depth,
    /// `Enter` ends it with the selected entry.
    pub pick: bool,
}

pub enum Ending {
    Quit,
    Signalled(u8),
    Picked(Choice),
}

/// Whether there is a screen to draw on and a keyboard to read. With stdin redirected, that is `/dev/tty`.
pub fn can_run() -> bool {
    let has_keyboard =
        || io::stdin().is_terminal() || cfg!(windows) || std::fs::File::open("/dev/tty").is_ok();
    tty::open().is_ok()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
        && has_keyboard()
}

static FIRST_PANIC: OnceLock<String> = OnceLock::new();

fn crash() -> anyhow::Error {
    anyhow!(
        "internal error: {}; please report this bug",
        FIRST_PANIC.get().map_or("a thread stopped", String::as_str)
    )
}

pub fn run(start: Start) -> Result<Ending> {
    // The usual hook would print on the alternate screen, where it vanishes.
    panic::set_hook(Box::new(|info| drop(FIRST_PANIC.set(info.to_string()))));
    panic::catch_unwind(AssertUnwindSafe(|| event_loop(start))).unwrap_or_else(|_| Err(crash()))
}

/// What was typed while a program ran was meant for it, and a stray `y` would confirm the next one.
/// The thread that reads the input is held all that time, so none of it has become an event.
fn drop_typed_keys() -> io::Result<()> {
    while crossterm::event::poll(Duration::ZERO)? {
        crossterm::event::read()?;
    }
    Ok(())
}

fn event_loop(start: Start) -> Result<Ending> {
    let Start {
        onto,
        repo,
        plan,
        selection,
        cache,
        query,
        within,
        blame,
        limit,
        settings,
        keymap,
        depth,
        pick,
    } = start;
    let (sender, events) = Events::channel();
    let dates = Dates {
        style: settings.date,
        now: jiff::Timestamp::now(),
    };
    let loader = Loader {
        plan,
        selection,
        cache,
    };
    let mut launcher = Launcher::new(repo.location().clone());
    let mut workers = Workers::start(
        &sender,
        repo,
        loader,
        Searches::new(within, limit).onto(onto),
        dates,
    )?;
    listen::to_signals(&sender)?;
    let mut session = Session::start(settings.mouse)?;
    listen::to_input(&sender, keymap.clone());
    if cfg!(unix)
        && settings.theme == ThemeChoice::Auto
        && matches!(depth, Depth::Ansi256 | Depth::True)
    {
        session.ask_background()?;
    }
    let theme = Theme::new(Background::without_asking(settings.theme), depth);
    let mut app = App::new(
        &settings,
        keymap,
        theme,
        dates,
        &query,
        session.screen.size()?.into(),
    );
    if pick {
        app.picking = Picking::Open;
    }
    if let Some((file, line)) = blame {
        app.start_in_blame(file, line);
        // This asks for its colours without waiting for the history.
        let size = session.screen.size()?;
        sender.send(Event::Terminal(Input::Resize(size.width, size.height)));
    }
    let mut blame_opened = Instant::now();
    loop {
        let patience = BLAME_PATIENCE.checked_sub(blame_opened.elapsed());
        let patience = patience.filter(|_| app.awaits_blame());
        let drawn = (!session.shows_output && patience.is_none()).then(|| {
            session.screen.draw(|frame| {
                if let Err(damage) = catch_damage(|| view::draw(&app, frame.buffer_mut())) {
                    frame.buffer_mut().reset();
                    sender.send(Event::CacheDamaged(damage));
                }
            })
        });
        if let Some(Err(error)) = drawn {
            log::warn!("the terminal is gone: {error}");
            return Ok(Ending::Signalled(listen::HANG_UP));
        }
        let first = match patience {
            Some(left) => events.recv_timeout(left).ok(),
            None => Some(events.recv()?),
        };
        for event in first
            .into_iter()
            .chain(events.try_iter().take(EVENTS_PER_FRAME))
        {
            let event = match event {
                Event::Terminated(signal)
                    if listen::FROM_KEYBOARD.contains(&signal) && launcher.has_just_ended() =>
                {
                    continue;
                }
                Event::Terminated(signal) => return Ok(Ending::Signalled(signal)),
                Event::InputHeld(hold) => {
                    drop(hold);
                    continue;
                }
                Event::Terminal(Input::Key(key)) if session.shows_output => {
                    if !key.is_release() {
                        session.hide_output()?;
                    }
                    continue;
                }
                Event::Crashed => return Err(crash()),
                Event::Continued => {
                    session.enter()?;
                    let size = session.screen.size()?;
                    Event::Terminal(Input::Resize(size.width, size.height))
                }
                event => event,
            };
            let effects = catch_damage(|| app.update(event));
            for effect in effects.unwrap_or_else(|damage| app.update(Event::CacheDamaged(damage))) {
                match effect {
                    Effect::Search(request) => workers.search(request),
                    Effect::Render(request) => workers.page(request),
                    Effect::Colour(request) => workers.colour(request),
                    Effect::Blame(job) => {
                        if matches!(job, BlameJob::Open { .. }) {
                            blame_opened = Instant::now();
                        }
                        workers.blames.take(job);
                    }
                    Effect::ListFiles(history) => workers.list_files(history),
                    Effect::Mark(request) => workers.mark(request),
                    Effect::Reload => workers.load(Load::Again),
                    Effect::RebuildCache => workers.load(Load::AfterDamage),
                    Effect::Sync { first } => workers.syncer.start(&sender, first),
                    Effect::StopSync => workers.syncer.stop(),
                    Effect::Open(url) => workers.open(url),
                    Effect::Copy(text) => {
                        session.copy(&text)?;
                        workers.copy(text);
                    }
                    Effect::Suspend => session.suspend()?,
                    Effect::Launch(launch) => match catch_damage(|| {
                        launcher.run(&launch, &mut session)
                    }) {
                        Ok(failure) => {
                            drop_typed_keys()?;
                            sender.send(Event::ProgramEnded(launch, failure?));
                            // The terminal tells only the program in front of a new size.
                            let size = session.screen.size()?;
                            sender.send(Event::Terminal(Input::Resize(size.width, size.height)));
                        }
                        Err(damage) => sender.send(Event::CacheDamaged(damage)),
                    },
                    Effect::ShowOutput => session.show_output()?,
                    Effect::Pick(choice) => return Ok(Ending::Picked(choice)),
                    Effect::Quit => return Ok(Ending::Quit),
                }
            }
        }
    }
}
