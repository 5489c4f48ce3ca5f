//! A repository's `git config`, read once. libgit2 looks at every file again for each question.

use std::path::PathBuf;

use super::convert::lossy_line;
use super::location::Location;
use super::program::{self, ProgramError};

/// Every setting in git's order, so that the last one of a key wins.
#[derive(Debug, Default)]
pub struct Config {
    settings: Vec<Setting>,
}

#[derive(Debug)]
struct Setting {
    /// In lower case where git ignores case, which is outside the subsection.
    key: String,
    /// `None` for a key without `=`, which means true.
    value: Option<Vec<u8>>,
}

impl Setting {
    fn bytes(&self) -> &[u8] {
        self.value.as_deref().unwrap_or(b"true")
    }
}

impl Config {
    /// Only those who use what libgit2 lacks wait for the git program, which takes a few milliseconds.
    pub fn read(git: &git2::Repository, location: &Location) -> anyhow::Result<Self> {
        let from_files = Self::from_libgit2(git)?;
        if !from_files.needs_git() {
            return Ok(from_files);
        }
        match program::list_config(location) {
            Ok(listing) => Ok(Self::from_listing(&listing)),
            Err(error @ ProgramError::Failed(_)) => Err(error.into()),
            Err(error) => {
                log::warn!("ignoring config from the environment and from hasconfig: {error}");
                Ok(from_files)
            }
        }
    }

    /// libgit2 knows neither settings in the environment, where `git -c` puts them, nor `hasconfig`.
    fn needs_git(&self) -> bool {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_conditional = |setting: &Setting| setting.key.starts_with("includeif.hasconfig:");
        is_set("GIT_CONFIG_COUNT")
            || is_set("GIT_CONFIG_PARAMETERS")
            || self.settings.iter().any(is_conditional)
    }

    /// Each setting is its key, then a newline and its value if it has one, and a zero byte.
    fn from_listing(listing: &[u8]) -> Self {
        let records = listing
            .split(|&byte| byte == 0)
            .filter(|record| !record.is_empty());
        let settings = records.map(|record| {
            let mut parts = record.splitn(2, |&byte| byte == b'\n');
            Setting {
                key: String::from_utf8_lossy(parts.next().unwrap_or(record)).into_owned(),
                value: parts.next().map(<[u8]>::to_vec),
            }
        });
        Self {
            settings: settings.collect(),
        }
    }

    fn from_libgit2(git: &git2::Repository) -> Result<Self, git2::Error> {
        let mut settings = Vec::new();
        git.config()?.entries(None)?.for_each(|entry| {
            settings.push(Setting {
                key: String::from_utf8_lossy(entry.name_bytes()).into_owned(),
                value: entry.has_value().then(|| entry.value_bytes().to_vec()),
            });
        })?;
        Ok(Self { settings })
    }

    /// `key` has no subsection.
    pub fn value(&self, key: &str) -> Option<String> {
        let mut settings = self.settings.iter();
        let last = settings.rfind(|setting| setting.key.eq_ignore_ascii_case(key))?;
        Some(String::from_utf8_lossy(last.bytes()).into_owned())
    }

    /// `None` also for a value that is no boolean, which some keys may have.
    pub fn boolean(&self, key: &str) -> Option<bool> {
        as_boolean(&self.value(key)?)
    }

    /// With a leading `~/` or `~user/` expanded.
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        expanded(key, &self.value(key)?)
    }

    /// Every value of a key that may be repeated. As in git, an empty one cancels those before it.
    pub fn paths(&self, key: &str) -> Vec<PathBuf> {
        let settings = self.settings.iter().rev();
        let values = settings.filter(|setting| setting.key.eq_ignore_ascii_case(key));
        values
            .take_while(|setting| !setting.bytes().is_empty())
            .filter_map(|setting| expanded(key, &String::from_utf8_lossy(setting.bytes())))
            .collect()
    }

    /// The keys of one section and their values, made safe to show.
    pub fn section(&self, name: &str) -> Vec<(String, String)> {
        self.settings
            .iter()
            .filter(|setting| setting.key.split('.').next() == Some(name))
            .map(|setting| {
                (
                    lossy_line(setting.key.as_bytes()),
                    lossy_line(setting.bytes()),
                )
            })
            .collect()
    }
}

fn expanded(key: &str, value: &str) -> Option<PathBuf> {
    let home = std::env::home_dir();
    let context = gix_config_value::path::interpolate::Context {
        home_dir: home.as_deref(),
        ..Default::default()
    };
    let path = gix_config_value::Path::from(value).interpolate(context);
    path.inspect_err(|error| log::warn!("ignoring {key}: {error}"))
        .ok()
}

/// git takes `yes`, `on`, `true` and their opposites in any case, any number, and the empty value.
pub fn as_boolean(value: &str) -> Option<bool> {
    git2::Config::parse_bool(value).ok()
}
