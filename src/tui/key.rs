//! One key, as a terminal reports it and as people write it.

use std::fmt;

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::config::choose;
use crate::text;

/// The first name of each key is the one shown.
const NAMED_KEYS: &[(&str, KeyCode)] = &[
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("PgUp", KeyCode::PageUp),
    ("PageUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("PageDown", KeyCode::PageDown),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("Tab", KeyCode::Tab),
    ("Enter", KeyCode::Enter),
    ("Return", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Escape", KeyCode::Esc),
    ("Space", KeyCode::Char(' ')),
    ("Backspace", KeyCode::Backspace),
    ("Delete", KeyCode::Delete),
    ("Insert", KeyCode::Insert),
];
const MODIFIERS: &[(&str, KeyModifiers)] = &[
    ("Ctrl", KeyModifiers::CONTROL),
    ("Alt", KeyModifiers::ALT),
    ("Shift", KeyModifiers::SHIFT),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl From<KeyEvent> for Key {
    /// Terminals differ in whether Shift is reported beside the character that it made.
    fn from(
        KeyEvent {
            code, modifiers, ..
        }: KeyEvent,
    ) -> Self {
        let (code, modifiers) = match code {
            KeyCode::BackTab => (KeyCode::Tab, modifiers | KeyModifiers::SHIFT),
            KeyCode::Char(c) if modifiers.contains(KeyModifiers::CONTROL) => (
                KeyCode::Char(c.to_ascii_lowercase()),
                modifiers - KeyModifiers::SHIFT,
            ),
            KeyCode::Char(c) if modifiers.contains(KeyModifiers::SHIFT) => (
                KeyCode::Char(c.to_ascii_uppercase()),
                modifiers - KeyModifiers::SHIFT,
            ),
            _ => (code, modifiers),
        };
        Self { code, modifiers }
    }
}

impl Key {
    pub fn parse(typed: &str) -> Result<Self> {
        let mut rest = if typed == " " { typed } else { typed.trim() };
        let mut modifiers = KeyModifiers::NONE;
        while let Some((modifier, after)) = rest
            .split_once(['-', '+'])
            .filter(|(modifier, after)| !modifier.is_empty() && !after.is_empty())
        {
            match choose("modifier", modifier, MODIFIERS) {
                Ok(modifier) => (modifiers, rest) = (modifiers | modifier, after.trim()),
                Err(_) if choose("", rest, NAMED_KEYS).is_ok() => break,
                Err(error) => return Err(error),
            }
        }
        let function = rest
            .strip_prefix(['f', 'F'])
            .and_then(|number| number.parse().ok())
            .filter(|number| (1..=24).contains(number));
        let code = match (rest.parse::<char>(), function) {
            (Ok(c), _) if !c.is_control() => KeyCode::Char(c),
            (_, Some(number)) => KeyCode::F(number),
            _ => choose("key", rest, NAMED_KEYS)?,
        };
        Ok(KeyEvent::new(code, modifiers).into())
    }

    #[cfg(test)]
    pub fn event(self) -> KeyEvent {
        KeyEvent::new(self.code, self.modifiers)
    }

    pub fn edits_text(self) -> bool {
        let types = matches!(self.code, KeyCode::Char(_)) && self.modifiers.is_empty();
        types
            || matches!(
                self.code,
                KeyCode::Left
                    | KeyCode::Right
                    | KeyCode::Home
                    | KeyCode::End
                    | KeyCode::Backspace
                    | KeyCode::Delete
            )
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        MODIFIERS
            .iter()
            .filter(|(_, modifier)| self.modifiers.contains(*modifier))
            .try_for_each(|(name, _)| write!(f, "{name}-"))?;
        match (
            NAMED_KEYS.iter().find(|(_, code)| *code == self.code),
            self.code,
        ) {
            (Some((name, _)), _) => f.write_str(name),
            (None, KeyCode::Char(c)) if self.modifiers.contains(KeyModifiers::CONTROL) => {
                write!(f, "{}", c.to_ascii_uppercase())
            }
            (None, KeyCode::Char(c)) => f.write_str(&text::clean_line(&c.to_string())),
            (None, code) => write!(f, "{code}"),
        }
    }
}
