//! The user's file and the repository's `git config`, as validated settings.

mod file;
mod project;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use etcetera::BaseStrategy;

pub use project::Project;

use crate::text;

pub const DEFAULT_FILE: &str = include_str!("../../assets/config.toml");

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub theme: ThemeChoice,
    pub mouse: bool,
    pub layout: LayoutChoice,
    pub date: DateStyle,
    pub keys: Vec<KeyChoice>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: ThemeChoice::Auto,
            mouse: true,
            layout: LayoutChoice::Auto,
            date: DateStyle::Iso,
            keys: Vec::new(),
        }
    }
}

/// The XDG variable comes first on every system, Windows included.
fn user_folder(variable: &str, fallback: impl Fn(&dyn BaseStrategy) -> PathBuf) -> Option<PathBuf> {
    let named = std::env::var_os(variable)
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    Some(
        named
            .or_else(|| Some(fallback(&etcetera::choose_base_strategy().ok()?)))?
            .join("mergelog"),
    )
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("XDG_CACHE_HOME", |base| base.cache_dir())
}

fn config_file() -> Option<PathBuf> {
    Some(user_folder("XDG_CONFIG_HOME", |base| base.config_dir())?.join("config.toml"))
}

/// Picks from a table of names, whatever the case and spacing. The error names the nearest.
pub fn choose<T: Copy>(what: &str, typed: &str, choices: &[(&str, T)]) -> Result<T> {
    let plain = |name: &str| text::fold(name).replace(['-', '_', ' '], "");
    choices
        .iter()
        .find(|(name, _)| plain(name) == plain(typed))
        .map(|&(_, choice)| choice)
        .ok_or_else(|| {
            let names = choices.iter().map(|&(name, _)| name);
            let nearest = text::nearest(typed.trim(), names.clone()).unwrap_or("");
            let all = if choices.len() <= 8 {
                format!(" (choices: {})", names.collect::<Vec<_>>().join(", "))
            } else {
                String::new()
            };
            anyhow!(
                "unknown {what} '{}'; did you mean '{nearest}'?{all}",
                text::cut(typed, 60)
            )
        })
}
