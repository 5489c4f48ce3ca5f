//! The one table of actions. Dispatch, help, hints and the default config all read it.

use std::fmt;

use anyhow::{Context, Result};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::config::{KeyChoice, choose};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Down,
    Up,
    PageDown,
    PageUp,
    HalfPageDown,
    HalfPageUp,
    Top,
    Bottom,
    NextPane,
    PreviousPane,
    Accept,
    Cancel,
    Search,
    NextHit,
    PreviousHit,
    Back,
    Forward,
    Zoom,
    Raw,
    Commits,
    Diff,
    Later,
    NextFile,
    PreviousFile,
    NextHunk,
    PreviousHunk,
    Open,
    CopyLink,
    CopyHash,
    Reload,
    Sync,
    Help,
    Suspend,
    Quit,
}

/// Where an action works. In the search box, keys that edit text always do just that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Anywhere,
    Panes,
}

pub struct Row {
    pub action: Action,
    pub name: &'static str,
    pub reach: Reach,
    keys: &'static str,
    pub help: &'static str,
}

#[rustfmt::skip]
pub const TABLE: &[Row] = {
    use {Action::*, Reach::*};
    const fn row(action: Action, name: &'static str, reach: Reach, keys: &'static str, help: &'static str) -> Row {
        Row { action, name, reach, keys, help }
    }
    &[
        row(Down,         "down",           Anywhere, "Down j Ctrl-N",  "move down"),
        row(Up,           "up",             Anywhere, "Up k Ctrl-P",    "move up"),
        row(PageDown,     "page-down",      Anywhere, "PgDn Space",     "a page down"),
        row(PageUp,       "page-up",        Anywhere, "PgUp",           "a page up"),
        row(HalfPageDown, "half-page-down", Panes,    "Ctrl-D",         "half a page down"),
        row(HalfPageUp,   "half-page-up",   Panes,    "Ctrl-U",         "half a page up"),
        row(Top,          "top",            Panes,    "g Home",         "to the top"),
        row(Bottom,       "bottom",         Panes,    "G End",          "to the bottom"),
        row(NextPane,     "next-pane",      Anywhere, "Tab Right",      "next pane"),
        row(PreviousPane, "previous-pane",  Anywhere, "Shift-Tab Left", "previous pane"),
        row(Accept,       "accept",         Anywhere, "Enter",          "read, or follow"),
        row(Cancel,       "cancel",         Anywhere, "Esc",            "clear, or back out"),
        row(Search,       "search",         Panes,    "/",              "search"),
        row(NextHit,      "next-hit",       Panes,    "n",              "next hit in the body"),
        row(PreviousHit,  "previous-hit",   Panes,    "N",              "previous hit"),
        row(Back,         "back",           Panes,    "[",              "go back"),
        row(Forward,      "forward",        Panes,    "]",              "go forward"),
        row(Zoom,         "zoom",           Panes,    "z",              "zoom the pane"),
        row(Raw,          "raw",            Panes,    "r",              "raw message"),
        row(Commits,      "commits",        Panes,    "c",              "commits"),
        row(Diff,         "diff",           Panes,    "d",              "files and diff"),
        row(Later,        "later",          Panes,    "l",              "what became of it"),
        row(NextFile,     "next-file",      Panes,    "}",              "next file in a diff"),
        row(PreviousFile, "previous-file",  Panes,    "{",              "previous file"),
        row(NextHunk,     "next-hunk",      Panes,    ")",              "next hunk"),
        row(PreviousHunk, "previous-hunk",  Panes,    "(",              "previous hunk"),
        row(Open,         "open",           Panes,    "o",              "open in the browser"),
        row(CopyLink,     "copy-link",      Panes,    "y",              "copy the link"),
        row(CopyHash,     "copy-hash",      Panes,    "Y",              "copy the hash"),
        row(Reload,       "reload",         Panes,    "R",              "reload"),
        row(Sync,         "sync",           Panes,    "S",              "sync, or stop it"),
        row(Help,         "help",           Anywhere, "? F1",           "help"),
        row(Suspend,      "suspend",        Anywhere, "Ctrl-Z",         "suspend"),
        row(Quit,         "quit",           Anywhere, "q Ctrl-C",       "quit"),
    ]
};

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

    fn edits_text(self) -> bool {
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Typing,
    Browsing,
}

#[derive(Clone)]
pub struct Keymap {
    bindings: Vec<(Key, &'static Row)>,
}

impl Default for Keymap {
    fn default() -> Self {
        let keys = |row: &'static Row| {
            row.keys
                .split(' ')
                .filter_map(move |key| Some((Key::parse(key).ok()?, row)))
        };
        Self {
            bindings: TABLE.iter().flat_map(keys).collect(),
        }
    }
}

