//! Reads `config.toml`.

use std::io::{ErrorKind, Read};

use anyhow::{Context, Result, anyhow, bail};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::choose::choose;
use super::commands;
use super::folders::config_file;
use super::settings::{DateStyle, KeyChoice, LayoutChoice, Settings, ThemeChoice};
use crate::limits;

#[derive(Clone, Copy)]
enum Setting {
    Theme,
    Mouse,
    Layout,
    Date,
    Keys,
    Commands,
}

const SETTINGS: &[(&str, Setting)] = &[
    ("theme", Setting::Theme),
    ("mouse", Setting::Mouse),
    ("layout", Setting::Layout),
    ("date", Setting::Date),
    ("keys", Setting::Keys),
    ("commands", Setting::Commands),
];
const THEMES: &[(&str, ThemeChoice)] = &[
    ("auto", ThemeChoice::Auto),
    ("dark", ThemeChoice::Dark),
    ("light", ThemeChoice::Light),
];
const SWITCHES: &[(&str, bool)] = &[
    ("true", true),
    ("false", false),
    ("on", true),
    ("off", false),
    ("yes", true),
    ("no", false),
];
const LAYOUTS: &[(&str, LayoutChoice)] = &[
    ("auto", LayoutChoice::Auto),
    ("side-by-side", LayoutChoice::SideBySide),
    ("stacked", LayoutChoice::Stacked),
];
const DATES: &[(&str, DateStyle)] = &[
    ("iso", DateStyle::Iso),
    ("full", DateStyle::Full),
    ("relative", DateStyle::Relative),
];

impl Settings {
    pub fn load() -> Result<Self> {
        let Some(path) = config_file() else {
            return Ok(Self::default());
        };
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        match std::fs::File::open(&path)
            .and_then(|file| file.take(limits::CONFIG_BYTES + 1).read_to_end(&mut bytes))
        {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Self::default())
            }
            Err(error) => bail!("cannot read {name}: {error}; make it readable or remove it"),
            Ok(size) if size as u64 > limits::CONFIG_BYTES => {
                let limit = limits::CONFIG_BYTES >> 20;
                bail!(
                    "{name} is larger than {limit} MiB; replace it with mergelog --default-config"
                )
            }
            Ok(_) => Self::parse(&encoding_rs::UTF_8.decode(&bytes).0, &name),
        }
    }

    pub fn parse(text: &str, file: &str) -> Result<Self> {
        // Text copied from a web page has no-break spaces.
        let text = with_toml_booleans(&text.replace('\u{a0}', " "));
        let place = |at: usize| {
            format!(
                "{file}, line {}",
                text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1
            )
        };
        let table = DeTable::parse(&text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            match unquoted_word(&text, at) {
                Some(word) => anyhow!("{}: {word} needs quotes; write \"{word}\"", place(at)),
                None if is_in_fence_line(&text, at) => {
                    anyhow!(
                        "{}: this is a Markdown fence; delete the lines that start with ```",
                        place(at)
                    )
                }
                None => anyhow!(
                    "{}: {}; see mergelog --default-config for the syntax",
                    place(at),
                    error.message()
                ),
            }
        })?;
        let mut settings = Self::default();
        for (key, value) in table.get_ref() {
            let word = match value.get_ref() {
                DeValue::String(word) => word,
                _ => text.get(value.span()).unwrap_or(""),
            };
            let setting = choose("setting", key.get_ref(), SETTINGS)
                .with_context(|| place(key.span().start))?;
            if matches!(setting, Setting::Commands) {
                settings.commands = commands::read(value, &place)?;
            }
            let mut apply = || {
                match setting {
                    Setting::Commands => {}
                    Setting::Theme => settings.theme = choose("theme", word, THEMES)?,
                    Setting::Mouse => settings.mouse = choose("mouse value", word, SWITCHES)?,
                    Setting::Layout => settings.layout = choose("layout", word, LAYOUTS)?,
                    Setting::Date => settings.date = choose("date style", word, DATES)?,
                    Setting::Keys => {
                        return value
                            .get_ref()
                            .as_table()
                            .map(Some)
                            .context("'keys' is a section; write [keys] on a line of its own");
                    }
                }
                Ok(None)
            };
            for (action, keys) in apply()
                .with_context(|| place(key.span().start))?
                .into_iter()
                .flatten()
            {
                let place = place(action.span().start);
                settings
                    .keys
                    .push(key_choice(action.get_ref(), keys, &place).context(place)?);
            }
        }
        Ok(settings)
    }
}

fn key_choice(action: &str, keys: &Spanned<DeValue<'_>>, place: &str) -> Result<KeyChoice> {
    if choose("", action, SETTINGS).is_ok() {
        bail!("'{action}' is a setting, not an action; move it above [keys]");
    }
    let keys = keys
        .get_ref()
        .as_array()
        .map_or(std::slice::from_ref(keys), |keys| keys);
    let keys = keys
        .iter()
        .map(|key| key.get_ref().as_str().map(str::to_owned))
        .collect::<Option<_>>();
    let keys = keys.with_context(|| {
        format!("'{action}' needs a key in quotes, or a list such as [\"q\", \"Ctrl-C\"]")
    })?;
    Ok(KeyChoice {
        action: action.to_owned(),
        keys,
        place: place.to_owned(),
    })
}

