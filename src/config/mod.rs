//! The user's file and the repository's `git config`, as validated settings.

mod choose;
mod commands;
mod file;
mod folders;
mod project;
mod settings;

pub use choose::choose;
pub use folders::{cache_folder, data_folder};
pub use project::Project;
pub use settings::{CommandChoice, DateStyle, LayoutChoice, Settings, ThemeChoice};

pub const DEFAULT_FILE: &str = include_str!("../../assets/config.toml");
