//! What the user's file can set.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ThemeChoice {
    #[default]
    Auto,
    Dark,
    Light,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LayoutChoice {
    #[default]
    Auto,
    SideBySide,
    Stacked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DateStyle {
    #[default]
    Iso,
    Full,
    Relative,
}

/// One line of `[keys]`. The key table checks the names, since only it knows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyChoice {
    pub action: String,
    pub keys: Vec<String>,
    /// The file and line, for errors.
    pub place: String,
}

/// One of `[[commands]]`. Its key and its fields are checked where they are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandChoice {
    pub key: String,
    pub name: String,
    /// Never empty.
    pub run: Vec<String>,
    pub confirm: bool,
    pub place: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub theme: ThemeChoice,
    pub mouse: bool,
    pub layout: LayoutChoice,
    pub date: DateStyle,
    pub keys: Vec<KeyChoice>,
    pub commands: Vec<CommandChoice>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: ThemeChoice::Auto,
            mouse: true,
            layout: LayoutChoice::Auto,
            date: DateStyle::Iso,
            keys: Vec::new(),
            commands: Vec::new(),
        }
    }
}
