//! Turns the terminal's input, signals and a vanished terminal into events.

use crossterm::event::{self, Event as Input, KeyCode, KeyModifiers, MouseEventKind};

use super::events::{Event, Events};
use super::keys::Keymap;
use super::workers::spawn;
use crate::render::Background;

/// Its answer is read as input, since waiting for it would delay the first frame and swallow what was
/// typed ahead.
pub const BACKGROUND_QUERY: &[u8] = b"\x1b]11;?\x1b\\";
pub const HANG_UP: u8 = 1;
/// SIGINT and SIGQUIT, which a terminal sends to every program that it runs.
pub const FROM_KEYBOARD: [u8; 2] = [2, 3];
const REPLY_START: &str = "11;rgb";

/// Picks the answer to `BACKGROUND_QUERY` out of the input, where crossterm reports it as keys.
///
/// A blocking query would delay the first frame on a slow link, and swallow what was typed ahead.
#[derive(Default)]
struct ReplyFilter {
    reply: Option<String>,
}

impl ReplyFilter {
    fn pass(&mut self, input: Input) -> Option<Event> {
        let Input::Key(key) = input else {
            return Some(Event::Terminal(input));
        };
        let (alt, control) = (
            key.modifiers.contains(KeyModifiers::ALT),
            key.modifiers.contains(KeyModifiers::CONTROL),
        );
        match (self.reply.take(), key.code) {
            (_, KeyCode::Char(']')) if alt => self.reply = Some(String::new()),
            // The reply ends with ST or BEL.
            (Some(reply), KeyCode::Char(c)) if (alt && c == '\\') || (control && c == 'g') => {
                return background_in(&reply).map(Event::Background);
            }
            (Some(mut reply), KeyCode::Char(c))
                if !control
                    && reply.len() < 40
                    && REPLY_START
                        .chars()
                        .nth(reply.len())
                        .is_none_or(|due| due == c) =>
            {
                reply.push(c);
                self.reply = Some(reply);
            }
            _ => return Some(Event::Terminal(input)),
        }
        None
    }
}

/// From `11;rgb:RRRR/GGGG/BBBB`, with one to four digits a channel.
fn background_in(reply: &str) -> Option<Background> {
    let channel = |hex: &str| {
        Some(f64::from(u16::from_str_radix(hex, 16).ok()?) / (16_f64.powi(hex.len() as i32) - 1.0))
    };
    let channels = reply
        .split_once(':')?
        .1
        .split('/')
        .map(channel)
        .collect::<Option<Vec<_>>>()?;
    let luma: f64 = channels
        .iter()
        .zip([0.299, 0.587, 0.114])
        .map(|(channel, weight)| channel * weight)
        .sum();
    Some(if luma > 0.5 {
        Background::Light
    } else {
        Background::Dark
    })
}

pub fn to_input(events: &Events, keymap: Keymap) {
    spawn(events, move |events| {
        let mut filter = ReplyFilter::default();
        let failed = |error: &_| log::warn!("cannot read the terminal: {error}");
        while let Ok(input) = event::read().inspect_err(failed) {
            // A pointer that only moves is not worth a frame.
            if !matches!(input, Input::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)))
            {
                let may_launch = matches!(input, Input::Key(key) if keymap.may_launch(key.into()));
                filter
                    .pass(input)
                    .into_iter()
                    .for_each(|event| events.send(event));
                if may_launch {
                    let (hold, released) = std::sync::mpsc::channel();
                    events.send(Event::InputHeld(hold));
                    while released.recv().is_ok() {}
                }
            }
        }
        events.send(Event::Terminated(HANG_UP));
    });
}

#[cfg(unix)]
pub fn to_signals(events: &Events) -> std::io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    for signal in super::fatal::other_deadly_signals() {
        // An emulator may keep some for itself.
        if let Err(error) = signals.add_signal(signal) {
            log::warn!("cannot handle signal {signal}: {error}");
        }
    }
    spawn(events, move |events| {
        for signal in &mut signals {
            events.send(if signal == SIGCONT {
                Event::Continued
            } else {
                Event::Terminated(signal as u8)
            });
        }
    });
    // When a terminal closes without a signal, crossterm reads its end of file in a loop for ever.
    let tty = super::tty::open()?;
    spawn(events, move |events| {
        let mut watched = [PollFd::new(&tty, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0]
            .revents()
            .intersects(PollFlags::HUP | PollFlags::ERR)
        {
            events.send(Event::Terminated(HANG_UP));
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn to_signals(_events: &Events) -> std::io::Result<()> {
    Ok(())
}