/// The value at `at`, if it is bare words. TOML takes that for a mistyped boolean or number.
fn unquoted_word(text: &str, at: usize) -> Option<&str> {
    let (before, after) = text.split_at_checked(at)?;
    let in_list = match before.trim_end().chars().next_back()? {
        '=' => false,
        // A bracket that starts its line opens a section.
        '[' | ','
            if before
                .trim_end()
                .trim_end_matches('[')
                .ends_with(|c| c != '\n') =>
        {
            true
        }
        _ => return None,
    };
    let ends_it = |c| matches!(c, '\n' | '#') || (in_list && matches!(c, ',' | ']'));
    let value = after.split(ends_it).next()?.trim_end();
    (value.starts_with(char::is_alphabetic) && !value.contains(['"', '='])).then_some(value)
}

/// Settings are often copied from a Markdown page, with the fence around them.
fn is_in_fence_line(text: &str, at: usize) -> bool {
    let start = text.get(..at).and_then(|before| before.rfind('\n'));
    text[start.unwrap_or(0)..].trim_start().starts_with("```")
}

/// TOML knows only lower-case booleans, and people write `False`.
fn with_toml_booleans(text: &str) -> String {
    let mend = |line: &str| {
        let value = line.split('#').next()?.split_once('=')?.1.trim();
        ["true", "false"]
            .into_iter()
            .find(|word| value.eq_ignore_ascii_case(word))
            .map(|word| line.replacen(value, word, 1))
    };
    text.split_inclusive('\n')
        .map(|line| mend(line).unwrap_or_else(|| line.to_owned()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_advice_on_quotes_says_is_accepted() {
        assert!(!Settings::parse("mouse = \"no\"", "f").unwrap().mouse);
    }

    #[test]
    fn case_spacing_and_crlf_change_nothing() {
        let settings = Settings::parse(
            "Theme = \" LIGHT \"\r\nmouse\u{a0}= False\r\nlayout = 'Side_By_Side'\r\n",
            "f",
        )
        .unwrap();
        assert_eq!(
            settings,
            Settings {
                theme: ThemeChoice::Light,
                mouse: false,
                layout: LayoutChoice::SideBySide,
                ..Settings::default()
            }
        );
    }

    #[test]
    fn mistakes_name_their_line_and_the_nearest_choice() {
        for (text, wanted) in [
            (
                "\nthem = 'dark'",
                "f, line 2: unknown setting 'them'; did you mean 'theme'?",
            ),
            (
                "date = 'relativ'",
                "f, line 1: unknown date style 'relativ'; did you mean 'relative'?",
            ),
            ("mouse = 3", "f, line 1: unknown mouse value '3'"),
            ("\n\ntheme = dark", "f, line 3: dark needs quotes"),
            (
                "date = full # long",
                "f, line 1: full needs quotes; write \"full\"",
            ),
            (
                "```toml\ndate = 'iso'\n```",
                "f, line 1: this is a Markdown fence",
            ),
            ("[keys]\nzoom = [\n  f,\n  t]", "f, line 3: f needs quotes"),
            (
                "[[commands]]\nname = pick it",
                "f, line 2: pick it needs quotes",
            ),
            ("date=iso\r\n", "f, line 1: iso needs quotes"),
            (
                "layout = side-by-side",
                "f, line 1: side-by-side needs quotes",
            ),
            (
                "[keys]\nquit = ['q', Ctrl-C]",
                "f, line 2: Ctrl-C needs quotes",
            ),
            (
                "[keys]\ntheme = 'dark'",
                "f, line 2: 'theme' is a setting, not an action",
            ),
            (
                "[keys]\nquit = 3",
                "f, line 2: 'quit' needs a key in quotes",
            ),
        ] {
            let error = format!("{:#}", Settings::parse(text, "f").unwrap_err());
            assert!(error.starts_with(wanted), "{error}");
        }
    }

    #[test]
    fn the_default_file_and_the_manual_show_every_setting() {
        let manual = include_str!("../../docs/configuration.md");
        let uncommented: String = super::super::DEFAULT_FILE
            .lines()
            .filter(|line| line.contains(" = "))
            .map(|line| line[2..].to_owned() + "\n")
            .collect();
        assert_eq!(
            Settings::parse(&uncommented, "f").unwrap(),
            Settings::default()
        );
        assert_eq!(uncommented.lines().count(), SETTINGS.len() - 2);
        let names = SETTINGS
            .iter()
            .map(|s| s.0)
            .chain(THEMES.iter().map(|s| s.0))
            .chain(LAYOUTS.iter().map(|s| s.0))
            .chain(DATES.iter().map(|s| s.0));
        for name in names {
            assert!(
                manual.contains(name) && super::super::DEFAULT_FILE.contains(name),
                "{name}"
            );
        }
    }
}
