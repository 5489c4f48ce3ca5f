//! The one table of actions. Dispatch, help, hints and the default config all read it.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::command::UserCommand;
use super::key::Key;
use crate::config::{Settings, choose};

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
    EarlierQuery,
    Find,
    NextHit,
    PreviousHit,
    Back,
    Forward,
    Zoom,
    Raw,
    Commits,
    Diff,
    Later,
    Why,
    SideBySide,
    AllFiles,
    NextFile,
    PreviousFile,
    NextHunk,
    PreviousHunk,
    Blame,
    Before,
    Open,
    CopyLink,
    CopyHash,
    Edit,
    Output,
    Reload,
    Sync,
    Help,
    Suspend,
    Quit,
    /// One of the user's commands, by its place.
    Command(usize),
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
        row(EarlierQuery, "earlier-query",  Anywhere, "Ctrl-R",         "an earlier query"),
        row(Find,         "find",           Panes,    "f",              "find in body or diff"),
        row(NextHit,      "next-hit",       Panes,    "n",              "next hit in the body"),
        row(PreviousHit,  "previous-hit",   Panes,    "N",              "previous hit"),
        row(Back,         "back",           Panes,    "[",              "go back"),
        row(Forward,      "forward",        Panes,    "]",              "go forward"),
        row(Zoom,         "zoom",           Panes,    "z",              "zoom the pane"),
        row(Raw,          "raw",            Panes,    "r",              "raw message"),
        row(Commits,      "commits",        Panes,    "c",              "commits"),
        row(Diff,         "diff",           Panes,    "d",              "files and diff"),
        row(Later,        "later",          Panes,    "l",              "what became of it"),
        row(Why,          "why",            Panes,    "w",              "why each line has it"),
        row(SideBySide,   "side-by-side",   Panes,    "s",              "diff side by side"),
        row(AllFiles,     "all-files",      Panes,    "a",              "show hidden files"),
        row(NextFile,     "next-file",      Panes,    "}",              "next file in a diff"),
        row(PreviousFile, "previous-file",  Panes,    "{",              "previous file"),
        row(NextHunk,     "next-hunk",      Panes,    ")",              "next hunk"),
        row(PreviousHunk, "previous-hunk",  Panes,    "(",              "previous hunk"),
        row(Blame,        "blame",          Panes,    "b",              "blame a diff's line"),
        row(Before,       "before",         Panes,    ",",              "before this change"),
        row(Open,         "open",           Panes,    "o",              "open in the browser"),
        row(CopyLink,     "copy-link",      Panes,    "y",              "copy the link"),
        row(CopyHash,     "copy-hash",      Panes,    "Y",              "copy the hash"),
        row(Edit,         "edit",           Panes,    "e",              "edit at this line"),
        row(Output,       "output",         Panes,    "O",              "commands' output"),
        row(Reload,       "reload",         Panes,    "R",              "reload"),
        row(Sync,         "sync",           Panes,    "S",              "sync, or stop it"),
        row(Help,         "help",           Anywhere, "? F1",           "help"),
        row(Suspend,      "suspend",        Anywhere, "Ctrl-Z",         "suspend"),
        row(Quit,         "quit",           Anywhere, "q Ctrl-C",       "quit"),
    ]
};

/// The help's headings. Each stands above an action, and holds the table's rows down to the next.
pub const TASKS: &[(Action, &str)] = &[
    (Action::Down, "Move"),
    (Action::Search, "Search and find"),
    (Action::Zoom, "Read an entry"),
    (Action::SideBySide, "In a diff"),
    (Action::Blame, "Why is this line here?"),
    (Action::Open, "Act on it"),
    (Action::Reload, "The program"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Typing,
    Browsing,
}

#[derive(Clone, Copy)]
struct Binding {
    key: Key,
    action: Action,
    reach: Reach,
}

impl Row {
    fn bound_to(&self, key: Key) -> Binding {
        Binding {
            key,
            action: self.action,
            reach: self.reach,
        }
    }
}

#[derive(Clone)]
pub struct Keymap {
    bindings: Vec<Binding>,
    pub commands: Vec<Arc<UserCommand>>,
}

impl Default for Keymap {
    fn default() -> Self {
        let keys = |row: &'static Row| {
            let keys = row.keys.split(' ');
            keys.filter_map(move |key| Some(row.bound_to(Key::parse(key).ok()?)))
        };
        Self {
            bindings: TABLE.iter().flat_map(keys).collect(),
            commands: Vec::new(),
        }
    }
}

