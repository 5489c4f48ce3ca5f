//! A repository's `git config`, read once. libgit2 looks at every file again for each question.

use super::convert::lossy_line;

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
    pub fn read(git: &git2::Repository) -> Result<Self, git2::Error> {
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

    pub fn boolean(&self, key: &str) -> Option<bool> {
        git2::Config::parse_bool(self.value(key)?)
            .inspect_err(|error| log::warn!("ignoring {key}: {error}"))
            .ok()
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