impl Keymap {
    pub fn with_choices(choices: &[KeyChoice]) -> Result<Self> {
        let mut keymap = Self::default();
        let actions: Vec<_> = TABLE.iter().map(|row| (row.name, row)).collect();
        let mut chosen: Vec<(Key, &Row)> = Vec::new();
        for choice in choices {
            let mut apply = || {
                let row = choose("action", &choice.action, &actions)?;
                keymap
                    .bindings
                    .retain(|(_, bound)| bound.action != row.action);
                for key in &choice.keys {
                    let key = Key::parse(key)?;
                    if let Some((_, other)) = chosen
                        .iter()
                        .find(|(taken, other)| *taken == key && other.action != row.action)
                    {
                        anyhow::bail!(
                            "'{key}' is bound to both '{}' and '{}'; give one of them another key",
                            other.name,
                            row.name
                        );
                    }
                    chosen.push((key, row));
                }
                Ok(())
            };
            apply().with_context(|| choice.place.clone())?;
        }
        keymap
            .bindings
            .retain(|(key, _)| chosen.iter().all(|(taken, _)| taken != key));
        keymap.bindings.extend(chosen);
        // There is always a way out.
        let interrupt = Key::parse("Ctrl-C")?;
        let quit = TABLE
            .iter()
            .find(|row| row.action == Action::Quit)
            .filter(|_| keymap.action(interrupt, Mode::Browsing).is_none());
        keymap.bindings.extend(quit.map(|row| (interrupt, row)));
        Ok(keymap)
    }

    fn working(&self, mode: Mode) -> impl Iterator<Item = &(Key, &'static Row)> {
        self.bindings.iter().filter(move |(key, row)| {
            mode == Mode::Browsing || (row.reach == Reach::Anywhere && !key.edits_text())
        })
    }

    pub fn action(&self, key: Key, mode: Mode) -> Option<Action> {
        self.working(mode)
            .find(|(bound, _)| *bound == key)
            .map(|(_, row)| row.action)
    }

    pub fn keys(&self, action: Action, mode: Mode) -> impl Iterator<Item = String> {
        self.working(mode)
            .filter(move |(_, row)| row.action == action)
            .map(|(key, _)| key.to_string())
    }

    pub fn as_commented_config(&self) -> String {
        let line = |row: &Row| {
            format!(
                "# {} = {:?}\n",
                row.name,
                self.keys(row.action, Mode::Browsing).collect::<Vec<_>>()
            )
        };
        TABLE.iter().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Settings;

    fn keymap(keys: &str) -> Result<Keymap> {
        Keymap::with_choices(&Settings::parse(&format!("[keys]\n{keys}"), "f")?.keys)
    }

    #[test]
    fn a_chosen_key_replaces_the_default_and_is_taken_from_its_owner() {
        let keymap = keymap("Zoom = ['d', ' ctrl+X ']\nquit = []").unwrap();
        let action = |key| keymap.action(Key::parse(key).unwrap(), Mode::Browsing);
        assert_eq!(
            ["d", "Ctrl-X", "z", "q", "Ctrl-C"].map(action),
            [
                Some(Action::Zoom),
                Some(Action::Zoom),
                None,
                None,
                Some(Action::Quit)
            ]
        );
    }

    #[test]
    fn mistakes_name_their_line_and_the_nearest_choice() {
        let error = |keys| format!("{:#}", keymap(keys).err().unwrap());
        assert_eq!(
            error("qiut = 'x'"),
            "f, line 2: unknown action 'qiut'; did you mean 'quit'?"
        );
        assert_eq!(
            error("quit = 'Escap'"),
            "f, line 2: unknown key 'Escap'; did you mean 'Escape'?"
        );
        assert!(error("quit = 'x'\nzoom = 'x'").contains("bound to both"));
    }

    #[test]
    fn the_printed_config_and_the_manual_match_the_table() {
        let printed = Keymap::default().as_commented_config();
        assert_eq!(
            keymap(&printed.replace("# ", ""))
                .unwrap()
                .as_commented_config(),
            printed
        );
        for row in TABLE {
            let keys: Vec<_> = Keymap::default()
                .keys(row.action, Mode::Browsing)
                .map(|key| format!("`{key}`"))
                .collect();
            let line = format!("| {} | {} | `{}` |", keys.join(" "), row.help, row.name);
            assert!(
                include_str!("../../docs/usage.md").contains(&line),
                "{line}"
            );
        }
    }
}
