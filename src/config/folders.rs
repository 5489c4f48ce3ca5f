//! Where the user's files are kept.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The XDG variable comes first on every system, Windows included.
fn user_folder(variable: &str, fallback: impl Fn(&dyn BaseStrategy) -> PathBuf) -> Option<PathBuf> {
    let named = std::env::var_os(variable)
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    let usual = || {
        let base = etcetera::choose_base_strategy()
            .inspect_err(|error| log::warn!("doing without the folder for {variable}: {error}"));
        Some(fallback(&base.ok()?))
    };
    Some(named.or_else(usual)?.join("mergelog"))
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("XDG_CACHE_HOME", |base| base.cache_dir())
}

/// Where synced data is kept.
pub fn data_folder() -> Option<PathBuf> {
    user_folder("XDG_DATA_HOME", |base| base.data_dir())
}

pub fn config_file() -> Option<PathBuf> {
    Some(user_folder("XDG_CONFIG_HOME", |base| base.config_dir())?.join("config.toml"))
}