/// The user's bindings, each with the name of what it does.
#[derive(Default)]
struct Chosen<'a>(Vec<(Binding, &'a str)>);

impl<'a> Chosen<'a> {
    fn add(&mut self, binding: Binding, name: &'a str) -> Result<()> {
        let clashes = |other: &Binding| other.key == binding.key && other.action != binding.action;
        if let Some((_, other)) = self.0.iter().find(|(other, _)| clashes(other)) {
            bail!(
                "'{}' is bound to both '{other}' and '{name}'; give one of them another key",
                binding.key
            );
        }
        self.0.push((binding, name));
        Ok(())
    }
}

impl Keymap {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (mut keymap, mut chosen) = (Self::default(), Chosen::default());
        let actions: Vec<_> = TABLE.iter().map(|row| (row.name, row)).collect();
        for choice in &settings.keys {
            let mut apply = || {
                let row = choose("action", &choice.action, &actions)?;
                keymap.bindings.retain(|bound| bound.action != row.action);
                let mut keys = choice.keys.iter();
                keys.try_for_each(|key| chosen.add(row.bound_to(Key::parse(key)?), row.name))
            };
            apply().with_context(|| choice.place.clone())?;
        }
        for (nth, choice) in settings.commands.iter().enumerate() {
            let mut apply = || {
                keymap.commands.push(Arc::new(UserCommand::new(choice)?));
                let (key, action) = (Key::parse(&choice.key)?, Action::Command(nth));
                chosen.add(
                    Binding {
                        key,
                        action,
                        reach: Reach::Anywhere,
                    },
                    &choice.name,
                )
            };
            apply().with_context(|| choice.place.clone())?;
        }
        let chosen = || chosen.0.iter().map(|&(binding, _)| binding);
        keymap
            .bindings
            .retain(|bound| chosen().all(|taken| taken.key != bound.key));
        keymap.bindings.extend(chosen());
        // There is always a way out.
        let key = Key::parse("Ctrl-C")?;
        if keymap.action(key, Mode::Browsing).is_none() {
            keymap.bindings.push(Binding {
                key,
                action: Action::Quit,
                reach: Reach::Anywhere,
            });
        }
        Ok(keymap)
    }

    fn working(&self, mode: Mode) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(move |it| {
            mode == Mode::Browsing || (it.reach == Reach::Anywhere && !it.key.edits_text())
        })
    }

    pub fn action(&self, key: Key, mode: Mode) -> Option<Action> {
        Some(self.working(mode).find(|it| it.key == key)?.action)
    }

    pub fn keys(&self, action: Action, mode: Mode) -> impl Iterator<Item = String> {
        let bound = self.working(mode).filter(move |it| it.action == action);
        bound.map(|it| it.key.to_string())
    }

    /// Whether pressing it can give the terminal to another program. `y` confirms a command.
    pub fn may_launch(&self, key: Key) -> bool {
        let confirms = !self.commands.is_empty() && key.to_string().eq_ignore_ascii_case("y");
        confirms
            || matches!(
                self.action(key, Mode::Browsing),
                Some(Action::Edit | Action::Command(_))
            )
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

    fn keymap(keys: &str) -> Result<Keymap> {
        Keymap::new(&Settings::parse(&format!("[keys]\n{keys}"), "f")?)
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
    fn a_key_from_an_older_config_wins_over_a_newer_default() {
        let keymap =
            keymap("zoom = 'f'\ndiff = 's'\n[[commands]]\nkey = 'e'\nrun = ['true']").unwrap();
        let action = |key| {
            keymap
                .action(Key::parse(key).unwrap(), Mode::Browsing)
                .unwrap()
        };
        assert_eq!(
            ["f", "s", "e"].map(action),
            [Action::Zoom, Action::Diff, Action::Command(0)]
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
